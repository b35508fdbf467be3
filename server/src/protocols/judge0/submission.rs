//! A submission as Judge0's clients send it, and the request that it stands for.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::time::Duration;

use judge::{Case, PlainRun, Request, Start, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fields::{Fault, Fields};
use super::languages::{Language, MULTI_FILE};
use crate::caps::{Caps, KIB, MIB};
use crate::protocols::base64_bytes::Base64;

/// Judge0's own defaults, in seconds and KiB.
const CPU_TIME_LIMIT: f64 = 5.0;
const MEMORY_LIMIT: u64 = 128_000;
const MAX_FILE_SIZE: u64 = 1024;
/// What a result can keep whole.
pub const MAX_MAX_FILE_SIZE: u64 = Request::MAX_KEPT_OUTPUT / KIB;
pub const MAX_UNPACKED: u64 = 16 * MIB;
pub const MAX_THREADS: u64 = 256;
pub const MAX_EXTRA_TIME: f64 = 5.0;
pub const MAX_RUNS: u64 = 20;
const MAX_WORDS_LENGTH: usize = 512;

/// Times are in seconds, and sizes in KiB.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Judge0Submission", extend("required" = ["language_id"]))]
pub struct Submission {
    /// Required, but for language 89.
    pub source_code: Option<Base64>,
    pub language_id: u64,
    pub stdin: Option<Base64>,
    pub expected_output: Option<Base64>,
    /// A zip, always in Base64.
    pub additional_files: Option<Base64>,
    pub cpu_time_limit: f64,
    pub wall_time_limit: f64,
    pub memory_limit: u64,
    pub max_file_size: u64,
    pub stack_limit: Option<u64>,
    /// It changes no status, so it is only shown back.
    pub cpu_extra_time: f64,
    /// It is only shown back.
    pub max_processes_and_or_threads: Option<u64>,
    /// It is only shown back.
    pub enable_per_process_and_thread_time_limit: bool,
    /// It is only shown back.
    pub enable_per_process_and_thread_memory_limit: bool,
    pub number_of_runs: Option<u64>,
    pub compiler_options: Option<String>,
    pub command_line_arguments: Option<String>,
    pub redirect_stderr_to_stdout: bool,
    pub callback_url: Option<String>,
}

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

    /// As in Judge0, a field of any other name is ignored.
    pub fn read(mut fields: Fields, is_base64: bool, caps: &Caps) -> Result<Self, Fault> {
        if fields.flag("enable_network")? {
            return Err(Fault::new("enable_network", "enabling network is not allowed"));
        }
        let (usual, most_memory) = (Self::with_defaults(caps), caps.max_memory_limit() / KIB);
        let cpu_time_limit = fields.limit("cpu_time_limit", caps.max_time_limit.as_secs_f64())?;
        let cpu_time_limit = cpu_time_limit.unwrap_or(usual.cpu_time_limit);
        let wall_time_limit =
            fields.limit("wall_time_limit", caps.max_idle_limit().as_secs_f64())?;
        let is_filled = |bytes: &Base64| !bytes.0.is_empty();
        Ok(Self {
            source_code: fields.bytes("source_code", is_base64)?.filter(is_filled),
            language_id: fields.parsed("language_id")?.ok_or_else(|| blank("language_id"))?,
            stdin: fields.bytes("stdin", is_base64)?,
            expected_output: fields.bytes("expected_output", is_base64)?,
            additional_files: fields.bytes("additional_files", true)?.filter(is_filled),
            cpu_time_limit,
            wall_time_limit: wall_time_limit
                .unwrap_or(default_wall_time_limit(cpu_time_limit, caps)),
            memory_limit: fields.size("memory_limit", most_memory)?.unwrap_or(usual.memory_limit),
            max_file_size: (fields.size("max_file_size", MAX_MAX_FILE_SIZE)?)
                .unwrap_or(usual.max_file_size),
            stack_limit: fields.size("stack_limit", most_memory)?,
            cpu_extra_time: fields.number("cpu_extra_time", 0.0, MAX_EXTRA_TIME)?.unwrap_or(0.0),
            max_processes_and_or_threads: fields
                .count("max_processes_and_or_threads", MAX_THREADS)?,
            enable_per_process_and_thread_time_limit: fields
                .flag("enable_per_process_and_thread_time_limit")?,
            enable_per_process_and_thread_memory_limit: fields
                .flag("enable_per_process_and_thread_memory_limit")?,
            number_of_runs: fields.count("number_of_runs", MAX_RUNS)?,
            compiler_options: fields.parsed("compiler_options")?,
            command_line_arguments: fields.parsed("command_line_arguments")?,
            redirect_stderr_to_stdout: fields.flag("redirect_stderr_to_stdout")?,
            callback_url: fields.parsed("callback_url")?,
        })
    }

    pub fn request(&self) -> Result<Request, Fault> {
        let id = self.language_id;
        let language = Language::with_id(id).ok_or_else(|| {
            Fault::new("language_id", format!("language with id {id} doesn't exist"))
        })?;
        let (mut request, mut plain) = (Request::new(language.name, ""), PlainRun::default());
        if let Some(zip) = &self.additional_files {
            request.files =
                unzip(&zip.0).map_err(|why| Fault::new("additional_files", why.to_string()))?;
        }
        match (&self.source_code, id) {
            (None, MULTI_FILE) => take_scripts(&mut request, &mut plain)?,
            (Some(_), MULTI_FILE) => return Err(Fault::new("source_code", "must be blank")),
            (None, _) => return Err(blank("source_code")),
            (Some(source), _) => {
                request.source = source.to_text();
                // The judge names a Java source after its class, which need not be `Main`.
                plain.source_name = (language.name != "java").then(|| language.source_file.into());
            }
        }
        if self.compiler_options.is_some() && !language.is_compiled() {
            let why = "setting compiler options is only allowed for compiled languages";
            return Err(Fault::new("compiler_options", why));
        }
        request.flags = words("compiler_options", &self.compiler_options)?;
        request.cases = vec![self.case()?; self.number_of_runs.unwrap_or(1) as usize];
        (request.keep_output, request.fail_fast) = (true, true);
        request.time_limit = Some(Duration::from_secs_f64(self.cpu_time_limit));
        request.idle_limit = Some(Duration::from_secs_f64(self.wall_time_limit));
        request.memory_limit = Some(self.memory_limit * KIB);
        request.output_limit = Some(self.max_file_size * KIB);
        plain.merges_stderr = self.redirect_stderr_to_stdout;
        plain.stack_limit = self.stack_limit.map(|size| size * KIB);
        request.plain_run = Some(plain);
        Ok(request)
    }

    fn case(&self) -> Result<Case, Fault> {
        let texts = self.stdin.iter().chain(&self.expected_output);
        let bytes: u64 = texts.map(|text| text.0.len() as u64).sum();
        // Each run is a case, with its own copy of them.
        if self.number_of_runs.is_some_and(|runs| runs > 1 && runs * bytes > MAX_UNPACKED) {
            let why = format!("times the input and output is over {} MiB", MAX_UNPACKED / MIB);
            return Err(Fault::new("number_of_runs", why));
        }
        let mut case = Case::new(self.stdin.as_ref().map(Base64::to_text).unwrap_or_default());
        case.expected = self.expected_output.as_ref().map(Base64::to_text);
        // Judge0 gives a `run` script no arguments.
        if self.language_id != MULTI_FILE {
            case.argv = words("command_line_arguments", &self.command_line_arguments)?;
        }
        Ok(case)
    }
}

