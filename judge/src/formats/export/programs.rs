//! The validators of an exported package. A program that speaks another protocol gets an adapter,
//! from adapters/, which runs in the same process as it.

use std::collections::HashSet;
use std::path::Path;

use super::layout::{Folder, Layout};
use super::package::{Content, Package, plain_name, with_usual_ending};
use super::scripts::START;
use crate::checker::{kattis_default, text};
use crate::error::Result;
use crate::file::{PathText, holds};
use crate::language::Source;
use crate::model::{
    Case, CheckerSpec, JuryProgram, Protocol, ScoreFile, Scoring, Subject, Task, Validator,
};

/// What shows that a testlib program gives a part of a case's points. If one does so in another way,
/// its adapter fails, so that no score is lost unseen.
const TESTLIB_SCORES: [&str; 10] = [
    "_partially",
    "quitp",
    "_pc(",
    "_points",
    "\"points ",
    "'points ",
    "print(\"points\"",
    "print('points'",
    "\"partially correct",
    "'partially correct",
];

const CALL_FROM_C: &str = "
/* Added for Kattis: see kattis_adapter.c. */
signed kattis_adapter(void *);
__attribute__((constructor)) static void kattis_start(void) { kattis_adapter((void *)main); }
";

const CALL_FROM_CPP: &str = "
// Added for Kattis: see kattis_adapter.cpp.
extern \"C\" signed kattis_adapter(void *);
static signed kattis_started = kattis_adapter((void *)main);
";

#[derive(Default)]
pub struct OutputValidator {
    pub is_custom: bool,
    /// Whether it may give a part of a case's points.
    pub gives_shares: bool,
    /// For an adapter: the score that means full marks, unless a case has its own.
    out_of: Option<f64>,
    args: Vec<String>,
}

pub struct InputValidator<'a> {
    pub name: String,
    validator: &'a Validator,
}

impl OutputValidator {
    /// Its arguments on the folder's cases. Those of an adapter come first.
    pub fn flags(&self, folder: &Folder, is_legacy: bool) -> Vec<String> {
        let case = folder.cases[0];
        let of_adapter = self.out_of_on(case).map(|out_of| {
            let parts = match self.gives_shares {
                true if folder.scoring == Scoring::All => "whole",
                true => "partial",
                false => "never",
            };
            let worth = (is_legacy && self.gives_shares).then(|| folder.worth().to_string());
            let is_free = |case: &&Case| case.options.checking.score_file == ScoreFile::Free;
            let or_more = if folder.cases.iter().any(is_free) { "+" } else { "" };
            [format!("{out_of}{or_more}"), parts.into(), worth.unwrap_or("none".into())]
        });
        of_adapter.into_iter().flatten().chain([&self.args, checker_args(case)].concat()).collect()
    }

    /// Whether its arguments differ from folder to folder.
    pub fn has_own_flags(&self, layout: &Layout) -> bool {
        layout.folders().map(|folder| self.flags(folder, true)).collect::<HashSet<_>>().len() > 1
    }

    /// What differs between the folder's cases, though one line of arguments must serve them all.
    pub fn unlike_in(&self, folder: &Folder) -> Option<String> {
        let first = folder.cases[0];
        folder.cases.iter().find_map(|case| {
            let what = match checker_args(case) == checker_args(first) {
                true if self.out_of_on(case) == self.out_of_on(first) => return None,
                true => "scores that are out of different numbers",
                false => "different arguments for the checker",
            };
            Some(format!(
                "{what} on the cases {} and {}, which share a folder",
                first.name, case.name
            ))
        })
    }

    fn out_of_on(&self, case: &Case) -> Option<f64> {
        let own = case.options.checking.max_points.filter(|_| self.gives_shares);
        self.out_of.map(|usual| own.unwrap_or(usual))
    }
}

impl InputValidator<'_> {
    /// The arguments of a run that every case of the folder gets: that of the folder's group, if any.
    pub fn args_in(&self, folder: &Folder) -> Vec<String> {
        let mut runs = folder.cases[0].runs_of(Subject::Input, self.validator);
        for case in &folder.cases {
            let own = case.runs_of(Subject::Input, self.validator);
            runs.retain(|(_, args)| own.iter().any(|(_, other)| other == args));
        }
        let chosen = runs.iter().find(|(group, _)| *group == folder.group).or(runs.first());
        chosen.map_or(&self.validator.args, |(_, args)| args).clone()
    }
}

