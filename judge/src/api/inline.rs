//! Makes a problem of the cases or the tests that a request brings.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tempfile::TempPath;

use super::Request;
use crate::checker;
use crate::checker::text::json;
use crate::error::{Context, Result, refuse};
use crate::formats::schema::{CheckerName, CheckerTable};
use crate::formats::unit_tests;
use crate::language::{Languages, Source};
use crate::model::{Case, CaseKind, CheckerSpec, Function, Suite, Task, UnitTests};
use crate::problem::{Draft, Problem};
use crate::sandbox::Scratch;
use crate::spelling::Terse;

/// Its cases have no files until `write_cases`.
pub fn draft(request: &Request, languages: Languages) -> Result<Draft> {
    let problem = Problem::new("request", std::env::temp_dir(), languages);
    match &request.tests {
        Some(_) if request.function.is_some() || request.checker.is_some() => {
            refuse!(
                "`tests` call the source and rule on it themselves; leave out `function` and `checker`"
            )
        }
        Some(tests) => with_tests(problem, &request.language, &tests.0),
        None => with_cases(problem, request).map(Draft::from),
    }
}

fn with_tests(mut problem: Problem, language: &str, text: &[u8]) -> Result<Draft> {
    let source = Source::given(problem.languages.named(language)?, text, []).at("tests")?;
    let main = match source.language.commands.named_by_class {
        true => source.units[0].to_string_lossy().replace("Main.", "Tests."),
        false => "tests.py".to_owned(),
    };
    let suite = Suite { files: [(main.clone(), source.text().to_vec())].into(), main };
    let task =
        UnitTests { module: "solution".into(), suites: [(language.to_owned(), suite)].into() };
    let lister = unit_tests::lister(&task, &problem.languages, |mut problem| {
        problem.cases.iter_mut().for_each(|case| case.is_sample = true);
        Ok(problem)
    })?;
    problem.task = Task::UnitTests(task);
    let mut draft = Draft::from(problem);
    draft.pending.case_lister = Some(lister);
    Ok(draft)
}

fn with_cases(mut problem: Problem, request: &Request) -> Result<Problem> {
    let (mut cases, mut names) = (Vec::new(), HashSet::new());
    for (place, given) in (1_usize..).zip(&request.cases) {
        let name = given.name.clone().unwrap_or_else(|| place.to_string());
        if !names.insert(name.clone()) {
            refuse!("two cases are named {name:?}");
        }
        require_consistent(given, request.function.is_some()).at(format_args!("case {name}"))?;
        let answer = (given.expected.is_some() || given.returns.is_some()).then(PathBuf::new);
        // The caller has given the case, so it is no secret.
        let mut case = Case { is_sample: true, ..Case::new(name, PathBuf::new(), answer) };
        if !case.has_answer {
            case.options_mut().kind = CaseKind::Unchecked;
        }
        if !given.argv.is_empty() || given.exit_code != 0 {
            let options = case.options_mut();
            (options.args, options.exit_code) = (given.argv.clone(), given.exit_code);
        }
        cases.push(case);
    }
    problem.cases = cases;
    if let Some(name) = &request.function {
        problem.task =
            Task::Function(Function::named(name, CheckerSpec::of(json::KIND.name)).at("function")?);
    }
    if let Some(written) = &request.checker {
        problem.task.set_checker(built_in_checker(written).at("checker")?);
    }
    Ok(problem)
}

fn require_consistent(case: &super::Case, is_of_function: bool) -> Result<(), &'static str> {
    let words = || case.argv.iter();
    if !is_of_function && (case.args.is_some() || case.returns.is_some()) {
        Err("`args` and `returns` need the request's `function`; a program's arguments are `argv`")
    } else if is_of_function && case.exit_code != 0 {
        Err("a function has no `exit_code`")
    } else if case.args.is_some() && !case.input.0.is_empty() {
        Err("give `args` or `input`, not both")
    } else if case.returns.is_some() && case.expected.is_some() {
        Err("give `returns` or `expected`, not both")
    } else if words().any(|word| word.contains('\0'))
        || words().map(|word| word.len() + 1).sum::<usize>() > 64 << 10
    {
        Err("`argv` may have 64 KiB, and no NUL")
    } else {
        Ok(())
    }
}

fn built_in_checker(written: &Value) -> Result<CheckerSpec, String> {
    let written = Terse::<CheckerName, CheckerTable>::deserialize(written);
    let table = CheckerTable::from(written.map_err(|cause| cause.to_string())?);
    let kind = table.kind.0;
    // A sampling checker may name a program too, and compares with draws that `regen` stored.
    if !kind.is_built_in() || checker::of(&CheckerSpec::of(kind.name)).sampling().is_some() {
        return Err(format!("`{}` works only in a stored problem", kind.name));
    }
    table.spec().map_err(|(_, why)| why)
}

/// The files are removed when what this gives is dropped.
pub fn write_cases(
    request: &Request,
    problem: &mut Problem,
    scratch: &Scratch,
) -> Result<Vec<TempPath>> {
    let mut files = Vec::new();
    for (given, case) in request.cases.iter().zip(&mut problem.cases) {
        let line = |argument: &RawValue| argument.get().replace('\n', " ") + "\n";
        let lines: Option<String> =
            given.args.as_ref().map(|all| all.iter().map(|own| line(own)).collect());
        let input = lines.as_ref().map_or(&given.input.0[..], String::as_bytes);
        let returns = given.returns.as_ref().map(|value| value.get().as_bytes());
        let answer = returns.or(given.expected.as_ref().map(|text| &text.0[..]));
        for (text, path) in [(Some(input), &mut case.input), (answer, &mut case.answer)] {
            if let Some(text) = text {
                let file = scratch.keep(text)?;
                *path = file.to_path_buf();
                files.push(file);
            }
        }
    }
    Ok(files)
}
