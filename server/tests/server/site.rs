//! A temporary folder with a database, and the servers and workers that a test starts in it.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::postgres::Postgres;

pub const SUM: &str = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";
/// Sleeps for the milliseconds on its input, and prints the number after them.
const SLEEPER: &str = "#include <stdio.h>\n#include <unistd.h>\nint main() { int ms, n; scanf(\"%d %d\", &ms, &n); usleep(ms * 1000); printf(\"%d\", n); }";

/// What the tests of one run share, such as the cache: a server takes no stored result from it.
pub static SHARED: LazyLock<PathBuf> = LazyLock::new(|| {
    extern "C" fn remove() {
        _ = std::fs::remove_dir_all(&*SHARED);
    }
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
    // SAFETY: `remove` does not unwind.
    unsafe { libc::atexit(remove) };
    folder
});

pub struct Site {
    pub postgres: Option<Postgres>,
    folder: tempfile::TempDir,
    logs: AtomicUsize,
}

/// A server or a worker, which is killed when this is dropped.
pub struct Process {
    child: Child,
    log: PathBuf,
    pub client: Client,
}

#[derive(Clone, Default)]
pub struct Client {
    pub url: String,
    headers: Vec<(String, String)>,
}

/// Says that a test cannot run here, which under CI is a failure.
pub fn skip(why: &str) {
    assert!(std::env::var_os("CI").is_none(), "{why}");
    // Not `eprintln!`, which the harness would hide.
    _ = writeln!(
        std::io::stderr(),
        "SKIPPED {}: {why}",
        std::thread::current().name().unwrap_or("")
    );
}

/// Whether a tool works; the test must return if not.
pub fn works(command: &mut Command) -> bool {
    let works = command.output().is_ok_and(|output| output.status.success());
    if !works {
        skip(&format!("{command:?} does not work"));
    }
    works
}

/// At once, as each mostly waits.
pub fn on_both_databases(test: impl Fn(Site) + Sync) {
    std::thread::scope(|scope| {
        scope.spawn(|| test(Site::new()));
        if let Some(postgres) = Postgres::create() {
            test(Site { postgres: Some(postgres), ..Site::new() });
        }
    });
}

/// Patient, as the machine may be busy.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(180), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// `request` with these fields too.
pub fn with_fields(mut request: Value, fields: &Value) -> Value {
    request.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    request
}

pub fn sum_request() -> Value {
    json!({"language": "c", "source": SUM, "cases": [{"input": "20 22", "expected": "42"}]})
}

pub fn sleep_request(ms: usize, printed: usize) -> Value {
    let cases = [json!({ "input": format!("{ms} {printed}") })];
    json!({"language": "c", "source": SLEEPER, "time_limit": "15s", "cases": cases})
}

impl Site {
    pub fn new() -> Self {
        let site = Self { postgres: None, folder: tempfile::tempdir().unwrap(), logs: 0.into() };
        std::fs::create_dir(site.path("tmp")).unwrap();
        site
    }

