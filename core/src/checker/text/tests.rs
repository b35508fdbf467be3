//! Examples of each ruling, message and diff.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use super::Comparison::{Exact, Lines, Tokens};
use super::stream::TOKEN_PIECE;
use super::*;
use crate::model::{DiffRow, Ruling, Side};

const PLAIN: TokenRules = TokenRules {
    ignore_case: false,
    same_spacing: false,
    same_lines: false,
    absolute_tolerance: None,
    relative_tolerance: None,
};
const TOKENS: Comparison = Tokens(PLAIN);
const FLOAT: Comparison = within(Some(1e-6), Some(1e-6));

pub const fn within(absolute: Option<f64>, relative: Option<f64>) -> Comparison {
    Tokens(TokenRules { absolute_tolerance: absolute, relative_tolerance: relative, ..PLAIN })
}

/// A file that gives at most `step` bytes a read, and counts its use.
pub struct Trickle<'a> {
    bytes: Cursor<&'a [u8]>,
    step: usize,
    calls: usize,
    bytes_read: usize,
}

impl<'a> Trickle<'a> {
    pub fn new(bytes: &'a [u8], step: usize) -> Self {
        Self { bytes: Cursor::new(bytes), step, calls: 0, bytes_read: 0 }
    }
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len().min(self.step);
        let count = self.bytes.read(&mut buffer[..room])?;
        self.calls += 1;
        self.bytes_read += count;
        Ok(count)
    }
}

impl Seek for Trickle<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.calls += 1;
        self.bytes.seek(place)
    }
}

pub fn check(
    comparison: Comparison,
    expected: impl AsRef<[u8]>,
    found: impl AsRef<[u8]>,
) -> Outcome {
    let whole = |bytes| Trickle::new(bytes, usize::MAX);
    compare(&comparison, whole(expected.as_ref()), whole(found.as_ref())).unwrap()
}

/// The diff's rows, with the mark in brackets.
fn drawn(comparison: Comparison, expected: &str, found: &str) -> Vec<String> {
    let Some(Evidence::Diff(diff)) = check(comparison, expected, found).evidence else {
        panic!("no diff");
    };
    let draw = |row: DiffRow| {
        let mut text: Vec<_> = row.text.chars().collect();
        if let Some((start, end)) = row.mark {
            text.insert(end, ']');
            text.insert(start, '[');
        }
        let sign = match row.side {
            Side::Both => ' ',
            Side::Expected => '-',
            Side::Found => '+',
        };
        format!("{sign}{} {}", row.line, String::from_iter(text))
    };
    diff.rows.into_iter().map(draw).collect()
}

#[test]
fn numbers_are_judged_as_written() {
    let (absolute, relative) = (within(Some(1e-6), None), within(None, Some(0.5)));
    for (comparison, expected, found, is_right) in [
        (FLOAT, "0", "0.000001", true),
        (FLOAT, "1", "1.000001", true),
        (FLOAT, "1", "0.999999", true),
        (FLOAT, "1", "1.00000100000000000000000000001", false),
        (FLOAT, "1000000", "1000001", true),
        (FLOAT, "0.0314", "3.14000000E-2", true),
        (FLOAT, ".5 5.", "+0.5 05", true),
        (FLOAT, "0", "1e-999999999", true),
        (FLOAT, "1e999", "10e998", true),
        (FLOAT, "1e999", "2e999", false),
        (FLOAT, "1e999", "inf", false),
        (FLOAT, "1", "1e999999999", false),
        (FLOAT, "inf nan", "inf nan", true),
        (FLOAT, "inf", "1e999", false),
        (FLOAT, "inf", "-inf", false),
        (FLOAT, "nan", "0", false),
        (FLOAT, "0", "nan", false),
        (FLOAT, "16", "0x10", false),
        (FLOAT, "0", ".", false),
        (FLOAT, "1", "1e", false),
        (FLOAT, "1", "1,0", false),
        (FLOAT, "1", "+-1", false),
        (absolute, "9007199254740993", "9007199254740992", false),
        (absolute, "9007199254740993", "9007199254740993.000001", true),
        (relative, "2", "1", true),
        (relative, "1", "2", false),
        (relative, "0", "-0.0", true),
        (relative, "0", "1e-999", false),
        (TOKENS, "1", "1.0", false),
        (TOKENS, "0", "-0", false),
    ] {
        let outcome = check(comparison, expected, found);
        assert_eq!(outcome.ruling == Ruling::Accepted, is_right, "{expected} against {found}");
    }
}

