//! `judge init`: adds a small working problem, to be edited into one's own.

mod manifest;
mod templates;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use crate::atomic_file;
use crate::error::{Context, Error, Result, refuse};
use crate::file::lock_within;
use crate::formats::Manifest;
use crate::printable::printable;
pub use templates::Kind;

const LONGEST_ID: usize = 64;

#[derive(Serialize)]
pub struct Addition {
    pub manifest: PathBuf,
    pub files: Vec<PathBuf>,
}

pub fn add_problem(id: &str, kind: Kind) -> Result<Addition> {
    require_plain(id)?;
    let manifest = Manifest::find()?.map_or(Manifest::FILE_NAME.into(), |found| found.path);
    let root = manifest.with_file_name("");
    // Two at once would each add to the old text, and one problem would be lost.
    let turn = File::open(root.join(".")).reading(&root)?;
    lock_within(&turn, Duration::from_secs(10)).map_err(unwritable(&manifest))?;
    let text = manifest::with_problem(&manifest, id, kind.keys())?;
    for folder in ["solutions", "testdata"].map(|folder| root.join(folder).join(id)) {
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            refuse!("{} exists, and init overwrites nothing; choose another ID", folder.display());
        }
    }
    let mut made = Made::default();
    for (path, text) in kind.files() {
        let path = root.join(path.replace("{id}", id));
        made.file(&path, &text.replace("{id}", id)).map_err(unwritable(&path))?;
    }
    let real = manifest.canonicalize().or_else(|_| std::path::absolute(&manifest));
    let written = real
        .and_then(|real| atomic_file::replace(&real, |mut file| file.write_all(text.as_bytes())));
    written.map_err(unwritable(&manifest))?;
    Ok(Addition { manifest, files: made.keep() })
}

/// An ID is a folder's name and a word in commands, so it must need no quoting in either.
fn require_plain(id: &str) -> Result<()> {
    let is_plain = id.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && id.chars().all(|character| character.is_alphanumeric() || "-_.".contains(character))
        && id.len() <= LONGEST_ID;
    if !is_plain {
        refuse!(
            "`{}` cannot be an ID: use letters, digits and `_`, with `-` or `.` after the first, up to {LONGEST_ID} bytes",
            printable(id)
        );
    }
    Ok(())
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| {
        Error::Usage(format!("cannot write {}: {cause}; nothing was added", path.display()))
    }
}

/// What has been made so far, which is removed again unless it is kept.
#[derive(Default)]
struct Made {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Made {
    fn file(&mut self, path: &Path, text: &str) -> io::Result<()> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.is_dir();
        let missing: Vec<&Path> = path.ancestors().skip(1).take_while(is_missing).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder)?;
            self.folders.push(folder.to_owned());
        }
        let mut file = File::create_new(path)?;
        self.files.push(path.to_owned());
        file.write_all(text.as_bytes())
    }

    fn keep(mut self) -> Vec<PathBuf> {
        self.folders.clear();
        std::mem::take(&mut self.files)
    }
}

impl Drop for Made {
    fn drop(&mut self) {
        self.files.iter().for_each(|file| _ = fs::remove_file(file));
        self.folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
