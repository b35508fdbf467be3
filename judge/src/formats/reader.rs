//! What the readers of Polygon, CMS and TPS share: paths that stay in the package, programs that
//! this machine can run, and the notes on what is skipped.

use std::fmt::Display;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::package::{Errand, Opened};
use super::pending::Pending;
use super::{LoadedProblem, folder};
use crate::cache::Cache;
use crate::error::{Context, Error, Result, refuse};
use crate::file::{read_limited, read_text};
use crate::language::{Declared, Toolchain};
use crate::model::{Expectation, Problem, Solution, Verdict, Verdicts};
use crate::units::{MIB, parse_size_limit, parse_time_limit};

/// The most tests that a package may list.
pub const MAX_CASES: usize = 100_000;
/// Parsed, XML takes 20 times its size in memory, and JSON up to 85 times.
const MAX_TEXT_BYTES: u64 = 4 * MIB;
const MAX_JSON_BYTES: u64 = MIB;

/// Every way in which a program that compiles can fail a case.
pub const FAILURES: &[Verdict] =
    &[Verdict::WA, Verdict::PA, Verdict::TLE, Verdict::MLE, Verdict::OLE, Verdict::RE];

/// Some case gets one of `required`, whatever the others get.
pub fn somewhere(required: &[Verdict]) -> Verdicts {
    Verdicts { required: required.iter().copied().collect(), ..Verdicts::declared(FAILURES) }
}

/// A package being read into its problem.
pub struct Reader {
    pub problem: LoadedProblem,
    pub root: PathBuf,
    real_root: PathBuf,
    errand: Errand,
    cache: Cache,
}

impl Reader {
    pub fn new(opened: Opened) -> Result<Self> {
        let Opened { id, root, errand, languages, copies, .. } = opened;
        let mut problem =
            LoadedProblem::new(Problem::new(&id, root.clone(), Vec::new()), languages);
        problem.copies = copies;
        problem.setter.no_reference = Some("it names no main solution that can be run here");
        problem.setter.fixed_answers = Some(
            "the tests of this format are made in the cache, and the package is left as it is",
        );
        Self::resume(problem, root, errand)
    }

    /// Goes on with a problem that was read in part.
    pub fn resume(problem: LoadedProblem, root: PathBuf, errand: Errand) -> Result<Self> {
        let real_root = root.join(".").canonicalize().reading(&root)?;
        Ok(Self { problem, root, real_root, errand, cache: Cache::open()? })
    }

    pub fn errand(&self) -> Errand {
        self.errand
    }

    pub fn pending(&mut self) -> &mut Pending {
        &mut self.problem.pending
    }

    pub fn finish(mut self) -> Result<LoadedProblem> {
        let problem = &mut self.problem.problem;
        folder::sort(&mut problem.cases);
        for group in &mut problem.groups {
            alphanumeric_sort::sort_str_slice(&mut group.cases);
            group.cases.dedup();
        }
        if problem.cases.is_empty() && self.problem.pending.listing.is_none() {
            refuse!("{} has no tests", self.problem.id);
        }
        Ok(self.problem)
    }

