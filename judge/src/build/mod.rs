//! Turns a `Source` into a `Program`: compiled once in the sandbox, then cached by content.

mod bundle;
mod header;
mod intake;
mod memo;
mod program;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use intake::Intake;
pub use program::Program;

use crate::cache::{Cache, Key};
use crate::error::{Error, Result};
use crate::language::{Author, Commands, Language, Languages, Source, Toolchain};
use crate::model::{End, Limits, Usage, breakdown, failure};
use crate::printable::printable_lines;
use crate::sandbox::{Command, Policy, Sandbox, Workspace, sealed_copy};
use crate::units::MIB;
use bundle::Bundle;
use memo::Memo;
use program::{Filling, in_users_terms};

/// A program, or the compiler's words on why there is none.
pub type Built = Result<Arc<Program>, String>;

fn compile_limits(commands: &Commands) -> Limits {
    let (cpu, memory) = (commands.compile_time_limit, commands.compile_memory_limit);
    Limits { wall: cpu + Duration::from_secs(10), ..Limits::new(cpu, memory, 256 * MIB) }
}

/// Compiles programs for any number of threads, and remembers what it learns of toolchains.
pub struct Builder {
    pub sandbox: Arc<Sandbox>,
    cache: Arc<Cache>,
    toolchains: Memo<Result<Arc<Toolchain>>>,
    /// Whether a way of compiling works at all, or else the compiler's words.
    soundness: Memo<Result<Result<(), Vec<u8>>>>,
    empty_usages: Memo<Result<Option<Usage>>>,
    headers: header::Headers,
}

/// One way to compile in one language.
struct Compiler<'a> {
    builder: &'a Builder,
    language: &'a Arc<Language>,
    toolchain: &'a Toolchain,
    static_flags: &'a [String],
}

struct Refusal {
    words: Vec<u8>,
    /// The compiler gave its own answer, and would again.
    is_final: bool,
}

impl Builder {
    pub fn new(sandbox: Arc<Sandbox>, cache: Arc<Cache>) -> Self {
        Self {
            sandbox,
            cache,
            toolchains: Memo::default(),
            soundness: Memo::default(),
            empty_usages: Memo::default(),
            headers: header::Headers::default(),
        }
    }

