//! The stored problems, and the problem and the source that a request stands for.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::stored::{Origin, StoredProblem, Version};
use super::{Description, Limits, Problem, Request, inline};
use crate::error::{Context, Result, refuse, suggest};
use crate::formats::{self, Manifest};
use crate::language::{Languages, Source};
use crate::problem::Draft;
use crate::units::{parse_size_limit, parse_time_limit};

/// The problems of a problems.toml and of any packages, and the languages. The default has no
/// problems, and the built-in languages.
///
/// A problem is read and prepared when it is first used, and again when its files change.
/// problems.toml itself is read once.
pub struct Problems {
    pub(super) languages: Languages,
    stored: IndexMap<String, StoredProblem>,
}

/// What judging a request may take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Demand {
    /// With the language's allowance, and as `debug` relaxes them.
    pub limits: Limits,
    /// `None` until a program has listed them, as for unit tests.
    pub case_count: Option<usize>,
}

impl Default for Problems {
    fn default() -> Self {
        Self { languages: Languages::built_in(), stored: IndexMap::new() }
    }
}

impl Problems {
    /// Reads the problems.toml in `folder`.
    pub fn load(folder: impl AsRef<Path>) -> super::Result<Self> {
        let path = folder.as_ref().join(Manifest::FILE_NAME);
        let manifest =
            Arc::new(Manifest::read(std::path::absolute(&path).reading(&path)?, |_| true)?);
        let stored = (manifest.ids())
            .map(|id| (id.to_owned(), StoredProblem::new(id, Origin::Manifest(manifest.clone()))));
        Ok(Self { languages: manifest.languages()?, stored: stored.collect() })
    }

    /// Reads the nearest problems.toml from the current folder upward, if there is one.
    pub fn find() -> super::Result<Self> {
        Manifest::find()?.map_or_else(|| Ok(Self::default()), |found| Self::load(found.resolve("")))
    }

    /// Adds every package below `folder`, under the name of its own folder or zip.
    pub fn with_packages(mut self, folder: impl AsRef<Path>) -> super::Result<Self> {
        self.add_packages(folder.as_ref())?;
        Ok(self)
    }

    fn add_packages(&mut self, folder: &Path) -> Result<()> {
        let top = folder.canonicalize().reading(folder)?;
        let is_one = formats::is_package(&top);
        let packages = if is_one { vec![top] } else { formats::packages_below(&top)? };
        if packages.is_empty() {
            refuse!("there is no package in {}", folder.display());
        }
        for path in packages {
            let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
            let id = name.unwrap_or_default().to_string_lossy().into_owned();
            if self.stored.contains_key(&id) {
                refuse!("two problems are named `{id}`; rename {}", path.display());
            }
            let problem = StoredProblem::new(&id, Origin::Package(path, self.languages.clone()));
            self.stored.insert(id, problem);
        }
        Ok(())
    }

    /// All of them, those of problems.toml first, or what is wrong with the first that is faulty.
    pub fn list(&self) -> super::Result<Vec<Problem>> {
        self.stored.keys().map(|id| self.summary(id)).collect()
    }

    /// One of them.
    pub fn summary(&self, id: &str) -> super::Result<Problem> {
        Ok(Problem::of(&*self.stored(id)?.current()?))
    }

    /// One of them, with its statement and samples.
    pub fn describe(&self, id: &str) -> super::Result<Description> {
        Ok(Description::of(&*self.stored(id)?.current()?))
    }

    /// Finds what is wrong with a request without running anything, so it needs no engine.
    pub fn validate(&self, request: &Request) -> super::Result<()> {
        self.demand(request).map(drop)
    }

    /// Validates a request, and tells what it may take. A stored problem counts as it was last read.
    pub fn demand(&self, request: &Request) -> super::Result<Demand> {
        let stored = request.problem.as_ref().map(|id| self.stored(id)?.last_read()).transpose()?;
        let (own, source) = self.resolve(request, stored.as_deref())?;
        let problem = stored.as_deref().map(Version::problem);
        let problem = problem.or(own.as_ref().map(|draft| &draft.problem)).expect("one of them");
        let mut blank = Draft::from(crate::problem::Problem {
            time_limit: problem.time_limit,
            idle_limit: problem.idle_limit,
            memory_limit: problem.memory_limit,
            ..crate::problem::Problem::new("", "".into(), self.languages.clone())
        });
        set_limits(&mut blank, request)?;
        Ok(Demand {
            limits: Limits::of(blank.problem.limits_for(&source.language)),
            case_count: Some(problem.cases.len()).filter(|count| *count > 0),
        })
    }

    /// Gives the source and, unless the request is for the problem `stored`, a draft of its own. The
    /// files of that draft's cases are yet to be written.
    pub(super) fn resolve(
        &self,
        request: &Request,
        stored: Option<&Version>,
    ) -> Result<(Option<Draft>, Source)> {
        let problem = match (stored, !request.cases.is_empty(), request.tests.is_some()) {
            (None, true, false) | (None, false, true) => return self.resolve_inline(request),
            (Some(_), ..) if request.checker.is_some() => {
                refuse!("a stored problem has its own checker; leave `checker` out")
            }
            (Some(_), ..) if request.function.is_some() => {
                refuse!(
                    "a stored problem says itself whether it is a function; leave `function` out"
                )
            }
            (Some(version), false, false) => version.problem(),
            _ => refuse!(
                "a request needs either `cases` or `problem` or `tests`, and only one of them"
            ),
        };
        if problem.takes_outputs() {
            refuse!("{} takes outputs, and a request is a program; use `judge run`", problem.id);
        }
        // A stored problem says itself what is in the working folder.
        Ok((None, source_of(request, &problem.languages)?))
    }

    fn resolve_inline(&self, request: &Request) -> Result<(Option<Draft>, Source)> {
        let mut draft = inline::draft(request, self.languages.clone())?;
        set_limits(&mut draft, request)?;
        let mut source = source_of(request, &self.languages)?;
        match &request.plain_run {
            Some(plain) => plain.set_options(&mut draft.problem.cases, &source.language)?,
            None => source.bring_data_files(),
        }
        Ok((Some(draft), source))
    }

    pub(super) fn stored(&self, id: &str) -> Result<&StoredProblem> {
        let Some(stored) = self.stored.get(id) else {
            let advice = suggest(id, self.stored.keys().map(String::as_str));
            refuse!("there is no problem `{id}`; {advice}");
        };
        Ok(stored)
    }
}

fn source_of(request: &Request, languages: &Languages) -> Result<Source> {
    if request.flags.iter().any(|word| word.contains('\0')) || request.flags.join(" ").len() > 4096
    {
        refuse!("`flags` may have 4 KiB, and no NUL");
    }
    if let Some(plain) = &request.plain_run {
        if request.cases.is_empty() || request.function.is_some() {
            refuse!("a plain run needs `cases`, and no `function`");
        }
        return plain.source(request, languages);
    }
    let language = languages.named(&request.language)?;
    let files = request.files.iter().map(|(name, text)| (name.as_str(), &text.0[..]));
    Source::given(&language.with_options(request.debug, &request.flags)?, &request.source.0, files)
}

/// A caller in Rust gives plain numbers, which are held to the same bounds as a flag's.
pub(super) fn set_limits(draft: &mut Draft, request: &Request) -> Result<()> {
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
