//! Walks two streams to their first difference, and leaves the mark of each there.

use std::io::{self, Read};

use super::number::Tolerance;
use super::stream::{Stream, TOKEN_PIECE, common_prefix, is_space};
use super::{Comparison, TokenRules};

#[derive(Debug, PartialEq)]
pub enum Mismatch {
    Character,
    /// Marked at the first character in which the tokens differ.
    Token,
    /// Marked at the tokens' starts, with the complaint in words.
    Number(String),
    /// The output ends early.
    Missing,
    /// The output goes on past the expected end.
    Extra,
    /// Nothing differs in the whole file but what this names.
    Only(&'static str),
}

type Scan = io::Result<Option<Mismatch>>;

/// With the largest share of its tolerance that an accepted number took.
pub fn scan(
    comparison: &Comparison,
    expected: &mut Stream<impl Read>,
    found: &mut Stream<impl Read>,
) -> io::Result<(Option<Mismatch>, f64)> {
    let mut pair = Pair { expected, found, tolerance_used: 0.0 };
    let mismatch = match comparison {
        Comparison::Exact => pair.exact(),
        Comparison::Lines => pair.lines(false),
        Comparison::LinesInAnyCase => pair.lines(true),
        Comparison::Tokens(rules) => pair.tokens(rules),
    };
    Ok((mismatch?, pair.tolerance_used))
}

struct Pair<'a, E, F> {
    expected: &'a mut Stream<E>,
    found: &'a mut Stream<F>,
    tolerance_used: f64,
}