    pub fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let key = Key::of(&(&language.name, &language.commands));
        let is_current =
            |found: &Result<Arc<Toolchain>>| found.as_ref().is_ok_and(|found| found.is_current());
        self.toolchains
            .get(key, is_current, || Toolchain::find(language, &self.cache).map(Arc::new))
    }

    /// Links statically where the machine can, as contests do: shared libraries would take 2 MiB
    /// of a C++ program's memory.
    pub fn build(&self, source: &Source) -> Result<Built> {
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
        let folder = self.sandbox.scratch().fresh_folder("program")?;
        if let Err(words) = bundle.unpack(&folder)? {
            return Ok(Err(compile_error(&words, source)));
        }
        let readable = [&toolchain.readable[..], std::slice::from_ref(&folder)].concat();
        Ok(Ok(Arc::new(Program {
            path: source.path.clone(),
            language: language.clone(),
            key,
            policy: Policy { readable, processes: language.commands.processes },
            toolchain: toolchain.clone(),
            folder,
            units: source.units.clone(),
            class: source.class(),
        })))
    }

    /// Builds a checker, validator or the like, which must compile. `role` names it in the error.
    pub fn build_jury(
        &self,
        path: &Path,
        languages: &Languages,
        role: &str,
    ) -> Result<Arc<Program>> {
        let source = Source::read(path, languages, None, Author::Setter)?;
        must_compile(self.build(&source)?, role, path)
    }

    /// Builds and runs the language's program that does nothing, if its row has one.
    pub fn empty_usage(&self, language: &Arc<Language>) -> Result<Option<Usage>> {
        let Some(source) = empty_source(language) else { return Ok(None) };
        let key = Key::of(&(&language.commands, self.toolchain(language)?.key(), source.key()));
        self.empty_usages.get(key, Result::is_ok, || {
            let program = self.build(&source)?.map_err(|words| language.unusable(&words))?;
            let limits = Limits::new(Duration::from_secs(5), 256 * MIB, MIB);
            let mut workspace = self.sandbox.workspace(&program.policy, limits.output)?;
            let (usage, _) = workspace.run(
                program.command(&limits, &[""; 0]),
                limits,
                &sealed_copy(std::io::empty())?,
            )?;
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
        Error::Usage(format!("the {role} {} does not compile:\n{words}", path.display()))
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
    if matches!(source.text(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return format!("{} is saved as UTF-16; save it as UTF-8", source.path.display());
    }
    in_users_terms(words, "./", &source.units[0], &source.path)
}

impl Compiler<'_> {
    /// The tier is part of it, as a compiler outside the sandbox may have read anything.
    fn key(&self, subject: Key) -> Key {
        let (commands, tier) = (&self.language.commands, self.builder.sandbox.tier());
        Key::of(&(
            "program",
            env!("CARGO_PKG_VERSION"),
            subject,
            commands,
            self.static_flags,
            self.toolchain.key(),
            tier,
        ))
    }

    fn soundness(&self) -> Result<Result<(), Vec<u8>>> {
        let Some(empty) = empty_source(self.language) else { return Ok(Ok(())) };
        let compile = || Ok(self.compile(&empty)?.map(drop).map_err(|refusal| refusal.words));
        self.builder.soundness.get(
            self.key(empty.key()),
            |known| matches!(known, Ok(Ok(()))),
            compile,
        )
    }

    fn compile(&self, source: &Source) -> Result<Result<Bundle, Refusal>> {
        let attempt = match self.precompiled_header(source)? {
            Some(header) => match self.attempt(source, &header.flags, &header.readable)? {
                // Only a plain compile may reject a source, so the header never changes what compiles.
                Err(refusal) if refusal.is_final => self.attempt(source, &[], &[])?,
                attempt => attempt,
            },
            None => self.attempt(source, &[], &[])?,
        };
        match attempt {
            Ok(workspace) => Bundle::of_folder(&workspace).map(Ok),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    /// Returns the workspace with what the compiler left in it.
    fn attempt(
        &self,
        source: &Source,
        flags: &[String],
        readable: &[PathBuf],
    ) -> Result<Result<Workspace<'_>, Refusal>> {
        let limits = compile_limits(&self.language.commands);
        let policy =
            Policy { readable: [&self.toolchain.readable[..], readable].concat(), processes: true };
        let mut workspace = self.builder.sandbox.workspace(&policy, limits.output)?;
        for (name, text) in &source.files {
            workspace.put(name, &text[..])?;
        }
        let Some(mut command) = self.command(source, &limits) else { return Ok(Ok(workspace)) };
        command.words.splice(1..1, flags.iter().map(Into::into));
        let (usage, stdout) = workspace.run(command, limits, &sealed_copy(std::io::empty())?)?;
        let broken = breakdown(&usage, &limits);
        if usage.end == End::Exited(0) && broken.is_none() {
            return Ok(Ok(workspace));
        }
        let said = |words: &str| memchr::memmem::find(&usage.stderr, words.as_bytes()).is_some();
        // gcc outlives a part of it that was killed, as by the kernel when memory is short.
        let is_killed = !usage.stopped
            && (usage.end == End::Signaled(libc::SIGKILL)
                || said("fatal error: Killed signal terminated"));
        if let Some(cause) =
            usage.handicap.as_deref().or(is_killed.then_some("something killed the compiler"))
        {
            return Err(Error::Judge(format!("cannot compile {}: {cause}", source.path.display())));
        }
        let is_final = broken.is_none() && !said("signal terminated");
        let mut words =
            broken.map(|why| format!("the compiler {why}\n").into_bytes()).unwrap_or_default();
        // Some compilers complain on standard output.
        words.extend(crate::file::start_of(&stdout, 8 * 1024));
        words.extend(usage.stderr);
        Ok(Err(Refusal { words, is_final }))
    }

    fn command(&self, source: &Source, limits: &Limits) -> Option<Command> {
        let (folder, class) = (Path::new("."), &source.class());
        let filling = Filling {
            folder,
            units: &source.units,
            class,
            static_flags: self.static_flags,
            limits,
        };
        Some(filling.command(
            self.language.commands.compile.as_ref()?,
            self.language,
            self.toolchain,
        ))
    }
}