impl<'a> Package<'a> {
    /// Refuses every kind of task and checker that the package cannot have.
    pub(super) fn add_output_validator(&mut self) -> Result<OutputValidator> {
        self.require_plain_submissions()?;
        match &self.problem.task {
            Task::Batch(batch) => match batch.input_file.as_ref().or(batch.output_file.as_ref()) {
                Some(name) => self.lack(&format!("a program that uses the file {name}")),
                None => self.add_checker(&batch.checker),
            },
            Task::Interactive(task) => match task.checker.as_ref().map(CheckerSpec::program) {
                None => self.add_jury_program(&task.interactor, "interactor"),
                Some(Some(checker)) => self.add_checked_log(&task.interactor, &checker),
                Some(None) => self.lack("a built-in checker of an interactor's log"),
            },
            Task::Communication(_) => self.lack("a communication task, with a manager"),
            Task::Controlled(_) => self.lack("a task with a controller"),
            Task::OutputOnly(_) => self.lack("an output-only task"),
            Task::Function(_) => self.lack("a task that is a function"),
            Task::UnitTests(_) => self.lack("unit tests"),
        }
    }

    fn require_plain_submissions(&self) -> Result<()> {
        let problem = self.problem;
        let is_kattis = |root: &Path| root.join(crate::formats::kattis::METADATA).exists();
        let mut graded = problem.submission_rules.graders.keys();
        if let Some(language) = graded.find(|language| !["c", "cpp"].contains(&&***language)) {
            self.lack(&format!("a grader in {language}"))
        } else if !problem.groups.is_empty() && problem.package.as_deref().is_some_and(is_kattis) {
            self.lack("another one's scoring, once it is read; use that package itself")
        } else if problem.task.passes() > 1 && self.is_legacy() {
            self.lack("several passes")
        } else if problem.cases.iter().any(Case::gives_more_than_input) {
            self.lack("a case that gives the submission arguments or files, once it is read")
        } else if problem.cases.iter().any(|case| !case.options.shared_files.is_empty()) {
            self.lack("`files` for every case")
        } else {
            Ok(())
        }
    }

    fn add_checker(&mut self, spec: &CheckerSpec) -> Result<OutputValidator> {
        if let Some(program) = spec.program() {
            return self.add_jury_program(&program, "checker");
        }
        let is =
            |kinds: &[crate::checker::CheckerKind]| kinds.iter().any(|kind| kind.name == spec.kind);
        let mut validator = OutputValidator::default();
        if is(&[kattis_default::KIND]) {
            validator.args = spec.args.clone();
        } else if is(&[text::TOKENS, text::FLOAT]) {
            validator.args.extend((!spec.ignore_case).then(|| "case_sensitive".into()));
            if is(&[text::FLOAT]) {
                validator.args.extend([
                    "float_tolerance".into(),
                    format!("{:e}", spec.tolerance.unwrap_or(text::FLOAT_TOLERANCE)),
                ]);
            }
        } else if is(&[text::EXACT, text::LINES, text::TOKEN_LINES]) && spec.tolerance.is_none() {
            let (c, text) =
                (self.problem.languages.named("c")?, include_str!("adapters/compare.c"));
            self.add_validator(&Source::from_text(Path::new("compare.c"), c, text.as_bytes()))?;
            validator.is_custom = true;
            validator.args.push(spec.kind.into());
            validator.args.extend(spec.ignore_case.then(|| "ignore_case".into()));
        } else {
            return self.lack(&format!("the checker `{}`", spec.kind));
        }
        Ok(validator)
    }

