//! Runs one program on one case, and has its output checked.

mod account;
mod channel;
mod dialogue;
mod draws;
mod interact;
pub mod jury;
mod relay;

use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;

use crate::build::{Built, Program, must_compile};
use crate::cache::Key;
use crate::checker::{spots, text};
use crate::error::{Context, Result, refuse};
use crate::file::start_of;
use crate::lab::Lab;
use crate::language::{Author, Source};
use crate::model::{Limits, Outcome, Usage, failure};
use crate::problem::{Case, Checker, Problem};
use crate::report::CaseResult;
use crate::sandbox::{Workspace, sealed_copy};

/// A problem with its checker and interactor built.
pub struct Bench<'a> {
    pub lab: &'a Lab,
    pub problem: &'a Problem,
    /// An external checker, or a statistic.
    checker: Option<Arc<Program>>,
    interactor: Option<Arc<Program>>,
}

/// A case with its files open.
pub struct OpenCase<'a> {
    pub case: &'a Case,
    pub input: File,
    pub answer: Option<File>,
}

/// One program, and how to run it.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub program: &'a Program,
    /// Lets it run on to twice the time limit, to show by how much it is too slow.
    pub overtime: bool,
}

/// A finished run, not yet checked.
struct Run<'a> {
    usage: Usage,
    /// Or why there is none.
    output: Result<File, String>,
    /// An output file takes up the workspace's room for as long as it is open.
    _workspace: Workspace<'a>,
}

impl Case {
    pub fn open(&self) -> Result<OpenCase<'_>> {
        let answer = self.has_answer.then(|| open(&self.answer)).transpose()?;
        Ok(OpenCase { case: self, input: open(&self.input)?, answer })
    }
}

fn open(path: &Path) -> Result<File> {
    // A FIFO would block here, and then pass for an empty file.
    let file =
        File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path).reading(path)?;
    if !file.metadata().reading(path)?.is_file() {
        refuse!("{} is not a regular file", path.display());
    }
    Ok(file)
}

impl<'a> Trial<'a> {
    pub fn of(program: &'a Program) -> Self {
        Self { program, overtime: false }
    }
}

impl<'a> Bench<'a> {
    pub fn new(lab: &'a Lab, problem: &'a Problem) -> Result<Self> {
        let build = |path, role| lab.builder.build_jury(path, &problem.languages, role);
        let checker = match &problem.checker {
            Some(Checker::External(checker)) => Some(build(&checker.source, "checker")?),
            Some(Checker::Distribution { statistic: Some(source), .. }) => {
                Some(build(source, "statistic")?)
            }
            _ => None,
        };
        let interactor = problem
            .interactor
            .as_ref()
            .map(|talker| build(&talker.source, "interactor"))
            .transpose()?;
        Ok(Self { lab, problem, checker, interactor })
    }

    /// Builds a solution by the problem's rules, with the files that the problem adds.
    pub fn build(&self, source: &Source) -> Result<Built> {
        self.problem
            .intake
            .admit(source)?
            .map_or_else(|why| Ok(Err(why)), |source| self.lab.builder.build(&source))
    }

    pub fn build_reference(&self) -> Result<Arc<Program>> {
        let path = self.problem.require_reference()?;
        let source = Source::read(path, &self.problem.languages, None, Author::Setter)?;
        must_compile(self.build(&source)?, "reference", path)
    }

    /// All that can change a verdict, but for the case.
    pub fn key(&self, trial: Trial) -> Key {
        let (problem, program) = (self.problem, trial.program);
        let jury = [&self.checker, &self.interactor]
            .map(|program| program.as_ref().map(|program| program.key));
        let files = (&problem.input_file, &problem.output_file);
        // The path is in what a program says as it fails.
        let solution = (program.key, program.path.as_os_str(), trial.overtime);
        Key::of(&(
            solution,
            self.limits(program),
            files,
            &problem.checker,
            &problem.interactor,
            jury,
        ))
    }

    pub fn limits(&self, program: &Program) -> Limits {
        self.problem.limits_for(&program.language)
    }

    pub fn judge(&self, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        if let Some(interactor) = &self.interactor {
            let (usage, outcome) = self.interact(trial, interactor, case)?;
            return Ok(self.result(trial.program, case, &usage, outcome, None));
        }
        if let Some(Checker::Distribution { runs, .. }) = self.problem.checker {
            return self.judge_draws(trial, case, runs);
        }
        let run = self.run(trial, case)?;
        let outcome = match &run.output {
            Ok(_) if !self.ended_well(trial.program, &run.usage) => Outcome::wrong(""),
            Ok(output) => self.check(case, output)?,
            Err(why) => Outcome::wrong(why),
        };
        Ok(self.result(trial.program, case, &run.usage, outcome, Some(&run.output)))
    }

