//! Finds the real programs behind a language's commands, and what of the machine they need.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Language;
use super::libraries::Libraries;
use crate::cache::{Cache, Key, Stamp};
use crate::error::{Context, Error, Result};
use crate::sandbox::{InheritedLimit, output_within};

/// For a tool to say where it is, or its version. Kotlin's takes 10 s on a slow machine.
const TIME_TO_ANSWER: Duration = Duration::from_secs(120);

/// What tells shims such as rustup and pyenv which installation to start: variables, and files in
/// the home folder.
const SHIM_VARIABLES: &[&str] = &[
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "PYENV_VERSION",
    "PYENV_ROOT",
    "RBENV_VERSION",
    "NODENV_VERSION",
];
const SHIM_FILES: &[&str] = &[
    ".rustup/settings.toml",
    ".pyenv/version",
    ".rbenv/version",
    ".nodenv/version",
    ".tool-versions",
    ".config/mise/config.toml",
];

#[derive(Debug, Serialize, Deserialize)]
pub struct Toolchain {
    /// From a command's first word to the real program.
    pub tools: BTreeMap<String, PathBuf>,
    pub version: String,
    /// The installation, and nothing else of the folders above it.
    pub readable: Vec<PathBuf>,
    /// The conda environment of its first tool, whose wrapper scripts look it up in `CONDA_PREFIX`.
    pub conda_prefix: Option<PathBuf>,
    /// Of its tools, and of the files that lead to them.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    /// Of its tools.
    content: Vec<Option<Key>>,
    libraries: Libraries,
}

impl Language {
    /// Fails unless its compiler and its runtime are on the PATH. Neither is started.
    pub fn require_on_path(&self) -> Result<()> {
        tools_on_path(self).map(drop)
    }

    /// What common programs use that this version of its tool lacks, and how to get a newer one.
    pub fn too_old(&self, version: &str) -> Option<&str> {
        let outdated = self.row.outdated.as_ref()?;
        let from_digits = version.trim_start_matches(|sign: char| !sign.is_ascii_digit());
        let number =
            from_digits.split(|sign: char| !sign.is_ascii_digit() && sign != '.').next()?;
        let parts: Vec<u32> = number.split('.').map_while(|part| part.parse().ok()).collect();
        let is_old =
            outdated.below.as_ref().is_none_or(|below| !parts.is_empty() && parts < *below);
        is_old.then_some(&outdated.advice)
    }

    /// The error for a toolchain that is absent or broken. `trouble` follows the language's name.
    pub fn unusable(&self, trouble: &str) -> Error {
        let Self { name, checks, flags, .. } = self;
        let cure = self.install.as_ref().map(|how| format!(" ({how})")).unwrap_or_default();
        Error::Toolchain(if !flags.is_empty() {
            let flags = shell_words::join(flags);
            format!("the {name} toolchain does not work with `--flags` {flags}: {trouble}")
        } else if checks.is_some() {
            format!("the {name} toolchain lacks what `--debug` needs; install it{cure}: {trouble}")
        } else {
            format!("the {name} toolchain is missing or broken; install it{cure}: {trouble}")
        })
    }
}

/// Whether the tool is on the PATH, with something in each of these folders beside it.
pub(super) fn is_installed(tool: &str, beside: &[String]) -> bool {
    let real = on_path(tool).and_then(|path| path.canonicalize().ok());
    let has_files = |folder: PathBuf| folder.read_dir().is_ok_and(|mut all| all.next().is_some());
    real.is_some_and(|real| beside.iter().all(|name| has_files(real.with_file_name(name))))
}

/// The first word of each of the language's commands, and where the PATH has that program.
fn tools_on_path(language: &Language) -> Result<Vec<(&String, PathBuf)>> {
    let commands = &language.commands;
    let first_words = commands.compile.iter().chain([&commands.run]).map(|words| &words[0]);
    let find = |name| on_path(name).ok_or_else(|| missing(language, name, "is not on the PATH"));
    first_words.filter(|word| !word.contains('{')).map(|name| Ok((name, find(name)?))).collect()
}

