//! Measures and empties a working folder, whatever a hostile program made of it.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use walkdir::WalkDir;

use super::wire::Job;
use crate::units::MIB;

pub const MAX_ENTRIES: usize = 4096;
/// Covers the rounding of files to whole blocks.
const SLACK: u64 = MIB;

pub struct Survey {
    pub used: bool,
    pub overfull: bool,
}

/// Looks over the current folder. `unnamed_bytes` are in files that are open but deleted.
pub fn survey(job: &Job, unnamed_bytes: u64) -> Survey {
    let room = job.limits.output + job.given_bytes + SLACK;
    let mut bytes = unnamed_bytes;
    let mut used = false;
    for (index, entry) in WalkDir::new(".").min_depth(1).into_iter().enumerate() {
        used = true;
        let overfull = match entry
            .map_err(io::Error::from)
            .and_then(|entry| Ok((entry.path().symlink_metadata()?, entry)))
        {
            Ok((metadata, entry)) => {
                bytes += metadata.blocks() * 512;
                let is_given =
                    || job.given.iter().any(|name| entry.path() == Path::new(".").join(name));
                metadata.is_file() && metadata.len() > job.limits.output && !is_given()
            }
            // What cannot be listed could hide any amount.
            Err(cause) => cause.kind() != ErrorKind::NotFound,
        };
        if overfull || index >= MAX_ENTRIES {
            return Survey { used, overfull: true };
        }
    }
    Survey { used, overfull: bytes > room }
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
fn remove_files(folder: &Path) -> io::Result<Vec<std::path::PathBuf>> {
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
