//! Makes one `Source` of the files that were matched to a program, under the names that their author
//! gave them.

use std::path::{Path, PathBuf};

use super::class_files::ClassFiles;
use super::matching::Program;
use crate::engine::PreparedProblem;
use crate::error::{Context, Error, Result, refuse};
use crate::file::{read_limited, without_mark};
use crate::language::{Languages, MAX_SOURCE_BYTES, Source, require_small};

pub struct Files {
    /// What the compiler's messages call the first.
    shown: PathBuf,
    /// Each file's path on disk, and in the program.
    paths: Vec<(PathBuf, PathBuf)>,
}

impl Files {
    pub fn new(program: &Program, listing: &ClassFiles) -> Self {
        let paths = program.files.iter().map(|(index, name)| {
            (listing.paths[*index].clone().expect("a source is on disk"), name.into())
        });
        let shown = Path::new(&listing.files[program.files[0].0].shown).file_name();
        Self { shown: shown.unwrap_or_default().into(), paths: paths.collect() }
    }

    pub fn read(&self, prepared: &PreparedProblem) -> Result<Source> {
        let source = match prepared.problem.takes_outputs() {
            true => self.outputs(prepared),
            false => self.join(&prepared.problem.languages),
        };
        source.map_err(|error| error.blaming(Error::Submission))
    }

    /// They are read from a folder that holds only them.
    fn outputs(&self, prepared: &PreparedProblem) -> Result<Source> {
        let scratch = prepared.engine.sandbox.scratch().fresh_folder("outputs")?;
        let copy = |(from, name): &(PathBuf, PathBuf)| {
            let to = scratch.join(name);
            // Another file of the same path would be replaced with no word.
            if to.exists() {
                refuse!("two files are {}; remove one", name.display());
            }
            std::fs::create_dir_all(to.parent().unwrap_or(&scratch)).trying_to("copy an output")?;
            std::fs::copy(from, to).map(drop).trying_to("copy an output")
        };
        let source =
            self.paths.iter().try_for_each(copy).and_then(|()| prepared.problem.outputs(&scratch));
        _ = std::fs::remove_dir_all(&scratch);
        let shown =
            |why: String| Error::Usage(why.replace(&*scratch.to_string_lossy(), "the submission"));
        let source = source.map_err(|error| error.blaming(shown))?;
        Ok(Source { path: self.shown.clone(), ..source })
    }

    fn join(&self, languages: &Languages) -> Result<Source> {
        let read = |path| read_limited(path, MAX_SOURCE_BYTES, "source");
        let ((first, own_name), others) = self.paths.split_first().expect("it has a source");
        let text = read(first)?;
        let language = languages.of_source(&self.shown, without_mark(&text))?;
        let mut source = Source::from_text(&self.shown, language, &text);
        if others.is_empty() {
            return Ok(source);
        }
        let fixed_name = own_name.with_file_name(&source.units[0]);
        let is_free = others.iter().all(|(_, name)| *name != fixed_name);
        let start = if is_free { fixed_name } else { own_name.clone() };
        source.files = [(start.clone(), without_mark(&text).to_vec())].into();
        source.units = vec![start];
        for (path, name) in others {
            let text = read(path)?;
            source.bytes += text.len() as u64;
            source.files.insert(name.clone(), without_mark(&text).to_vec());
            require_small(&self.shown, &source.files)?;
        }
        let names = others.iter().map(|(_, name)| name);
        let is_unit = |name: &&PathBuf| {
            languages.of_file(name).is_some() && !source.files.values().any(|by| includes(by, name))
        };
        let units: Vec<PathBuf> = names.filter(is_unit).cloned().collect();
        source.units.extend(units);
        Ok(source)
    }
}

/// A source that another has in an `#include` must not be compiled a second time.
fn includes(text: &[u8], name: &Path) -> bool {
    let name = name.file_name().unwrap_or_default().to_string_lossy();
    let names_it = |line: &str| line.split(['"', '/']).any(|part| part == name);
    let text = String::from_utf8_lossy(text);
    text.lines().any(|line| {
        line.trim_start().starts_with('#') && line.contains("include") && names_it(line)
    })
}
