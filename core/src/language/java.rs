//! Reads as much of a Java source as the judge must, by the rules of the language's chapter 3.

use std::borrow::Cow;
use std::ops::Range;

/// A character after `\u` escapes are undone, and the bytes that stood for it.
type Letter = (char, Range<usize>);

/// The class after which the file must be named.
pub fn public_class(source: &[u8]) -> Option<String> {
    let (mut depth, mut is_public) = (0, false);
    let tokens = Scan::of(source).tokens;
    for window in tokens.iter().map(String::as_str).collect::<Vec<_>>().windows(3) {
        match *window {
            ["{" | "(", ..] => depth += 1,
            ["}" | ")", ..] => depth -= 1,
            ["public", ..] if depth == 0 => is_public = true,
            _ => {}
        }
        if let [_, "class" | "interface" | "enum" | "record", name] = *window
            && is_public
            && depth == 0
        {
            return name.starts_with(is_word_character).then(|| name.to_owned());
        }
    }
    None
}

/// With `?` for each byte in a comment that is not UTF-8. Editors on Windows save such comments, and
/// `javac` refuses them. Anywhere else the encoding would have to be guessed, so the bytes stay.
pub fn without_legacy_comments(source: &[u8]) -> Cow<'_, [u8]> {
    let mut mended = Cow::from(source);
    if str::from_utf8(source).is_err() {
        for bytes in Scan::of(source).unreadable_in_comments {
            mended.to_mut()[bytes].fill(b'?');
        }
    }
    mended
}

#[derive(Default)]
struct Scan {
    /// Words and single signs, without comments and literals.
    tokens: Vec<String>,
    unreadable_in_comments: Vec<Range<usize>>,
}

impl Scan {
    fn of(source: &[u8]) -> Self {
        const SKIPPED: [(&str, &[&str]); 5] = [
            ("//", &["\n", "\r"]),
            ("/*", &["*/"]),
            ("\"\"\"", &["\"\"\""]),
            ("\"", &["\""]),
            ("'", &["'"]),
        ];
        let (letters, mut scan) = (letters(source), Self::default());
        let mut rest = &letters[..];
        while let Some((first, _)) = rest.first() {
            let skipped = SKIPPED.iter().find(|(opening, _)| starts_with(rest, opening));
            let length = match skipped {
                Some((opening, closings)) => enclosed_length(rest, opening, closings),
                None => rest.iter().take_while(|it| is_word_character(it.0)).count().max(1),
            };
            let (own, after) = rest.split_at(length);
            if skipped.is_none() && !first.is_whitespace() {
                scan.tokens.push(own.iter().map(|(letter, _)| letter).collect());
            } else if *first == '/' {
                let unreadable = own.iter().filter(|it| it.0 == char::REPLACEMENT_CHARACTER);
                scan.unreadable_in_comments.extend(unreadable.map(|(_, bytes)| bytes.clone()));
            }
            rest = after;
        }
        scan
    }
}

fn letters(source: &[u8]) -> Vec<Letter> {
    let (mut letters, mut start) = (Vec::new(), 0);
    let mut push = |letter: char, length: usize| {
        letters.push((letter, start..start + length));
        start += length;
    };
    for chunk in source.utf8_chunks() {
        let mut rest = chunk.valid();
        // A backslash that another has escaped starts no `\u`.
        let mut is_escaped = false;
        while let Some(first) = rest.chars().next() {
            let escape = unicode_escape(rest).filter(|_| !is_escaped);
            is_escaped = first == '\\' && !is_escaped && escape.is_none();
            let (letter, length) = escape.unwrap_or((first, first.len_utf8()));
            push(letter, length);
            rest = &rest[length..];
        }
        if !chunk.invalid().is_empty() {
            push(char::REPLACEMENT_CHARACTER, chunk.invalid().len());
        }
    }
    letters
}

/// The character of an escape at the start, such as `\u00e9` or `\uu00e9`, and the escape's length.
fn unicode_escape(text: &str) -> Option<(char, usize)> {
    let digits = text.strip_prefix("\\u")?.trim_start_matches('u');
    let code = u32::from_str_radix(digits.get(..4)?, 16).ok()?;
    Some((char::from_u32(code)?, text.len() - digits.len() + 4))
}

/// Beyond ASCII, only names have characters outside comments and literals.
fn is_word_character(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || "_$".contains(letter)
        || !(letter.is_ascii() || letter.is_whitespace() || letter == '\u{feff}')
}

fn starts_with(letters: &[Letter], text: &str) -> bool {
    letters.iter().map(|(letter, _)| *letter).take(text.len()).eq(text.chars())
}

/// Of the comment or literal at the start, with both its ends.
fn enclosed_length(letters: &[Letter], opening: &str, closings: &[&str]) -> usize {
    let mut length = opening.len();
    while let Some((letter, _)) = letters.get(length) {
        if let Some(closing) = closings.iter().find(|it| starts_with(&letters[length..], it)) {
            return length + closing.len();
        }
        length += if *letter == '\\' && !opening.starts_with('/') { 2 } else { 1 };
    }
    letters.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_public_class() {
        for (source, public) in [
            ("public final class Sum {}", Some("Sum")),
            ("/* public class A */ // public class B\nclass C {}", None),
            ("class A { char c = '{'; String s = \"\\\"{\"; } public class B {}", Some("B")),
            ("package a.b; class A { public static class In {} }", None),
            ("public @Tag(A.class) record Real(int a) {}", Some("Real")),
            ("// mine\rpublic class Old {}\r", Some("Old")),
            (r"public class Caf\uu00e9 \u007b}", Some("Café")),
            (r"// \u000a public class Shown {}", Some("Shown")),
            (r"// \\u000a public class Hidden {}", None),
            ("\u{feff}public class Cafe\u{301} {}", Some("Cafe\u{301}")),
        ] {
            assert_eq!(public_class(source.as_bytes()).as_deref(), public, "{source}");
        }
    }

    #[test]
    fn only_comments_lose_their_legacy_bytes() {
        let mended = without_legacy_comments(b"// \xf6 \xc3\xa9\nf(\"// \xf6\"); /* \xfc */");
        assert_eq!(&*mended, b"// ? \xc3\xa9\nf(\"// \xf6\"); /* ? */");
    }
}
