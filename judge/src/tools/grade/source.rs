//! Makes one `Source` of the files that were matched to a program, under the names that their author
//! gave them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::class_files::ClassFiles;
use super::matching::Program;
use crate::engine::PreparedProblem;
use crate::error::{Blame, Error, Result, refuse};
use crate::file::{put, read_limited, without_mark};
use crate::language::{Languages, MAX_PROGRAM_BYTES, Project, Source};

pub struct Files {
    /// What the compiler's messages call the first.
    shown: PathBuf,
    /// Each file's path on disk, and in the program.
    paths: Vec<(PathBuf, PathBuf)>,
}

impl Files {
    pub fn new(program: &Program, listing: &ClassFiles) -> Self {
        let paths = program.files.iter().map(|(index, name)| {
            (listing.paths[*index].clone().expect("a source is on disk"), name.into())
        });
        let shown = Path::new(&listing.files[program.files[0].0].shown).file_name();
        Self { shown: shown.unwrap_or_default().into(), paths: paths.collect() }
    }

    pub fn read(&self, prepared: &PreparedProblem) -> Result<Source> {
        let source = match prepared.problem.takes_outputs() {
            true => self.outputs(prepared),
            false => self.join(&prepared.problem.languages),
        };
        source.blaming(Error::Submission)
    }

    /// They are read from a folder that holds only them.
    fn outputs(&self, prepared: &PreparedProblem) -> Result<Source> {
        let scratch = prepared.engine.sandbox.scratch().fresh_folder("outputs")?;
        let copy = |(from, name): &(PathBuf, PathBuf)| {
            let to = scratch.join(name);
            // Another file of the same path would be replaced with no word.
            if to.exists() {
                refuse!("two files are {}; remove one", name.display());
            }
            put(&to, |to| std::fs::copy(from, to).map(drop))
        };
        let source =
            self.paths.iter().try_for_each(copy).and_then(|()| prepared.problem.outputs(&scratch));
        _ = std::fs::remove_dir_all(&scratch);
        let shown =
            |why: String| Error::Usage(why.replace(&*scratch.to_string_lossy(), "the submission"));
        let source = source.blaming(shown)?;
        Ok(Source { path: self.shown.clone(), ..source })
    }

    fn join(&self, languages: &Languages) -> Result<Source> {
        let read = |(path, name): &(PathBuf, PathBuf)| {
            Ok((name.clone(), read_limited(path, MAX_PROGRAM_BYTES, "program's file")?))
        };
        let files: BTreeMap<_, _> = self.paths.iter().map(read).collect::<Result<_>>()?;
        let (shown, start) = (&*self.shown, self.paths[0].1.clone());
        let language = languages.of_source(shown, without_mark(&files[&start]))?;
        match files.len() {
            1 => Ok(Source::from_text(shown, language, &files[&start])),
            _ => Project { shown, files, start, language, is_loose: true }.source(),
        }
    }
}
