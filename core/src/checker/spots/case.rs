//! The input of a case: `M K T`.

use crate::file::without_mark;
use crate::printable::printable;

pub const MAX_SIZE: usize = 500;
pub const MAX_RADIUS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub size: usize,
    pub radius: usize,
    pub steps: usize,
}

impl Case {
    pub fn parse(input: &[u8]) -> Result<Self, String> {
        let input = without_mark(input).trim_ascii();
        let text = String::from_utf8_lossy(input);
        let numbers: Vec<_> = text.split_ascii_whitespace().take(4).map(str::parse).collect();
        match numbers[..] {
            [Ok(size @ 10..=MAX_SIZE), Ok(radius @ 1..=MAX_RADIUS), Ok(steps @ ..=1_000_000)] => {
                Ok(Self { size, radius, steps })
            }
            _ => Err(format!(
                "the spots checker needs the input `M K T`, with M from 10 to {MAX_SIZE}, K from 1 \
                 to {MAX_RADIUS} and T from 0 to 1000000; found \"{}\"",
                printable(&input[..input.len().min(40)])
            )),
        }
    }
}