impl<E: Read, F: Read> Pair<'_, E, F> {
    fn exact(&mut self) -> Scan {
        self.skip_equal_bytes()?;
        self.mark();
        let mismatch = match self.peek()? {
            (None, None) => return Ok(None),
            next => byte_mismatch(next),
        };
        Ok(Some(self.invisible_difference()?.map_or(mismatch, Mismatch::Only)))
    }

    /// Reads on while only carriage returns differ, which no editor would show the contestant.
    fn invisible_difference(&mut self) -> io::Result<Option<&'static str>> {
        let mut returns_differ = false;
        loop {
            match self.peek()? {
                (Some(b'\r'), _) => self.expected.advance(1),
                (_, Some(b'\r')) => self.found.advance(1),
                _ => break,
            }
            returns_differ = true;
            self.skip_equal_bytes()?;
        }
        Ok(match (self.expected.ahead(2)?, self.found.ahead(2)?) {
            (b"", b"") => Some("carriage returns (CR)"),
            (b"\n", b"") | (b"", b"\n") if returns_differ => {
                Some("carriage returns (CR) and the final newline")
            }
            (b"\n", b"") | (b"", b"\n") => Some("the final newline"),
            _ => None,
        })
    }

    /// Two lines match just when both are blank from their first differing byte on.
    fn lines(&mut self, ignore_case: bool) -> Scan {
        loop {
            self.skip_equal_bytes()?;
            if ignore_case
                && let (Some(expected), Some(found)) = self.peek()?
                && expected.eq_ignore_ascii_case(&found)
            {
                self.advance(1, 1);
                continue;
            }
            self.mark();
            match self.skip_while(|byte| is_space(byte) && byte != b'\n')? {
                (Some(b'\n'), Some(b'\n')) => self.advance(1, 1),
                _ => break,
            }
        }
        Ok(match self.skip_while(is_space)? {
            (Some(_), Some(_)) => Some(Mismatch::Character),
            next => self.leftover(next),
        })
    }

    fn tokens(&mut self, rules: &TokenRules) -> Scan {
        let tolerance = Tolerance::of(rules);
        loop {
            self.skip_equal_tokens()?;
            let next @ (expected, found) = self.peek()?;
            if expected.is_some_and(is_space) && expected == found {
                self.advance(1, 1);
                continue;
            }
            self.mark();
            if rules.same_spacing && (expected.is_some_and(is_space) || found.is_some_and(is_space))
            {
                return Ok(Some(byte_mismatch(next)));
            }
            let mut is_broken_apart = false;
            if rules.same_lines {
                match self.skip_while(|byte| is_space(byte) && byte != b'\n')? {
                    (Some(b'\n'), Some(b'\n')) => continue,
                    next => is_broken_apart = next.0 == Some(b'\n') || next.1 == Some(b'\n'),
                }
                self.mark();
            }
            let next @ (expected, found) = self.skip_while(is_space)?;
            if expected.is_none() || found.is_none() {
                return Ok(self.leftover(next));
            } else if is_broken_apart {
                return Ok(Some(Mismatch::Character));
            }
            if let Some(mismatch) = self.token(rules.ignore_case, tolerance.as_ref())? {
                self.mark();
                return Ok(Some(mismatch));
            }
        }
    }

    /// Passes one token of each stream, or stops where they differ.
    fn token(&mut self, ignore_case: bool, mut tolerance: Option<&Tolerance>) -> Scan {
        loop {
            let (expected, found) = (self.expected.token()?, self.found.token()?);
            let lengths = (expected.len(), found.len());
            if expected != found && !(ignore_case && expected.eq_ignore_ascii_case(found)) {
                match tolerance.and_then(|tolerance| tolerance.judge(expected, found)) {
                    Some(Ok(used)) => self.tolerance_used = self.tolerance_used.max(used),
                    Some(Err(complaint)) => return Ok(Some(Mismatch::Number(complaint))),
                    None => {
                        let is_same = |(left, right): &(&u8, &u8)| {
                            left == right || (ignore_case && left.eq_ignore_ascii_case(right))
                        };
                        let same = expected.iter().zip(found).take_while(is_same).count();
                        self.advance(same, same);
                        return Ok(Some(Mismatch::Token));
                    }
                }
            }
            self.advance(lengths.0, lengths.1);
            if lengths.0 < TOKEN_PIECE {
                return Ok(None);
            }
            // The tail of a token is no number.
            tolerance = None;
        }
    }

    /// One stream or both have ended: marks the text that the other has left.
    fn leftover(&mut self, next: (Option<u8>, Option<u8>)) -> Option<Mismatch> {
        match next {
            (None, None) => return None,
            (Some(_), _) => self.expected.mark(),
            (None, Some(_)) => self.found.mark(),
        }
        Some(byte_mismatch(next))
    }

    #[inline]
    fn skip_equal_bytes(&mut self) -> io::Result<()> {
        loop {
            let (expected, found) = (self.expected.ahead(1)?, self.found.ahead(1)?);
            let at_hand = expected.len().min(found.len());
            let same = common_prefix(expected, found);
            self.advance(same, same);
            if same < at_hand || at_hand == 0 {
                return Ok(());
            }
        }
    }

    /// Skips the equal bytes at hand, but never into a token, which may go on differently.
    #[inline]
    fn skip_equal_tokens(&mut self) -> io::Result<()> {
        let expected = self.expected.ahead(1)?;
        let same = common_prefix(expected, self.found.ahead(1)?);
        if let Some(last) = expected[..same].iter().rposition(|&byte| is_space(byte)) {
            self.advance(last + 1, last + 1);
        }
        Ok(())
    }

    #[inline]
    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) -> io::Result<(Option<u8>, Option<u8>)> {
        Ok((self.expected.skip_while(&skips)?, self.found.skip_while(&skips)?))
    }

    fn peek(&mut self) -> io::Result<(Option<u8>, Option<u8>)> {
        Ok((self.expected.peek()?, self.found.peek()?))
    }

    fn advance(&mut self, expected: usize, found: usize) {
        self.expected.advance(expected);
        self.found.advance(found);
    }

    fn mark(&mut self) {
        self.expected.mark();
        self.found.mark();
    }
}

fn byte_mismatch(next: (Option<u8>, Option<u8>)) -> Mismatch {
    match next {
        (_, None) => Mismatch::Missing,
        (None, _) => Mismatch::Extra,
        _ => Mismatch::Character,
    }
}
