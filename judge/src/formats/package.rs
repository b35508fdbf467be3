//! Finds a package, in a folder or a zip, and hands it to the reader of its format.

use std::path::{Path, PathBuf};

use super::archive::{self, Archive};
use super::{Copies, LoadedProblem, cms, kattis, polygon, shell, tps};
use crate::error::{Result, refuse};
use crate::language::Languages;

pub struct Format {
    /// The file at a package's top that tells its format.
    pub marker: &'static str,
    load: fn(Opened) -> Result<LoadedProblem>,
}

/// Where a folder has several markers, the first wins.
pub const FORMATS: &[Format] = &[
    Format { marker: kattis::METADATA, load: kattis::load },
    Format { marker: polygon::DESCRIPTOR, load: polygon::load },
    Format { marker: cms::SETTINGS, load: cms::load },
    Format { marker: cms::ORIGINAL_SETTINGS, load: cms::load },
    Format { marker: tps::SETTINGS, load: tps::load },
];

/// Someone who only judges a submission need not hear of the setter's own programs.
#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    Run,
    Check,
}

/// A package as its reader gets it: a folder, unpacked if need be.
pub struct Opened {
    pub id: String,
    pub root: PathBuf,
    /// The folder or the zip, as the user would name it.
    pub shown: PathBuf,
    pub is_zipped: bool,
    pub errand: Errand,
    pub languages: Languages,
    /// Keeps an unpacked zip on disk, so the problem must take it over.
    pub copies: Copies,
}

pub fn is_package(path: &Path) -> bool {
    format_of(path).is_some() || is_archive(path)
}

fn format_of(folder: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| folder.join(format.marker).exists())
}

fn is_archive(path: &Path) -> bool {
    let is_kpp = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("kpp"));
    archive::is_zip(path) || (is_kpp && path.is_file())
}

/// Whether it is a sound zip of something else.
pub fn is_other_zip(path: &Path) -> bool {
    let has_none = |zip: Archive| FORMATS.iter().all(|own| zip.folders_with(own.marker).is_empty());
    is_archive(path) && Archive::open(path).is_ok_and(has_none)
}

/// The markers as a phrase for a message.
pub fn markers() -> String {
    FORMATS.iter().map(|format| format.marker).collect::<Vec<_>>().join(" or ")
}

pub fn load(
    id: &str,
    path: &Path,
    mut languages: Languages,
    errand: Errand,
) -> Result<LoadedProblem> {
    shell::add_bash(&mut languages);
    let mut copies = Copies::default();
    let is_zipped = is_archive(path);
    let root = if is_zipped { copies.fresh_root(path)? } else { path.to_owned() };
    let loaded = (|| {
        if is_zipped {
            unpack(path, &root)?;
        }
        let Some(format) = format_of(&root) else {
            refuse!("{} is no package: it has no {}", path.display(), markers());
        };
        let (id, shown, copies) = (id.to_owned(), path.to_owned(), copies.clone());
        let package = Some(root.clone());
        let opened = Opened { id, root, shown, is_zipped, errand, languages, copies };
        Ok(LoadedProblem { package, ..(format.load)(opened)? })
    })();
    loaded.map_err(|error| copies.blamed(error))
}

/// Unpacks the folder of `zip` that holds a marker as `root`.
fn unpack(zip: &Path, root: &Path) -> Result<()> {
    let archive = Archive::open(zip)?;
    let mut tops: Vec<PathBuf> =
        FORMATS.iter().flat_map(|format| archive.folders_with(format.marker)).collect();
    tops.sort();
    tops.dedup();
    match &tops[..] {
        [] => refuse!(
            "{} is no package: it has no {} at its top or in its top folder",
            zip.display(),
            markers()
        ),
        [one, other, ..] if one != Path::new("") => refuse!(
            "{} holds several packages, such as {} and {}; unpack it and name one",
            zip.display(),
            one.display(),
            other.display()
        ),
        [top, ..] => archive.unpack(top, root),
    }
}
