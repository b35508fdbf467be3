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

use indexmap::IndexSet;
use serde_json::json;

use crate::cache::Key;
use crate::error::{Context, Result};
use crate::file::{PathText, files_below};
use crate::model::{SolutionResult, Task};
use crate::problem::Problem;
use crate::units::{KIB, MIB, show_size};
use layout::Layout;
use package::Content;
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
        let (inputs, output) = (&package.add_input_validators()?, &validator);
        data::Writer { package: &mut package, layout: &layout, output, inputs }.add_data()?;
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
        let [output, memory] =
            [problem.output_limit, problem.memory_limit].map(|own| own.div_ceil(MIB));
        let mut top =
            json!({"uuid": uuid(problem), "limits": {"output": output, "memory": memory}});
        if !problem.memory_limit.is_multiple_of(MIB) {
            let limit = show_size(problem.memory_limit);
            self.warn(format!("the memory limit of {limit} is rounded up"));
        }
        if let Some(most) = rules.max_bytes {
            top["limits"]["code"] = json!(most.div_ceil(KIB));
        }
        let (seconds, margins) = (problem.time_limit.as_secs_f64(), problem.margin_rule);
        let kind = if layout.total.is_some() { "scoring" } else { "pass-fail" };
        let interactive = matches!(problem.task, Task::Interactive(_)).then_some("interactive");
        let graded =
            Some(rules.graders.keys().cloned().collect()).filter(|all: &Vec<_>| !all.is_empty());
        let allowed = rules.languages.clone().or(graded);
        if self.is_legacy() {
            let mut validation = vec![if validator.is_custom { "custom" } else { "default" }];
            validation
                .extend(interactive.into_iter().chain(validator.gives_shares.then_some("score")));
            (top["name"], top["type"]) = (json!(problem.title), json!(kind));
            top["validation"] = json!(validation.join(" "));
            // DOMjudge reads the flags only here, and Kattis puts a folder's after them.
            let flags = validator.flags(layout.folders().next().expect("there are cases"), true);
            if validator.has_own_flags(layout) {
                self.add_default_flags(validator);
            } else if !flags.is_empty() {
                top["validator_flags"] = json!(flags.join(" "));
            }
            top["limits"]["time_multiplier"] = json!(margins.accepted);
            top["limits"]["time_safety_margin"] = json!(margins.too_slow);
            self.add(".timelimit", format!("{seconds}\n"));
            self.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
            if let Some(allowed) = allowed {
                self.warn(format!("a legacy package cannot allow only {}", allowed.join(", ")));
            }
        } else {
            let mut kinds = Vec::from_iter([kind].into_iter().chain(interactive));
            if problem.task.passes() > 1 {
                kinds.push("multi-pass");
                top["limits"]["validation_passes"] = json!(problem.task.passes());
            }
            (top["problem_format_version"], top["type"]) = (json!("2025-09"), json!(kinds));
            top["name"] = languages.iter().map(|code| (code.as_str(), &*problem.title)).collect();
            top["limits"]["time_limit"] = json!(seconds);
            top["limits"]["time_multipliers"] = json!({"ac_to_time_limit": margins.accepted, "time_limit_to_tle": margins.too_slow});
            if seconds.fract() != 0.0 {
                top["limits"]["time_resolution"] = json!(seconds);
            }
            if let Some(allowed) = allowed {
                let codes: IndexSet<_> = allowed.iter().map(|name| language_code(name)).collect();
                top["languages"] = json!(codes);
            }
        }
        self.add_yaml("problem.yaml", top.as_object().expect("it has keys"));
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
    let name = Path::new(&problem.id).stem();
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
