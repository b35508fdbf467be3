//! Compares numbers within a tolerance, exactly as they are written in decimal.
//!
//! Doubles alone would misjudge an error of just the tolerance, integers past 2^53, and 1e999.

use super::TokenRules;
use super::message::shorten;
use super::stream::TOKEN_PIECE;

pub struct Tolerance {
    absolute: Option<Bound>,
    relative: Option<Bound>,
}

impl Tolerance {
    pub fn of(rules: &TokenRules) -> Option<Self> {
        let absolute = rules.absolute_tolerance.and_then(Bound::new);
        let relative = rules.relative_tolerance.and_then(Bound::new);
        (absolute.is_some() || relative.is_some()).then_some(Self { absolute, relative })
    }

    /// Both absolute and relative. With none, numbers must have the same value.
    pub fn within(bound: Option<f64>) -> Self {
        let bound = Bound::new(bound.unwrap_or(0.0));
        Self { absolute: bound, relative: bound }
    }

    pub fn is_zero(&self) -> bool {
        self.allowed(1.0) == 0.0
    }

    /// `None` if the expected token is no number, and so is to be compared as text. A match
    /// gives about the share of the tolerance that it took.
    pub fn judge(&self, expected: &[u8], found: &[u8]) -> Option<Result<f64, String>> {
        let (used, is_clearly_within) = self.estimate(expected, found);
        if is_clearly_within {
            return Some(Ok(used));
        }
        let answer = Decimal::parse(expected)?;
        let Some(given) = Decimal::parse(found) else {
            let why = if found.len() < TOKEN_PIECE { "not" } else { "too long to be" };
            let (expected, found) = (shorten(expected), shorten(found));
            return Some(Err(format!(
                "expected {expected}, found '{found}', which is {why} a number"
            )));
        };
        let error = leading_digits(&[(given.sign, given), (-answer.sign, answer)]);
        let direction = error.0.signum();
        let is_within = |bound: Bound, unit: Decimal| {
            let allowed = Decimal { exponent: unit.exponent + bound.exponent, ..unit };
            let terms = [
                (direction * given.sign, given),
                (-direction * answer.sign, answer),
                (-bound.digits, allowed),
            ];
            leading_digits(&terms).0 <= 0
        };
        if self.absolute.is_some_and(|bound| is_within(bound, Decimal::ONE))
            || self.relative.is_some_and(|bound| is_within(bound, answer))
        {
            return Some(Ok(used));
        }
        let (expected, found) = (shorten(expected), shorten(found));
        if self.is_zero() {
            return Some(Err(format!("expected {expected}, found {found}")));
        }
        let error = self.describe(error, leading_digits(&[(1, answer)]));
        Some(Err(format!("expected {expected}, found {found}: {error}")))
    }

    /// How far a number may be from `answer`, as nearly as a double can say.
    pub fn allowed(&self, answer: f64) -> f64 {
        let value = |bound: Option<Bound>| bound.map_or(0.0, |bound| bound.value);
        value(self.absolute).max(value(self.relative) * answer.abs())
    }

    /// By doubles: the share of the tolerance that the error takes, and whether that is so far
    /// inside it that rounding cannot matter.
    fn estimate(&self, expected: &[u8], found: &[u8]) -> (f64, bool) {
        let double = |token| short_text(token)?.parse::<f64>().ok();
        let (Some(answer), Some(given)) = (double(expected), double(found)) else {
            return (0.0, false);
        };
        let (error, allowed) = ((given - answer).abs(), self.allowed(answer));
        // With an infinity or a NaN this is not finite, and the test below fails.
        let rounding = 1e-15 * (answer.abs() + given.abs() + allowed) + f64::MIN_POSITIVE;
        (if error > 0.0 { (error / allowed).min(1.0) } else { 0.0 }, error + rounding < allowed)
    }

