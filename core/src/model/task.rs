//! The kinds of task: how a submission gets a case, and who rules on what it does. Each kind is
//! run by the file of its name in `execute/`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
pub enum Task {
    Batch(Batch),
    Interactive(Interactive),
    Communication(Communication),
    Controlled(Controlled),
    OutputOnly(OutputOnly),
    Function(Function),
    UnitTests(UnitTests),
}

/// The submission reads an input and writes an output.
#[derive(Clone, Debug, Serialize)]
pub struct Batch {
    /// In place of standard input.
    pub input_file: Option<String>,
    /// In place of standard output.
    pub output_file: Option<String>,
    pub checker: CheckerSpec,
    /// The most runs on one case. The checker asks for the next by writing `nextpass.in`.
    pub passes: u32,
}

/// The submission talks with a program of the setter's.
#[derive(Clone, Debug, Serialize)]
pub struct Interactive {
    pub interactor: JuryProgram,
    /// Reads the interactor's log. Without one, the interactor has the last word.
    pub checker: Option<CheckerSpec>,
    /// The most dialogues on one case. The interactor asks for the next by writing `nextpass.in`.
    pub passes: u32,
}

/// One or several processes of the submission talk with a manager, and not with each other.
#[derive(Clone, Debug, Serialize)]
pub struct Communication {
    pub manager: JuryProgram,
    pub processes: u32,
    pub streams: Streams,
    /// Reads what the manager prints. Without one, the manager prints the score.
    pub checker: Option<CheckerSpec>,
}

/// How a process of the submission reaches the manager.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Streams {
    /// Its arguments name a FIFO to read and one to write.
    #[default]
    Fifo,
    /// Standard input and output.
    Stdio,
}

/// A controller starts processes of the submission as it needs them, and talks with each.
#[derive(Clone, Debug, Serialize)]
pub struct Controlled {
    pub controller: JuryProgram,
    pub most_processes: u32,
    /// The memory limit holds for all of them together, and not for each.
    pub shares_memory: bool,
}

/// The submission is no program, but an output for each case.
#[derive(Clone, Debug, Serialize)]
pub struct OutputOnly {
    pub checker: CheckerSpec,
}

/// The submission is a function. An input holds its arguments, and the checker reads what it returns.
#[derive(Clone, Debug, Serialize)]
pub struct Function {
    pub name: String,
    pub checker: CheckerSpec,
}

/// Each case is a test of the setter's, which calls the submission.
#[derive(Clone, Debug, Serialize)]
pub struct UnitTests {
    /// What tests in Python import the submission as.
    pub module: String,
    /// By language.
    pub suites: BTreeMap<String, Suite>,
}

/// The tests for one language.
#[derive(Clone, Debug, Serialize)]
pub struct Suite {
    /// The one of `files` that holds the tests. The others are their helpers and data.
    pub main: String,
    pub files: BTreeMap<String, Vec<u8>>,
}

/// A checker as the setter chose it. `checker::KINDS` says which options each kind takes.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CheckerSpec {
    pub kind: &'static str,
    /// The setter's program, if the checker runs one. Cache keys hold its content instead.
    #[serde(skip)]
    pub source: Option<PathBuf>,
    pub args: Vec<String>,
    pub max_points: f64,
    pub tolerance: Option<f64>,
    pub any_order: bool,
    pub ignore_case: bool,
    pub runs: u32,
}

/// A checker or an interactor that the setter wrote.
#[derive(Clone, Debug, Serialize)]
pub struct JuryProgram {
    pub protocol: Protocol,
    /// A file, or a folder of them. Cache keys hold its content instead.
    #[serde(skip)]
    pub source: PathBuf,
    pub args: Vec<String>,
    pub max_points: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
}

/// The key, as problems.toml spells it, of a setting that cannot work with the others; and why.
pub type ConflictingKey = (&'static str, &'static str);

impl Default for Task {
    fn default() -> Self {
        Self::Batch(Batch::checked_by(CheckerSpec::of("lines")))
    }
}

impl Task {
    pub fn checker(&self) -> Option<&CheckerSpec> {
        match self {
            Self::Batch(batch) => Some(&batch.checker),
            Self::Interactive(interactive) => interactive.checker.as_ref(),
            Self::Communication(task) => task.checker.as_ref(),
            Self::Controlled(_) | Self::UnitTests(_) => None,
            Self::Function(task) => Some(&task.checker),
            Self::OutputOnly(task) => Some(&task.checker),
        }
    }

    /// The setter's program that runs beside the submission, and the name of its role.
    pub fn partner(&self) -> Option<(&JuryProgram, &'static str)> {
        match self {
            Self::Interactive(interactive) => Some((&interactive.interactor, "interactor")),
            Self::Communication(task) => Some((&task.manager, "manager")),
            Self::Controlled(task) => Some((&task.controller, "controller")),
            Self::Batch(_) | Self::OutputOnly(_) | Self::Function(_) | Self::UnitTests(_) => None,
        }
    }

    /// Whether the memory of several processes of the submission adds up.
    pub fn shares_memory(&self) -> bool {
        matches!(self, Self::Controlled(task) if task.shares_memory)
    }

