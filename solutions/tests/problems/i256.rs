//! The i256 reference in judged mode: its trace replays, and is random unless seeded. What the cases cover.

use crate::program::{I256, numbers, printed, run};
use std::collections::HashMap;
use std::process::Command;

/// The rule, as a vote with one ballot for each neighbour.
pub fn colour_after_pick(grid: &[Vec<bool>], radius: usize, row: usize, column: usize) -> bool {
    let near = |centre: usize| centre.saturating_sub(radius)..=centre + radius;
    let others = near(row)
        .flat_map(|r| near(column).map(move |c| (r, c)))
        .filter(|&cell| cell != (row, column));
    let lead: i32 = others
        .filter_map(|(r, c)| grid.get(r)?.get(c))
        .map(|&colour| if colour { 1 } else { -1 })
        .sum();
    if lead == 0 { grid[row][column] } else { lead > 0 }
}

fn colour(symbol: char) -> bool {
    assert!(symbol == '#' || symbol == '.', "{symbol:?} is not a colour");
    symbol == '#'
}

fn parse_grid(lines: &[&str]) -> Vec<Vec<bool>> {
    assert!(lines.iter().all(|line| line.len() == lines.len()), "the grid is not square");
    lines.iter().map(|line| line.chars().map(colour).collect()).collect()
}

#[test]
fn the_trace_of_every_case_replays() {
    for case in I256.cases() {
        let [side, radius, steps] = [0, 1, 2].map(|index| numbers(&case.input)[index] as usize);
        let trace = I256.solve(&case.input);
        let lines: Vec<&str> = trace.lines().collect();
        assert_eq!(lines.len(), side + steps + side);

        let mut grid = parse_grid(&lines[..side]);
        for line in &lines[side..side + steps] {
            let (cell, symbol) = line.rsplit_once(' ').unwrap();
            let cell = numbers(cell);
            let (row, column) = (cell[0] as usize - 1, cell[1] as usize - 1);
            grid[row][column] = colour_after_pick(&grid, radius, row, column);
            assert_eq!(
                colour(symbol.parse().unwrap()),
                grid[row][column],
                "case {}: {line}",
                case.name
            );
        }
        assert_eq!(parse_grid(&lines[side + steps..]), grid, "case {}", case.name);
    }
}

#[test]
fn colours_are_fair_and_picks_even() {
    // Both ranges are six standard deviations to each side.
    let dark = I256.solve("500 1 0").matches('#').count() / 2;
    assert!((123_500..=126_500).contains(&dark), "{dark} of 250000 cells are #");

    let trace = I256.solve("10 1 100000");
    let mut hits: HashMap<&str, u32> = HashMap::new();
    for (cell, _) in trace.lines().filter_map(|line| line.rsplit_once(' ')) {
        *hits.entry(cell).or_default() += 1;
    }
    assert_eq!(hits.len(), 100);
    assert!(hits.values().all(|count| (810..=1190).contains(count)), "{hits:?}");
}

#[test]
fn only_judge_seed_repeats_a_trace() {
    let trace = |seed: Option<&str>| {
        let variable = seed.map(|seed| ("JUDGE_SEED", seed));
        printed(run(
            Command::new(I256.reference).env_remove("JUDGE_SEED").envs(variable),
            "12 2 50\n",
        ))
    };
    assert_eq!(trace(Some("7")), trace(Some("7")));
    assert_ne!(trace(Some("7")), trace(Some("8")));
    assert_ne!(trace(None), trace(None));
}

#[test]
fn bad_input_gets_a_message() {
    for input in ["", "10 1", "0 1 5", "10 9 5", "ten 1 5"] {
        let output = run(&mut Command::new(I256.reference), input);
        assert_eq!(output.status.code(), Some(1), "{input:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("must be M K T"), "{input:?}");
    }
}

#[test]
fn the_cases_cover_every_size_and_both_ends_of_t() {
    let cases: Vec<Vec<i32>> = I256.cases().iter().map(|case| numbers(&case.input)).collect();
    for wanted in
        ["10 1 2000", "11 4 2000", "50 2 25000", "150 1 112500", "300 4 270000", "500 3 500000"]
    {
        assert!(cases.contains(&numbers(wanted)), "no case is {wanted}");
    }
    for steps in [0, 1, 1_000_000] {
        assert!(cases.iter().any(|case| case[2] == steps), "no case has {steps} steps");
    }
}
