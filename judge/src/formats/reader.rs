//! The tools with which every package format is read: paths that stay in the package, the programs
//! that this machine can run, and the notes on what is skipped.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;
use serde_json::Value;

use super::draft::{Draft, Pending};
use super::folder;
use crate::error::{Context, Error, Result, nearest, refuse};
use crate::file::{read_limited, read_text, start_of};
use crate::language::{Declared, Languages};
use crate::model::{
    Case, Expectation, GeneratorCall, GeneratorOutput, OutputOnly, Purpose, Recipe, Solution, Task,
    Verdict, Verdicts,
};
use crate::problem::Problem;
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

/// Adds a row to a language table, or changes one.
pub fn change_language(languages: &mut Languages, name: &str, row: Value) {
    let row = serde_json::from_value(row).expect("the row is well formed");
    languages.change(name, &row).expect("the row is whole");
}

/// A package being read into its draft.
pub struct PackageReader {
    pub problem: Problem,
    pub pending: Pending,
    /// The package's folder, unpacked if need be.
    pub root: PathBuf,
    real_root: PathBuf,
    is_zip: bool,
    /// Someone who only judges a submission need not hear of the setter's own programs.
    pub purpose: Purpose,
    /// All its test data is to be made, whatever it holds.
    pub remakes: bool,
    pub notes: IndexSet<String>,
    /// For each program that was looked at: what to build, or why it cannot be run.
    programs: HashMap<PathBuf, Result<PathBuf, String>>,
}

impl PackageReader {
    pub fn new(mut problem: Problem, root: PathBuf, purpose: Purpose) -> Result<Self> {
        problem.package = Some(root.clone());
        problem.setter.no_reference = Some("it names no main solution that can be run here");
        problem.setter.fixed_answers = Some(
            "it holds its test data, or is of a format whose tests are made only in the cache",
        );
        let real_root = root.join(".").canonicalize().reading(&root)?;
        let (notes, programs) = Default::default();
        let pending = Pending { is_for_setter: purpose == Purpose::Check, ..Pending::default() };
        let is_zip = !problem.copies.is_empty();
        Ok(Self {
            problem,
            pending,
            root,
            real_root,
            is_zip,
            purpose,
            remakes: false,
            notes,
            programs,
        })
    }

    pub fn finish(self) -> Result<Draft> {
        let Self { mut problem, pending, notes, .. } = self;
        folder::sort(&mut problem.cases);
        for group in &mut problem.groups {
            alphanumeric_sort::sort_str_slice(&mut group.cases);
            group.cases.dedup();
        }
        if problem.cases.is_empty() && pending.case_lister.is_none() {
            refuse!("{} has no tests", problem.id);
        }
        let notes =
            notes.iter().map(|note| format!("{}: {}", problem.id, problem.copies.shown(note)));
        problem.warnings.extend(notes);
        Ok(Draft { problem, pending })
    }

