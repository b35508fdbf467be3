use super::*;
use crate::engine::stakes::Stakes;
use crate::model::Verdict;

/// A submission is a letter for each case: `.` is AC, `w` is WA, and `!` makes the judge panic. An
/// empty one does not compile. Its result is the letters of the cases that count, under fail-fast.
#[derive(Default)]
struct Scripted {
    /// How many programs are compiled and not yet finished: now, and at most.
    open: Mutex<(usize, usize)>,
}

impl Runner for Scripted {
    type Submission = &'static str;
    type Program = &'static str;
    type Result = &'static str;

    fn compile(&self, cases: &'static str) -> Result<Compiled<Self>> {
        if cases.is_empty() {
            return Ok(Err("CE"));
        }
        let mut open = self.open.lock().unwrap();
        *open = (open.0 + 1, open.1.max(open.0 + 1));
        Ok(Ok((cases, Schedule::new(Stakes::new(cases.len()), Vec::new(), true))))
    }

    fn run(&self, cases: &&'static str, job: Job) -> Result<Known> {
        std::thread::yield_now();
        let verdict = match cases.as_bytes()[job.place] {
            b'!' => panic!("as scripted"),
            b'w' => Verdict::WA,
            _ => Verdict::AC,
        };
        Ok(Known { verdict, is_unsure: false, shows_margin: false })
    }

    fn finish(&self, cases: &&'static str, wanted: usize) -> Result<&'static str> {
        self.open.lock().unwrap().0 -= 1;
        Ok(&cases[..wanted])
    }
}

#[test]
fn results_come_in_order_with_few_programs_open() {
    for threads in [1, 2, 8] {
        let (runner, mut sent) = (Scripted::default(), Vec::new());
        let submissions = ["........", "", ".w..w", "w"].repeat(50);
        let keep = |result| {
            sent.push(result);
            Ok(())
        };
        dispatch(&runner, submissions, threads, keep).unwrap();
        assert_eq!(sent, ["........", "CE", ".w", "w"].repeat(50));
        // Each thread may also be finishing one that has left the board.
        assert!(runner.open.lock().unwrap().1 <= 3 * threads);
    }
}

#[test]
fn a_panic_or_a_failed_delivery_ends_the_work() {
    let panicked = dispatch(&Scripted::default(), vec!["..", "..!.", ".."], 4, |_| Ok(()));
    assert!(matches!(panicked, Err(Error::Judge(_))));
    let undelivered = dispatch(&Scripted::default(), vec![".."; 99], 4, |_| Err(Error::Cancelled));
    assert!(matches!(undelivered, Err(Error::Cancelled)));
}
