use super::*;
use crate::model::Scoring::{self, All, Min, Sum};
use crate::model::Verdict::{AC, PA, TLE, WA};
use crate::model::{Expectation, Group, ProblemSummary, Verdicts};

/// Each letter is a case: `.` AC, `w` WA, `p` PA, `T` a program that never ends, `n` a TLE near the
/// limit, `t` the same on a busy machine only.
fn known(cases: &str, job: Job) -> Known {
    let letter = cases.as_bytes()[job.place];
    let verdict = match letter {
        b'w' => WA,
        b'p' => PA,
        b'T' | b'n' => TLE,
        b't' if !job.is_second_run => TLE,
        _ => AC,
    };
    let is_plain = letter == b'T' && job.run_until != RunUntil::Limit;
    let is_unsure = verdict == TLE && !is_plain && !job.is_second_run;
    Known { verdict, is_unsure, shows_margin: is_plain && job.run_until == RunUntil::Margin }
}

/// The jobs in order: `+` runs until the margin, `-` stops at the limit, and `!` is a second run.
fn jobs(cases: &str, mut schedule: Schedule) -> String {
    let mut jobs = Vec::new();
    while let Step::Run(job) = schedule.next() {
        let until = ["-", "", "+"][job.run_until as usize];
        jobs.push(format!("{}{until}{}", job.place, if job.is_second_run { "!" } else { "" }));
        schedule.record(job.place, known(cases, job));
    }
    assert_eq!(schedule.next(), Step::Done);
    jobs.join(" ")
}

/// Each case is named by its place. A group is worth a point.
fn stakes(cases: &str, groups: &[(&[usize], Scoring)], declared: Option<&Expectation>) -> Stakes {
    let mut problem = ProblemSummary::default();
    for (number, (places, scoring)) in groups.iter().enumerate() {
        let (name, cases) = (number.to_string(), places.iter().map(usize::to_string).collect());
        problem.groups.push(Group::new(name, 1.0, *scoring, cases));
    }
    let names: Vec<String> = (0..cases.len()).map(|place| place.to_string()).collect();
    Stakes::of(&problem, &names.iter().map(String::as_str).collect::<Vec<_>>(), declared)
}

fn plain(cases: &str, fail_fast: bool) -> String {
    jobs(cases, Schedule::new(stakes(cases, &[], None), Vec::new(), fail_fast))
}

fn run_again(cases: &str, groups: &[(&[usize], Scoring)]) -> String {
    let jobs = jobs(cases, Schedule::new(stakes(cases, groups, None), Vec::new(), false));
    jobs.split(' ').filter_map(|job| job.strip_suffix('!')).collect()
}

#[test]
fn fail_fast_stops_at_the_first_failure_that_stands() {
    assert_eq!(plain(".w..", false), "0 1 2 3");
    assert_eq!(plain(".w..", true), "0 1");
    assert_eq!(plain(".T..", true), "0 1");
    assert_eq!(plain(".n..", true), "0 1 1!");
    assert_eq!(plain(".t.w.", true), "0 1 1! 2 3");
    assert_eq!(plain("", true), "");
}

#[test]
fn fail_fast_gives_the_earliest_failure_whichever_ends_first() {
    let (cases, mut schedule) = (".wT.", Schedule::new(Stakes::new(4), Vec::new(), true));
    let started = [(); 3].map(|()| match schedule.next() {
        Step::Run(job) => job,
        other => panic!("{other:?}"),
    });
    for job in started.into_iter().rev() {
        schedule.record(job.place, known(cases, job));
        assert_eq!(schedule.next(), if job.place == 0 { Step::Done } else { Step::Wait });
    }
    assert_eq!(schedule.wanted(), 2);
}

#[test]
fn where_each_case_earns_points_every_close_call_is_run_again_and_no_plain_timeout() {
    assert_eq!(run_again("..w.", &[]), "");
    assert_eq!(run_again("TTT", &[]), "");
    assert_eq!(run_again("Ttntw", &[]), "123");
}

#[test]
fn a_close_call_is_not_run_again_in_a_group_that_is_lost() {
    assert_eq!(run_again("nnnn", &[(&[0, 1], All), (&[2, 3], All)]), "02");
    assert_eq!(run_again("Tnnn", &[(&[0, 1], All), (&[2, 3], Sum)]), "23");
    assert_eq!(run_again("tnnn", &[(&[0, 1], All), (&[0, 1, 2, 3], All)]), "01", "shared cases");
    for (cases, scoring, expected) in
        [("Twn", All, ""), ("Tpn", All, ""), ("Twn", Min, ""), ("Tpn", Min, "2"), ("Twn", Sum, "2")]
    {
        let groups: [(&[usize], _); 2] = [(&[0], All), (&[1, 2], scoring)];
        assert_eq!(run_again(cases, &groups), expected, "{cases} {scoring:?}");
    }
}

#[test]
fn a_solution_declared_too_slow_is_stopped_at_the_limit_once_nothing_rests_on_it() {
    let run = |cases: &str, groups: &[(&[usize], Scoring)], declared: &Expectation| {
        let stakes = stakes(cases, groups, Some(declared));
        jobs(cases, Schedule::new(stakes, vec![vec![true; cases.len()]], false))
    };
    let slow = Expectation { verdicts: Some(Verdicts::declared(&[TLE])), ..Default::default() };
    assert_eq!(run(".nTT", &[], &slow), "0+ 1+ 2+ 3- 1!");
    assert_eq!(run("nnn", &[], &slow), "0+ 1+ 2+ 0+!");
    assert_eq!(run("TTTT", &[(&[0, 1], All), (&[2, 3], All)], &slow), "0+ 1- 2 3-");

    let scored = Expectation { score: Some((50.0, 50.0)), ..slow.clone() };
    assert_eq!(run("TTt", &[], &scored), "0+ 1 2 2!");
    let passing = [("0".to_owned(), Verdicts::declared(&[AC]))].into();
    assert_eq!(
        run("Ttt", &[(&[1, 2], All)], &Expectation { groups: passing, ..slow }),
        "0+ 1 2 1! 2!"
    );
}

#[test]
fn one_case_settles_each_margin() {
    let sets = ["xx--", "--xx"].map(|set| set.bytes().map(|mark| mark == b'x').collect());
    assert_eq!(jobs("TTTT", Schedule::new(Stakes::new(4), sets.into(), false)), "0+ 1- 2+ 3-");
}

#[test]
fn a_group_that_stops_skips_what_follows_a_rejection_that_stands() {
    let stopping = |cases: &str| {
        let schedule = Schedule::new(Stakes::new(cases.len()), Vec::new(), false);
        jobs(cases, schedule.stopping_in(vec![vec![0, 1, 2], vec![4, 3]]))
    };
    assert_eq!(stopping("pw.w."), "0 1 3 4");
    assert_eq!(stopping("n...n"), "0 3 4 0! 4!");
    assert_eq!(stopping("tt..."), "0 3 4 0! 1 1! 2");
}
