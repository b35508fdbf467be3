//! The leaper reference against the statement and on every possible input; what the cases cover.

use crate::program::LEAPER;
use std::collections::BTreeSet;

pub fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..=7).flat_map(|a| (a..=7).map(move |b| (a, b)))
}

#[test]
fn draws_the_examples() {
    for (input, picture) in [
        ("1,2,N", ".o.o.\no...o\n..N..\no...o\n.o.o.\n"),
        ("0,1,W", ".o.\noWo\n.o.\n"),
        ("1,1,F", "o.o\n.F.\no.o\n"),
        ("0,0,J", "J\n"),
    ] {
        assert_eq!(LEAPER.solve(input), picture);
    }
}

#[test]
fn all_936_inputs_are_valid_and_match_a_board_marked_move_by_move() {
    let inputs: Vec<_> =
        pairs().flat_map(|(a, b)| ('A'..='Z').map(move |piece| (a, b, piece))).collect();
    assert_eq!(inputs.len(), 936);
    for (a, b, piece) in inputs {
        let mut board = vec![vec!['.'; 2 * b + 1]; 2 * b + 1];
        for (near, far) in [(b - a, 0), (b + a, 0), (b - a, 2 * b), (b + a, 2 * b)] {
            board[near][far] = 'o';
            board[far][near] = 'o';
        }
        board[b][b] = piece;
        let picture: String = board.iter().map(|row| String::from_iter(row) + "\n").collect();

        let input = format!("{a},{b},{piece}\n");
        assert!(LEAPER.validate(&input).status.success(), "{input}");
        assert_eq!(LEAPER.solve(&input), picture, "{input}");
    }
}

#[test]
fn the_cases_cover_every_pair_letter_and_ending() {
    let inputs: BTreeSet<String> = LEAPER.cases().into_iter().map(|case| case.input).collect();
    for (a, b) in pairs() {
        assert!(
            inputs.iter().any(|input| input.starts_with(&format!("{a},{b},"))),
            "no case has {a},{b}"
        );
    }
    for letter in 'A'..='Z' {
        assert!(inputs.iter().any(|input| input.contains(letter)), "no case has {letter}");
    }
    for ending in ["O", "O\n"] {
        assert!(inputs.iter().any(|input| input.ends_with(ending)), "no case ends in {ending:?}");
    }
}
