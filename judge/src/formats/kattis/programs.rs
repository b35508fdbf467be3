//! A package's programs: which of them this machine can run, and its validators.

use std::path::{Path, PathBuf};

use super::{Package, Version};
use crate::error::{Context, Result, refuse};
use crate::file::{files_below, read_limited};
use crate::language::{Author, Source, Toolchain};
use crate::model::Validator;
use crate::units::MIB;

const MAX_FILE_BYTES: u64 = 16 * MIB;

/// The judge's languages that one of the format's codes stands for.
pub fn languages_of(code: &str) -> Vec<&str> {
    match code {
        "python3" => vec!["python", "pypy"],
        _ => vec![code],
    }
}

impl Package {
    /// The program with its constants filled in and its language, or why it cannot be run.
    pub(super) fn runnable(&self, program: &Path) -> Result<Result<(PathBuf, String), String>> {
        if ["build", "run"].iter().any(|script| program.join(script).is_file()) {
            return Ok(Err("`build` and `run` scripts are not supported".into()));
        }
        let files = if program.is_dir() { files_below(program)? } else { vec![program.to_owned()] };
        if files.iter().all(|file| self.languages.of_file(file).is_none()) {
            let ending = files.iter().find_map(|file| file.extension()).unwrap_or_default();
            return Ok(Err(format!("the judge has no language for `.{}`", ending.display())));
        }
        let source = Source::read(program, &self.languages, None, Author::Setter)?;
        let first_line = source.text().split(|&byte| byte == b'\n').next().unwrap_or_default();
        if first_line.starts_with(b"#!") && memchr::memmem::find(first_line, b"python2").is_some() {
            return Ok(Err("Python 2 is not supported".into()));
        }
        if let Err(missing) = Toolchain::find(&source.language, &self.cache) {
            return Ok(Err(missing.to_string()));
        }
        Ok(Ok((self.filled_in(program)?, source.language.name.clone())))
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
        programs.retain(|path| !self.languages.is_header(path) && !is_note(path));
        Ok(programs)
    }

    pub(super) fn input_validators(&self) -> Result<Vec<Validator>> {
        let mut validators = Vec::new();
        for folder in ["input_validators", "input_format_validators"] {
            for program in self.programs_in(&self.root.join(folder))? {
                match self.runnable(&program)? {
                    Ok((source, _)) => {
                        validators.push(Validator { source, args: Vec::new(), valid: &[42] })
                    }
                    Err(why) => self.note_skipped(&program, &why),
                }
            }
        }
        if validators.is_empty() {
            self.note_for_setter("the inputs are not validated, as input_validators/ holds nothing that the judge can run".into());
        }
        Ok(validators)
    }

    /// The custom output validator, if there is one.
    pub(super) fn output_validator(&self) -> Result<Option<PathBuf>> {
        let (one, several) =
            (self.root.join("output_validator"), self.root.join("output_validators"));
        let mut programs = self.programs_in(&several)?;
        match &self.entries(&one)?[..] {
            [] => {}
            [only] if only.is_dir() => programs.push(only.clone()),
            _ => programs.push(one),
        }
        let metadata = &self.metadata;
        let is_wanted = metadata.is_custom || metadata.is_interactive || metadata.validator_scores;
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
            [program] => match self.runnable(program)? {
                Ok((source, _)) => Ok(Some(source)),
                Err(why) => {
                    refuse!("the output validator {} cannot be run: {why}", program.display())
                }
            },
            [one, other, ..] => refuse!(
                "several output validators are not supported; if {} and {} are one program, put them in one folder",
                one.display(),
                other.display()
            ),
        }
    }
}
