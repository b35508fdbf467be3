//! Finds the headers that a setter's program takes from the problem's `include` folders.

use std::path::{Component, Path, PathBuf};

use super::Source;
use super::includes::{included_name, without_dots};
use super::source::{MAX_SOURCE_BYTES, require_small};
use crate::error::Result;
use crate::file::{read_limited, without_mark};

impl Source {
    /// Each goes at the top of the program's folder, where the compiler looks last.
    pub fn gather_from(&mut self, folders: &[PathBuf]) -> Result<()> {
        if folders.is_empty() || self.language.commands.headers.is_empty() {
            return Ok(());
        }
        let mut unread: Vec<PathBuf> = self.files.keys().cloned().collect();
        while let Some(includer) = unread.pop() {
            let text = String::from_utf8_lossy(without_mark(&self.files[&includer])).into_owned();
            let beside = includer.parent().unwrap_or(Path::new(""));
            for name in text.lines().filter_map(included_name) {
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
                self.files.insert(place.clone(), read_limited(&path, MAX_SOURCE_BYTES, "source")?);
                require_small(&self.path, &self.files)?;
                unread.push(place);
            }
        }
        Ok(())
    }
}
