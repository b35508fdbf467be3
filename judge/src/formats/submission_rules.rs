//! Holds a source to its problem's `SubmissionRules`, and adds the files that they name.

use std::borrow::Cow;
use std::path::Path;

use super::LoadedProblem;
use crate::error::{Context, Result, refuse};
use crate::file::{files_below, read_limited, without_mark};
use crate::language::Source;
use crate::units::{MIB, show_size};

impl LoadedProblem {
    /// The source to compile. The inner error is the contestant's, and makes it CE.
    pub fn admit<'a>(&self, source: &'a Source) -> Result<Result<Cow<'a, Source>, String>> {
        let (rules, name) = (&self.submission_rules, &source.language.name);
        if let Some(allowed) = rules.languages.as_ref().filter(|allowed| !allowed.contains(name)) {
            return Ok(Err(format!(
                "this problem does not allow {name}, only {}",
                allowed.join(", ")
            )));
        }
        if let Some(most) = rules.max_bytes.filter(|most| source.bytes > *most) {
            let (bytes, most) = (source.bytes, show_size(most));
            return Ok(Err(format!("the source has {bytes} bytes; this problem allows {most}")));
        }
        Ok(Ok(match rules.included.get(name).or(rules.included.get("default")) {
            Some(folder) => Cow::Owned(including(source, folder)?),
            None => Cow::Borrowed(source),
        }))
    }
}

fn including(source: &Source, folder: &Path) -> Result<Source> {
    let (mut joined, language) = (source.clone(), &source.language);
    // Where a linker finds the entry point, a file's name means nothing.
    let is_linked = !language.commands.headers.is_empty();
    let home = source.units[0].parent().unwrap_or(Path::new(""));
    for path in files_below(folder)? {
        let own = path.strip_prefix(folder).reading(&path)?;
        let is_unit =
            language.extensions.iter().any(|ending| own.extension() == Some(ending.as_ref()));
        let stem = own.file_stem().unwrap_or_default().to_string_lossy();
        if !is_unit && !language.is_header(own) {
            refuse!(Problem:
                "included files other than code, such as {}, are not supported",
                path.display()
            );
        } else if !is_linked && stem.trim_matches('_').eq_ignore_ascii_case("main") {
            refuse!(Problem: "an included main file, {}, is supported only in C and C++", path.display());
        }
        let mut name = home.join(own);
        // A lone source is compiled under a fixed name, but is replaced only under its real one.
        if !source.path.is_dir() {
            if source.path.file_name() == Some(own.as_os_str()) {
                name = source.units[0].clone();
            } else if name == source.units[0] {
                name.set_file_name(format!("included_{}", own.display()));
            }
        }
        if is_unit && !joined.units.contains(&name) {
            joined.units.push(name.clone());
        }
        joined.files.insert(name, without_mark(&read_limited(&path, MIB, "source")?).to_vec());
    }
    Ok(joined)
}
