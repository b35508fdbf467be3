//! The files that exist for a contained program, and where each really lies.
//!
//! A mount namespace gives a program such a view by itself. Landlock only refuses to open files, so
//! there the warden follows each path through this view, and what is not in it does not exist.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{CWD, Mode, OFlags, ResolveFlags};
use rustix::io::{Errno, Result};

use super::caller::Caller;
use crate::sandbox::command::{DEVICES, STREAM_LINKS};
use crate::sandbox::wire::Setup;

/// The most names in one path, with those in its links. It bounds the time that one call takes.
const MOST_STEPS: usize = 512;
/// In a process's folder of /proc, these tell of the machine.
const OF_THE_MACHINE: [&str; 4] = ["net", "mounts", "mountinfo", "mountstats"];

pub struct View {
    /// By the path that a program sees.
    entries: HashMap<PathBuf, Entry>,
    /// Where the working folder and the temporary ones really lie.
    own: Vec<PathBuf>,
    stand_ins: PathBuf,
}

#[derive(Clone)]
enum Entry {
    /// A real file or folder, with all that is below it.
    Mount(PathBuf),
    Link(PathBuf),
    /// It holds only other entries, as /usr does.
    Folder,
    Text(String),
}

/// Where a path leads. The file need not exist, but the folder that would hold it does.
pub struct Place {
    pub seen: PathBuf,
    /// With no link in it, unless `is_open_file`.
    pub real: PathBuf,
    /// It is in /proc/PID/fd, and stands for the open file itself, which may have no name.
    pub is_open_file: bool,
    /// The view has it as an entry, so it is no link, and cannot be removed.
    pub is_entry: bool,
    /// The kernel would take the path to the same file, and Landlock knows that file.
    pub kernel_agrees: bool,
}

impl View {
    pub fn new(setup: &Setup) -> Self {
        let mut entries = HashMap::new();
        let links = STREAM_LINKS.map(|(seen, target)| (seen.into(), Entry::Link(target.into())));
        let texts = setup.user_files().map(|(seen, text)| (seen.into(), Entry::Text(text)));
        entries.extend(links.into_iter().chain(texts).chain([("/proc".into(), Entry::Folder)]));
        entries.extend(DEVICES.map(|(seen, real)| (seen.into(), Entry::Mount(real.into()))));
        let mut readable = Vec::new();
        for named in setup.policy.all_readable() {
            let Ok(real) = named.canonicalize() else { continue };
            entries.entry(named.to_owned()).or_insert(Entry::Link(real.clone()));
            entries.insert(real.clone(), Entry::Mount(real.clone()));
            readable.push(real);
        }
        let is_inside = |path: &Path| readable.iter().any(|it| path != it && path.starts_with(it));
        entries.retain(|seen, _| !is_inside(seen));
        let own: Vec<_> =
            setup.temporary_folders().chain([(&*setup.folder, setup.folder.clone())]).collect();
        entries.extend(own.iter().map(|(seen, real)| (seen.into(), Entry::Mount(real.clone()))));
        let above: Vec<PathBuf> =
            entries.keys().flat_map(|seen| seen.ancestors().skip(1)).map(Into::into).collect();
        for folder in above.into_iter().filter(|folder| !is_inside(folder)) {
            entries.entry(folder).or_insert(Entry::Folder);
        }
        let own = own.into_iter().map(|(_, real)| real).collect();
        Self { entries, own, stand_ins: setup.stand_ins() }
    }

    /// Which of the folders that the program may write in holds this real path.
    pub fn own_folder(&self, real: &Path) -> Option<&Path> {
        // What may only be read can lie below /tmp too.
        let seen = self.as_seen(real.to_owned());
        match seen.ancestors().find_map(|above| self.entries.get(above))? {
            Entry::Mount(folder) if real.starts_with(folder) && self.own.contains(folder) => {
                Some(folder)
            }
            _ => None,
        }
    }

    /// The path by which a program knows a real one.
    pub fn as_seen(&self, real: PathBuf) -> PathBuf {
        match real.strip_prefix(&self.stand_ins) {
            Ok(below) => Path::new("/").join(below.iter().skip(1).collect::<PathBuf>()),
            Err(_) => real,
        }
    }

    /// Follows a path from the folder `start` as the kernel would. `follows` is about its last name.
    pub fn resolve(
        &self,
        start: PathBuf,
        path: &Path,
        follows: bool,
        who: &Caller,
    ) -> Result<Place> {
        let (mut seen, mut names) = (start, Vec::new());
        let mut has_left_real_paths = false;
        push_names(&mut names, path);
        for _ in 0..MOST_STEPS {
            let name = names.pop();
            match name.as_ref().map(|name| name.as_bytes()) {
                Some(b".") | None => {}
                Some(b"..") => _ = seen.pop(),
                Some(name) => seen.push(std::ffi::OsStr::from_bytes(name)),
            }
            let (is_last, is_done) = (names.is_empty(), name.is_none());
            let target = match self.locate(&seen, who)? {
                Err(target) => target,
                Ok(place) if is_done || (is_last && !follows) => {
                    let kernel_agrees = place.kernel_agrees && !has_left_real_paths;
                    return Ok(Place { kernel_agrees, ..place });
                }
                Ok(place) if place.is_entry => continue,
                Ok(place) if is_last && is_in_fd_folder(&seen) => {
                    return Ok(Place { is_open_file: true, kernel_agrees: true, ..place });
                }
                Ok(Place { real, .. }) => {
                    has_left_real_paths |= real != seen;
                    match read_link(&real) {
                        Ok(target) => self.as_seen(target),
                        Err(Errno::NOENT) if is_last => continue,
                        // `.` and `..` must come after a folder.
                        Err(Errno::INVAL) if names.last().is_some_and(is_dots) => {
                            rustix::fs::stat(real.join("."))?;
                            continue;
                        }
                        Err(Errno::INVAL) => continue,
                        Err(error) => return Err(error),
                    }
                }
            };
            seen.pop();
            push_names(&mut names, &target);
        }
        Err(Errno::LOOP)
    }

