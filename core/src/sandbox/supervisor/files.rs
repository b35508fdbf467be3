//! Makes a program's calls about files in its stead.
//!
//! The warden may change any file of the user's, and the program's other threads may swap links
//! while it works. So it first pins each file with a handle, and then asks where that handle lies.

use std::ffi::OsString;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags, RenameFlags, Timespec, Timestamps};
use rustix::io::{Errno, Result};
use rustix::process::Resource;

use super::call::{Change, Edit, Look, Name, TimeUnit};
use super::caller::{Answer, Caller, DONE, checked};
use super::view::{Place, View, open_exactly, open_linked, read_link};
use crate::sandbox::process_stats;

/// With the sticky bit, but none that would lend a file's owner to whoever starts it.
const PLAIN_MODES: u32 = 0o1777;

pub struct Files<'a> {
    pub view: &'a View,
    pub caller: &'a Caller,
    /// The caller's current folder, where that is not the one that the kernel knows.
    pub pretended_folder: Option<PathBuf>,
}

/// A FIFO opens only once its other end does, which the warden must be free to serve.
pub enum Opening {
    Done(Answer),
    Waiting(Box<dyn FnOnce() -> Result<Answer> + Send>),
}

impl Files<'_> {
    pub fn find(&self, name: Name) -> Result<Place> {
        self.place_of(name, self.path_of(name)?)
    }

    /// `None` where the call is about the open file itself.
    fn path_of(&self, name: Name) -> Result<Option<PathBuf>> {
        let path = name.address.map(|address| self.caller.read_path(address)).transpose()?;
        Ok(path.filter(|path| !is_empty(path) || name.flags & libc::AT_EMPTY_PATH == 0))
    }

    fn place_of(&self, name: Name, path: Option<PathBuf>) -> Result<Place> {
        match path {
            Some(path) => self.resolve(name, path),
            None if name.folder == libc::AT_FDCWD => self.resolve(name, ".".into()),
            None => {
                let real = self.caller.in_proc(format_args!("fd/{}", name.folder));
                let (seen, is_entry, kernel_agrees) = (real.clone(), false, true);
                Ok(Place { seen, real, is_open_file: true, is_entry, kernel_agrees })
            }
        }
    }

    fn resolve(&self, name: Name, path: PathBuf) -> Result<Place> {
        let (start, is_real) = match (name.folder, &self.pretended_folder) {
            _ if is_empty(&path) => return Err(Errno::NOENT),
            _ if path.has_root() => ("/".into(), true),
            (libc::AT_FDCWD, Some(pretended)) => (pretended.clone(), false),
            (folder, _) => {
                let link =
                    if folder == libc::AT_FDCWD { "cwd".into() } else { format!("fd/{folder}") };
                let real = read_link(&self.caller.in_proc(link)).map_err(|_| Errno::BADF)?;
                let seen = self.view.as_seen(real.clone());
                let is_real = seen == real;
                (Some(seen).filter(|seen| seen.has_root()).ok_or(Errno::NOTDIR)?, is_real)
            }
        };
        let follows = name.flags & libc::AT_SYMLINK_NOFOLLOW == 0;
        let place = self.view.resolve(start, &path, follows, self.caller)?;
        Ok(Place { kernel_agrees: place.kernel_agrees && is_real, ..place })
    }

    pub fn pin(&self, name: Name) -> Result<OwnedFd> {
        self.pin_place(name, &self.find(name)?)
    }

    fn pin_place(&self, name: Name, place: &Place) -> Result<OwnedFd> {
        let is_closed = |error| error == Errno::NOENT && place.is_open_file && name.folder >= 0;
        self.view.pin(place).map_err(|error| if is_closed(error) { Errno::BADF } else { error })
    }

    /// Whether the program may change this file.
    pub fn is_own(&self, file: &OwnedFd) -> bool {
        read_link(&link_to(file)).is_ok_and(|real| self.view.own_folder(&real).is_some())
    }

    pub fn open(&self, name: Name, flags: i32, mode: u32) -> Result<Opening> {
        let wanted = OFlags::from_bits_retain(flags as u32);
        let is_unfollowed =
            wanted.contains(OFlags::NOFOLLOW) || wanted.contains(OFlags::CREATE | OFlags::EXCL);
        let flags = if is_unfollowed { libc::AT_SYMLINK_NOFOLLOW } else { 0 };
        let place = self.find(Name { flags, ..name })?;
        let pinned = || self.view.pin(&place);
        // Landlock does not guard `O_PATH`. Nor can such a handle be passed on, so it is a readable one.
        let is_handle = wanted.contains(OFlags::PATH);
        let own_open_file =
            place.is_open_file.then(pinned).transpose()?.filter(|it| self.is_own(it));
        if place.kernel_agrees && !is_handle && own_open_file.is_none() {
            return Ok(Opening::Done(Answer::Proceed));
        }
        let flags = if is_handle { wanted & OFlags::DIRECTORY } else { wanted - OFlags::CLOEXEC };
        let closes_on_exec = wanted.contains(OFlags::CLOEXEC);
        let answer = move |file| Answer::File { file, closes_on_exec };
        let found = match own_open_file.map_or_else(pinned, Ok) {
            Err(Errno::NOENT) if flags.contains(OFlags::CREATE) => {
                self.view.own_folder(&place.real).ok_or(Errno::ROFS)?;
                // Should a FIFO have come there meanwhile, it must not hold the warden.
                let file = open_exactly(&place.real, flags | OFlags::NONBLOCK, self.masked(mode))?;
                rustix::fs::fcntl_setfl(&file, flags)?;
                return Ok(Opening::Done(answer(file)));
            }
            found => found?,
        };
        let kind = FileType::from_raw_mode(rustix::fs::fstat(&found)?.st_mode);
        let writes = flags.intersects(OFlags::ACCMODE | OFlags::TRUNC);
        let is_allowed = self.is_own(&found)
            || !place.is_open_file && (!writes || kind == FileType::CharacterDevice);
        match kind {
            _ if flags.contains(OFlags::CREATE | OFlags::EXCL) => Err(Errno::EXIST),
            FileType::Symlink => Err(Errno::LOOP),
            _ if !is_allowed => Err(Errno::ROFS),
            FileType::Fifo => Ok(Opening::Waiting(Box::new(move || {
                let flags = if is_handle { flags | OFlags::NONBLOCK } else { flags };
                open_linked(&link_to(&found), flags).map(answer)
            }))),
            _ if flags.contains(OFlags::TMPFILE) => {
                let made = rustix::fs::openat(&found, ".", flags, self.masked(mode));
                made.map(answer).map(Opening::Done)
            }
            _ => open_linked(&link_to(&found), flags).map(answer).map(Opening::Done),
        }
    }

    pub fn look(&self, name: Name, look: Look) -> Result<Answer> {
        // The kernel lets `statx` have no path at all, and Rust's library tries whether it does.
        let has_no_path = name.address == Some(0) && name.flags & libc::AT_EMPTY_PATH != 0;
        let name = if has_no_path { Name { address: None, ..name } } else { name };
        // Nearly every program asks this of its streams.
        let path = self.path_of(name)?;
        let copy = path.is_none().then(|| self.caller.open_file(name.folder).ok()).flatten();
        let file = copy.map_or_else(|| self.pin_place(name, &self.place_of(name, path)?), Ok)?;
        let mut found = [0_u8; size_of::<libc::statx>()];
        let (file, into) = (file.as_raw_fd() as usize, found.as_mut_ptr() as usize);
        let (empty, itself) = (c"".as_ptr() as usize, libc::AT_EMPTY_PATH as usize);
        let (call, [a, b, c, d], buffer, size) = match look {
            Look::Stat { buffer } => {
                (libc::SYS_fstat, [into, 0, 0, 0], buffer, size_of::<libc::stat>())
            }
            Look::Statx { wanted, buffer } => {
                (libc::SYS_statx, [empty, itself, wanted as usize, into], buffer, found.len())
            }
            Look::Statfs { buffer } => {
                (libc::SYS_fstatfs, [into, 0, 0, 0], buffer, size_of::<libc::statfs>())
            }
            Look::Access { mode } => {
                (libc::SYS_faccessat2, [empty, mode as usize, itself, 0], 0, 0)
            }
        };
        // SAFETY: each call writes at most a `statx`, the largest of the three.
        checked(unsafe { libc::syscall(call, file, a, b, c, d) })?;
        self.caller.write(buffer, &mut found[..size]).map(|()| DONE)
    }

    pub fn read_link(&self, name: Name, buffer: usize, size: i32) -> Result<Answer> {
        let place = self.find(name)?;
        if place.is_entry || size <= 0 {
            return Err(Errno::INVAL);
        }
        let link = self.view.pin(&place)?;
        // Given a handle of anything but a link, the kernel says that there is no such file.
        let target = rustix::fs::readlinkat(link, "", Vec::new()).map_err(|_| Errno::INVAL)?;
        let target = self.view.as_seen(OsString::from_vec(target.into_bytes()).into());
        let mut text = target.into_os_string().into_vec();
        text.truncate(size as usize);
        self.caller.write(buffer, &mut text).map(|()| Answer::Return(text.len()))
    }

    pub fn change(&self, name: Name, change: Change) -> Result<Answer> {
        let file = self.pin(name)?;
        let (link, follow) = (link_to(&file), AtFlags::empty());
        let real = read_link(&link)?;
        let folder = self.view.own_folder(&real).ok_or(Errno::PERM)?;
        match change {
            // The next case needs the folder as it is. `tar` and `cp -a` only insist on success.
            Change::Mode(_) | Change::Owner { .. } | Change::Times { .. } if real == folder => {
                Ok(())
            }
            Change::Mode(mode) => rustix::fs::chmod(link, Mode::from_raw_mode(mode & PLAIN_MODES)),
            Change::Owner { user, group } => {
                let (file, itself) = (file.as_raw_fd(), libc::AT_EMPTY_PATH);
                // SAFETY: the call only reads the empty path.
                let result = unsafe { libc::fchownat(file, c"".as_ptr(), user, group, itself) };
                checked(result.into()).map(drop)
            }
            // The signal for a file that is too large would come to the warden.
            Change::Length(bytes)
                if rustix::process::getrlimit(Resource::Fsize)
                    .current
                    .is_some_and(|most| bytes > most) =>
            {
                Err(Errno::FBIG)
            }
            Change::Length(bytes) => {
                rustix::fs::ftruncate(open_linked(&link, OFlags::WRONLY | OFlags::NONBLOCK)?, bytes)
            }
            Change::Times { address, unit } => {
                rustix::fs::utimensat(CWD, link, &self.read_times(address, unit)?, follow)
            }
        }
        .map(|()| DONE)
    }

    fn read_times(&self, address: usize, unit: TimeUnit) -> Result<Timestamps> {
        let [read, read_part, written, written_part] = match unit {
            _ if address == 0 => [0, libc::UTIME_NOW, 0, libc::UTIME_NOW],
            TimeUnit::Seconds => self.caller.read_numbers(address).map(|[a, b]| [a, 0, b, 0])?,
            TimeUnit::Microseconds => {
                let [a, b, c, d] = self.caller.read_numbers(address)?;
                [a, b.saturating_mul(1000), c, d.saturating_mul(1000)]
            }
            TimeUnit::Nanoseconds => self.caller.read_numbers(address)?,
        };
        Ok(Timestamps {
            last_access: Timespec { tv_sec: read, tv_nsec: read_part },
            last_modification: Timespec { tv_sec: written, tv_nsec: written_part },
        })
    }

    pub fn edit(&self, name: Name, edit: Edit) -> Result<Answer> {
        let place = self.find_entry(name)?;
        let makes = !matches!(edit, Edit::Remove { .. } | Edit::RenameFrom(..));
        let (folder, last) = self.own_parent(&place).map_err(|refusal| {
            // `mkdir -p` goes on past a folder that is there.
            if makes && (place.is_entry || self.view.pin(&place).is_ok()) {
                Errno::EXIST
            } else {
                refusal
            }
        })?;
        // As in the other tier, where each of the program's folders is a mount.
        let require_same_folder = |real: &PathBuf| {
            let is_same = self.view.own_folder(real) == self.view.own_folder(&place.real);
            if is_same { Ok(()) } else { Err(Errno::XDEV) }
        };
        match edit {
            Edit::MakeFolder { mode } => rustix::fs::mkdirat(folder, last, self.masked(mode)),
            Edit::MakeNode { mode } => match FileType::from_raw_mode(mode) {
                FileType::CharacterDevice | FileType::BlockDevice => Err(Errno::PERM),
                FileType::Unknown => {
                    rustix::fs::mknodat(folder, last, FileType::RegularFile, self.masked(mode), 0)
                }
                kind => rustix::fs::mknodat(folder, last, kind, self.masked(mode), 0),
            },
            Edit::MakeSymlink { text } => {
                rustix::fs::symlinkat(self.caller.read_path(text)?, folder, last)
            }
            Edit::Remove { flags } => {
                rustix::fs::unlinkat(folder, last, AtFlags::from_bits_retain(flags as u32))
            }
            Edit::LinkFrom(old) => {
                let old = self.pin(old)?;
                require_same_folder(&read_link(&link_to(&old))?)?;
                rustix::fs::linkat(CWD, link_to(&old), folder, last, AtFlags::SYMLINK_FOLLOW)
            }
            Edit::RenameFrom(old, flags) => {
                let old = self.find_entry(old)?;
                require_same_folder(&old.real)?;
                let (old_folder, old_last) = self.own_parent(&old)?;
                let flags = RenameFlags::from_bits_retain(flags) - RenameFlags::WHITEOUT;
                rustix::fs::renameat_with(old_folder, old_last, folder, last, flags)
            }
        }
        .map(|()| DONE)
    }

    /// For a call about a name in a folder, which follows no link there and ignores a final slash.
    fn find_entry(&self, name: Name) -> Result<Place> {
        let path = self.caller.read_path(name.address.ok_or(Errno::FAULT)?)?;
        let path = if path.file_name().is_some() { path.components().collect() } else { path };
        self.resolve(Name { flags: libc::AT_SYMLINK_NOFOLLOW, ..name }, path)
    }

    fn own_parent(&self, place: &Place) -> Result<(OwnedFd, OsString)> {
        let (parent, last) = place.real.parent().zip(place.real.file_name()).ok_or(Errno::ROFS)?;
        self.view.own_folder(parent).ok_or(Errno::ROFS)?;
        let folder = open_exactly(parent, OFlags::PATH | OFlags::DIRECTORY, Mode::empty())?;
        Ok((folder, last.to_owned()))
    }

    /// The mode of a new file, less the caller's `umask`. The warden has none.
    fn masked(&self, mode: u32) -> Mode {
        Mode::from_raw_mode(mode & PLAIN_MODES & !process_stats::umask(self.caller.thread))
    }
}

fn is_empty(path: &std::path::Path) -> bool {
    path.as_os_str().is_empty()
}

fn link_to(file: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}
