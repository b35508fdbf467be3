//! `judge batch`: one request a line in, one result a line out.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use super::{Common, output};
use crate::api::{self, Engine, Error, ErrorKind, Problems, Reply, Request, Settings};
use crate::error::{Context, Exit, Result};
use crate::report::github;
use crate::units::{MIB, show_size};

const MAX_LINE_BYTES: u64 = 256 * MIB;

/// Judge JSON requests from standard input, one a line, and print each result as a line
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  judge batch < requests.jsonl > results.jsonl
  echo '{"id": 7, "language": "python", "source": "print(6 * 7)", "cases": [{"expected": "42"}]}' | judge batch

A request has `language`, `source`, and one of `cases`, `tests` and `problem`. It may have `id`,
`files`, `function`, `flags`, `debug`, `time_limit`, `idle_limit`, `memory_limit`, `output_limit`,
`checker`, `fail_fast` and `keep_output`. Results come as they are done, so match them by `id`."#)]
pub struct Options {
    /// Also take as a `problem` every package below DIR, by its folder's name
    #[arg(long, value_name = "DIR")]
    problems: Vec<PathBuf>,
}

pub fn batch(options: &Options, common: &Common) -> Result<Exit> {
    let crate::engine::Settings { jobs, tier, reuse, .. } = common.settings();
    let with_packages = |found| options.problems.iter().try_fold(found, Problems::with_packages);
    let problems = Arc::new(Problems::find().and_then(with_packages).map_err(Error::into_inner)?);
    let engine =
        Engine::new(Settings { jobs, tier, reuse_results: reuse }).map_err(Error::into_inner)?;
    let (sender, endings) = mpsc::channel();
    // Each reads its next line only when it has answered the last, so nothing piles up. They are
    // not scoped: once the output is closed, one that waits for input must not be waited for.
    let mut threads = Vec::new();
    for _ in 0..jobs {
        let (engine, problems, sender) = (engine.clone(), problems.clone(), sender.clone());
        let serve = move || _ = sender.send(answer_lines(&engine, &problems));
        threads.push(std::thread::Builder::new().spawn(serve).trying_to("start a thread")?);
    }
    drop(sender);
    for ending in endings {
        if let Err(cause) = ending? {
            return output::printed(Err(cause)).map(|()| Exit::Passed);
        }
    }
    for thread in threads {
        thread.join().map_err(|_| "the judge crashed").trying_to("answer a request")?;
    }
    Ok(Exit::Passed)
}

/// The inner error is one of writing.
fn answer_lines(engine: &Engine, problems: &Problems) -> Result<io::Result<()>> {
    while let Some(line) = next_line().trying_to("read standard input")? {
        let judged = request_in(&line).and_then(|request| engine.judge(problems, &request));
        let reply = Reply::new(Request::id_in(&line), judged);
        let mut out = io::stdout().lock();
        // It is the same JSON anywhere, and safe on GitHub Actions.
        if let Err(cause) = github::write_json(&mut out, &reply).and_then(|()| out.flush()) {
            return Ok(Err(cause));
        }
    }
    Ok(Ok(()))
}

/// The next that is not blank. One that is too long is cut just past the limit.
fn next_line() -> io::Result<Option<Vec<u8>>> {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.pop_if(|last| *last == b'\n').is_none() && line.len() as u64 > MAX_LINE_BYTES {
            return input.skip_until(b'\n').map(|_| Some(line));
        }
        if !line.trim_ascii().is_empty() {
            return Ok(Some(line));
        }
    }
}

fn request_in(line: &[u8]) -> api::Result<Request> {
    if line.len() as u64 > MAX_LINE_BYTES {
        let why = format!("a request's line may have {}", show_size(MAX_LINE_BYTES));
        return Err(Error::new(ErrorKind::Usage, why));
    }
    Request::from_json(line)
}
