//! Lists the files of a class from a folder or a zip, and from the zips inside. Only what may be
//! part of a program is unpacked, and no link is followed: it could lead to the reference, or to a secret case.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

use super::matching::{File, Kind, NO_SOURCE};
use crate::archive::{self, Archive, EntryKind, MAX_ENTRIES, MAX_UNPACKED_BYTES};
use crate::error::{Context, Error, Result, refuse};
use crate::file::PathText;
use crate::language::{MAX_PROGRAM_BYTES, MAX_SOURCE_BYTES, is_built, is_made_by_tools};
use crate::printable::printable;
use crate::problem::{Copies, Problem};
use crate::units::show_size;

/// The download, a person's zip, and a zip in that. One more allows a zip of several downloads.
const MOST_NESTED_ZIPS: usize = 4;
const MOST_IN_INNER_ZIP: usize = 10_000;
/// The endings of what is written for the teacher.
const DOCUMENTS: &str = "pdf doc docx odt rtf ppt pptx pages md html";
const ARCHIVES: &str = "rar 7z tar gz tgz xz bz2";
const OUTPUT_ENDINGS: [&str; 5] = ["out", "ans", "ok", "sol", "txt"];
const LINK: &str = "it is a link, and links are not followed";

pub struct ClassFiles {
    pub files: Vec<File>,
    /// Where each that a program may have is on disk.
    pub paths: Vec<Option<PathBuf>>,
    /// The paths in zips that were not UTF-8.
    pub legacy_names: Vec<String>,
    /// Holds what was unpacked.
    _copies: Copies,
}

struct Lister<'a> {
    problems: &'a [&'a Problem],
    submissions: &'a Path,
    encoding: Option<&'static Encoding>,
    legacy_names: Vec<String>,
    copies: Copies,
    unpacked: Option<PathBuf>,
    unpacked_bytes: u64,
    found: Vec<(File, Option<PathBuf>)>,
    /// Those that turn out to hold no file are listed too.
    folders: Vec<Place>,
    skipped_folders: HashSet<String>,
}

/// A path among the class's files.
#[derive(Clone, Default)]
struct Place {
    shown: String,
    parts: Vec<String>,
    zips: usize,
}

/// `is_left_out` tells the reports of an earlier run, and the problems' own files.
pub fn list(
    submissions: &Path,
    problems: &[&Problem],
    encoding: Option<&'static Encoding>,
    is_left_out: &dyn Fn(&Path) -> bool,
) -> Result<ClassFiles> {
    let mut lister = Lister {
        problems,
        submissions,
        encoding,
        legacy_names: Vec::new(),
        copies: Copies::default(),
        unpacked: None,
        unpacked_bytes: 0,
        found: Vec::new(),
        folders: Vec::new(),
        skipped_folders: HashSet::new(),
    };
    if archive::is_zip(submissions) {
        lister.add_zip(Archive::open_in(submissions, encoding)?, &Place::default())?;
    } else if submissions.is_dir() {
        lister.add_folder(is_left_out)?;
    } else {
        refuse!(
            "{} is neither a folder nor a zip; name the class's work first, then the problems",
            submissions.display()
        );
    }
    lister.add_empty_folders();
    let Lister { mut found, legacy_names, copies, .. } = lister;
    found.sort_by(|(one, _), (other, _)| alphanumeric_sort::compare_str(&one.shown, &other.shown));
    let (files, paths) = found.into_iter().unzip();
    Ok(ClassFiles { files, paths, legacy_names, _copies: copies })
}

