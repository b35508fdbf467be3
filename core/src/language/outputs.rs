//! What is handed in for an output-only task, as a `Source` that has nothing to compile or run.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Row, Source};
use crate::cache::Key;

#[derive(Debug, Default)]
pub struct Outputs {
    /// By the case's name.
    pub by_case: BTreeMap<String, Vec<u8>>,
    /// The first file that is the output of no case, to point at where an output is missing.
    pub unused: Option<String>,
}

impl Source {
    /// Its text is the digest of the outputs, so that its key changes whenever they do.
    pub fn of_outputs(path: &Path, outputs: Outputs) -> Self {
        let row: Row = toml::from_str("extensions = ['txt']\nrun = 'true'").expect("well formed");
        let language = Arc::new(row.complete("outputs").expect("it is whole"));
        let digests = outputs.by_case.iter().map(|(case, content)| (case, Key::of_bytes(content)));
        let digest = Key::of(&(digests.collect::<Vec<_>>(), &outputs.unused)).to_string();
        Self {
            bytes: outputs.by_case.values().map(|content| content.len() as u64).sum(),
            outputs: Some(Arc::new(outputs)),
            ..Self::from_text(path, &language, digest.as_bytes())
        }
    }
}