fn blank(field: &str) -> Fault {
    Fault::new(field, "can't be blank")
}

/// The source of a multi-file program is its `run` script.
fn take_scripts(request: &mut Request, plain: &mut PlainRun) -> Result<(), Fault> {
    let script = |stem: &str| {
        let names = [format!("{stem}.sh"), stem.to_owned()];
        names.into_iter().find(|name| request.files.contains_key(name))
    };
    let run = script("run").ok_or(Fault::new("additional_files", "must hold a script `run`"))?;
    plain.start = Start::Scripts { compile: script("compile") };
    request.source = request.files.remove(&run).unwrap_or_default();
    plain.source_name = Some(run);
    Ok(())
}

/// Judge0 drops these signs, and has a shell split the rest. Here no shell sees them.
fn words(field: &str, text: &Option<String>) -> Result<Vec<String>, Fault> {
    let text = text.as_deref().unwrap_or("");
    if text.chars().count() > MAX_WORDS_LENGTH {
        let why = format!("is too long (maximum is {MAX_WORDS_LENGTH} characters)");
        return Err(Fault::new(field, why));
    }
    shell_words::split(&text.replace(['$', '&', ';', '<', '>', '|', '`'], ""))
        .map_err(|cause| Fault::new(field, cause.to_string()))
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
