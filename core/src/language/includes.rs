//! Finds the headers that a C or C++ source includes from its own folder, or from the problem's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use super::project::Texts;
use super::source::{read_source, require_small};
use super::{Author, Source};
use crate::error::{Context, Result};
use crate::file::{PathText, without_mark};

impl Source {
    /// Adds the headers that are included, each at its place relative to the source.
    pub(super) fn gather_headers(&mut self) -> Result<()> {
        if self.language.commands.headers.is_empty() {
            return Ok(());
        }
        let absolute = std::path::absolute(&self.path).reading(&self.path)?;
        let home = absolute.parent().unwrap_or(&absolute).canonicalize().reading(&self.path)?;
        let original = home.join(absolute.file_name().unwrap_or_default());
        let (mut found, named) = self.find_headers(&original, &home)?;
        // The source's fixed name must not hide a file that it includes.
        let mut main = home.join(&self.units[0]);
        while main != original && named.contains(&main) {
            main.set_file_name(format!("_{}", main.file_name().unwrap_or_default().display()));
        }
        // A source may include itself, by the name that its author gave it.
        if !named.contains(&original) {
            found.remove(&original);
        }
        found.insert(main.clone(), self.text().to_vec());
        let holds_all = |folder: &&Path| found.keys().all(|path| path.starts_with(folder));
        let root = home.ancestors().find(holds_all).expect("`/` holds all").to_owned();
        let relative = |path: &Path| path.strip_prefix(&root).expect("below the root").to_owned();
        self.units = vec![relative(&main)];
        // `#include <name>` looks in the root, so a header beside the source gets a forwarder there.
        let forwarders: Vec<_> = (found.keys().filter(|path| **path != main))
            .filter_map(|path| {
                let forwarder = format!("#include \"{}\"\n", relative(path).display());
                Some((path.strip_prefix(&home).ok()?.to_owned(), forwarder.into_bytes()))
            })
            .collect();
        let files = found.into_iter().map(|(path, text)| (relative(&path), text));
        self.files = forwarders.into_iter().collect();
        self.files.extend(files);
        Ok(())
    }

    /// Adds the headers that a setter's program takes from the problem's `include` folders.
    /// Each goes at the top of the program's folder, where the compiler looks last.
    pub fn gather_from(&mut self, folders: &[PathBuf]) -> Result<()> {
        if self.language.family == "pascal" {
            return self.gather_units(folders);
        } else if folders.is_empty() || self.language.commands.headers.is_empty() {
            return Ok(());
        }
        let mut unread: Vec<PathBuf> = self.files.keys().cloned().collect();
        while let Some(includer) = unread.pop() {
            let beside = includer.parent().unwrap_or(Path::new(""));
            for name in included_names(&self.files[&includer]) {
                let is_inside = |place: &PathBuf| {
                    place.components().all(|part| matches!(part, Component::Normal(_)))
                };
                let places = [without_dots(&beside.join(&name)), PathBuf::from(&name)];
                if places.iter().any(|place| self.files.contains_key(place)) {
                    continue;
                }
                let found = places.into_iter().filter(is_inside).find_map(|place| {
                    let mut paths = folders.iter().map(|folder| folder.join(&place));
                    paths.find(|path| path.is_file()).map(|path| (place, path))
                });
                let Some((place, path)) = found else { continue };
                self.files.insert(place.clone(), read_source(&path)?);
                require_small(&self.path, &self.files)?;
                unread.push(place);
            }
        }
        Ok(())
    }

