//! What every command works in: the sandbox, the cache, the threads and the progress display.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::build::{Builder, Program};
use crate::cache::{Cache, Digests};
use crate::error::{Context, Result, refuse};
use crate::model::Tier;
use crate::progress::Progress;
use crate::sandbox::{Policy, Sandbox, Scratch};

#[derive(Clone, Copy)]
pub struct Settings {
    pub jobs: usize,
    /// `None` takes the strongest that works.
    pub tier: Option<Tier>,
    /// Whether stored results may stand in for runs.
    pub reuse: bool,
}

pub struct Lab {
    pub settings: Settings,
    pub builder: Builder,
    pub sandbox: Arc<Sandbox>,
    pub cache: Arc<Cache>,
    pub digests: Digests,
    threads: rayon::ThreadPool,
}

impl Lab {
    pub fn open(settings: Settings) -> Result<Self> {
        // Each warden holds a few files open here, and many cores have many wardens.
        let files = rustix::process::getrlimit(rustix::process::Resource::Nofile);
        _ = rustix::process::setrlimit(
            rustix::process::Resource::Nofile,
            rustix::process::Rlimit { current: files.maximum, ..files },
        );
        let cache = Arc::new(Cache::open()?);
        let scratch = Scratch::new()?;
        let sandbox = Arc::new(Sandbox::open(settings.tier, settings.jobs, &scratch)?);
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(settings.jobs)
            .build()
            .trying_to("start threads")?;
        let lab = Self {
            settings,
            builder: Builder::new(sandbox.clone(), cache.clone()),
            sandbox,
            cache,
            digests: Digests::default(),
            threads,
        };
        lab.require_hidden(lab.cache.folder(), None)?;
        lab.require_hidden(&std::env::temp_dir(), None)?;
        Ok(lab)
    }

    /// Does `work` on each item in parallel, starting them in order. The first error stops it.
    /// `doing` names the work in the progress display, which is left out if that is empty.
    pub fn each<'a, T: Sync, R: Send + Sync>(
        &self,
        doing: &str,
        items: &'a [T],
        work: impl Fn(&'a T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let progress = Progress::start(doing, items.len());
        let results: Vec<OnceLock<Result<R>>> = items.iter().map(|_| OnceLock::new()).collect();
        let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        self.threads.install(|| {
            // Rayon would start each thread at a far end of the list; a counter keeps the order.
            items.par_iter().with_max_len(1).for_each(|_| {
                if !failed.load(Ordering::Relaxed) {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let result = results[index].get_or_init(|| work(&items[index]));
                    failed.fetch_or(result.is_err(), Ordering::Relaxed);
                    progress.advance();
                }
            })
        });
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    /// Refuses to go on if `folder` lies where the sandbox lets programs read.
    pub fn require_hidden(&self, folder: &Path, program: Option<&Program>) -> Result<()> {
        let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let system = Policy::default();
        match program.map_or(&system, |program| &program.policy).exposes(&real) {
            Some(open) if self.sandbox.tier() != Tier::None => refuse!(
                "{} lies in {}, which submissions must be able to read; move it elsewhere",
                folder.display(),
                open.display()
            ),
            _ => Ok(()),
        }
    }
}
