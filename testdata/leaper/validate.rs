//! Validates a leaper input on standard input: exits 0, or 1 with the reason.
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
    let line = input.trim_ascii_end();
    let fields: Vec<&str> = line.split(',').collect();
    let ([a, b, piece], false) = (&fields[..], line.contains('\n')) else {
        return Err(format!("expected the one line a,b,X, found {}", quoted(input)));
    };
    let a = number(a, "a", 0, 7)?;
    number(b, "b, which is at least a,", a, 7)?;
    match piece.as_bytes() {
        [b'A'..=b'Z'] => Ok(()),
        _ => Err(format!("X must be one capital letter, found {}", quoted(piece))),
    }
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
