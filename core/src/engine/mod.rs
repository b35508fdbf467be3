//! Judges submissions for any number of callers at once: jobs, stored results, fail-fast,
//! second runs and derived limits. It prints nothing; finished results and events come out.

mod dispatch;
mod full_marks;
mod grader_fault;
mod input_maker;
mod judging;
mod keys;
mod language_fault;
mod made_answers;
mod prepared;
mod schedule;
mod scorer;
mod slots;
mod stakes;
mod stored;
mod submission;
mod test_data;
mod time_limit;
mod validation;
mod whole_results;
mod work;

use std::path::Path;
use std::sync::Arc;

pub use input_maker::InputMaker;
pub use keys::{CaseKey, Reach, submission_keys};
pub use prepared::PreparedProblem;
pub use submission::{Plan, Submission};
pub use validation::{Validators, require_no_complaint};
pub use work::{Event, Work};

use crate::build::Builder;
use crate::cache::{Cache, Digests, Key, ResultCache};
use crate::error::{Result, refuse};
use crate::model::Tier;
use crate::sandbox::{Policy, Sandbox, Scratch};
use slots::Slots;

#[derive(Clone, Copy)]
pub struct Settings {
    pub jobs: usize,
    /// `None` takes the strongest that works.
    pub tier: Option<Tier>,
    /// Whether stored results may stand in for runs.
    pub reuse: bool,
    /// Unrelated callers use the engine at once, so none of them may take every slot.
    pub is_shared: bool,
}

/// The sandbox, the cache and the job slots, which all callers share.
pub struct Engine {
    pub settings: Settings,
    pub builder: Builder,
    pub sandbox: Arc<Sandbox>,
    pub cache: Arc<Cache>,
    pub digests: Digests,
    slots: Slots,
}

impl Engine {
    pub fn open(settings: Settings) -> Result<Arc<Self>> {
        let cache = Arc::new(Cache::open()?);
        let sandbox = Arc::new(Sandbox::open(settings.tier, settings.jobs, &Scratch::new()?)?);
        let engine = Arc::new(Self {
            settings,
            builder: Builder::new(sandbox.clone(), cache.clone()),
            sandbox,
            cache,
            digests: Digests::default(),
            slots: Slots::new(settings.jobs),
        });
        engine.require_hidden(engine.cache.folder(), &[])?;
        engine.require_hidden(&std::env::temp_dir(), &[])?;
        Ok(engine)
    }

    /// What is known of a `subject`. Under `--no-cache` that is nothing, but results are still stored.
    pub fn results(&self, subject: &impl serde::Serialize) -> ResultCache {
        ResultCache::open(&self.cache, Key::of(subject), self.settings.reuse)
    }

    /// What an earlier run stored under this key, unless `--no-cache` was given.
    fn made_before(&self, key: Key) -> Option<Vec<u8>> {
        self.settings.reuse.then(|| self.cache.load_bytes(key)).flatten()
    }

    /// Refuses to go on if `folder` lies where the sandbox lets programs read.
    pub fn require_hidden(&self, folder: &Path, readable: &[std::path::PathBuf]) -> Result<()> {
        let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let policy = Policy { readable: readable.to_vec(), ..Policy::default() };
        match policy.exposes(&real) {
            Some(open) if self.sandbox.tier() != Tier::None => refuse!(
                "{} lies in {}, which submissions must be able to read; move it elsewhere",
                folder.display(),
                open.display()
            ),
            _ => Ok(()),
        }
    }
}
