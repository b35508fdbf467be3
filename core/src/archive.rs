//! Unpacks a zip, within limits and never outside the folder it is given.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read, read_to_string};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use zip::ZipArchive;
use zip::read::ZipFile;

use crate::error::{Context, Result, refuse};
use crate::parallel::{CORES, each_file};
use crate::units::{GIB, show_size};

pub const MAX_UNPACKED_BYTES: u64 = 4 * GIB;
pub const MAX_ENTRIES: usize = 100_000;
const MAX_DEPTH: usize = 32;
const MAX_LINK_BYTES: u64 = 4096;
/// The fewest entries that are worth a thread of their own.
const LEAST_SHARE: usize = 16;

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) && path.is_file()
}

/// A zip whose list of entries fits the limits.
pub struct Archive {
    path: PathBuf,
    reader: ZipArchive<BufReader<File>>,
    names: Vec<PathBuf>,
}

pub enum EntryKind {
    Folder,
    Link,
    File { size: u64 },
}

impl Archive {
    pub fn open(zip: &Path) -> Result<Self> {
        Self::open_in(zip, None)
    }

    /// Names that are not UTF-8 are in `encoding`, or else in the format's own CP437.
    pub fn open_in(zip: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        let file = BufReader::new(File::open(zip).reading(zip)?);
        // This reads only the count, where `ZipArchive` would read every entry.
        let listed = zip::unstable::read::ZipIterable::try_new(file, Default::default());
        require_few(zip, listed.reading(zip)?.len())?;
        let mut reader = open(zip)?;
        let names = names(zip, &mut reader, encoding)?;
        Ok(Self { path: zip.to_owned(), reader, names })
    }

    /// The path of each entry, by its index.
    pub fn names(&self) -> &[PathBuf] {
        &self.names
    }

    pub fn is_named_in_utf8(&mut self, index: usize) -> bool {
        self.reader.by_index_raw(index).is_ok_and(|entry| str::from_utf8(entry.name_raw()).is_ok())
    }

    pub fn entry_kind(&mut self, index: usize) -> Result<EntryKind> {
        let entry = self.reader.by_index_raw(index).reading(&self.path)?;
        Ok(match (entry.is_dir(), entry.is_symlink()) {
            (true, _) => EntryKind::Folder,
            (_, true) => EntryKind::Link,
            _ => EntryKind::File { size: entry.size() },
        })
    }

    /// Unpacks one file as `path`, which must be new.
    pub fn extract(&mut self, index: usize, path: &Path) -> Result<()> {
        let shown = self.path.join(&self.names[index]);
        write_file(self.reader.by_index(index).reading(&shown)?, path, &shown)
    }

    /// The folder that holds all of the zip but for what a Mac adds; empty if there is none.
    pub fn only_folder(&self) -> PathBuf {
        let own = self.names.iter().filter(|name| !name.starts_with("__MACOSX"));
        let tops: HashSet<_> = own.clone().filter_map(|name| name.iter().next()).collect();
        let is_folder = own.clone().any(|name| name.iter().count() > 1);
        if tops.len() == 1 && is_folder { tops.into_iter().collect() } else { PathBuf::new() }
    }

    /// The zip's top, or the folders directly in it, that hold a file named `marker`. The top hides
    /// the others.
    pub fn folders_with(&self, marker: &str) -> Vec<PathBuf> {
        let marked = self.names.iter().filter(|name| name.ends_with(marker));
        let folders = marked.flat_map(|name| name.parent()).map(Path::to_owned);
        let mut folders: Vec<_> = folders.filter(|folder| folder.iter().count() <= 1).collect();
        folders.sort();
        if folders.first().is_some_and(|first| first == Path::new("")) {
            folders.truncate(1);
        }
        folders
    }

