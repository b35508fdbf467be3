//! Writes a problem as a Kattis package: 2025-09, or legacy as DOMjudge takes it.
//!
//! The whole package is planned first, so that what cannot be expressed is refused before any file
//! is made.

mod checked_log;
mod data;
mod layout;
mod programs;
mod statement;
mod submissions;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::LoadedProblem;
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::file::{files_below, past_mark};
use crate::model::{SolutionResult, Task};
use crate::units::{KIB, MIB, show_size};
use layout::Layout;
use programs::OutputValidator;
pub use submissions::is_accepted;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Legacy,
    Of2025,
}

/// A package that is ready to be written.
pub struct Package<'a> {
    problem: &'a LoadedProblem,
    version: Version,
    files: BTreeMap<String, Content>,
    /// What is left out, though it changes no verdict that the problem's solutions get.
    pub warnings: Vec<String>,
}

enum Content {
    Bytes(Vec<u8>),
    Script(String),
    File(PathBuf),
    /// Without a byte order mark, which other judges would take for part of it.
    Answer(PathBuf),
}

/// Refuses a problem that the version cannot express. Its test data need not be made yet.
pub fn require_expressible(problem: &LoadedProblem, version: Version) -> Result<()> {
    Package::empty(problem, version).add_output_validator().map(drop)
}

impl<'a> Package<'a> {
    fn empty(problem: &'a LoadedProblem, version: Version) -> Self {
        Self { problem, version, files: BTreeMap::new(), warnings: Vec::new() }
    }

    /// `results` are those of the solutions that are not declared accepted. The legacy version needs
    /// them, as it can declare a verdict only by a folder.
    pub fn plan(
        problem: &'a LoadedProblem,
        version: Version,
        results: &[SolutionResult],
    ) -> Result<Self> {
        let mut package = Self::empty(problem, version);
        let validator = package.add_output_validator()?;
        let layout = Layout::of(problem, validator.gives_shares);
        let validators = package.add_input_validators()?;
        package.add_data(&layout, &validator, &validators)?;
        package.add_submissions(&layout, results)?;
        package.add_included()?;
        let languages = package.add_statement()?;
        package.add_metadata(&layout, &validator, &languages);
        Ok(package)
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn write(&self, file: &File) -> io::Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(file));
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

    fn is_legacy(&self) -> bool {
        self.version == Version::Legacy
    }

    fn refusal(&self, what: impl std::fmt::Display) -> Error {
        let version = if self.is_legacy() { "a legacy Kattis package" } else { "a Kattis package" };
        let (id, what) = (&self.problem.id, self.problem.copies.shown(&what.to_string()));
        Error::Problem(format!("{id} cannot be exported: {version} cannot express {what}"))
    }

