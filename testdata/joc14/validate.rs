//! Validates a joc14 input on standard input: exits 0, or 1 with the reason.
//! CRLF, spaces at line ends, blank lines at the end and a missing final newline are allowed.

use std::io::{self, Read};
use std::process;

fn main() {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).expect("cannot read the input");
    if let Err(reason) = validate(&String::from_utf8_lossy(&input)) {
        eprintln!("{reason}");
        process::exit(1);
    }
}

fn validate(input: &str) -> Result<(), String> {
    if input.trim_ascii_end().contains('\r') && !input.contains('\n') {
        return Err("lines end in a bare CR; save the file with LF or CRLF".into());
    }
    let lines: Vec<&str> = input.trim_ascii_end().lines().map(str::trim_ascii_end).collect();
    let [side, letters, starts] = lines[..] else {
        return Err(format!(
            "expected 3 lines (n, the number of letters, their cells), found {}",
            lines.len()
        ));
    };
    let side = number(side, "line 1: n", 5, 50)?;
    let letters = number(letters, "line 2: the number of letters", 1, 2)? as usize;

    let words: Vec<&str> = starts.split(' ').collect();
    if words.len() != 2 * letters {
        return Err(format!(
            "line 3: expected {} numbers one space apart, found {}",
            2 * letters,
            quoted(starts)
        ));
    }
    for cell in words.chunks(2) {
        number(cell[0], "line 3: a row", 1, side)?;
        number(cell[1], "line 3: a column", 1, side)?;
    }
    if words[..2] == words[2..] {
        return Err("line 3: the two letters must be in different cells".to_string());
    }
    Ok(())
}

/// Plain decimal only: no sign and no leading zero.
fn number(word: &str, name: &str, low: u32, high: u32) -> Result<u32, String> {
    match word.parse::<u32>() {
        Ok(value) if (low..=high).contains(&value) && value.to_string() == word => Ok(value),
        _ => Err(format!("{name} must be a number from {low} to {high}, found {}", quoted(word))),
    }
}

/// The start of the text, with what cannot be seen (a byte order mark, a tab) spelled out.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(30).collect::<String>())
}
