//! One row of the language table as it is written, in the built-in table or in a manifest.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::options::Checks;
use super::{Commands, Harness, Language};
use crate::spelling::{OneOrMany, Size, Time, Words};
use crate::units::GIB;

pub const COMPILE_TIME_LIMIT: Duration = Duration::from_secs(30);
pub const COMPILE_MEMORY_LIMIT: u64 = 2 * GIB;

const PLACEHOLDERS: &[&str] = &[
    "{source}",
    "{sources}",
    "{stem}",
    "{binary}",
    "{folder}",
    "{class_path}",
    "{class}",
    "{static}",
    "{flags}",
    "{installation}",
    "{heap_mib}",
    "{heap_hex}",
    "{initial_heap_mib}",
    "{nursery_mib}",
    "{stack_kib}",
];

/// Changes or adds a language. Keys that are left out keep their built-in values.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Language")]
pub struct Row {
    /// Multiplies a problem's time limit.
    time_factor: Option<f64>,
    /// Added to the time limit, after `time_factor`.
    extra_time: Option<Time>,
    /// Added to the memory limit.
    extra_memory: Option<Size>,
    /// The endings of its sources, without the dot.
    pub(super) extensions: Option<Vec<String>>,
    /// A source whose `#!` line holds this word is in this language, whatever its ending.
    pub(super) shebang: Option<String>,
    /// The command that compiles, with `{source}` or `{sources}`, and `{binary}`.
    compile: Option<Words>,
    /// A script for `sh` that runs in place of `compile`, and has that command in `"$@"`.
    compile_script: Option<String>,
    /// Whether `compile` only checks the syntax. A source whose cases end well then needs none.
    only_checks: Option<bool>,
    /// CPU time for the compiler; 30 s by default.
    compile_time_limit: Option<Time>,
    /// Memory for the compiler; 2 GiB by default.
    compile_memory_limit: Option<Size>,
    /// The command that runs a program; `{binary}` by default.
    run: Option<Words>,
    /// What `{static}` stands for, where the machine has the libraries for it.
    static_flags: Option<Words>,
    /// More words for the compiler, by the ending of the source.
    ending_flags: Option<BTreeMap<String, Words>>,
    /// What `--debug` turns on.
    pub(super) debug: Option<Checks>,
    /// What calls a submission that is a function.
    pub(super) function: Option<Harness>,
    /// Libraries for every program: folders of headers for C and C++; jars, or folders of jars or
    /// classes, for Java and Kotlin.
    include: Option<Vec<String>>,
    /// A command that prints the folders of installed packages, one a line.
    packages: Option<Words>,
    /// A command that prints the real tool behind a shim, or the folder above its `bin`.
    locate: Option<Words>,
    /// A command that prints the tool's version; the tool with `--version` by default.
    version: Option<Words>,
    /// Environment variables for compiling and running, added to those that it has.
    environment: Option<BTreeMap<String, String>>,
    /// More paths that the sandbox lets the language read. A final `*` matches any rest of a name.
    readable: Option<Vec<String>>,
    /// Folders of the installation that lie beside the tool, for one that is in no `bin`.
    beside_tool: Option<Vec<String>>,
    /// When `judge doctor` says that the tool is too old.
    pub(super) outdated: Option<Outdated>,
    /// Whether its programs may start processes.
    processes: Option<bool>,
    /// Whether small cases may be forked from an interpreter that has started; on for Python.
    warm_start: Option<bool>,
    /// The endings of the files that a source may `#include` from beside it.
    headers: Option<Vec<String>>,
    /// Sets of headers worth precompiling, the best first, with a compiler that reads `.gch` files.
    precompiled_header: Option<OneOrMany<String>>,
    /// A faster linker for `-fuse-ld`, used where it is installed.
    linker: Option<String>,
    /// A first compile, whose hidden files make later ones faster.
    warm_up: Option<WarmUp>,
    /// Files to put beside every source: each one's name and text.
    support_files: Option<BTreeMap<String, String>>,
    /// Whether a source must be named after its public class, as in Java.
    named_by_class: Option<bool>,
    /// What the runtime itself takes: `{heap_mib}` is the memory limit less this.
    runtime_memory: Option<Size>,
    /// How much stack the runtime can fill and unwind in a second, which bounds `{stack_kib}`.
    stack_per_second: Option<Size>,
    /// Words on standard error that make a crash MLE.
    heap_exhausted: Option<Vec<String>>,
    /// Words on standard error that make a crash RE, even if unwinding took it past the time limit.
    stack_exhausted: Option<Vec<String>>,
    /// A program that does nothing, with which the judge tries the toolchain.
    empty_program: Option<String>,
    /// How to get the toolchain.
    install: Option<String>,
}

