//! Right and faulty traces from a model program.

mod format;
mod model;
mod power;

use super::*;
use crate::model::Ruling;
use model::Fault;

const fn case(size: usize, radius: usize, steps: usize) -> Case {
    Case { size, radius, steps }
}

/// The first six cases of the i256 problem.
const MAIN_CASES: [Case; 6] = [
    case(10, 1, 2000),
    case(11, 4, 2000),
    case(50, 2, 25_000),
    case(150, 1, 112_500),
    case(300, 4, 270_000),
    case(500, 3, 500_000),
];

fn judge(case: Case, trace: &[u8]) -> Outcome {
    check(format!("{} {} {}\n", case.size, case.radius, case.steps).as_bytes(), trace).unwrap()
}

fn evidence(outcome: Outcome) -> Grids {
    let Some(Evidence::Grids(evidence)) = outcome.evidence else { panic!("{outcome:?}") };
    evidence
}

#[test]
fn right_traces_pass_at_every_size() {
    let sizes = (10..140).chain([191, 192, 193, 256, 449, 499]);
    let few_steps = sizes.map(|size| case(size, size % 4 + 1, [0, 1, 2, 3, 700][size % 5]));
    for case in few_steps.chain(MAIN_CASES).chain([case(10, 4, 1_000_000)]) {
        let outcome = judge(case, &model::trace(case, Fault::None, case.size as u64));
        assert_eq!(outcome.ruling, Ruling::Accepted, "{case:?}: {}", outcome.message);
        assert!(outcome.message.contains("; closest call: "), "{}", outcome.message);
        assert!(evidence(outcome).margins.iter().all(|margin| (0.0..1.0).contains(&margin.used)));
    }
}

#[test]
fn each_fault_is_named() {
    let [tiny, _, small, medium, ..] = MAIN_CASES;
    let mut failed_kinds = std::collections::HashSet::new();
    for (fault, case, words) in [
        (Fault::Coin(0.51), case(500, 1, 0), "'#' in 250,000 cells; between 123,"),
        (Fault::BlankRow, medium, "row 150 of the starting grid has 0 '#'"),
        (Fault::TiltedGrid, medium, "columns 1-150 of the starting grid have"),
        (Fault::Clumps, small, "equal the cell 0 down and 1 right"),
        (Fault::CopiedRow, medium, "rows 7 and 31 of the starting grid agree in 150 cells"),
        (Fault::CopiedColumn, medium, "columns 7 and 31 of the starting grid agree in 150 cells"),
        (Fault::Transposed, tiny, "its transpose in 45 pairs"),
        (Fault::Mirrored, tiny, "its left-right mirror image in 50 pairs"),
        (Fault::Period(16_384), medium, "64 of the last 64 starting cells equal the cell 16,384"),
        (Fault::LastColumnUnpicked, tiny, "column 10 was picked 0 times; between 1"),
        (Fault::HalfWeightEdges, medium, " was picked 3"),
        (Fault::FavouriteCell, medium, "the cell at row 7, column 9 was picked"),
        (Fault::UpperHalf(0.52), medium, "columns 1-150 were picked"),
        (Fault::UpperTriangle, tiny, "rows 6-10, columns 1-5 were picked 0 times"),
        (Fault::RowSweep, tiny, "row minus the row one pick earlier was 1 (modulo 10) 1,999 times"),
        (Fault::Walk, medium, "picks jumped 1 down and 2 right"),
        (Fault::RowIsColumn, tiny, "column minus its row was 0 (modulo 10) 2,000 times"),
        (Fault::ColumnBecomesRow, tiny, "row minus the column one pick earlier was 0"),
        (Fault::ShuffledOrder, small, "the first 2,500 picks hit 2,500 distinct cells"),
        (Fault::PrefersChanges, small, "steps changed a cell"),
        (Fault::PrefersHashes, small, "steps picked a '#'"),
        (Fault::Wrapped, tiny, "its neighbours are"),
        (Fault::CountsItself, tiny, "so it becomes"),
        (Fault::TieFlips, tiny, "so the tie leaves it"),
        (Fault::IgnoresRadius, small, "its neighbours are"),
        (Fault::WrongStep(24_000), small, "line 24050, step 24000: row"),
    ] {
        let outcome = judge(case, &model::trace(case, fault, 1));
        assert_eq!(outcome.ruling, Ruling::Wrong, "{fault:?}: {}", outcome.message);
        assert!(outcome.message.contains(words), "{fault:?}: {}", outcome.message);
        let failed = evidence(outcome).margins.into_iter().filter(|margin| margin.used > 1.0);
        failed_kinds.extend(failed.map(|margin| margin.test));
    }
    assert_eq!(failed_kinds.len(), start::KINDS.len() + picks::KINDS.len(), "{failed_kinds:?}");
}