    /// With the problem `sum`, of which one case is a sample and one is secret.
    pub fn with_sums(self) -> Self {
        self.write(
            "problems.toml",
            "[problems.sum]\ntitle = '<i>Sums</i>'\nsamples = ['sample']\n",
        );
        self.write("testdata/sum/sample/1.in", "20 22\n");
        self.write("testdata/sum/sample/1.out", "42\n");
        self.write("testdata/sum/secret/1.in", "71717171 12121212\n");
        self.write("testdata/sum/secret/1.out", "83838383\n");
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// With no `--database` under SQLite, so that the default place is what the tests use.
    pub fn command(&self, flags: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_judge-server"));
        command.args(flags.split_whitespace()).current_dir(self.folder.path());
        command.env("XDG_DATA_HOME", self.path("data")).env("TMPDIR", self.path("tmp"));
        command.env("JUDGE_CACHE_DIR", SHARED.join("cache"));
        command.env_remove("JUDGE_DATABASE").stdin(Stdio::null());
        if self.postgres.is_some() || flags.starts_with("worker") {
            command.env("JUDGE_DATABASE", self.database());
        }
        command
    }

    pub fn database(&self) -> String {
        let sqlite = || format!("sqlite:{}", self.path("data/judge/server.db").display());
        self.postgres.as_ref().map_or_else(sqlite, Postgres::url)
    }

    pub fn start(&self, flags: &str) -> Process {
        self.spawn(self.command(&format!("{flags} --listen 127.0.0.1:0")))
    }

    /// `command` starts a server or a worker that listens.
    pub fn spawn(&self, mut command: Command) -> Process {
        let log = self.path(format!("log-{}", self.logs.fetch_add(1, Ordering::Relaxed)));
        let child = command.stderr(File::create(&log).unwrap()).spawn().unwrap();
        let mut process = Process { child, log, client: Client::default() };
        process.client.url = eventually("the server listens", || {
            assert!(process.child.try_wait().unwrap().is_none(), "{}", process.log());
            Some(process.log().split_once("listening on ")?.1.split_once('\n')?.0.to_owned())
        });
        process
    }

    /// What it says as it refuses to start.
    pub fn refusal(&self, flags: &str) -> String {
        let output = self.command(flags).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// How many submitted programs are running.
    pub fn programs_running(&self) -> usize {
        let folder = self.path("tmp");
        let is_ours = |process: &std::fs::DirEntry| {
            let words = std::fs::read(process.path().join("cmdline")).unwrap_or_default();
            words.starts_with(folder.as_os_str().as_encoded_bytes())
        };
        std::fs::read_dir("/proc").unwrap().flatten().filter(is_ours).count()
    }

    /// Those of all its processes, alive or not.
    pub fn logs(&self) -> String {
        let read = |number| std::fs::read_to_string(self.path(format!("log-{number}"))).unwrap();
        (0..self.logs.load(Ordering::Relaxed)).map(read).collect()
    }
}

impl Process {
    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn peak_mib(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id())).unwrap();
        let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        peak.parse::<u64>().unwrap() / 1024
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        eventually("it ends", || self.child.try_wait().unwrap()).code()
    }

    /// Sends SIGTERM, and gives its log once it has ended well.
    pub fn terminate(mut self) -> String {
        self.signal(Signal::TERM);
        let status = eventually("it ends", || self.child.try_wait().unwrap());
        assert!(status.success(), "{status}\n{}", self.log());
        self.log()
    }
}

impl std::ops::Deref for Process {
    type Target = Client;
    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("{}", self.log().lines().rev().take(30).collect::<Vec<_>>().join("\n"));
        }
    }
}

impl Client {
    pub fn with(&self, header: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((header.into(), value.into()));
        client
    }

    /// The status, and the body as JSON or else as a string. `None` if the server is gone.
    pub fn send(&self, method: &str, path: &str, body: &str) -> Option<(u16, Value)> {
        let (status, text) = self.text(method, path, body)?;
        Some((status, serde_json::from_str(&text).unwrap_or(text.into())))
    }

    pub fn text(&self, method: &str, path: &str, body: &str) -> Option<(u16, String)> {
        let mut response = self.response(method, path, body)?;
        let text = response.body_mut().with_config().limit(1 << 30).read_to_string().ok()?;
        Some((response.status().as_u16(), text))
    }

    pub fn response(
        &self,
        method: &str,
        path: &str,
        body: &str,
    ) -> Option<ureq::http::Response<ureq::Body>> {
        let mut request =
            ureq::http::Request::builder().method(method).uri(self.url.clone() + path);
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent: ureq::Agent =
            config.timeout_global(Some(Duration::from_secs(180))).build().into();
        agent.run(request.body(body).unwrap()).ok()
    }

    pub fn get(&self, path: &str) -> (u16, Value) {
        self.send("GET", path, "").expect("an answer")
    }

    pub fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        self.send("POST", path, &body.to_string()).expect("an answer")
    }

    /// Gives its token.
    pub fn submit(&self, request: &Value) -> String {
        let (status, answer) = self.post("/v1/submissions", request);
        assert_eq!((status, &answer["status"]), (201, &json!("queued")), "{answer}");
        answer["token"].as_str().unwrap().to_owned()
    }

    /// Gives its result.
    pub fn judge(&self, request: &Value) -> Value {
        let (status, mut answer) = self.post("/v1/submissions?wait=true", request);
        assert_eq!((status, &answer["status"]), (201, &json!("done")), "{answer}");
        answer["result"].take()
    }

    /// Waits for a status, and gives the result, if there is one.
    #[track_caller]
    pub fn wait_for(&self, token: &str, status: &str) -> Value {
        eventually(&format!("{token} is {status}"), || {
            let (code, mut answer) = self.get(&format!("/v1/submissions/{token}"));
            assert_ne!(code, 404, "{token} is lost");
            (answer["status"] == status).then(|| answer["result"].take())
        })
    }
}
