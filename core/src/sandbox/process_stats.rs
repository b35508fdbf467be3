//! Reads from /proc what running processes have used so far.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirEntry};
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

#[derive(Default)]
pub struct ProcessStats {
    pub cpu: Duration,
    pub memory: u64,
    /// What all hold now in pages of their own.
    pub private_memory: u64,
    /// The largest stack of a first thread.
    pub stack: u64,
    pub tasks: u64,
    /// Bytes in files of the working folder's disk that are open but deleted.
    pub unnamed_bytes: u64,
}

/// Stops early past `most_tasks`. `disk` is the device on which to look for deleted files.
pub fn take(processes: &[Pid], most_tasks: u64, disk: u64) -> ProcessStats {
    let mut stats = ProcessStats::default();
    for &pid in processes {
        stats.cpu += own_cpu(pid) + reaped_cpu(pid).unwrap_or_default();
        let Some((task, status)) = living_task(pid) else {
            stats.tasks += 1;
            continue;
        };
        let kib = |name| field(&status, name).unwrap_or(0) * 1024;
        // Reading untouched pages makes none resident, but their page tables are real memory.
        stats.memory = stats.memory.max(kib("VmHWM:")).max(kib("VmPTE:"));
        stats.stack = stats.stack.max(kib("VmStk:"));
        stats.private_memory += kib("RssAnon:");
        stats.unnamed_bytes += unnamed_bytes(&task, disk);
        stats.tasks += field(&status, "Threads:").unwrap_or(1);
        if stats.tasks > most_tasks {
            break;
        }
    }
    stats.memory = stats.memory.max(stats.private_memory);
    stats
}

/// All in the session but its leader, parents mostly before their children.
pub fn session_members(leader: Pid) -> Vec<Pid> {
    // SAFETY: `getsid` takes and returns plain numbers.
    let session = |pid: Pid| unsafe { libc::getsid(pid.as_raw_pid()) };
    all_processes().filter(|&pid| pid != leader && session(pid) == leader.as_raw_pid()).collect()
}

/// With the leader, even if it has not yet made the group.
pub fn group_members(leader: Pid) -> Vec<Pid> {
    // SAFETY: `getpgid` takes and returns plain numbers.
    let group = |pid: Pid| unsafe { libc::getpgid(pid.as_raw_pid()) };
    all_processes().filter(|&pid| pid == leader || group(pid) == leader.as_raw_pid()).collect()
}

pub fn children(parent: Pid) -> Vec<Pid> {
    all_processes().filter(|&pid| self::parent(pid) == Some(parent)).collect()
}

pub fn parent(pid: Pid) -> Option<Pid> {
    stat_fields(pid, 4).and_then(|[parent]| Pid::from_raw(parent as i32))
}

pub fn process_of(thread: Pid) -> Pid {
    let number = thread.as_raw_pid();
    // SAFETY: signal 0 is not sent. The call only tells, and quickly, if this is a first thread.
    let is_first = unsafe { libc::syscall(libc::SYS_tgkill, number, number, 0) } == 0;
    let from_status =
        || Pid::from_raw(field(&read(&folder(thread).join("status"))?, "Tgid:")? as i32);
    if is_first { thread } else { from_status().unwrap_or(thread) }
}

pub fn umask(thread: Pid) -> u32 {
    let status = read(&folder(thread).join("status")).unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("Umask:"));
    mask.and_then(|mask| u32::from_str_radix(mask.trim(), 8).ok()).unwrap_or(0o022)
}

/// How many different shared anonymous mappings they hold, whole or in part.
pub fn shared_mappings(processes: &[Pid]) -> usize {
    let maps = processes.iter().filter_map(|&pid| read(&living_task(pid)?.0.join("maps")));
    let mut inodes = BTreeSet::new();
    for line in maps.collect::<String>().lines() {
        // The last is what a program's own name for such a mapping starts with.
        if let [_, _, _, _, inode, name, ..] = line.split_whitespace().collect::<Vec<_>>()[..]
            && ["/dev/zero", "/anon_hugepage", "[anon_shmem"].iter().any(|it| name.starts_with(it))
        {
            inodes.insert(inode.to_owned());
        }
    }
    inodes.len()
}

