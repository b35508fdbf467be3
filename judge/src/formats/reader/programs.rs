//! Which of a package's programs this machine can run, and in what language.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{PackageReader, cannot_be_run};
use crate::error::{Context, Result};
use crate::file::{PathText, identifiers, start_of};
use crate::language::{Declared, Language, read_source};

impl PackageReader {
    /// What to build of a program, or why this machine cannot run it.
    pub(super) fn runnable(&mut self, program: &Path) -> Result<Result<PathBuf, String>> {
        if let Some(known) = self.programs.get(program) {
            return Ok(known.clone());
        }
        let languages = &self.problem.languages;
        let found = match (languages.of_file(program), program.extension()) {
            (None, Some(ending)) => {
                Err(format!("the judge has no language for `.{}`", ending.display()))
            }
            (None, None) => return self.script(program),
            _ => match languages.of_source(program, &read_source(program)?)?.require_on_path() {
                Ok(()) => Ok(self.with_modules(program)?),
                Err(missing) => Err(missing.to_string()),
            },
        };
        Ok(self.programs.entry(program.to_owned()).or_insert(found).clone())
    }

    /// A program with no ending, by the interpreter that its `#!` line names.
    fn script(&mut self, program: &Path) -> Result<Result<PathBuf, String>> {
        let start = start_of(&std::fs::File::open(program).reading(program)?, 200);
        let start = String::from_utf8_lossy(&start);
        let line =
            start.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
        let mut words = line.split_whitespace().filter_map(|word| word.rsplit('/').next());
        let name = match words.find(|word| *word != "env").unwrap_or_default() {
            "python2" | "python2.7" | "pypy2" => {
                return Ok(Err("Python 2 is not supported".into()));
            }
            tool if tool.starts_with("python") => "python",
            "pypy" | "pypy3" => "pypy",
            "sh" | "bash" => "bash",
            "node" => "javascript",
            "ruby" => "ruby",
            _ => return Ok(Err(
                "neither an ending nor a `#!` line tells its language; give the package its source"
                    .into(),
            )),
        };
        let language = self.problem.languages.named(name)?.clone();
        let found =
            language.require_on_path().map(|()| program.to_owned()).map_err(|why| why.to_string());
        self.declare(program, language);
        Ok(found)
    }

    fn declare(&mut self, program: &Path, language: Arc<Language>) {
        let declared = Declared { language, entry_point: None, brings_its_files: false };
        self.problem.languages.declare(program, declared);
    }

    /// Has a program compiled in this language, with one more flag.
    pub fn compile_with(&mut self, program: &Path, language: &str, flag: &str) -> Result<()> {
        let language = self.problem.languages.named(language)?.with_flags(&[flag.into()]);
        self.declare(program, language);
        Ok(())
    }

    /// Notes that a program cannot be run, for a reason that its file does not show.
    pub fn rule_out(&mut self, program: &Path, why: &str) {
        self.programs.insert(program.to_owned(), Err(why.to_owned()));
    }

    /// Has a program run in this language, and not in that of its ending, if it is installed.
    pub fn prefer_language(&mut self, program: &Path, name: &str) -> Result<()> {
        let language = self.problem.languages.named(name)?.clone();
        match language.require_on_path() {
            Ok(()) => self.declare(program, language),
            Err(why) => self.note_for_setter(format_args!(
                "{} is meant for {name}, and may be too slow without it: {why}",
                program.display()
            )),
        }
        Ok(())
    }

    /// A program that judging cannot do without.
    pub fn required(&mut self, program: &Path, role: &str) -> Result<PathBuf> {
        self.runnable(program)?.map_err(|why| cannot_be_run(role, program, &why))
    }

    /// A program of the setter's that is skipped, with a note, if it cannot be run.
    pub fn optional(&mut self, program: &Path) -> Result<Option<PathBuf>> {
        Ok(self.runnable(program)?.map_err(|why| self.note_skipped(program, &why)).ok())
    }

    /// A Python program that imports files from its folder becomes a folder that holds them all.
    fn with_modules(&mut self, program: &Path) -> Result<PathBuf> {
        let is_python = |path: &Path| path.ending() == "py";
        if !is_python(program) {
            return Ok(program.to_owned());
        }
        let (mut files, mut read) = (vec![program.to_owned()], 0);
        while let Some(file) = files.get(read) {
            let text = String::from_utf8_lossy(&read_source(file)?).into_owned();
            let imports = (text.lines().map(str::trim_start))
                .filter(|line| line.starts_with("import ") || line.starts_with("from "));
            for word in imports.flat_map(identifiers) {
                let module = program.with_file_name(format!("{word}.py"));
                if word != "main" && module.is_file() && !files.contains(&module) {
                    files.push(self.own(&module)?);
                }
            }
            read += 1;
        }
        if files.len() == 1 {
            return Ok(program.to_owned());
        }
        let folder = self.problem.copies.fresh_root(program)?;
        for file in &files {
            let name = file.file_name().filter(|_| file != program).unwrap_or("main.py".as_ref());
            std::fs::copy(file, folder.join(name))
                .trying_to(format_args!("copy {}", file.display()))?;
        }
        Ok(folder)
    }
}
