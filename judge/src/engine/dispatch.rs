//! Hands the jobs of many submissions to threads. Earlier submissions go first, and only a few are
//! compiled ahead, so results come early and the programs in TMPDIR do not pile up.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex};

use super::judging::{Judging, Start};
use super::schedule::{Job, Schedule, Step};
use super::work::Stage;
use super::{Event, Plan, Submission, Work};
use crate::error::{Error, Result, catching_panics};
use crate::model::SolutionResult;

struct Dispatcher<'a, F> {
    work: &'a Work,
    plan: Plan,
    stage: Stage<'a>,
    board: Mutex<Board>,
    changed: Condvar,
    outbox: Mutex<Outbox<F>>,
}

/// Submissions are known by their places in the list given.
struct Board {
    waiting: std::iter::Enumerate<std::vec::IntoIter<Submission>>,
    /// The number, in the whole run, of the first case of the next one waiting.
    first_job: usize,
    compiling: usize,
    open: BTreeMap<usize, (Arc<Judging>, Schedule)>,
    sleepers: usize,
    error: Option<Error>,
}

/// Holds a result until those before it are done.
struct Outbox<F> {
    ready: BTreeMap<usize, SolutionResult>,
    sent: usize,
    send: F,
}

enum Next {
    Compile(Box<Submission>, usize),
    Judge(Arc<Judging>, Job),
    /// With how many of its cases count.
    Finish(Arc<Judging>, usize),
}

impl Work {
    /// Gives each submission's result to `send`, in order, as soon as it and those before it are done.
    pub fn judge(
        &self,
        submissions: Vec<Submission>,
        plan: Plan,
        send: impl FnMut(SolutionResult) -> Result<()> + Send,
    ) -> Result<()> {
        let cases: usize = submissions.iter().map(Submission::case_count).sum();
        for pair in
            submissions.windows(2).filter(|pair| Arc::ptr_eq(&pair[0].problem, &pair[1].problem))
        {
            pair[0].problem.expect_several_programs();
        }
        let most_threads = cases.max(submissions.len());
        let dispatcher = Dispatcher {
            work: self,
            plan,
            stage: self.stage("judging", cases),
            board: Mutex::new(Board {
                waiting: submissions.into_iter().enumerate(),
                first_job: 0,
                compiling: 0,
                open: BTreeMap::new(),
                sleepers: 0,
                error: None,
            }),
            changed: Condvar::new(),
            outbox: Mutex::new(Outbox { ready: BTreeMap::new(), sent: 0, send }),
        };
        self.on_threads(most_threads, || dispatcher.serve());
        dispatcher.board.into_inner().unwrap().error.map_or(Ok(()), Err)
    }

    /// For a few submissions, whose results are wanted together.
    pub fn results(&self, submissions: Vec<Submission>, plan: Plan) -> Result<Vec<SolutionResult>> {
        let mut results = Vec::new();
        self.judge(submissions, plan, |result| {
            results.push(result);
            Ok(())
        })?;
        Ok(results)
    }
}

impl<F: FnMut(SolutionResult) -> Result<()>> Dispatcher<'_, F> {
    fn serve(&self) {
        while let Some((number, next)) = self.next() {
            // Else the other threads would wait for this one's job for ever.
            if let Err(error) = catching_panics(|| self.carry_out(number, next)) {
                self.change(|board| _ = board.error.get_or_insert(error));
            }
        }
    }

    fn next(&self) -> Option<(usize, Next)> {
        let mut board = self.board.lock().unwrap();
        while board.error.is_none() {
            let next = board.next(2 * self.work.settings.jobs);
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

    fn carry_out(&self, number: usize, next: Next) -> Result<()> {
        match next {
            Next::Compile(submission, first_job) => {
                let cases = submission.case_count();
                match self.work.job(|| Judging::start(*submission, first_job, self.plan))? {
                    Start::Compiled(judging, schedule) => {
                        self.work.tell(Event::Compiled { submission: &judging.submission.label });
                        self.change(|board| {
                            board.compiling -= 1;
                            board.open.insert(number, (judging, schedule));
                        });
                        Ok(())
                    }
                    Start::NotRun(result) => {
                        self.change(|board| board.compiling -= 1);
                        self.send(number, *result, cases)
                    }
                }
            }
            Next::Judge(judging, job) => {
                let known = judging.judge(self.work, job)?;
                self.stage.advance(usize::from(!job.is_second_run));
                self.change(|board| {
                    let (_, schedule) = board.open.get_mut(&number).expect("it has a running job");
                    schedule.record(job.place, known);
                });
                Ok(())
            }
            Next::Finish(judging, wanted) => {
                let result = self.work.job(|| judging.finish(wanted, self.plan))?;
                let cases = judging.submission.case_count();
                drop(judging);
                self.send(number, result, cases)
            }
        }
    }

    fn send(&self, number: usize, result: SolutionResult, cases: usize) -> Result<()> {
        self.stage.advance(cases - result.cases.len());
        let outbox = &mut *self.outbox.lock().unwrap();
        outbox.ready.insert(number, result);
        while let Some(result) = outbox.ready.remove(&outbox.sent) {
            outbox.sent += 1;
            (outbox.send)(result)?;
        }
        Ok(())
    }

    fn change(&self, change: impl FnOnce(&mut Board)) {
        let mut board = self.board.lock().unwrap();
        change(&mut board);
        self.wake(&board);
    }

    fn wake(&self, board: &Board) {
        if board.sleepers > 0 {
            self.changed.notify_all();
        }
    }
}

impl Board {
    fn next(&mut self, most_open: usize) -> Option<(usize, Next)> {
        let mut steps = self
            .open
            .iter_mut()
            .map(|(&number, (judging, schedule))| (number, schedule.next(), judging.clone()));
        let found = steps.find(|(_, step, _)| *step != Step::Wait);
        match found {
            Some((number, Step::Run(job), judging)) => Some((number, Next::Judge(judging, job))),
            Some((number, ..)) => {
                let (judging, schedule) = self.open.remove(&number)?;
                Some((number, Next::Finish(judging, schedule.wanted())))
            }
            None if self.open.len() + self.compiling >= most_open => None,
            None => {
                let ((number, submission), first_job) = (self.waiting.next()?, self.first_job);
                self.first_job += submission.case_count();
                self.compiling += 1;
                Some((number, Next::Compile(Box::new(submission), first_job)))
            }
        }
    }
}
