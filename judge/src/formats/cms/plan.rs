//! A task's tests and subtasks, from gen/cases.gen, from gen/GEN, or else from what input/ holds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result, refuse};
use crate::formats::reader::{self, MAX_CASES, PackageReader};
use crate::model::{GeneratorOutput, Recipe};

const MAX_SUBTASKS: usize = 200;

#[derive(Default)]
pub struct Plan {
    pub script: Option<PathBuf>,
    pub tests: Vec<Test>,
    pub subtasks: Vec<Subtask>,
    /// Whether the script begins a subtask itself. If not, one of 100 points holds every test.
    pub has_own_subtasks: bool,
    /// So many of the first tests are samples, wherever they are copied from.
    pub sample_count: usize,
    pub validator: Option<ValidatorCall>,
    /// Checks that the script asks for and the judge does not make.
    pub skipped: Vec<String>,
}

pub enum Test {
    Stored,
    /// By its path in the package.
    Copied(String),
    /// By the generator with these arguments. The task may lack its generator.
    Generated(Option<PathBuf>, Vec<String>),
}

#[derive(Default)]
pub struct Subtask {
    pub name: Option<String>,
    pub points: f64,
    /// Names of subtasks, or `*` for all.
    pub needs: Vec<String>,
    pub tests: Vec<usize>,
    /// In place of the task's.
    pub validator: Option<ValidatorCall>,
}

pub struct ValidatorCall {
    pub program: PathBuf,
    words: Vec<String>,
    /// The number of the first subtask.
    first: usize,
}

impl ValidatorCall {
    fn usual(program: PathBuf, first: usize) -> Self {
        Self { program, words: vec!["$INPUT".into(), "$ST_NUM".into()], first }
    }

    pub fn with_words(program: PathBuf, words: Vec<String>) -> Self {
        Self { program, words, first: 0 }
    }

    pub fn args(&self, subtask: usize, name: &str) -> Vec<String> {
        let filled = |word: &String| match &**word {
            "$INPUT" => "/dev/stdin".into(),
            "$ST_NUM" => (self.first + subtask).to_string(),
            "$ST_NAME" => name.into(),
            _ => word.clone(),
        };
        self.words.iter().map(filled).collect()
    }
}

impl Test {
    /// `input` is where the test would be stored.
    pub fn recipe(&self, reader: &mut PackageReader, input: &Path) -> Result<Recipe> {
        match self {
            Self::Copied(path) => reader.file(path, "a test to copy").map(Recipe::Copied),
            Self::Stored if input.is_file() => Ok(Recipe::Copied(input.to_owned())),
            Self::Stored => refuse!("a test is missing: there is no file {}", input.display()),
            Self::Generated(Some(generator), args) => {
                reader.generated(generator, args.clone(), GeneratorOutput::Printed)
            }
            Self::Generated(None, _) => {
                refuse!("{} is missing, and gen/ has no generator to make it", input.display())
            }
        }
    }

    pub fn is_in_statement(&self) -> bool {
        let is_shown =
            |path: &str| ["testo/", "statement/"].iter().any(|top| path.starts_with(top));
        matches!(self, Self::Copied(path) if is_shown(path))
    }
}

impl Subtask {
    pub fn shown_name(&self, index: usize) -> String {
        self.name.clone().unwrap_or(format!("subtask{}", index + 1))
    }

    pub fn is_of_samples(&self) -> bool {
        let names = ["sample", "samples", "example", "examples", "esempi"];
        self.name.as_ref().is_some_and(|name| names.contains(&&*name.to_lowercase()))
    }
}

/// What the lines of cases.gen have defined so far.
#[derive(Default)]
struct Defined {
    generators: HashMap<String, PathBuf>,
    /// The generator that this subtask chose.
    chosen: Option<String>,
}

impl Plan {
    /// `count` is the number of tests that task.yaml gives.
    pub fn read(
        reader: &PackageReader,
        count: Option<usize>,
        is_task_makers: bool,
    ) -> Result<Self> {
        let mut plan = Self::default();
        if reader.path("gen/cases.gen")?.is_file() {
            let mut defined = Defined::default();
            plan.read_lines(reader, "gen/cases.gen", |plan, line| {
                plan.add_cases_line(reader, &mut defined, line)
            })?;
            return Ok(plan);
        }
        let validator = reader.program_named(&["gen"], &["validator", "valida"])?;
        plan.validator = validator.map(|program| ValidatorCall::usual(program, 1));
        if reader.path("gen/GEN")?.is_file() {
            let generator = reader.program_named(&["gen"], &["generator", "generatore"])?;
            plan.read_lines(reader, "gen/GEN", |plan, line| {
                plan.add_gen_line(&generator, line, is_task_makers)
            })?;
            if let Some(count) = count.filter(|count| *count != plan.tests.len()) {
                let (script, listed) = (reader.path("gen/GEN")?, plan.tests.len());
                refuse!("{} lists {listed} tests, but `n_input` is {count}", script.display());
            }
            return Ok(plan);
        }
        // Up to the highest number, so that a gap is a missing test and not the end.
        let number = |path: &PathBuf| {
            let name = path.file_name()?.to_str()?;
            name.strip_prefix("input")?.strip_suffix(".txt")?.parse::<usize>().ok()
        };
        let last = reader.files_in("input")?.iter().filter_map(number).max();
        for _ in 0..count.unwrap_or(last.map_or(0, |last| last.saturating_add(1))) {
            plan.add_test(Test::Stored)?;
        }
        Ok(plan)
    }

