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
/// Stands for the program's folder for a moment.
const FOLDER: &str = "{judge-program-folder}/";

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
    /// Otherwise its syntax may be wrong.
    pub is_checked: bool,
    /// A check may add one, as to tell Node that the source is a module.
    pub file_count: usize,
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
        command.prelude = self.source.prelude.as_ref().map(|name| self.folder.join(name));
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
        let stderr = self.source.without_library_frames(stderr);
        let words = self.with_folder_as(&stderr, FOLDER.as_bytes());
        in_users_terms(&words, FOLDER, &self.source.units[0], &self.path).replace(FOLDER, "")
    }

    /// Its standard error as it is, but with its files' paths relative to its temporary folder.
    pub fn without_folder(&self, stderr: &[u8]) -> Vec<u8> {
        self.with_folder_as(stderr, b"")
    }

    /// A warden may have the files in a folder with another number.
    fn with_folder_as(&self, text: &[u8], stand_in: &[u8]) -> Vec<u8> {
        let top = self.top.to_string_lossy();
        let start = top.trim_end_matches(|last: char| last.is_ascii_digit());
        let end = format!("{}/", &self.folder.to_string_lossy()[top.len()..]);
        let (mut kept, mut from) = (Vec::new(), 0);
        for found in memchr::memmem::find_iter(text, start) {
            let rest = &text[found + start.len()..];
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            if found >= from && rest[digits..].starts_with(end.as_bytes()) {
                kept.extend([&text[from..found], stand_in].concat());
                from = found + start.len() + digits + end.len();
            }
        }
        [&kept, &text[from..]].concat()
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
