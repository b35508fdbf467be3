//! The folders of `--upload` and `--sources`. A mark in each says that the judge made it, so that
//! it replaces nothing of the user's.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::cli::destination::Destination;
use crate::error::{Context, Result, refuse};
use crate::file::put;
use crate::model::Reveal;
use crate::report::grade::{feedback, upload};
use crate::tools::grade::{Gradebook, Grading, Platform, Roster};

const MARK: &str = ".made-by-judge";

/// Refuses now, not after a long run, a folder that is not new, empty or made for this `flag`.
pub fn claim(flag: &str, folder: &Path) -> Result<()> {
    let is_own = fs::read(folder.join(MARK)).is_ok_and(|text| text == flag.as_bytes());
    if !is_own && folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        refuse!("--{flag}: {} holds other files; name a new folder", folder.display());
    }
    let marked = fs::create_dir_all(folder).and_then(|()| fs::write(folder.join(MARK), flag));
    marked.at(format_args!("--{flag}: cannot write in {}", folder.display()))
}

pub fn is_own(folder: &Path) -> bool {
    folder.join(MARK).exists()
}

pub fn write_upload(
    folder: &Path,
    book: &Gradebook,
    roster: &Roster,
    reveal: Reveal,
) -> Result<()> {
    let write = |name: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        let path = folder.join(name);
        Destination::File(path.clone()).write(write).writing(&path)
    };
    write("marks.csv", &|out| upload::write_marks(out, book, roster))?;
    match roster.platform {
        Platform::Moodle => {
            write("feedback.zip", &|out| upload::write_feedback(out, book, roster, reveal))
        }
        _ => Ok(()),
    }
}

/// `PROBLEM/PERSON/`, with the sources and headers of each program.
pub fn write_sources(folder: &Path, grading: &Grading) -> Result<()> {
    for (place, name) in grading.short_names().enumerate() {
        let problem = folder.join(feedback::file_stem(name));
        if problem.exists() {
            fs::remove_dir_all(&problem).writing(&problem)?;
        }
        for person in &grading.class.people {
            let home = problem.join(feedback::file_stem(&person.name));
            for (from, name) in person.programs[place].iter().flat_map(|own| grading.code(own)) {
                put(&home.join(name), |to| fs::write(to, fs::read(from)?))?;
            }
        }
    }
    Ok(())
}
