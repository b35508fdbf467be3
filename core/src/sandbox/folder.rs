//! Measures and empties the folders that a command can write in, whatever it made of them.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Seek};
use std::mem::MaybeUninit;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::RawDir;
use walkdir::{DirEntry, WalkDir};

use super::wire::{Job, Setup};
use crate::model::Tier;
use crate::units::MIB;

pub const MAX_ENTRIES: usize = 4096;
/// Covers the rounding of files to whole blocks.
const SLACK: u64 = MIB;

#[derive(Default)]
pub struct Survey {
    /// The working folder is not empty.
    pub used: bool,
    /// Nor is /tmp or /dev/shm.
    pub temporary_used: bool,
    pub overfull: bool,
    pub largest_file: u64,
}

/// Where a warden's commands can write: the current folder, and any temporary folders.
pub struct WritableFolders {
    pub device: u64,
    working: File,
    temporary: Vec<PathBuf>,
    /// Under Landlock, the temporary folders are made in this when they are first needed.
    stand_ins: PathBuf,
    /// On a tmpfs of their own: how many more files it can take while they are empty.
    free_files_if_empty: Option<u64>,
}

impl WritableFolders {
    /// They must be empty.
    pub fn new(setup: &Setup) -> io::Result<Self> {
        let is_own_tmpfs = setup.tier == Tier::Namespaces;
        Ok(Self {
            device: fs::metadata(".")?.dev(),
            working: File::open(".")?,
            temporary: setup.temporary_folders().map(|(_, real)| real).collect(),
            stand_ins: setup.stand_ins(),
            free_files_if_empty: is_own_tmpfs.then(free_files).transpose()?,
        })
    }

    /// Most programs make no file, which a few calls show.
    fn are_plainly_empty(&self) -> io::Result<bool> {
        if let Some(free) = self.free_files_if_empty {
            return Ok(free_files()? == free);
        }
        (&self.working).rewind()?;
        let mut buffer = [MaybeUninit::uninit(); 512];
        let mut entries = RawDir::new(&self.working, &mut buffer);
        while let Some(entry) = entries.next() {
            if ![c".", c".."].contains(&entry?.file_name()) {
                return Ok(false);
            }
        }
        Ok(!self.stand_ins.try_exists()?)
    }

    /// `unnamed_bytes` are in files that are open but deleted.
    pub fn survey(&self, job: &Job, unnamed_bytes: u64) -> Survey {
        let mut survey = Survey::default();
        if unnamed_bytes == 0 && self.are_plainly_empty().unwrap_or(false) {
            return survey;
        }
        let working = WalkDir::new(".").min_depth(1).into_iter().inspect(|_| survey.used = true);
        let is_mounted = |entry: &DirEntry| {
            entry.depth() == 1
                && self.free_files_if_empty.is_some()
                && entry.path().symlink_metadata().is_ok_and(|found| found.dev() != self.device)
        };
        let temporary = self.temporary.iter().flat_map(|folder| {
            WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| !is_mounted(entry))
        });
        let temporary = temporary.inspect(|entry| survey.temporary_used |= !is_absent(entry));
        let mut bytes = unnamed_bytes;
        for (index, entry) in temporary.chain(working).enumerate() {
            let is_given =
                |path: &Path| job.given.iter().any(|name| path == Path::new(".").join(name));
            let entry = entry.map_err(io::Error::from);
            match entry.and_then(|entry| Ok((entry.path().symlink_metadata()?, entry))) {
                Ok((metadata, entry)) => {
                    bytes += metadata.blocks() * 512;
                    let is_largest = metadata.is_file() && metadata.len() > survey.largest_file;
                    if is_largest && !is_given(entry.path()) {
                        survey.largest_file = metadata.len();
                    }
                }
                // What cannot be listed could hide any amount.
                Err(cause) => survey.overfull |= cause.kind() != ErrorKind::NotFound,
            }
            survey.overfull |= index >= MAX_ENTRIES;
            if survey.overfull {
                break;
            }
        }
        let room = job.limits.output + job.given_bytes + SLACK;
        survey.overfull |= survey.largest_file > job.limits.output || bytes > room;
        // A walk that was cut short may not have come to it.
        survey.used |= survey.overfull;
        survey
    }
}

/// Under Landlock, a temporary folder is made only when a command first looks there.
fn is_absent(entry: &Result<DirEntry, walkdir::Error>) -> bool {
    let cause = entry.as_ref().err().and_then(walkdir::Error::io_error);
    cause.is_some_and(|cause| cause.kind() == ErrorKind::NotFound)
}

fn free_files() -> io::Result<u64> {
    Ok(rustix::fs::statvfs(".")?.f_ffree)
}

/// Removes all that is in `root`. Deeper folders are hoisted to the top instead of entered, so no
/// depth can exhaust the stack, the open files or the length of a path.
pub fn empty(root: &Path) -> io::Result<()> {
    let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o700));
    let mut folders = remove_files(root)?;
    let mut spare_names = (0_u64..).map(|number| root.join(format!("hoisted-{number}")));
    while let Some(folder) = folders.pop() {
        unlock(&folder)?;
        for inner in remove_files(&folder)? {
            let hoisted = spare_names.find(|name| !name.exists()).expect("endless");
            unlock(&inner)?;
            fs::rename(&inner, &hoisted)?;
            folders.push(hoisted);
        }
        fs::remove_dir(&folder)?;
    }
    Ok(())
}

/// Returns the folders that are left.
fn remove_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            folders.push(entry.path());
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(folders)
}
