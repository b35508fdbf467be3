//! Loads a Kattis problem package, legacy or 2025-09, from a folder or a zip.
//!
//! What the judge cannot do is refused if it would change a verdict, and noted otherwise.

mod data;
mod domjudge;
mod flags;
mod grader;
mod languages;
mod metadata;
mod programs;
mod rules;
mod scoring;
mod submissions;
mod validator_tests;
mod yaml;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::package::{Errand, Opened};
use super::{Copies, LoadedProblem};
use crate::cache::Cache;
use crate::checker::{external, kattis_default};
use crate::error::{Context, Result, refuse};
use crate::language::Languages;
use crate::model::{
    Aggregate, Batch, CheckerSpec, GroupNode, Interactive, MarginRule, OutputOnly, Problem,
    ScoreTree, Setter, SubmissionRules, Task,
};
use metadata::Metadata;

pub const METADATA: &str = "problem.yaml";
/// The folders of data/ on which a submission is judged.
const JUDGED: [&str; 2] = ["sample", "secret"];
/// Parts of a package that change no verdict.
const NOT_RUN: [(&str, &str); 3] = [
    ("output_visualizer", "the judge draws no pictures"),
    ("answer_validators", "they belong to BAPCtools, not to the format; use `bt validate`"),
    (
        "generators/generators.yaml",
        "only the cases in data/ are judged; `bt generate` of BAPCtools makes them all",
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Legacy,
    /// 2023-07, which became 2025-09.
    Draft,
    Of2025,
}

struct Package {
    id: String,
    root: PathBuf,
    /// The folder or the zip, as the user would name it.
    shown: PathBuf,
    errand: Errand,
    metadata: Metadata,
    /// It learns of each program whose language is declared.
    languages: RefCell<Languages>,
    lacks_pypy: bool,
    cache: Cache,
    copies: RefCell<Copies>,
    notes: RefCell<IndexSet<String>>,
}

pub fn load(opened: Opened) -> Result<LoadedProblem> {
    let (cache, mut languages) = (Cache::open()?, opened.languages);
    let package = Package {
        lacks_pypy: languages::adopt_table(&mut languages, &cache),
        id: opened.id,
        metadata: Metadata::read(&opened.root)?,
        root: opened.root,
        shown: opened.shown,
        errand: opened.errand,
        languages: RefCell::new(languages),
        cache,
        copies: RefCell::new(opened.copies),
        notes: RefCell::default(),
    };
    package.problem(opened.is_zipped)
}

impl Package {
    fn problem(&self, is_zipped: bool) -> Result<LoadedProblem> {
        let metadata = &self.metadata;
        let validator = self.output_validator()?;
        self.notes
            .borrow_mut()
            .extend(domjudge::special_programs(&self.root, validator.is_some())?);
        let (validators, all_validators_run) = self.input_validators()?;
        let flags = flags::Flags::new(self, validator.is_some(), &validators)?;
        let mut data = data::read(self, &flags, &JUDGED)?;
        let score_tree = self.score_tree(&mut data)?;
        let groups = score_tree.iter().flat_map(|tree| scoring::listed(&tree.root)).collect();
        if data.folders.iter().map(|folder| &folder.name).eq(["sample"]) {
            self.note("data/secret holds no case, so only the samples are judged".into());
        }
        let mut cases = data.into_cases();
        super::folder::sort(&mut cases);
        let source_checker =
            self.static_validator(cases.iter().any(|case| case.reviews_source()))?;
        let mut problem = LoadedProblem {
            problem: Problem {
                title: metadata.title.clone().unwrap_or(self.id.clone()),
                time_limit: metadata.time_limit.unwrap_or(Problem::LONGEST_DERIVED),
                time_limit_step: (metadata.time_limit.is_none() && !metadata.is_submit_answer)
                    .then_some(metadata.time_resolution),
                margin_rule: MarginRule {
                    accepted: metadata.accepted_margin,
                    too_slow: metadata.too_slow_margin,
                },
                memory_limit: metadata.memory_limit,
                output_limit: metadata.output_limit,
                task: Task::Batch(Batch::checked_by(CheckerSpec::of(kattis_default::KIND.name))),
                groups,
                score_tree,
                jury_time: metadata.validation_time,
                submission_rules: SubmissionRules { source_checker, ..self.submission_rules()? },
                setter: Setter {
                    no_reference: Some("submissions/accepted/ holds nothing that can be run here"),
                    fixed_answers: is_zipped.then_some("it is a zip; unpack it first"),
                    validators,
                    ..Setter::default()
                },
                ..Problem::new(&self.id, self.root.join("data"), cases)
            },
            languages: self.languages.borrow().clone(),
            copies: self.copies.borrow().clone(),
            package: None,
            pending: Default::default(),
        };
        problem.require_cases()?;
        if let Some(source) = validator {
            if metadata.is_interactive {
                problem.task = Task::Interactive(Interactive::with(programs::jury_program(source)));
            } else {
                let spec = CheckerSpec::of(external::KATTIS.name);
                problem.task.set_checker(CheckerSpec { source: Some(source), ..spec });
            }
            problem.setter.fixed_answers =
                Some("its .ans files are for its own output validator, and need not be outputs");
        }
        if let Some(checker) = problem.task.checker().filter(|_| metadata.is_submit_answer) {
            problem.task = Task::OutputOnly(OutputOnly { checker: checker.clone() });
        }
        if let Err((_, why)) = problem.task.set_passes(metadata.passes) {
            refuse!("{}: {why}", self.id);
        }
        if problem.submission_rules.source_checker.is_some() {
            problem.setter.fixed_answers = Some("its static validations have no answers");
        }
        if self.errand == Errand::Check {
            problem.setter.validator_tests =
                validator_tests::read(self, &flags, &problem, all_validators_run)?;
        } else {
            // The source to judge may be Python.
            self.note_of_pypy();
        }
        submissions::add(self, &mut problem)?;
        metadata.unmet.iter().for_each(|unmet| self.note(unmet.clone()));
        for (part, why) in NOT_RUN.iter().filter(|(part, _)| self.root.join(part).exists()) {
            self.note_skipped(&self.root.join(part), why);
        }
        problem.languages = self.languages.borrow().clone();
        problem.copies = self.copies.take();
        problem.warnings = (self.notes.take().iter())
            .map(|note| format!("{}: {}", self.id, problem.copies.shown(note)))
            .collect();
        Ok(problem)
    }

    fn score_tree(&self, data: &mut data::Folder) -> Result<Option<ScoreTree>> {
        let Metadata { version, minimizes, validator_scores, is_scoring, .. } = self.metadata;
        if !is_scoring {
            let is_custom = |folder: &&data::Folder| {
                folder.settings.grading.as_ref().is_some_and(|way| way.value != "default")
            };
            return match data.all().into_iter().find(is_custom) {
                Some(folder) => refuse!(
                    "{}: custom graders need `type: scoring` in problem.yaml",
                    folder.file.as_ref().unwrap_or(&self.root).display()
                ),
                None => Ok(None),
            };
        }
        let root = match version == Version::Legacy || grader::is_configured(data) {
            true => grader::Grader::new(validator_scores, minimizes).group(data)?,
            false => scoring::tree(data, version)?,
        };
        let is_custom = |group: &&GroupNode| matches!(group.aggregate, Aggregate::Program(_));
        let program = root.groups().iter().any(is_custom).then(|| self.grader()).transpose()?;
        Ok(Some(ScoreTree { root, minimizes, program }))
    }

    fn submission_rules(&self) -> Result<SubmissionRules> {
        let names = |code: &str| {
            languages::languages_of(code).into_iter().map(str::to_owned).collect::<Vec<_>>()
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
        // A driver may run the submission in processes of its own, to keep their memories apart.
        let mut table = self.languages.borrow_mut();
        let known: Vec<_> =
            rules.included.keys().filter(|name| table.named(name).is_ok()).collect();
        for name in known {
            languages::change(&mut table, name, serde_json::json!({ "processes": true }));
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

    fn note_of_pypy(&self) {
        if self.lacks_pypy {
            self.note("`.py` runs on CPython, which may be many times slower than the PyPy of Kattis; `apt install pypy3` gives that".into());
        }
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

/// Whether the format gives a meaning to a folder of this name in data/.
fn is_data_folder(name: &str) -> bool {
    JUDGED.contains(&name) || validator_tests::FOLDERS.contains(&name)
}
