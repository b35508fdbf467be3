//! The checker `numbers`, for programs that put prompts and words around their answers.

use std::fs::File;

use super::message::shorten;
use super::number::Tolerance;
use crate::checker::{Checker, CheckerKind, OpenCase, Runner};
use crate::error::Result;
use crate::model::Outcome;

pub const KIND: CheckerKind = CheckerKind {
    name: "numbers",
    about: "The same numbers in the same order, whatever words surround them.",
    keys: &["tolerance"],
    make: |spec| Box::new(Numbers(Tolerance::within(spec.tolerance))),
};

struct Numbers(Tolerance);

impl Checker for Numbers {
    fn check(&self, case: &OpenCase, output: &File, _: &dyn Runner) -> Result<Outcome> {
        let [expected, found] = case.both_whole(output)?;
        let (mut expected, mut found) = (numbers_in(&expected), numbers_in(&found));
        for place in 1_u64.. {
            let complaint = match (expected.next(), found.next()) {
                (None, None) => break,
                (Some(wanted), None) => {
                    format!("expected {}, but there are no more", shorten(wanted))
                }
                (None, Some(given)) => format!("expected no more, found {}", shorten(given)),
                (Some(wanted), Some(given)) => match self.0.judge(wanted, given) {
                    Some(Ok(_)) => continue,
                    _ if wanted == given => continue,
                    Some(Err(complaint)) => complaint,
                    None => format!("expected {}, found {}", shorten(wanted), shorten(given)),
                },
            };
            return Ok(Outcome::wrong(format!("number {place} of the output: {complaint}")));
        }
        Ok(Outcome::accepted())
    }
}

/// A minus after a digit is a dash, and a point after a word or a point ends a sentence.
fn numbers_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is = |at: usize, signs: &[u8]| text.get(at).is_some_and(|byte| signs.contains(byte));
    let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
    let past_digits = move |from: usize| (from..).find(|&at| !is_digit(at)).unwrap_or(from);
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut start = (end..text.len()).find(|&at| is_digit(at))?;
        let before = |at: usize, back: usize| at.checked_sub(back).map_or(b' ', |at| text[at]);
        end = past_digits(start);
        if before(start, 1) == b'.'
            && !before(start, 2).is_ascii_alphanumeric()
            && before(start, 2) != b'.'
        {
            start -= 1;
        } else if is(end, b".") && is_digit(end + 1) {
            end = past_digits(end + 1);
        }
        start -= usize::from(before(start, 1) == b'-' && !before(start, 2).is_ascii_digit());
        let exponent = end + 1 + usize::from(is(end + 1, b"+-"));
        if is(end, b"eE") && is_digit(exponent) {
            end = past_digits(exponent);
        }
        Some(&text[start..end])
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_numbers_among_words() {
        let text = "Celsius-4.50. 3-5 x=.5 end.7 wait...8 1e-3 2eggs $9,10 -.25";
        let found = super::numbers_in(text.as_bytes()).map(|own| str::from_utf8(own).unwrap());
        assert_eq!(Vec::from_iter(found).join(" "), "-4.50 3 5 .5 7 8 1e-3 2 9 10 -.25");
    }
}
