//! The `namespaces` tier: moves the warden into a world that holds only what the policy names.

use std::ffi::CString;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, symlink};
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{Pid, Signal, WaitOptions};
use rustix::thread::UnshareFlags;

use super::command::{DEVICES, STREAM_LINKS};
use super::folder;
use super::wire::Setup;
use crate::error::{Context, Result};

/// Who programs seem to be. Any number but 0, which would own the namespace.
const INNER_ID: u32 = 1000;
/// Where the writable tmpfs is mounted while it is divided.
const WHOLE_TMPFS: &str = "/.tmpfs";

/// Returns in a new process, PID 1 of the new namespaces. When that dies, all in them dies.
pub fn enter(setup: &Setup) -> Result<()> {
    unshare().trying_to("make user namespaces")?;
    become_init().trying_to("enter the PID namespace")?;
    build_root(setup).trying_to("mount the sandbox's folders")
}

fn unshare() -> io::Result<()> {
    let (user, group) = (rustix::process::geteuid(), rustix::process::getegid());
    let flags = UnshareFlags::NEWUSER
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNS
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC;
    // SAFETY: the table of open files stays shared, and there is no other thread.
    unsafe { rustix::thread::unshare_unsafe(flags)? };
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{INNER_ID} {} 1", user.as_raw()))?;
    fs::write("/proc/self/gid_map", format!("{INNER_ID} {} 1", group.as_raw()))
}

/// Only children join a new PID namespace. The parent stays behind to be waited for.
fn become_init() -> io::Result<()> {
    // SAFETY: there is no other thread.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => {
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
            rustix::process::setsid()?;
            Ok(())
        }
        init => {
            _ = rustix::process::waitpid(Pid::from_raw(init), WaitOptions::empty());
            std::process::exit(0)
        }
    }
}

fn build_root(setup: &Setup) -> io::Result<()> {
    // The folder on the host stays empty: it is only a place to mount on.
    let root = setup.folder.as_path();
    let inside = |path: &Path| -> PathBuf { root.join(path.strip_prefix("/").unwrap_or(path)) };
    let plain = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    mount::mount("tmpfs", root, "tmpfs", plain, c"mode=755")?;
    for path in setup.policy.all_readable() {
        bind(path, &inside(path))?;
    }
    for (seen, device) in DEVICES {
        bind(device.as_ref(), &inside(seen.as_ref()))?;
    }
    for (link, target) in STREAM_LINKS {
        symlink(target, inside(link.as_ref()))?;
    }
    fs::create_dir_all(root.join("etc"))?;
    for (seen, text) in setup.user_files() {
        // The machine's own may be bound there, and is not yet read-only.
        if !inside(seen.as_ref()).exists() {
            File::create_new(inside(seen.as_ref()))?.write_all(text.as_bytes())?;
        }
    }
    fs::create_dir(root.join("proc"))?;
    mount::mount("proc", root.join("proc"), "proc", plain, c"subset=pid")?;
    for writable in writable_folders(setup).chain([Path::new(WHOLE_TMPFS)]) {
        fs::create_dir_all(inside(writable))?;
    }

    std::env::set_current_dir(root)?;
    rustix::process::pivot_root(".", ".")?;
    mount::unmount(".", UnmountFlags::DETACH)?;
    make_all_read_only()?;
    mount_writable_folders(setup, plain)
}

/// The working folder, /tmp and /dev/shm are parts of one tmpfs, so one size caps them together.
fn mount_writable_folders(setup: &Setup, flags: MountFlags) -> io::Result<()> {
    let options = format!("size={},nr_inodes={}", setup.room, 2 * folder::MAX_ENTRIES);
    mount::mount("tmpfs", WHOLE_TMPFS, "tmpfs", flags, &*CString::new(options)?)?;
    for (number, folder) in writable_folders(setup).enumerate() {
        let part = Path::new(WHOLE_TMPFS).join(number.to_string());
        DirBuilder::new().mode(0o700).create(&part)?;
        // The program itself usually lies below /tmp. What is there stays, as read-only mounts,
        // which cannot be renamed or removed.
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            bind(&entry.path(), &part.join(entry.file_name()))?;
        }
        mount::mount_bind_recursive(&part, folder)?;
    }
    Ok(mount::unmount(WHOLE_TMPFS, UnmountFlags::DETACH)?)
}

fn writable_folders(setup: &Setup) -> impl Iterator<Item = &Path> {
    [&*setup.folder].into_iter().chain(setup.temporary_folders().map(|(seen, _)| seen))
}

fn bind(path: &Path, target: &Path) -> io::Result<()> {
    let Ok(metadata) = path.metadata() else { return Ok(()) };
    // It lies in a folder that is already there.
    if target.symlink_metadata().is_ok() {
        return Ok(());
    }
    fs::create_dir_all(target.parent().expect("below the root"))?;
    if metadata.is_dir() {
        fs::create_dir(target)?;
    } else {
        File::create(target)?;
    }
    Ok(mount::mount_bind_recursive(path, target)?)
}

/// A remount would miss the mounts below a bound folder; `mount_setattr` reaches them.
fn make_all_read_only() -> io::Result<()> {
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
    let change = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
    let (call, flags, size) = (libc::SYS_mount_setattr, libc::AT_RECURSIVE, size_of_val(&change));
    // SAFETY: the path and the structure outlive the call.
    match unsafe { libc::syscall(call, libc::AT_FDCWD, c"/".as_ptr(), flags, &change, size) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
