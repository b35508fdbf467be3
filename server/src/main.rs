//! `judge-server`: the judge over HTTP. docs/server.md is its manual.
//!
//! `protocols/`, served by `http/`, put requests into `store/`, the queue. `worker` takes them out, judges
//! them through the `judge` library, and puts the results back. The two sides share nothing else,
//! so they can be in one process or on many machines.
#![deny(unsafe_code)]

#[cfg(panic = "abort")]
compile_error!("a panic must unwind, so that it fails one submission and not the whole server");

/// Writes a line on standard error, and goes on if that is closed.
macro_rules! log {
    ($($words:tt)*) => {{
        let line = format!($($words)*) + "\n";
        _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
    }};
}

mod caps;
mod flags;
mod http;
mod memory;
mod metrics;
mod name_lookup;
mod protocols;
mod size;
mod store;
mod worker;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Parser;
use judge::{Engine, Problems, Settings};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use caps::Caps;
use flags::Flags;
use http::Access;
use memory::Memory;
use metrics::Metrics;
use protocols::judge0::{self, AllowedHost};
use store::{Location, Store};
use worker::Worker;

const DEFAULT_ADDRESS: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 2358);
/// For the last answers and the last words to the database, when stopping.
const CLOSING_TIME: Duration = Duration::from_secs(3);

/// What the routes and the worker have in common.
pub struct App {
    store: Store,
    problems: Problems,
    problem_ids: Vec<String>,
    caps: Caps,
    callback_hosts: Vec<AllowedHost>,
    metrics: Metrics,
    memory: Memory,
    /// Why the worker takes no submissions, while that is so.
    worker_trouble: Mutex<Option<String>>,
    /// Cancelled once this process will finish nothing more, so that no client waits on.
    stopped: CancellationToken,
}

fn main() -> ExitCode {
    judge::init();
    name_lookup::avoid_plugins();
    let flags = Flags::parse();
    memory::return_large_blocks();
    // Few, as each may be unpacking a request. Programs are judged on other threads.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(4).enable_all().build();
    let runtime = runtime.context("cannot start threads");
    let ended = runtime.and_then(|runtime| {
        let ended = runtime.block_on(run(flags));
        // A case of a submission that was handed back may still be running. It ends with the process.
        runtime.shutdown_background();
        ended
    });
    match ended {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

async fn run(flags: Flags) -> Result<()> {
    let takes_requests = flags.command.is_none();
    let slots = flags.workers.unwrap_or(Settings::default().jobs as u32);
    if !takes_requests && (slots == 0 || flags.database.is_none()) {
        bail!("a worker needs the server's --database, and --workers above 0");
    }
    let address = flags.listen.or(takes_requests.then_some(DEFAULT_ADDRESS));
    let access = Access::new(flags.token_file.as_deref(), address, flags.allow_origin.clone())?;
    let location = Location::new(flags.database.as_deref())?;
    let problems = match &flags.folder {
        Some(folder) => Problems::load(folder)?,
        None => Problems::find()?,
    };
    let problems = flags.problems.iter().try_fold(problems, Problems::with_packages)?;
    // A faulty problem shows now, and not when someone submits to it.
    let listed = problems.list()?;
    listed.iter().flat_map(|problem| &problem.warnings).for_each(|why| log!("warning: {why}"));
    let problem_ids = listed.into_iter().map(|problem| problem.id).collect();
    let engine = (slots > 0).then(|| open_engine(&flags, slots)).transpose()?;
    let listener = match address {
        Some(address) => Some(bind(address).await?),
        None => None,
    };
    let app = Arc::new(App {
        store: Store::open(&location).await?,
        problems,
        problem_ids,
        caps: flags.caps,
        callback_hosts: flags.allow_callback.clone(),
        metrics: Metrics::default(),
        memory: Memory::new(flags.caps.max_request_bytes()),
        worker_trouble: Mutex::default(),
        stopped: CancellationToken::new(),
    });
    log!("database: {location}");
    let worker = match engine {
        Some(engine) => {
            require_hidden(&engine, &app.problems, &location, flags.token_file.as_deref())?;
            Some(Worker::register(app.clone(), engine, slots, flags.timing).await?)
        }
        None => None,
    };

    let stopping = stop_on_signal()?;
    let chores = tokio::spawn(do_chores(app.clone(), takes_requests));
    let serving = listener.map(|listener| {
        let router = http::router(app.clone(), access, takes_requests.then_some(protocols::routes));
        tokio::spawn(http::serve(listener, router, stopping.clone()))
    });
    match worker {
        Some(worker) => worker.work_until(&stopping).await,
        None => stopping.cancelled().await,
    }
    app.stopped.cancel();
    if let Some(serving) = serving {
        _ = timeout(CLOSING_TIME, serving).await;
    }
    chores.abort();
    _ = timeout(CLOSING_TIME, app.store.close()).await;
    log!("stopped");
    Ok(())
}

fn open_engine(flags: &Flags, slots: u32) -> Result<Engine> {
    let mut settings = Settings::default();
    settings.jobs = slots as usize;
    settings.tier = flags.sandbox.tier();
    // Whoever submits again expects another run, and should not learn what others have sent.
    settings.reuse_results = false;
    Ok(Engine::new(settings)?)
}

async fn bind(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))
}

/// Refuses to go on if a submission could read the server's own files.
fn require_hidden(
    engine: &Engine,
    problems: &Problems,
    location: &Location,
    token_file: Option<&Path>,
) -> judge::Result<()> {
    location
        .file()
        .into_iter()
        .chain(token_file)
        .try_for_each(|path| engine.require_hidden(problems, path))
}

fn stop_on_signal() -> Result<CancellationToken> {
    let stopping = CancellationToken::new();
    for kind in [SignalKind::terminate(), SignalKind::interrupt()] {
        let (mut signals, stopping) = (signal(kind)?, stopping.clone());
        tokio::spawn(async move {
            while signals.recv().await.is_some() {
                if stopping.is_cancelled() && kind == SignalKind::interrupt() {
                    // The running programs end with this process, and its leases run out.
                    log!("stopped at once");
                    std::process::exit(128 + libc::SIGINT);
                }
                log!("stopping; Ctrl-C now stops at once");
                stopping.cancel();
            }
        });
    }
    Ok(stopping)
}

/// What goes on beside the requests, until it is aborted.
async fn do_chores(app: Arc<App>, takes_requests: bool) {
    if takes_requests {
        tokio::join!(app.store.relay_wakeups(), delete_old(&app), judge0::send_callbacks(&app));
    } else {
        app.store.relay_wakeups().await;
    }
}

async fn delete_old(app: &App) {
    loop {
        if let Err(cause) = app.store.delete_older_than(app.caps.keep).await {
            log!("cannot delete old submissions: {cause}");
        }
        tokio::time::sleep(app.caps.keep.min(Duration::from_secs(60))).await;
    }
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data")
}