    /// What a program prints for a case, as `regen` would store it, or else how it failed.
    pub fn answer(
        &self,
        program: &Program,
        case: &OpenCase,
    ) -> Result<Result<tempfile::TempPath, CaseResult>> {
        let trial = Trial::of(program);
        if let Some(Checker::Distribution { runs, .. }) = self.problem.checker {
            return self.draws_to_store(trial, case, runs);
        }
        let run = self.run(trial, case)?;
        match &run.output {
            Ok(output) if self.ended_well(program, &run.usage) => {
                self.lab.sandbox.scratch().keep(output).map(Ok)
            }
            output => {
                let outcome = Outcome::wrong(output.as_ref().err().cloned().unwrap_or_default());
                Ok(Err(self.result(program, case, &run.usage, outcome, Some(output))))
            }
        }
    }

    /// Has the problem's checker judge an output. For a distribution, that is a file of draws.
    pub fn check(&self, case: &OpenCase, output: &File) -> Result<Outcome> {
        let own_rules = case.case.options.as_ref().and_then(|options| options.comparison.as_ref());
        let outcome = match (&self.problem.checker, &case.answer) {
            (None, _) => Ok(Outcome::accepted()),
            (Some(Checker::External(checker)), _) => {
                let program = self.checker.as_ref().expect("built with the bench");
                return jury::check(self, checker, program, case, output);
            }
            (Some(Checker::Spots), _) => spots::check(
                &start_of(&case.input, 4096),
                BufReader::with_capacity(64 * 1024, rewound(output)?),
            ),
            (Some(_), None) => {
                Ok(Outcome::failed(format!("{} is missing", case.case.answer.display())))
            }
            (Some(Checker::Text(rules)), Some(answer)) => {
                let rules = own_rules.unwrap_or(rules);
                let outcome = text::compare(rules, rewound(answer)?, rewound(output)?);
                outcome.map(|outcome| {
                    text::excuse_bare_returns(outcome, rules, || start_of(answer, 4096))
                })
            }
            (Some(Checker::Distribution { .. }), Some(_)) => {
                return draws::compare(case, &[draws::read(output)?]);
            }
        };
        outcome.trying_to(format_args!("check case {}", case.case.name))
    }

    fn run(&self, trial: Trial, case: &OpenCase) -> Result<Run<'a>> {
        let (problem, program) = (self.problem, trial.program);
        let given = if problem.input_file.is_some() { length(&case.input)? } else { 0 };
        let mut workspace =
            self.lab.sandbox.workspace(&program.policy, problem.output_limit + given)?;
        let stdin = match &problem.input_file {
            Some(name) => workspace
                .put(name, rewound(&case.input)?)
                .and_then(|()| sealed_copy(std::io::empty()))?,
            None => sealed_copy(rewound(&case.input)?)?,
        };
        let (command, limits) = self.orders(trial)?;
        let (usage, stdout) = workspace.run(command, limits, &stdin)?;
        let output = match &problem.output_file {
            Some(name) => {
                workspace.take(name)?.ok_or_else(|| self.why_no_output(name, &workspace, &stdout))
            }
            None => Ok(stdout),
        };
        Ok(Run { usage: self.within_regular_time(trial, usage), output, _workspace: workspace })
    }

    fn orders(&self, trial: Trial) -> Result<(crate::sandbox::Command, Limits)> {
        let mut limits = self.limits(trial.program);
        let mut command = trial.program.command(&limits, &[""; 0]);
        if self.problem.is_random() {
            let mut seed = [0; 4];
            rustix::rand::getrandom(&mut seed, rustix::rand::GetRandomFlags::empty())
                .trying_to("draw a seed")?;
            // 31 bits, so that `atoi` and `Integer.parseInt` can read it.
            command
                .environment
                .push(("JUDGE_SEED".into(), (u32::from_ne_bytes(seed) >> 1).to_string()));
        }
        if trial.overtime {
            limits.cpu *= 2;
        }
        Ok((command, limits))
    }

    /// What a program does in overtime must not change its verdict: it would have been stopped.
    fn within_regular_time(&self, trial: Trial, mut usage: Usage) -> Usage {
        let limits = self.limits(trial.program);
        if trial.overtime && usage.cpu > limits.cpu {
            usage.memory = usage.memory.min(limits.memory);
            usage.too_much_output = false;
            usage.end = crate::model::End::Exited(0);
        }
        usage
    }

    fn ended_well(&self, program: &Program, usage: &Usage) -> bool {
        failure(usage, &self.limits(program), &[]).is_none()
    }
}

pub fn rewound(mut file: &File) -> Result<&File> {
    file.rewind().trying_to("read a file from its start")?;
    Ok(file)
}

fn length(file: &File) -> Result<u64> {
    Ok(file.metadata().trying_to("measure a file")?.len())
}

/// At most `most` bytes of a file, or `None` if it has more.
fn read_at_most(file: &File, most: u64) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    if length(file)? > most {
        return Ok(None);
    }
    rewound(file)?.read_to_end(&mut bytes).trying_to("read a file")?;
    Ok(Some(bytes))
}
