use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::*;

#[test]
fn no_more_run_than_there_are_slots_and_none_beside_one_that_runs_alone() {
    let (slots, running) = (&Slots::new(3), &AtomicUsize::new(0));
    let caller = slots.join(false);
    std::thread::scope(|scope| {
        for thread in 0..8 {
            scope.spawn(move || {
                for round in 0..200 {
                    let is_alone = (thread + round) % 7 == 0;
                    let _held =
                        slots.take(caller, if is_alone { 3 } else { 1 }, &Default::default());
                    running.fetch_add(1, SeqCst);
                    std::thread::yield_now();
                    assert!(running.fetch_sub(1, SeqCst) <= if is_alone { 1 } else { 3 });
                }
            });
        }
    });
}

/// Plays one slot for callers with a letter, an arrival and jobs, all in milliseconds. Returns who
/// had each turn.
fn turns(callers: &[(char, u64, &[u64])]) -> String {
    let mut queue = Queue { free: 1, ..Queue::default() };
    let (mut now, mut coming) = (0, callers.iter().peekable());
    let (mut asking, mut turns) = (Vec::new(), String::new());
    loop {
        while let Some(&(letter, at, jobs)) = coming.next_if(|(_, at, _)| *at <= now) {
            let caller = queue.join(Duration::from_millis(at), true);
            asking.push((queue.ask(caller, 1), letter, jobs));
        }
        let Some(next) = asking.iter().position(|(ask, ..)| queue.grant(*ask)) else {
            assert!(asking.is_empty() && queue.free == 1);
            return turns;
        };
        let (ask, letter, jobs) = asking.remove(next);
        turns.push(letter);
        queue.release(ask, Duration::from_millis(now), Duration::from_millis(now + jobs[0]));
        now += jobs[0];
        assert!(!asking.iter().any(|(ask, ..)| queue.grant(*ask)), "the slot waits for its caller");
        match &jobs[1..] {
            [] => queue.leave(ask.caller),
            rest => asking.push((queue.ask(ask.caller, 1), letter, rest)),
        }
    }
}

#[test]
fn a_short_submission_waits_out_one_case_of_a_long_one() {
    let (long, short) = (&[7000; 3], &[1, 1500, 10, 10, 1]);
    assert_eq!(turns(&[('L', 0, long), ('s', 100, short)]), "LsssssLL");
    assert_eq!(turns(&[('A', 0, long), ('B', 1, long)]), "ABABAB");
}

#[test]
fn a_stream_of_newcomers_starves_no_one() {
    let newcomers = (0..100).map(|number| ('s', 1 + number * 1000, &[1000][..]));
    let callers: Vec<_> = [('L', 0, &[1000; 10][..])].into_iter().chain(newcomers).collect();
    let turns = turns(&callers);
    assert!(!turns[..turns.rfind('L').unwrap()].contains("sssss"), "{turns}");
}
