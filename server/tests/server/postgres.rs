//! A PostgreSQL cluster of a test's own, in a temporary folder and on a Unix socket.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::site::{eventually, skip};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Postgres {
    programs: PathBuf,
    folder: tempfile::TempDir,
    running: Option<Child>,
}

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
        let flags = "-D data -U judge -A trust -E UTF8 --no-locale --no-sync";
        let made = postgres.command("initdb", flags).output().unwrap();
        assert!(made.status.success(), "{made:?}");
        postgres.start();
        Some(postgres)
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