#[test]
fn messages_say_where_and_what() {
    let spaced = Tokens(TokenRules { same_spacing: true, ..PLAIN });
    #[rustfmt::skip]
    let table = [
        (Lines, "...\n..o\n", "...\r\n...\r\n", "line 2, column 3: expected 'o', found '.'"),
        (Lines, "ăîș", "ăîț", "line 1, column 3: expected 'ș', found 'ț'"),
        (Lines, "\u{feff}ab", "a\x1b", "line 1, column 2: expected 'b', found '\\x1b'"),
        (Lines, "a", "\u{feff}a", "line 1, column 1: expected 'a', found '\\u{feff}'"),
        (Lines, "a\r\nb", "a c\nb", "line 1, column 2: expected a newline, found ' c'"),
        (Lines, "a b\n", "", "the output is empty; expected 'a b'"),
        (Lines, "a\n", " \n", "the output is only white space; expected 'a'"),
        (Lines, "a\nb\n", "a\n\n", "line 2, column 1: the output ends early; expected 'b'"),
        (Lines, "a", "a\n\nb\n", "line 3, column 1: expected the end of the output, found 'b'"),
        (TOKENS, "1 234", "1\n\n 284", "line 3, column 3: expected '234', found '284'"),
        (TOKENS, "1 2 3\n", "1 2\n", "line 1, column 4: the output ends early; expected '3'"),
        (spaced, "1 2", "1\t2", "line 1, column 2: expected ' ', found '\\t'"),
        (FLOAT, "2", "x", "line 1, column 1: expected 2, found 'x', which is not a number"),
        (FLOAT, "1 2.0", "1 2.5", "line 1, column 3: expected 2.0, found 2.5: \
            error 5e-1 (tolerance 1e-6), relative error 2.5e-1 (tolerance 1e-6)"),
        (within(None, Some(0.1)), "0", "3", "line 1, column 1: expected 0, found 3: \
            error 3, and a relative tolerance allows none"),
        (Exact, "a\nb\n", "a\r\nb\r\n", "line 1, column 2: expected a newline, found '\\r'; \
            the only difference is carriage returns (CR)"),
        (Exact, "a\nb\n", "a\r\nc\r\n", "line 1, column 2: expected a newline, found '\\r'"),
        (Exact, "a\n", "a", "line 1, column 2: expected a newline, found the end of the output; \
            the only difference is the final newline"),
    ];
    for (comparison, expected, found, message) in table {
        let outcome = check(comparison, expected, found);
        assert_eq!((outcome.ruling, outcome.message.as_str()), (Ruling::Wrong, message));
    }
    let outcome = check(Lines, b"\xb0\xff", b"\xb0\xfe");
    assert_eq!(outcome.message, "line 1, column 2: expected '\\xff', found '\\xfe'");
}

#[test]
fn byte_order_marks() {
    for comparison in [Exact, Lines, TOKENS, FLOAT] {
        assert_eq!(check(comparison, "\u{feff}1\n", "1\n"), Outcome::accepted());
        assert_eq!(check(comparison, "\u{feff}1\n", "\u{feff}1\n"), Outcome::accepted());
        for utf16 in [b"\xff\xfe1\0", b"\xfe\xff\x001"] {
            assert_eq!(check(comparison, utf16, utf16), Outcome::accepted());
            let outcome = check(comparison, utf16, "1");
            assert_eq!(outcome.ruling, Ruling::Failed);
            assert!(outcome.message.contains("UTF-16"));
        }
    }
}

