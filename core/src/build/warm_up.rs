//! Compiles a program of the judge's own once, and gives later compiles what it left: Go's compiled
//! standard library, or the classes of `javac` ready to map.
//!
//! Each compile gets a copy and nothing is taken back, so no source can alter what another is built
//! from.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::aid::Aid;
use super::bundle::Bundle;
use super::compiler::{Compiler, Extras};
use crate::cache::Key;
use crate::error::Result;
use crate::language::{Source, WarmUp};

/// A warm-up costs about what this many compiles would save by it.
const SOURCES_TO_WAIT_FOR: usize = 3;
/// Go's standard library takes half a minute on a slow machine.
const MORE_TIME: Duration = Duration::from_secs(300);

impl Compiler<'_> {
    pub(super) fn warm_up(&self, source: &Source) -> Result<Extras> {
        let Some(warm_up) = &self.language.commands.warm_up else { return Ok(Extras::default()) };
        let (builder, key) = (self.builder, self.key(Key::of(&"warm-up")));
        if !warm_up.at_once
            && builder.count_users(key, source, SOURCES_TO_WAIT_FOR) < SOURCES_TO_WAIT_FOR
        {
            return Ok(Extras::default());
        }
        let still_holds = |known: &Result<Aid<Bundle>>| {
            known.as_ref().is_ok_and(|aid| !aid.is_worth_another_try())
        };
        let files =
            builder.warm_ups.get(key, still_holds, || self.load_or_make(warm_up, key))?.ready();
        let flags = files.as_ref().map(|_| warm_up.load_flags.clone()).unwrap_or_default();
        Ok(Extras { flags, files, ..Extras::default() })
    }

    fn load_or_make(&self, warm_up: &WarmUp, key: Key) -> Result<Aid<Bundle>> {
        let cache = &self.builder.cache;
        let bundle = match cache.load_bytes(key) {
            Some(bytes) => Bundle(bytes),
            None => {
                let text = warm_up.program.as_bytes();
                let source = Source::from_text(Path::new("the warm-up"), self.language, text);
                let flags = warm_up.save_flags.clone();
                let extras = Extras { flags, time: MORE_TIME, ..Extras::default() };
                let bundle = match self.attempt(&source, &extras)? {
                    Ok(workspace) => Bundle::of_hidden(&workspace)?,
                    Err(refusal) if refusal.is_final => Bundle::of_error(&refusal.words),
                    Err(_) => return Ok(Aid::FailedAt(Instant::now())),
                };
                cache.store_bytes(key, &bundle.0[..]);
                bundle
            }
        };
        let has_files = bundle.files()?.is_ok_and(|files| !files.is_empty());
        Ok(if has_files { Aid::Ready(Arc::new(bundle)) } else { Aid::Refused })
    }
}