    /// A path that the package names. The file need not exist.
    pub fn path(&self, named: impl AsRef<Path>) -> Result<PathBuf> {
        let (named, path) = (named.as_ref(), self.root.join(named.as_ref()));
        let is_inside = match path.canonicalize() {
            Ok(real) => real.starts_with(&self.real_root),
            Err(_) => named
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir)),
        };
        if !is_inside || named.is_absolute() {
            refuse!("{} leads out of the package; put the file itself in it", path.display());
        }
        Ok(path)
    }

    /// The same, for a file that must be there. `role` says what it is.
    pub fn file(&self, named: impl AsRef<Path>, role: impl Display) -> Result<PathBuf> {
        let path = self.path(named)?;
        if !path.is_file() {
            refuse!("{role} is missing: there is no file {}", path.display());
        }
        Ok(path)
    }

    pub fn text(&self, named: impl AsRef<Path>) -> Result<String> {
        match self.path(named)? {
            path if path.extension().is_some_and(|ending| ending == "json") => {
                read_text(&path, MAX_JSON_BYTES, "package's JSON file")
            }
            path => read_text(&path, MAX_TEXT_BYTES, "package's file"),
        }
    }

    /// The files directly in one of the package's folders, in natural order, but for hidden ones.
    pub fn files_in(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let (path, mut files) = (self.path(folder)?, Vec::new());
        if !path.is_dir() {
            return Ok(files);
        }
        for entry in path.read_dir().reading(&path)? {
            let name = entry.reading(&path)?.file_name();
            if !name.as_encoded_bytes().starts_with(b".") && path.join(&name).is_file() {
                files.push(path.join(name));
            }
        }
        alphanumeric_sort::sort_path_slice(&mut files);
        Ok(files)
    }

    /// A path of `files_in`, once it is known to be no link out of the package.
    pub fn own(&self, path: &Path) -> Result<PathBuf> {
        self.path(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// The source in one of `folders` that has one of these names, with any ending. A binary or a
    /// script beside it counts only if there is no source.
    pub fn program_named(&self, folders: &[&str], names: &[&str]) -> Result<Option<PathBuf>> {
        let mut found = Vec::new();
        for folder in folders {
            found.extend(self.files_in(folder)?);
        }
        let languages = &self.problem.languages;
        found.retain(|path| {
            names.iter().any(|name| path.file_stem() == Some(name.as_ref()))
                && !languages.is_header(path)
        });
        let source = found.iter().find(|path| languages.of_file(path).is_some());
        source.or(found.first()).map(|path| self.own(path)).transpose()
    }

    /// Why this machine cannot run the program, if it cannot.
    pub fn hindrance(&self, program: &Path) -> Result<Option<String>> {
        let languages = &self.problem.languages;
        if languages.of_file(program).is_none() {
            return Ok(Some(match program.extension() {
                Some(ending) => format!("the judge has no language for `.{}`", ending.display()),
                None => "its name has no ending that tells its language".into(),
            }));
        }
        let language = languages.of_source(program, &read_limited(program, MIB, "source")?)?;
        Ok(Toolchain::find(language, &self.cache).err().map(|missing| missing.to_string()))
    }

    /// Has a program run in this language, and not in that of its ending, if it is installed.
    pub fn prefer_language(&mut self, program: &Path, name: &str) -> Result<()> {
        let language = self.problem.languages.named(name)?.clone();
        match Toolchain::find(&language, &self.cache) {
            Ok(_) => {
                let declared = Declared { language, entry_point: None, brings_its_files: false };
                self.problem.languages.declare(program, declared);
            }
            Err(why) => self.note_for_setter(format_args!(
                "{} is meant for {name}, and may be too slow without it: {why}",
                self.problem.shown(program)
            )),
        }
        Ok(())
    }

    /// A program that judging cannot do without.
    pub fn required(&mut self, program: &Path, role: &str) -> Result<PathBuf> {
        match self.hindrance(program)? {
            Some(why) => refuse!("the {role} {} cannot be run: {why}", program.display()),
            None => self.with_modules(program),
        }
    }

    /// A program of the setter's that is skipped, with a note, if it cannot be run.
    pub fn optional(&mut self, program: &Path) -> Result<Option<PathBuf>> {
        match self.hindrance(program)? {
            Some(why) => {
                self.note_skipped(program, &why);
                Ok(None)
            }
            None => self.with_modules(program).map(Some),
        }
    }

    /// A Python program that imports files from its folder becomes a folder that holds them all.
    fn with_modules(&mut self, program: &Path) -> Result<PathBuf> {
        let is_python = |path: &Path| path.extension().is_some_and(|ending| ending == "py");
        if !is_python(program) {
            return Ok(program.to_owned());
        }
        let (mut files, mut read) = (vec![program.to_owned()], 0);
        while let Some(file) = files.get(read) {
            let text = String::from_utf8_lossy(&read_limited(file, MIB, "source")?).into_owned();
            let imports = (text.lines().map(str::trim_start))
                .filter(|line| line.starts_with("import ") || line.starts_with("from "));
            for word in
                imports.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
            {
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

    /// Adds a solution for `check` to judge, if it can be run. The main one makes the answers.
    pub fn add_solution(
        &mut self,
        file: &Path,
        is_main: bool,
        expectation: Expectation,
    ) -> Result<()> {
        if let Some(why) = self.hindrance(file)? {
            self.note_skipped(file, &why);
            return Ok(());
        }
        let label = self.problem.shown(file);
        let setter = &mut self.problem.setter;
        let solution = Solution { label, source: file.to_owned(), expectation };
        if is_main && setter.reference.is_none() {
            setter.reference = Some(file.to_owned());
            setter.solutions.insert(0, solution);
        } else {
            setter.solutions.push(solution);
        }
        Ok(())
    }

    /// Has the main solution make the answers that are missing. Call it once the task is set.
    pub fn answer_with(&mut self, main: Option<&Path>) -> Result<()> {
        let problem = &self.problem;
        let unanswered = problem.cases.iter().find(|case| !case.has_answer);
        if problem.setter.reference.is_some() {
            self.problem.pending.answering = Some(problem.task.clone());
        } else if let Some(case) = unanswered.filter(|_| problem.needs_answers()) {
            let answer = case.answer.display();
            let Some(main) = main else {
                refuse!("{answer} is missing, and there is no main solution to make it");
            };
            let (why, main) = (self.hindrance(main)?.unwrap_or_default(), main.display());
            refuse!("{answer} is missing, and {main}, which is to make it, cannot be run: {why}");
        }
        Ok(())
    }

    /// Each source is the grader of its language, and is built with the headers of that language.
    pub fn add_graders(&mut self, sources: &[PathBuf], others: &[PathBuf]) -> Result<()> {
        for source in sources {
            let Some(language) = self.problem.languages.of_file(source).cloned() else { continue };
            let headers = others.iter().filter(|file| language.is_header(file));
            let files = [source].into_iter().chain(headers).map(|file| self.own(file));
            let files = files.collect::<Result<Vec<_>>>()?;
            let graders = &mut self.problem.submission_rules.graders;
            if language.name == "python" {
                graders.insert("pypy".into(), files.clone());
            }
            graders.insert(language.name.clone(), files);
        }
        Ok(())
    }

    /// The name of a submission's file beside its grader.
    pub fn set_solution_name(&mut self, name: &str) -> Result<()> {
        let is_plain = |sign: char| sign.is_alphanumeric() || "_-.".contains(sign);
        if name.len() > 200
            || !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(is_plain)
        {
            refuse!("the name `{name}` of {} cannot be that of a source file", self.problem.id);
        }
        self.problem.submission_rules.solution_name = Some(name.to_owned());
        Ok(())
    }

    /// CMS tells a program that it is being judged by defining `EVAL`.
    pub fn define_eval(&mut self) {
        for (language, flag) in [("c", "-DEVAL"), ("cpp", "-DEVAL"), ("pascal", "-dEVAL")] {
            self.problem.submission_rules.flags.insert(language.into(), vec![flag.into()]);
        }
    }

    pub fn note(&mut self, note: impl Display) {
        let note = format!("{}: {}", self.problem.id, self.problem.copies.shown(&note.to_string()));
        self.problem.warnings.push(note);
    }

    pub fn note_for_setter(&mut self, note: impl Display) {
        if self.errand == Errand::Check {
            self.note(note);
        }
    }

    pub fn note_skipped(&mut self, program: &Path, why: &str) {
        let name = program.strip_prefix(&self.root).unwrap_or(program).display().to_string();
        self.note_for_setter(format_args!("{name} is not run: {why}"));
    }
}

/// A time limit of so many `unit`s, such as `ms`. `place` is where it is written.
pub fn time_limit(amount: impl Display, unit: &str, place: impl Display) -> Result<Duration> {
    parse_time_limit(&format!("{amount}{unit}")).map_err(|_| {
        Error::Usage(format!("{place}: the time limit `{amount}` is no usable number of {unit}"))
    })
}

pub fn memory_limit(amount: impl Display, unit: &str, place: impl Display) -> Result<u64> {
    parse_size_limit(&format!("{amount}{unit}")).map_err(|_| {
        Error::Usage(format!("{place}: the memory limit `{amount}` is no usable number of {unit}"))
    })
}

pub fn points(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|points| (0.0..=1e15).contains(points))
}
