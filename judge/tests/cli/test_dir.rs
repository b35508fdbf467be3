//! A temporary folder in which a test writes files and runs the judge.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;

use serde_json::Value;

use crate::shared_cache::BorrowedCache;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
const TIERS: [&str; 2] = ["namespaces", "landlock"];

/// Starts the small C programs of the tests. They give up after 2 minutes, whatever the judge does.
pub const PRELUDE: &str = include_str!("../programs/prelude.h");

/// Adds the two numbers of its input.
pub const SUM_C: &str = "#include <stdio.h>\nint main(void) { long a, b; if (scanf(\"%ld %ld\", &a, &b) != 2) return 1; printf(\"%ld\\n\", a + b); }\n";

pub struct TestDir {
    root: tempfile::TempDir,
    /// With none, the cache is in `root`.
    cache: Option<BorrowedCache>,
    search_path: String,
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Says that a test is skipped, past the harness's capture. In CI nothing may be skipped.
pub fn skip(why: &str) {
    assert!(std::env::var_os("CI").is_none(), "{why}, and CI must skip nothing");
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    _ = writeln!(std::io::stderr(), "SKIPPED {test}: {why}");
}

/// Whether a tool is installed; the test must return if not.
pub fn has(tool: &str) -> bool {
    let found = which::which(tool).is_ok();
    if !found {
        skip(&format!("{tool} is not installed"));
    }
    found
}

/// A conda environment with today's .NET, Kotlin, Java, Go, TypeScript and Node. `.ci/run` makes one.
pub fn conda_prefix() -> Option<PathBuf> {
    let prefix = std::env::var_os("JUDGE_CONDA_PREFIX").map(PathBuf::from);
    if prefix.is_none() {
        skip("JUDGE_CONDA_PREFIX names no environment with today's compilers");
    }
    prefix
}

/// The sandbox tiers that this machine offers. One that it lacks is said to be skipped.
pub fn tiers() -> Vec<&'static str> {
    static WORKING: OnceLock<Vec<&str>> = OnceLock::new();
    let working = WORKING.get_or_init(|| {
        let dir = TestDir::with_sums();
        let is_offered = |tier: &&str| {
            !dir.judge(&format!("run cases sum.c --sandbox {tier}"))
                .stderr
                .contains("does not work here")
        };
        TIERS.into_iter().filter(is_offered).collect()
    });
    for tier in TIERS.iter().filter(|tier| !working.contains(tier)) {
        skip(&format!("this machine lacks the {tier} tier"));
    }
    working.clone()
}

