//! Tells whether a wrong output is the expected one but for letter case or white space.

use std::io::{BufReader, Read};

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difference {
    /// Perhaps in white space too.
    LetterCase,
    WhiteSpace,
}

impl Difference {
    /// Reads no further than the first real difference. `None` for that, and for texts with no words.
    pub fn between(expected: impl Read, found: impl Read) -> Option<Self> {
        let (mut expected, mut found) = (visible(expected), visible(found));
        let mut difference = None;
        loop {
            difference = match (expected.next(), found.next()) {
                (None, None) => return difference,
                (Some(a), Some(b)) if a == b => difference.or(Some(Self::WhiteSpace)),
                (Some(a), Some(b)) if a.eq_ignore_ascii_case(&b) => Some(Self::LetterCase),
                _ => return None,
            };
        }
    }
}

fn visible(text: impl Read) -> impl Iterator<Item = u8> {
    BufReader::new(text).bytes().map_while(Result::ok).filter(|byte| !byte.is_ascii_whitespace())
}

#[cfg(test)]
mod tests {
    use super::Difference::{self, *};

    #[test]
    fn only_case_and_space_are_named() {
        for (found, difference) in [
            ("yes 1\n", Some(LetterCase)),
            ("YES\n1", Some(WhiteSpace)),
            ("YES1", Some(WhiteSpace)),
            ("yes 2", None),
            ("YES", None),
            ("YES 1 1", None),
        ] {
            let named = Difference::between(&b"YES 1\n"[..], found.as_bytes());
            assert_eq!(named, difference, "{found}");
        }
    }
}