    /// Lets `regen` write to the package: all that is in `made_folders`, or with none, the answers.
    pub fn allow_regen(&mut self, made_folders: &'static [&'static str]) {
        self.problem.setter.fixed_answers = self.is_zip.then_some("it is a zip; unpack it first");
        self.pending.made_folders = made_folders;
    }

    /// Adds a case. With a `recipe`, `input` is only where its format would put the input.
    pub fn add_case(
        &mut self,
        name: String,
        [input, answer]: [PathBuf; 2],
        recipe: Option<Recipe>,
    ) -> &mut Case {
        let case = Case {
            has_answer: answer.is_file(),
            has_input: recipe.is_none(),
            recipe: recipe.map(Into::into),
            ..Case::new(name, input, Some(answer))
        };
        self.problem.cases.push(case);
        self.problem.cases.last_mut().expect("just added")
    }

    pub fn generated(
        &mut self,
        generator: &Path,
        args: Vec<String>,
        output: GeneratorOutput,
    ) -> Result<Recipe> {
        let call =
            GeneratorCall { generator: self.required(generator, "generator")?, args, seed: None };
        Ok(Recipe::Generated(call, output))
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

    /// Like `path`, but it may lead to another place in the git repository that holds the package.
    pub fn path_in_repository(&self, named: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.root.join(named.as_ref());
        let top = self.real_root.ancestors().find(|top| !self.is_zip && top.join(".git").exists());
        // Of a file that does not exist, its folder tells.
        let real = path.ancestors().take(2).find_map(|own| own.canonicalize().ok());
        match top.zip(real) {
            Some((top, real)) if real.starts_with(top) && !real.starts_with(top.join(".git")) => {
                Ok(path)
            }
            _ => self.path(named),
        }
    }

    /// A file that the package names, and that must be there. `role` says what the file is for.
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

    /// What to build of a program, or why this machine cannot run it.
    fn runnable(&mut self, program: &Path) -> Result<Result<PathBuf, String>> {
        if let Some(known) = self.programs.get(program) {
            return Ok(known.clone());
        }
        let languages = &self.problem.languages;
        let found = match (languages.of_file(program), program.extension()) {
            (None, Some(ending)) => {
                Err(format!("the judge has no language for `.{}`", ending.display()))
            }
            (None, None) => return self.script(program),
            _ => match languages
                .of_source(program, &read_limited(program, MIB, "source")?)?
                .require_on_path()
            {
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
        self.problem
            .languages
            .declare(program, Declared { language, entry_point: None, brings_its_files: false });
        Ok(found)
    }

    /// Has a program compiled in this language, with one more flag.
    pub fn compile_with(&mut self, program: &Path, language: &str, flag: &str) -> Result<()> {
        let language = self.problem.languages.named(language)?.with_flags(&[flag.into()]);
        self.problem
            .languages
            .declare(program, Declared { language, entry_point: None, brings_its_files: false });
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
            Ok(()) => {
                let declared = Declared { language, entry_point: None, brings_its_files: false };
                self.problem.languages.declare(program, declared);
            }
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
        if self.optional(file)?.is_none() {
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
            self.pending.answering = Some(problem.task.clone());
        } else if let Some(case) = unanswered.filter(|_| problem.needs_answers()) {
            let answer = case.answer.display().to_string();
            let Some(main) = main else {
                refuse!("{answer} is missing, and there is no main solution to make it");
            };
            let (why, main) = (self.runnable(main)?.err().unwrap_or_default(), main.display());
            refuse!("{answer} is missing, and {main}, which is to make it, cannot be run: {why}");
        }
        Ok(())
    }

    /// The first source of each language is its grader. It is built with the other sources of that
    /// language, and with its headers among `others`.
    pub fn add_graders(&mut self, sources: &[PathBuf], others: &[PathBuf]) -> Result<()> {
        for source in sources {
            let Some(language) = self.problem.languages.of_file(source).cloned() else { continue };
            let headers = others.iter().filter(|file| language.is_header(file));
            let is_own = |file: &&PathBuf| {
                self.problem.languages.of_file(file).is_some_and(|own| own.name == language.name)
            };
            let files = sources.iter().filter(is_own).chain(headers).map(|file| self.own(file));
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

    /// Makes the task output-only, if it has a checker. Call it once the answers are seen to.
    pub fn take_outputs(&mut self) {
        if let Some(checker) = self.problem.task.checker().cloned() {
            self.problem.task = Task::OutputOnly(OutputOnly { checker });
        }
    }

    /// CMS tells a program that it is being judged by defining `EVAL`.
    pub fn define_eval(&mut self) {
        for (language, flag) in [("c", "-DEVAL"), ("cpp", "-DEVAL"), ("pascal", "-dEVAL")] {
            self.problem.submission_rules.flags.insert(language.into(), vec![flag.into()]);
        }
    }

    pub fn note(&mut self, note: impl Display) {
        self.notes.insert(note.to_string());
    }

    pub fn note_for_setter(&mut self, note: impl Display) {
        if self.purpose == Purpose::Check {
            self.note(note);
        }
    }

    pub fn note_skipped(&mut self, program: &Path, why: &str) {
        let name = program.strip_prefix(&self.root).unwrap_or(program).display().to_string();
        self.note_for_setter(format_args!("{name} is not run: {why}"));
    }
}

pub fn cannot_be_run(role: &str, program: &Path, why: &str) -> Error {
    Error::Usage(format!("the {role} {} cannot be run: {why}", program.display()))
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

/// Refuses a key that is not among `known`, as it could change a result. `place` is where they are.
pub fn require_known<'a>(
    keys: impl IntoIterator<Item = &'a str>,
    known: &str,
    place: impl Display,
) -> Result<()> {
    let known = known.split_whitespace();
    match keys.into_iter().find(|key| !known.clone().any(|own| own == *key)) {
        Some(key) => {
            let advice = nearest(key, known).map(|own| format!("Did you mean `{own}`? "));
            refuse!(
                "{place}: the judge does not know `{key}`. {}If it changes no result, remove it",
                advice.unwrap_or_default()
            )
        }
        None => Ok(()),
    }
}
