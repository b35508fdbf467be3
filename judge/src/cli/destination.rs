//! A path that the user named for the judge to write. A regular file is replaced whole, so that no
//! reader meets half of one, and only if the judge wrote it.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::Access;

use super::output::{unless_reader_left, write_buffered};
use crate::atomic_file::{self, draft_beside};
use crate::language::Languages;
use crate::report::github;

pub const NOT_OWN: &str =
    "it looks like an input, or a file of your own; name another file, or remove this one first";

#[derive(PartialEq)]
pub enum Destination {
    StandardOutput,
    /// A FIFO, a device, or a file that the shell has opened.
    Stream(PathBuf),
    /// With its links followed.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        let identity = |file: &Metadata| (file.dev(), file.ino());
        let output = || Path::new("/proc/self/fd/1").metadata().ok().as_ref().map(identity);
        let is_open = ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|name| path.starts_with(name));
        match path.metadata() {
            _ if path == "-" || path == "/dev/stdout" => Ok(Self::StandardOutput),
            Ok(file) if file.is_dir() => Err(io::Error::other("it is a folder; name a file")),
            Ok(file) if path != "/dev/null" && output() == Some(identity(&file)) => {
                Ok(Self::StandardOutput)
            }
            Ok(file) if is_open || !file.is_file() => Ok(Self::Stream(path.to_owned())),
            Ok(_) => path.canonicalize().map(Self::File),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Self::of_new(path),
            Err(cause) => Err(cause),
        }
    }

    fn of_new(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let ends_in_slash = path.as_os_str().as_encoded_bytes().ends_with(b"/");
        match (path.parent().map(Path::canonicalize), path.file_name()) {
            (Some(Ok(folder)), Some(name)) if !ends_in_slash => match path.read_link() {
                Ok(target) => Self::of_new(&folder.join(target)),
                Err(_) => Ok(Self::File(folder.join(name))),
            },
            _ => Err(io::Error::other("its folder does not exist; make it first")),
        }
    }

    /// Does all that writing would, short of changing anything. A file that is there already is
    /// replaced only if it `is_own`, written by an earlier run, or is blank, as `mktemp` leaves one.
    /// With its name left out, a flag takes the next word, which may be a class's only download.
    pub fn tried(self, is_own: impl Fn(&File) -> bool) -> io::Result<Self> {
        match &self {
            Self::StandardOutput => {}
            Self::File(path) if !path.exists() => _ = draft_beside(path)?,
            Self::File(path) => {
                if !is_blank(path) && !is_own(&File::open(path)?) {
                    return Err(io::Error::other(NOT_OWN));
                }
                rustix::fs::access(path, Access::WRITE_OK)?;
                draft_beside(path)?;
            }
            // To open a FIFO would wait for its reader, and to close it would end that reader.
            Self::Stream(path) => rustix::fs::access(path, Access::WRITE_OK)?,
        }
        Ok(self)
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        self == other && !matches!(self, Self::Stream(path) if path == "/dev/null")
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        unless_reader_left(match self {
            Self::StandardOutput if github::is_here() => {
                let mut file = Vec::new();
                write(&mut file).and_then(|()| {
                    io::stdout()
                        .write_all(github::disarmed(&String::from_utf8_lossy(&file)).as_bytes())
                })
            }
            Self::StandardOutput => write_buffered(io::stdout().lock(), write),
            Self::Stream(path) => write_buffered(File::options().append(true).open(path)?, write),
            Self::File(path) => atomic_file::replace(path, |file| write_buffered(file, write)),
        })
    }
}

/// An empty file still means something if it is a source, or one half of a case.
fn is_blank(path: &Path) -> bool {
    let halves = ["in", "out", "ans"].map(|ending| path.with_extension(ending));
    path.metadata().is_ok_and(|file| file.len() == 0)
        && Languages::built_in().of_file(path).is_none()
        && !halves.iter().any(|half| half != path && half.exists())
}
