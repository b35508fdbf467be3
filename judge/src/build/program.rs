//! A compiled program, unpacked where the sandbox can read it, and the command that starts it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::Key;
use crate::language::{Language, Toolchain};
use crate::model::{Limits, Usage};
use crate::printable::{last_lines, printable_lines};
use crate::sandbox::{Command, Policy};
use crate::units::{GIB, KIB, MIB};

pub(super) const BINARY: &str = "main";

#[derive(Debug)]
pub struct Program {
    /// The source, as the user named it.
    pub path: PathBuf,
    pub language: Arc<Language>,
    /// Of all that went into it: sources, headers, toolchain, flags and sandbox tier.
    pub key: Key,
    pub policy: Policy,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) folder: PathBuf,
    pub(super) units: Vec<PathBuf>,
    pub(super) class: String,
}

impl Program {
    pub fn command(&self, limits: &Limits, args: &[impl AsRef<str>]) -> Command {
        let filling = Filling {
            folder: &self.folder,
            units: &self.units,
            class: &self.class,
            static_flags: &[],
            limits,
        };
        let mut command =
            filling.command(&self.language.commands.run, &self.language, &self.toolchain);
        command.words.extend(args.iter().map(|arg| arg.as_ref().into()));
        command
    }

    /// Its words on standard error, printable, and naming the source as the user knows it.
    pub fn words(&self, stderr: &[u8]) -> String {
        let folder = format!("{}/", self.folder.display());
        in_users_terms(stderr, &folder, &self.units[0], &self.path)
    }

    /// The end of what it said on standard error, to follow a message.
    pub fn said(&self, usage: &Usage) -> String {
        match last_lines(&self.words(&usage.stderr)) {
            words if words.is_empty() => words,
            words => format!("; it said:\n{words}"),
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.folder);
    }
}

pub(super) fn in_users_terms(words: &[u8], folder: &str, unit: &Path, source: &Path) -> String {
    let shown = if source.is_dir() { source.join(unit) } else { source.to_owned() };
    let shown = crate::printable::printable(shown.as_os_str().as_encoded_bytes());
    printable_lines(words).replace(&format!("{folder}{}", unit.display()), &shown)
}

/// What the placeholders in a language's commands stand for.
pub(super) struct Filling<'a> {
    pub folder: &'a Path,
    pub units: &'a [PathBuf],
    pub class: &'a str,
    pub static_flags: &'a [String],
    pub limits: &'a Limits,
}

impl Filling<'_> {
    pub fn command(
        &self,
        template: &[String],
        language: &Language,
        toolchain: &Toolchain,
    ) -> Command {
        let mut words: Vec<OsString> = Vec::new();
        for (index, word) in template.iter().enumerate() {
            match (word.as_str(), toolchain.tools.get(word)) {
                (_, Some(tool)) if index == 0 => words.push(tool.into()),
                ("{sources}", _) => {
                    words.extend(self.units.iter().map(|unit| self.folder.join(unit).into()))
                }
                ("{static}", _) => words.extend(self.static_flags.iter().map(OsString::from)),
                _ => words.push(self.fill(word, language).into()),
            }
        }
        let own = language
            .commands
            .environment
            .iter()
            .map(|(name, value)| (name.clone(), self.fill(value, language)));
        let usual = [
            ("PATH", toolchain.search_path()),
            ("LANG", "C.UTF-8".into()),
            ("ONLINE_JUDGE", "1".into()),
        ];
        let usual = usual
            .into_iter()
            .filter(|(name, _)| !language.commands.environment.contains_key(*name));
        Command {
            words,
            environment: own.chain(usual.map(|(name, value)| (name.to_owned(), value))).collect(),
        }
    }

    fn fill(&self, word: &str, language: &Language) -> String {
        if !word.contains('{') {
            return word.to_owned();
        }
        // A heap that fits beside the runtime is collected before garbage can cause an MLE.
        let heap_mib =
            (self.limits.memory.saturating_sub(language.commands.runtime_memory) / MIB).max(16);
        // Below the real stack, so that the runtime's own check comes first. Java takes 1 GiB at most.
        let stack_kib = (self.limits.memory.min(GIB) / 8 * 7 / KIB).max(1024);
        word.replace("{heap_mib}", &heap_mib.to_string())
            .replace("{nursery_mib}", &(heap_mib / 24).clamp(1, 32).to_string())
            .replace("{stack_kib}", &stack_kib.to_string())
            .replace("{class}", self.class)
            .replace("{folder}", &self.folder.to_string_lossy())
            .replace("{binary}", &self.folder.join(BINARY).to_string_lossy())
            .replace("{source}", &self.folder.join(&self.units[0]).to_string_lossy())
    }
}
