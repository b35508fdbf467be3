//! What a caller asks to have judged. The comments here are also the descriptions in its schema.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Error, ErrorKind, PlainRun, Text, request_id};
use crate::file::without_mark;
use crate::problem::Problem;
use crate::spelling::{Size, Time, Words};
use crate::units::MIB;

/// One program, with `cases`, `tests` or a `problem`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a request: an object with `language` and `source`")]
#[non_exhaustive]
pub struct Request {
    /// Any value of the caller's own. It comes back beside the result.
    #[serde(default)]
    pub id: Value,
    /// A language's name, such as `cpp` or `python`.
    pub language: String,
    /// The program.
    pub source: Text,
    /// More files of the program, by their names within its folder.
    #[serde(default)]
    pub files: BTreeMap<String, Text>,
    /// The cases to run it on.
    #[serde(default)]
    pub cases: Vec<Case>,
    /// For `cases`: the name of the function to call, where the source is no whole program.
    pub function: Option<String>,
    /// A file of unit tests, in place of `cases`. In Python they import the source as `solution`.
    pub tests: Option<Text>,
    /// More words for the compiler, as a list or as a shell would split them.
    #[serde(default, deserialize_with = "words")]
    #[schemars(with = "Option<Words>", skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
    /// Whether to turn on the language's checks, such as sanitizers, and relax the limits for them.
    #[serde(default)]
    pub debug: bool,
    /// The ID of a stored problem, in place of `cases`.
    pub problem: Option<String>,
    /// CPU time for each case; by default the problem's, or 2 s.
    #[serde(default, deserialize_with = "time")]
    #[schemars(with = "Option<Time>", skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<Duration>,
    /// Time on the clock; by default the problem's, or three times the time limit plus 1 s.
    #[serde(default, deserialize_with = "time")]
    #[schemars(with = "Option<Time>", skip_serializing_if = "Option::is_none")]
    pub idle_limit: Option<Duration>,
    /// Peak resident memory; by default the problem's, or 256 MiB. In Rust, in bytes.
    #[serde(default, deserialize_with = "size")]
    #[schemars(with = "Option<Size>", skip_serializing_if = "Option::is_none")]
    pub memory_limit: Option<u64>,
    /// The most that it may write; by default the problem's, or 64 MiB. In Rust, in bytes.
    #[serde(default, deserialize_with = "size")]
    #[schemars(with = "Option<Size>", skip_serializing_if = "Option::is_none")]
    pub output_limit: Option<u64>,
    /// For `cases`: a built-in checker's name or table, as in problems.toml; `lines` by default, or `json` for a function.
    pub checker: Option<Value>,
    /// Whether to stop at the first failing case.
    #[serde(default)]
    pub fail_fast: bool,
    /// Whether a case with an expected output also keeps what the program wrote.
    #[serde(default)]
    pub keep_output: bool,
    /// Only in Rust: the most cases that `tests` may make.
    #[serde(skip)]
    pub max_tests: Option<usize>,
    /// Only in Rust: runs the `cases` as in a terminal.
    #[serde(skip)]
    pub plain_run: Option<PlainRun>,
}

/// One input, and what the program should print for it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a case: an object with `input` and `expected`")]
#[non_exhaustive]
pub struct Case {
    /// By default its place, from 1.
    pub name: Option<String>,
    /// Standard input.
    #[serde(default)]
    pub input: Text,
    /// With none, any output is right, and the result has it.
    pub expected: Option<Text>,
    /// For a function, in place of `input`: its arguments.
    #[schemars(with = "Option<Vec<Value>>")]
    pub args: Option<Vec<Box<RawValue>>>,
    /// For a function, in place of `expected`: the value that it is to return, which may be null.
    #[serde(default, deserialize_with = "present")]
    #[schemars(with = "Value", skip_serializing_if = "Option::is_none")]
    pub returns: Option<Box<RawValue>>,
    /// The program's arguments.
    #[serde(default)]
    pub argv: Vec<String>,
    /// The exit code that is right.
    #[serde(default)]
    pub exit_code: u8,
}

impl Request {
    /// That of a request with `cases` that gives none.
    pub const DEFAULT_TIME_LIMIT: Duration = Problem::DEFAULT_TIME_LIMIT;
    /// Likewise, in bytes.
    pub const DEFAULT_MEMORY_LIMIT: u64 = Problem::DEFAULT_MEMORY_LIMIT;
    /// The bytes of output that a judgement keeps, shared equally among the cases that keep any.
    pub const MAX_KEPT_OUTPUT: u64 = 16 * MIB;

    /// It still needs `cases`, `tests` or a `problem`.
    pub fn new(language: impl Into<String>, source: impl Into<Text>) -> Self {
        Self { language: language.into(), source: source.into(), ..Self::default() }
    }

    /// Reads one JSON object.
    pub fn from_json(json: &[u8]) -> super::Result<Self> {
        let refusal = |why| Error::new(ErrorKind::Usage, format!("cannot read the request: {why}"));
        let text =
            str::from_utf8(without_mark(json)).map_err(|_| refusal("it is not UTF-8".into()))?;
        // serde would take an array for the fields in their order.
        if text.trim_start().starts_with('[') {
            return Err(refusal(
                "it is an array; send each request as an object of its own".into(),
            ));
        }
        serde_json::from_str(text).map_err(|cause| refusal(cause.to_string()))
    }

    /// The `id` as it is written in this JSON, which need be no valid request; or null. It is exact,
    /// where the field `id` rounds a number past 64 bits.
    pub fn id_in(json: &[u8]) -> Box<RawValue> {
        request_id::find(without_mark(json)).unwrap_or(RawValue::NULL).to_owned()
    }
}

impl Case {
    /// With no expected output.
    pub fn new(input: impl Into<Text>) -> Self {
        Self { input: input.into(), ..Self::default() }
    }
}

fn time<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Duration>, D::Error> {
    Ok(Option::deserialize(json)?.map(|Time(time)| time))
}

fn size<'de, D: Deserializer<'de>>(json: D) -> Result<Option<u64>, D::Error> {
    Ok(Option::deserialize(json)?.map(|Size(size)| size))
}

fn words<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<String>, D::Error> {
    Ok(Option::<Words>::deserialize(json)?.unwrap_or_default().0)
}

fn present<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Box<RawValue>>, D::Error> {
    Box::deserialize(json).map(Some)
}
