//! Runs a request as one would in a terminal, for callers that stand in for Judge0 and the like.
//! It makes a variant of the request's language, so nothing here reaches another request's build.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Request;
use crate::error::{Result, refuse};
use crate::file::PathText;
use crate::language::{Language, Languages, Source, plain_path, require_storable};
use crate::model::Case;

const JUNIT_CONSOLE: &str = "/usr/share/java/junit-platform-console-standalone.jar";
/// Nothing in the working folder can be executed, so it gets links to the files that were built.
const LINK_AND_RUN: &str = r#"cp -rsn "$1"/. . 2> /dev/null; exec bash "./$2""#;

/// Runs a request's `cases` as in a terminal, and not by a contest's rules.
///
/// The program may start processes, and its language has no allowance. An interpreter's syntax error
/// is RE, and a flag that the compiler refuses is CE. Only the source is named to the compiler, and
/// all of the request's `files` are in the working folder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlainRun {
    /// The source's file name. It replaces any of `files` with that name.
    pub source_name: Option<String>,
    /// What starts the source.
    pub start: Start,
    /// Whether standard error goes to standard output.
    pub merges_stderr: bool,
    /// Whether a program is stopped right at its time limit, and a close call is not run again.
    pub stops_at_limit: bool,
    /// In bytes; by default the memory limit. Java, Node and Ruby keep the stack that the judge gives them.
    pub stack_limit: Option<u64>,
    /// Paths in the working folder, to be returned in [`Output::files`](super::Output::files).
    pub fetch_files: Vec<String>,
}

/// What starts the source of a [`PlainRun`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// Its language's own command.
    #[default]
    Program,
    /// For Java: the same, with assertions on.
    JavaWithAssertions,
    /// For Java: JUnit's console, on every class of the source and of `files`.
    JUnit,
    /// For Python: pytest.
    Pytest,
    /// For Bash: it runs among the files that the script `compile`, one of `files`, has left.
    Scripts {
        /// Without it, nothing is built.
        compile: Option<String>,
    },
}

impl PlainRun {
    pub(super) fn source(&self, request: &Request, languages: &Languages) -> Result<Source> {
        let language = self.language(request, languages)?;
        let mut source = Source::given(&language, &request.source.0, [])?;
        if let Some(name) = &self.source_name {
            let (path, text) = (inner_path(name)?, source.text().to_vec());
            source.files = [(path.clone(), text)].into();
            (source.path, source.units) = (path.clone(), vec![path]);
        }
        for (name, text) in &request.files {
            source.files.entry(inner_path(name)?).or_insert_with(|| text.0.clone());
        }
        require_storable(&source.files)?;
        let main = source.units[0].clone();
        if self.start == Start::JUnit {
            let is_other = |path: &&PathBuf| **path != main && path.ending() == "java";
            source.units.extend(source.files.keys().filter(is_other).cloned());
        }
        let copied = source.files.iter().filter(|(path, text)| self.is_copied(path, text));
        source.data = copied.map(|(path, _)| (path.clone(), path.clone())).collect();
        Ok(source)
    }

    /// Whether the working folder gets a file as it was given. Under `Scripts` the others are links.
    fn is_copied(&self, path: &Path, text: &[u8]) -> bool {
        let Start::Scripts { compile } = &self.start else { return true };
        // A build keeps no hidden file.
        let is_hidden = path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        is_hidden || compile.is_none() && !text.starts_with(b"#!") && !text.starts_with(b"\x7fELF")
    }

    fn language(&self, request: &Request, languages: &Languages) -> Result<Arc<Language>> {
        let mut named = languages.named(&request.language)?.clone();
        match (&self.start, &*request.language) {
            (Start::JUnit, "java") => named = named.test_kit().map_or(named, |kit| kit.language),
            (Start::Program, _)
            | (Start::JavaWithAssertions, "java")
            | (Start::Pytest, "python")
            | (Start::Scripts { .. }, "bash") => {}
            (start, name) => refuse!("{start:?} cannot start a source in {name}"),
        }
        let mut language = Language::clone(&named);
        (language.time_factor, language.extra_time) = (1.0, Duration::ZERO);
        language.extra_memory = 0;
        language.commands.processes = true;
        leave_syntax_to_the_run(&mut language);
        make_way_for_flags(&mut language, &request.flags);
        add_jars(&mut language, request)?;
        self.set_start(&mut language, languages)?;
        Arc::new(language).with_options(request.debug, &request.flags)
    }