#[test]
fn a_grid_shows_its_wrong_cells() {
    let (expected, found) = ("...\n...\n...\n.o.\n...\n...\n", "...\n...\n...\n...\n.o.\n...\n");
    for comparison in [Exact, Lines, TOKENS] {
        assert_eq!(
            drawn(comparison, expected, found),
            [" 2 ...", " 3 ...", "-4 .[o].", "+4 .[.].", "-5 .[.].", "+5 .[o].", " 6 ..."]
        );
    }
}

#[test]
fn diffs_follow_the_comparison() {
    assert_eq!(
        drawn(Lines, "a\nb\nc\nd\ne\nf\n", "x\r\nc\r\nd\r\ne\r\nf\r\n"),
        ["-1 [a]", "+1 [x]", "-2 b", " 3 c", " 4 d"]
    );
    assert_eq!(drawn(Lines, "a\nb\nc\n", "a"), [" 1 a", "-2 [b]", "-3 c"]);
    assert_eq!(drawn(Lines, "a", "a\nb\n"), [" 1 a", "+2 [b]"]);
    assert_eq!(drawn(Exact, "a\n", "a"), ["-1 a[\\n]", "+1 a[]"]);
    assert_eq!(drawn(Lines, "\té1", "\té2"), ["-1 \\té[1]", "+1 \\té[2]"]);
    assert_eq!(
        drawn(FLOAT, "1 2.5\n3\n", "\n1.0 2.6\n3.0\n"),
        ["-1 1 [2.5]", "+2 1.0 [2.6]", " 2 3"]
    );
}

#[test]
fn runs_longer_than_the_buffer() {
    let (long, blank) = ("é".repeat(300_000), " ".repeat(300_000));
    for comparison in [Exact, Lines, TOKENS, FLOAT] {
        let (expected, found) = (format!("\n{long}a{long}"), format!("\n{long}b{long}"));
        assert_eq!(check(comparison, &expected, &expected), Outcome::accepted());
        let message = check(comparison, &expected, &found).message;
        assert!(message.starts_with("line 2, column 300001: "), "{message}");
        let rows = drawn(comparison, &expected, &found);
        assert_eq!(rows[1], format!("+2 …{}[b]{}…", "é".repeat(49), "é".repeat(48)));
    }
    for comparison in [Lines, TOKENS] {
        assert_eq!(check(comparison, "a\nb", format!("a{blank}\nb{blank}")), Outcome::accepted());
        assert_eq!(check(comparison, "a\nb", format!("a\nb{blank}c")).ruling, Ruling::Wrong);
    }
}

#[test]
fn a_piece_of_a_token_is_not_a_token() {
    let piece = "0".repeat(TOKEN_PIECE);
    for (expected, found) in [("1", "1.0"), ("1", " 1"), ("", "0"), ("0", "")] {
        let outcome = check(FLOAT, format!("{piece}{expected}"), format!("{piece}{found}"));
        assert_eq!(outcome.ruling, Ruling::Wrong);
    }
    assert_eq!(check(FLOAT, "0", &piece[1..]), Outcome::accepted());
    assert!(check(FLOAT, "0", &piece).message.ends_with("too long to be a number"));
}

#[test]
fn a_file_is_read_once_and_a_tiny_one_in_two_calls() {
    let lines = "123456\n".repeat(200_000);
    let (expected, found) = (format!("{lines}1\n"), format!("{lines}2\n"));
    for comparison in [Exact, Lines, FLOAT] {
        let mut output = Trickle::new(found.as_bytes(), usize::MAX);
        let outcome = compare(&comparison, Cursor::new(&expected), &mut output).unwrap();
        assert!(outcome.message.starts_with("line 200001, column 1: "));
        assert!(output.bytes_read <= found.len() + 2 * window::REACH as usize);

        let [mut answer, mut output] = [(); 2].map(|()| Trickle::new(b"12345 678\n", usize::MAX));
        assert_eq!(compare(&comparison, &mut answer, &mut output).unwrap(), Outcome::accepted());
        assert_eq!((answer.calls, output.calls), (2, 2));
    }
}
