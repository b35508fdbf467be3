//! A submission as Judge0's clients send it, and the request that it stands for.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::str::FromStr;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};
use judge::{Case, Request, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::information::language_of;
use crate::caps::{Caps, KIB, MIB};

/// Judge0's own defaults, in seconds and KiB.
const CPU_TIME_LIMIT: f64 = 5.0;
const MEMORY_LIMIT: u64 = 128_000;
const MAX_FILE_SIZE: u64 = 1024;
/// What a result can keep whole.
pub const MAX_MAX_FILE_SIZE: u64 = Request::MAX_KEPT_OUTPUT / KIB;
pub const MAX_UNPACKED: u64 = 16 * MIB;
pub const MAX_THREADS: u64 = 256;

/// Bytes, which JSON holds in Base64.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(description = "Text, or Base64 under `base64_encoded=true`.")]
pub struct Base64(pub Vec<u8>);

/// Times are in seconds, and sizes in KiB.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Judge0Submission", extend("required" = ["source_code", "language_id"]))]
pub struct Submission {
    pub source_code: Base64,
    pub language_id: u64,
    pub stdin: Option<Base64>,
    pub expected_output: Option<Base64>,
    /// A zip, always in Base64.
    pub additional_files: Option<Base64>,
    pub cpu_time_limit: f64,
    pub wall_time_limit: f64,
    pub memory_limit: u64,
    pub max_file_size: u64,
    pub callback_url: Option<String>,
}

/// Why a field is refused.
#[derive(Debug)]
pub struct Fault {
    field: String,
    why: String,
}

/// The fields that have not been read yet.
struct Fields(Map<String, Value>);

impl Submission {
    /// With the limits of one that names none.
    pub fn with_defaults(caps: &Caps) -> Self {
        let cpu_time_limit = CPU_TIME_LIMIT.min(caps.max_time_limit.as_secs_f64());
        Self {
            cpu_time_limit,
            wall_time_limit: default_wall_time_limit(cpu_time_limit, caps),
            memory_limit: MEMORY_LIMIT.min(caps.max_memory_limit() / KIB),
            max_file_size: MAX_FILE_SIZE,
            ..Self::default()
        }
    }

    pub fn read(fields: Value, is_base64: bool, caps: &Caps) -> Result<Self, Fault> {
        let Value::Object(fields) = fields else {
            return Err(Fault::new("submission", "must be an object"));
        };
        let (mut fields, usual) = (Fields(fields), Self::with_defaults(caps));
        let missing = |field| Fault::new(field, "can't be blank");
        let most_time = caps.max_time_limit.as_secs_f64();
        let cpu_time_limit =
            fields.limit("cpu_time_limit", most_time)?.unwrap_or(usual.cpu_time_limit);
        let submission = Self {
            source_code: (fields.bytes("source_code", is_base64)?)
                .filter(|source| !source.0.is_empty())
                .ok_or_else(|| missing("source_code"))?,
            language_id: fields.parsed("language_id")?.ok_or_else(|| missing("language_id"))?,
            stdin: fields.bytes("stdin", is_base64)?,
            expected_output: fields.bytes("expected_output", is_base64)?,
            additional_files: fields
                .bytes("additional_files", true)?
                .filter(|zip| !zip.0.is_empty()),
            cpu_time_limit,
            wall_time_limit: (fields
                .limit("wall_time_limit", caps.max_idle_limit().as_secs_f64())?)
            .unwrap_or(default_wall_time_limit(cpu_time_limit, caps)),
            memory_limit: (fields.size("memory_limit", caps.max_memory_limit() / KIB)?)
                .unwrap_or(usual.memory_limit),
            max_file_size: (fields.size("max_file_size", MAX_MAX_FILE_SIZE)?)
                .unwrap_or(usual.max_file_size),
            callback_url: fields.parsed("callback_url")?,
        };
        fields.refuse_the_rest(submission.memory_limit)?;
        Ok(submission)
    }

    pub fn request(&self) -> Result<Request, Fault> {
        let id = self.language_id;
        let language = language_of(id).ok_or_else(|| {
            Fault::new("language_id", format!("language with id {id} doesn't exist"))
        })?;
        let text = |bytes: &Base64| Text::from(bytes.0.clone());
        let mut case = Case::new(self.stdin.as_ref().map(text).unwrap_or_default());
        case.expected = self.expected_output.as_ref().map(text);
        let mut request = Request::new(language, text(&self.source_code));
        request.cases = vec![case];
        request.keep_output = true;
        request.time_limit = Some(Duration::from_secs_f64(self.cpu_time_limit));
        request.idle_limit = Some(Duration::from_secs_f64(self.wall_time_limit));
        request.memory_limit = Some(self.memory_limit * KIB);
        request.output_limit = Some(self.max_file_size * KIB);
        if let Some(zip) = &self.additional_files {
            request.files =
                unzip(&zip.0).map_err(|why| Fault::new("additional_files", why.to_string()))?;
        }
        Ok(request)
    }
}

/// Judge0's 10 s, or more for a program that may compute for longer.
fn default_wall_time_limit(cpu_time_limit: f64, caps: &Caps) -> f64 {
    (2.0 * cpu_time_limit.max(CPU_TIME_LIMIT)).min(caps.max_idle_limit().as_secs_f64())
}

fn unzip(zip: &[u8]) -> anyhow::Result<BTreeMap<String, Text>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(zip))?;
    let (mut files, mut room) = (BTreeMap::new(), MAX_UNPACKED);
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = entry.name()?.to_string();
        anyhow::ensure!(!entry.is_symlink(), "{name:?} is a link");
        if entry.is_file() {
            let mut content = Vec::new();
            let length = entry.take(room + 1).read_to_end(&mut content)? as u64;
            anyhow::ensure!(length <= room, "it unpacks to over {} MiB", MAX_UNPACKED / MIB);
            room -= length;
            files.insert(name, content.into());
        }
    }
    Ok(files)
}

