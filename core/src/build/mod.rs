//! Turns a `Source` into a `Program`: compiled once in the sandbox, then cached by content.

mod aid;
mod bundle;
mod class_file;
mod compiler;
mod entry_point;
mod header;
mod memo;
mod placeholders;
mod program;
mod warm_up;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use placeholders::Heap;
pub use program::Program;

use crate::cache::{Cache, Key};
use crate::error::{Error, Result};
use crate::file::is_utf16;
use crate::language::{Author, Language, Source, Toolchain};
use crate::model::{Limits, Tier, Usage, failure};
use crate::printable::printable_lines;
use crate::problem::Problem;
use crate::sandbox::{Lodger, Policy, Sandbox, no_input};
use crate::units::MIB;
use aid::Aid;
use bundle::{Bundle, Files};
use compiler::Compiler;
use memo::Memo;
use program::in_users_terms;

const MOST_RETRIES: usize = 3;

/// A program, or the compiler's words on why there is none.
pub type Built = Result<Arc<Program>, String>;

/// Compiles programs for any number of threads, and remembers what it learns of toolchains.
pub struct Builder {
    pub sandbox: Arc<Sandbox>,
    cache: Arc<Cache>,
    toolchains: Memo<Result<Arc<Toolchain>>>,
    /// Whether a way of compiling works at all, or else the compiler's words.
    soundness: Memo<Result<Result<(), Vec<u8>>>>,
    empty_usages: Memo<Result<Option<Usage>>>,
    /// The first sources that could have used each precompiled header or warm-up.
    users: Mutex<HashMap<Key, Vec<Key>>>,
    headers: Memo<Result<Aid<header::Header>>>,
    warm_ups: Memo<Result<Aid<Bundle>>>,
}

impl Builder {
    pub fn new(sandbox: Arc<Sandbox>, cache: Arc<Cache>) -> Self {
        Self {
            sandbox,
            cache,
            toolchains: Memo::default(),
            soundness: Memo::default(),
            empty_usages: Memo::default(),
            users: Mutex::default(),
            headers: Memo::default(),
            warm_ups: Memo::default(),
        }
    }

    pub fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let key = Key::of(&(&language.name, &language.commands));
        let is_current =
            |found: &Result<Arc<Toolchain>>| found.as_ref().is_ok_and(|found| found.is_current());
        self.toolchains
            .get(key, is_current, || Toolchain::find(language, &self.cache).map(Arc::new))
    }

    /// A project that does not compile is tried again without what may be no part of it.
    pub fn build(&self, source: &Source) -> Result<Built> {
        let whole = self.build_whole(source)?;
        let mut fewer = whole.as_ref().err().and_then(|words| source.with_fewer_units(words));
        for _ in 0..MOST_RETRIES {
            let Some(source) = fewer else { break };
            match self.build_whole(&source)? {
                Ok(program) => return Ok(Ok(program)),
                Err(words) => fewer = source.with_fewer_units(&words),
            }
        }
        Ok(whole)
    }

    /// Links statically where the machine can, as contests do: shared libraries would take 2 MiB
    /// of a C++ program's memory.
    fn build_whole(&self, source: &Source) -> Result<Built> {
        let (language, toolchain) = (&source.language, self.toolchain(&source.language)?);
        let mut flags = vec![&language.commands.static_flags[..], &[]];
        flags.dedup();
        let ways = flags.iter().map(|static_flags| Compiler {
            builder: self,
            language,
            toolchain: &toolchain,
            static_flags,
        });
        let source_key = source.key();
        let cached = ways.clone().find_map(|way| {
            let key = way.key(source_key);
            Some((key, Bundle(self.cache.load_bytes(key)?)))
        });
        let (key, bundle) = match cached {
            Some(cached) => cached,
            None => compile_somehow(ways, source)?,
        };
        let files = match bundle.files()? {
            Ok(files) => files,
            Err(words) => return Ok(Err(compile_error(&words, source))),
        };
        self.unpack(source, &toolchain, key, &files, true)
    }

    /// Leaves out a compile that only checks the syntax, as a run that ends well shows the same.
    /// If none does, the caller must `build` the source after all.
    pub fn build_unchecked(&self, source: &Source, toolchain: &Arc<Toolchain>) -> Result<Built> {
        let commands = &source.language.commands;
        let support =
            commands.support_files.iter().map(|(name, text)| (name.into(), text.as_bytes()));
        let own = source.files.iter().map(|(name, text)| (name.clone(), &text[..]));
        let mut files = Vec::from_iter(BTreeMap::from_iter(own.chain(support)));
        files
            .retain(|(name, _)| !name.iter().any(|part| part.as_encoded_bytes().starts_with(b".")));
        self.unpack(source, toolchain, self.key_with(source, toolchain), &files, false)
    }

    fn unpack(
        &self,
        source: &Source,
        toolchain: &Arc<Toolchain>,
        key: Key,
        files: &Files,
        is_checked: bool,
    ) -> Result<Built> {
        let class = match entry_point::main_class(files, source) {
            Ok(class) => class,
            Err(why) => return Ok(Err(printable_lines(why))),
        };
        let top = self.sandbox.scratch().fresh_folder("program")?;
        let folder = source.folder_name.iter().fold(top.clone(), |top, name| top.join(name));
        bundle::unpack(files, &folder).inspect_err(|_| _ = std::fs::remove_dir_all(&top))?;
        let (readable, processes) =
            (toolchain.readable.clone(), source.language.commands.processes);
        let mut policy = Policy { readable, processes, lodger: None };
        if self.sandbox.tier() != Tier::None {
            let is_setters = source.author == Author::Setter;
            policy.lodger = Some(Lodger { folder: top.clone(), is_setters });
        } else {
            policy.readable.push(top.clone());
        }
        Ok(Ok(Arc::new(Program {
            path: source.path.clone(),
            language: source.language.clone(),
            key: Key::of(&(key, &class)),
            policy,
            toolchain: toolchain.clone(),
            top,
            folder,
            source: source.clone(),
            class,
            is_checked,
            file_count: files.len(),
        })))
    }

    /// Changes whenever `build` might make another program of the source.
    pub fn key(&self, source: &Source) -> Result<Key> {
        Ok(self.key_with(source, &*self.toolchain(&source.language)?))
    }

    fn key_with(&self, source: &Source, toolchain: &Toolchain) -> Key {
        let (language, static_flags) = (&source.language, &source.language.commands.static_flags);
        Compiler { builder: self, language, toolchain, static_flags }.key(source.key())
    }

    /// Builds a checker, validator or the like, which must compile. `role` names it in the error.
    pub fn build_jury(&self, path: &Path, problem: &Problem, role: &str) -> Result<Arc<Program>> {
        must_compile(self.build(&problem.setters_source(path)?)?, role, path)
    }

    /// How many different sources could have used `aid`, counting this one, up to `most`. An aid
    /// such as a precompiled header costs several compiles, so one source alone does not get it.
    fn count_users(&self, aid: Key, source: &Source, most: usize) -> usize {
        let key = Key::of(&("users", aid));
        let mut users = self.users.lock().unwrap();
        let users = users.entry(key).or_insert_with(|| self.cache.load(key).unwrap_or_default());
        if users.len() < most && !users.contains(&source.key()) {
            users.push(source.key());
            self.cache.store(key, users);
        }
        users.len()
    }

    /// Builds and runs the language's program that does nothing, if its row has one.
    pub fn empty_usage(&self, language: &Arc<Language>) -> Result<Option<Usage>> {
        let Some(source) = empty_source(language) else { return Ok(None) };
        let key = Key::of(&(&language.commands, self.toolchain(language)?.key(), source.key()));
        self.empty_usages.get(key, Result::is_ok, || {
            let program = self.build(&source)?.map_err(|words| language.unusable(&words))?;
            let limits = Limits::new(Duration::from_secs(5), 256 * MIB, MIB);
            let mut workspace = self.sandbox.workspace(&program.policy, limits.output)?;
            let (usage, _) =
                workspace.run(program.command(&limits, &[""; 0]), limits, &no_input()?)?;
            match failure(&usage, &limits, &[]) {
                Some((_, why)) => {
                    Err(language
                        .unusable(&format!("an empty program {why}{}", program.said(&usage))))
                }
                None => Ok(Some(usage)),
            }
        })
    }
}

