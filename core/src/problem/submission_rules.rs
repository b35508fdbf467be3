//! Holds a source to its problem's `SubmissionRules`, and joins it with the setter's code that they
//! name: a grader, a package's included files, or a golf driver.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::Problem;
use crate::error::{Blame, Context, Error, Result, refuse};
use crate::file::{files_below, read_limited};
use crate::language::{Author, Grader, Source, is_named_main};
use crate::model::Task;
use crate::units::{MIB, show_size};

/// Included files may be tables of data, and so larger than a source.
const MAX_FILE_BYTES: u64 = 64 * MIB;

impl Problem {
    /// The source to compile. The inner error is the contestant's, and makes it CE.
    pub fn admit<'a>(&self, source: &'a Source) -> Result<Result<Cow<'a, Source>, String>> {
        let (rules, name) = (&self.submission_rules, &source.language.name);
        if source.outputs.is_some() {
            return Ok(Ok(Cow::Borrowed(source)));
        } else if self.takes_outputs() && source.author == Author::Contestant {
            return Ok(Err("this problem is output-only: hand in outputs, not a program".into()));
        }
        if let Some(allowed) = rules.languages.as_ref().filter(|allowed| !allowed.contains(name)) {
            let allowed = allowed.join(", ");
            return Ok(Err(format!("this problem does not allow {name}, only {allowed}")));
        }
        if !rules.graders.is_empty() && !rules.graders.contains_key(name) {
            let others = Vec::from_iter(rules.graders.keys().cloned()).join(", ");
            return Ok(Err(format!("this problem has no grader for {name}, only for {others}")));
        }
        let bytes = source.bytes + source.data_bytes;
        if let Some(most) = rules.max_bytes.filter(|most| bytes > *most).map(show_size) {
            return Ok(Err(format!("the source has {bytes} bytes; this problem allows {most}")));
        }
        let mut joined = Cow::Borrowed(source);
        // What its author's last run read and wrote is no part of it.
        if let Task::Batch(task) = &self.task {
            let names = task.input_file.iter().chain(&task.output_file).map(Path::new);
            for name in names.filter(|name| source.data.contains_key(*name)) {
                joined.to_mut().data.remove(name);
            }
        }
        for grader in self.graders_of(source)? {
            joined = Cow::Owned(joined.joined_with(&grader));
        }
        match self.called(&joined) {
            Ok(called) => joined = called.map_or(joined, Cow::Owned),
            Err(why) => return Ok(Err(why)),
        }
        if source.author == Author::Setter && !self.include.is_empty() {
            joined.to_mut().gather_from(&self.include)?;
        }
        if let Some(flags) = rules.flags.get(name) {
            joined.to_mut().language = source.language.with_flags(flags);
        }
        Ok(Ok(joined))
    }

    /// The source in the harness that calls it, if the task has one.
    fn called(&self, source: &Source) -> Result<Option<Source>, String> {
        let (language, all) = (&source.language, self.languages.all().iter());
        let (lack, others): (_, Vec<&str>) = match &self.task {
            Task::Function(task) => {
                if let Some(harness) = language.function_harness() {
                    return Ok(Some(source.in_harness(&harness, &task.name)));
                }
                let others = all.filter(|own| own.function_harness().is_some());
                ("is a function, which cannot be called", others.map(|own| &*own.name).collect())
            }
            Task::UnitTests(task) => {
                if let Some(kit) =
                    language.test_kit().filter(|_| task.suites.contains_key(&language.name))
                {
                    let joined = source.in_harness(&kit.harness, "");
                    return Ok(Some(Source { language: kit.language, ..joined }));
                }
                ("has no tests", task.suites.keys().map(|own| &**own).collect())
            }
            _ => return Ok(None),
        };
        Err(format!("this problem {lack} in {}, only in {}", language.name, others.join(", ")))
    }

    /// Those that are compiled with the submission.
    fn joined_tests(&self, source: &Source) -> Option<Grader> {
        let Task::UnitTests(task) = &self.task else { return None };
        let is_joined = source.language.test_kit().is_some_and(|kit| !kit.run_apart);
        let suite = task.suites.get(&source.language.name).filter(|_| is_joined)?;
        let files = suite.files.iter().map(|(name, text)| (name.into(), text.clone())).collect();
        Some(Grader { path: suite.main.clone().into(), files, ..Grader::default() })
    }

    /// The setter's code that is built with this source.
    pub fn graders_of(&self, source: &Source) -> Result<Vec<Grader>> {
        let (rules, name) = (&self.submission_rules, &source.language.name);
        let driver = source.is_function.then(|| self.driver_of(source)).transpose()?;
        let included = rules.included.get(name).or(rules.included.get("default"));
        let solution_name = rules.solution_names.get(name).or(rules.solution_name.as_ref());
        let graders = [
            driver.map(Grader::of_driver),
            self.joined_tests(source).map(Ok),
            included.map(|folder| of_folder(folder, source)),
            rules.graders.get(name).map(|paths| of_files(paths, solution_name.map(String::as_str))),
        ];
        let graders = graders.into_iter().flatten().collect::<Result<_>>();
        graders.blaming(Error::Problem)
    }

    /// Takes a source for a bare function, which the problem's driver is to call.
    pub fn as_function(&self, source: Source) -> Result<Source> {
        if self.task.calls_submission() {
            return Ok(source);
        }
        self.driver_of(&source)?;
        Ok(Source { is_function: true, ..source })
    }

    fn driver_of(&self, source: &Source) -> Result<&Path> {
        let (id, language) = (&self.id, &source.language.name);
        match self.submission_rules.drivers.get(language) {
            Some(driver) => Ok(driver),
            None => refuse!(
                Submission: "{id} has no driver for a function in {language}; add one under [problems.{id}.drivers], or leave out --function"
            ),
        }
    }
}

/// The first file starts the program.
fn of_files(paths: &[PathBuf], solution_name: Option<&str>) -> Result<Grader> {
    let name = |path: &PathBuf| PathBuf::from(path.file_name().unwrap_or_default());
    let read = |path| Ok((name(path), read_limited(path, MAX_FILE_BYTES, "grader's file")?));
    Ok(Grader {
        path: paths.first().cloned().unwrap_or_default(),
        files: paths.iter().map(read).collect::<Result<_>>()?,
        entry: paths.first().map(name),
        solution_name: Some(solution_name.unwrap_or("solution").to_owned()),
        ..Grader::default()
    })
}

/// A source named `main` or `__main__` starts the program, and the submission can open each file.
fn of_folder(folder: &Path, source: &Source) -> Result<Grader> {
    let mut grader = Grader { path: folder.to_owned(), are_data: true, ..Grader::default() };
    for path in files_below(folder)? {
        let name = path.strip_prefix(folder).reading(&path)?.to_owned();
        grader.files.insert(name, read_limited(&path, MAX_FILE_BYTES, "package's included file")?);
    }
    let is_main = |name: &&PathBuf| source.is_code(name) && is_named_main(name);
    // `__main__.py` comes before `main.py`, and either before one in a folder.
    grader.entry =
        grader.files.keys().filter(is_main).min_by_key(|name| name.iter().count()).cloned();
    Ok(grader)
}
