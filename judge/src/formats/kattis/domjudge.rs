//! What DOMjudge and its tools add to the format: a time limit, special programs, and verdicts that
//! are declared inside a source.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use crate::error::{Context, Result, refuse, suggest};
use crate::file::read_text;
use crate::language::Source;
use crate::model::Verdict::{self, AC, CE, MLE, OLE, RE, TLE, WA};
use crate::units::{KIB, parse_time_limit};

const SETTINGS: &str = "domjudge-problem.ini";
pub const TAG: &str = "@EXPECTED_RESULTS@:";

const RESULTS: [(&str, &[Verdict]); 11] = [
    ("CORRECT", &[AC]),
    ("ACCEPTED", &[AC]),
    ("WRONG-ANSWER", &[WA]),
    ("NO-OUTPUT", &[WA]),
    ("TIMELIMIT", &[TLE]),
    ("TIME-LIMIT-EXCEEDED", &[TLE]),
    ("RUN-ERROR", &[RE, MLE]),
    ("RUN-TIME-ERROR", &[RE, MLE]),
    ("MEMORY-LIMIT", &[MLE]),
    ("OUTPUT-LIMIT", &[OLE]),
    ("COMPILER-ERROR", &[CE]),
];

/// The place and the value of the first line of a file that starts with `key`, and has more.
fn setting(path: &Path, key: &str) -> Result<Option<(String, String)>> {
    if !path.exists() {
        return Ok(None);
    }
    let text = read_text(path, 64 * KIB, "settings file")?;
    Ok(text.lines().zip(1..).find_map(|(line, number)| {
        let value = line.trim().strip_prefix(key)?.trim_matches([' ', '\t', '=', '"', '\'']);
        (!value.is_empty()).then(|| (format!("{}:{number}", path.display()), value.to_owned()))
    }))
}

pub fn time_limit(root: &Path) -> Result<Option<Duration>> {
    for (name, key) in [(".timelimit", ""), (SETTINGS, "timelimit")] {
        if let Some((place, value)) = setting(&root.join(name), key)? {
            return parse_time_limit(&value).map(Some).at(place);
        }
    }
    Ok(None)
}

/// These keys name programs that live on a DOMjudge server. A package with its own output validator
/// can do without them, and gets a note.
pub fn special_programs(root: &Path, has_validator: bool) -> Result<Option<String>> {
    for key in ["special_compare", "special_run"] {
        let Some((place, _)) = setting(&root.join(SETTINGS), key)? else { continue };
        if !has_validator {
            refuse!(
                "{place}: `{key}` is for a program on a DOMjudge server; remove it, and give the package `validator_flags` or an output validator"
            );
        }
        return Ok(Some(format!(
            "{place}: `{key}` is ignored, for the package's output validator"
        )));
    }
    Ok(None)
}

/// The verdicts that follow the tag in one of the program's files.
pub fn expected_results(source: &Source) -> Result<Option<BTreeSet<Verdict>>> {
    let listed = source.files.values().find_map(|text| {
        let text = String::from_utf8_lossy(text).to_ascii_uppercase();
        Some(text.split_once(TAG)?.1.lines().next()?.replace('_', "-"))
    });
    let Some(listed) = listed else { return Ok(None) };
    let mut verdicts = BTreeSet::new();
    // The comment may end on the same line.
    for word in listed.split(',').map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())) {
        let Some((_, meant)) = RESULTS.iter().find(|(name, _)| *name == word) else {
            let advice = suggest(word, RESULTS.map(|(name, _)| name));
            refuse!("{}: `{TAG}` has no result `{word}`; {advice}", source.path.display());
        };
        verdicts.extend(*meant);
    }
    Ok(Some(verdicts))
}
