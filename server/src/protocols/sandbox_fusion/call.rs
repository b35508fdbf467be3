//! A call as SandboxFusion's clients send it, and the request that it stands for.

use std::collections::BTreeMap;
use std::time::Duration;

use judge::{Case, PlainRun, Request, Start};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::long_runs::TRIAL_SECONDS;
use crate::caps::{Caps, MIB};
use crate::protocols::base64_bytes::Base64;

const MAX_FETCHED_FILES: usize = 1000;

struct Language {
    their_name: &'static str,
    name: &'static str,
    /// Theirs is a random one, so `files` may hold a `main.py`. Java's goes by its class.
    source_name: Option<&'static str>,
    start: Start,
    /// Whether its answer has a `compile_result`.
    shows_compile: bool,
}

const fn language(
    their_name: &'static str,
    name: &'static str,
    source_name: Option<&'static str>,
    start: Start,
    shows_compile: bool,
) -> Language {
    Language { their_name, name, source_name, start, shows_compile }
}

static LANGUAGES: [Language; 12] = [
    language("bash", "bash", Some("tmp_code.sh"), Start::Program, false),
    language("cpp", "cpp", Some("tmp_code.cpp"), Start::Program, true),
    language("csharp", "csharp", Some("Program.cs"), Start::Program, false),
    language("go", "go", Some("tmp_code.go"), Start::Program, true),
    language("java", "java", None, Start::JavaWithAssertions, true),
    language("junit", "java", None, Start::JUnit, true),
    language("nodejs", "javascript", Some("tmp_code.js"), Start::Program, false),
    language("pytest", "python", Some("tmp_code.py"), Start::Pytest, false),
    language("python", "python", Some("tmp_code.py"), Start::Program, false),
    language("ruby", "ruby", Some("tmp_code.rb"), Start::Program, false),
    language("rust", "rust", Some("tmp_code.rs"), Start::Program, true),
    language("typescript", "typescript", Some("tmp_code.ts"), Start::Program, false),
];

/// Other fields, such as `compile_timeout`, are ignored.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SandboxFusionCall")]
pub struct Call {
    code: String,
    pub language: String,
    stdin: Option<String>,
    /// In seconds.
    #[serde(default = "usual_timeout")]
    run_timeout: f64,
    /// In MiB. If it is not above 0, the server's cap.
    #[serde(default, rename = "memory_limit_MB")]
    memory_limit_mb: f64,
    #[serde(default)]
    files: BTreeMap<String, Option<Base64>>,
    #[serde(default)]
    fetch_files: Vec<String>,
    #[serde(default)]
    #[schemars(skip)]
    pub capped: Capped,
    /// It gets only `TRIAL_SECONDS`.
    #[serde(default)]
    #[schemars(skip)]
    pub is_trial: bool,
}

/// Which limits are the server's caps, as the call asked for more.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Capped {
    pub time: bool,
    pub memory: bool,
}

fn usual_timeout() -> f64 {
    10.0
}

impl Call {
    /// Most programs never come near a limit, so one that is too high is lowered and not refused.
    pub fn fit_to(&mut self, caps: &Caps) -> Result<(), String> {
        if self.run_timeout <= 0.0 {
            return Err("`run_timeout` must be above 0".into());
        } else if self.fetch_files.len() > MAX_FETCHED_FILES {
            return Err(format!("`fetch_files` may name {MAX_FETCHED_FILES} files"));
        }
        let (time, memory) = (caps.max_time_limit.as_secs_f64(), caps.max_memory_mib as f64);
        self.capped = Capped {
            time: self.run_timeout > time,
            memory: !(1.0..=memory).contains(&self.memory_limit_mb),
        };
        self.run_timeout = self.run_timeout.clamp(0.001, time);
        self.is_trial = self.run_timeout > 2.0 * TRIAL_SECONDS;
        self.memory_limit_mb = if self.capped.memory { memory } else { self.memory_limit_mb };
        Ok(())
    }

    fn known_language(&self) -> Result<&'static Language, String> {
        LANGUAGES.iter().find(|known| known.their_name == self.language).ok_or_else(|| {
            let names = Vec::from_iter(LANGUAGES.iter().map(|known| known.their_name)).join(", ");
            format!("this server has no language {:.40?}, only {names}", self.language)
        })
    }

    pub fn shows_compile(&self) -> bool {
        self.known_language().is_ok_and(|language| language.shows_compile)
    }

    /// For a call that `fit_to` has passed.
    pub fn request(&self) -> Result<Request, String> {
        let language = self.known_language()?;
        let mut plain = PlainRun::default();
        plain.source_name = language.source_name.map(Into::into);
        plain.start = language.start.clone();
        plain.fetch_files = self.fetch_files.clone();
        // Clients give up on a long queue, which looping programs make.
        plain.stops_at_limit = true;
        let mut request = Request::new(language.name, &*self.code);
        request.plain_run = Some(plain);
        request.cases = vec![Case::new(self.stdin.as_deref().unwrap_or(""))];
        let seconds = if self.is_trial { TRIAL_SECONDS } else { self.run_timeout };
        request.time_limit = Some(Duration::from_secs_f64(seconds));
        request.idle_limit = request.time_limit;
        request.memory_limit = Some(self.memory_limit_mb as u64 * MIB);
        // SandboxFusion writes neither a file that is null, nor one with this in its name.
        let files = self.files.iter().filter(|(name, _)| !name.contains("IGNORE_THIS_FILE"));
        let files = files.filter_map(|(name, file)| Some((name.clone(), file.as_ref()?.to_text())));
        request.files = files.collect();
        Ok(request)
    }
}