impl Toolchain {
    /// Starts no process if the cache knows this toolchain and its files are unchanged.
    pub fn find(language: &Language, cache: &Cache) -> Result<Self> {
        let commands = &language.commands;
        let on_path = tools_on_path(language)?;
        let home = dirs::home_dir().unwrap_or_default();
        let named = commands.readable.iter().flat_map(|path| matching(path));
        let named: Vec<PathBuf> = named.chain(commands.include.iter().map(Into::into)).collect();
        let key = Key::of(&(
            "toolchain",
            InheritedLimit::all(),
            commands,
            named.iter().map(|path| path.as_os_str()).collect::<Vec<_>>(),
            on_path.iter().map(|(_, path)| path.as_os_str()).collect::<Vec<_>>(),
            SHIM_VARIABLES.iter().map(std::env::var_os).collect::<Vec<_>>(),
            home.as_os_str(),
        ));
        if let Some(known) = cache.load(key).filter(Self::is_current) {
            return Ok(known);
        }
        let toolchain = Self::ask(language, &on_path, named, &home)?;
        cache.store(key, &toolchain);
        Ok(toolchain)
    }

    fn ask(
        language: &Language,
        on_path: &[(&String, PathBuf)],
        named: Vec<PathBuf>,
        home: &Path,
    ) -> Result<Self> {
        let commands = &language.commands;
        let stamped = |path: PathBuf| (path.clone(), Stamp::at(&path));
        let shims = SHIM_FILES.iter().map(|file| home.join(file));
        let leading = on_path.iter().map(|(_, path)| path.clone()).chain(shims);
        let mut stamps: Vec<_> = leading.map(stamped).collect();
        let mut tools = BTreeMap::new();
        let mut readable = named.clone();
        for (name, path) in on_path {
            if tools.contains_key(*name) {
                continue;
            }
            let mut path = path.clone();
            if let Some(locate) = commands.locate.as_ref().filter(|locate| locate[0] == **name) {
                let printed =
                    output_of(&path, &locate[1..])?.map_err(|why| missing(language, name, &why))?;
                let printed = PathBuf::from(first_line(&printed));
                path = if printed.is_dir() { printed.join("bin").join(name) } else { printed };
            }
            let real =
                behind_links(&path).ok_or_else(|| missing(language, name, "cannot be found"))?;
            let (tool, needed) = match virtual_environment(&path, &real, home) {
                Some(needed) => (path, needed),
                None => (real.clone(), installation(&real, home)),
            };
            readable.extend(needed);
            readable.extend(conda_prefix(&tool).map(|prefix| prefix.join("lib")));
            tools.insert((*name).clone(), tool);
        }
        let by_default = on_path.first().map(|(name, _)| vec![(*name).clone(), "--version".into()]);
        let printed_by = |words: Option<Vec<String>>| {
            let printed =
                words.and_then(|words| Some(output_of(tools.get(&words[0])?, &words[1..])));
            printed.transpose().map(|printed| printed.and_then(Result::ok).unwrap_or_default())
        };
        stamps.extend(tools.values().cloned().map(stamped));
        let content = tools.values().map(|tool| Key::of_installed(tool)).collect();
        let version = first_line(&printed_by(commands.version.clone().or(by_default))?).to_owned();
        let mut packages: Vec<_> =
            printed_by(commands.packages.clone())?.lines().map(PathBuf::from).collect();
        let first = on_path.first().map(|(name, _)| &tools[*name]);
        for folder in first
            .iter()
            .flat_map(|tool| commands.beside_tool.iter().map(|name| tool.with_file_name(name)))
        {
            readable.push(folder.clone());
            packages.push(folder);
        }
        let conda_prefix = first.and_then(|tool| conda_prefix(tool)).map(Path::to_owned);
        let libraries = Libraries::read(named, packages);
        Ok(Self { tools, version, readable, conda_prefix, stamps, content, libraries })
    }

    /// Whether its programs and libraries are still the files that were found.
    pub fn is_current(&self) -> bool {
        self.stamps.iter().all(|(path, stamp)| Stamp::still_holds(*stamp, path))
            && self.libraries.is_current()
    }

    /// Changes whenever a compile might give another result.
    pub fn key(&self) -> Key {
        // No inode or change time, so that a fresh machine of the same image can reuse a cache.
        Key::of(&(
            self.tools.values().map(|tool| tool.as_os_str()).collect::<Vec<_>>(),
            &self.version,
            &self.content,
            self.libraries.content,
        ))
    }