    pub(super) fn validator_folder(&self) -> &'static str {
        if self.is_legacy() { "output_validators/validator" } else { "output_validator" }
    }

    fn add_jury_program(&mut self, program: &JuryProgram, role: &str) -> Result<OutputValidator> {
        let (source, validator) = self.adapted(program, role)?;
        self.add_validator(&source).map(|()| validator)
    }

    fn add_validator(&mut self, source: &Source) -> Result<()> {
        if self.is_legacy() && Self::can_script(source) {
            return self
                .add_scripted([("validator", source)], |[start]| format!("exec {start} \"$@\"\n"));
        }
        if self.is_legacy() && source.files.len() > 1 && source.language.name != "script" {
            self.warn("DOMjudge may not build the output validator, as it has several files and no `build` script");
        }
        self.add_source(self.validator_folder(), source);
        Ok(())
    }

    /// For a judge that reads no folder's flags: the adapter then takes the checker's word as it is.
    pub(super) fn add_default_flags(&mut self, validator: &OutputValidator) {
        let run = self.files.get_mut(&format!("{}/run", self.validator_folder()));
        match (run, validator.out_of) {
            (Some(Content::Script(text)), Some(out_of)) => {
                let args = shell_words::join(&validator.args);
                let default = format!("[ $# -gt 3 ] || set -- \"$@\" {out_of} whole none {args}\n");
                text.insert_str(START.len(), &default);
            }
            _ => self.warn("the validator's flags differ by folder, which older versions of DOMjudge do not read"),
        }
    }

    /// The program as one that speaks Kattis's protocol.
    pub(super) fn adapted(
        &self,
        program: &JuryProgram,
        role: &str,
    ) -> Result<(Source, OutputValidator)> {
        let mut source = self.problem.setters_source(&program.source)?;
        let holds = |words: &[&str]| {
            let own = source.files.iter().filter(|(name, _)| !name.ends_with("testlib.h"));
            let mut texts = own.map(|(_, text)| text);
            texts.any(|text| words.iter().any(|word| holds(text, word)))
        };
        let path = program.source.display();
        let (adapted_as, gives_shares) = match (program.protocol, role) {
            (Protocol::Kattis, _) if holds(&["score.txt", "score_multiplier.txt"]) => {
                return self.lack(&format!("the scores of the {role} {path} as they count here"));
            }
            (Protocol::Kattis, _) => (None, false),
            (Protocol::Testlib, "checker") => (Some("TESTLIB_CHECKER"), holds(&TESTLIB_SCORES)),
            (Protocol::Testlib, _) => (Some("TESTLIB_INTERACTOR"), holds(&TESTLIB_SCORES)),
            (Protocol::Cms, _) => (Some("CMS_CHECKER"), true),
        };
        if let Some(role_name) = adapted_as {
            let filled = |adapter: &str| adapter.replace("@ROLE@", role_name);
            match &*source.language.name.clone() {
                "python" | "pypy" => {
                    self.wrap_python(&mut source, filled(include_str!("adapters/checker.py")))
                }
                language @ ("c" | "cpp") if source.units.len() == 1 => {
                    append(&mut source, if language == "c" { CALL_FROM_C } else { CALL_FROM_CPP });
                    add_unit(&mut source, filled(include_str!("adapters/checker.c")));
                }
                _ => {
                    return self.lack(&format!(
                        "the {role} {path}: it needs an adapter, which takes Python, or one source of C or C++"
                    ));
                }
            }
        }
        let (out_of, args) = (adapted_as.map(|_| program.max_points), program.args.clone());
        Ok((source, OutputValidator { is_custom: true, gives_shares, out_of, args }))
    }

    pub(super) fn add_input_validators(&mut self) -> Result<Vec<InputValidator<'a>>> {
        let (mut added, mut names) = (Vec::new(), HashSet::new());
        for validator in &self.problem.setter.validators {
            let mut source = self.problem.setters_source(&validator.source)?;
            let also_valid = validator.valid.iter().max().unwrap_or(&0).to_string();
            let filled = |adapter: &str| adapter.replace("@ALSO_VALID@", &also_valid);
            match &*source.language.name.clone() {
                _ if validator.valid == [42] => {}
                "c" | "cpp" => add_unit(&mut source, filled(include_str!("adapters/validator.c"))),
                "rust" => append(&mut source, &filled(include_str!("adapters/validator.rs.txt"))),
                "python" | "pypy" => {
                    self.wrap_python(&mut source, filled(include_str!("adapters/validator.py")))
                }
                language => {
                    let path = validator.source.display();
                    self.warn(format!(
                        "the validator {path} is left out, as there is no adapter for {language}"
                    ));
                    continue;
                }
            }
            let stem = validator.source.stem();
            let name = plain_name(&stem, |name| names.contains(name));
            self.add_source(&format!("input_validators/{name}"), &source);
            names.insert(name.clone());
            added.push(InputValidator { name, validator });
        }
        if added.is_empty() {
            let text =
                "/* The problem came with no input validator. */\nint main(void) { return 42; }\n";
            self.add("input_validators/accept_all.c", text);
            self.warn("the format needs an input validator, so it gets one that accepts any input");
        }
        Ok(added)
    }

    pub(super) fn add_source(&mut self, folder: &str, source: &Source) {
        for (name, text) in &source.files {
            self.add(format!("{folder}/{}", with_usual_ending(name).display()), &text[..]);
        }
    }

    pub(super) fn python_start(&self) -> &'static str {
        if self.is_legacy() { "main.py" } else { "__main__.py" }
    }

    /// The adapter takes the name that starts a program, and the program becomes program.py.
    fn wrap_python(&self, source: &mut Source, adapter: String) {
        let program = source.files.remove(&source.units[0]).unwrap_or_default();
        let start = self.python_start();
        source.files.extend([("program.py".into(), program), (start.into(), adapter.into())]);
    }
}

fn checker_args(case: &Case) -> &[String] {
    &case.options.checking.args
}

fn append(source: &mut Source, text: &str) {
    *source = source.with_text([source.text(), b"\n", text.as_bytes()].concat());
}

fn add_unit(source: &mut Source, text: String) {
    let name = Path::new("kattis_adapter").with_extension(&source.language.extensions[0]);
    source.files.insert(name.clone(), text.into());
    source.units.push(name);
}
