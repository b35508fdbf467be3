//! The files that a compile leaves, as one string of bytes for the cache.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::error::{Context, Result};
use crate::file::put;
use crate::sandbox::Workspace;

/// Precedes the files' contents, which follow it in order.
#[derive(Serialize, Deserialize)]
enum Contents {
    Files(Vec<(Vec<u8>, usize)>),
    CompileError(Vec<u8>),
}

#[derive(Clone)]
pub struct Bundle(pub Vec<u8>);

/// Each file's relative path and content.
pub type Files<'a> = Vec<(PathBuf, &'a [u8])>;

impl Bundle {
    pub fn of_error(words: &[u8]) -> Self {
        Self::new(&Contents::CompileError(words.to_vec()), Vec::new())
    }

    /// The regular files in a workspace, but for hidden ones, such as a compiler's own cache.
    pub fn of_folder(workspace: &Workspace) -> Result<Self> {
        Self::of_entries(workspace, |entry| !is_hidden(entry))
    }

    /// The hidden files at the top of a workspace, and all that is in its hidden folders.
    pub fn of_hidden(workspace: &Workspace) -> Result<Self> {
        Self::of_entries(workspace, |entry| entry.depth() > 1 || is_hidden(entry))
    }

    fn of_entries(workspace: &Workspace, is_wanted: fn(&DirEntry) -> bool) -> Result<Self> {
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || is_wanted(entry);
        let (mut names, mut contents) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(workspace.folder()).into_iter().filter_entry(is_shown) {
            let path = entry.trying_to("list a compiled program")?.into_path();
            let name = path.strip_prefix(workspace.folder()).expect("below the folder");
            if let Some(mut file) = workspace.take(name)? {
                let length =
                    file.read_to_end(&mut contents).trying_to("read a compiled program")?;
                names.push((name.as_os_str().as_bytes().to_vec(), length));
            }
        }
        Ok(Self::new(&Contents::Files(names), contents))
    }

    /// In place, as a program may take 256 MiB.
    fn new(contents: &Contents, mut rest: Vec<u8>) -> Self {
        rest.splice(..0, postcard::to_stdvec(contents).expect("plain data"));
        Self(rest)
    }

    /// The files, or else the compiler's words.
    pub fn files(&self) -> Result<Result<Files<'_>, Vec<u8>>> {
        let (names, mut rest) =
            match postcard::take_from_bytes(&self.0).trying_to("read a compiled program")? {
                (Contents::CompileError(words), _) => return Ok(Err(words)),
                (Contents::Files(names), rest) => (names, rest),
            };
        let files = names.into_iter().map(|(name, length)| {
            Some((std::ffi::OsStr::from_bytes(&name).into(), rest.split_off(..length)?))
        });
        let files: Option<Files> = files.collect();
        files.map(Ok).ok_or("it is cut short").trying_to("read a compiled program")
    }
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_bytes().starts_with(b".")
}

pub fn unpack(files: &Files, folder: &Path) -> Result<()> {
    files.iter().try_for_each(|(name, text)| put(&folder.join(name), |to| write_program(to, text)))
}

fn write_program(path: &Path, content: &[u8]) -> std::io::Result<()> {
    let mut file = File::options().write(true).create_new(true).mode(0o755).open(path)?;
    file.write_all(content)?;
    // A file that is open for writing cannot be run, and a process that another thread is spawning
    // holds this one for a moment. A second lock waits for every copy of the first to close.
    file.lock()?;
    drop(file);
    File::open(path)?.lock_shared()
}
