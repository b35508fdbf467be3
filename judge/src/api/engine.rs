//! Judges requests, for any number of threads at once.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::problems::set_limits;
use super::stored::Version;
use super::{Error, ErrorKind, Judgement, Problems, Request, Result, inline};
use crate::engine::{self, Plan, PreparedProblem, Submission, Work};
use crate::error::{self, catching_panics, refuse};
use crate::model::{Case, CaseKind, Tier, Verdict};
use crate::parallel::CORES;
use crate::problem::Draft;
use crate::sandbox::Cancellation;
use crate::units::MIB;

static HAS_CALLED_INIT: AtomicBool = AtomicBool::new(false);

pub fn note_init() {
    HAS_CALLED_INIT.store(true, Ordering::Relaxed);
}

/// How an [`Engine`] works.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How many programs run at once, for all callers together; by default one for each core.
    /// Where there are several, one request leaves one of them to the others.
    pub jobs: usize,
    /// The sandbox. The default, `None`, takes the strongest that works, and never goes without.
    pub tier: Option<Tier>,
    /// Whether a stored result may stand in for a run, as by default.
    pub reuse_results: bool,
}

/// The sandbox, the cache and the cores. Make one and keep it; its clones share them.
#[derive(Clone)]
pub struct Engine(Arc<engine::Engine>);

/// Stops the work that it, or a clone of it, was given to.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Cancellation);

/// A step on the way to a judgement.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The program is ready to run.
    Compiled,
    /// Cases end in any order. A TLE near the limit is run again, and is then told of twice.
    #[non_exhaustive]
    Judged {
        /// The case's name.
        case: String,
        /// Its verdict.
        verdict: Verdict,
    },
}

/// A language that is installed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Language {
    /// What a request calls it.
    pub name: String,
    /// As its compiler or runtime gives it.
    pub version: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self { jobs: *CORES, tier: None, reuse_results: true }
    }
}

