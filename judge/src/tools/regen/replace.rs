//! Puts a problem's new files in place: all of them, or none.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::change::{Action, Change};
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
    let locked = turn.as_ref().map(|folder| lock_within(folder, Duration::from_secs(60)));
    if locked.transpose().writing(cases_folder)? == Some(true) {
        remove_drafts(cases_folder);
    }
    uninterrupted(|is_interrupted| {
        let mut ready = Vec::new();
        for change in changes {
            ready.extend(copy_beside(change).writing(&change.file)?);
            if is_interrupted() {
                return Ok(());
            }
        }
        ready.into_iter().try_for_each(|(copy, place)| copy.persist(&place).writing(&place))?;
        let mut removed = changes.iter().filter(|change| matches!(change.action, Action::Remove));
        removed.try_for_each(|Change { file, .. }| {
            fs::remove_file(file).trying_to(format_args!("remove {}", file.display()))
        })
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

fn copy_beside(change: &Change) -> io::Result<Option<(TempPath, PathBuf)>> {
    let own = std::path::absolute(&change.file)?;
    let place = match change.action {
        Action::Write(_) => own.canonicalize().unwrap_or(own),
        Action::Put(_) | Action::Link(_) => own,
        Action::Remove | Action::Keep => return Ok(None),
    };
    let folder = place.parent().expect("a file lies in a folder");
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(DRAFT).rand_bytes(RANDOM_LETTERS);
    if let Action::Link(target) = &change.action {
        let link = builder.make_in(folder, |link| std::os::unix::fs::symlink(target, link))?;
        return Ok(Some((link.into_temp_path(), place)));
    }
    let mut copy = builder.permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    io::copy(
        &mut File::open(change.made_file().expect("it is to be written"))?,
        copy.as_file_mut(),
    )?;
    // A file keeps its permissions.
    if let Ok(old) = place.metadata() {
        copy.as_file().set_permissions(old.permissions())?;
    }
    Ok(Some((copy.into_temp_path(), place)))
}
