//! Replaces a file whole, so that no reader meets half of one.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::interruption::uninterrupted;

/// `path` is absolute, and no link. An old file's permissions are kept.
pub fn replace(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    uninterrupted(|_| {
        let draft = draft_beside(path)?;
        write(draft.as_file())?;
        if let Ok(old) = path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(_ = draft.persist(path)?)
    })
}

pub fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".judge-").permissions(Permissions::from_mode(0o666));
    // The library's own message would name the draft, which the user has never heard of.
    builder.tempfile_in(path.with_file_name("")).map_err(|cause| cause.kind().into())
}
