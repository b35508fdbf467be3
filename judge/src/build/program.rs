//! A compiled program, unpacked where the sandbox can read it, and the command that starts it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::placeholders::{Heap, Placeholders, unwinding};
use crate::cache::Key;
use crate::language::{Language, Source, Toolchain};
use crate::model::{Limits, Unwinding, Usage};
use crate::printable::{last_lines, printable_lines};
use crate::sandbox::{Command, Policy};

pub(super) const BINARY: &str = "main";

#[derive(Debug)]
pub struct Program {
    /// The source, as the user named it.
    pub path: PathBuf,
    pub language: Arc<Language>,
    /// Of all that went into it: sources, headers, toolchain, flags and sandbox tier.
    pub key: Key,
    pub policy: Policy,
    pub source: Source,
    pub(super) toolchain: Arc<Toolchain>,
    /// It goes with the program. `folder`, which holds the files, is it or lies in it.
    pub(super) top: PathBuf,
    pub(super) folder: PathBuf,
    pub(super) class: String,
}

impl Program {
    pub fn command(&self, limits: &Limits, args: &[impl AsRef<str>]) -> Command {
        self.command_with(Heap::Whole, limits, args)
    }

    pub fn command_with(&self, heap: Heap, limits: &Limits, args: &[impl AsRef<str>]) -> Command {
        let placeholders = Placeholders {
            heap,
            language: &self.language,
            toolchain: &self.toolchain,
            folder: &self.folder,
            units: &self.source.starting_order(),
            class: &self.class,
            static_flags: &[],
            limits,
        };
        let mut command = placeholders.command(&self.language.commands.run);
        command.warm_until = self.language.commands.warm_start.then(|| self.folder.clone());
        command.words.extend(args.iter().map(|arg| arg.as_ref().into()));
        command
    }

    /// Whether its runtime is told how large its heap may grow.
    pub fn has_sized_heap(&self) -> bool {
        let commands = &self.language.commands;
        commands.run.iter().chain(commands.environment.values()).any(|word| word.contains("{heap_"))
    }

    pub fn unwinding(&self, limits: &Limits) -> Option<Unwinding> {
        unwinding(&self.language.commands, limits)
    }

    /// The class that starts it, or else the file.
    pub fn entry_point(&self) -> String {
        match self.language.commands.run.iter().any(|word| word.contains("{class}")) {
            true => self.class.clone(),
            false => self.source.starting_order()[0].to_string_lossy().into_owned(),
        }
    }

    /// Its words on standard error, printable, and naming the source as the user knows it.
    pub fn words(&self, stderr: &[u8]) -> String {
        let folder = format!("{}/", self.folder.display());
        let stderr = self.source.without_library_frames(stderr);
        in_users_terms(&stderr, &folder, &self.source.units[0], &self.path).replace(&folder, "")
    }

    /// Its standard error as it is, but with its files' paths relative to its temporary folder.
    pub fn without_folder(&self, stderr: &[u8]) -> Vec<u8> {
        let folder = format!("{}/", self.folder.display());
        let (mut kept, mut from) = (Vec::new(), 0);
        for found in memchr::memmem::find_iter(stderr, &folder) {
            kept.extend(&stderr[from..found]);
            from = found + folder.len();
        }
        [&kept, &stderr[from..]].concat()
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
        _ = std::fs::remove_dir_all(&self.top);
    }
}

pub(super) fn in_users_terms(words: &[u8], folder: &str, unit: &Path, source: &Path) -> String {
    let shown = if source.is_dir() { source.join(unit) } else { source.to_owned() };
    let shown = crate::printable::printable(shown.as_os_str().as_encoded_bytes());
    printable_lines(words).replace(&format!("{folder}{}", unit.display()), &shown)
}
