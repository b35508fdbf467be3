use super::*;
use crate::model::Scoring::{self, All, Min, Sum};
use crate::model::Verdict::{AC, PA, TLE, WA};

/// Each letter is a case: `.` AC, `w` WA, `p` PA, `T` TLE that uses all its overtime, `n` TLE near the
/// limit, `t` TLE on a busy machine only.
fn known(cases: &str, job: Job) -> Known {
    let letter = cases.as_bytes()[job.place];
    let verdict = match letter {
        b'w' => WA,
        b'p' => PA,
        b'T' | b'n' => TLE,
        b't' if !job.is_confirmation => TLE,
        _ => AC,
    };
    let used_all_overtime = job.overtime && letter == b'T';
    Known { verdict, is_confirmed: job.is_confirmation, used_all_overtime }
}

/// The jobs in order: `+` marks overtime, and `!` a confirmation.
fn jobs(cases: &str, mut schedule: Schedule) -> String {
    let mut jobs = Vec::new();
    while let Step::Run(job) = schedule.next() {
        let marks = [(job.overtime, "+"), (job.is_confirmation, "!")];
        jobs.push(
            job.place.to_string() + &marks.map(|(is, mark)| if is { mark } else { "" }).concat(),
        );
        schedule.record(job.place, known(cases, job));
    }
    assert_eq!(schedule.next(), Step::Done);
    jobs.join(" ")
}

fn plain(cases: &str, fail_fast: bool) -> String {
    jobs(cases, Schedule::new(cases.len(), Vec::new(), Vec::new(), fail_fast))
}

fn confirmed(cases: &str, groups: &[(&[usize], Scoring)]) -> String {
    let groups =
        groups.iter().map(|&(places, scoring)| GroupPlaces { places: places.into(), scoring });
    let jobs = jobs(cases, Schedule::new(cases.len(), groups.collect(), Vec::new(), false));
    jobs.split(' ').filter_map(|job| job.strip_suffix('!')).collect()
}

#[test]
fn fail_fast_stops_at_the_first_failure_that_stands() {
    assert_eq!(plain(".w..", false), "0 1 2 3");
    assert_eq!(plain(".w..", true), "0 1");
    assert_eq!(plain(".T..", true), "0 1 1!");
    assert_eq!(plain(".t.w.", true), "0 1 1! 2 3");
    assert_eq!(plain("", true), "");
}

#[test]
fn fail_fast_gives_the_earliest_failure_whichever_ends_first() {
    let (cases, mut schedule) = (".wT.", Schedule::new(4, Vec::new(), Vec::new(), true));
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
fn timeouts_are_run_again_until_one_is_confirmed() {
    assert_eq!(confirmed("..w.", &[]), "");
    assert_eq!(confirmed("TTT", &[]), "0");
    assert_eq!(confirmed("ttTT", &[]), "012");
    assert_eq!(confirmed("wtT", &[]), "12");
}

#[test]
fn a_timeout_is_confirmed_in_each_group_whose_points_it_decides() {
    assert_eq!(confirmed("TTTT", &[(&[0, 1], All), (&[2, 3], All)]), "02");
    assert_eq!(confirmed("T.tt", &[(&[0, 1], All), (&[2, 3], Sum)]), "023");
    assert_eq!(confirmed("TTTT", &[(&[0, 1], All), (&[0, 1, 2, 3], All)]), "0", "a shared case");
    for (cases, scoring, expected) in [
        ("TwT", All, "0"),
        ("TpT", All, "0"),
        ("TwT", Min, "0"),
        ("TpT", Min, "02"),
        ("TwT", Sum, "02"),
    ] {
        assert_eq!(
            confirmed(cases, &[(&[0], All), (&[1, 2], scoring)]),
            expected,
            "{cases} {scoring:?}"
        );
    }
}

#[test]
fn one_case_that_uses_all_its_overtime_settles_a_margin() {
    let run = |cases: &str, sets: &[&str]| {
        let sets = sets.iter().map(|set| set.bytes().map(|mark| mark == b'x').collect());
        jobs(cases, Schedule::new(cases.len(), Vec::new(), sets.collect(), false))
    };
    assert_eq!(run(".nTT", &["xxxx"]), "0+ 1+ 2+ 3 1!");
    assert_eq!(run("TTTT", &["xx--", "--xx"]), "0+ 1 2+ 3 0!");
    assert_eq!(run("nn", &["-x"]), "0 1+ 0!");
}

#[test]
fn a_run_that_stops_skips_what_follows_a_rejection_that_stands() {
    let stopping = |cases: &str| {
        let schedule = Schedule::new(cases.len(), Vec::new(), Vec::new(), false);
        jobs(cases, schedule.stopping_in(vec![vec![0, 1, 2], vec![4, 3]]))
    };
    assert_eq!(stopping("pw.w."), "0 1 3 4");
    assert_eq!(stopping("n...n"), "0 3 4 0! 4!");
    assert_eq!(stopping("tt..."), "0 3 4 0! 1 1! 2");
}