    fn set_start(&self, language: &mut Language, languages: &Languages) -> Result<()> {
        let commands = &mut language.commands;
        let mut replace = |placeholder: &str, words: &[&str]| {
            let Some(place) = commands.run.iter().position(|word| word == placeholder) else {
                refuse!("the language's `run` has no {placeholder}, which {:?} needs", self.start);
            };
            commands.run.splice(place..=place, words.iter().map(|word| word.to_string()));
            Ok(())
        };
        match &self.start {
            Start::Program => return Ok(()),
            Start::JavaWithAssertions => return replace("{class}", &["-ea", "{class}"]),
            Start::Pytest => {
                replace("{source}", &["-m", "pytest", "-p", "no:cacheprovider", "{source}"])?
            }
            Start::JUnit if !Path::new(JUNIT_CONSOLE).is_file() => {
                refuse!(Toolchain: "{JUNIT_CONSOLE} is missing; install it (apt install junit5)")
            }
            Start::JUnit => {
                let console = "org.junit.platform.console.ConsoleLauncher";
                // By default it passes over a class with no `Test` in its name, and then succeeds.
                replace("{class}", &[console, "-n", ".*", "--scan-class-path", "{folder}"])?;
                commands.include.push(JUNIT_CONSOLE.into());
            }
            Start::Scripts { compile } => {
                let name = self.source_name.as_deref().unwrap_or("main.sh");
                replace("{source}", &["-c", LINK_AND_RUN, "bash", "{folder}", name])?;
                commands.compile_script = None;
                commands.compile =
                    compile.as_ref().map(|name| vec!["bash".into(), format!("./{name}")]);
                // The scripts may start any language's tools, which read their settings.
                let all = languages.all().iter();
                commands.readable = all.flat_map(|one| one.commands.readable.clone()).collect();
            }
        }
        // These commands cannot run an empty program to test the toolchain.
        language.empty_program = None;
        Ok(())
    }

    pub(super) fn set_options(&self, cases: &mut [Case], language: &Language) -> Result<()> {
        let fetched = self.fetch_files.iter().map(|name| Ok((name.clone(), inner_path(name)?)));
        let fetched: Vec<_> = fetched.collect::<Result<_>>()?;
        let commands = &language.commands;
        let mut words = commands.run.iter().chain(commands.environment.values());
        let sizes_its_stack = words.any(|word| word.contains("{stack_kib}"));
        for options in cases.iter_mut().map(Case::options_mut) {
            options.merges_stderr = self.merges_stderr;
            options.stops_at_limit = self.stops_at_limit;
            options.stack_limit = self.stack_limit.filter(|_| !sizes_its_stack);
            options.fetched_files = fetched.clone();
        }
        Ok(())
    }
}

/// An interpreted language's `compile` only checks the syntax. A `compile_script` also prepares files.
fn leave_syntax_to_the_run(language: &mut Language) {
    let commands = &mut language.commands;
    if commands.run.iter().any(|word| word.contains("{source}")) {
        match &mut commands.compile_script {
            Some(script) => *script = format!("(\n{script}\n)\nexit 0"),
            None => commands.compile = None,
        }
    }
}

fn make_way_for_flags(language: &mut Language, flags: &[String]) {
    if flags.is_empty() {
        return;
    }
    // A flag that fails an empty program too would otherwise count as a broken toolchain. Without
    // that trial nothing falls back from static linking, so it is not tried.
    language.empty_program = None;
    language.commands.static_flags.clear();
    // rustc refuses a second edition.
    if flags.iter().any(|flag| flag.starts_with("--edition"))
        && let Some(compile) = &mut language.commands.compile
        && let Some(place) = compile.windows(2).position(|pair| pair[0] == "--edition")
    {
        compile.drain(place..place + 2);
    }
}

fn add_jars(language: &mut Language, request: &Request) -> Result<()> {
    let commands = &mut language.commands;
    for name in request.files.keys().filter(|name| Path::new(name).ending() == "jar") {
        let jar = format!(":{{folder}}/{}", inner_path(name)?.display());
        let words = commands.compile.iter_mut().flatten().chain(&mut commands.run);
        words.filter(|word| word.contains("{class_path}")).for_each(|word| *word += &jar);
    }
    Ok(())
}

/// Other judges' clients may send `a//b` or `a/./b`.
fn inner_path(name: &str) -> Result<PathBuf> {
    plain_path(&PathBuf::from_iter(Path::new(name).components()).to_string_lossy())
}