pub fn must_compile(built: Built, role: &str, path: &Path) -> Result<Arc<Program>> {
    built.map_err(|words| {
        let cause = broken_link(path, &words).unwrap_or_default();
        Error::Problem(format!("the {role} {} does not compile{cause}:\n{words}", path.display()))
    })
}

/// A compiler calls a header missing when it is a link into a submodule that was never cloned.
fn broken_link(source: &Path, words: &str) -> Option<String> {
    let folder = Path::new(".").join(source.parent()?);
    folder.read_dir().ok()?.flatten().find_map(|entry| {
        let (name, target) =
            (entry.file_name().into_string().ok()?, entry.path().read_link().ok()?);
        (!entry.path().exists() && words.contains(&format!("\"{name}\""))).then(|| {
            format!(" ({name} beside it is a link to {}, which does not exist)", target.display())
        })
    })
}

fn empty_source(language: &Arc<Language>) -> Option<Source> {
    let text = language.empty_program.as_ref()?;
    Some(Source::from_text(Path::new("empty"), language, text.as_bytes()))
}

/// A failure is the contestant's only if an empty program compiles the same way.
fn compile_somehow<'a>(
    ways: impl Iterator<Item = Compiler<'a>>,
    source: &Source,
) -> Result<(Key, Bundle)> {
    let mut trouble = Vec::new();
    for way in ways {
        let key = way.key(source.key());
        let (bundle, is_final) = match way.compile(source)? {
            Ok(bundle) => (bundle, true),
            Err(refusal) => match way.soundness()? {
                Ok(()) => (Bundle::of_error(&refusal.words), refusal.is_final),
                Err(words) => {
                    trouble = words;
                    continue;
                }
            },
        };
        if is_final {
            way.builder.cache.store_bytes(key, &bundle.0[..]);
        }
        return Ok((key, bundle));
    }
    let words = printable_lines(trouble);
    Err(source.language.unusable(&format!("it cannot compile an empty program:\n{words}")))
}

fn compile_error(words: &[u8], source: &Source) -> String {
    if is_utf16(source.text()) {
        return format!("{} is saved as UTF-16; save it as UTF-8", source.path.display());
    }
    in_users_terms(words, "./", &source.units[0], &source.path)
}
