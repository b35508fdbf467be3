//! Times and sizes, as people write and read them.

use std::time::Duration;

pub const KIB: u64 = 1024;
pub const MIB: u64 = 1024 * KIB;
pub const GIB: u64 = 1024 * MIB;

const LONGEST: Duration = Duration::from_secs(3600);
const LARGEST: u64 = 1024 * GIB;

/// Reads `0.1s`, `100 ms`, or a number of seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let wrong = || format!("`{text}` is not a time; write it like `2s`, `0.5s` or `100ms`");
    let (number, unit) = split(text).ok_or_else(wrong)?;
    let seconds = match unit.as_str() {
        "" | "s" | "sec" | "secs" | "second" | "seconds" => number,
        "ms" => number / 1000.0,
        _ => return Err(wrong()),
    };
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| *time <= LONGEST);
    time.ok_or_else(|| format!("`{text}` is over the longest time, {}", show_time(LONGEST)))
}

/// Reads `6144 KB` or `64MiB`. As in contests, KB and MB are 1024-based.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let wrong =
        || format!("`{text}` is not a size; write it with a unit, like `256 MiB` or `6144 KB`");
    let (number, unit) = split(text).ok_or_else(wrong)?;
    let unit = match unit.as_str() {
        "b" | "bytes" => 1,
        "k" | "kb" | "kib" | "kbytes" | "kilobytes" => KIB,
        "m" | "mb" | "mib" | "megabytes" => MIB,
        "g" | "gb" | "gib" | "gigabytes" => GIB,
        "" if number == 0.0 => 1,
        _ => return Err(wrong()),
    };
    match (number * unit as f64).round() as u64 {
        size @ ..=LARGEST => Ok(size),
        _ => Err(format!("`{text}` is over the largest size, {}", show_size(LARGEST))),
    }
}

pub fn parse_time_limit(text: &str) -> Result<Duration, String> {
    match parse_time(text)? {
        time if time < Duration::from_millis(1) => Err("a time limit is at least `1ms`".into()),
        time => Ok(time),
    }
}

pub fn parse_size_limit(text: &str) -> Result<u64, String> {
    match parse_size(text)? {
        0 => Err("a limit must be above zero".into()),
        size => Ok(size),
    }
}

fn split(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    Some((text[..digits].parse().ok()?, text[digits..].trim().to_lowercase()))
}

pub fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub fn show_time(time: Duration) -> String {
    show_ms(ms(time))
}

pub fn show_ms(ms: f64) -> String {
    match ms {
        ..10.0 => format!("{} ms", rounded(ms, 1)),
        ..1000.0 => format!("{} ms", rounded(ms, 0)),
        _ => format!("{} s", rounded(ms / 1000.0, 2)),
    }
}

pub fn show_size(bytes: u64) -> String {
    match bytes {
        ..KIB => format!("{bytes} B"),
        KIB..MIB => format!("{} KiB", rounded(bytes as f64 / KIB as f64, 0)),
        MIB..GIB => format!("{} MiB", rounded(bytes as f64 / MIB as f64, 1)),
        GIB.. => format!("{} GiB", rounded(bytes as f64 / GIB as f64, 1)),
    }
}

pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns the -0 of an empty sum into 0.
    (value * scale).round() / scale + 0.0
}

/// "1 case", "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The words for a count, or none where it is 0.
pub fn unless_none(count: usize, words: impl FnOnce(usize) -> String) -> String {
    if count == 0 { String::new() } else { words(count) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_limits_as_contests_write_them() {
        for text in ["0.1s", "100ms", " 100 MS ", ".1", "0.1 sec"] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(100)), "{text}");
        }
        for text in ["6144 KB", "6MiB", "6 mb", "6M", "6291456 B"] {
            assert_eq!(parse_size(text), Ok(6 * MIB), "{text}");
        }
    }

    #[test]
    fn refuses_what_it_would_have_to_guess() {
        for text in ["", "1,5s", "-1s", "1e3", "2 m", "NaN", "3601s", "0s"] {
            assert!(parse_time_limit(text).is_err(), "{text}");
        }
        for text in ["256", "6,144 KB", "-1 MB", "2000 GiB", "0 MB"] {
            assert!(parse_size_limit(text).is_err(), "{text}");
        }
    }
}
