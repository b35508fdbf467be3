//! Hands the jobs of many submissions to threads. Earlier submissions go first, and only a few are
//! compiled ahead, so results come early and the programs in TMPDIR do not pile up.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex};

use super::schedule::{Job, Known, Schedule, Step};
use crate::error::{Error, Result, catching_panics};
use crate::parallel::on_threads;

/// Does the jobs that the dispatcher hands out.
pub trait Runner: Sync {
    type Submission: Send;
    type Program: Send + Sync;
    type Result: Send;

    fn compile(&self, submission: Self::Submission) -> Result<Compiled<Self>>;
    fn run(&self, program: &Self::Program, job: Job) -> Result<Known>;
    /// The result over the first `wanted` cases.
    fn finish(&self, program: &Self::Program, wanted: usize) -> Result<Self::Result>;
}

/// A program with the order of its cases, or else the result of a submission that cannot be run.
pub type Compiled<R> = Result<(<R as Runner>::Program, Schedule), <R as Runner>::Result>;

struct Dispatcher<'a, R: Runner, F> {
    runner: &'a R,
    board: Mutex<Board<R>>,
    changed: Condvar,
    outbox: Mutex<Outbox<R::Result, F>>,
}

/// Submissions are known by their places in the list given.
struct Board<R: Runner> {
    waiting: std::iter::Enumerate<std::vec::IntoIter<R::Submission>>,
    compiling: usize,
    open: BTreeMap<usize, (Arc<R::Program>, Schedule)>,
    most_open: usize,
    error: Option<Error>,
    /// To wake none would still cost a system call.
    sleepers: usize,
}

/// Holds a result until those before it are done.
struct Outbox<T, F> {
    ready: BTreeMap<usize, T>,
    sent: usize,
    send: F,
}

enum Next<R: Runner> {
    Compile(R::Submission),
    Run(Arc<R::Program>, Job),
    /// With how many of its cases count.
    Finish(Arc<R::Program>, usize),
}

/// Gives each submission's result to `send`, in order, as soon as it and those before it are done.
pub fn dispatch<R: Runner>(
    runner: &R,
    submissions: Vec<R::Submission>,
    threads: usize,
    send: impl FnMut(R::Result) -> Result<()> + Send,
) -> Result<()> {
    let (waiting, open) = (submissions.into_iter().enumerate(), BTreeMap::new());
    let board = Mutex::new(Board {
        waiting,
        compiling: 0,
        open,
        most_open: 2 * threads.max(1),
        error: None,
        sleepers: 0,
    });
    let outbox = Mutex::new(Outbox { ready: BTreeMap::new(), sent: 0, send });
    let dispatcher = Dispatcher { runner, board, changed: Condvar::new(), outbox };
    on_threads(threads, &|| dispatcher.serve());
    dispatcher.board.into_inner().unwrap().error.map_or(Ok(()), Err)
}

impl<R: Runner, F: FnMut(R::Result) -> Result<()>> Dispatcher<'_, R, F> {
    fn serve(&self) {
        while let Some((number, next)) = self.next() {
            // After a panic, the other threads would wait for this one's job for ever.
            if let Err(error) = catching_panics(|| self.carry_out(number, next)) {
                self.change(|board| _ = board.error.get_or_insert(error));
            }
        }
    }

    fn next(&self) -> Option<(usize, Next<R>)> {
        let mut board = self.board.lock().unwrap();
        while board.error.is_none() {
            let next = board.next();
            if next.is_some() || (board.open.is_empty() && board.compiling == 0) {
                // What it took may have been the last thing that the others wait for.
                self.wake(&board);
                return next;
            }
            board.sleepers += 1;
            board = self.changed.wait(board).unwrap();
            board.sleepers -= 1;
        }
        None
    }

    fn carry_out(&self, number: usize, next: Next<R>) -> Result<()> {
        let result = match next {
            Next::Compile(submission) => {
                let compiled = self.runner.compile(submission)?;
                self.change(|board| {
                    board.compiling -= 1;
                    compiled
                        .map(|(own, schedule)| board.open.insert(number, (own.into(), schedule)))
                        .err()
                })
            }
            Next::Run(program, job) => {
                let known = self.runner.run(&program, job)?;
                self.change(|board| {
                    let (_, schedule) = board.open.get_mut(&number).expect("it has a running job");
                    schedule.record(job.place, known);
                });
                None
            }
            Next::Finish(program, wanted) => Some(self.runner.finish(&program, wanted)?),
        };
        result.map_or(Ok(()), |result| self.send(number, result))
    }

    fn send(&self, number: usize, result: R::Result) -> Result<()> {
        let outbox = &mut *self.outbox.lock().unwrap();
        outbox.ready.insert(number, result);
        while let Some(result) = outbox.ready.remove(&outbox.sent) {
            outbox.sent += 1;
            (outbox.send)(result)?;
        }
        Ok(())
    }

    fn change<T>(&self, change: impl FnOnce(&mut Board<R>) -> T) -> T {
        let mut board = self.board.lock().unwrap();
        self.wake(&board);
        change(&mut board)
    }

    fn wake(&self, board: &Board<R>) {
        if board.sleepers > 0 {
            self.changed.notify_all();
        }
    }
}

impl<R: Runner> Board<R> {
    fn next(&mut self) -> Option<(usize, Next<R>)> {
        for (&number, (program, schedule)) in &mut self.open {
            match schedule.next() {
                Step::Wait => {}
                Step::Run(job) => return Some((number, Next::Run(program.clone(), job))),
                Step::Done => {
                    let (program, schedule) = self.open.remove(&number)?;
                    return Some((number, Next::Finish(program, schedule.wanted())));
                }
            }
        }
        let has_room = self.open.len() + self.compiling < self.most_open;
        let (number, submission) = has_room.then(|| self.waiting.next())??;
        self.compiling += 1;
        Some((number, Next::Compile(submission)))
    }
}

#[cfg(test)]
mod tests;