/// A program of the judge's own, compiled once. Each later compile starts with a copy of the hidden
/// files that this one left, such as the compiler's cache.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WarmUp {
    /// Its source, or "" for no warm-up.
    pub program: String,
    /// More words for the compiler, to make it leave the files.
    #[serde(default)]
    pub save_flags: Vec<String>,
    /// More words for the compiler, to make it use them.
    #[serde(default)]
    pub load_flags: Vec<String>,
    /// Whether even the first source needs it. Otherwise it waits for the third.
    #[serde(default)]
    pub at_once: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outdated {
    /// The first version that serves, such as `[1, 22]`. If left out, none does.
    pub below: Option<Vec<u32>>,
    /// What older ones lack, and how to get a newer.
    pub advice: String,
}

impl Row {
    /// The first word of its first command.
    pub(super) fn tool(&self) -> Option<&String> {
        self.compile.iter().chain(&self.run).find_map(|words| words.0.first())
    }

    pub(super) fn beside_tool(&self) -> &[String] {
        self.beside_tool.as_deref().unwrap_or_default()
    }

    /// The same row, with its relative paths taken from `folder`.
    pub fn relative_to(&self, folder: &Path) -> Self {
        let mut row = self.clone();
        let paths = [&mut row.include, &mut row.readable].into_iter().flatten().flatten();
        for path in paths.filter(|path| !path.starts_with('/')) {
            let joined = folder.join(&*path);
            let real = joined.canonicalize().or_else(|_| std::path::absolute(&joined));
            *path = real.unwrap_or(joined).to_string_lossy().into_owned();
        }
        row
    }

    pub(super) fn over(mut self, mut old: Self) -> Self {
        // These were written for the old command.
        if self.compile.is_some() {
            (old.compile_script, old.outdated, old.only_checks) = (None, None, None);
        }
        if self.run.is_some() || self.compile_script.is_some() {
            old.only_checks = None;
        }
        // A language needs its own variables and paths, whatever a manifest adds to them.
        let variables = old.environment.iter().chain(&self.environment).flatten();
        self.environment = Some(variables.map(|(k, v)| (k.clone(), v.clone())).collect());
        self.readable =
            Some(old.readable.iter().chain(&self.readable).flatten().cloned().collect());
        macro_rules! newest {
            ($($field:ident)*) => { Self { $($field: self.$field.or(old.$field)),* } };
        }
        newest!(time_factor extra_time extra_memory extensions shebang compile
            compile_time_limit compile_memory_limit run static_flags ending_flags debug include
            packages locate version environment readable processes headers precompiled_header linker
            warm_up support_files named_by_class runtime_memory stack_per_second heap_exhausted
            stack_exhausted warm_start empty_program install compile_script beside_tool outdated
            function only_checks)
    }

