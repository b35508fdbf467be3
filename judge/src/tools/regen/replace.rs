//! Puts a problem's new files in place: all of them, or none.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::Change;
use crate::error::{Context, Result};
use crate::file::lock_within;
use crate::interruption::uninterrupted;

const DRAFT: &str = ".regen-";
const RANDOM_LETTERS: usize = 6;

/// Every file is first copied beside its place, where a full disk can still fail harmlessly. Only
/// renames are left then.
pub(super) fn all(cases_folder: &Path, changes: &[Change]) -> Result<()> {
    // While this is held, no other `regen` has drafts here.
    let turn = File::open(cases_folder).ok();
    let writing = |file: &Path| format!("write {}", file.display());
    let locked = turn.as_ref().map(|folder| lock_within(folder, Duration::from_secs(60)));
    if locked.transpose().trying_to(writing(cases_folder))? == Some(true) {
        remove_drafts(cases_folder);
    }
    uninterrupted(|is_interrupted| {
        let mut ready = Vec::new();
        for change in changes {
            ready.push(copy_beside(change).trying_to(writing(&change.file))?);
            if is_interrupted() {
                return Ok(());
            }
        }
        ready
            .into_iter()
            .try_for_each(|(copy, place)| copy.persist(&place).trying_to(writing(&place)))
    })
}

/// Those that a killed `regen` left.
fn remove_drafts(folder: &Path) {
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        let rest = entry.file_name().as_encoded_bytes().strip_prefix(DRAFT.as_bytes());
        if rest.is_some_and(|rest| {
            rest.len() == RANDOM_LETTERS && rest.iter().all(u8::is_ascii_alphanumeric)
        }) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn copy_beside(change: &Change) -> io::Result<(TempPath, PathBuf)> {
    // A link stays a link, and a file keeps its permissions.
    let place = change.file.canonicalize().or_else(|_| std::path::absolute(&change.file))?;
    let folder = place.parent().expect("a file lies in a folder");
    fs::create_dir_all(folder)?;
    let mut copy = tempfile::Builder::new()
        .prefix(DRAFT)
        .rand_bytes(RANDOM_LETTERS)
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    io::copy(&mut File::open(&change.content)?, copy.as_file_mut())?;
    if let Ok(old) = place.metadata() {
        copy.as_file().set_permissions(old.permissions())?;
    }
    Ok((copy.into_temp_path(), place))
}
