//! Loads a Kattis problem package, legacy or 2025-09, from a folder or a zip.
//!
//! What the judge cannot do is refused if it would change a verdict, and noted otherwise.

mod data;
mod flags;
mod grader;
mod metadata;
mod programs;
mod rules;
mod scoring;
mod submissions;
mod yaml;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

use super::package::{Errand, Opened};
use super::{Copies, LoadedProblem};
use crate::cache::Cache;
use crate::checker::{external, kattis_default};
use crate::error::{Context, Result, refuse};
use crate::language::Languages;
use crate::model::{
    Batch, Case, CheckerSpec, Group, Interactive, JuryProgram, MarginRule, Problem, Protocol,
    Setter, SubmissionRules, Task,
};
use metadata::Metadata;

pub const METADATA: &str = "problem.yaml";

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Legacy,
    /// And its drafts.
    Of2025,
}

struct Package {
    id: String,
    root: PathBuf,
    /// The folder or the zip, as the user would name it.
    shown: PathBuf,
    errand: Errand,
    metadata: Metadata,
    languages: Languages,
    cache: Cache,
    copies: RefCell<Copies>,
    notes: RefCell<IndexSet<String>>,
}

pub fn load(opened: Opened) -> Result<LoadedProblem> {
    let package = Package {
        id: opened.id,
        metadata: Metadata::read(&opened.root)?,
        root: opened.root,
        shown: opened.shown,
        errand: opened.errand,
        languages: opened.languages,
        cache: Cache::open()?,
        copies: RefCell::new(opened.copies),
        notes: RefCell::default(),
    };
    package.problem(opened.is_zipped)
}

impl Package {
    fn problem(&self, is_zipped: bool) -> Result<LoadedProblem> {
        let metadata = &self.metadata;
        if !self.entries(&self.root.join("static_validator"))?.is_empty() {
            refuse!(
                "{}: static validators are not supported",
                self.root.join("static_validator").display()
            );
        }
        let validator = self.output_validator()?;
        let data = data::read(self, &flags::Flags::new(self, validator.is_some())?)?;
        let groups = scoring::groups(self, &data)?;
        let may_earn_nothing = grader::accepts_anything(&data);
        if data.child("secret").is_none() && data.child("sample").is_some() {
            self.note("data/secret holds no case, so only the samples are judged".into());
        }
        let cases = cases(data, &groups);
        let mut problem = LoadedProblem {
            problem: Problem {
                title: metadata.title.clone().unwrap_or(self.id.clone()),
                time_limit: metadata.time_limit.unwrap_or(Problem::LONGEST_DERIVED),
                time_limit_step: metadata.time_limit.is_none().then_some(metadata.time_resolution),
                margin_rule: MarginRule {
                    accepted: metadata.accepted_margin,
                    too_slow: metadata.too_slow_margin,
                },
                memory_limit: metadata.memory_limit,
                output_limit: metadata.output_limit,
                task: Task::Batch(Batch::checked_by(CheckerSpec::of(kattis_default::KIND.name))),
                groups,
                submission_rules: self.submission_rules()?,
                setter: Setter {
                    no_reference: Some("submissions/accepted/ holds nothing that can be run here"),
                    fixed_answers: is_zipped.then_some("it is a zip; unpack it first"),
                    ..Setter::default()
                },
                ..Problem::new(&self.id, self.root.join("data"), cases)
            },
            languages: self.languages.clone(),
            copies: self.copies.borrow().clone(),
        };
        problem.require_cases()?;
        if let Some(source) = validator {
            if metadata.is_interactive {
                let interactor = JuryProgram {
                    protocol: Protocol::Kattis,
                    source,
                    args: Vec::new(),
                    max_points: 1.0,
                };
                problem.task = Task::Interactive(Interactive::with(interactor));
            } else {
                let spec = CheckerSpec::of(external::KATTIS.name);
                problem.task.set_checker(CheckerSpec { source: Some(source), ..spec });
            }
            problem.setter.fixed_answers =
                Some("its .ans files are for its own output validator, and need not be outputs");
        }
        problem.setter.validators = self.input_validators()?;
        submissions::add(self, &mut problem, may_earn_nothing)?;
        metadata.unmet.iter().for_each(|unmet| self.note(unmet.clone()));
        if self.root.join("output_visualizer").exists() {
            self.note_for_setter("output_visualizer/ is not run".into());
        }
        problem.copies = self.copies.take();
        problem.warnings = (self.notes.take().iter())
            .map(|note| format!("{}: {}", self.id, problem.copies.shown(note)))
            .collect();
        Ok(problem)
    }

    fn submission_rules(&self) -> Result<SubmissionRules> {
        let names = |code: &str| {
            programs::languages_of(code).into_iter().map(str::to_owned).collect::<Vec<_>>()
        };
        let languages = self.metadata.languages.as_ref();
        let mut rules = SubmissionRules {
            languages: languages.map(|codes| codes.iter().flat_map(|code| names(code)).collect()),
            max_bytes: self.metadata.code_limit,
            ..SubmissionRules::default()
        };
        for folder in self.entries(&self.root.join("include"))?.iter().filter(|path| path.is_dir())
        {
            let filled = self.filled_in(folder)?;
            for language in names(&folder.file_name().unwrap_or_default().to_string_lossy()) {
                rules.included.insert(language, filled.clone());
            }
        }
        Ok(rules)
    }

    /// What a folder holds, in the format's order, less the names that the format ignores.
    fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut entries = Vec::new();
        if !folder.is_dir() {
            return Ok(entries);
        }
        for entry in folder.read_dir().reading(folder)? {
            let path = entry.reading(folder)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
            if name.starts_with('.') || name == "__pycache__" {
                continue;
            } else if !name.starts_with('-') && name.trim_end_matches(".c++").chars().all(is_plain)
            {
                entries.push(path);
            } else {
                self.note(format!("{} is ignored: the format allows only letters, digits and `_.-` in a name, and no `-` first", path.display()));
            }
        }
        entries.sort();
        Ok(entries)
    }

    fn note(&self, note: String) {
        self.notes.borrow_mut().insert(note);
    }

    fn note_for_setter(&self, note: String) {
        if self.errand == Errand::Check {
            self.note(note);
        }
    }

    fn note_skipped(&self, program: &Path, why: &str) {
        let name = program.strip_prefix(&self.root).unwrap_or(program);
        self.note_for_setter(format!("{} is not run: {why}", name.display()));
    }
}

/// In natural order, each knowing what a validator's score for it is out of.
fn cases(data: data::Folder, groups: &[Group]) -> Vec<Case> {
    let points: HashMap<&String, Option<f64>> = (groups.iter())
        .flat_map(|group| group.cases.iter().map(|name| (name, scoring::case_points(group))))
        .collect();
    let mut cases = Vec::new();
    for (case, mut options) in data.into_cases() {
        options.max_points = points.get(&case.name).copied().flatten();
        options.ignores_score = options.max_points.is_none();
        cases.push(Case { options: Some(Arc::new(options)), ..case });
    }
    super::folder::sort(&mut cases);
    cases
}
