//! The files of a package while it is planned, and the zip that they are written to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::error::{Context, Result, refuse};
use crate::file::past_mark;
use crate::problem::Problem;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Legacy,
    Of2025,
}

/// A package that is ready to be written.
pub struct Package<'a> {
    pub(super) problem: &'a Problem,
    version: Version,
    pub(super) files: BTreeMap<String, Content>,
    /// What is left out, though it changes no verdict that the problem's solutions get.
    pub warnings: Vec<String>,
}

pub(super) enum Content {
    Bytes(Vec<u8>),
    Script(String),
    File(PathBuf),
    /// Without a byte order mark, which other judges would take for part of it.
    Answer(PathBuf),
}

impl<'a> Package<'a> {
    pub(super) fn empty(problem: &'a Problem, version: Version) -> Self {
        Self { problem, version, files: BTreeMap::new(), warnings: Vec::new() }
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn write(&self, file: &File) -> io::Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(file));
        // DOMjudge finds the submissions and the groups by the entries of their folders.
        let folders =
            self.files.keys().flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
        for folder in BTreeSet::from_iter(folders) {
            zip.add_directory(folder, SimpleFileOptions::default())?;
        }
        for (name, content) in &self.files {
            let mode = if matches!(content, Content::Script(_)) { 0o755 } else { 0o644 };
            let options = SimpleFileOptions::default().compression_level(Some(3));
            zip.start_file(name, options.unix_permissions(mode))?;
            match content {
                Content::Bytes(bytes) => zip.write_all(bytes)?,
                Content::Script(text) => zip.write_all(text.as_bytes())?,
                Content::File(path) => _ = io::copy(&mut open(path)?, &mut zip)?,
                Content::Answer(path) => {
                    let answer = open(path)?;
                    io::copy(&mut past_mark(&answer).map_err(io::Error::other)?, &mut zip)?;
                }
            }
        }
        zip.finish()?.flush()
    }

    pub(super) fn is_legacy(&self) -> bool {
        self.version == Version::Legacy
    }

    /// Refuses what the format cannot express.
    pub(super) fn lack<T>(&self, what: &str) -> Result<T> {
        let version = if self.is_legacy() { "a legacy Kattis package" } else { "a Kattis package" };
        let (id, what) = (&self.problem.id, self.problem.copies.shown(what));
        refuse!(Problem: "{id} cannot be exported: {version} cannot express {what}")
    }

    pub(super) fn warn(&mut self, warning: impl std::fmt::Display) {
        let warning = self.problem.copies.shown(&format!("{}: {warning}", self.problem.id));
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn add(&mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) {
        self.files.insert(name.into(), Content::Bytes(text.into()));
    }

    /// Writes nothing for no keys.
    pub(super) fn add_yaml(&mut self, name: impl Into<String>, keys: &Map<String, Value>) {
        if !keys.is_empty() {
            self.add(name, yaml(keys, 0));
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::open(path).reading(path).map_err(io::Error::other)
}

pub(super) fn keys<const COUNT: usize>(pairs: [(&str, Value); COUNT]) -> Map<String, Value> {
    pairs.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// A key on each line. Texts and lists are written as JSON, which is YAML too.
fn yaml(keys: &Map<String, Value>, indent: usize) -> String {
    let line = |(key, value): (&String, &Value)| {
        let is_plain =
            key.len() > 3 && key.chars().all(|sign| sign.is_ascii_lowercase() || sign == '_');
        let key = if is_plain { key.clone() } else { json!(key).to_string() };
        match value {
            Value::Object(inner) if !inner.is_empty() => {
                format!("{:indent$}{key}:\n{}", "", yaml(inner, indent + 2))
            }
            value => format!("{:indent$}{key}: {value}\n", ""),
        }
    };
    keys.iter().map(line).collect()
}

/// A name that the format allows, and that `is_taken` does not know yet.
pub(super) fn plain_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let plain = |sign: char| if sign.is_ascii_alphanumeric() || sign == '_' { sign } else { '-' };
    let name: String = wanted.chars().take(200).map(plain).collect();
    let name = Some(name.trim_matches(['-', '_'])).filter(|name| !name.is_empty()).unwrap_or("x");
    let mut names =
        [name.to_owned()].into_iter().chain((2..).map(|count| format!("{name}-{count}")));
    names.find(|name| !is_taken(name)).expect("endless")
}

/// No other judge knows `.pypy`.
pub fn with_usual_ending(name: &std::path::Path) -> std::path::PathBuf {
    match name.extension() {
        Some(ending) if ending == "pypy" => name.with_extension("py"),
        _ => name.to_owned(),
    }
}
