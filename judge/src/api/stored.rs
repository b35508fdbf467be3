//! One stored problem: read and prepared once, and again when its files change.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, TryLockError};
use std::time::Duration;

use crate::cache::{Key, Stamp};
use crate::engine::{PreparedProblem, Work};
use crate::error::{Error, Result};
use crate::formats::{self, Manifest};
use crate::language::Languages;
use crate::model::Task;
use crate::problem::{Draft, Problem};
use crate::sandbox::Cancellation;

const LOOK_FOR_CANCELLING_EVERY: Duration = Duration::from_millis(10);

pub enum Origin {
    Manifest(Arc<Manifest>),
    Package(PathBuf, Languages),
}

pub struct StoredProblem {
    id: String,
    origin: Origin,
    latest: Mutex<Option<Arc<Version>>>,
    /// What `latest` was read from. It stays locked while the files are looked at.
    snapshot: Mutex<Snapshot>,
}

/// The problem as its files were at one time.
pub struct Version {
    pub draft: Draft,
    prepared: OnceLock<Arc<PreparedProblem>>,
    preparing: Mutex<()>,
}

#[derive(Default)]
struct Snapshot {
    files: Vec<(PathBuf, Option<Stamp>)>,
    programs: Option<Key>,
}

impl StoredProblem {
    pub fn new(id: &str, origin: Origin) -> Self {
        Self { id: id.to_owned(), origin, latest: Mutex::default(), snapshot: Mutex::default() }
    }

    /// Looks at no file, unless the problem has never been read.
    pub fn last_read(&self) -> Result<Arc<Version>> {
        let latest = self.latest.lock().unwrap().clone();
        latest.map_or_else(|| self.current(), Ok)
    }

    pub fn current(&self) -> Result<Arc<Version>> {
        let mut snapshot = self.snapshot.lock().unwrap_or_else(PoisonError::into_inner);
        let (latest, files) = (self.latest.lock().unwrap().clone(), self.files());
        if let Some(latest) = latest
            && snapshot.still_describes(&files)
            && snapshot.programs == Some(self.key_of_programs(&latest.draft.problem)?)
        {
            return Ok(latest);
        }
        // The stamps come first, so that an edit during the reading shows next time.
        let files = files.into_iter().map(|path| (path.clone(), Stamp::at(&path))).collect();
        *snapshot = Snapshot { files, programs: None };
        let draft = self.read()?;
        draft.require_complete()?;
        snapshot.programs = Some(self.key_of_programs(&draft.problem)?);
        let version = Version { draft, prepared: OnceLock::new(), preparing: Mutex::default() };
        Ok(self.latest.lock().unwrap().insert(Arc::new(version)).clone())
    }

    fn read(&self) -> Result<Draft> {
        match &self.origin {
            Origin::Manifest(manifest) => manifest.problem(&self.id, false),
            Origin::Package(path, languages) => {
                formats::load_package(&self.id, path, languages.clone(), formats::Reading::Judging)
            }
        }
    }

    /// All of a package, or the cases of a problem in problems.toml.
    fn files(&self) -> Vec<PathBuf> {
        let top = match &self.origin {
            Origin::Manifest(manifest) => manifest.cases_folder(&self.id),
            Origin::Package(path, _) => path.clone(),
        };
        let walk = walkdir::WalkDir::new(top).into_iter();
        let entries = walk.filter_entry(|entry| entry.file_name() != ".git").flatten();
        let mut files = Vec::from_iter(entries.map(walkdir::DirEntry::into_path));
        files.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
        files
    }

    /// Of the setter's code that preparing builds. That and its headers may lie anywhere.
    fn key_of_programs(&self, problem: &Problem) -> Result<Key> {
        // Preparing reports a source that cannot be read.
        let key = |path: &PathBuf| problem.setters_source(path).ok().map(|source| source.key());
        let sources = Vec::from_iter(problem.jury_sources().map(key));
        // A task holds the text of its unit tests.
        let has_tests = matches!(problem.task, Task::UnitTests(_));
        let tests = has_tests.then(|| self.read()).transpose()?.map(|draft| draft.problem.task);
        Ok(Key::of(&(sources, tests)))
    }
}

impl Snapshot {
    fn still_describes(&mut self, files: &[PathBuf]) -> bool {
        let is_unchanged = |(path, stamp): &mut (PathBuf, Option<Stamp>)| {
            let now = Stamp::at(path);
            // The later stamp is kept, as that of a file which has settled needs no reading.
            now == *stamp || Stamp::still_holds(std::mem::replace(stamp, now), path)
        };
        let holds = self.files.iter().map(|(path, _)| path).eq(files)
            && self.files.iter_mut().all(is_unchanged);
        self.programs.take_if(|_| !holds);
        holds
    }
}

impl Version {
    /// As far as it is known: preparing may add the cases and the time limit.
    pub fn problem(&self) -> &Problem {
        self.prepared.get().map_or(&self.draft.problem, |prepared| &prepared.problem)
    }

    pub fn is_provisional(&self) -> bool {
        let pending = &self.draft.pending;
        self.prepared.get().is_none()
            && (pending.case_lister.is_some() || pending.time_limit_step.is_some())
    }

    /// Requests that come while another is preparing wait for it. A failure is not kept.
    pub fn prepared(
        &self,
        work: &Work,
        cancellation: &Cancellation,
        prepare: impl FnOnce(Draft) -> Result<Arc<PreparedProblem>>,
    ) -> Result<Arc<PreparedProblem>> {
        let _turn = loop {
            match self.preparing.try_lock() {
                _ if self.prepared.get().is_some() => break None,
                Err(TryLockError::WouldBlock) if cancellation.is_cancelled() => {
                    return Err(Error::Cancelled);
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOOK_FOR_CANCELLING_EVERY),
                turn => break Some(turn),
            }
        };
        match self.prepared.get() {
            Some(known) if Arc::ptr_eq(&known.engine, &work.engine) => Ok(known.clone()),
            _ => prepare(self.draft.clone()).inspect(|new| _ = self.prepared.set(new.clone())),
        }
    }
}