impl TestDir {
    /// Its cache has no results, but may have toolchains and programs from other tests.
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        // The system's Python, if any, starts several times as fast as one with many packages.
        let (rust, rest) =
            (Path::new(env!("CARGO")).parent().unwrap(), std::env::var("PATH").unwrap());
        let search_path = format!("{}:/usr/bin:{rest}", rust.display());
        let dir = Self { root, cache: Some(BorrowedCache::new()), search_path };
        for folder in ["work", "tmp"] {
            std::fs::create_dir(dir.root().join(folder)).unwrap();
        }
        dir
    }

    /// With `sum.c`, and the cases 1, 2 and 10 for it in `cases/`.
    pub fn with_sums() -> Self {
        let dir = Self::new();
        dir.write("sum.c", SUM_C);
        for (name, input, output) in [(1, "1 2", 3), (2, "5 -7", -2), (10, "20 22", 42)] {
            dir.write(format!("cases/{name}.in"), format!("{input}\n"));
            dir.write(format!("cases/{name}.out"), format!("{output}\n"));
        }
        dir
    }

    /// With an empty cache, for a test of the cache's files or of what is probed or compiled.
    pub fn cold(self) -> Self {
        Self { cache: None, ..self }
    }

    /// With the compilers that the user would get, such as those of pyenv and rustup.
    pub fn with_users_path(self) -> Self {
        Self { search_path: std::env::var("PATH").unwrap(), ..self }
    }

    /// With the compilers of `conda_prefix` first on the PATH.
    pub fn with_compilers_of(self, prefix: &Path) -> Self {
        let (prefix, rest) = (prefix.display(), std::env::var("PATH").unwrap());
        Self { search_path: format!("{prefix}/bin:{prefix}/lib/dotnet:{rest}"), ..self }
    }

    /// Holds the working folder, the judge's temporary folder, and a cold cache.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    #[track_caller]
    pub fn cache(&self) -> PathBuf {
        assert!(self.cache.is_none(), "only a cold test may look at its cache");
        self.root().join("cache")
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join("work").join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Writes a problems.toml whose one problem, `sum`, has the cases in `cases/` and these keys.
    pub fn manifest(&self, keys: &str) -> &Self {
        self.write(
            "problems.toml",
            format!("version = 1\n[problems.sum]\ncases = \"cases\"\n{keys}\n"),
        )
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        self.command_of(JUDGE, line)
    }

    pub fn command_of(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(shell_words::split(line).unwrap())
            .current_dir(self.path(""))
            .stdin(Stdio::null());
        let cache = self.cache.as_ref().map_or_else(|| self.cache(), |cache| cache.folder.clone());
        command.env("JUDGE_CACHE_DIR", cache).env("TMPDIR", self.root().join("tmp"));
        command.env("PATH", &self.search_path);
        for inherited in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "JUDGE_CACHE_SIZE",
        ] {
            command.env_remove(inherited);
        }
        // A shell starts a background job, such as these tests may be, with Ctrl-C ignored.
        // SAFETY: `signal` may be called between `fork` and `exec`.
        unsafe { command.pre_exec(|| Ok(_ = libc::signal(libc::SIGINT, libc::SIG_DFL))) };
        command
    }

    pub fn judge(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    /// Runs the judge in a folder of the repository.
    pub fn judge_in(&self, folder: &str, line: &str) -> Ran {
        Ran::of(self.command(line).current_dir(repository().join(folder)))
    }

    /// Runs the judge as the present user and, if that is root, as an ordinary one too.
    pub fn as_each_user(&self, line: &str) -> Vec<Ran> {
        const NOBODY: u32 = 65534;
        let mut runs = vec![self.judge(line)];
        if rustix::process::geteuid().is_root() {
            let give_to = |user: u32| {
                _ = Ran::of(&mut self.command_of("chown", &format!("-R {user} .."))).exits(0)
            };
            // The build folder may be in root's home.
            Ran::of(self.command_of("cp", "").arg(JUDGE).arg("../judge")).exits(0);
            give_to(NOBODY);
            let mut command = self.command_of(self.root().join("judge"), line);
            command.env("JUDGE_CACHE_DIR", self.root().join("cache-of-nobody"));
            runs.push(Ran::of(command.uid(NOBODY).gid(NOBODY)));
            give_to(0);
        }
        runs
    }

    /// Writes a C program whose `main` has this body.
    pub fn write_c(&self, name: impl AsRef<Path>, body: &str) -> &Self {
        self.write(name, format!("{PRELUDE}int main(void) {{\nalarm(120);\n{body}\n}}\n"))
    }

    /// The processes that run a program from the judge's temporary folder.
    pub fn programs_running(&self) -> Vec<u32> {
        let folder = self.root().join("tmp");
        let is_ours = |pid: &u32| {
            let words = std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
            words.starts_with(folder.as_os_str().as_encoded_bytes())
        };
        processes().filter(is_ours).collect()
    }

    /// The JSON report of a command.
    pub fn report(&self, line: &str) -> Value {
        self.judge(&format!("{line} --format json")).json()
    }

    /// The first result in the JSON report of a command.
    pub fn result(&self, line: &str) -> Value {
        self.report(line)["results"][0].clone()
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "no `{words}` in {self}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        assert!(
            !self.stdout.contains(words) && !self.stderr.contains(words),
            "`{words}` in {self}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the judge prints UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "exit {:?}\n--- stdout\n{}--- stderr\n{}",
            self.code, self.stdout, self.stderr
        )
    }
}

/// One field of each item of a JSON list, as text.
pub fn column(list: &Value, field: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    list.as_array().unwrap().iter().map(|item| text(&item[field])).collect()
}

/// A zip of these files. A name that ends in `/` is a folder.
pub fn zip_of(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn processes() -> impl Iterator<Item = u32> {
    std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Waits until `condition` holds, for at most `seconds`.
#[track_caller]
pub fn wait_until(what: &str, seconds: u64, mut condition: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !condition() {
        assert!(started.elapsed().as_secs() < seconds, "gave up waiting until {what}");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
