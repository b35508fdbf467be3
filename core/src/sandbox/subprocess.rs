//! Starts the judge's own child processes, and waits for them, but never for ever.

use std::io::{self, Read, Seek};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, pidfd_open};

use super::memory_file;
use crate::units::show_time;

/// This same program, under a name that tells it what to do, holding none of the judge's streams.
pub(super) fn summon(name: &str) -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0(name).env_clear().current_dir("/").stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Kills the child unless it exits within `time`, and returns whether it did. It is left unreaped.
pub(super) fn end_within(child: &mut Child, time: Duration) -> bool {
    let exit = pidfd_open(Pid::from_child(child), PidfdFlags::empty());
    let has_exited = exit.is_ok_and(|exit| is_readable_within(exit, time));
    if !has_exited {
        _ = child.kill();
    }
    has_exited
}

pub fn is_readable_within(file: impl AsFd, time: Duration) -> bool {
    let (mut polled, time) = ([PollFd::new(&file, PollFlags::IN)], Timespec::try_from(time));
    rustix::io::retry_on_intr(|| poll(&mut polled, time.as_ref().ok())).is_ok()
        && polled[0].revents().contains(PollFlags::IN)
}

/// Runs a trusted tool outside the sandbox. It prints into files, as a pipe would stay open for as
/// long as any daemon that the tool starts.
pub fn output_within(command: &mut Command, time: Duration) -> io::Result<Output> {
    let file = || memory_file().map_err(io::Error::other);
    let files = [file()?, file()?];
    command.stdin(Stdio::null()).stdout(files[0].try_clone()?).stderr(files[1].try_clone()?);
    let mut child = command.spawn()?;
    let (has_exited, status) = (end_within(&mut child, time), child.wait()?);
    if !has_exited {
        let why = format!("it gave no answer in {}", show_time(time));
        return Err(io::Error::new(io::ErrorKind::TimedOut, why));
    }
    let [stdout, stderr] = files.map(|mut file| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
    });
    Ok(Output { status, stdout: stdout?, stderr: stderr? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_that_hangs_is_ended_and_one_that_leaves_a_child_is_not_waited_for() {
        let run = |script: &str, ms| {
            output_within(Command::new("sh").args(["-c", script]), Duration::from_millis(ms))
        };
        assert_eq!(run("exec sleep 100", 10).unwrap_err().kind(), io::ErrorKind::TimedOut);
        let printed = run("sleep 100 & echo $!", 60_000).unwrap().stdout;
        let child = String::from_utf8(printed).unwrap().trim().parse().unwrap();
        let child = Pid::from_raw(child).unwrap();
        // It is still there to be ended.
        rustix::process::kill_process(child, rustix::process::Signal::KILL).unwrap();
    }
}
