//! Traces that are oddly written, malformed or mangled.

use std::io::{BufReader, Read};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::checker::spots::trace::{plain_step, spaced_step};

const CASE: Case = case(12, 2, 150);

fn right() -> String {
    String::from_utf8(model::trace(CASE, Fault::None, 1)).unwrap()
}

#[test]
fn spelling_and_buffering_do_not_matter() {
    let (trace, clean) = (right(), judge(CASE, right().as_bytes()));
    assert_eq!(clean.ruling, Ruling::Accepted);
    for text in [
        trace.clone(),
        trace.replace('\n', "\r\n"),
        trace.replace('\n', &format!("{}\n", " ".repeat(2000))),
        trace.replace(' ', " \t "),
        trace.trim_end().to_owned(),
        format!("\u{feff}{trace}\n \r\n\n"),
    ] {
        for capacity in [1, 17, 4096] {
            let reader = BufReader::with_capacity(capacity, text.as_bytes());
            assert_eq!(check("\u{feff}12 2\r\n150".as_bytes(), reader).unwrap(), clean);
        }
    }
}

#[test]
fn a_malformed_line_is_named() {
    for (number, text, words) in [
        (1, "", "row 1 of the starting grid, 12 characters '.' or '#'; found a blank line"),
        (2, "###", "row 2 of the starting grid, 12 characters '.' or '#'; found 3"),
        (3, "010101010101", "found \"010101010101\""),
        (
            13,
            "0 1 #",
            "step 1 of 150: a row and a column from 1 to 12, then . or #; found \"0 1 #\"",
        ),
        (14, "1 13 .", "step 2 of 150"),
        (15, "1 1 # #", "step 3 of 150"),
        (16, "18446744073709551617 1 #", "step 4 of 150"),
        (17, "1 1 \x1b", "found \"1 1 \\x1b\""),
        (163, "1 1 #", "row 1 of the final grid"),
        (175, "done", "expected nothing after the final grid; found \"done\""),
    ] {
        let trace = right();
        let mut lines: Vec<_> = trace.split('\n').collect();
        lines[number - 1] = text;
        let Outcome { ruling, message, .. } = judge(CASE, lines.join("\n").as_bytes());
        assert_eq!(ruling, Ruling::Wrong);
        assert!(message.starts_with(&format!("line {number}: ")), "{message}");
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_short_trace_is_named_where_it_ends() {
    for kept in 0..174 {
        let trace: String = right().split_inclusive('\n').take(kept).collect();
        let message = judge(CASE, trace.as_bytes()).message;
        assert!(message.starts_with(&format!("line {}: ", kept + 1)), "{message}");
        assert!(message.ends_with("found the end of the output"), "{message}");
    }
}

#[test]
fn an_endless_line_is_refused_at_once() {
    for before in [0, 12 * 13, right().len()] {
        let trace = right();
        let endless = BufReader::new(trace.as_bytes()[..before].chain(io::repeat(b'#')));
        assert!(check(b"12 2 150", endless).unwrap().message.contains("over 1024 characters"));
    }
}

#[test]
fn a_bad_input_is_no_fault_of_the_contestant() {
    for input in ["", "9 1 0", "501 1 0", "10 0 0", "10 5 0", "10 1 1000001", "10 1", "10 1 1 1"] {
        assert_eq!(check(input.as_bytes(), &b""[..]).unwrap().ruling, Ruling::Failed, "{input}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(256),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_changed_colour_is_never_accepted(seed: u64, which: Index) {
        let mut trace = model::trace(CASE, Fault::None, seed);
        let colours: Vec<_> = (12 * 13..trace.len()).filter(|&at| b"#.".contains(&trace[at])).collect();
        let at = *which.get(&colours);
        trace[at] ^= b'#' ^ b'.';
        let line = trace[..at].split(|&byte| byte == b'\n').count().to_string();
        let outcome = judge(CASE, &trace);
        prop_assert_eq!(outcome.ruling, Ruling::Wrong);
        prop_assert_eq!(outcome.message.split([' ', ',', ':']).nth(1), Some(&*line));
    }

    /// A one-byte buffer never takes the shortcut, so the two ways of reading are compared too.
    #[test]
    fn mangling_gives_one_verdict_however_it_is_read(
        edits in prop::collection::vec(
            (any::<Index>(), 0..4usize, prop_oneof![any::<u8>(), select(b"#. \n\r019")]),
            1..4,
        ),
    ) {
        let mut trace = right().into_bytes();
        for (at, cut, byte) in edits {
            let at = at.index(trace.len() - cut);
            trace.splice(at..at + cut, [byte]);
        }
        let outcome = judge(CASE, &trace);
        prop_assert!(outcome.ruling == Ruling::Accepted || outcome.message.starts_with("line "));
        prop_assert_eq!(check(b"12 2 150", BufReader::with_capacity(1, &trace[..])).unwrap(), outcome);
    }
}

#[test]
fn the_shortcut_agrees_with_the_definition() {
    for line in ["1 2 #\n", "34 500 .\n", "499 78 #\n", "123 456 .\n"] {
        let mut plain = [b'7'; 16];
        plain[..line.len()].copy_from_slice(line.as_bytes());
        assert_eq!(plain_step(&plain, 500).unwrap().1, line.len());
        for (at, byte) in (0..line.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut bytes = plain;
            bytes[at] = byte;
            if let Some((step, length)) = plain_step(&bytes, 500) {
                assert_eq!(spaced_step(&bytes[..length], 500), Some(step), "{bytes:?}");
            }
        }
    }
}
