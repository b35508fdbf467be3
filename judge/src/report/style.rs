//! The colours and the small pieces that all text for a terminal is made of.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::printable::{printable, printable_lines};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTED: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn write_warnings(out: &mut dyn Write, warnings: &[String]) -> io::Result<()> {
    let mut warnings = warnings.iter().map(printable_lines);
    warnings.try_for_each(|warning| writeln!(out, "{NOTED}warning:{NOTED:#} {warning}"))
}

/// The spaces that bring a text to `width` columns, of which a Chinese character takes two.
pub fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

pub fn write_hint(out: &mut dyn Write, indent: &str, hint: Option<&str>) -> io::Result<()> {
    hint.map_or(Ok(()), |hint| writeln!(out, "{indent}{NOTED}hint:{NOTED:#} {}", printable(hint)))
}

pub fn write_indented(out: &mut dyn Write, indent: &str, text: &str) -> io::Result<()> {
    printable_lines(text)
        .lines()
        .try_for_each(|line| writeln!(out, "{}", format!("{indent}{line}").trim_end()))
}

/// What `write` would show a terminal, without its colours.
pub fn plain(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<String> {
    let mut text = Vec::new();
    write(&mut text)?;
    Ok(anstream::adapter::strip_str(&String::from_utf8_lossy(&text)).to_string())
}
