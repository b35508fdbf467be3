//! A package's programs: which of them this machine can run, and its validators.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Package, Version, languages};
use crate::error::{Context, Result, refuse};
use crate::file::{files_below, read_limited};
use crate::language::{Author, Declared, Language, Source, Toolchain};
use crate::model::{JuryProgram, Protocol, Validator};
use crate::units::MIB;

const MAX_FILE_BYTES: u64 = 16 * MIB;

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
        &self,
        program: &Path,
        stated: Stated,
    ) -> Result<Result<Source, String>> {
        let files = if program.is_dir() { files_below(program)? } else { vec![program.to_owned()] };
        let script = ["run", "build"].into_iter().find(|name| program.join(name).is_file());
        let mut table = self.languages.borrow_mut();
        let ending = program.extension().unwrap_or_default().to_string_lossy();
        let is_installed = |own: &&Arc<Language>| Toolchain::find(own, &self.cache).is_ok();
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
        let path = self.filled_in(program)?;
        let entry_point = stated.entry_point.or(script).map(str::to_owned);
        if language.is_some() || entry_point.is_some() {
            let by_ending =
                || Source::read(&path, &table, None, Author::Setter).map(|own| own.language);
            let language = language.map_or_else(by_ending, Ok)?;
            table.declare(
                &path,
                Declared { language, entry_point, brings_its_files: script.is_some() },
            );
        }
        let source = Source::read(&path, &table, None, Author::Setter)?;
        let is_old = languages::is_python_2(&source, self.metadata.version);
        if is_old && script.is_none() && stated.language.is_none() {
            return Ok(Err("Python 2 is not supported".into()));
        }
        if source.language.name == "python" && stated.language != Some("python3numpy") {
            self.note_of_pypy();
        }
        Ok(Toolchain::find(&source.language, &self.cache)
            .map(|_| source)
            .map_err(|why| why.to_string()))
    }

    /// The path of a copy with the constants filled in, or its own if it uses none.
    pub(super) fn filled_in(&self, program: &Path) -> Result<PathBuf> {
        if self.metadata.constants.is_empty() {
            return Ok(program.to_owned());
        }
        let files = if program.is_dir() { files_below(program)? } else { vec![program.to_owned()] };
        let (mut texts, mut bytes, mut uses_constants) = (Vec::new(), 0, false);
        for file in &files {
            let text = read_limited(file, MAX_FILE_BYTES, "source")?;
            let filled = self.with_constants(&text)?;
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
        let root = self.copies.borrow_mut().fresh_root(&self.shown)?;
        let moved = |path: &Path| root.join(path.strip_prefix(&self.root).unwrap_or(path));
        for (file, text) in files.iter().zip(texts) {
            let copy = moved(file);
            std::fs::create_dir_all(copy.parent().unwrap_or(&root))
                .and_then(|()| std::fs::write(&copy, text))
                .trying_to(format_args!("write {}", copy.display()))?;
        }
        Ok(moved(program))
    }

    /// Replaces each `{{name}}` of a constant.
    pub(super) fn with_constants(&self, text: &[u8]) -> Result<Vec<u8>> {
        let (mut filled, mut rest) = (Vec::new(), text);
        while let Some(end) = memchr::memmem::find(rest, b"}}") {
            let start = memchr::memmem::rfind(&rest[..end], b"{{");
            let name = start.and_then(|start| str::from_utf8(&rest[start + 2..end]).ok());
            match start.zip(name.and_then(|name| self.metadata.constants.get(name))) {
                Some((start, value)) => filled.extend([&rest[..start], value.as_bytes()].concat()),
                None => filled.extend(&rest[..end + 2]),
            }
            if filled.len() as u64 > MAX_FILE_BYTES {
                refuse!("the constants of {} make a file too large; shorten them", self.id);
            }
            rest = &rest[end + 2..];
        }
        filled.extend(rest);
        Ok(filled)
    }

    /// Each file or folder in `folder`, but for headers and notes.
    pub(super) fn programs_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let is_note = |path: &Path| path.extension().is_some_and(|end| end == "md" || end == "txt");
        let mut programs = self.entries(folder)?;
        programs.retain(|path| !self.languages.borrow().is_header(path) && !is_note(path));
        Ok(programs)
    }

    /// With whether there are any, and all can be run.
    pub(super) fn input_validators(&self) -> Result<(Vec<Validator>, bool)> {
        let (mut validators, mut all_run) = (Vec::new(), true);
        for folder in ["input_validators", "input_format_validators"] {
            for program in self.programs_in(&self.root.join(folder))? {
                match self.runnable(&program, Stated::default())? {
                    Ok(source) => {
                        // The tools for grammars differ in how they say yes.
                        let valid: &[i32] = if is_grammar(&source.path) { &[0, 42] } else { &[42] };
                        validators.push(Validator { source: source.path, args: Vec::new(), valid })
                    }
                    Err(why) => {
                        all_run = false;
                        self.note_skipped(&program, &why)
                    }
                }
            }
        }
        if validators.is_empty() {
            self.note_for_setter("the inputs are not validated, as input_validators/ holds nothing that the judge can run".into());
        }
        let all_run = all_run && !validators.is_empty();
        Ok((validators, all_run))
    }

    /// The folder is the program, unless it holds only another.
    fn program_at(&self, folder: &str) -> Result<Option<PathBuf>> {
        let folder = self.root.join(folder);
        Ok(match &self.entries(&folder)?[..] {
            [] => None,
            [only] if only.is_dir() => Some(only.clone()),
            _ => Some(folder),
        })
    }

    /// `is_wanted` is whether any group has a static validation.
    pub(super) fn static_validator(&self, is_wanted: bool) -> Result<Option<JuryProgram>> {
        match (self.program_at("static_validator")?, is_wanted) {
            (Some(_), _) if self.metadata.is_submit_answer => {
                refuse!("{} is `submit-answer`, and so cannot have a static validator", self.id)
            }
            (Some(program), true) => {
                Ok(Some(jury_program(self.required(&program, "static validator")?)))
            }
            (None, true) => refuse!(
                "{} asks for static validation, but has no static validator; add it to static_validator/",
                self.id
            ),
            (Some(program), false) => {
                self.note_skipped(&program, "no test_group.yaml has a `static_validation_score`");
                Ok(None)
            }
            (None, false) => Ok(None),
        }
    }

    /// The program for the groups with `grading: custom`.
    pub(super) fn grader(&self) -> Result<PathBuf> {
        match &self.programs_in(&self.root.join("graders"))?[..] {
            [] => refuse!("{} has `grading: custom`, but no grader; add it to graders/", self.id),
            [program] => self.required(program, "grader"),
            [one, other, ..] => refuse!(
                "the format allows one grader; if {} and {} are one program, put them in one folder",
                one.display(),
                other.display()
            ),
        }
    }

    /// A program without which nothing can be judged.
    fn required(&self, program: &Path, role: &str) -> Result<PathBuf> {
        match self.runnable(program, Stated::default())? {
            Ok(source) => Ok(source.path),
            Err(why) => refuse!("the {role} {} cannot be run: {why}", program.display()),
        }
    }

    /// The custom output validator, if there is one.
    pub(super) fn output_validator(&self) -> Result<Option<PathBuf>> {
        let mut programs = self.programs_in(&self.root.join("output_validators"))?;
        programs.extend(self.program_at("output_validator")?);
        let metadata = &self.metadata;
        let is_wanted = metadata.is_custom
            || metadata.is_interactive
            || metadata.validator_scores
            || metadata.passes > 1;
        match &programs[..] {
            [] if is_wanted => refuse!(
                "{} needs an output validator, by its problem.yaml, but has none; add it to {}/",
                self.id,
                if metadata.version == Version::Legacy {
                    "output_validators"
                } else {
                    "output_validator"
                }
            ),
            [] => Ok(None),
            [program, ..] if metadata.version == Version::Legacy && !is_wanted => refuse!(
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

pub fn jury_program(source: PathBuf) -> JuryProgram {
    JuryProgram { protocol: Protocol::Kattis, source, args: Vec::new(), max_points: 1.0 }
}

/// A grammar takes no arguments.
pub fn is_grammar(validator: &Path) -> bool {
    validator.extension().is_some_and(|ending| ending == "ctd" || ending == "viva")
}
