//! The current folders that only the view has, such as one in a program's own /tmp.
//!
//! The warden cannot move another process into a folder. So it notes where each would be, and
//! follows its relative paths from there.

use std::collections::HashMap;
use std::path::PathBuf;

use rustix::process::Pid;

use super::caller::Caller;
use crate::model::MAX_TASKS;
use crate::sandbox::process_stats;

/// `None` is for a process that is where the kernel says. One that is absent is where its parent is.
#[derive(Default)]
pub struct CurrentFolders(HashMap<Pid, Option<PathBuf>>);

impl CurrentFolders {
    pub fn of(&self, caller: &Caller) -> Option<PathBuf> {
        if self.0.is_empty() {
            return None;
        }
        let line = std::iter::successors(Some(caller.process()), |&pid| process_stats::parent(pid));
        line.take(MAX_TASKS as usize).find_map(|pid| self.0.get(&pid))?.clone()
    }

    pub fn set(&mut self, caller: &Caller, folder: Option<PathBuf>) {
        let before = self.of(caller);
        if before != folder {
            for child in process_stats::children(caller.process()) {
                self.0.entry(child).or_insert_with(|| before.clone());
            }
            self.0.insert(caller.process(), folder);
        }
    }
}
