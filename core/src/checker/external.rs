//! The protocols of other systems' checkers and interactors: how each is called, and what it says.

use std::fs::File;
use std::ops::RangeInclusive;
use std::os::unix::fs::FileExt;

use super::{Checker, CheckerKind, Finished, Invocation, OpenCase, Runner};
use crate::error::Result;
use crate::file::{length, past_mark, rewound, start_of};
use crate::model::{Checking, JuryProgram, Outcome, Protocol, Ruling, ScoreFile};
use crate::printable::{printable_lines, shortened};

const FEEDBACK: &str = "feedback/";
/// How testlib starts its verdict.
const TESTLIB_WORDS: [&str; 6] =
    ["ok ", "wrong ", "unexpected eof", "FAIL ", "points ", "partially correct ("];

pub const TESTLIB: CheckerKind =
    kind(Protocol::Testlib, "A program called as `check INPUT OUTPUT ANSWER`.");
pub const KATTIS: CheckerKind =
    kind(Protocol::Kattis, "A program called as `check INPUT ANSWER FEEDBACK_DIR/ < OUTPUT`.");
pub const CMS: CheckerKind =
    kind(Protocol::Cms, "A program called as `check INPUT ANSWER OUTPUT`.");

const fn kind(protocol: Protocol, about: &'static str) -> CheckerKind {
    CheckerKind {
        name: protocol.kind(),
        about,
        keys: &["source", "args", "max_points"],
        make: |spec| Box::new(spec.program().expect("its kind has a protocol")),
    }
}

impl Checker for JuryProgram {
    fn check(&self, case: &OpenCase, output: &File, runner: &dyn Runner) -> Result<Outcome> {
        let call = Call::new(self, Role::Checker, case);
        call.outcome(runner.run(&call.invocation(Some(output))?)?)
    }

    fn is_custom(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Checker,
    Interactor,
    /// Of task-maker.
    Controller,
}

/// One checker or interactor on one case.
pub struct Call<'a> {
    program: &'a JuryProgram,
    role: Role,
    case: &'a OpenCase<'a>,
    max_points: f64,
    checking: &'a Checking,
}

/// All that the program left, as printable text.
struct Feedback {
    /// Its exit code, or how it broke down.
    end: Result<i32, String>,
    stdout: String,
    stderr: String,
    judge_message: Option<String>,
    score: Option<String>,
    score_multiplier: Option<String>,
}

impl<'a> Call<'a> {
    const INPUT: &'static str = "input";
    const ANSWER: &'static str = "answer";
    /// The submission's output, or the log that a testlib interactor writes in its place.
    pub const OUTPUT: &'static str = "output";

    pub fn new(program: &'a JuryProgram, role: Role, case: &'a OpenCase<'a>) -> Self {
        let checking = &case.case.options.checking;
        let max_points = checking.max_points.unwrap_or(program.max_points);
        Self { program, role, case, max_points, checking }
    }

