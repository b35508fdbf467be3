//! The judge's errors, as callers and JSON see them.

use schemars::JsonSchema;
use serde::Serialize;

use crate::error::Error as Inner;
use crate::printable::printable_lines;

/// With the judge's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a request could not be judged. A program that fails is no error: it gets a verdict.
#[derive(Clone, Debug, thiserror::Error, Serialize, JsonSchema)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// What happened, and what to do.
    pub message: String,
}

/// Whose fault an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The caller's: the request is wrong.
    Usage,
    /// The setter's: problems.toml, the test data or a checker.
    Problem,
    /// The installation's: a compiler or a runtime is missing or broken.
    Toolchain,
    /// The judge's or the machine's. Another try may work.
    Judge,
    /// Nobody's: the caller cancelled the work.
    Cancelled,
}

impl Error {
    /// Control characters in `message` become escapes.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: printable_lines(message.into()) }
    }

    pub(crate) fn into_inner(self) -> Inner {
        match self.kind {
            ErrorKind::Usage => Inner::Usage(self.message),
            ErrorKind::Problem => Inner::Problem(self.message),
            ErrorKind::Toolchain => Inner::Toolchain(self.message),
            ErrorKind::Judge => Inner::Judge(self.message),
            ErrorKind::Cancelled => Inner::Cancelled,
        }
    }
}

#[doc(hidden)]
impl From<Inner> for Error {
    fn from(error: Inner) -> Self {
        let kind = match error {
            Inner::Usage(_) | Inner::Submission(_) => ErrorKind::Usage,
            Inner::Problem(_) => ErrorKind::Problem,
            Inner::Toolchain(_) => ErrorKind::Toolchain,
            Inner::Judge(_) => ErrorKind::Judge,
            Inner::Cancelled => ErrorKind::Cancelled,
        };
        Self::new(kind, error.to_string())
    }
}
