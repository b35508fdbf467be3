//! A PostgreSQL cluster of a test's own, in a temporary folder and on a Unix socket.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Once;

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::site::{SHARED, eventually, skip};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Postgres {
    programs: PathBuf,
    folder: tempfile::TempDir,
    running: Option<Child>,
}

/// PgBouncer, with a database named after each of its modes.
pub struct Pooler<'a>(&'a Postgres, Child);

impl Postgres {
    pub fn create() -> Option<Self> {
        // Debian keeps the server's programs off the PATH.
        let debian = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let path = std::env::var_os("PATH").unwrap_or_default();
        let mut folders =
            debian.map(|entry| entry.path().join("bin")).chain(std::env::split_paths(&path));
        let Some(programs) = folders.find(|folder| folder.join("initdb").exists()) else {
            skip("PostgreSQL is not installed");
            return None;
        };
        let mut postgres = Self { programs, folder: tempfile::tempdir().unwrap(), running: None };
        if geteuid().is_root() {
            std::os::unix::fs::chown(postgres.folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        postgres.make_data();
        postgres.start();
        Some(postgres)
    }

    /// Only the first cluster is made by `initdb`, which is slow. The others are copies of it.
    fn make_data(&self) {
        static FIRST: Once = Once::new();
        let run = |command: &mut Command| {
            let ran = command.output().unwrap();
            assert!(ran.status.success(), "{ran:?}");
        };
        let (data, unused) = (self.folder.path().join("data"), SHARED.join("cluster"));
        FIRST.call_once(|| {
            let flags = "-D data -U judge -A trust -E UTF8 --no-locale --no-sync";
            run(&mut self.command("initdb", flags));
            run(Command::new("mv").args([&data, &unused]));
        });
        run(Command::new("cp").arg("-a").args([&unused, &data]));
    }

    fn command(&self, program: &str, flags: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.args(flags.split(' ')).current_dir(self.folder.path());
        command.env_clear().env("PGHOST", self.folder.path()).env("PGUSER", "judge");
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    pub fn url(&self) -> String {
        format!("postgres:///postgres?user=judge&port=5432&host={}", self.folder.path().display())
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.path().join(".s.PGSQL.5432")
    }

    pub fn start(&mut self) {
        eventually("PostgreSQL starts", || {
            // After a kill, it gives up for as long as one of its old processes is left.
            if self.running.as_mut().is_none_or(|child| child.try_wait().unwrap().is_some()) {
                let mut command = self.command("postgres", "-D data -c listen_addresses= -k");
                command.arg(self.folder.path()).stderr(Stdio::null());
                self.running = Some(command.spawn().unwrap());
            }
            self.command("pg_isready", "-q").status().unwrap().success().then_some(())
        });
    }

    pub fn kill(&mut self) {
        self.end(Signal::KILL);
    }

    fn end(&mut self, signal: Signal) {
        if let Some(mut child) = self.running.take() {
            _ = kill_process(Pid::from_child(&child), signal);
            _ = child.wait();
        }
    }

    pub fn pooler(&self) -> Option<Pooler<'_>> {
        // An absolute path replaces that of PostgreSQL's programs.
        let places = ["/usr/sbin/pgbouncer", "/usr/bin/pgbouncer"];
        let Some(program) = places.into_iter().find(|path| std::fs::exists(path).unwrap()) else {
            skip("PgBouncer is not installed");
            return None;
        };
        let folder = self.folder.path().display();
        let database =
            |mode| format!("{mode} = host={folder} dbname=postgres user=judge pool_mode={mode}\n");
        let databases = ["session", "transaction", "statement"].map(database).concat();
        let settings = format!(
            "[databases]\n{databases}[pgbouncer]\nauth_type = any\nunix_socket_dir = {folder}\n"
        );
        std::fs::write(self.folder.path().join("pooler.ini"), settings).unwrap();
        let child = self.command(program, "pooler.ini").stderr(Stdio::null()).spawn().unwrap();
        eventually("PgBouncer starts", || {
            self.folder.path().join(".s.PGSQL.6432").exists().then_some(())
        });
        Some(Pooler(self, child))
    }

    pub fn run(&self, sql: &str) {
        let ran = self.command("psql", "-X -d postgres -c").arg(sql).output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.end(Signal::QUIT);
    }
}

impl Pooler<'_> {
    pub fn url(&self, mode: &str) -> String {
        format!("postgres:///{mode}?user=judge&port=6432&host={}", self.0.folder.path().display())
    }
}

impl Drop for Pooler<'_> {
    fn drop(&mut self) {
        _ = self.1.kill();
        _ = self.1.wait();
    }
}