/// The threads of all processes whose real user this is, as `RLIMIT_NPROC` counts them.
pub fn tasks_of_user(user: u32) -> u64 {
    let statuses = all_processes().filter_map(|pid| read(&folder(pid).join("status")));
    let own = statuses.filter(|status| field(status, "Uid:") == Some(user.into()));
    own.filter_map(|status| field(&status, "Threads:")).sum()
}

/// Whether any of its threads is working, or waiting for a processor or a disk.
pub fn is_busy(pid: Pid) -> bool {
    of_each_thread(pid, "stat").any(|stat| {
        stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with(['R', 'D']))
    })
}

/// How long their threads have waited for a processor. `None` if the kernel does not count that.
pub fn time_queued(processes: &[Pid]) -> Option<Duration> {
    let stats = processes.iter().flat_map(|&pid| of_each_thread(pid, "schedstat"));
    let waits = stats.filter_map(|stat| stat.split(' ').nth(1)?.parse().ok());
    waits.map(Duration::from_nanos).reduce(|sum, wait| sum + wait)
}

/// The addresses in those lines of /proc/PID/maps that are wanted.
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub fn mappings(maps: &str, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = Range<usize>> {
    maps.lines().filter(move |line| is_wanted(line)).filter_map(|line| {
        let mut bounds = line.split(['-', ' ']).map(|hex| usize::from_str_radix(hex, 16).ok());
        Some(bounds.next()??..bounds.next()??)
    })
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn of_each_thread(pid: Pid, file: &str) -> impl Iterator<Item = String> {
    entries(folder(pid).join("task")).filter_map(move |task| read(&task.path().join(file)))
}

fn all_processes() -> impl Iterator<Item = Pid> {
    entries("/proc").filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

fn folder(pid: Pid) -> PathBuf {
    format!("/proc/{}", pid.as_raw_pid()).into()
}

/// A thread that still shows the process's memory, which the first does not once it has exited.
fn living_task(pid: Pid) -> Option<(PathBuf, String)> {
    let with_memory = |task: PathBuf| {
        let status = read(&task.join("status"))?;
        field(&status, "VmHWM:").map(|_| (task, status))
    };
    with_memory(folder(pid))
        .or_else(|| entries(folder(pid).join("task")).find_map(|task| with_memory(task.path())))
}

/// Lossy, as a program may give itself any name.
fn read(path: &Path) -> Option<String> {
    fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn field(status: &str, name: &str) -> Option<u64> {
    status.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

/// Fields of `stat`, numbered as in proc(5).
fn stat_fields<const N: usize>(pid: Pid, first: usize) -> Option<[u64; N]> {
    let stat = read(&folder(pid).join("stat"))?;
    let after_name = stat.rsplit_once(") ")?.1.split(' ');
    let numbers: Vec<u64> = after_name.skip(first - 3).take(N).flat_map(str::parse).collect();
    numbers.try_into().ok()
}

/// From the process's CPU clock, as `stat` counts only hundredths of a second.
fn own_cpu(pid: Pid) -> Duration {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both calls write only to the variables given.
    unsafe {
        if libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
    }
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

fn reaped_cpu(pid: Pid) -> Option<Duration> {
    let [user, system] = stat_fields(pid, 16)?;
    // SAFETY: `sysconf` takes and returns plain numbers.
    let ticks_per_second = unsafe { libc::sysconf(libc::_SC_CLK_TCK) } as u64;
    Some(Duration::from_millis((user + system) * 1000 / ticks_per_second))
}

fn unnamed_bytes(task: &Path, disk: u64) -> u64 {
    let files = entries(task.join("fd")).filter_map(|entry| fs::metadata(entry.path()).ok());
    let unnamed = files.filter(|file| file.nlink() == 0 && file.dev() == disk);
    let by_inode: BTreeMap<_, _> = unnamed.map(|file| (file.ino(), file.blocks() * 512)).collect();
    by_inode.values().sum()
}
