//! Fills the placeholders in a language's commands, and sizes a runtime's heap and stack.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::program::BINARY;
use crate::language::{Commands, Language, Toolchain};
use crate::model::{Limits, Unwinding};
use crate::sandbox::Command;
use crate::units::{GIB, KIB, MIB};

/// How much a runtime's heap may take of the memory that the runtime itself leaves.
#[derive(Clone, Copy)]
pub enum Heap {
    Whole,
    Half,
}

pub struct Placeholders<'a> {
    pub heap: Heap,
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub folder: &'a Path,
    pub units: &'a [PathBuf],
    pub class: &'a str,
    pub static_flags: &'a [String],
    pub limits: &'a Limits,
}

impl Placeholders<'_> {
    pub fn command(&self, template: &[String]) -> Command {
        let mut words: Vec<OsString> = Vec::new();
        for (index, word) in template.iter().enumerate() {
            match (word.as_str(), self.toolchain.tools.get(word)) {
                (_, Some(tool)) if index == 0 => words.push(tool.into()),
                ("{sources}", _) => {
                    words.extend(self.units.iter().map(|unit| self.folder.join(unit).into()))
                }
                ("{static}", _) => words.extend(self.static_flags.iter().map(OsString::from)),
                // It only marks the place where `add_flags` puts them.
                ("{flags}", _) => {}
                _ => words.push(self.fill(word).into()),
            }
        }
        let variables = &self.language.commands.environment;
        let own = variables.iter().map(|(name, value)| (name.clone(), self.fill(value)));
        let usual = [
            ("PATH", self.toolchain.search_path()),
            ("LANG", "C.UTF-8".into()),
            ("ONLINE_JUDGE", "1".into()),
        ];
        let conda = self.toolchain.conda_prefix.iter();
        let conda = conda.map(|prefix| ("CONDA_PREFIX", prefix.to_string_lossy().into_owned()));
        let usual =
            usual.into_iter().chain(conda).filter(|(name, _)| !variables.contains_key(*name));
        Command {
            words,
            environment: own.chain(usual.map(|(name, value)| (name.to_owned(), value))).collect(),
            ..Command::default()
        }
    }

    /// Braces that name no placeholder stay as they are.
    fn fill(&self, word: &str) -> String {
        let Some((before, rest)) = word.split_once('{') else { return word.to_owned() };
        match rest.split_once('}').and_then(|(name, after)| Some((self.value(name)?, after))) {
            Some((value, after)) => [before, &value, &self.fill(after)].concat(),
            None => [before, "{", &self.fill(rest)].concat(),
        }
    }

    fn value(&self, name: &str) -> Option<String> {
        let commands = &self.language.commands;
        // A heap that fits beside the runtime is collected before garbage can cause an MLE.
        let room_mib = self.limits.memory.saturating_sub(commands.runtime_memory) / MIB;
        let heap_mib = match self.heap {
            Heap::Whole => room_mib.max(16),
            Heap::Half => (room_mib / 2).max(16),
        };
        let text = |path: &Path| path.to_string_lossy().into_owned();
        Some(match name {
            "heap_mib" => heap_mib.to_string(),
            "heap_hex" => format!("{:x}", heap_mib * MIB),
            // A heap that starts small grows only with what is alive, and leaves room for the stack.
            "initial_heap_mib" => (heap_mib / 3).to_string(),
            "nursery_mib" => (heap_mib / 24).clamp(1, 32).to_string(),
            "stack_kib" => (stack_bytes(commands, self.limits) / KIB).to_string(),
            "installation" => text(self.installation()),
            "folder" => text(self.folder),
            "binary" => text(&self.folder.join(BINARY)),
            "class_path" => self.class_path(),
            "stem" => text(&self.folder.join(&self.units[0]).with_extension("")),
            "source" => text(&self.folder.join(&self.units[0])),
            "class" => self.class.to_owned(),
            _ => return None,
        })
    }

    /// A folder's jars are listed, as `kotlinc` takes no `*`.
    fn class_path(&self) -> String {
        let commands = &self.language.commands;
        let mut parts = vec![self.folder.to_owned()];
        for library in &commands.include {
            let inside = std::fs::read_dir(library).into_iter().flatten().flatten();
            let inside: BTreeSet<PathBuf> = inside.map(|entry| entry.path()).collect();
            parts.push(library.into());
            parts
                .extend(inside.into_iter().filter(|path| path.extension() == Some("jar".as_ref())));
        }
        parts.extend(commands.environment.get("CLASSPATH").map(PathBuf::from));
        parts.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(":")
    }

    /// The folder above the `bin` of the compiler, or else of the interpreter.
    fn installation(&self) -> &Path {
        let commands = &self.language.commands;
        let tool = self.toolchain.tools.get(&commands.compile.as_ref().unwrap_or(&commands.run)[0]);
        tool.and_then(|tool| tool.ancestors().nth(2)).unwrap_or(Path::new("/"))
    }
}

/// Below the real stack, so that the runtime's own check comes first, and no more than endless
/// recursion can overflow within the time limit. Java takes 1 GiB at most.
fn stack_bytes(commands: &Commands, limits: &Limits) -> u64 {
    let seconds = limits.cpu.as_secs_f64().max(1.0);
    let in_time = commands.stack_per_second.map_or(u64::MAX, |rate| (rate as f64 * seconds) as u64);
    (limits.memory.min(GIB) / 8 * 7).min(in_time).max(MIB)
}

/// What a runtime that unwinds slowly needs to report an overflow, on a machine a fifth as fast as
/// its `stack_per_second` assumes.
pub(super) fn unwinding(commands: &Commands, limits: &Limits) -> Option<Unwinding> {
    let (stack, rate) = (stack_bytes(commands, limits), commands.stack_per_second?.max(MIB));
    Some(Unwinding { stack, cpu: Duration::from_secs_f64(5.0 * stack as f64 / rate as f64) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    #[test]
    fn a_stack_fits_both_the_memory_and_the_time() {
        let languages = Languages::built_in();
        for (ms, memory_mib, stack_mib) in
            [(2000, 256, 224), (1000, 2048, 128), (100, 2048, 128), (60_000, 2048, 896)]
        {
            let limits = Limits::new(Duration::from_millis(ms), memory_mib * MIB, 0);
            let java = &languages.named("java").unwrap().commands;
            assert_eq!(stack_bytes(java, &limits), stack_mib * MIB, "{ms} ms, {memory_mib} MiB");
        }
    }
}
