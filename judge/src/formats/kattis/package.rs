//! A Kattis package being read: its problem.yaml, its rule for the names of files, and its constants.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::languages;
use super::metadata::Metadata;
use crate::error::{Context, Result, refuse};
use crate::file::{PathText, files_below, put, read_limited};
use crate::formats::reader::PackageReader;
use crate::units::MIB;

const MAX_FILE_BYTES: u64 = 16 * MIB;

pub struct Package {
    pub reader: PackageReader,
    pub metadata: Metadata,
    /// The folder data/, or one that stands in for it.
    pub data: PathBuf,
    /// What to build of each generator and solution, or why it cannot be run.
    pub found: HashMap<PathBuf, Result<PathBuf, String>>,
    lacks_pypy: bool,
}

impl Package {
    pub fn new(mut reader: PackageReader) -> Result<Self> {
        let lacks_pypy = languages::adopt_table(&mut reader.problem.languages);
        let (metadata, data) = (Metadata::read(&reader.root)?, reader.root.join("data"));
        Ok(Self { metadata, data, reader, found: HashMap::new(), lacks_pypy })
    }

    pub fn id(&self) -> &str {
        &self.reader.problem.id
    }

    /// What a folder holds, in the format's order, less the names that the format ignores.
    pub fn entries(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut entries = Vec::new();
        if !folder.is_dir() {
            return Ok(entries);
        }
        for entry in folder.read_dir().reading(folder)? {
            let path = entry.reading(folder)?.path();
            let name = path.name();
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
            if name.starts_with('.') || name == "__pycache__" {
                continue;
            } else if !name.starts_with('-') && name.trim_end_matches(".c++").chars().all(is_plain)
            {
                entries.push(path);
            } else {
                self.reader.note(format!("{} is ignored: the format allows only letters, digits and `_.-` in a name, and no `-` first", path.display()));
            }
        }
        entries.sort();
        Ok(entries)
    }

    pub fn note_of_pypy(&mut self) {
        if self.lacks_pypy {
            self.reader.note("`.py` runs on CPython, which may be many times slower than the PyPy of Kattis; `apt install pypy3` gives that");
        }
    }

    /// The path of a copy with the constants filled in, or its own if it uses none.
    pub fn filled_in(&mut self, program: &Path) -> Result<PathBuf> {
        if self.metadata.constants.is_empty() {
            return Ok(program.to_owned());
        }
        let files = if program.is_dir() { files_below(program)? } else { vec![program.to_owned()] };
        let (mut texts, mut bytes, mut uses_constants) = (Vec::new(), 0, false);
        for file in &files {
            let text = read_limited(file, MAX_FILE_BYTES, "source")?;
            let filled = fill(&self.metadata.constants, &text)?;
            bytes += filled.len() as u64;
            if bytes > MAX_FILE_BYTES {
                refuse!("{} is too large for a program", program.display());
            }
            uses_constants |= filled != text;
            texts.push(filled);
        }
        if !uses_constants {
            return Ok(program.to_owned());
        }
        let root = self.reader.problem.copies.fresh_root(&self.reader.root)?;
        // It may be a copy itself, or lie elsewhere in the repository.
        let is_plain =
            |own: &&Path| own.components().all(|part| matches!(part, Component::Normal(_)));
        let is_inside = program.strip_prefix(&self.reader.root).is_ok_and(|own| is_plain(&own));
        let top = if is_inside { &self.reader.root } else { program.parent().unwrap_or(program) };
        let moved = |path: &Path| root.join(path.strip_prefix(top).expect("below it"));
        for (file, text) in files.iter().zip(texts) {
            put(&moved(file), |copy| std::fs::write(copy, text))?;
        }
        Ok(moved(program))
    }
}

pub fn with_constants(constants: &HashMap<String, String>, text: &str) -> Result<String> {
    fill(constants, text.as_bytes()).map(|filled| String::from_utf8_lossy(&filled).into_owned())
}

/// Replaces each `{{name}}` of a constant.
fn fill(constants: &HashMap<String, String>, text: &[u8]) -> Result<Vec<u8>> {
    let (mut filled, mut rest) = (Vec::new(), text);
    while let Some(end) = memchr::memmem::find(rest, b"}}") {
        let start = memchr::memmem::rfind(&rest[..end], b"{{");
        let name = start.and_then(|start| str::from_utf8(&rest[start + 2..end]).ok());
        match start.zip(name.and_then(|name| constants.get(name))) {
            Some((start, value)) => filled.extend([&rest[..start], value.as_bytes()].concat()),
            None => filled.extend(&rest[..end + 2]),
        }
        if filled.len() as u64 > MAX_FILE_BYTES {
            refuse!("the constants of problem.yaml make a file too large; shorten them");
        }
        rest = &rest[end + 2..];
    }
    filled.extend(rest);
    Ok(filled)
}
