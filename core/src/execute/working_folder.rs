//! The files that a program finds in the folder where it runs.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::Trial;
use crate::build::Program;
use crate::error::{Blame, Context, Error, Result};
use crate::model::Case;
use crate::sandbox::{Sandbox, Workspace};

impl<'a> Trial<'a> {
    /// A submission's workspace, with its own data files and the case's. Besides room for the output,
    /// it has room for `more_bytes` that the caller puts there.
    pub(super) fn workspace(self, more_bytes: u64) -> Result<Workspace<'a>> {
        let room = self.executor.problem.output_limit + more_bytes;
        with_files(&self.executor.sandbox, self.program, self.case.case, room)
    }
}

/// The files that a program brings to its working folder.
pub(super) fn data_of(program: &Program) -> impl Iterator<Item = (&Path, &[u8])> {
    let source = &program.source;
    source.data.iter().map(|(name, own)| (&**name, &source.files[own][..]))
}

/// A workspace with the program's data files and the case's, which replace any of the same name.
pub(super) fn with_files<'a>(
    sandbox: &'a Sandbox,
    program: &Program,
    case: &Case,
    room: u64,
) -> Result<Workspace<'a>> {
    let mut files: BTreeMap<&Path, &[u8]> = data_of(program).collect();
    let of_case = case_files(case)?;
    let mut sizes = Vec::new();
    for (name, path) in &of_case {
        files.remove(name.as_path());
        sizes.push(path.metadata().reading(path).blaming(Error::Problem)?.len());
    }
    sizes.extend(files.values().map(|content| content.len() as u64));
    let bytes: u64 = sizes.iter().map(|size| size.next_multiple_of(4096)).sum();
    let mut workspace = sandbox.workspace(&program.policy, room + bytes)?;
    files.into_iter().try_for_each(|(name, content)| workspace.put(name, content))?;
    for (name, path) in of_case {
        workspace.put(name, File::open(&path).reading(&path).blaming(Error::Problem)?)?;
    }
    Ok(workspace)
}

/// Each of a case's own files: its name in the working folder, and where it is.
pub fn case_files(case: &Case) -> Result<Vec<(PathBuf, PathBuf)>> {
    let options = &case.options;
    let shared = options.shared_files.iter().map(|path| (path, path.parent().unwrap_or(path)));
    let mut files = BTreeMap::new();
    for (top, base) in shared.chain(options.files_folder.iter().map(|folder| (folder, &**folder))) {
        for path in crate::file::files_below(top).blaming(Error::Problem)? {
            if !path.is_file() {
                return Err(Error::Problem(format!("{} is not a regular file", path.display())));
            }
            files.insert(path.strip_prefix(base).expect("below the folder").to_owned(), path);
        }
    }
    Ok(Vec::from_iter(files))
}