impl Lister<'_> {
    fn add_folder(&mut self, is_left_out: &dyn Fn(&Path) -> bool) -> Result<()> {
        let root = self.submissions;
        let mut entries = walkdir::WalkDir::new(root).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let own = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let Some(path) = error.path().filter(|path| *path != root) else {
                        return Err(error).reading(root);
                    };
                    let place = Place::default().join(&own(path)).inside();
                    self.add(place, Kind::Unusable("it cannot be read".into()), None)?;
                    continue;
                }
            };
            let (path, kind) = (entry.path(), entry.file_type());
            let place = match is_left_out(path) {
                true => None,
                false => self.enter(&Place::default(), &own(path))?,
            };
            match place {
                None if kind.is_dir() => entries.skip_current_dir(),
                None => {}
                Some(place) if kind.is_dir() => self.folders.push(place),
                Some(place) if kind.is_symlink() => {
                    let place = if path.is_dir() { place.inside() } else { place };
                    self.add(place, Kind::Unusable(LINK.into()), None)?;
                }
                Some(place) if !kind.is_file() => {
                    self.add(place, Kind::Unusable("it is not a regular file".into()), None)?;
                }
                Some(place) => {
                    let size = entry.metadata().map_or(0, |about| about.len());
                    self.add_file(place, size, |_| Ok(path.to_owned()))?;
                }
            }
        }
        Ok(())
    }

    fn add_zip(&mut self, mut archive: Archive, zip: &Place) -> Result<()> {
        for (index, name) in archive.names().to_vec().iter().enumerate() {
            let Some(place) = self.enter(zip, name)? else { continue };
            let place = Place { zips: zip.zips + 1, ..place };
            if !archive.is_named_in_utf8(index) {
                self.legacy_names.push(place.shown.clone());
            }
            match archive.entry_kind(index)? {
                EntryKind::Folder => self.folders.push(place),
                EntryKind::Link => self.add(place, Kind::Unusable(LINK.into()), None)?,
                EntryKind::File { size } => self.add_file(place, size, |lister| {
                    let path = lister.fresh_path(size)?;
                    archive.extract(index, &path).map(|()| path)
                })?,
            }
        }
        Ok(())
    }

    /// The place of `path` in `base`, unless it is hidden or in a folder that is passed over.
    fn enter(&mut self, base: &Place, path: &Path) -> Result<Option<Place>> {
        let mut place = base.clone();
        for part in path {
            let inner = place.join(Path::new(part));
            let name = inner.parts.last().map_or("", |name| name);
            let kind = match name {
                ".git" => Kind::Repository,
                _ if name.starts_with('.') || ["__MACOSX", "__pycache__"].contains(&name) => {
                    self.folders.push(place);
                    return Ok(None);
                }
                _ if is_made_by_tools(inner.shown.as_ref()) && !place.parts.is_empty() => {
                    Kind::Aside("a tool made this folder")
                }
                _ => {
                    place = inner;
                    continue;
                }
            };
            if self.skipped_folders.insert(inner.shown.clone()) {
                self.folders.push(place);
                self.add(inner, kind, None)?;
            }
            return Ok(None);
        }
        Ok(Some(place))
    }

    /// `on_disk` unpacks the file, if it is in a zip.
    fn add_file(
        &mut self,
        place: Place,
        size: u64,
        on_disk: impl FnOnce(&mut Self) -> Result<PathBuf>,
    ) -> Result<()> {
        let name = PathBuf::from(&place.shown);
        let ending = name.ending().to_lowercase();
        let is_among = |endings: &str| endings.split(' ').any(|own| own == ending);
        let (kind, path) = match self.kind_of(&name) {
            Kind::Data if ending == "zip" => return self.add_inner_zip(place, on_disk),
            Kind::Data if is_among(ARCHIVES) => {
                (Kind::Unusable("only a zip can be opened; unpack it".into()), None)
            }
            Kind::Data if is_among(DOCUMENTS) || is_built(&name) || size > MAX_PROGRAM_BYTES => {
                (Kind::Aside(NO_SOURCE), None)
            }
            Kind::Source(_) | Kind::Header if size > MAX_SOURCE_BYTES => {
                let most = show_size(MAX_SOURCE_BYTES);
                (Kind::Unusable(format!("a source may have at most {most}")), None)
            }
            kind => match on_disk(self) {
                Ok(path) => (kind, Some(path)),
                Err(Error::Usage(why)) => (Kind::Unusable(self.cause(&why)), None),
                Err(other) => return Err(other),
            },
        };
        self.add(place, kind, path)
    }

    fn add_inner_zip(
        &mut self,
        mut place: Place,
        on_disk: impl FnOnce(&mut Self) -> Result<PathBuf>,
    ) -> Result<()> {
        if let Some(name) = place.parts.last_mut() {
            name.truncate(name.len() - ".zip".len());
        }
        let opened = (|| {
            if place.zips >= MOST_NESTED_ZIPS {
                refuse!("it lies in {MOST_NESTED_ZIPS} other zips");
            }
            let archive = Archive::open_in(&on_disk(self)?, self.encoding)?;
            let room = MAX_ENTRIES.saturating_sub(self.found.len() + self.folders.len());
            if archive.names().len() > MOST_IN_INNER_ZIP.min(room / 2) {
                refuse!("it holds too many files; unpack it and keep only the sources");
            }
            Ok(archive)
        })();
        match opened {
            Ok(archive) => {
                self.folders.push(place.clone());
                self.add_zip(archive, &place)
            }
            Err(Error::Usage(why)) => {
                self.add(place.inside(), Kind::Unusable(self.cause(&why)), None)
            }
            Err(other) => Err(other),
        }
    }

    /// A message about a zip, without the temporary path that it starts with.
    fn cause(&self, message: &str) -> String {
        let cause = message.split_once(": ").map_or(message, |(_, cause)| cause);
        format!("cannot be unpacked: {}", self.copies.shown(cause))
    }

    fn kind_of(&self, name: &Path) -> Kind {
        let tables = || self.problems.iter().map(|problem| &problem.languages);
        let is_output = self.problems.iter().any(|problem| problem.takes_outputs())
            && name.extension().is_some_and(|own| {
                OUTPUT_ENDINGS.iter().any(|ending| own.eq_ignore_ascii_case(ending))
            });
        match tables().find_map(|table| table.of_file(name)) {
            Some(language) => Kind::Source(language.clone()),
            None if tables().any(|table| table.is_header(name)) => Kind::Header,
            None if is_output => Kind::Output,
            None => Kind::Data,
        }
    }

    /// A place for `size` more bytes.
    fn fresh_path(&mut self, size: u64) -> Result<PathBuf> {
        if self.unpacked_bytes + size > MAX_UNPACKED_BYTES {
            refuse!("the class's zips hold more than {}", show_size(MAX_UNPACKED_BYTES));
        }
        // The count of bytes names the file, so it grows for an empty one too.
        self.unpacked_bytes += size + 1;
        let folder = match self.unpacked.take() {
            Some(folder) => folder,
            None => self.copies.fresh_root(self.submissions)?,
        };
        Ok(self.unpacked.insert(folder).join(self.unpacked_bytes.to_string()))
    }

    fn add(&mut self, place: Place, kind: Kind, path: Option<PathBuf>) -> Result<()> {
        if self.found.len() >= MAX_ENTRIES {
            refuse!(
                "{} holds more than {MAX_ENTRIES} files; keep only the class's work in it",
                self.submissions.display()
            );
        }
        let bytes = path.as_ref().and_then(|own| own.metadata().ok()).map_or(0, |own| own.len());
        self.found.push((File { shown: place.shown, parts: place.parts, kind, bytes }, path));
        Ok(())
    }

    fn add_empty_folders(&mut self) {
        let files = self.found.iter().map(|(file, _)| file);
        let files = files.filter(|file| file.kind != Kind::Repository).map(|file| &file.parts);
        let mut filled: HashSet<&[String]> = HashSet::from([&[][..]]);
        for parts in files.chain(self.folders.iter().map(|folder| &folder.parts)) {
            filled.extend((0..parts.len()).map(|depth| &parts[..depth]));
        }
        let empty = self.folders.iter().filter(|folder| filled.insert(&folder.parts));
        let file = |folder: &Place| {
            let (shown, parts) = (folder.shown.clone(), folder.parts.clone());
            (File { shown, parts, kind: Kind::EmptyFolder, bytes: 0 }, None)
        };
        let empty: Vec<_> = empty.map(file).collect();
        self.found.extend(empty);
    }
}

impl Place {
    /// A Mac spells an accent as two characters, and others as one. Bytes that are not UTF-8 become
    /// escapes, which keep two such names apart.
    fn join(&self, path: &Path) -> Self {
        let mut place = self.clone();
        for part in path {
            let name: String = match part.to_str() {
                Some(name) => name.nfc().collect(),
                None => printable(part.as_encoded_bytes()),
            };
            place.shown += if place.shown.is_empty() { "" } else { "/" };
            place.shown += &name;
            place.parts.push(name);
        }
        place
    }

    /// Stands for all that is in a folder or zip which cannot be opened, so that it is its person's.
    fn inside(mut self) -> Self {
        self.parts.push(String::new());
        self
    }
}