    /// `output` is what a checker is to judge.
    pub fn invocation(&self, output: Option<&'a File>) -> Result<Invocation<'a>> {
        let is_kattis = self.program.protocol == Protocol::Kattis;
        let answer = self.case.answer.as_ref().map(past_mark).transpose()?;
        let mut files =
            vec![(Self::INPUT, Some(rewound(&self.case.input)?)), (Self::ANSWER, answer)];
        let mut stdin = output.map(rewound).transpose()?;
        if !is_kattis && stdin.is_some() {
            files.push((Self::OUTPUT, stdin.take()));
        }
        Ok(Invocation { args: self.args(), files, folder: is_kattis.then_some(FEEDBACK), stdin })
    }

    /// How a Kattis static validator is called on a submission's `files`.
    pub fn review<'b>(
        &'b self,
        language: &'b str,
        entry_point: &'b str,
        files: Vec<(&'b str, Option<&'b File>)>,
    ) -> Invocation<'b> {
        let code = if matches!(language, "python" | "pypy") { "python3" } else { language };
        let mut args: Vec<&str> = self.args();
        args.splice(..2, [code, entry_point]);
        Invocation { args, files, folder: Some(FEEDBACK), ..Invocation::default() }
    }

    /// What the program ruled.
    pub fn outcome(&self, finished: Finished) -> Result<Outcome> {
        let text = |file: File| printable_lines(start_of(&file, 4096));
        let left = |name: &str| match self.program.protocol {
            Protocol::Kattis => (finished.take)(&format!("{FEEDBACK}{name}")),
            _ => Ok(None),
        };
        Ok(self.read(&Feedback {
            judge_message: left("judgemessage.txt")?.map(both_ends),
            score: left("score.txt")?.map(text),
            score_multiplier: left("score_multiplier.txt")?.map(text),
            end: finished.end,
            stdout: finished.stdout.map(text).unwrap_or_default(),
            stderr: finished.stderr,
        }))
    }

    fn args(&self) -> Vec<&'a str> {
        let files = match self.program.protocol {
            Protocol::Testlib => [Self::INPUT, Self::OUTPUT, Self::ANSWER],
            Protocol::Kattis => [Self::INPUT, Self::ANSWER, FEEDBACK],
            Protocol::Cms => [Self::INPUT, Self::ANSWER, Self::OUTPUT],
        };
        files
            .into_iter()
            .chain(self.program.args.iter().chain(self.case.checker_args()).map(String::as_str))
            .collect()
    }

    fn read(&self, feedback: &Feedback) -> Outcome {
        let outcome = feedback.end.clone().and_then(|code| match self.program.protocol {
            Protocol::Testlib => self.read_testlib(code, &feedback.stderr),
            Protocol::Kattis => self.read_kattis(code, feedback),
            Protocol::Cms if self.role == Role::Controller => read_controller(code, feedback),
            Protocol::Cms => read_cms(code, self.max_points, feedback),
        });
        outcome.unwrap_or_else(|why| {
            let role = match (self.role, self.program.protocol) {
                (Role::Checker, _) => "checker",
                (Role::Controller, _) => "controller",
                (Role::Interactor, Protocol::Cms) => "manager",
                (Role::Interactor, _) => "interactor",
            };
            let streams = [&feedback.stdout, &feedback.stderr];
            let words = feedback.judge_message.iter().chain(streams).filter(|own| !own.is_empty());
            let words = Vec::from_iter(words.cloned()).join("\n");
            let said = if words.is_empty() { "" } else { "; it said:\n" };
            Outcome::failed(format!("the {role} {why}{said}{}", brief(&words)))
        })
    }

    fn read_testlib(&self, code: i32, stderr: &str) -> Result<Outcome, String> {
        let message = brief(stderr);
        // The checker's own debugging may come first.
        let is_verdict = |line: &&str| TESTLIB_WORDS.iter().any(|word| line.starts_with(word));
        let verdict = stderr.lines().find(is_verdict);
        let after = |word: &str| verdict?.strip_prefix(word);
        // `_pc(n)` exits with n, or n + 50 in one build, so only its words tell it from a verdict.
        if let Some(rest) = after("partially correct (") {
            return scored(rest.split(')').next().unwrap_or(""), 100.0, message);
        }
        match code {
            0 => Ok(Outcome::new(Ruling::Accepted, message)),
            1 | 2 if verdict.is_none() && stderr.lines().any(shows_a_crash) => {
                Err("crashed".into())
            }
            1 | 2 | 4 | 8 => Ok(Outcome::wrong(or_else(message, "rejected with no message"))),
            3 => Err("reported its own failure (exit code 3)".into()),
            7 => {
                let points =
                    after("points ").ok_or("exited with 7, but did not start with `points X`")?;
                let points = points.split_whitespace().next().unwrap_or("");
                match self.checking.score_file {
                    ScoreFile::Free => self.free_points(points, message).map(wrong_if_nothing),
                    _ => scored(points, self.max_points, message),
                }
            }
            _ => Err(format!("ended with exit code {code}, which testlib does not define")),
        }
    }

    fn read_kattis(&self, code: i32, feedback: &Feedback) -> Result<Outcome, String> {
        use ScoreFile::{Bounded, Forbidden, Free, Lenient, Share, Unbounded};
        let message = feedback.judge_message.clone().unwrap_or_else(|| brief(&feedback.stderr));
        let (points, share) = (feedback.score.as_deref(), feedback.score_multiplier.as_deref());
        let file = points.map(|_| "score.txt").or(share.map(|_| "score_multiplier.txt"));
        let file = file.filter(|_| !self.checking.ignores_score);
        match (code, self.checking.score_file, file) {
            (43, Bounded | Share | Unbounded | Forbidden, Some(file)) => {
                Err(format!("rejected the output, but wrote {file}"))
            }
            (43, ..) => Ok(Outcome::wrong(or_else(message, "rejected with no message"))),
            (42, Unbounded, None) => {
                Err("wrote no score.txt, which an unbounded score needs".into())
            }
            (42, _, None) => Ok(Outcome::new(Ruling::Accepted, message)),
            (42, Forbidden, Some(file)) => {
                Err(format!("wrote {file}, which the format forbids in a pass-fail group"))
            }
            (42, rule, _) => match (points, share, rule) {
                (Some(_), Some(_), _) => {
                    Err("wrote both score.txt and score_multiplier.txt".into())
                }
                (Some(points), _, Free | Unbounded) => self.free_points(points, message),
                (Some(points), _, Lenient | Bounded) => {
                    scored(points, self.max_points, message).map(not_wrong)
                }
                (None, _, Unbounded) => {
                    Err("wrote score_multiplier.txt, but an unbounded score needs score.txt".into())
                }
                _ => scored(points.or(share).unwrap_or(""), 1.0, message).map(not_wrong),
            },
            _ => Err(format!("ended with exit code {code}, not 42 or 43")),
        }
    }

    /// Points that are no share of anything. They are partial only if the case has a known most.
    fn free_points(&self, written: &str, message: String) -> Result<Outcome, String> {
        let least = if self.checking.score_file == ScoreFile::Unbounded { 0.0 } else { -1e18 };
        let kind = if least == 0.0 { "number from 0" } else { "number" };
        let points = score_within(written, least..=1e18, kind)?;
        let most = self.checking.max_points;
        let outcome = match most.filter(|most| *most > 0.0 && points < most * (1.0 - 1e-9)) {
            Some(most) => Outcome::new(
                Ruling::Partial(points.max(0.0) / most),
                or_else(message, &format!("{points} of {most} points")),
            ),
            None => Outcome::new(Ruling::Accepted, message),
        };
        Ok(Outcome { points: Some(points), ..outcome })
    }
}