    /// The place of a path whose folders are no links, or else the target of the view's own link.
    fn locate(&self, seen: &Path, who: &Caller) -> Result<std::result::Result<Place, PathBuf>> {
        let place = |real, is_entry, kernel_agrees| {
            Ok(Ok(Place { seen: seen.into(), real, is_open_file: false, is_entry, kernel_agrees }))
        };
        if let Some(first) = seen.strip_prefix("/proc").ok().and_then(|rest| rest.iter().next()) {
            let own = who.process().as_raw_pid().to_string();
            let is_hidden = || seen.iter().any(|name| OF_THE_MACHINE.iter().any(|it| name == *it));
            match first.as_bytes() {
                b"self" => return Ok(Err(own.into())),
                b"thread-self" => {
                    return Ok(Err(format!("{own}/task/{}", who.thread.as_raw_pid()).into()));
                }
                number if number == own.as_bytes() && !is_hidden() => {
                    return place(seen.into(), seen.iter().count() == 3, false);
                }
                [b'0'..=b'9', ..] => return Err(Errno::NOENT),
                _ => {}
            }
        }
        let nearest = seen.ancestors().find_map(|above| self.entries.get_key_value(above));
        let (above, entry) = nearest.ok_or(Errno::NOENT)?;
        match (entry, seen.strip_prefix(above).expect("an ancestor")) {
            (Entry::Mount(real), _) if above == seen => place(real.clone(), true, real == above),
            (Entry::Mount(real), rest) => {
                // Only a temporary folder lies elsewhere, and it is made when first needed.
                if real != above && rest.iter().count() == 1 {
                    _ = fs::create_dir_all(real);
                }
                place(real.join(rest), false, real == above)
            }
            _ if above != seen => Err(Errno::NOENT),
            (Entry::Link(target), _) => Ok(Err(target.clone())),
            (Entry::Folder | Entry::Text(_), _) => place(self.stand_in(seen), true, false),
        }
    }

    /// An `O_PATH` handle of the file. If a link has come into its path meanwhile, this fails.
    pub fn pin(&self, place: &Place) -> Result<OwnedFd> {
        self.prepare(place);
        match place.is_open_file {
            true => open_linked(&place.real, OFlags::PATH),
            false => open_exactly(&place.real, OFlags::PATH, Mode::empty()),
        }
    }

    /// Makes the stand-in for an entry. Few programs look at one, so none is made beforehand.
    pub fn prepare(&self, Place { seen, real, is_entry, .. }: &Place) {
        if !is_entry || !real.starts_with(&self.stand_ins) {
            return;
        }
        let make = |seen: &Path, real: &Path| -> io::Result<()> {
            let text = match &self.entries[seen] {
                Entry::Text(text) => text,
                Entry::Mount(to) | Entry::Link(to) if to.exists() && !to.is_dir() => "",
                _ => return fs::create_dir_all(real),
            };
            fs::create_dir_all(real.parent().expect("below the stand-ins"))?;
            if real.exists() { Ok(()) } else { fs::write(real, text) }
        };
        _ = make(seen, real);
        if matches!(self.entries[seen], Entry::Folder) {
            let inside = self.entries.keys().filter(|inner| inner.parent() == Some(seen));
            inside.for_each(|inner| _ = make(inner, &self.stand_in(inner)));
        }
    }

    fn stand_in(&self, seen: &Path) -> PathBuf {
        self.stand_ins.join("fixed").join(seen.strip_prefix("/").unwrap_or(seen))
    }
}

/// The first name goes on top. A slash at the end asks for a folder, as `/.` does.
fn push_names(names: &mut Vec<OsString>, path: &Path) {
    let bytes = path.as_os_str().as_bytes();
    names.extend(bytes.ends_with(b"/").then(|| ".".into()));
    let own = bytes.rsplit(|&byte| byte == b'/').filter(|name| !name.is_empty());
    names.extend(own.map(|name| OsString::from_vec(name.to_vec())));
    names.extend(path.has_root().then(|| "/".into()));
}

fn is_dots(name: &OsString) -> bool {
    name == "." || name == ".."
}

fn is_in_fd_folder(seen: &Path) -> bool {
    seen.starts_with("/proc") && seen.parent().is_some_and(|folder| folder.ends_with("fd"))
}

pub fn read_link(path: &Path) -> Result<PathBuf> {
    Ok(OsString::from_vec(rustix::fs::readlink(path, Vec::new())?.into_bytes()).into())
}

/// Through no link, so the file lies where its path says.
pub fn open_exactly(path: &Path, flags: OFlags, mode: Mode) -> Result<OwnedFd> {
    let flags = flags | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    rustix::fs::openat2(CWD, path, flags, mode, ResolveFlags::NO_SYMLINKS)
}

/// Opens the file behind a link in /proc/PID/fd.
pub fn open_linked(link: &Path, flags: OFlags) -> Result<OwnedFd> {
    rustix::fs::open(link, (flags - OFlags::NOFOLLOW) | OFlags::CLOEXEC, Mode::empty())
}
