//! Finds a package, in a folder or a zip, and hands it to the reader of its format.

use std::path::{Path, PathBuf};

use super::reader::{PackageReader, Reading};
use super::{cms, foreign, kattis, library_checker, polygon, tps};
use crate::archive::{self, Archive};
use crate::error::{Result, refuse};
use crate::language::Languages;
use crate::problem::{Copies, Draft, Problem};

pub struct Format {
    /// The file at a package's top that tells its format.
    pub marker: &'static str,
    read: fn(PackageReader) -> Result<Draft>,
}

/// Where a folder has several markers, the first wins.
pub const FORMATS: &[Format] = &[
    Format { marker: kattis::METADATA, read: kattis::read },
    Format { marker: polygon::DESCRIPTOR, read: polygon::read },
    Format { marker: cms::TOML_SETTINGS, read: cms::read },
    Format { marker: cms::SETTINGS, read: cms::read },
    Format { marker: cms::ORIGINAL_SETTINGS, read: cms::read },
    Format { marker: tps::SETTINGS, read: tps::read },
    Format { marker: library_checker::SETTINGS, read: library_checker::read },
];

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

/// Whether it is a zip that can be read, and holds no package.
pub fn is_other_zip(path: &Path) -> bool {
    let has_none = |zip: Archive| FORMATS.iter().all(|own| zip.folders_with(own.marker).is_empty());
    is_archive(path) && Archive::open(path).is_ok_and(has_none)
}

/// The markers as a phrase for a message.
pub fn markers() -> String {
    FORMATS.iter().map(|format| format.marker).collect::<Vec<_>>().join(" or ")
}

pub fn load(id: &str, path: &Path, languages: Languages, reading: Reading) -> Result<Draft> {
    let mut copies = Copies::default();
    let root = if is_archive(path) { copies.fresh_root(path)? } else { path.to_owned() };
    let read = || {
        if is_archive(path) {
            unpack(path, &root)?;
        }
        let Some(format) = format_of(&root) else {
            refuse!("{} is no package: it has no {}", path.display(), markers());
        };
        // Hydro has a problem.yaml too.
        if let Some(("Hydro", file)) =
            foreign::format_of(&root).filter(|(_, file)| file.parent() != Some(&root))
        {
            let (file, cases) = (file.display(), file.with_file_name(""));
            refuse!(
                "{file} shows a problem of Hydro, whose format the judge does not read; to judge its cases alone, name {} and give --checker",
                cases.display()
            );
        }
        let problem =
            Problem { copies: copies.clone(), ..Problem::new(id, root.clone(), languages) };
        (format.read)(PackageReader::new(problem, root, reading)?)
    };
    read().map_err(|error| copies.blamed(error))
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