/// The start and the end of a long message: a validator that logs as it goes gives its reason last.
fn both_ends(file: File) -> String {
    const HALF: usize = 1000;
    let size = length(&file).unwrap_or(0);
    if size <= 2 * HALF as u64 {
        return printable_lines(start_of(&file, 2 * HALF));
    }
    let mut end = [0; HALF];
    _ = file.read_exact_at(&mut end, size - HALF as u64);
    format!("{}\n…\n{}", printable_lines(start_of(&file, HALF)), printable_lines(end))
}

/// A Kattis validator that exits with 42 has not rejected the output, even if it earns nothing.
fn not_wrong(outcome: Outcome) -> Outcome {
    match outcome.ruling {
        Ruling::Wrong => Outcome { ruling: Ruling::Partial(0.0), ..outcome },
        _ => outcome,
    }
}

fn wrong_if_nothing(outcome: Outcome) -> Outcome {
    match outcome.ruling {
        Ruling::Partial(0.0) => Outcome { ruling: Ruling::Wrong, ..outcome },
        _ => outcome,
    }
}

/// Python, Java, Node and Ruby exit with 1 when they crash, and Go with 2: testlib's codes for WA.
fn shows_a_crash(line: &str) -> bool {
    ["Traceback (most recent call last):", "Exception in thread ", "Node.js v", "goroutine 1 ["]
        .iter()
        .any(|start| line.starts_with(start))
        || (line.contains(".rb:") && line.contains(":in "))
}

fn read_cms(code: i32, max_points: f64, feedback: &Feedback) -> Result<Outcome, String> {
    let [score, message] =
        [&feedback.stdout, &feedback.stderr].map(|text| text.lines().next().unwrap_or(""));
    cms_outcome(code, score, max_points, message)
}

/// It says all on standard error, as its standard output goes to the judge.
fn read_controller(code: i32, feedback: &Feedback) -> Result<Outcome, String> {
    let last = |name: &str| feedback.stderr.lines().rev().find_map(|line| line.strip_prefix(name));
    let score = last("SCORE: ");
    if code == 0 && score.is_none() {
        return Err("printed no line `SCORE: X` on standard error".into());
    }
    cms_outcome(code, score.unwrap_or(""), 1.0, last("USER_MESSAGE: ").unwrap_or(""))
}

fn cms_outcome(code: i32, score: &str, most: f64, message: &str) -> Result<Outcome, String> {
    if code != 0 {
        return Err(format!("ended with exit code {code}"));
    }
    let message = match message.trim() {
        "translate:success" => "the output is correct",
        "translate:wrong" => "the output is not correct",
        "translate:partial" => "the output is partly correct",
        own => own,
    };
    scored(score, most, brief(message))
}

fn score_within(written: &str, range: RangeInclusive<f64>, kind: &str) -> Result<f64, String> {
    let points = written.trim().parse().ok().filter(|points| range.contains(points));
    points.ok_or_else(|| format!("gave the score `{}`, which is no {kind}", brief(written.trim())))
}

fn scored(written: &str, most: f64, message: String) -> Result<Outcome, String> {
    let kind = format!("number from 0 to {most}");
    let points = score_within(written, 0.0..=most * (1.0 + 1e-9), &kind)?;
    let ruling = match points {
        _ if points >= most * (1.0 - 1e-9) => Ruling::Accepted,
        0.0 => Ruling::Wrong,
        _ => Ruling::Partial(points / most),
    };
    let plain = format!("{points} of {most} points");
    let message = if ruling == Ruling::Accepted { message } else { or_else(message, &plain) };
    Ok(Outcome::new(ruling, message))
}

fn or_else(message: String, stand_in: &str) -> String {
    if message.is_empty() { stand_in.to_owned() } else { message }
}

fn brief(words: &str) -> String {
    shortened(words, 1000)
}