    /// The PATH of its commands.
    pub fn search_path(&self) -> String {
        let own = self.tools.values().filter_map(|tool| tool.parent()?.to_str());
        own.chain(["/usr/local/bin", "/usr/bin", "/bin"]).collect::<Vec<_>>().join(":")
    }
}

fn missing(language: &Language, tool: &str, trouble: &str) -> Error {
    let plain = Language { checks: None, flags: Vec::new(), ..language.clone() };
    plain.unusable(&format!("`{tool}` {trouble}"))
}

/// Passes over ccache's stand-ins, which have nowhere to write in the sandbox.
fn on_path(name: &str) -> Option<PathBuf> {
    let is_real = |path: &PathBuf| path.canonicalize().is_ok_and(|real| !real.ends_with("ccache"));
    std::path::absolute(which::which_all(name).ok()?.find(is_real)?).ok()
}

/// The real file, but under its first name where that lies beside it: `clang++` is a link to
/// `clang`, and acts by its name.
fn behind_links(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    let namesake = real.with_file_name(path.file_name()?);
    let is_beside = namesake.read_link().is_ok_and(|target| target.parent() == Some(Path::new("")));
    Some(if is_beside && namesake.canonicalize().ok()? == real { namesake } else { real })
}

/// What `tool` needs if it is the Python of a virtual environment, which finds its packages only if
/// started through its link. Not all of the environment's folder: that may be the user's project.
fn virtual_environment(tool: &Path, real: &Path, home: &Path) -> Option<Vec<PathBuf>> {
    let folder = tool.parent()?.parent()?;
    let settings = std::fs::read_to_string(folder.join("pyvenv.cfg")).ok()?;
    let base = settings.lines().find_map(|line| line.strip_prefix("home = "));
    let bases = base.map(|base| Path::new(base).join("python3")).into_iter();
    let bases = bases.chain((!real.starts_with(folder)).then(|| real.to_owned()));
    let own = ["bin", "lib", "lib64", "pyvenv.cfg"].map(|name| folder.join(name));
    Some(bases.flat_map(|base| installation(&base, home)).chain(own).collect())
}

fn installation(tool: &Path, home: &Path) -> Vec<PathBuf> {
    let prefix = tool.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let local = home.join(".local");
    let shared = [&local, Path::new("/usr/local"), Path::new("/opt"), Path::new("/tmp")];
    let holds_more = |prefix: &Path| shared.iter().any(|folder| folder.starts_with(prefix));
    match prefix {
        Some(prefix) if !holds_more(prefix) => vec![prefix.to_owned()],
        Some(prefix) => vec![tool.to_owned(), prefix.join("lib")],
        None => vec![tool.to_owned()],
    }
}

fn conda_prefix(tool: &Path) -> Option<&Path> {
    tool.ancestors().find(|folder| folder.join("conda-meta").is_dir())
}

fn matching(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let folder = &start[..start.rfind('/').map_or(0, |slash| slash + 1)];
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.to_string_lossy().starts_with(start)).collect()
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or("")
}

/// What a tool prints, on standard error if need be, or else how it failed. It runs in `/`, out of
/// reach of a `rust-toolchain.toml` or a `.python-version` among the submissions.
fn output_of(tool: &Path, args: &[String]) -> Result<Result<String, String>> {
    let mut command = Command::new(tool);
    command.args(args).current_dir("/").envs(conda_prefix(tool).map(|own| ("CONDA_PREFIX", own)));
    let output = match output_within(&mut command, TIME_TO_ANSWER) {
        Ok(output) => output,
        // That may be the machine's fault, so nothing is to be stored.
        Err(cause) if cause.kind() == std::io::ErrorKind::TimedOut => {
            return Err(cause).trying_to(format_args!("run {}", tool.display()));
        }
        Err(cause) => return Ok(Err(format!("does not start: {cause}"))),
    };
    let [printed, said] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    Ok(match output.status.success() {
        true => Ok(if printed.is_empty() { said } else { printed }.into_owned()),
        false => Err(format!("failed: {}", first_line(&said))),
    })
}
