//! The temporary folder of one run of the judge. A janitor process removes it once the judge and
//! its wardens are gone, however they went.

use std::fs::{DirBuilder, File};
use std::io::{self, PipeWriter};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempPath;

use super::folder;
use super::subprocess::summon;
use crate::error::{Context, Result};

pub const JANITOR: &str = "sandbox-janitor";

pub struct Scratch {
    path: PathBuf,
    names_given: AtomicUsize,
    /// The janitor sweeps when the last copy of this closes.
    lifeline: Option<PipeWriter>,
    janitor: Child,
}

impl Scratch {
    pub fn new() -> Result<Arc<Self>> {
        let parent = std::env::temp_dir();
        Self::new_in(&parent)
            .map(Arc::new)
            .trying_to(format_args!("make a folder in {} (see TMPDIR)", parent.display()))
    }

    fn new_in(parent: &Path) -> io::Result<Self> {
        let (reader, lifeline) = io::pipe()?;
        // The janitor comes first, so that the judge can at no moment be killed and leave the folder.
        // Its own process group keeps Ctrl-C from it.
        let make = |path: &Path| {
            let mut janitor =
                summon(JANITOR).arg(path).stdin(reader.try_clone()?).process_group(0).spawn()?;
            match DirBuilder::new().mode(0o700).create(path) {
                Ok(()) => Ok(janitor),
                Err(cause) => janitor.kill().and_then(|()| janitor.wait()).and(Err(cause)),
            }
        };
        let made =
            tempfile::Builder::new().prefix("judge-").make_in(parent.canonicalize()?, make)?;
        let ((janitor, path), names_given) = (made.keep()?, AtomicUsize::new(0));
        Ok(Self { path, names_given, lifeline: Some(lifeline), janitor })
    }

    /// A path that nothing has used.
    pub fn fresh_path(&self, kind: &str) -> PathBuf {
        self.path.join(format!("{kind}-{}", self.names_given.fetch_add(1, Ordering::Relaxed)))
    }

    pub fn fresh_folder(&self, kind: &str) -> Result<PathBuf> {
        let path = self.fresh_path(kind);
        std::fs::create_dir(&path).trying_to(format_args!("make {}", path.display()))?;
        Ok(path)
    }

    /// Copies an output to a temporary file, so that the workspace it came from can be used again.
    pub fn keep(&self, mut content: impl io::Read) -> Result<TempPath> {
        let path = self.fresh_path("kept");
        // From the start, so that half a file does not stay behind on a full disk.
        let write = |kept| io::copy(&mut content, &mut File::create_new(&kept)?).map(|_| kept);
        TempPath::try_from_path(&path).and_then(write).writing(&path)
    }

    pub(super) fn lifeline(&self) -> io::Result<PipeWriter> {
        self.lifeline.as_ref().expect("open until dropped").try_clone()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.lifeline = None;
        _ = self.janitor.wait();
    }
}

pub fn sweep_when_done() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1) else { return ExitCode::FAILURE };
    _ = rustix::thread::set_name(c"sandbox-janitor");
    _ = io::copy(&mut io::stdin(), &mut io::sink());
    match folder::empty(path.as_ref()).and_then(|()| std::fs::remove_dir(&path)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}