    fn warn(&mut self, warning: impl std::fmt::Display) {
        let warning = self.problem.copies.shown(&format!("{}: {warning}", self.problem.id));
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn add(&mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) {
        self.files.insert(name.into(), Content::Bytes(text.into()));
    }

    fn add_script(&mut self, name: String, text: String) {
        self.files.insert(name, Content::Script(text));
    }

    /// Writes nothing for no keys.
    fn add_yaml(&mut self, name: impl Into<String>, keys: &Map<String, Value>) {
        if !keys.is_empty() {
            self.add(name, yaml(keys, 0));
        }
    }

    /// Graders, and the files that a Kattis package adds to each submission.
    fn add_included(&mut self) -> Result<()> {
        let rules = &self.problem.submission_rules;
        let graders = rules.graders.iter().flat_map(|(language, files)| {
            files.iter().map(move |file| (language, file.clone(), file.with_file_name("")))
        });
        let mut files: Vec<_> = graders.collect();
        for (language, folder) in &rules.included {
            files.extend(
                files_below(folder)?.into_iter().map(|file| (language, file, folder.clone())),
            );
        }
        for (language, file, folder) in files {
            let name = file.strip_prefix(folder).reading(&file)?.display();
            let name = format!("include/{}/{name}", language_code(language));
            self.files.insert(name, Content::File(file));
        }
        for (language, words) in &rules.flags {
            if rules.graders.is_empty() || rules.graders.contains_key(language) {
                self.warn(format!("submissions will be compiled without `{}`", words.join(" ")));
            }
        }
        if !rules.drivers.is_empty() {
            self.warn("the drivers for bare functions are left out");
        }
        Ok(())
    }

    /// `languages` are those of the statements.
    fn add_metadata(&mut self, layout: &Layout, validator: &OutputValidator, languages: &[String]) {
        let (problem, rules) = (self.problem, &self.problem.submission_rules);
        let mut limits = keys([("output", json!(problem.output_limit.div_ceil(MIB)))]);
        limits.insert("memory".into(), json!(problem.memory_limit.div_ceil(MIB)));
        if !problem.memory_limit.is_multiple_of(MIB) {
            self.warn(format!(
                "the memory limit of {} is rounded up",
                show_size(problem.memory_limit)
            ));
        }
        limits.extend(rules.max_bytes.map(|most| ("code".into(), json!(most.div_ceil(KIB)))));
        let (seconds, margins) = (problem.time_limit.as_secs_f64(), problem.margin_rule);
        let kind = if layout.total.is_some() { "scoring" } else { "pass-fail" };
        let is_interactive = matches!(problem.task, Task::Interactive(_));
        let graded =
            Some(rules.graders.keys().cloned().collect()).filter(|all: &Vec<_>| !all.is_empty());
        let allowed = rules.languages.clone().or(graded);
        let mut top = keys([("uuid", json!(uuid(problem)))]);
        if self.is_legacy() {
            let words = [
                (true, if validator.is_custom { "custom" } else { "default" }),
                (is_interactive, "interactive"),
                (validator.gives_shares, "score"),
            ];
            let validation: Vec<_> =
                words.iter().filter(|word| word.0).map(|word| word.1).collect();
            top.extend(keys([("name", json!(problem.title)), ("type", json!(kind))]));
            top.insert("validation".into(), json!(validation.join(" ")));
            // DOMjudge reads the flags only here, and Kattis puts a folder's after them.
            if layout.total.is_none() && !layout.has_own_flags(validator) {
                let flags =
                    validator.flags(layout.folders().next().expect("there are cases"), true);
                top.extend(
                    (!flags.is_empty()).then(|| ("validator_flags".into(), json!(flags.join(" ")))),
                );
            }
            limits.insert("time_multiplier".into(), json!(margins.accepted));
            limits.insert("time_safety_margin".into(), json!(margins.too_slow));
            self.add(".timelimit", format!("{seconds}\n"));
            self.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
            if let Some(allowed) = allowed {
                self.warn(format!("a legacy package cannot allow only {}", allowed.join(", ")));
            }
        } else {
            let names: Map<_, _> =
                languages.iter().map(|code| (code.clone(), json!(problem.title))).collect();
            let kinds = [
                (true, kind),
                (is_interactive, "interactive"),
                (problem.task.passes() > 1, "multi-pass"),
            ];
            let kinds: Vec<_> = kinds.iter().filter(|kind| kind.0).map(|kind| kind.1).collect();
            top.extend(keys([
                ("problem_format_version", json!("2025-09")),
                ("type", json!(kinds)),
            ]));
            top.insert("name".into(), names.into());
            let multipliers = json!({"ac_to_time_limit": margins.accepted, "time_limit_to_tle": margins.too_slow});
            limits
                .extend(keys([("time_limit", json!(seconds)), ("time_multipliers", multipliers)]));
            if seconds.fract() != 0.0 {
                limits.insert("time_resolution".into(), json!(seconds));
            }
            limits.extend(
                (problem.task.passes() > 1)
                    .then(|| ("validation_passes".into(), json!(problem.task.passes()))),
            );
            if let Some(allowed) = allowed {
                let codes: indexmap::IndexSet<_> =
                    allowed.iter().map(|name| language_code(name)).collect();
                top.insert("languages".into(), json!(codes));
            }
        }
        top.insert("limits".into(), limits.into());
        self.add_yaml("problem.yaml", &top);
        if problem.ranking != crate::model::Ranking::Score {
            self.warn("submissions will not be ranked by their length");
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::open(path).reading(path).map_err(io::Error::other)
}

fn language_code(name: &str) -> &str {
    if matches!(name, "python" | "pypy") { "python3" } else { name }
}

/// The same for each export of a problem, so that a judge can tell a new version from a new problem.
fn uuid(problem: &LoadedProblem) -> String {
    let name = Path::new(&problem.id).file_stem().unwrap_or_default().to_string_lossy();
    let digits = Key::of(&(name, &problem.title)).to_string();
    let part = |start: usize, length: usize| &digits[start..start + length];
    format!("{}-{}-8{}-8{}-{}", part(0, 8), part(8, 4), part(12, 3), part(15, 3), part(18, 12))
}

fn keys<const COUNT: usize>(pairs: [(&str, Value); COUNT]) -> Map<String, Value> {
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
fn plain_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let plain = |sign: char| if sign.is_ascii_alphanumeric() || sign == '_' { sign } else { '-' };
    let name: String = wanted.chars().take(200).map(plain).collect();
    let name = Some(name.trim_matches(['-', '_'])).filter(|name| !name.is_empty()).unwrap_or("x");
    let mut names =
        [name.to_owned()].into_iter().chain((2..).map(|count| format!("{name}-{count}")));
    names.find(|name| !is_taken(name)).expect("endless")
}

/// Whether `judge export` wrote this zip. Its problem.yaml then has a UUID of version 8, and no date,
/// which it would get by being packed again.
pub fn is_export(zip: &File) -> bool {
    let is_own_uuid = |line: &str| line.starts_with("uuid:") && line.matches("-8").count() >= 2;
    let settings = zip::ZipArchive::new(zip).ok().and_then(|mut zip| {
        let entry = zip.by_name("problem.yaml").ok()?;
        let has_no_date = entry.last_modified() == Some(zip::DateTime::default());
        io::read_to_string(io::Read::take(entry, 1 << 16)).ok().filter(|_| has_no_date)
    });
    settings.is_some_and(|text| text.lines().any(is_own_uuid))
}