    fn read_lines(
        &mut self,
        reader: &PackageReader,
        script: &str,
        mut add: impl FnMut(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        let path = reader.path(script)?;
        for (line, number) in reader.text(script)?.lines().zip(1..) {
            add(self, line.trim()).at(format_args!("{}:{number}", path.display()))?;
        }
        self.script = Some(path);
        Ok(())
    }

    fn add_gen_line(
        &mut self,
        generator: &Option<PathBuf>,
        line: &str,
        is_task_makers: bool,
    ) -> Result<()> {
        let (before, comment) = line.split_once('#').unwrap_or((line, ""));
        if !before.is_empty() {
            return self.add_test(Test::Generated(generator.clone(), words(before)));
        }
        let Some((command, rest)) = comment.split_once(':') else { return Ok(()) };
        let rest = rest.split('#').next().unwrap_or_default().trim();
        match command {
            // With a space after the `#`, these two are commands to CMS and comments to task-maker.
            _ if is_task_makers && command.starts_with([' ', '\t']) => {}
            _ if command.trim() == "ST" && reader::points(rest).is_some() => {
                self.add_subtask(rest, None)?
            }
            _ if command.trim() == "COPY" => self.add_test(Test::Copied(rest.to_owned()))?,
            "ST" => self.add_subtask(rest, None)?,
            "STNAME" => self.subtask()?.name = Some(rest.to_owned()),
            "STDEP" => self.subtask()?.needs.extend(words(rest)),
            _ => {}
        }
        Ok(())
    }

    fn add_cases_line(
        &mut self,
        reader: &PackageReader,
        defined: &mut Defined,
        line: &str,
    ) -> Result<()> {
        let line = line.split('#').next().unwrap_or_default().trim();
        let run = |plan: &mut Self, defined: &Defined, name: &str, args: &[String]| {
            let Some(generator) = defined.generators.get(name) else {
                refuse!("no generator is named `{name}`");
            };
            plan.add_test(Test::Generated(Some(generator.clone()), args.to_vec()))
        };
        let quoted = |text| shell_words::split(text).map_err(|why| Error::Usage(why.to_string()));
        let Some(command) = line.strip_prefix(':').map(str::trim) else {
            let name = defined.chosen.as_deref().unwrap_or("default");
            return if line.is_empty() { Ok(()) } else { run(self, defined, name, &quoted(line)?) };
        };
        let (command, rest) = command.split_once([' ', '\t']).unwrap_or((command, ""));
        match (command, &words(rest)[..]) {
            ("GEN", [name]) => defined.chosen = Some(name.clone()),
            ("GEN", [name, path, ..]) => {
                _ = defined.generators.insert(name.clone(), reader.path(path)?)
            }
            ("VAL", [name, path, given @ ..]) if name == "default" => {
                let mut call = ValidatorCall::usual(reader.file(path, "the validator")?, 0);
                if !given.is_empty() {
                    call.words = given.to_vec();
                }
                match call.args(0, "").iter().find(|word| word.starts_with('$')) {
                    Some(word) => self.skip(format!("{path} is not run, as it takes `{word}`")),
                    None => self.validator = Some(call),
                }
            }
            ("VAL", [_, path, ..]) => {
                self.skip(format!("{path} is not run: only the default validator is"))
            }
            ("VAL", [_]) => {}
            ("CONSTRAINT", _) => self.skip("the constraints of cases.gen are not checked".into()),
            ("SUBTASK", [points, name @ ..]) => {
                defined.chosen = None;
                self.add_subtask(points, Some(name.concat()).filter(|name| !name.is_empty()))?
            }
            ("STDEP", names) => self.subtask()?.needs.extend_from_slice(names),
            ("COPY", [_, ..]) => self.add_test(Test::Copied(rest.trim().to_owned()))?,
            ("RUN", [name, ..]) => run(self, defined, name, quoted(rest)?.get(1..).unwrap_or(&[]))?,
            _ => refuse!("`{line}` is no command of cases.gen"),
        }
        Ok(())
    }

    fn skip(&mut self, note: String) {
        if self.skipped.len() < 20 && !self.skipped.contains(&note) {
            self.skipped.push(note);
        }
    }

    fn add_subtask(&mut self, points: &str, name: Option<String>) -> Result<()> {
        let Some(points) = reader::points(points) else {
            refuse!("`{points}` is no number of points");
        };
        if self.subtasks.len() == MAX_SUBTASKS {
            refuse!("a task may have {MAX_SUBTASKS} subtasks");
        }
        self.has_own_subtasks = true;
        self.subtasks.push(Subtask { name, points, ..Subtask::default() });
        Ok(())
    }

    fn subtask(&mut self) -> Result<&mut Subtask> {
        self.subtasks.last_mut().ok_or_else(|| Error::Usage("no subtask has begun".into()))
    }

    /// Gives the test's number.
    pub fn push_test(&mut self, test: Test) -> Result<usize> {
        if self.tests.len() == MAX_CASES {
            refuse!("a task may have {MAX_CASES} tests");
        }
        self.tests.push(test);
        Ok(self.tests.len() - 1)
    }

    /// To the current subtask.
    fn add_test(&mut self, test: Test) -> Result<()> {
        let number = self.push_test(test)?;
        if self.subtasks.is_empty() {
            self.subtasks.push(Subtask { points: 100.0, ..Subtask::default() });
        }
        self.subtask()?.tests.push(number);
        Ok(())
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}
