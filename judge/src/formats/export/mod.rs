//! Writes a problem as a Kattis package: 2025-09, or legacy as DOMjudge takes it.
//!
//! The whole package is planned first, so that what cannot be expressed is refused before any file
//! is made.

mod checked_log;
mod data;
mod layout;
mod package;
mod programs;
mod scripts;
mod statement;
mod submissions;

use std::fs::File;
use std::io;
use std::path::Path;

use serde_json::{Map, json};

use crate::cache::Key;
use crate::error::{Context, Result};
use crate::file::files_below;
use crate::model::{SolutionResult, Task};
use crate::problem::Problem;
use crate::units::{KIB, MIB, show_size};
use layout::Layout;
use package::{Content, keys};
pub use package::{Package, Version};
use programs::OutputValidator;
pub use submissions::is_accepted;

/// Refuses a problem that the version cannot express. Its test data need not be made yet.
pub fn require_expressible(problem: &Problem, version: Version) -> Result<()> {
    Package::empty(problem, version).add_output_validator().map(drop)
}

impl<'a> Package<'a> {
    /// `results` are those of the solutions that are not declared accepted. The legacy version needs
    /// them, as it can declare a verdict only by a folder.
    pub fn plan(
        problem: &'a Problem,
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
            let flags = validator.flags(layout.folders().next().expect("there are cases"), true);
            if validator.has_own_flags(layout) {
                self.add_default_flags(validator);
            } else {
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

fn language_code(name: &str) -> &str {
    if matches!(name, "python" | "pypy") { "python3" } else { name }
}

/// The same for each export of a problem, so that a judge can tell a new version from a new problem.
fn uuid(problem: &Problem) -> String {
    let name = Path::new(&problem.id).file_stem().unwrap_or_default().to_string_lossy();
    let digits = Key::of(&(name, &problem.title)).to_string();
    let part = |start: usize, length: usize| &digits[start..start + length];
    format!("{}-{}-8{}-8{}-{}", part(0, 8), part(8, 4), part(12, 3), part(15, 3), part(18, 12))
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
