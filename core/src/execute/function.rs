//! The task that is a function. Its harness reads the arguments as one JSON list, and writes what is
//! returned to a file, which is checked outside. So the submission never holds the expected value.

use std::fs::File;
use std::io::Read;

use serde_json::value::RawValue;

use super::{Answer, TaskKind, Trial};
use crate::checker::OpenCase;
use crate::error::{Context, Error, Result};
use crate::file::{past_mark, rewound, start_of, without_mark};
use crate::model::{CaseResult, End, Function, Outcome, Ruling, Verdict};
use crate::printable::{printable, shortened};
use crate::sandbox::{Workspace, sealed_copy};

/// It holds the value, or `!` and why there is none.
const RETURNED: &str = "returned.json";
/// Of a value in a message.
const MOST_SHOWN: usize = 100;

impl TaskKind for Function {
    fn judge(&self, trial: Trial) -> Result<CaseResult> {
        let Trial { executor, case, .. } = trial;
        let unreadable = |why| Error::Problem(format!("case {}: {why}", case.case.name));
        let arguments = arguments(case)?.map_err(unreadable)?;
        self.call(trial, &arguments, |returned| {
            let mut outcome = executor.check(case, returned)?;
            if matches!(outcome.ruling, Ruling::Wrong | Ruling::Partial(_)) {
                outcome.message = self.explain(trial, &arguments, returned, &outcome.message);
            }
            Ok(outcome)
        })
    }

    /// An input that is no arguments is one that the reference fails on, as `stress` may try such.
    fn answer(&self, trial: Trial) -> Result<Answer> {
        let Trial { executor, case, .. } = trial;
        let arguments = match arguments(case)? {
            Ok(arguments) => arguments,
            Err(why) => return Ok(Err(CaseResult::unmeasured(&case.case.name, Verdict::RE, &why))),
        };
        let mut kept = None;
        let result = self.call(trial, &arguments, |returned| {
            kept = Some(executor.sandbox.scratch().keep(rewound(returned)?.chain(&b"\n"[..]))?);
            Ok(Outcome::accepted())
        })?;
        Ok(kept.ok_or(result))
    }
}

impl Function {
    /// `rule` is given what it returned, if it kept its limits.
    fn call(
        &self,
        trial: Trial,
        arguments: &[String],
        rule: impl FnOnce(&File) -> Result<Outcome>,
    ) -> Result<CaseResult> {
        let (mut command, limits) = trial.command()?;
        let file = trial.program.source.units[0].clone();
        let words = [self.name.clone().into(), file.into(), arguments.len().to_string().into()];
        let first_of_case = command.words.len() - trial.options().args.len();
        command.words.splice(first_of_case..first_of_case, words);
        let (mut usage, printed, workspace) = Workspace::run_repeatably(command, limits, || {
            let list = sealed_copy(format!("[{}]", arguments.join(",")).as_bytes())?;
            Ok((trial.workspace(0)?, list))
        })?;
        let returned = match workspace.take(RETURNED)?.map(|file| (start_of(&file, 500), file)) {
            Some((start, _)) if start.starts_with(b"!") => Err(printable(&start[1..])),
            Some((start, file)) if !start.is_empty() => Ok(file),
            _ => Err("it ended before it returned".to_owned()),
        };
        let ended_well = trial.ended_well(&usage);
        let (outcome, complaint) = match &returned {
            Ok(file) if ended_well => (rule(file)?, None),
            Err(why) if ended_well => (Outcome::wrong(""), Some(why.clone())),
            _ => (Outcome::wrong(""), None),
        };
        if complaint.is_some() {
            usage.end = End::Exited(1);
        }
        let mut result = trial.result(&usage, outcome, returned.ok().map(Ok).as_ref());
        if !matches!(result.verdict, Verdict::AC | Verdict::PA | Verdict::WA | Verdict::JE) {
            let why = complaint.filter(|_| result.verdict == Verdict::RE).unwrap_or(result.message);
            result.message = format!("{}: {why}", self.shown_call(arguments));
        }
        result.show_printed(&printed, trial.options());
        Ok(result)
    }

    fn shown_call(&self, arguments: &[String]) -> String {
        let shown = arguments.iter().take(10).map(|own| printable(shortened(own, MOST_SHOWN)));
        format!("{}({})", self.name, Vec::from_iter(shown).join(", "))
    }

    /// Where the values are shown whole, they say all that a built-in checker would.
    fn explain(&self, trial: Trial, arguments: &[String], returned: &File, said: &str) -> String {
        let shown = |file: &File| {
            let start = start_of(file, 8 * MOST_SHOWN);
            let text = String::from_utf8_lossy(without_mark(&start));
            printable(shortened(&Vec::from_iter(text.lines().map(str::trim)).join(" "), MOST_SHOWN))
        };
        let words = format!("{} returned {}", self.shown_call(arguments), shown(returned));
        match trial.case.answer.as_ref().filter(|_| !trial.executor.has_custom_checker()) {
            Some(answer) => {
                let words = format!("{words}, expected {}", shown(answer));
                if words.contains('…') { format!("{words}\n{said}") } else { words }
            }
            None => format!("{words}: {said}"),
        }
    }
}

/// The lines of the input that are not blank. The inner error names one that is no JSON value.
fn arguments(case: &OpenCase) -> Result<Result<Vec<String>, String>> {
    let mut text = Vec::new();
    past_mark(&case.input)?.read_to_end(&mut text).reading(&case.case.input)?;
    let lines = text
        .split(|&byte| byte == b'\n')
        .zip(1..)
        .filter(|(line, _)| !line.trim_ascii().is_empty());
    let argument = |(line, number): (&[u8], u64)| match serde_json::from_slice::<&RawValue>(line) {
        Ok(value) => Ok(value.get().to_owned()),
        Err(why) => Err(format!(
            "line {number} of the input is no JSON value, at column {}; each line holds one argument, such as [1, 2], \"text\" or true",
            why.column()
        )),
    };
    Ok(lines.map(argument).collect())
}