impl Fields {
    /// Clients send numbers and booleans as strings too, and an unused field as `null` or `""`.
    fn parsed<T: FromStr>(&mut self, field: &str) -> Result<Option<T>, Fault> {
        let text = match self.0.remove(field) {
            None | Some(Value::Null) => return Ok(None),
            Some(Value::String(text)) if text.trim().is_empty() => return Ok(None),
            Some(Value::String(text)) => text,
            Some(other) => other.to_string(),
        };
        let parsed = text.trim().parse();
        parsed.map(Some).map_err(|_| Fault::new(field, format!("cannot be {text:.40}")))
    }

    fn limit(&mut self, field: &str, cap: f64) -> Result<Option<f64>, Fault> {
        match self.parsed::<f64>(field)? {
            Some(limit) if !(limit > 0.0 && limit <= cap) => Err(Fault::new(
                field,
                format!("must be greater than 0, and less than or equal to {cap}"),
            )),
            limit => Ok(limit),
        }
    }

    fn size(&mut self, field: &str, cap: u64) -> Result<Option<u64>, Fault> {
        Ok(self.limit(field, cap as f64)?.map(|size| size.ceil() as u64))
    }

    fn bytes(&mut self, field: &str, is_base64: bool) -> Result<Option<Base64>, Fault> {
        let text = match self.0.remove(field) {
            None | Some(Value::Null) => return Ok(None),
            Some(Value::String(text)) => text,
            Some(Value::Number(number)) => number.to_string(),
            Some(_) => return Err(Fault::new(field, "must be a string")),
        };
        let bytes = if is_base64 { text.try_into() } else { Ok(Base64(text.into())) };
        bytes.map(Some).map_err(|cause| Fault::new(field, format!("is not Base64: {cause}")))
    }

    /// A field that the judge cannot set may only ask for what happens anyway.
    fn refuse_the_rest(mut self, memory_limit: u64) -> Result<(), Fault> {
        self.only("enable_network", |on: bool| !on, "a program never has a network")?;
        self.only("redirect_stderr_to_stdout", |on: bool| !on, "the two are kept apart")?;
        self.only("number_of_runs", |runs: u64| runs == 1, "a program runs once")?;
        self.only(
            "cpu_extra_time",
            |time: f64| time == 0.0,
            "the judge sets how far a program runs past its limit",
        )?;
        let is_whole_memory = |stack: f64| stack >= memory_limit as f64;
        self.only("stack_limit", is_whole_memory, "the stack may take all of memory_limit")?;
        let why = format!("a program has one process, and up to {MAX_THREADS} threads");
        self.only("max_processes_and_or_threads", |count: u64| count == MAX_THREADS, &why)?;
        self.only(
            "compiler_options",
            |_: String| false,
            "problems.toml sets the compiler's flags",
        )?;
        self.only("command_line_arguments", |_: String| false, "a program gets no arguments")?;
        // With one process, its limits and those of all processes together are the same.
        self.parsed::<bool>("enable_per_process_and_thread_time_limit")?;
        self.parsed::<bool>("enable_per_process_and_thread_memory_limit")?;
        match self.0.keys().next() {
            Some(field) => Err(Fault::new(field, "is not a field of a submission")),
            None => Ok(()),
        }
    }

    fn only<T: FromStr>(
        &mut self,
        field: &str,
        is_what_happens: impl Fn(T) -> bool,
        why: &str,
    ) -> Result<(), Fault> {
        match self.parsed(field)?.is_none_or(is_what_happens) {
            true => Ok(()),
            false => Err(Fault::new(field, format!("is not supported: {why}; leave it out"))),
        }
    }
}

impl Fault {
    pub fn new(field: &str, why: impl Into<String>) -> Self {
        // Either may quote the request, and a refusal has no share of the server's memory.
        Self { field: format!("{field:.100}"), why: format!("{:.300}", why.into()) }
    }

    pub fn to_json(&self) -> Value {
        json!({ &self.field: [self.why] })
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.field, self.why)
    }
}

impl TryFrom<String> for Base64 {
    type Error = base64::DecodeError;
    /// Many encoders break their lines.
    fn try_from(mut text: String) -> Result<Self, Self::Error> {
        text.retain(|letter| !letter.is_ascii_whitespace());
        STANDARD_PAD_INDIFFERENT.decode(text).map(Self)
    }
}

impl From<Base64> for String {
    fn from(bytes: Base64) -> Self {
        STANDARD.encode(bytes.0)
    }
}
