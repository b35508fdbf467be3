//! Bounds the output in a result as JSON has it, where a NUL takes six bytes.

use judge::{Judgement, Text};

use crate::caps::MIB;

/// Twice what a result keeps, so that text, even of line ends alone, is never cut here.
const MOST_BYTES: usize = 32 * MIB as usize;

pub fn json_bytes(judgement: &Judgement) -> usize {
    let outputs = judgement.cases.iter().flat_map(|case| &case.output);
    outputs.flat_map(|output| widths(&output.stdout).chain(widths(&output.stderr))).sum()
}

/// If there is more than `MOST_BYTES`, cuts each stream to an equal share of that.
pub fn trim(judgement: &mut Judgement) {
    if json_bytes(judgement) <= MOST_BYTES {
        return;
    }
    let outputs: Vec<_> = judgement.cases.iter_mut().flat_map(|case| &mut case.output).collect();
    let share = MOST_BYTES / (2 * outputs.len());
    for output in outputs {
        output.stdout_truncated |= cut(&mut output.stdout, share);
        if cut(&mut output.stderr, share) {
            output.stderr.0.extend("…".bytes());
        }
    }
}

/// Returns whether anything was lost.
fn cut(text: &mut Text, most: usize) -> bool {
    let mut total = 0;
    let first_over = widths(text).position(|width| {
        total += width;
        total > most
    });
    first_over.inspect(|&length| text.0.truncate(length)).is_some()
}

/// The most that each byte takes in JSON. One that is not UTF-8 becomes U+FFFD.
fn widths(text: &Text) -> impl Iterator<Item = usize> {
    let beyond_ascii = if str::from_utf8(&text.0).is_ok() { 1 } else { 3 };
    text.0.iter().map(move |byte| match byte {
        b'\n' | b'\r' | b'\t' | b'"' | b'\\' => 2,
        ..b' ' => 6,
        0x80.. => beyond_ascii,
        _ => 1,
    })
}