impl Cancel {
    /// Stops the compile or the cases that are running. The work ends with [`ErrorKind::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

impl Engine {
    /// Fails if the sandbox does not work here, or [`init`](crate::init) has not been called.
    pub fn new(Settings { jobs, tier, reuse_results }: Settings) -> Result<Self> {
        // Else each of the sandbox's processes would run the caller's `main`, and start more.
        if !HAS_CALLED_INIT.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Usage, "call judge::init() first thing in `main`"));
        }
        if jobs == 0 {
            return Err(Error::new(ErrorKind::Usage, "an engine needs at least one job"));
        }
        let settings = engine::Settings { jobs, tier, reuse: reuse_results, is_shared: true };
        Ok(Self(engine::Engine::open(settings)?))
    }

    /// The sandbox in use.
    pub fn tier(&self) -> Tier {
        self.0.sandbox.tier()
    }

    /// Blocks until the request is judged.
    pub fn judge(&self, problems: &Problems, request: &Request) -> Result<Judgement> {
        self.judge_with(problems, request, &Cancel::default(), |_| {})
    }

    /// The same, but it can be cancelled, and it calls `listener` from any of its threads.
    pub fn judge_with(
        &self,
        problems: &Problems,
        request: &Request,
        cancel: &Cancel,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Judgement> {
        match catching_panics(|| self.judgement(problems, request, cancel, listener)) {
            // The caller has set this problem.
            Err(error::Error::Problem(why)) if request.problem.is_none() => {
                Err(Error::new(ErrorKind::Usage, why))
            }
            judged => Ok(judged?),
        }
    }

    fn judgement(
        &self,
        problems: &Problems,
        request: &Request,
        cancel: &Cancel,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> error::Result<Judgement> {
        let stored = request.problem.as_ref().map(|id| problems.stored(id)?.current());
        let stored = stored.transpose()?;
        let (mut own, source) = problems.resolve(request, stored.as_deref())?;
        let scratch = self.0.sandbox.scratch();
        let files = own.as_mut().map(|own| inline::write_cases(request, &mut own.problem, scratch));
        let _files = files.transpose()?;
        let relay = move |event: engine::Event| match event {
            engine::Event::Compiled { .. } => listener(Event::Compiled),
            engine::Event::Judged { case, .. } => {
                listener(Event::Judged { case: case.name.clone(), verdict: case.verdict })
            }
            _ => {}
        };
        let work = Work::new(&self.0, relay, cancel.0.clone());
        let prepared = match &stored {
            Some(version) => prepare_stored(&work, version, request, cancel)?,
            None => prepare(&work, own.expect("its problem is not stored"), request)?,
        };
        let submission = Submission::of(&prepared, source.path.display().to_string(), source);
        let plan = Plan { fail_fast: request.fail_fast, ..Plan::default() };
        let result = work.results(vec![submission], plan)?.pop().expect("one for each submission");
        match (result.verdict, &result.message) {
            (Verdict::JE, Some(why)) if result.judge_failed => refuse!(Judge: "{why}"),
            (Verdict::JE, Some(why)) => refuse!(Toolchain: "{why}"),
            _ => Ok(Judgement::of(result, &prepared.problem.cases)),
        }
    }

    /// Fails, and says why, unless the temporary folder has room to judge a request of this many
    /// bytes. It tells a machine that can judge nothing from a request that cannot be judged.
    pub fn require_room(&self, request_bytes: u64) -> Result<()> {
        // A static C++ program takes 1.7 MiB, once as it is made and once as it is run.
        let filler = std::io::repeat(1).take(request_bytes + 8 * MIB);
        let kept = self.0.sandbox.scratch().keep(filler).map(drop);
        kept.map_err(|why| Error::new(ErrorKind::Judge, format!("TMPDIR has no room: {why}")))
    }

    /// Those whose compiler or runtime is found now.
    pub fn languages(&self, problems: &Problems) -> Vec<Language> {
        let found = problems.languages.all().iter().filter_map(|language| {
            let version = self.0.builder.toolchain(language).ok()?.version.clone();
            Some(Language { name: language.name.clone(), version })
        });
        found.collect()
    }

    /// Fails if a submission in any of the languages could read `path`, such as a secret of yours.
    pub fn require_hidden(&self, problems: &Problems, path: &Path) -> Result<()> {
        let toolchains =
            problems.languages.all().iter().flat_map(|one| self.0.builder.toolchain(one));
        let readable: Vec<_> =
            toolchains.flat_map(|toolchain| toolchain.readable.clone()).collect();
        Ok(self.0.require_hidden(path, &readable)?)
    }
}

fn prepare(
    work: &Work,
    mut draft: Draft,
    request: &Request,
) -> error::Result<Arc<PreparedProblem>> {
    work.list_cases(&mut draft)?;
    let count = draft.problem.cases.len();
    if let Some(most) = request.max_tests.filter(|most| request.tests.is_some() && count > *most) {
        refuse!("`tests` make {count} cases, and at most {most} are taken here");
    }
    set_kept_output(&mut draft.problem.cases, request);
    work.prepare(draft)
}

/// Requests share one preparation. One with its own limits or `keep_output` changes a copy of that.
fn prepare_stored(
    work: &Work,
    version: &Version,
    request: &Request,
    cancel: &Cancel,
) -> error::Result<Arc<PreparedProblem>> {
    // A time limit that is given need not be derived, which may not even be possible.
    if request.time_limit.is_some() && version.draft.pending.time_limit_step.is_some() {
        let mut draft = version.draft.clone();
        set_limits(&mut draft, request)?;
        return prepare(work, draft, request);
    }
    let shared =
        version.prepared(work, &cancel.0, |draft| prepare(work, draft, &Request::default()))?;
    let has_limits = request.time_limit.or(request.idle_limit).is_some()
        || request.memory_limit.or(request.output_limit).is_some();
    if !has_limits && !request.keep_output {
        return Ok(shared);
    }
    let mut copy = Draft::from((*shared.problem).clone());
    set_limits(&mut copy, request)?;
    set_kept_output(&mut copy.problem.cases, request);
    work.job(|| PreparedProblem::new(&work.engine, copy.problem))
}

fn set_kept_output(cases: &mut [Case], request: &Request) {
    let keeps_output =
        |case: &Case| request.keep_output || case.options.kind == CaseKind::Unchecked;
    let count = cases.iter().filter(|case| keeps_output(case)).count() as u64;
    for case in cases.iter_mut().filter(|case| keeps_output(case)) {
        case.options_mut().kept_output = Some(Request::MAX_KEPT_OUTPUT / count);
    }
}
