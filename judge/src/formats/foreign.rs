//! Tells when a folder of cases has rules that the judge cannot read, or would pass over. Compared
//! line by line, a right answer to such a problem could be WA.

use std::path::{Path, PathBuf};

use crate::file::{PathText, holds, start_of};
use crate::language::Languages;

/// A format's name, its settings file, and words of which that file holds one.
const FORMATS: &[(&str, &str, &[&str])] = &[
    ("DMOJ", "init.yml", &["test_cases", "archive"]),
    ("Hydro", "testdata/config.yaml", &["type", "time", "memory", "checker", "subtasks"]),
    ("Hydro", "config.yaml", &["checker_type", "subtasks", "interactor", "memory:"]),
    ("sinol", "config.yml", &["time_limit", "scores", "sinol_", "memory_limit"]),
    ("UOJ", "problem.conf", &["n_tests", "use_builtin"]),
    ("SYZOJ", "data.yml", &["subtasks", "specialJudge", "inputFile"]),
    ("QDUOJ", "info", &["\"spj\""]),
    ("rbx", "problem.rbx.yml", &["timeLimit"]),
    ("Rime", "PROBLEM", &["problem("]),
    ("Pisek", "config", &["[tests]", "[task]"]),
];

const CHECKER_NAMES: &[&str] = &[
    "check",
    "checker",
    "chk",
    "spj",
    "correttore",
    "comparator",
    "interactor",
    "output_validator",
];

/// The name of the format that a folder is in, and the file that shows it.
pub fn format_of(folder: &Path) -> Option<(&'static str, PathBuf)> {
    FORMATS.iter().find_map(|(name, settings, words)| {
        let path = Some(folder.join(settings)).filter(|path| path.is_file())?;
        let text = start_of(&std::fs::File::open(&path).ok()?, 64 * 1024);
        let holds = |word: &&str| holds(&text, word);
        words.iter().any(holds).then_some((*name, path))
    })
}

/// The source of a checker among these files. A shell script of such a name only runs the cases.
pub fn checker_among<'a>(files: &'a [PathBuf], languages: &Languages) -> Option<&'a PathBuf> {
    files.iter().find(|file| {
        let stem = file.stem().to_lowercase();
        CHECKER_NAMES.contains(&&*stem)
            && languages.of_file(file).is_some_and(|own| !own.is_shell())
    })
}
