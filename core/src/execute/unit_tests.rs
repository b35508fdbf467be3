//! The task of unit tests. A test passes only if its runner says so, in a way that the submission
//! cannot: from a sandbox of its own, or with a secret word.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use super::dialogue::Dialogue;
use super::{Answer, TaskKind, Trial};
use crate::build::{Builder, Program, must_compile};
use crate::checker::Invocation;
use crate::error::{Context, Result};
use crate::file::start_of;
use crate::model::{CaseResult, End, Outcome, Task, UnitTests, Usage, Verdict};
use crate::printable::{last_lines, printable_lines};
use crate::problem::Problem;
use crate::sandbox::{Workspace, random_bytes};

/// What a runner has written in its file `outcome`: a word, and on the next lines a message.
enum Word {
    Passed,
    Failed,
    /// The submission raised an exception, or gave no answer.
    Raised,
    /// The test cannot be run, whatever is submitted.
    Broken,
}

/// One finished test.
struct Run {
    usage: Usage,
    outcome: Outcome,
    /// Where the test was, or what went wrong, if the submission is to be RE.
    raised: Option<String>,
    printed: Option<File>,
}

pub(super) fn runners(
    builder: &Builder,
    problem: &Problem,
) -> Result<BTreeMap<String, Arc<Program>>> {
    let mut runners = BTreeMap::new();
    let Task::UnitTests(task) = &problem.task else { return Ok(runners) };
    for name in task.suites.keys() {
        if let Some(kit) = problem.languages.named(name)?.test_kit().filter(|kit| kit.run_apart) {
            let runner = must_compile(builder.build(&kit.tool)?, "runner", &kit.tool.path)?;
            runners.insert(name.clone(), runner);
        }
    }
    Ok(runners)
}

impl TaskKind for UnitTests {
    fn judge(&self, trial: Trial) -> Result<CaseResult> {
        let (program, name) = (trial.program, &trial.case.case.name);
        let language = &program.language.name;
        let Some(args) = trial.options().test_args.get(language) else {
            let why = format!("there is no such test in {language}");
            let result = CaseResult::unmeasured(name, Verdict::AC, &why);
            return Ok(CaseResult { unchecked: true, score: 0.0, ..result });
        };
        let is_apart = trial.executor.test_runners.contains_key(language);
        let Run { mut usage, outcome, raised, printed } = match is_apart {
            true => self.run_apart(trial, args, true)?,
            false => run_joined(trial, args)?,
        };
        let raised = raised.filter(|_| trial.ended_well(&usage));
        if raised.is_some() {
            usage.end = End::Exited(1);
        }
        let mut result = trial.result(&usage, outcome, None);
        if let Some(words) = raised.filter(|_| result.verdict == Verdict::RE).map(printable_lines) {
            let reason =
                program.source.reason(&usage.stderr).filter(|_| words.starts_with("called from"));
            result.message = reason.map_or(words.clone(), |reason| format!("{reason}\n{words}"));
        }
        printed.inspect(|printed| result.show_printed(printed, trial.options()));
        Ok(result)
    }

    fn answer(&self, trial: Trial) -> Result<Answer> {
        trial.has_no_answer("its cases are unit tests")
    }
}

impl UnitTests {
    fn run_apart(&self, trial: Trial, args: &[String], may_start_warm: bool) -> Result<Run> {
        let (source, suite) = (&trial.program.source, &self.suites[&trial.program.language.name]);
        let (mut dialogue, mut workspace) = Dialogue::new(trial, &Invocation::default(), 1)?;
        dialogue.is_repeatable = may_start_warm;
        suite.files.iter().try_for_each(|(name, text)| workspace.put(name, &text[..]))?;
        let runners_args = [&[self.module.clone(), suite.main.clone()], args].concat();
        let own_args = [self.module.clone().into(), source.units[0].clone().into()];
        let said = |workspace: &Workspace| read_outcome(workspace, ["passed", "broken"]);
        let talk = dialogue.hold_with_one(
            workspace,
            &runners_args,
            &own_args,
            |workspace, finished| {
                let why = |end: String| format!("the test {end}\n{}", last_lines(&finished.stderr));
                Ok(match (said(workspace)?, finished.end.clone()) {
                    (Some((word, message)), _) => word.outcome(message),
                    (None, end) => {
                        Outcome::failed(why(end.err().unwrap_or("ended with no result".into())))
                    }
                })
            },
        )?;
        if talk.was_given_up() {
            drop(talk);
            return self.run_apart(trial, args, false);
        }
        let (workspace, mut usage) = (&talk.relay.jury.workspace, talk.usage);
        usage
            .stderr
            .extend(workspace.take("traceback")?.iter().flat_map(|file| start_of(file, 8192)));
        let raised = said(workspace)?
            .and_then(|(word, message)| matches!(word, Word::Raised).then_some(message));
        // The file would take up room in a workspace that is lent again.
        let printed = workspace.take("printed")?.map(crate::sandbox::sealed_copy).transpose()?;
        Ok(Run { usage, outcome: talk.outcome, raised, printed })
    }
}

fn run_joined(trial: Trial, args: &[String]) -> Result<Run> {
    let secrets = format!("{:032x}", u128::from_ne_bytes(random_bytes()?));
    // A pipe can be read only once.
    let (stdin, mut writer) = std::io::pipe().trying_to("make a pipe")?;
    writer.write_all(secrets.as_bytes()).trying_to("write to a pipe")?;
    drop(writer);
    let (mut command, limits) = trial.command()?;
    command.words.extend(args.iter().map(Into::into));
    let mut workspace = trial.workspace(0)?;
    let (usage, printed) = workspace.run(command, limits, &OwnedFd::from(stdin).into())?;
    let said = read_outcome(&workspace, secrets.split_at(16).into())?;
    let (word, message) =
        said.unwrap_or((Word::Raised, "the submission ended before the test did".into()));
    let raised = matches!(word, Word::Raised).then(|| message.clone());
    Ok(Run { usage, outcome: word.outcome(message), raised, printed: Some(printed) })
}

fn read_outcome(
    workspace: &Workspace,
    [passed, broken]: [&str; 2],
) -> Result<Option<(Word, String)>> {
    let text = workspace.take("outcome")?.map(|file| start_of(&file, 4000)).unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let (word, message) = text.split_once('\n').unwrap_or_default();
    let words = [
        (passed, Word::Passed),
        (broken, Word::Broken),
        ("failed", Word::Failed),
        ("raised", Word::Raised),
    ];
    Ok(words.into_iter().find(|(own, _)| *own == word).map(|(_, word)| (word, message.to_owned())))
}

impl Word {
    fn outcome(self, message: String) -> Outcome {
        match self {
            Self::Passed => Outcome::accepted(),
            Self::Failed | Self::Raised => Outcome::wrong(message),
            Self::Broken => Outcome::failed(message),
        }
    }
}
