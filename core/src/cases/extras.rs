//! What may lie beside `NAME.in`: the arguments `NAME.argv`, the exit code `NAME.exit`, and the
//! folder `NAME.files`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::error::{Context, Result, refuse};
use crate::file::{PathText, read_text};
use crate::model::Case;
use crate::units::KIB;

/// Takes them out of a folder's files, so that no file of a case's own is taken for a case.
pub fn take(files: &mut Vec<PathBuf>, top: &Path) -> HashSet<PathBuf> {
    let mut extras = HashSet::new();
    files.retain(|file| {
        let folders = file.ancestors().skip(1).take_while(|folder| *folder != top);
        let folder = folders
            .filter(|own| own.ending() == "files" && own.with_extension("in").exists())
            .last();
        let extra = folder.or(["argv", "exit"].contains(&&*file.ending()).then_some(file));
        extras.extend(extra.map(Path::to_owned));
        extra.is_none()
    });
    extras
}

pub fn add(cases: &mut [Case], extras: HashSet<PathBuf>) -> Result<()> {
    if extras.is_empty() {
        return Ok(());
    }
    let mut by_stem: HashMap<PathBuf, &mut Case> =
        cases.iter_mut().map(|case| (case.input.with_extension(""), case)).collect();
    for path in extras {
        let Some(case) = by_stem.get_mut(&path.with_extension("")) else {
            refuse!(
                "{} belongs to no case; add {}, which may be empty",
                path.display(),
                path.with_extension("in").display()
            );
        };
        let (options, text) = (case.options_mut(), || read_text(&path, 64 * KIB, "file"));
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("argv") => {
                options.args =
                    shell_words::split(&text()?.replace("\r\n", "\n")).at(path.display())?
            }
            Some("exit") => match text()?.trim().parse() {
                Ok(code) => options.exit_code = code,
                Err(_) => refuse!("{} must hold an exit code, from 0 to 255", path.display()),
            },
            _ => options.files_folder = Some(path.clone()),
        }
        if options.args.iter().any(|word| word.contains('\0')) {
            refuse!("{} holds a NUL, which no argument can", path.display());
        }
    }
    Ok(())
}
