//! Runs a compiler in the sandbox, and tells a source's fault from the machine's.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::bundle::Bundle;
use super::placeholders::{Heap, Placeholders};
use super::{Builder, empty_source, entry_point};
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::file::{PathText, holds};
use crate::language::{Language, Source, Toolchain, add_flags};
use crate::model::{End, Limits, Usage, breakdown};
use crate::sandbox::{Command, Policy, Workspace, no_input};
use crate::units::MIB;

/// One way to compile in one language.
pub struct Compiler<'a> {
    pub builder: &'a Builder,
    pub language: &'a Arc<Language>,
    pub toolchain: &'a Toolchain,
    pub static_flags: &'a [String],
}

/// What one run of the compiler gets beyond the source and the language's row.
#[derive(Clone, Default)]
pub struct Extras {
    /// They follow the command's first word.
    pub flags: Vec<String>,
    pub readable: Vec<PathBuf>,
    /// Copied into the working folder.
    pub files: Option<Arc<Bundle>>,
    pub time: Duration,
}

pub struct Refusal {
    pub words: Vec<u8>,
    /// The compiler gave its own answer, and would again.
    pub is_final: bool,
    /// Its words say that a part of it was killed, but the source may have made it say so.
    mentions_kill: bool,
}

/// How gcc, clang, rustc and go say that a program which they started was killed.
const KILL_WORDS: [&str; 4] = ["signal terminated", "with signal 9", "SIGKILL", "signal: killed"];

impl Compiler<'_> {
    /// The tier is part of it, as a compiler outside the sandbox may have read anything.
    pub fn key(&self, subject: Key) -> Key {
        let (commands, tier) = (&self.language.commands, self.builder.sandbox.tier());
        let machine = (self.toolchain.key(), tier, self.builder.sandbox.inherited_limits());
        Key::of(&(
            "program",
            env!("CARGO_PKG_VERSION"),
            subject,
            commands,
            self.static_flags,
            machine,
        ))
    }

    /// Whether an empty program compiles this way, or else the compiler's words.
    pub fn soundness(&self) -> Result<Result<(), Vec<u8>>> {
        let Some(empty) = empty_source(self.language) else { return Ok(Ok(())) };
        let compile = || Ok(self.compile(&empty)?.map(drop).map_err(|refusal| refusal.words));
        let key = self.key(empty.key());
        self.builder.soundness.get(key, |known| matches!(known, Ok(Ok(()))), compile)
    }

    pub fn compile(&self, source: &Source) -> Result<Result<Bundle, Refusal>> {
        let plain = self.warm_up(source)?;
        let mut quick = plain.clone();
        quick.flags.extend(self.linker_flag());
        if let Some(header) = self.precompiled_header(source)? {
            quick.flags.extend(header.flags.clone());
            quick.readable.extend(header.readable.clone());
        }
        let workspace = match self.attempt(source, &quick)? {
            // Only a plain compile may reject a source, so no shortcut changes what compiles.
            Err(refusal)
                if refusal.mentions_kill || (refusal.is_final && quick.flags != plain.flags) =>
            {
                self.attempt(source, &plain)?
            }
            attempt => attempt,
        };
        let bundle = match workspace {
            Ok(workspace) => Bundle::of_folder(&workspace)?,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let files = bundle.files()?.unwrap_or_default();
        Ok(match entry_point::require_binary(&files, self.language) {
            Ok(()) => Ok(bundle),
            Err(why) => Err(Refusal { words: why.into(), is_final: true, mentions_kill: false }),
        })
    }

    /// Returns the workspace with what the compiler left in it.
    pub fn attempt(
        &self,
        source: &Source,
        extras: &Extras,
    ) -> Result<Result<Workspace<'_>, Refusal>> {
        let commands = &self.language.commands;
        let cpu = commands.compile_time_limit + extras.time;
        let limits = Limits::new(cpu, commands.compile_memory_limit, 256 * MIB);
        let limits = Limits { wall: cpu + Duration::from_secs(10), ..limits };
        let mut workspace = self.workspace(source, extras, &limits)?;
        let Some(mut command) = self.command(source, &limits) else { return Ok(Ok(workspace)) };
        command.words.splice(1..1, extras.flags.iter().map(Into::into));
        if let Some(script) = &commands.compile_script {
            command.words.splice(..0, ["/bin/sh", "-c", script, "compile_script"].map(Into::into));
        }
        let (usage, stdout) = workspace.run(command, limits, &no_input()?)?;
        let broken = breakdown(&usage, &limits);
        if usage.end == End::Exited(0) && broken.is_none() {
            return Ok(Ok(workspace));
        }
        let killed = self.was_killed(&usage).then_some("something killed the compiler");
        if let Some(cause) = usage.machine_fault.as_deref().or(killed) {
            return Err(Error::Judge(format!("cannot compile {}: {cause}", source.path.display())));
        }
        let said = |words: &&str| holds(&usage.stderr, words);
        let mentions_kill = broken.is_none() && KILL_WORDS.iter().any(said);
        let is_final = broken.is_none() && !mentions_kill;
        let mut words =
            broken.map(|why| format!("the compiler {why}\n").into_bytes()).unwrap_or_default();
        // Some compilers complain on standard output.
        words.extend(crate::file::start_of(&stdout, 8 * 1024));
        words.extend(usage.stderr);
        Ok(Err(Refusal { words, is_final, mentions_kill }))
    }

    fn workspace(
        &self,
        source: &Source,
        extras: &Extras,
        limits: &Limits,
    ) -> Result<Workspace<'_>> {
        let readable = [&self.toolchain.readable[..], &extras.readable].concat();
        let policy = Policy { readable, processes: true, lodger: None };
        let mut workspace = self.builder.sandbox.workspace(&policy, limits.output)?;
        let sources: Vec<_> = source.files_to_compile().collect();
        let sources = sources.iter().map(|(name, text)| (name.to_path_buf(), &text[..]));
        let support = self.language.commands.support_files.iter();
        let support = support.map(|(name, text)| (name.into(), text.as_bytes()));
        let copied = extras.files.as_ref().map(|bundle| bundle.files()).transpose()?;
        // The last file of a name is the one that is kept.
        let files: std::collections::BTreeMap<PathBuf, &[u8]> =
            sources.chain(support).chain(copied.into_iter().flatten().flatten()).collect();
        files.into_iter().try_for_each(|(name, content)| workspace.put(name, content))?;
        Ok(workspace)
    }

    fn command(&self, source: &Source, limits: &Limits) -> Option<Command> {
        let units =
            if source.is_interpreted() { source.units.clone() } else { source.starting_order() };
        let (commands, first) = (&self.language.commands, &units[0]);
        let mut template = commands.compile.clone()?;
        let ending = first.ending();
        add_flags(&mut template, commands.ending_flags.get(&*ending).map_or(&[], Vec::as_slice));
        let include = commands.include.iter().filter(|_| !commands.headers.is_empty());
        add_flags(&mut template, &include.map(|folder| format!("-I{folder}")).collect::<Vec<_>>());
        let placeholders = Placeholders {
            heap: Heap::Whole,
            language: self.language,
            toolchain: self.toolchain,
            folder: Path::new("."),
            units: &units,
            class: &first.stem(),
            static_flags: self.static_flags,
            limits,
        };
        Some(placeholders.command(&template))
    }

    fn linker_flag(&self) -> Option<String> {
        let linker = self.language.commands.linker.as_ref()?;
        which::which_in(format!("ld.{linker}"), Some(self.toolchain.search_path()), "/").ok()?;
        Some(format!("-fuse-ld={linker}"))
    }

    /// gcc outlives a part of it that was killed, as by the kernel when memory is short.
    fn was_killed(&self, usage: &Usage) -> bool {
        let commands = &self.language.commands;
        let names_gcc = |word: &String| word.contains("gcc") || word.contains("g++");
        let is_like_gcc = !commands.headers.is_empty()
            || commands.compile.iter().any(|compile| names_gcc(&compile[0]));
        !usage.stopped
            && (usage.end == End::Signaled(libc::SIGKILL)
                || commands.compile_script.is_some()
                    && usage.end == End::Exited(128 + libc::SIGKILL)
                || is_like_gcc && reports_only_a_kill(&String::from_utf8_lossy(&usage.stderr)))
    }
}

