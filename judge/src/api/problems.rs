//! The problems.toml in use, and the problem and the source that a request stands for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Request, inline};
use crate::error::{Context, Result, refuse, suggest};
use crate::formats::{Draft, Manifest};
use crate::language::{Languages, Source};
use crate::units::{KIB, parse_size_limit, parse_time_limit};

/// The problems of a problems.toml, and its languages. The default has no problems, and the
/// built-in languages.
///
/// A problem's cases are listed when it is first used. Their files are read each time.
pub struct Problems {
    manifest: Option<Manifest>,
    pub(super) languages: Languages,
    loaded: Mutex<HashMap<String, Arc<Draft>>>,
}

/// What a contestant may know of a stored problem.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Problem {
    /// What a request calls it.
    pub id: String,
    /// Its name for people.
    pub title: String,
    /// Before any language's allowance.
    pub time_limit_ms: f64,
    /// Likewise.
    pub memory_limit_kib: u64,
    /// Samples and secret cases together.
    pub case_count: usize,
}

impl Default for Problems {
    fn default() -> Self {
        Self { manifest: None, languages: Languages::built_in(), loaded: Mutex::default() }
    }
}

impl Problems {
    /// Reads the problems.toml in `folder`.
    pub fn load(folder: impl AsRef<Path>) -> super::Result<Self> {
        let path = folder.as_ref().join(Manifest::FILE_NAME);
        Self::of(Manifest::read(std::path::absolute(&path).reading(&path)?, |_| true)?)
    }

    /// Reads the nearest problems.toml from the current folder upward, if there is one.
    pub fn find() -> super::Result<Self> {
        Manifest::find()?.map_or_else(|| Ok(Self::default()), |found| Self::load(found.resolve("")))
    }

    fn of(manifest: Manifest) -> super::Result<Self> {
        let languages = manifest.languages()?;
        Ok(Self { manifest: Some(manifest), languages, loaded: Mutex::default() })
    }

    /// All of them, in the file's order, or what is wrong with the first that is faulty.
    pub fn list(&self) -> super::Result<Vec<Problem>> {
        let summary = |id| {
            let problem = &self.stored(id)?.problem;
            Ok(Problem {
                id: problem.id.clone(),
                title: problem.title.clone(),
                time_limit_ms: problem.time_limit.as_secs_f64() * 1000.0,
                memory_limit_kib: problem.memory_limit / KIB,
                case_count: problem.cases.len(),
            })
        };
        self.ids().map(summary).collect()
    }

    /// Finds what is wrong with a request without running anything, so it needs no engine.
    pub fn validate(&self, request: &Request) -> super::Result<()> {
        Ok(self.resolve(request).map(drop)?)
    }

    /// The files of a request's own cases are yet to be written.
    pub(super) fn resolve(&self, request: &Request) -> Result<(Draft, Source)> {
        let mut draft = match (&request.problem, !request.cases.is_empty(), request.tests.is_some())
        {
            (None, true, false) | (None, false, true) => {
                inline::draft(request, self.languages.clone())?
            }
            (Some(_), ..) if request.checker.is_some() => {
                refuse!("a stored problem has its own checker; leave `checker` out")
            }
            (Some(_), ..) if request.function.is_some() => {
                refuse!(
                    "a stored problem says itself whether it is a function; leave `function` out"
                )
            }
            (Some(id), false, false) => Draft::clone(&*self.stored(id)?),
            _ => refuse!(
                "a request needs either `cases` or `problem` or `tests`, and only one of them"
            ),
        };
        if draft.problem.takes_outputs() {
            refuse!(
                "{} takes outputs, and a request is a program; use `judge run`",
                draft.problem.id
            );
        }
        set_limits(&mut draft, request)?;
        let files = request.files.iter().map(|(name, text)| (name.as_str(), &text.0[..]));
        if request.flags.iter().any(|word| word.contains('\0'))
            || request.flags.join(" ").len() > 4096
        {
            refuse!("`flags` may have 4 KiB, and no NUL");
        }
        let language = draft.problem.languages.named(&request.language)?;
        let language = &language.with_options(request.debug, &request.flags)?;
        let mut source = Source::given(language, &request.source.0, files)?;
        // A stored problem says itself what is in the working folder.
        if request.problem.is_none() {
            source.bring_data_files();
        }
        Ok((draft, source))
    }

    fn ids(&self) -> impl Iterator<Item = &str> + Clone {
        self.manifest.iter().flat_map(Manifest::ids)
    }

    fn stored(&self, id: &str) -> Result<Arc<Draft>> {
        if let Some(known) = self.loaded.lock().unwrap().get(id) {
            return Ok(known.clone());
        }
        let Some(manifest) = self.manifest.as_ref().filter(|manifest| manifest.lists(id)) else {
            refuse!("there is no problem `{id}`; {}", suggest(id, self.ids()));
        };
        let problem = Arc::new(manifest.problem(id, false)?);
        problem.require_complete()?;
        self.loaded.lock().unwrap().insert(id.to_owned(), problem.clone());
        Ok(problem)
    }
}

/// A caller in Rust gives plain numbers, which are held to the same bounds as a flag's.
fn set_limits(draft: &mut Draft, request: &Request) -> Result<()> {
    let time = |key: &str, time: Option<std::time::Duration>| {
        let parsed = time.map(|time| parse_time_limit(&format!("{}s", time.as_secs_f64())));
        parsed.transpose().at(key)
    };
    let size = |key: &str, size: Option<u64>| {
        let parsed = size.map(|size| parse_size_limit(&format!("{size}B")));
        parsed.transpose().at(key)
    };
    let times = [time("time_limit", request.time_limit)?, time("idle_limit", request.idle_limit)?];
    let memory = size("memory_limit", request.memory_limit)?;
    draft.change_limits(times, [memory, size("output_limit", request.output_limit)?]);
    Ok(())
}
