//! Reads files within limits, and lists folders.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{File, TryLockError};
use std::io::{Read, Seek};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Context, Result, refuse};
use crate::units::show_size;

pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The parts of a path as text, each empty where there is none.
pub trait PathText {
    fn name(&self) -> Cow<'_, str>;
    fn stem(&self) -> Cow<'_, str>;
    fn ending(&self) -> Cow<'_, str>;
}

impl PathText for Path {
    fn name(&self) -> Cow<'_, str> {
        self.file_name().unwrap_or_default().to_string_lossy()
    }

    fn stem(&self) -> Cow<'_, str> {
        self.file_stem().unwrap_or_default().to_string_lossy()
    }

    fn ending(&self) -> Cow<'_, str> {
        self.extension().unwrap_or_default().to_string_lossy()
    }
}

/// The words of a name: runs of letters or of digits. A capital after a small letter starts one.
pub fn word_spans(name: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut last = ' ';
    for (place, next) in name.char_indices() {
        let continues = last.is_alphanumeric()
            && last.is_numeric() == next.is_numeric()
            && !(last.is_lowercase() && next.is_uppercase());
        match words.last_mut() {
            _ if !next.is_alphanumeric() => {}
            Some(word) if continues => word.end = place + next.len_utf8(),
            _ => words.push(place..place + next.len_utf8()),
        }
        last = next;
    }
    words
}

/// The words of a source, roughly.
pub fn identifiers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric() && sign != '_').filter(|word| !word.is_empty())
}

/// The real path of a folder. An empty path is the current one.
pub fn real_folder(folder: &Path) -> Result<PathBuf> {
    folder.join(".").canonicalize().reading(folder)
}

pub fn is_utf16(start: &[u8]) -> bool {
    matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

pub fn holds(text: &[u8], words: impl AsRef<[u8]>) -> bool {
    memchr::memmem::find(text, words.as_ref()).is_some()
}

/// How many of a text's bytes are among `signs`.
pub fn count_of(text: &[u8], signs: &[u8]) -> usize {
    signs.iter().map(|&sign| memchr::memchr_iter(sign, text).count()).sum()
}

/// Reads a regular file of at most `limit` bytes. `kind` names it in messages.
pub fn read_limited(path: &Path, limit: u64, kind: &str) -> Result<Vec<u8>> {
    let shown = path.display();
    let metadata = match path.metadata() {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
            refuse!("the {kind} {shown} does not exist; check the path")
        }
        other => other.reading(path)?,
    };
    if !metadata.is_file() {
        refuse!("the {kind} {shown} is not a regular file");
    }
    if metadata.len() > limit {
        let size = metadata.len();
        refuse!("{shown} has {size} bytes; a {kind} may have at most {}", show_size(limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)).reading(path)?;
    Ok(bytes)
}

/// Like `read_limited`, as UTF-8 with no byte order mark.
pub fn read_text(path: &Path, limit: u64, kind: &str) -> Result<String> {
    let bytes = read_limited(path, limit, kind)?;
    let text = without_mark(&bytes);
    match str::from_utf8(text) {
        Ok(text) => Ok(text.to_owned()),
        Err(cause) => {
            let line = 1 + count_of(&text[..cause.valid_up_to()], b"\n");
            refuse!("{}:{line}: the text is not UTF-8; save the file as UTF-8", path.display())
        }
    }
}

/// Has `make` make a file, in a folder that need not exist yet.
pub fn put(file: &Path, make: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<()> {
    std::fs::create_dir_all(file.with_file_name("")).and_then(|()| make(file)).writing(file)
}

pub fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}

/// Every file below `folder` in natural order, but for hidden ones and what archivers leave.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    list_below(folder, Path::is_symlink, |_| true)
}

/// Like `files_below`, for the files of strangers. A folder that cannot be read is listed too, and
/// stops nothing. A link to a folder elsewhere is listed, and not entered.
pub fn all_below(folder: &Path) -> Result<Vec<PathBuf>> {
    list_below(folder, |_| true, |link| !leaves(link, folder))
}

/// Whether `path` leads, by a link, to something outside `folder`.
pub fn leaves(path: &Path, folder: &Path) -> bool {
    let real = path.canonicalize().ok().zip(folder.canonicalize().ok());
    real.is_some_and(|(path, folder)| !path.starts_with(folder))
}

/// What cannot be entered, such as a link that leads nowhere, is listed if `is_listed`, so that
/// whoever needs it names it.
fn list_below(
    folder: &Path,
    is_listed: fn(&Path) -> bool,
    may_enter: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let is_shown = |path: &Path| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        path == folder || !matches!(name, [b'.', ..] | b"__MACOSX" | b"__pycache__")
    };
    let mut files = Vec::new();
    let walk = walkdir::WalkDir::new(folder).follow_links(true).into_iter();
    let mut entries = walk.filter_entry(|entry| is_shown(entry.path()));
    while let Some(entry) = entries.next() {
        match entry {
            Ok(file) if !file.file_type().is_dir() => files.push(file.into_path()),
            Ok(link) if link.path_is_symlink() && !may_enter(link.path()) => {
                entries.skip_current_dir();
                files.push(link.into_path());
            }
            Ok(_) => {}
            Err(error) => match error.path().filter(|path| is_listed(path) && *path != folder) {
                Some(path) => files.extend(is_shown(path).then(|| path.to_owned())),
                None => return Err(error).reading(folder),
            },
        }
    }
    // Most of a path is the folder's, which they all share.
    let shared = folder.as_os_str().len();
    files.sort_unstable_by(|one, other| {
        let [one, other] = [one, other].map(|own| &own.as_os_str().as_bytes()[shared..]);
        alphanumeric_sort::compare_os_str(OsStr::from_bytes(one), OsStr::from_bytes(other))
    });
    Ok(files)
}

/// Up to `most` bytes from the start of an open file, for a message.
pub fn start_of(file: &File, most: usize) -> Vec<u8> {
    part_of(file, 0, most)
}

pub fn part_of(file: &File, offset: u64, most: usize) -> Vec<u8> {
    let mut bytes = vec![0; most];
    let length = std::os::unix::fs::FileExt::read_at(file, &mut bytes, offset).unwrap_or(0);
    bytes.truncate(length);
    bytes
}

pub fn rewound(mut file: &File) -> Result<&File> {
    file.rewind().trying_to("read a file from its start")?;
    Ok(file)
}

pub fn length(file: &File) -> Result<u64> {
    Ok(file.metadata().trying_to("measure a file")?.len())
}

/// At most `most` bytes of a file, or `None` if it has more.
pub fn read_at_most(file: &File, most: u64) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    if length(file)? > most {
        return Ok(None);
    }
    rewound(file)?.read_to_end(&mut bytes).trying_to("read a file")?;
    Ok(Some(bytes))
}

/// A byte order mark is the editor's, and no part of the expected output.
pub fn past_mark(file: &File) -> Result<&File> {
    let mut file = rewound(file)?;
    if start_of(file, 3) == BYTE_ORDER_MARK {
        _ = file.read_exact(&mut [0; 3]);
    }
    Ok(file)
}

/// Locks a file or a folder against other judges, one of which may have been stopped while it held
/// the lock. Returns false where the file system has no locks.
pub fn lock_within(file: &File, patience: Duration) -> std::io::Result<bool> {
    const PAUSE: Duration = Duration::from_millis(10);
    for _ in 0..patience.div_duration_f32(PAUSE) as u32 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
            locked => return Ok(locked.is_ok()),
        }
    }
    Err(std::io::Error::other("another process has it locked; let that finish, or end it"))
}
