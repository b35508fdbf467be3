//! The protocols of other systems' checkers and interactors: how each is called, and what it says.

use crate::model::{Outcome, Ruling};
use crate::problem::{Case, JuryProgram, Protocol};

pub const FEEDBACK: &str = "feedback/";
/// How testlib starts its verdict.
const TESTLIB_WORDS: [&str; 6] =
    ["ok ", "wrong ", "unexpected eof", "FAIL ", "points ", "partially correct ("];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Checker,
    Interactor,
}

/// One checker or interactor on one case.
pub struct Call<'a> {
    program: &'a JuryProgram,
    role: Role,
    case_args: &'a [String],
    max_points: f64,
    ignores_score: bool,
}

/// All that the program left, as printable text.
pub struct Feedback {
    /// Its exit code, or how it broke down.
    pub end: Result<i32, String>,
    pub stdout: String,
    pub stderr: String,
    pub judge_message: Option<String>,
    pub score: Option<String>,
    pub score_multiplier: Option<String>,
}

impl<'a> Call<'a> {
    pub const INPUT: &'static str = "input";
    pub const ANSWER: &'static str = "answer";
    /// The submission's output, or the log that a testlib interactor writes in its place.
    pub const OUTPUT: &'static str = "output";

    pub fn new(program: &'a JuryProgram, role: Role, case: &'a Case) -> Self {
        let options = case.options.as_deref();
        let case_args = options.map_or(&[][..], |options| &options.checker_args);
        let max_points =
            options.and_then(|options| options.max_points).unwrap_or(program.max_points);
        let ignores_score = options.is_some_and(|options| options.ignores_score);
        Self { program, role, case_args, max_points, ignores_score }
    }

    pub fn protocol(&self) -> Protocol {
        self.program.protocol
    }

    pub fn args(&self) -> Vec<&str> {
        let files = match self.protocol() {
            Protocol::Testlib => [Self::INPUT, Self::OUTPUT, Self::ANSWER],
            Protocol::Kattis => [Self::INPUT, Self::ANSWER, FEEDBACK],
            Protocol::Cms => [Self::INPUT, Self::ANSWER, Self::OUTPUT],
        };
        files
            .into_iter()
            .chain(self.program.args.iter().chain(self.case_args).map(String::as_str))
            .collect()
    }

    pub fn read(&self, feedback: &Feedback) -> Outcome {
        let outcome = feedback.end.clone().and_then(|code| match self.protocol() {
            Protocol::Testlib => self.read_testlib(code, &feedback.stderr),
            Protocol::Kattis => self.read_kattis(code, feedback),
            Protocol::Cms => read_cms(code, self.max_points, feedback),
        });
        outcome.unwrap_or_else(|why| {
            let role = if self.role == Role::Checker { "checker" } else { "interactor" };
            let words = [
                feedback.judge_message.as_deref().unwrap_or(""),
                &feedback.stdout,
                &feedback.stderr,
            ];
            let words =
                words.into_iter().filter(|words| !words.is_empty()).collect::<Vec<_>>().join("\n");
            let said = if words.is_empty() { "" } else { "; it said:\n" };
            Outcome::failed(format!("the {role} {why}{said}{}", shortened(&words)))
        })
    }

    fn read_testlib(&self, code: i32, stderr: &str) -> Result<Outcome, String> {
        let message = shortened(stderr);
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
                scored(points.split_whitespace().next().unwrap_or(""), self.max_points, message)
            }
            _ => Err(format!("ended with exit code {code}, which testlib does not define")),
        }
    }

    fn read_kattis(&self, code: i32, feedback: &Feedback) -> Result<Outcome, String> {
        let message = shortened(feedback.judge_message.as_ref().unwrap_or(&feedback.stderr));
        match (code, &feedback.score, &feedback.score_multiplier) {
            (42, ..) if self.ignores_score => Ok(Outcome::new(Ruling::Accepted, message)),
            (42, None, None) => Ok(Outcome::new(Ruling::Accepted, message)),
            (42, Some(points), None) => scored(points, self.max_points, message).map(not_wrong),
            (42, None, Some(share)) => scored(share, 1.0, message).map(not_wrong),
            (42, Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
            (43, ..) => Ok(Outcome::wrong(or_else(message, "rejected with no message"))),
            _ => Err(format!("ended with exit code {code}, not 42 or 43")),
        }
    }
}

/// A Kattis validator that exits with 42 has not rejected the output, even if it earns nothing.
fn not_wrong(outcome: Outcome) -> Outcome {
    match outcome.ruling {
        Ruling::Wrong => Outcome { ruling: Ruling::Partial(0.0), ..outcome },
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
    if code != 0 {
        return Err(format!("ended with exit code {code}"));
    }
    let message = match feedback.stderr.lines().next().unwrap_or("").trim() {
        "translate:success" => "the output is correct",
        "translate:wrong" => "the output is not correct",
        "translate:partial" => "the output is partly correct",
        own => own,
    };
    scored(feedback.stdout.lines().next().unwrap_or(""), max_points, shortened(message))
}

fn scored(points: &str, most: f64, message: String) -> Result<Outcome, String> {
    let Some(points) = points
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|points| (0.0..=most * (1.0 + 1e-9)).contains(points))
    else {
        let points = shortened(points.trim());
        return Err(format!("gave the score `{points}`, which is no number from 0 to {most}"));
    };
    let ruling = match points {
        _ if points >= most * (1.0 - 1e-9) => Ruling::Accepted,
        0.0 => Ruling::Wrong,
        _ => Ruling::Partial(points / most),
    };
    let plain = format!("{points} of {most} points");
    Ok(Outcome::new(
        ruling,
        if ruling == Ruling::Accepted { message } else { or_else(message, &plain) },
    ))
}

fn or_else(message: String, stand_in: &str) -> String {
    if message.is_empty() { stand_in.to_owned() } else { message }
}

fn shortened(words: &str) -> String {
    const MOST_CHARACTERS: usize = 1000;
    match words.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &words[..end]),
        None => words.to_owned(),
    }
}
