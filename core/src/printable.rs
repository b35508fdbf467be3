//! Makes a stranger's bytes safe to show.

use std::fmt::Write;

/// One line of text: control characters, direction overrides and invalid UTF-8 become escapes.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\t' | '\r' | '\n' => text.extend(character.escape_default()),
                _ if character.is_ascii_control() => _ = write!(text, "\\x{:02x}", character as u8),
                _ if is_invisible(character) => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Like `printable`, but keeps line breaks, and tabs as spaces.
pub fn printable_lines(bytes: impl AsRef<[u8]>) -> String {
    let lines = bytes.as_ref().trim_ascii_end().split(|&byte| byte == b'\n');
    let shown = lines.map(|line| {
        let cells = line.trim_ascii_end().split(|&byte| byte == b'\t');
        cells.map(printable).collect::<Vec<_>>().join("    ")
    });
    shown.collect::<Vec<_>>().join("\n")
}

/// The end of what a program said, which is where it says why it failed.
pub fn last_lines(words: &str) -> String {
    const MOST_LINES: usize = 12;
    const MOST_CHARACTERS: usize = 200;
    let cut = |line: &str| match line.char_indices().rev().nth(MOST_CHARACTERS) {
        Some((start, _)) => format!("…{}", &line[start..]),
        None => line.to_owned(),
    };
    let lines: Vec<&str> = words.trim_start_matches('\n').lines().collect();
    let skipped = lines.len().saturating_sub(MOST_LINES);
    let gap = (skipped > 0).then(|| "…".to_owned());
    let shown = gap.into_iter().chain(lines[skipped..].iter().copied().map(cut));
    shown.collect::<Vec<_>>().join("\n")
}

/// At most `most` characters, and `…` if there were more.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_a_terminal_would_obey() {
        assert_eq!(printable(b"\x1b[2J\xff\r\n"), "\\x1b[2J\\xff\\r\\n");
        assert_eq!(printable("é\u{202e}\u{9b}"), "é\\u{202e}\\u{9b}");
        assert_eq!(printable_lines("a\tb\r\n\x07\n\n"), "a    b\n\\x07");
    }
}