    pub(super) fn complete(self, name: &str) -> Result<Language, String> {
        let row = self.clone();
        let words =
            |command: Option<Words>| command.map(|words| words.0).filter(|words| !words.is_empty());
        let (compile, run) = (words(self.compile), words(self.run));
        let extensions = self.extensions.unwrap_or_default();
        if extensions.is_empty() || (compile.is_none() && run.is_none()) {
            return Err(format!(
                "the language `{name}` needs `extensions`, and `compile` or `run`"
            ));
        }
        let mut all_words = compile.iter().chain(&run).flatten();
        if let Some(unknown) = all_words.find_map(|word| unknown_placeholder(word)) {
            let advice = crate::error::suggest(unknown, PLACEHOLDERS.iter().copied());
            return Err(format!("`{unknown}` stands for nothing; {advice}"));
        }
        let time_factor = self.time_factor.unwrap_or(1.0);
        if !(0.01..=1000.0).contains(&time_factor) {
            return Err("`time_factor` must be from 0.01 to 1000".into());
        }
        let debug_factor = self.debug.and_then(|checks| checks.time_factor);
        if !(1.0..=100.0).contains(&debug_factor.unwrap_or(1.0)) {
            return Err("`debug.time_factor` must be from 1 to 100".into());
        }
        let include = self.include.unwrap_or_default();
        let takes_jars = run.iter().flatten().any(|word| word.contains("{class_path}"));
        if !include.is_empty() && !takes_jars && self.headers.as_ref().is_none_or(Vec::is_empty) {
            return Err(format!(
                "`include` is for C, C++, Java and Kotlin; for `{name}` use `readable`"
            ));
        }
        let is_library = |path: &Path| path.is_dir() || (takes_jars && path.is_file());
        if let Some(missing) = include.iter().find(|path| !is_library(path.as_ref())) {
            let wanted = if takes_jars { "a jar or a folder" } else { "a folder" };
            return Err(format!("`include` names {missing}, which is not {wanted}"));
        }
        let support_files = self.support_files.unwrap_or_default();
        if let Some(odd) = support_files.keys().find(|name| name.contains('/')) {
            return Err(format!("the support file `{odd}` must have a plain name, with no folder"));
        }
        let header_sets = self.precompiled_header.iter().flat_map(OneOrMany::as_slice);
        let ending_flags = self.ending_flags.into_iter().flatten();
        let commands = Commands {
            compile,
            compile_script: self.compile_script.filter(|script| !script.is_empty()),
            only_checks: self.only_checks.unwrap_or(false),
            compile_time_limit: self.compile_time_limit.map_or(COMPILE_TIME_LIMIT, |time| time.0),
            compile_memory_limit: self.compile_memory_limit.unwrap_or(Size(COMPILE_MEMORY_LIMIT)).0,
            run: run.unwrap_or_else(|| vec!["{binary}".into()]),
            static_flags: words(self.static_flags).unwrap_or_default(),
            ending_flags: ending_flags.map(|(ending, flags)| (ending, flags.0)).collect(),
            include,
            packages: words(self.packages),
            locate: words(self.locate),
            version: words(self.version),
            environment: self.environment.unwrap_or_default(),
            readable: self.readable.unwrap_or_default(),
            beside_tool: self.beside_tool.unwrap_or_default(),
            processes: self.processes.unwrap_or(false),
            warm_start: self.warm_start.unwrap_or(false),
            headers: self.headers.unwrap_or_default(),
            precompiled_headers: header_sets
                .map(|set| set.split_whitespace().map(String::from).collect::<Vec<_>>())
                .filter(|set| !set.is_empty())
                .collect(),
            linker: self.linker.filter(|linker| !linker.is_empty()),
            warm_up: self.warm_up.filter(|warm_up| !warm_up.program.is_empty()),
            support_files,
            named_by_class: self.named_by_class.unwrap_or(false),
            runtime_memory: self.runtime_memory.unwrap_or_default().0,
            stack_per_second: self.stack_per_second.map(|size| size.0),
            heap_exhausted: self.heap_exhausted.unwrap_or_default(),
            stack_exhausted: self.stack_exhausted.unwrap_or_default(),
        };
        Ok(Language {
            name: name.to_owned(),
            extensions: extensions.iter().map(|own| own.trim_start_matches('.').into()).collect(),
            commands,
            time_factor,
            extra_time: self.extra_time.unwrap_or_default().0,
            extra_memory: self.extra_memory.unwrap_or_default().0,
            empty_program: self.empty_program,
            install: self.install,
            family: name.to_owned(),
            checks: None,
            flags: Vec::new(),
            row,
            changes: Self::default(),
        })
    }
}

fn unknown_placeholder(word: &str) -> Option<&str> {
    word.match_indices('{').find_map(|(start, _)| {
        let braced = &word[start..=start + word[start..].find('}')?];
        let name = &braced[1..braced.len() - 1];
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        (is_name && !word[..start].ends_with('$') && !PLACEHOLDERS.contains(&braced))
            .then_some(braced)
    })
}
