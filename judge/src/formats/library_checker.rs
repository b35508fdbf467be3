//! Loads a problem of Library Checker from its info.toml, as the repository's generate.py reads it.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};

use super::reader::{self, MAX_CASES, PackageReader, Reading};
use crate::error::{Blame, Context, Error, Result, refuse, require_none};
use crate::file::{PathText, files_below, holds, put, real_folder};
use crate::language::{Author, Source};
use crate::model::Verdict::{AC, MLE, RE, TLE, WA};
use crate::model::{CheckerSpec, Expectation, GeneratorOutput, Protocol, Recipe, Verdicts};
use crate::parallel::each_file;
use crate::problem::{Draft, Problem};
use crate::units::GIB;

pub const SETTINGS: &str = "info.toml";
const HASHES: &str = "hash.json";
const PARAMS: &str = "params.h";
const REFERENCE: &str = "correct.cpp";

/// From the name of an input or an output to its SHA-256.
type Hashes = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    title: Option<String>,
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Declared>,
    #[serde(default)]
    params: IndexMap<String, toml::Value>,
    #[serde(default, rename = "forum")]
    _forum: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tests {
    name: String,
    number: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Declared {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// It is built with grader/grader.cpp.
    function: bool,
    // Some problems have these two, which generate.py does not read.
    wrong: IgnoredAny,
    number: IgnoredAny,
}

pub fn read(mut reader: PackageReader) -> Result<Draft> {
    let file = reader.path(SETTINGS)?;
    let settings: Settings = toml::from_str(&reader.text(SETTINGS)?).at(file.display())?;
    let problem = &mut reader.problem;
    problem.title = settings.title.clone().unwrap_or(problem.id.clone());
    problem.time_limit = reader::time_limit(settings.timelimit, "s", file.display())?;
    (problem.memory_limit, problem.output_limit) = (GIB, GIB);
    problem.statement = Some(reader.root.join("task.md")).filter(|file| file.is_file());
    let real_root = real_folder(&reader.root)?;
    let mut shared = real_root.ancestors().filter(|top| top.join("generate.py").is_file());
    problem.include.extend(shared.next().map(|top| top.join("common")));

    let sources = Sources::with_params(&mut reader, &settings, &file)?;
    let checker = settings.checker.as_deref().unwrap_or("checker.cpp");
    let checker = sources.program(&mut reader, checker, "the checker")?;
    let checker = reader.required(&checker, "checker")?;
    reader.problem.task.set_checker(CheckerSpec::of_program(Protocol::Testlib, checker));
    let verifier = settings.verifier.as_deref().unwrap_or("verifier.cpp");
    let verifier = sources.program(&mut reader, verifier, "the verifier")?;
    reader.add_validator(&verifier, Vec::new())?;
    for tests in &settings.tests {
        add_cases(&mut reader, &sources, tests).at(file.display())?;
    }
    // A later entry of the same name replaces an earlier one's files.
    let by_name = reader.problem.cases.drain(..).map(|case| (case.name.clone(), case));
    reader.problem.cases = IndexMap::<_, _>::from_iter(by_name).into_values().collect();
    let reference = Declared { name: REFERENCE.into(), ..Declared::default() };
    let others = settings.solutions.iter().filter(|own| own.name != REFERENCE);
    let is_check = reader.is_for_setter();
    for declared in [&reference].into_iter().chain(others.filter(|_| is_check)) {
        add_solution(&mut reader, &sources, declared).at(file.display())?;
    }
    reader.answer_with(Some(&reader.path(format!("sol/{REFERENCE}"))?))?;
    reader.allow_regen(&["in", "out"]);
    hold_to_hashes(&mut reader)?;
    reader.finish()
}

/// The problem's sources in a temporary folder, beside the params.h that they include.
struct Sources(PathBuf);

impl Sources {
    fn with_params(reader: &mut PackageReader, settings: &Settings, file: &Path) -> Result<Self> {
        let mut params = String::new();
        for (name, value) in &settings.params {
            params += &match value {
                toml::Value::Integer(number) => format!("#define {name} (long long){number}\n"),
                toml::Value::Float(number) => format!("#define {name} {number:?}\n"),
                toml::Value::String(text) => format!("#define {name} \"{text}\"\n"),
                _ => refuse!("{}: the parameter `{name}` is a number or a text", file.display()),
            };
        }
        let (root, copy) = (reader.root.join("."), reader.problem.copies.fresh_root(&reader.root)?);
        for path in files_below(&root)? {
            let name = path.strip_prefix(&root).reading(&path)?;
            if !["in", "out", PARAMS].iter().any(|made| name.starts_with(made)) {
                put(&copy.join(name), |link| symlink(std::path::absolute(&path)?, link))?;
            }
        }
        fs::write(copy.join(PARAMS), params).trying_to("write params.h")?;
        Ok(Self(copy))
    }

    fn program(&self, reader: &mut PackageReader, name: &str, role: &str) -> Result<PathBuf> {
        reader.file(name, role)?;
        let program = self.0.join(name);
        use_cpp17(reader, &program).map(|()| program)
    }
}

/// As the repository does. A later standard has names that some of its programs take for their own.
fn use_cpp17(reader: &mut PackageReader, program: &Path) -> Result<()> {
    match program.ending() == "py" {
        true => Ok(()),
        false => reader.compile_with(program, "cpp", "-std=c++17"),
    }
}

fn add_cases(reader: &mut PackageReader, sources: &Sources, tests: &Tests) -> Result<()> {
    if reader.problem.cases.len().saturating_add(tests.number) > MAX_CASES {
        refuse!("a problem may have {MAX_CASES} tests");
    }
    let (path, ending) = tests.name.rsplit_once('.').unwrap_or((&tests.name, ""));
    let generator = match ending {
        "cpp" => Some(sources.program(reader, &format!("gen/{}", tests.name), "a generator")?),
        "in" => None,
        _ => refuse!("the test `{}` is neither a .cpp nor a .in", tests.name),
    };
    for number in 0..tests.number {
        let name = format!("{}_{number:02}", path.rsplit('/').next().unwrap_or(path));
        let recipe = match &generator {
            Some(generator) => {
                reader.generated(generator, vec![number.to_string()], GeneratorOutput::Printed)?
            }
            None => Recipe::Copied(reader.file(format!("gen/{path}_{number:02}.in"), "a test")?),
        };
        let files = ["in", "out"].map(|kind| reader.root.join(format!("{kind}/{name}.{kind}")));
        let case = reader.add_case(name, files, Some(recipe));
        (case.has_answer, case.is_sample) = (false, path == "example");
    }
    Ok(())
}

fn add_solution(reader: &mut PackageReader, sources: &Sources, declared: &Declared) -> Result<()> {
    let name = format!("sol/{}", declared.name);
    let file = reader.file(&name, "a solution")?;
    let verdicts_of = |word: &str| match word {
        "AC" => Ok(vec![AC]),
        "WA" => Ok(vec![WA]),
        "TLE" => Ok(vec![TLE]),
        // The repository sets no limit on memory.
        "RE" => Ok(vec![RE, MLE]),
        _ => refuse!("{name}: `expect` is WA, TLE or RE, not `{word}`"),
    };
    let required = declared.expect.as_deref().map(verdicts_of).transpose()?.unwrap_or_default();
    let mut verdicts =
        Verdicts { required: required.iter().copied().collect(), permitted: [AC].into() };
    verdicts.permitted.extend(required);
    for (is_allowed, word) in
        [(declared.allow_wa, "WA"), (declared.allow_re, "RE"), (declared.allow_tle, "TLE")]
    {
        verdicts.permitted.extend(verdicts_of(word)?.into_iter().filter(|_| is_allowed));
    }
    let source = Source::read(&file, &reader.problem.languages, None, Author::Setter)?;
    let names_params = |text: &Vec<u8>| holds(text, PARAMS);
    // Results are stored by a program's path, so it stays where it is if it can.
    let program = match source.files.values().any(names_params) {
        _ if declared.function => with_grader(reader, &file)?,
        true => sources.0.join(&name),
        false => file,
    };
    use_cpp17(reader, &program)?;
    let expectation = match verdicts.permitted.len() {
        1 => Expectation::accepted(),
        _ => Expectation { verdicts: Some(verdicts), ..Expectation::default() },
    };
    reader.add_solution(&program, declared.name == REFERENCE, expectation)
}

/// One source that includes both the grader and the solution, beside the grader's headers.
fn with_grader(reader: &mut PackageReader, solution: &Path) -> Result<PathBuf> {
    reader.file("grader/grader.cpp", "the grader")?;
    let folder = reader.problem.copies.fresh_root(&solution.with_file_name(""))?;
    let program = folder.join(solution.file_name().unwrap_or_default());
    for file in reader.files_in("grader")? {
        fs::copy(reader.own(&file)?, folder.join(file.file_name().unwrap_or_default()))
            .reading(&file)?;
    }
    let text = fs::read(solution).reading(solution)?;
    let joined = [&text[..], b"\n#include \"grader.cpp\"\n"].concat();
    fs::write(&program, joined).trying_to("join a solution with its grader").map(|()| program)
}

/// `check` and `regen` hold what is made to hash.json. Where there is none, `regen` writes it.
fn hold_to_hashes(reader: &mut PackageReader) -> Result<()> {
    let (file, remakes) = (reader.path(HASHES)?, reader.reading == Reading::Regenerating);
    if !reader.is_for_setter() {
        return Ok(());
    }
    let stored: Option<Hashes> = match file.exists() {
        true => Some(serde_json::from_str(&reader.text(HASHES)?).at(file.display())?),
        false => None,
    };
    if stored.is_none() && !remakes {
        reader.note("there is no hash.json to hold the test data to; `judge regen` writes one");
    }
    let cases: HashSet<&str> = reader.problem.cases.iter().map(|case| &*case.name).collect();
    let is_listed = |name: &&String| name.rsplit_once('.').is_some_and(|own| cases.contains(own.0));
    if let Some(name) = stored.iter().flat_map(Hashes::keys).find(|name| !is_listed(name)) {
        refuse!("{} has a hash for {name}, which {SETTINGS} does not make; {CURE}", file.display());
    }
    reader.pending.review = Some(Arc::new(move |problem, made_in| {
        let made = hashes(problem)?;
        match &stored {
            Some(stored) => require_same(&made, stored, &file),
            None => {
                let text = serde_json::to_string_pretty(&made).expect("plain data");
                fs::write(made_in.join(HASHES), text).trying_to("write hash.json")
            }
        }
    }));
    Ok(())
}

const CURE: &str = "if the change is meant, delete hash.json and run `judge regen`";

fn hashes(problem: &Problem) -> Result<Hashes> {
    let files: Vec<&PathBuf> =
        problem.cases.iter().flat_map(|case| [&case.input, &case.answer]).collect();
    let hashes = each_file(&files, |path| {
        let mut hasher = Sha256::new();
        File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher)).reading(path)?;
        let name = path.name().into_owned();
        Ok((name, format!("{:x}", hasher.finalize())))
    });
    hashes.map(Hashes::from_iter)
}

fn require_same(made: &Hashes, stored: &Hashes, file: &Path) -> Result<()> {
    let differences = made.iter().filter_map(|(name, hash)| match stored.get(name) {
        Some(same) if same == hash => None,
        Some(other) => {
            Some(format!("{name} has the SHA-256 {hash}, but {} has {other}", file.display()))
        }
        None => Some(format!("{name} has no hash in {}", file.display())),
    });
    require_none(differences, CURE).blaming(Error::Submission)
}
