//! Checks the limits, points and keys in a package's settings.

use std::fmt::Display;
use std::time::Duration;

use crate::error::{Context, Result, nearest, refuse};
use crate::units::{parse_size_limit, parse_time_limit};

/// A time limit of so many `unit`s, such as `ms`. `place` is where it is written.
pub fn time_limit(amount: impl Display, unit: &str, place: impl Display) -> Result<Duration> {
    let why = |_| format!("the time limit `{amount}` is no usable number of {unit}");
    parse_time_limit(&format!("{amount}{unit}")).map_err(why).at(place)
}

pub fn memory_limit(amount: impl Display, unit: &str, place: impl Display) -> Result<u64> {
    let why = |_| format!("the memory limit `{amount}` is no usable number of {unit}");
    parse_size_limit(&format!("{amount}{unit}")).map_err(why).at(place)
}

pub fn points(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|points| (0.0..=1e15).contains(points))
}

/// Refuses a key that is not among `known`, as it could change a result. `place` is where they are.
pub fn require_known<'a>(
    keys: impl IntoIterator<Item = &'a str>,
    known: &str,
    place: impl Display,
) -> Result<()> {
    let known = known.split_whitespace();
    match keys.into_iter().find(|key| !known.clone().any(|own| own == *key)) {
        Some(key) => {
            let advice = nearest(key, known).map(|own| format!("Did you mean `{own}`? "));
            refuse!(
                "{place}: the judge does not know `{key}`. {}If it changes no result, remove it",
                advice.unwrap_or_default()
            )
        }
        None => Ok(()),
    }
}
