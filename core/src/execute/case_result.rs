//! Turns a finished run into its result: the verdict, with short excerpts if it failed.

use std::fs::File;

use super::excerpt::{TOP, excerpt};
use super::{Executor, Trial};
use crate::build::Program;
use crate::file::{BYTE_ORDER_MARK, length, rewound, start_of};
use crate::language::{Difference, Symptoms};
use crate::model::{
    CaseKind, CaseOptions, CaseResult, Details, End, Evidence, Outcome, RunOutput, Usage, Verdict,
    decide,
};
use crate::printable::{last_lines, printable_lines};
use crate::units::{KIB, MIB, ms, rounded};

impl Trial<'_> {
    pub(super) fn result(
        self,
        usage: &Usage,
        outcome: Outcome,
        output: Option<&Result<File, String>>,
    ) -> CaseResult {
        let Self { executor, program, case, .. } = self;
        let (limits, commands) = (self.limits(), &program.language.commands);
        let (options, file) = (self.options(), output.and_then(|output| output.as_ref().ok()));
        let regular = usage.in_regular_time(&limits, &commands.stack_exhausted);
        let decision = decide(&regular, &limits, &commands.heap_exhausted, &outcome);
        let mut message = decision.message;
        if decision.verdict == Verdict::RE && !usage.too_many_tasks {
            message = program.source.reason(&usage.stderr).unwrap_or(message);
        }
        let hint = self.hint(decision.verdict, &message, usage, file);
        let is_shown = options.kind == CaseKind::Shown;
        let details = (decision.verdict != Verdict::AC || is_shown).then(|| {
            let stderr = program.words(&usage.stderr);
            // A crash often comes of reading the wrong stream.
            if let (Verdict::RE, Some(Err(why))) = (decision.verdict, output) {
                message += &format!("; {why}");
            }
            if decision.verdict == Verdict::TLE && usage.idle && executor.partner.is_some() {
                message += "; if both sides are waiting, flush the output after each line";
            }
            if start_of(&case.input, 3) == BYTE_ORDER_MARK {
                message += "; note that the input file starts with a byte order mark";
            }
            let [expected, found] = match &outcome.evidence {
                Some(Evidence::Diff(diff)) => diff.places,
                _ => [TOP; 2],
            };
            Box::new(Details {
                stderr: last_lines(&stderr),
                input_start: excerpt(&case.input, TOP),
                expected_start: case.answer.as_ref().map(|file| excerpt(file, expected)),
                output_start: file.map(|file| excerpt(file, found)),
                printed: None,
            })
        });
        CaseResult {
            cpu_ms: rounded(ms(usage.cpu), 3),
            wall_ms: rounded(ms(usage.wall), 3),
            memory_kib: regular.memory / KIB,
            score: decision.share * 100.0,
            hint,
            points: outcome.points.filter(|_| decision.verdict.earns_points()),
            evidence: outcome.evidence.map(Box::new),
            details,
            stderr: executor.problem.shows_stderr.then(|| program.words(&usage.stderr)),
            was_killed: usage.end == End::Signaled(libc::SIGKILL) && !usage.stopped,
            is_close_call: decision.verdict == Verdict::TLE
                && !options.stops_at_limit
                && usage.is_close_call(&limits),
            output: options.kept_output.map(|most| kept(program, usage, file, most)),
            ..CaseResult::unmeasured(&case.case.name, decision.verdict, &printable_lines(message))
        }
    }

    fn hint(
        self,
        verdict: Verdict,
        message: &str,
        usage: &Usage,
        output: Option<&File>,
    ) -> Option<String> {
        let Self { executor: Executor { problem, checker, .. }, program, case, .. } = self;
        if matches!(verdict, Verdict::AC | Verdict::JE)
            || verdict == Verdict::WA && problem.task.calls_submission()
        {
            return None;
        }
        // Any other checker has its own idea of what the answer file means.
        let compares = checker.as_ref().is_some_and(|it| !it.is_custom() && !it.is_random());
        let pair = case.answer.as_ref().zip(output).filter(|_| compares && verdict == Verdict::WA);
        // Finding the difference reads both files again, which for large ones costs more than the check.
        let is_small = |file: &File| length(file).is_ok_and(|bytes| bytes <= MIB);
        let pair = pair.filter(|(answer, output)| is_small(answer) && is_small(output));
        let difference = pair.and_then(|(answer, output)| {
            Difference::between(rewound(answer).ok()?, rewound(output).ok()?)
        });
        program.source.hint(&Symptoms {
            verdict,
            said: &format!("{message}\n{}", String::from_utf8_lossy(&usage.stderr)),
            output: &output.map(|output| start_of(output, 64 * 1024)).unwrap_or_default(),
            difference,
            uses_files: problem.task.names_files(),
        })
    }
}

impl CaseResult {
    /// For a submission that is called. What it has printed is only shown.
    pub(super) fn show_printed(&mut self, printed: &File, options: &CaseOptions) {
        let start = Some(excerpt(printed, TOP)).filter(|text| !text.is_empty());
        if let Some((stderr, start)) =
            self.stderr.as_mut().zip(start.as_ref()).filter(|_| self.details.is_none())
        {
            *stderr = format!("{start}\n{stderr}").trim_end().to_owned();
        }
        self.details.iter_mut().for_each(|details| details.printed = start.clone());
        if let Some((output, most)) = self.output.as_mut().zip(options.kept_output) {
            let room = most.saturating_sub(output.stdout.len() as u64);
            let written = length(printed).unwrap_or(0);
            let value = std::mem::replace(
                &mut output.stdout,
                start_of(printed, written.min(room) as usize),
            );
            output.returned = Some(value).filter(|value| !value.is_empty());
            output.is_truncated |= written > room;
        }
    }
}

fn kept(program: &Program, usage: &Usage, file: Option<&File>, most: u64) -> Box<RunOutput> {
    let written = file.and_then(|file| length(file).ok()).unwrap_or(0);
    let stdout = file.map(|file| start_of(file, written.min(most) as usize)).unwrap_or_default();
    let is_truncated = written > stdout.len() as u64;
    let (stderr, end) = (program.without_folder(&usage.stderr), usage.end);
    Box::new(RunOutput { stdout, is_truncated, returned: None, stderr, files: Vec::new(), end })
}
