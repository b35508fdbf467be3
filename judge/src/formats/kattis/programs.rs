//! A package's programs: which of them this machine can run, and its validators.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::languages;
use super::metadata::Version;
use super::package::Package;
use crate::error::{Result, refuse};
use crate::file::{PathText, files_below};
use crate::formats::reader::cannot_be_run;
use crate::language::{Author, Declared, Language, Source};
use crate::model::{JuryProgram, Protocol, Setter, Validator};

/// What submissions.yaml says of a program.
#[derive(Default)]
pub struct Stated<'a> {
    /// The format's code.
    pub language: Option<&'a str>,
    pub entry_point: Option<&'a str>,
}

impl Package {
    /// The program with its constants filled in, or why it cannot be run.
    pub(super) fn runnable(
        &mut self,
        program: &Path,
        stated: Stated,
    ) -> Result<Result<Source, String>> {
        let files = if program.is_dir() { files_below(program)? } else { vec![program.to_owned()] };
        let script = ["run", "build"].into_iter().find(|name| program.join(name).is_file());
        let table = &self.reader.problem.languages;
        let ending = program.ending();
        let is_installed = |own: &&Arc<Language>| own.require_on_path().is_ok();
        let language = match (stated.language, languages::grammar_tool(&ending)) {
            (Some(code), _) => {
                let names = languages::languages_of(code);
                let known: Vec<_> =
                    names.iter().filter_map(|name| table.named(name).ok()).collect();
                match known.iter().copied().find(is_installed).or(known.last().copied()) {
                    Some(language) => Some(language.clone()),
                    None => return Ok(Err(format!("the judge has no language `{code}`"))),
                }
            }
            _ if script.is_some() => Some(languages::scripts()),
            (_, Some(Ok(tool))) => Some(tool),
            (_, Some(Err(cure))) => return Ok(Err(cure.into())),
            _ if files.iter().all(|file| table.of_file(file).is_none()) => {
                let ending = files.iter().find_map(|file| file.extension()).unwrap_or_default();
                return Ok(Err(format!("the judge has no language for `.{}`", ending.display())));
            }
            _ => None,
        };
        let (path, table) = (self.filled_in(program)?, &mut self.reader.problem.languages);
        let entry_point = stated.entry_point.or(script).map(str::to_owned);
        if language.is_some() || entry_point.is_some() {
            let by_ending =
                || Source::read(&path, table, None, Author::Setter).map(|own| own.language);
            let language = language.map_or_else(by_ending, Ok)?;
            let brings_its_files = script.is_some();
            table.declare(&path, Declared { language, entry_point, brings_its_files });
        }
        let source = Source::read(&path, table, None, Author::Setter)?;
        let is_old = languages::is_python_2(&source, self.metadata.version);
        if is_old && script.is_none() && stated.language.is_none() {
            return Ok(Err("Python 2 is not supported".into()));
        }
        if source.language.name == "python" && stated.language != Some("python3numpy") {
            self.note_of_pypy();
        }
        Ok(source.language.require_on_path().map(|()| source).map_err(|why| why.to_string()))
    }

    /// Each file or folder in `folder`, but for headers and notes.
    pub(super) fn programs_in(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let is_note = |path: &Path| path.extension().is_some_and(|end| end == "md" || end == "txt");
        let mut programs = self.entries(folder)?;
        programs.retain(|path| !self.reader.problem.languages.is_header(path) && !is_note(path));
        Ok(programs)
    }

    /// The same, for a place that takes one. A file in no language is left out if another is in one.
    fn rivals_in(&mut self, folder: &str) -> Result<Vec<PathBuf>> {
        let mut programs = self.programs_in(&self.reader.root.join(folder))?;
        let is_program =
            |path: &PathBuf| path.is_dir() || self.reader.problem.languages.of_file(path).is_some();
        if programs.iter().any(is_program) {
            programs.retain(is_program);
        }
        Ok(programs)
    }

    /// Adds those that can be run. Returns whether any reads the inputs, and whether any reads the
    /// answers, with none of that kind skipped.
    pub(super) fn add_validators(&mut self) -> Result<[bool; 2]> {
        let (of_inputs, all_run) =
            self.validators_in(["input_validators", "input_format_validators"])?;
        let (mut of_answers, answers_run) =
            self.validators_in(["answer_validators", "answer_format_validators"])?;
        for validator in of_answers.iter_mut().filter(|own| !is_grammar(&own.source)) {
            validator.args.push(Setter::ANSWERED_INPUT.into());
        }
        if of_inputs.is_empty() {
            self.reader.note_for_setter("the inputs are not validated, as input_validators/ holds nothing that the judge can run");
        }
        let all_run = [all_run && !of_inputs.is_empty(), answers_run && !of_answers.is_empty()];
        let setter = &mut self.reader.problem.setter;
        (setter.validators, setter.answer_validators) = (of_inputs, of_answers);
        Ok(all_run)
    }

