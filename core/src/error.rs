//! Why the judge could not do its job. A contestant's failure is a `Verdict`, never an `Error`.

use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// By whose fault it is.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A flag or a request is wrong, or names a file that cannot be read.
    #[error("{0}")]
    Usage(String),
    /// The setter's: a manifest, a package, test data or one of the problem's own programs.
    #[error("{0}")]
    Problem(String),
    /// A source cannot be taken for a program at all.
    #[error("{0}")]
    Submission(String),
    /// A compiler or a runtime is missing or broken.
    #[error("{0}")]
    Toolchain(String),
    /// The judge, the sandbox or a checker failed.
    #[error("{0}")]
    Judge(String),
    /// The caller asked the work to stop.
    #[error("the work was cancelled")]
    Cancelled,
}

/// A command's exit code. Where several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Passed = 0,
    /// A solution is not accepted or not as declared, or a file is stale.
    Failed = 1,
    BadInput = 2,
    JudgeFailed = 3,
}

impl Exit {
    pub fn of(has_judge_failed: bool, has_solution_failed: bool) -> Self {
        match (has_judge_failed, has_solution_failed) {
            (true, _) => Self::JudgeFailed,
            (_, true) => Self::Failed,
            _ => Self::Passed,
        }
    }
}

impl Error {
    pub fn exit(&self) -> Exit {
        match self {
            Self::Judge(_) | Self::Cancelled => Exit::JudgeFailed,
            _ => Exit::BadInput,
        }
    }

    /// As JSON names it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Usage(_) => "usage",
            Self::Problem(_) => "problem",
            Self::Submission(_) => "submission",
            Self::Toolchain(_) => "toolchain",
            Self::Judge(_) => "judge",
            Self::Cancelled => "cancelled",
        }
    }
}

pub trait Context<T> {
    /// A file that the user named cannot be read.
    fn reading(self, path: &Path) -> Result<T>;
    /// The judge failed to do `what`, a phrase that follows "cannot".
    fn trying_to(self, what: impl Display) -> Result<T>;
    /// The judge failed to write a file.
    fn writing(self, path: &Path) -> Result<T>;
    /// What the user wrote at `place`, such as a file's line or a key, is wrong.
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Usage(format!("cannot read {}: {cause}", path.display())))
    }

    fn trying_to(self, what: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Judge(format!("cannot {what}: {cause}")))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.trying_to(format_args!("write {}", path.display()))
    }

    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Usage(format!("{place}: {cause}")))
    }
}

pub trait Blame {
    /// Code that reads a file does not know whose it is, and says `Usage`. Its caller knows.
    fn blaming(self, owner: impl FnOnce(String) -> Error) -> Self;
}

impl<T> Blame for Result<T> {
    fn blaming(self, owner: impl FnOnce(String) -> Error) -> Self {
        self.map_err(|error| if let Error::Usage(why) = error { owner(why) } else { error })
    }
}

/// Turns a panic into the judge's failure, so that one fault of its own does not end other work.
pub fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::Judge("the judge crashed; its standard error says where".into()))
    })
}

/// Returns an error with a formatted message: `Usage`, or the kind named, as in `refuse!(Problem: "…")`.
#[macro_export]
macro_rules! refuse {
    ($kind:ident: $($message:tt)*) => {
        return Err($crate::error::Error::$kind(format!($($message)*)))
    };
    ($($message:tt)*) => {
        return Err($crate::error::Error::Usage(format!($($message)*)))
    };
}
pub use refuse;

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let likeness = |name: &'a str| (strsim::jaro_winkler(&word, &name.to_lowercase()), name);
    let best = candidates.into_iter().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(likeness, _)| *likeness > 0.7).map(|(_, name)| name)
}

/// "did you mean `x`?", or the whole choice where nothing is near.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(word, candidates.clone()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if candidates.clone().into_iter().next().is_none() => "there are none".into(),
        None => format!("choose from: {}", candidates.into_iter().collect::<Vec<_>>().join(", ")),
    }
}

/// The first ten messages, so that a flood of them buries nothing. `rest` words the count left out.
pub fn first_few(
    mut messages: impl Iterator<Item = String>,
    rest: impl Fn(usize) -> String,
) -> Vec<String> {
    let mut shown: Vec<String> = messages.by_ref().take(10).collect();
    shown.extend(Some(messages.count()).filter(|more| *more > 0).map(rest));
    shown
}

/// Fails with the first few `complaints`, if there are any, and then the `cure`.
pub fn require_none(complaints: impl Iterator<Item = String>, cure: &str) -> Result<()> {
    let shown = first_few(complaints, |more| format!("… and {more} more")).join("\n");
    if shown.is_empty() { Ok(()) } else { refuse!("{shown}\n{cure}") }
}
