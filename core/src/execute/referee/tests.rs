use super::*;
use crate::model::End;

/// Each turn of `carry` takes a letter of the script. Past its end, all are asleep.
///
/// | letter | what happens |
/// | --- | --- |
/// | `.` | a lull |
/// | `s`, `c` | the first process says something that the jury does not read; it closes its output |
/// | `0`, `1` | it exits with this code |
/// | `b` | every process is busy for 0.6 s |
/// | `A`, `W` | the jury accepts; it rejects |
#[derive(Default)]
struct Scripted {
    script: Vec<char>,
    processes: Vec<Process>,
    ruling: Option<Outcome>,
    has_shown_end: bool,
    lulls: u32,
}

impl Runner for Scripted {
    fn carry(&mut self) -> Result<bool> {
        let (letter, first) = (self.script.pop().unwrap_or('.'), &mut self.processes[0]);
        let exit = |code| Some(Usage { end: End::Exited(code), ..Usage::default() });
        match letter {
            's' => first.has_unread_words = true,
            'c' => first.has_closed_output = true,
            '0' | '1' => first.usage = exit((letter == '1').into()),
            'b' => self.processes.iter_mut().for_each(|own| own.activity.cpu += LULL * 6),
            'A' => self.ruling = Some(Outcome::accepted()),
            'W' => self.ruling = Some(Outcome::wrong("")),
            _ => self.lulls += 1,
        }
        Ok(letter == '.')
    }

    fn processes(&self) -> Vec<Process> {
        self.processes.clone()
    }

    fn is_jury_asleep(&self) -> bool {
        true
    }

    fn ruling(&self) -> Result<Option<Outcome>> {
        Ok(self.ruling.clone())
    }

    fn show_end_of_output(&mut self, _: usize) {
        self.has_shown_end = true;
    }

    fn hold_end_of_input(&mut self, _: usize, _: bool) {}

    fn stop_processes(&mut self) -> Result<()> {
        let killed = Usage { end: End::Signaled(libc::SIGKILL), ..Usage::default() };
        self.processes.iter_mut().for_each(|process| process.usage = Some(killed.clone()));
        Ok(())
    }
}

#[test]
fn the_blame_follows_from_what_was_said() {
    let limits = Limits::new(Duration::from_secs(1), 1000, 1000);
    let referee = Referee { limits, shares_memory: false, jurys_patience: LULL * 70 };
    let (accepted, rejected) =
        (|| Ending::Ruled(Outcome::accepted()), || Ending::Ruled(Outcome::wrong("")));
    // The ending, the lulls that it took, and whether the jury saw the end of an output.
    for (count, script, expected) in [
        (1, "0A", (accepted(), 0, true)),
        (1, "A0", (accepted(), 0, false)),
        (1, "A1", (accepted(), 0, false)),
        (1, "s1W", (rejected(), 0, false)),
        (1, "1", (Ending::SubmissionFailed, 1, false)),
        (1, "", (Ending::SubmissionIdle, 40, false)),
        (1, "A", (Ending::SubmissionIdle, 40, false)),
        (1, "s", (Ending::JuryIdle, 70, false)),
        (1, "0", (Ending::JuryIdle, 70, true)),
        (1, "c.W0", (rejected(), 1, true)),
        (1, "c.W1", (Ending::SubmissionFailed, 1, true)),
        (1, "c.W", (Ending::SubmissionIdle, 42, true)),
        (2, "s", (Ending::SubmissionIdle, 40, false)),
        (2, "b", (Ending::SubmissionFailed, 1, false)),
    ] {
        let activity = Activity { is_asleep: true, ..Activity::default() };
        let processes = vec![Process { activity, ..Process::default() }; count];
        let mut runner =
            Scripted { script: script.chars().rev().collect(), processes, ..Scripted::default() };
        let ending = referee.settle(&mut runner).unwrap();
        assert_eq!((ending, runner.lulls, runner.has_shown_end), expected, "{script}");
    }
}