    /// Those that can be run, and whether none is skipped.
    fn validators_in(&mut self, folders: [&str; 2]) -> Result<(Vec<Validator>, bool)> {
        let (mut validators, mut all_run) = (Vec::new(), true);
        for folder in folders {
            let mut programs = self.programs_in(&self.reader.root.join(folder))?;
            // BAPCtools fills these in to make a program.
            programs.retain(|path| path.ending() != "template");
            for program in programs {
                match self.runnable(&program, Stated::default())? {
                    Ok(source) => {
                        // The tools for grammars differ in how they say yes.
                        let valid: &[i32] = if is_grammar(&source.path) { &[0, 42] } else { &[42] };
                        validators.push(Validator { source: source.path, args: Vec::new(), valid })
                    }
                    Err(why) => {
                        all_run = false;
                        self.reader.note_skipped(&program, &why)
                    }
                }
            }
        }
        Ok((validators, all_run))
    }

    /// The folder itself is the program, unless all that it holds is one other folder.
    fn program_at(&mut self, folder: &str) -> Result<Option<PathBuf>> {
        let folder = self.reader.root.join(folder);
        let mut entries = self.entries(&folder)?;
        entries.retain(|path| path.ending() != "template");
        Ok(match &entries[..] {
            [] => None,
            [only] if only.is_dir() => Some(only.clone()),
            _ => Some(folder),
        })
    }

    /// `is_wanted` is whether any group has a static validation.
    pub(super) fn static_validator(&mut self, is_wanted: bool) -> Result<Option<JuryProgram>> {
        match (self.program_at("static_validator")?, is_wanted) {
            (Some(_), _) if self.metadata.is_submit_answer => {
                refuse!("{} is `submit-answer`, and so cannot have a static validator", self.id())
            }
            (Some(program), true) => Ok(Some(JuryProgram::new(
                Protocol::Kattis,
                self.required(&program, "static validator")?,
            ))),
            (None, true) => refuse!(
                "{} asks for static validation, but has no static validator; add it to static_validator/",
                self.id()
            ),
            (Some(program), false) => {
                self.reader
                    .note_skipped(&program, "no test_group.yaml has a `static_validation_score`");
                Ok(None)
            }
            (None, false) => Ok(None),
        }
    }

    /// The program for the groups with `grading: custom`.
    pub(super) fn scorer(&mut self) -> Result<PathBuf> {
        match &self.rivals_in("graders")?[..] {
            [] => refuse!("{} has `grading: custom`, but no grader; add it to graders/", self.id()),
            [program] => self.required(program, "grader"),
            [one, other, ..] => refuse!(
                "the format allows one grader; if {} and {} are one program, put them in one folder",
                one.display(),
                other.display()
            ),
        }
    }

    /// A program without which nothing can be judged.
    fn required(&mut self, program: &Path, role: &str) -> Result<PathBuf> {
        let source = self.runnable(program, Stated::default())?;
        source.map(|source| source.path).map_err(|why| cannot_be_run(role, program, &why))
    }

    /// The custom output validator, if there is one.
    pub(super) fn output_validator(&mut self) -> Result<Option<PathBuf>> {
        let mut programs = self.rivals_in("output_validators")?;
        programs.extend(self.program_at("output_validator")?);
        let metadata = &self.metadata;
        let is_wanted = metadata.is_custom
            || metadata.is_interactive
            || metadata.validator_scores
            || metadata.passes > 1;
        let is_legacy = metadata.version == Version::Legacy;
        let folder = if is_legacy { "output_validators" } else { "output_validator" };
        match &programs[..] {
            [] if is_wanted => refuse!(
                "{} needs an output validator, by its problem.yaml, but has none; add it to {folder}/",
                self.id()
            ),
            [] => Ok(None),
            [program, ..] if is_legacy && !is_wanted => refuse!(
                "{} would never be used; add `validation: custom` to problem.yaml, or remove it",
                program.display()
            ),
            [program] => self.required(program, "output validator").map(Some),
            [one, other, ..] => refuse!(
                "several output validators are not supported; if {} and {} are one program, put them in one folder",
                one.display(),
                other.display()
            ),
        }
    }
}

/// Whether a validator is a grammar, which takes no arguments.
pub fn is_grammar(validator: &Path) -> bool {
    validator.extension().is_some_and(|ending| ending == "ctd" || ending == "viva")
}
