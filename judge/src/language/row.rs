//! One row of the language table as it is written, in the built-in table or in a manifest.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Commands, Language};
use crate::spelling::{Size, Time, Words};
use crate::units::GIB;

pub const COMPILE_TIME_LIMIT: Duration = Duration::from_secs(30);
pub const COMPILE_MEMORY_LIMIT: u64 = 2 * GIB;

const PLACEHOLDERS: &[&str] = &[
    "{source}",
    "{sources}",
    "{binary}",
    "{folder}",
    "{class}",
    "{static}",
    "{heap_mib}",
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
    /// CPU time for the compiler; 30 s by default.
    compile_time_limit: Option<Time>,
    /// Memory for the compiler; 2 GiB by default.
    compile_memory_limit: Option<Size>,
    /// The command that runs a program; `{binary}` by default.
    run: Option<Words>,
    /// What `{static}` stands for, where the machine has the libraries for it.
    static_flags: Option<Words>,
    /// A command that prints the real tool behind a shim, or the folder above its `bin`.
    locate: Option<Words>,
    /// A command that prints the tool's version; the tool with `--version` by default.
    version: Option<Words>,
    /// Environment variables for compiling and running.
    environment: Option<BTreeMap<String, String>>,
    /// More paths that the sandbox lets the language read. A final `*` matches any rest of a name.
    readable: Option<Vec<String>>,
    /// Whether its programs may start processes.
    processes: Option<bool>,
    /// The endings of the files that a source may `#include` from beside it.
    headers: Option<Vec<String>>,
    /// A header worth precompiling, with a compiler that reads `.gch` files.
    precompiled_header: Option<String>,
    /// Whether a source must be named after its public class, as in Java.
    named_by_class: Option<bool>,
    /// What the runtime itself takes: `{heap_mib}` is the memory limit less this.
    runtime_memory: Option<Size>,
    /// Words on standard error that make a crash MLE.
    heap_exhausted: Option<Vec<String>>,
    /// A program that does nothing, with which the judge tries the toolchain.
    empty_program: Option<String>,
    /// How to get the toolchain.
    install: Option<String>,
}

impl Row {
    pub(super) fn over(self, old: Self) -> Self {
        macro_rules! newest {
            ($($field:ident)*) => { Self { $($field: self.$field.or(old.$field)),* } };
        }
        newest!(time_factor extra_time extra_memory extensions shebang compile
            compile_time_limit compile_memory_limit run static_flags
            locate version environment readable processes headers precompiled_header named_by_class
            runtime_memory heap_exhausted empty_program install)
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
        if let Some(unknown) =
            compile.iter().chain(&run).flatten().find_map(|word| unknown_placeholder(word))
        {
            let advice = crate::error::suggest(unknown, PLACEHOLDERS.iter().copied());
            return Err(format!("`{unknown}` stands for nothing; {advice}"));
        }
        let time_factor = self.time_factor.unwrap_or(1.0);
        if !(0.01..=1000.0).contains(&time_factor) {
            return Err("`time_factor` must be from 0.01 to 1000".into());
        }
        let commands = Commands {
            compile,
            compile_time_limit: self.compile_time_limit.map_or(COMPILE_TIME_LIMIT, |time| time.0),
            compile_memory_limit: self
                .compile_memory_limit
                .map_or(COMPILE_MEMORY_LIMIT, |size| size.0),
            run: run.unwrap_or_else(|| vec!["{binary}".into()]),
            static_flags: words(self.static_flags).unwrap_or_default(),
            locate: words(self.locate),
            version: words(self.version),
            environment: self.environment.unwrap_or_default(),
            readable: self.readable.unwrap_or_default(),
            processes: self.processes.unwrap_or(false),
            headers: self.headers.unwrap_or_default(),
            precompiled_header: self.precompiled_header.filter(|header| !header.is_empty()),
            named_by_class: self.named_by_class.unwrap_or(false),
            runtime_memory: self.runtime_memory.unwrap_or_default().0,
            heap_exhausted: self.heap_exhausted.unwrap_or_default(),
        };
        Ok(Language {
            name: name.to_owned(),
            extensions: extensions
                .iter()
                .map(|ending| ending.trim_start_matches('.').to_owned())
                .collect(),
            commands,
            time_factor,
            extra_time: self.extra_time.unwrap_or_default().0,
            extra_memory: self.extra_memory.unwrap_or_default().0,
            empty_program: self.empty_program,
            install: self.install,
            row,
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
