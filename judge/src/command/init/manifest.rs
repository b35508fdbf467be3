//! Adds a problem to the text of problems.toml. It only inserts, so every old byte stays.

use std::path::Path;

use toml::de::{DeTable, DeValue};

use crate::error::{Context, Result, refuse};

const NEW: &str = "# A problem set for judge. Paths are relative to this file.\nversion = 1\n";

/// Each key, its value, and what a newcomer should know of it.
const KEYS: [(&str, &str, &str); 7] = [
    ("title", "\"Sum of two numbers\"", ""),
    ("time_limit", "\"1s\"", "CPU time for each case"),
    ("memory_limit", "\"256 MiB\"", ""),
    ("checker", "\"lines\"", "or \"tokens\", \"exact\", \"float\", or a program"),
    ("reference", "\"solutions/{id}/{id}.c\"", "`judge regen` writes the .out files with it"),
    ("validator", "\"testdata/{id}/validate.c\"", "exits with 0 if an input is valid"),
    ("generator", "\"testdata/{id}/generate.c\"", "makes an input from a seed, for `judge stress`"),
];
const EXPECTATION: &str = "\"solutions/{id}/wrong/overflow.c\" = \"WA\"";

/// The text of the manifest at `path`, or of a new one, with the problem in it.
pub fn with_problem(path: &Path, id: &str) -> Result<String> {
    let mut text =
        if path.exists() { std::fs::read_to_string(path).reading(path)? } else { NEW.into() };
    let body = text.trim_start_matches('\u{feff}');
    let mark = text.len() - body.len();
    let root = DeTable::parse(body).reading(path)?;
    let problems = root.get_ref().get("problems");
    let inline =
        problems.map(|table| table.span()).filter(|span| body[span.clone()].starts_with('{'));
    let problems = problems.and_then(|problems| problems.get_ref().as_table());
    if problems.is_some_and(|problems| problems.contains_key(id)) {
        refuse!("{} already has a problem `{id}`; choose another ID", path.display());
    }
    let is_bare = id.chars().all(|character| character.is_ascii() && character != '.');
    let key = if is_bare { id.to_owned() } else { format!("\"{id}\"") };
    // An inline table is closed to later headers, so the problem must go inside it.
    let (place, addition) = match inline {
        Some(span) => match problems.and_then(end_of_last_value) {
            Some(end) => (end, format!(", {}", as_inline_table(&key))),
            None => (span.start + 1, as_inline_table(&key)),
        },
        None => {
            let gap = if body.is_empty() || body.ends_with('\n') { "\n" } else { "\n\n" };
            (body.len(), format!("{gap}{}", as_tables(&key)))
        }
    };
    let line_end = if body.contains("\r\n") { "\r\n" } else { "\n" };
    text.insert_str(mark + place, &addition.replace("{id}", id).replace('\n', line_end));
    Ok(text)
}

/// It looks inside, as a table that dotted keys make has no extent of its own.
fn end_of_last_value(table: &DeTable) -> Option<usize> {
    let ends = table.values().map(|value| match value.get_ref() {
        DeValue::Table(inner) => value.span().end.max(end_of_last_value(inner).unwrap_or(0)),
        _ => value.span().end,
    });
    ends.max()
}

fn as_tables(key: &str) -> String {
    let lines = KEYS.map(|(name, value, note)| match note {
        "" => format!("{name} = {value}\n"),
        _ => format!("{name} = {value}  # {note}\n"),
    });
    format!(
        "[problems.{key}]\n{}\n# `judge check` fails unless each of these gets its verdict.\n[problems.{key}.expect]\n{EXPECTATION}\n",
        lines.concat()
    )
}

fn as_inline_table(key: &str) -> String {
    let pairs = KEYS.map(|(name, value, _)| format!("{name} = {value}, "));
    format!("{key} = {{ {}expect = {{ {EXPECTATION} }} }}", pairs.concat())
}
