//! A program that is given as text, with more files by name, and not read from a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::source::{MAX_SOURCE_BYTES, require_storable};
use super::{Language, Project, Source};
use crate::error::{Result, refuse};
use crate::units::show_size;

const MAX_NAME_BYTES: usize = 255;

impl Source {
    /// `files` make a project with it. It has no data files until `bring_data_files`.
    pub fn given<'a>(
        language: &Arc<Language>,
        text: &[u8],
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Result<Self> {
        if text.len() as u64 > MAX_SOURCE_BYTES {
            refuse!("the source is too large: it may have {}", show_size(MAX_SOURCE_BYTES));
        }
        let Self { files: mut all, units, .. } = Self::from_text(Path::new(""), language, text);
        let mut bytes = text.len() as u64;
        for (name, content) in files {
            let path = plain_path(name)?;
            if language.commands.support_files.contains_key(name) || all.contains_key(&path) {
                refuse!("the program already has a file {name:?}; name that one otherwise");
            }
            if !path.starts_with("__MACOSX") {
                bytes += if language.is_unit(&path) { content.len() as u64 } else { 0 };
                all.insert(path, content.to_vec());
            }
        }
        require_storable(&all)?;
        let (shown, start) = (&units[0], units[0].clone());
        let source = Project { shown, files: all, start, language, is_loose: false }.source()?;
        Ok(Self { bytes, data_bytes: 0, data: Default::default(), ..source })
    }
}

pub fn plain_path(name: &str) -> Result<PathBuf> {
    let plain = name.strip_prefix("./").unwrap_or(name);
    if plain.len() > MAX_NAME_BYTES
        || plain.contains(char::is_control)
        || plain.split('/').any(|part| matches!(part, "" | "." | ".."))
    {
        refuse!(
            "{name:?} does not name a file within the program's folder; write it like `add.h` or \
             `lib/add.h`, in up to {MAX_NAME_BYTES} bytes"
        );
    }
    Ok(plain.into())
}

#[cfg(test)]
mod tests {
    use super::super::Languages;
    use super::*;

    #[test]
    fn names_stay_in_the_folder_and_do_not_collide() {
        let languages = Languages::built_in();
        let given = |names: &[&str]| {
            let files = names.iter().map(|name| (*name, &b""[..]));
            Source::given(languages.named("c").unwrap(), b"", files)
        };
        let mut source = given(&["./a.h", "lib/a.c", "data.txt", "..dots"]).unwrap();
        source.bring_data_files();
        assert_eq!(source.units, ["main.c", "lib/a.c"].map(PathBuf::from));
        assert!(source.data.into_keys().eq(["..dots", "data.txt"].map(PathBuf::from)));
        let long = "a".repeat(256);
        for name in ["", ".", "..", "../a", "a/../../b", "/a", ".//a", "a/", "a\0", &long, "main.c"]
        {
            assert!(given(&[name]).is_err(), "{name}");
        }
        for names in [["a", "a/b"], ["a", "./a"], ["b", "main.c/a"]] {
            assert!(given(&names).is_err(), "{names:?}");
        }
    }
}