#[test]
fn false_alarms_stay_within_a_loosened_bound() {
    let cases = [case(10, 1, 600), case(11, 4, 300), case(17, 2, 900), case(40, 3, 400)];
    let mut rejected = 0;
    for (seed, &case) in (0..3000).zip(cases.iter().cycle()) {
        let trace = model::trace(case, Fault::None, seed);
        if check_within(0.01, case, &trace[..]).unwrap().ruling != Ruling::Accepted {
            rejected += 1;
            // What passes the loosened bound passes the real one, whose ranges are wider.
            assert_eq!(judge(case, &trace).ruling, Ruling::Accepted, "seed {seed}");
        }
    }
    println!("{rejected} of 3000 right traces rejected at 0.01");
    assert!((1..=30).contains(&rejected), "{rejected}");
}

/// One kind with a wrong law could hide in the slack that the others leave.
#[test]
fn each_kind_stays_within_its_own_share() {
    let kinds = (start::KINDS.len() + picks::KINDS.len()) as f64;
    for case in [case(10, 1, 0), case(10, 4, 3), case(11, 1, 400), case(33, 2, 150)] {
        let mut alarms = std::collections::HashMap::new();
        for seed in 0..1000 {
            let trace = model::trace(case, Fault::None, seed);
            for margin in evidence(check_within(0.1 * kinds, case, &trace[..]).unwrap()).margins {
                *alarms.entry(margin.test).or_insert(0) += u32::from(margin.used > 1.0);
            }
        }
        // 100 at most are due, give or take 10.
        assert!(alarms.values().all(|&alarms| alarms <= 125), "{case:?}: {alarms:?}");
    }
}

#[test]
fn the_board_keeps_its_counts_through_flips() {
    for case in [case(10, 4, 0), case(13, 1, 0), case(21, 2, 0), case(70, 3, 0)] {
        let text = model::trace(case, Fault::None, 5);
        let grid = Trace::new(&text[..], case).grid("starting").ok().unwrap();
        let mut board = Board::new(&grid, case.radius);
        let cells = || (0..case.size.pow(2)).map(|cell| (cell / case.size, cell % case.size));
        for (row, column) in cells().step_by(7) {
            let near = |&(r, c): &(usize, usize)| {
                (1..=case.radius).contains(&r.abs_diff(row).max(c.abs_diff(column)))
            };
            let with =
                |colour| cells().filter(near).filter(|&(r, c)| board.get(r, c) == colour).count();
            assert_eq!(board.neighbours(row, column), (with(true), with(false)));
            if board.would_change(row, column) {
                board.flip(row, column);
            }
            let restless = cells().filter(|&(r, c)| board.would_change(r, c)).count() as u64;
            let hashes = cells().filter(|&(r, c)| board.get(r, c)).count() as u64;
            assert_eq!((board.restless, board.hashes), (restless, hashes));
        }
    }
}

#[test]
fn evidence_shows_the_corner_of_both_grids() {
    let case = case(70, 2, 5000);
    let trace = String::from_utf8(model::trace(case, Fault::None, 1)).unwrap();
    let corner = |from| Vec::from_iter(trace.lines().skip(from).take(64).map(|line| &line[..64]));
    let shown = evidence(judge(case, trace.as_bytes()));
    assert_eq!(shown.first_grid, corner(0));
    assert_eq!(shown.last_grid, corner(5070));

    let cut_short = evidence(judge(case, &trace.as_bytes()[..20_000]));
    assert_eq!(cut_short.first_grid, corner(0));
    assert_eq!(cut_short.margins[..], shown.margins[..start::KINDS.len()]);
}
