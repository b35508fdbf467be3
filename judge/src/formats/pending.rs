//! Test data that a package describes but does not hold as programs must get it. The engine makes it
//! when it prepares the problem, as `formats` runs nothing.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::LoadedProblem;
use crate::error::Result;
use crate::model::{Case, Task};

#[derive(Clone, Debug, Default)]
pub struct Pending {
    pub listing: Option<Listing>,
    /// By the name of the case.
    pub inputs: HashMap<String, Origin>,
    /// The reference makes the answers that are missing, by running in this task.
    pub answering: Option<Task>,
    /// The cases with `fallback_points` have yet to learn what they are worth.
    pub lacks_full_marks: bool,
    /// Put before and after each input that is made.
    pub header: Vec<u8>,
    pub footer: Vec<u8>,
    /// Whether CRLF becomes LF in each input that is made.
    pub has_unix_lines: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    File(PathBuf),
    /// What the command prints, or the file of this name that it writes.
    Generated(GeneratorCall, Option<String>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GeneratorCall {
    pub generator: PathBuf,
    pub args: Vec<String>,
}

/// A program that prints the list of cases, so that not even their names are known yet.
#[derive(Clone)]
pub struct Listing {
    pub program: PathBuf,
    pub add_cases: Arc<AddCases>,
}

type AddCases = dyn Fn(&str, &mut LoadedProblem) -> Result<()> + Send + Sync;

impl std::fmt::Debug for Listing {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.program.fmt(formatter)
    }
}

impl Pending {
    /// A case whose input is to be made. `input` and `answer` are where its format would put them.
    pub fn case(&mut self, name: String, origin: Origin, input: PathBuf, answer: PathBuf) -> Case {
        self.inputs.insert(name.clone(), origin);
        Case { has_input: false, answer, ..Case::new(name, input, None) }
    }
}