/// A source can make gcc print any line, as by `#error` or `#pragma message`, but cannot make it fail
/// without reporting an error of its own. So a kill is believed only if it is the one error reported.
fn reports_only_a_kill(said: &str) -> bool {
    // The middle of a longer report may have been dropped.
    const SURELY_WHOLE: usize = 8 * 1024;
    let mut errors = said.lines().filter(|line| line.to_lowercase().contains("error"));
    let (Some(only), None) = (errors.next(), errors.next()) else { return false };
    let words: Vec<&str> = only.split(' ').skip(1).collect();
    said.len() < SURELY_WHOLE
        && matches!(
            words[..],
            ["fatal", "error:", "Killed", "signal", "terminated", "program", _]
                | ["fatal", "error:", "ld", "terminated", "with", "signal", "9", "[Killed]"]
        )
}

#[cfg(test)]
mod tests {
    use super::reports_only_a_kill;

    #[test]
    fn a_kill_is_believed_only_as_the_one_error() {
        let kill = "g++: fatal error: Killed signal terminated program cc1plus";
        for (said, believed) in [
            (format!("{kill}\ncompilation terminated.\n"), true),
            (format!("a.cpp:1:1: warning: unused\n{kill}\n"), true),
            ("collect2: fatal error: ld terminated with signal 9 [Killed]\n".into(), true),
            (format!("a.cpp:1:2: error: #error {kill}\n"), false),
            (format!("a.cpp:1:1: error: static assertion failed: \n{kill}\n"), false),
            (format!("note: \n{kill}\n{{standard input}}:1: Error: no such instruction\n"), false),
            (format!("{kill}: No such file or directory\n"), false),
        ] {
            assert_eq!(reports_only_a_kill(&said), believed, "{said}");
        }
    }
}