    /// Adds each Pascal unit in these folders that the program names. Names have no case.
    fn gather_units(&mut self, folders: &[PathBuf]) -> Result<()> {
        let files =
            folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
        let mut units: Vec<PathBuf> = files.map(|file| file.path()).collect();
        units.retain(|path| self.language.is_unit(path) && *path != self.path);
        let mut unread = vec![self.text().to_vec()];
        while let Some(text) = unread.pop() {
            let text = String::from_utf8_lossy(&text).to_lowercase();
            let lists = text.split("uses").skip(1).filter_map(|rest| rest.split(';').next());
            let named: Vec<&str> = lists.flat_map(|list| list.split(',').map(str::trim)).collect();
            let own_name = |path: &Path| path.stem().to_lowercase();
            for path in units.extract_if(.., |path| named.contains(&&*own_name(path))) {
                let text = read_source(&path)?;
                self.files.entry(format!("{}.pas", own_name(&path)).into()).or_insert(text.clone());
                unread.push(text);
            }
        }
        Ok(())
    }

    /// The source and the files that it may include, and every path that any of them names.
    fn find_headers(&self, original: &Path, home: &Path) -> Result<(Texts, BTreeSet<PathBuf>)> {
        let mut found = BTreeMap::from([(original.to_owned(), self.text().to_vec())]);
        let (mut unread, mut named) = (vec![original.to_owned()], BTreeSet::new());
        let mut is_computed = false;
        while let Some(includer) = unread.pop() {
            let text = String::from_utf8_lossy(without_mark(&found[&includer])).into_owned();
            // A macro in one file can name the header that another includes, so all are read again.
            if !is_computed && text.lines().any(is_computed_include) {
                is_computed = true;
                unread = found.keys().cloned().collect();
                continue;
            }
            let mut names: BTreeSet<String> = text.lines().filter_map(included_name).collect();
            if is_computed {
                names.extend(possible_names(&text, &self.language.commands.headers));
            }
            for name in names.iter().filter(|name| !name.starts_with('/')) {
                let beside = includer.parent().unwrap_or(home);
                let places = [beside, home].map(|folder| without_dots(&folder.join(name)));
                named.insert(places[0].clone());
                let Some(header) = places.into_iter().find(|path| path.is_file()) else { continue };
                named.insert(header.clone());
                if !found.contains_key(&header) && self.may_include(&header, home)? {
                    let text = read_source(&header)?;
                    found.insert(header.clone(), text);
                    require_small(&self.path, &found)?;
                    unread.push(header);
                }
            }
        }
        Ok((found, named))
    }

    fn may_include(&self, file: &Path, home: &Path) -> Result<bool> {
        let language = &self.language;
        Ok(match self.author {
            Author::Setter => language.is_header(file) || language.is_unit(file),
            // A link could give an expected output a header's name.
            Author::Contestant => [&file.canonicalize().reading(file)?, file]
                .iter()
                .all(|path| path.starts_with(home) && language.is_header(path)),
        })
    }
}

pub(super) fn included_names(text: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(without_mark(text)).lines().filter_map(included_name).collect()
}

/// The path in a plain `#include` line. One that the compiler would skip does no harm.
fn included_name(line: &str) -> Option<String> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    Some(rest.trim_start().strip_prefix(['"', '<'])?.split(['"', '>']).next()?.to_owned())
}

/// Whether a line may name a header in a way that only the preprocessor can follow.
fn is_computed_include(line: &str) -> bool {
    line.contains('#')
        && (line.contains("include") || line.contains("import"))
        && !line.trim_start().starts_with("//")
        && included_name(line).is_none()
}

/// Every string and word in the directives of a text, also with each of the `endings` of headers.
fn possible_names(text: &str, endings: &[String]) -> Vec<String> {
    let joined = text.replace("\\\r\n", "").replace("\\\n", "");
    let words = joined.lines().filter(|line| line.contains('#')).flat_map(|line| {
        let is_gap = |sign: char| !sign.is_alphanumeric() && !"_-+./".contains(sign);
        line.split(is_gap).chain(line.split('"').skip(1).step_by(2))
    });
    let spellings = words.filter(|word| !word.is_empty()).flat_map(|word| {
        endings.iter().map(move |ending| format!("{word}.{ending}")).chain([word.to_owned()])
    });
    spellings.collect()
}

pub(super) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
