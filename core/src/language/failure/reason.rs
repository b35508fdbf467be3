//! Reads the exception or finding, and its line in the user's own source, from standard error.

use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use super::Pattern;
use crate::file::holds;
use crate::language::Source;
use crate::printable::{printable, shortened};

const LONGEST_EXCEPTION: usize = 200;

/// `reasons.toml` explains the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reason {
    languages: Vec<String>,
    exception: Pattern,
    text: Option<String>,
    #[serde(default)]
    frames_come_first: bool,
}

#[derive(Deserialize)]
struct Table {
    places: Vec<Pattern>,
    reason: Vec<Reason>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("reasons.toml")).expect("it is well formed"));

impl Source {
    /// Such as `a.py:3: ZeroDivisionError: division by zero`, in one printable line.
    pub fn reason(&self, stderr: &[u8]) -> Option<String> {
        let reasons = TABLE.reason.iter().filter(|it| it.languages.contains(&self.language.family));
        let (reason, found) = { reasons }.find_map(|reason| {
            Some((reason, reason.exception.regex().captures_iter(stderr).last()?))
        })?;
        let parts = found.iter().skip(1).flatten().map(|part| printable(stderr[part].trim_ascii()));
        let parts: Vec<String> = reason.text.iter().cloned().chain(parts).collect();
        let exception = shortened(&parts.join(": "), LONGEST_EXCEPTION);
        let (before, after) = stderr.split_at(found.get_match()?.start());
        let place = match reason.frames_come_first {
            true => self.own_places(before).last(),
            false => self.own_places(after).next().or_else(|| self.own_places(before).last()),
        };
        Some(place.map_or(exception.clone(), |place| format!("{place}: {exception}")))
    }

    /// Standard error with a sanitizer's report cut down to its findings and the user's own frames.
    pub fn without_library_frames(&self, stderr: &[u8]) -> Vec<u8> {
        if self.language.commands.headers.is_empty() {
            return stderr.to_vec();
        }
        let (mut kept, mut in_report) = (Vec::new(), false);
        for line in stderr.split_inclusive(|&byte| byte == b'\n') {
            let has = |words: &str| holds(line, words);
            if has("AddressSanitizer:DEADLYSIGNAL") || line.trim_ascii() == [b'='; 65] {
                continue;
            }
            in_report |= has("==ERROR: AddressSanitizer") || has(": runtime error: ");
            match line.trim_ascii() {
                _ if !in_report => kept.extend(line),
                text if text.starts_with(b"SUMMARY: ") => break,
                [] => {}
                // An abort has said why already, and needs only its frames.
                _ if has(": ABRT on unknown address") || has("can not provide additional") => {}
                [b'#', ..] => {
                    let frame = self.own_places(line).next().map(|it| format!("    at {it}\n"));
                    let frame = frame.unwrap_or_default().into_bytes();
                    // A recursion would repeat it for pages.
                    if !kept.ends_with(&frame) {
                        kept.extend(frame);
                    }
                }
                _ => kept.extend(line),
            }
        }
        kept
    }

    /// Each `file:line` in a text that lies in this program, with the file as the user knows it.
    fn own_places<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = String> + 'a {
        let all = TABLE.places.iter().flat_map(move |place| place.regex().captures_iter(text));
        all.filter_map(move |found| {
            let part = |name| str::from_utf8(&text[found.get_group_by_name(name)?]).ok();
            Some(format!("{}:{}", self.own_name(Path::new(part("file")?))?, part("line")?))
        })
    }

    fn own_name(&self, path: &Path) -> Option<String> {
        // Java names a file without its folder.
        let is_it = |own: &&std::path::PathBuf| path.ends_with(own) || own.ends_with(path);
        let is_harness = |own: &&std::path::PathBuf| {
            ["judge_", "Judge"].iter().any(|start| own.to_string_lossy().starts_with(start))
        };
        let own = self.units.iter().chain(self.files.keys()).find(is_it);
        let own = own.filter(|own| *own == &self.units[0] || !is_harness(own))?;
        let shown = match *own == self.units[0] && !self.path.is_dir() {
            true => self.path.file_name()?,
            false => own.as_os_str(),
        };
        (!path.starts_with("/usr")).then(|| printable(shown.as_encoded_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn reason(file: &str, stderr: &str) -> Option<String> {
        let (path, languages) = (Path::new(file), Languages::built_in());
        Source::from_text(path, languages.of_file(path).unwrap(), b"").reason(stderr.as_bytes())
    }

    #[test]
    fn every_pattern_compiles_and_every_language_has_one() {
        for pattern in TABLE.reason.iter().map(|reason| &reason.exception).chain(&TABLE.places) {
            assert!(!pattern.regex().is_match("debugging 1 2 3\n"), "{}", pattern.text);
        }
        for language in Languages::built_in().all() {
            assert!(TABLE.reason.iter().any(|reason| reason.languages.contains(&language.name)));
        }
    }

    #[test]
    fn the_line_is_the_innermost_of_the_users_own() {
        let python = "n = 3\nTraceback (most recent call last):\n  File \"/t/main.py\", line 9, in <module>\n  \
            File \"/t/main.py\", line 4, in f\n  File \"/usr/lib/python3/unittest/main.py\", line 70, in g\nKeyError: 'a'\n";
        assert_eq!(reason("x/a.py", python).unwrap(), "a.py:4: KeyError: 'a'");
        let java = "Exception in thread \"main\" java.lang.ExceptionInInitializerError\n\
            Caused by: java.util.NoSuchElementException\n\tat java.util.Scanner.next(Scanner.java:1478)\n\
            \tat Main.read(Main.java:7)\n\tat Main.<clinit>(Main.java:2)\n";
        assert_eq!(reason("b.java", java).unwrap(), "b.java:7: NoSuchElementException");
    }

    #[test]
    fn what_a_program_says_stays_one_short_line_of_text() {
        let said = format!("panic: \x1b[2J{}\n", "a".repeat(999));
        let reason = reason("a.go", &said).unwrap();
        assert!(reason.starts_with("panic: \\x1b[2J") && reason.len() < 210, "{reason}");
    }
}