    fn describe(&self, error: (i128, i64), answer: (i128, i64)) -> String {
        let mut words = format!("error {}", scientific(error.0 as f64, error.1));
        if let Some(bound) = self.absolute {
            words += &format!(" (tolerance {:e})", bound.value);
        }
        match self.relative {
            Some(bound) if answer.0 != 0 => {
                let share = scientific(error.0 as f64 / answer.0 as f64, error.1 - answer.1);
                format!("{words}, relative error {share} (tolerance {:e})", bound.value)
            }
            _ if self.absolute.is_none() => words + ", and a relative tolerance allows none",
            _ => words,
        }
    }
}

/// A tolerance as the setter wrote it: `digits` times ten to the `exponent`.
#[derive(Clone, Copy)]
struct Bound {
    value: f64,
    digits: i128,
    exponent: i64,
}

impl Bound {
    fn new(value: f64) -> Option<Self> {
        // Rust prints the shortest decimal that reads back as the same double.
        let text = format!("{value:e}");
        let decimal = Decimal::parse(text.as_bytes())?;
        let (digits, exponent) = leading_digits(&[(decimal.sign, decimal)]);
        Some(Self { value, digits, exponent })
    }
}

#[derive(Clone, Copy)]
struct Decimal<'a> {
    sign: i128,
    whole: &'a [u8],
    fraction: &'a [u8],
    exponent: i64,
}

impl<'a> Decimal<'a> {
    const ONE: Self = Self { sign: 1, whole: b"1", fraction: b"", exponent: 0 };

    /// The grammar of the Kattis problem package format: no hexadecimal, `inf` or `nan`.
    fn parse(token: &'a [u8]) -> Option<Self> {
        let text = short_text(token)?;
        let sign = if text.starts_with('-') { -1 } else { 1 };
        let text = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let (whole, fraction) = (whole.as_bytes(), fraction.as_bytes());
        let exponent = exponent.parse::<i32>().ok()?.into();
        (whole.len() + fraction.len() > 0 && whole.iter().chain(fraction).all(u8::is_ascii_digit))
            .then_some(Self { sign, whole, fraction, exponent })
    }

    /// The highest power of ten under `limit` for which a digit is written.
    fn power_below(&self, limit: i64) -> Option<i64> {
        let power = limit.min(self.exponent + self.whole.len() as i64) - 1;
        (power >= self.exponent - self.fraction.len() as i64).then_some(power)
    }

    fn digit(&self, power: i64) -> i128 {
        let digit = match power - self.exponent {
            place @ 0.. => self.whole.iter().nth_back(place as usize),
            place => self.fraction.get((-place - 1) as usize),
        };
        digit.map_or(0, |digit| (digit - b'0').into())
    }
}

fn short_text(token: &[u8]) -> Option<&str> {
    str::from_utf8(token).ok().filter(|text| text.len() < TOKEN_PIECE)
}

/// Sums each weight times the size of its decimal, from the highest digit down, and gives digits
/// and their power of ten. The sign is exact, and so is a sum of up to 20 digits.
fn leading_digits(terms: &[(i128, Decimal)]) -> (i128, i64) {
    // The digits left out add less than the weights, which are under 10^18.
    const ENOUGH: i128 = 10_i128.pow(20);
    let (mut sum, mut power) = (0_i128, i64::MAX);
    while let Some(next) = terms.iter().filter_map(|(_, term)| term.power_below(power)).max() {
        while sum != 0 && power > next {
            if sum.abs() >= ENOUGH {
                return (sum, power);
            }
            (sum, power) = (sum * 10, power - 1);
        }
        power = next;
        sum += terms.iter().map(|(weight, term)| weight * term.digit(power)).sum::<i128>();
    }
    (sum, power)
}

/// The size of `value` times ten to the `power`, which may be past the range of a double.
fn scientific(value: f64, power: i64) -> String {
    let text = format!("{:.3e}", value.abs());
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    match power + exponent.parse::<i64>().unwrap_or(0) {
        0 => digits.to_owned(),
        exponent => format!("{digits}e{exponent}"),
    }
}