    /// Unpacks the zip's folder `top` (empty for all of it) as `root`, which must be a real path.
    pub fn unpack(self, top: &Path, root: &Path) -> Result<()> {
        let below_top = self.names.iter().map(|name| name.strip_prefix(top).ok());
        let entries: Vec<_> =
            below_top.zip(0..).filter_map(|(name, at)| Some((name?, at))).collect();
        // Each thread reads the zip's whole index, so each gets one large share of the entries.
        let share = entries.len().div_ceil(*CORES).max(LEAST_SHARE);
        let links = each_file(&Vec::from_iter(entries.chunks(share)), |entries| {
            let (mut reader, mut links) = (open(&self.path)?, Vec::new());
            for &(name, index) in *entries {
                let (path, shown) = (root.join(name), self.path.join(name));
                let entry = reader.by_index(index).reading(&shown)?;
                let folder = if entry.is_dir() { &path } else { path.parent().unwrap_or(root) };
                std::fs::create_dir_all(folder).reading(&shown)?;
                if entry.is_symlink() {
                    links.push((path, read_to_string(entry.take(MAX_LINK_BYTES)).reading(&shown)?));
                } else if !entry.is_dir() {
                    write_file(entry, &path, &shown)?;
                }
            }
            Ok(links)
        })?;
        make_links(&self.path, root, &links.concat())
    }
}

fn open(zip: &Path) -> Result<ZipArchive<BufReader<File>>> {
    ZipArchive::new(BufReader::new(File::open(zip).reading(zip)?)).reading(zip)
}

fn write_file(entry: ZipFile<BufReader<File>>, path: &Path, shown: &Path) -> Result<()> {
    let (size, mut file) = (entry.size(), File::create_new(path).reading(shown)?);
    // Holding each file to its declared size holds the whole to the limit.
    if std::io::copy(&mut entry.take(size + 1), &mut file).reading(shown)? > size {
        refuse!("{}: it is larger than the zip declares; pack it again", shown.display());
    }
    Ok(())
}

/// The path of each entry, once all are known to fit the limits.
fn names(
    zip: &Path,
    archive: &mut ZipArchive<BufReader<File>>,
    encoding: Option<&'static Encoding>,
) -> Result<Vec<PathBuf>> {
    let (mut names, mut bytes, mut made) = (Vec::new(), 0_u64, HashSet::new());
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).reading(zip)?;
        let written = String::from_utf8_lossy(entry.name_raw());
        let name = match encoding.filter(|_| str::from_utf8(entry.name_raw()).is_err()) {
            Some(encoding) => enclosed(&encoding.decode_without_bom_handling(entry.name_raw()).0),
            None => entry.enclosed_name(),
        };
        let Some(name) = name.filter(|_| !written.starts_with(['/', '\\'])) else {
            refuse!("{}: `{written}` lies outside the zip; pack it again", zip.display());
        };
        if name.components().count() > MAX_DEPTH || written.len() > 1024 {
            refuse!(
                "{}: a path may have {MAX_DEPTH} parts and 1024 bytes; shorten `{written:.100}`",
                zip.display()
            );
        }
        bytes = bytes.saturating_add(entry.size());
        if bytes > MAX_UNPACKED_BYTES {
            refuse!(
                "{} unpacks to more than {}; if you trust it, unpack it and name the folder",
                zip.display(),
                show_size(MAX_UNPACKED_BYTES)
            );
        }
        made.extend(name.ancestors().map(Path::to_owned));
        require_few(zip, made.len() - 1)?;
        names.push(name);
    }
    Ok(names)
}

fn enclosed(name: &str) -> Option<PathBuf> {
    let parts = name.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    parts.map(|part| (part != ".." && !part.contains('\0')).then_some(part)).collect()
}

fn require_few(zip: &Path, count: usize) -> Result<()> {
    if count > MAX_ENTRIES {
        refuse!(
            "{} holds more than {MAX_ENTRIES} files and folders; pack only what is needed",
            zip.display()
        );
    }
    Ok(())
}

/// Links come last, when every folder is there, so that nothing is ever written through one.
fn make_links(zip: &Path, root: &Path, links: &[(PathBuf, String)]) -> Result<()> {
    for (path, target) in links {
        std::os::unix::fs::symlink(target, path).reading(path)?;
    }
    for (path, target) in links {
        if !path.canonicalize().is_ok_and(|real| real.starts_with(root)) {
            refuse!(
                "{} is a link to `{target}`, which is not in the zip; pack the file itself",
                path.display()
            );
        }
    }
    // A few links to folders can make a tree of any size.
    if links.iter().any(|(path, _)| path.is_dir()) {
        for (count, entry) in walkdir::WalkDir::new(root).follow_links(true).into_iter().enumerate()
        {
            entry.reading(zip)?;
            require_few(zip, count)?;
        }
    }
    Ok(())
}
