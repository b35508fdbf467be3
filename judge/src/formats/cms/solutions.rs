//! The graders and solutions in sol/, and what task-maker's `@check-` comments declare of them.

use std::path::{Path, PathBuf};

use globset::Glob;

use crate::error::{Context, Result, refuse};
use crate::file::PathText;
use crate::formats::reader::{FAILURES, PackageReader, somewhere};
use crate::language::read_source;
use crate::model::Verdict::{AC, MLE, OLE, PA, RE, TLE, WA};
use crate::model::{Expectation, Group, Verdicts};

/// Returns the main solution, even if it cannot be run. `name` is the task's.
pub fn add(reader: &mut PackageReader, name: &str) -> Result<Option<PathBuf>> {
    let is_grader =
        |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == "grader" || stem == "stub");
    let (mut graders, mut files): (Vec<_>, Vec<_>) =
        reader.files_in("sol")?.into_iter().partition(is_grader);
    // CMS takes these for Pascal's headers.
    let is_library = |path: &mut PathBuf| path.to_string_lossy().ends_with("lib.pas");
    if graders.iter().any(|path| path.ending() == "pas") {
        graders.extend(files.extract_if(.., is_library));
    }
    reader.add_graders(&graders, &[&graders[..], &files].concat())?;
    if !reader.problem.submission_rules.graders.is_empty() {
        reader.set_solution_name(name)?;
    }
    // To a grader of task-maker's, the submission has a fixed name.
    let rules = &mut reader.problem.submission_rules;
    for (language, signs, fixed) in [
        ("rust", &["mod source"][..], "source"),
        ("python", &["import solution", "from solution "], "solution"),
        ("pypy", &["import solution", "from solution "], "solution"),
    ] {
        let Some(files) = rules.graders.get(language) else { continue };
        let text = String::from_utf8_lossy(&read_source(&files[0])?).into_owned();
        if signs.iter().any(|sign| text.contains(sign)) {
            rules.solution_names.insert(language.into(), fixed.into());
        }
    }
    let main = reader.program_named(&["sol"], &["solution", "soluzione"])?;
    // A file with no ending is a binary that was built here.
    files.retain(|file| file.extension().is_some() && !reader.problem.languages.is_header(file));
    for file in files {
        let is_main = Some(&file) == main.as_ref();
        if !is_main && !reader.is_for_setter() {
            continue;
        }
        let mut expectation =
            if is_main { Expectation::accepted() } else { Expectation::default() };
        if reader.is_for_setter() && reader.problem.languages.of_file(&file).is_some() {
            add_checks(&reader.own(&file)?, &reader.problem.groups, &mut expectation)?;
        }
        reader.add_solution(&reader.own(&file)?, is_main, expectation)?;
    }
    Ok(main)
}

/// Reads lines such as `// @check-accepted: small medium*`.
fn add_checks(file: &Path, groups: &[Group], expectation: &mut Expectation) -> Result<()> {
    let text = String::from_utf8_lossy(&read_source(file)?).into_owned();
    for (line, number) in text.lines().zip(1..) {
        let Some((_, check)) = line.split_once("@check-") else { continue };
        let place = format!("{}:{number}", file.display());
        let (word, patterns) = check.split_once(':').unwrap_or((check, ""));
        let Some(verdicts) = verdicts(word) else {
            refuse!("{place}: there is no `@check-{word}`");
        };
        for pattern in patterns.split_whitespace().filter(|word| *word != "*/") {
            let glob = Glob::new(pattern).at(&place)?.compile_matcher();
            let mut named = groups.iter().filter(|group| glob.is_match(&group.name)).peekable();
            if named.peek().is_none() {
                refuse!("{place}: no subtask is named `{pattern}`");
            }
            expectation.groups.extend(named.map(|group| (group.name.clone(), verdicts.clone())));
        }
    }
    Ok(())
}

/// A check is of the worst outcomes in a subtask, among which all failures rank the same.
fn verdicts(word: &str) -> Option<Verdicts> {
    Some(match word {
        "accepted" => Verdicts::declared(&[AC]),
        "partial-score" => Verdicts::declared(&[PA]),
        "wrong-answer" => somewhere(&[WA]),
        "time-limit-exceeded" | "wall-time-limit-exceeded" => somewhere(&[TLE]),
        "memory-limit-exceeded" => somewhere(&[MLE]),
        "runtime-error" => somewhere(&[RE, OLE]),
        "zero" => somewhere(&FAILURES.iter().copied().filter(|own| *own != PA).collect::<Vec<_>>()),
        _ => return None,
    })
}
