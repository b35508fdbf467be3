//! Lets one warden serve many programs in turn. The warden may read one folder of its own, and a
//! program's files are linked into that while it has the warden. So a new program costs no new
//! sandbox, and has the same command as the last, which a warm start needs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::{Command, folder};

pub struct Lodging {
    pub folder: PathBuf,
    /// The folder whose files are in it, or an empty path. No two programs ever have the same.
    lodger: PathBuf,
}

impl Lodging {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, lodger: PathBuf::new() }
    }

    pub fn take_in(&mut self, program: &Path) -> io::Result<()> {
        if self.lodger == program {
            return Ok(());
        }
        self.lodger.clear();
        folder::empty(&self.folder)?;
        for entry in WalkDir::new(program).min_depth(1) {
            let entry = entry?;
            let place = self.folder.join(entry.path().strip_prefix(program).expect("below it"));
            match entry.file_type().is_dir() {
                true => fs::create_dir(place)?,
                false => fs::hard_link(entry.path(), &place)
                    .or_else(|_| fs::copy(entry.path(), place).map(drop))?,
            }
        }
        self.lodger = program.to_owned();
        Ok(())
    }

    /// Has a command name the program's files where the warden has them.
    pub fn redirect(&self, command: &mut Command) {
        let (old, new) = (self.lodger.to_string_lossy(), self.folder.to_string_lossy());
        let moved = |text: &str| text.replace(&*old, &new);
        for word in &mut command.words {
            if let Some(text) = word.to_str() {
                *word = OsString::from(moved(text));
            }
        }
        command.environment.iter_mut().for_each(|(_, value)| *value = moved(value));
        for path in command.warm_until.iter_mut().chain(&mut command.prelude) {
            *path = moved(&path.to_string_lossy()).into();
        }
    }
}

impl Drop for Lodging {
    fn drop(&mut self) {
        _ = folder::empty(&self.folder).and_then(|()| fs::remove_dir(&self.folder));
    }
}