    /// Leaves a communication task alone: whether it has a checker decides what its manager prints.
    pub fn set_checker(&mut self, checker: CheckerSpec) {
        match self {
            Self::Batch(batch) => batch.checker = checker,
            Self::Interactive(interactive) => interactive.checker = Some(checker),
            Self::Communication(_) | Self::Controlled(_) | Self::UnitTests(_) => {}
            Self::Function(task) => task.checker = checker,
            Self::OutputOnly(task) => task.checker = checker,
        }
    }

    /// For a checker that the user names in place of the setter's.
    pub fn replace_checker(&mut self, checker: CheckerSpec) -> Result<(), ConflictingKey> {
        let why = match self {
            Self::Communication(_) => "this problem's manager gives the score itself",
            Self::Controlled(_) => "this problem's controller gives the score itself",
            Self::UnitTests(_) => "this problem's tests rule on a submission themselves",
            _ if self.passes() > 1 => "this problem's own program leads it through its passes",
            _ => {
                self.set_checker(checker);
                return Ok(());
            }
        };
        Err(("checker", why))
    }

    pub fn passes(&self) -> u32 {
        match self {
            Self::Batch(task) => task.passes,
            Self::Interactive(task) => task.passes,
            _ => 1,
        }
    }

    /// Whether the submission is called, and so needs no main function.
    pub fn calls_submission(&self) -> bool {
        matches!(self, Self::Function(_) | Self::UnitTests(_))
    }

    /// Whether a file stands in for either standard stream.
    pub fn names_files(&self) -> bool {
        matches!(self, Self::Batch(batch) if batch.input_file.is_some() || batch.output_file.is_some())
    }

    /// Names the files that stand in for the standard streams. `None` changes nothing.
    pub fn set_files(
        &mut self,
        input: Option<&str>,
        output: Option<&str>,
    ) -> Result<(), ConflictingKey> {
        for (key, name) in [("input_file", input), ("output_file", output)] {
            let Some(name) = name else { continue };
            let why = match self {
                _ if matches!(name, "" | "." | "..")
                    || name.contains(['/', '\0'])
                    || name.len() > 255 =>
                {
                    "give a plain file name, such as `task.in`, with no folder"
                }
                Self::Batch(_) => continue,
                Self::OutputOnly(_) => "an output-only problem runs no program, so it has no files",
                _ if self.calls_submission() => {
                    "a submission that is called has no input or output file"
                }
                _ => "an interactive problem uses the standard streams, not files",
            };
            return Err((key, why));
        }
        let Self::Batch(Batch { input_file, output_file, .. }) = self else { return Ok(()) };
        *input_file = input.map(str::to_owned).or(input_file.take());
        *output_file = output.map(str::to_owned).or(output_file.take());
        match input_file.is_some() && input_file == output_file {
            true => Err(("output_file", "the input and output files need different names")),
            false => Ok(()),
        }
    }
}

impl Batch {
    /// On the standard streams.
    pub fn checked_by(checker: CheckerSpec) -> Self {
        Self { input_file: None, output_file: None, checker, passes: 1 }
    }
}

impl Function {
    pub fn named(name: &str, checker: CheckerSpec) -> Result<Self, &'static str> {
        match is_identifier(name) {
            true => Ok(Self { name: name.to_owned(), checker }),
            false => Err("a function's name has only letters, digits and `_`"),
        }
    }
}

pub fn is_identifier(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && !name.starts_with(char::is_numeric)
        && name.chars().all(|sign| sign.is_alphanumeric() || sign == '_')
}

impl Interactive {
    /// In one pass, and with no checker.
    pub fn with(interactor: JuryProgram) -> Self {
        Self { interactor, checker: None, passes: 1 }
    }
}

impl Communication {
    /// Each is watched by a warden of its own. Dozens of those would take up the machine.
    pub const MOST_PROCESSES: u32 = 16;
}

impl Controlled {
    /// In all, on one case. A controller mostly runs few at a time.
    pub const MOST_PROCESSES: u32 = 200;
}

impl JuryProgram {
    /// With no arguments, and scores out of 1.
    pub fn new(protocol: Protocol, source: PathBuf) -> Self {
        Self { protocol, source, args: Vec::new(), max_points: 1.0 }
    }
}

impl Protocol {
    /// The kind of checker that speaks it.
    pub const fn kind(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Cms => "cms",
        }
    }
}

impl CheckerSpec {
    pub fn of_program(protocol: Protocol, source: PathBuf) -> Self {
        Self { source: Some(source), ..Self::of(protocol.kind()) }
    }

    /// `None` for a built-in checker.
    pub fn program(&self) -> Option<JuryProgram> {
        let protocols = [Protocol::Testlib, Protocol::Kattis, Protocol::Cms];
        let protocol = protocols.into_iter().find(|own| own.kind() == self.kind)?;
        let Self { source, args, max_points, .. } = self.clone();
        Some(JuryProgram { protocol, source: source.unwrap_or_default(), args, max_points })
    }

    /// With the default of each option.
    pub fn of(kind: &'static str) -> Self {
        Self { kind, max_points: 1.0, runs: 1, ..Self::default() }
    }
}
