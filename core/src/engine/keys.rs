//! The keys of stored results, of a shard's plan, and of a watch's last round. Each is a digest of
//! the `Problem` and the `CaseOptions` as they serialize, so a new setting is in every key unless it
//! is marked to be skipped.

use std::path::PathBuf;

use serde_json::json;

use super::{PreparedProblem, Submission};
use crate::build::Program;
use crate::cache::{Digests, Key, Stamp};
use crate::checker::OpenCase;
use crate::error::{Blame, Context, Error, Result};
use crate::execute::case_files;
use crate::language::Source;
use crate::model::Case;
use crate::parallel::each_file;

/// The content of a case, and the state of its files when that was read.
pub struct CaseKey {
    /// Of what a program is given: the input, and the files in its working folder.
    pub given: Key,
    /// Of that, the answer and the options.
    pub content: Key,
    /// Of the content and the name. Identical cases are each run once, and so each reported as run.
    pub named: Key,
    files: Key,
    stamps: (Stamp, Option<Stamp>),
}

impl CaseKey {
    pub fn of(digests: &Digests, open: &OpenCase) -> Result<Self> {
        let (case, [of_input, of_answer]) = (open.case, open.metadata.clone());
        let read = |file, about| {
            Stamp::of(file, about).and_then(|stamp| Ok((stamp, digests.of(file, stamp)?)))
        };
        let (input_stamp, input) = read(&open.input, of_input).reading(&case.input)?;
        let answer = open.answer.as_ref().map(|file| read(file, of_answer));
        let (answer_stamp, answer) = answer.transpose().reading(&case.answer)?.unzip();
        let files = key_of_files(digests, case)?;
        let given = Key::of(&(input, files));
        let content = Key::of(&(given, answer, &*case.options));
        let named = Key::of(&(content, &case.name));
        Ok(Self { given, content, named, files, stamps: (input_stamp, answer_stamp) })
    }

    /// The same for cases that are links to the same files, and are judged alike.
    pub fn linked(&self) -> Key {
        Key::of(&(self.content, self.stamps.0.inode, self.stamps.1.map(|answer| answer.inode)))
    }

    /// False if a file of the case has been edited since the key was made.
    pub fn still_fits(&self, digests: &Digests, case: &OpenCase) -> Result<bool> {
        let answer = self.stamps.1.zip(case.answer.as_ref());
        Ok(self.stamps.0.describes(&case.input)
            && answer.is_none_or(|(stamp, file)| stamp.describes(file))
            && key_of_files(digests, case.case)? == self.files)
    }
}

fn key_of_files(digests: &Digests, case: &Case) -> Result<Key> {
    let digest = |(name, path): (PathBuf, PathBuf)| Ok((name.into_os_string(), digests.at(&path)?));
    let all = case_files(case)?.into_iter().map(digest).collect::<Result<Vec<_>>>();
    Ok(Key::of(&all.blaming(Error::Problem)?))
}

/// Where two equal keys must mean the same work.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Toolchains and paths count too, as they show in results.
    ThisMachine,
    /// Only content counts: shards may differ in toolchain and in the path of the checkout.
    AnyMachine,
}

impl PreparedProblem {
    /// Of the setter's programs that rule on a case.
    pub(super) fn jury_keys(&self) -> Vec<Key> {
        self.executor.jury_programs().map(|program| program.key).collect()
    }

    /// Of all that a program's result on a case depends on, but the case.
    pub(super) fn key_of_runs(&self, program: &Program) -> Key {
        // The path is in what a program says as it fails.
        let own = (program.key, program.path.as_os_str(), self.executor.limits(program));
        Key::of(&(&*self.problem, self.jury_keys(), own))
    }

    /// Of all that a submission's whole result depends on, but the submission.
    pub(super) fn key(&self, reach: Reach) -> Result<Key> {
        let (problem, is_local) = (&*self.problem, reach == Reach::ThisMachine);
        let programs = self.executor.jury_programs().chain(self.scorer.as_deref());
        let programs = programs.map(|own| if is_local { own.key } else { own.source.key() });
        let cases = each_file(&problem.cases, |case| {
            let key = CaseKey::of(&self.engine.digests, &case.open()?)?;
            Ok((key.named, is_local.then(|| problem.shown(&case.input))))
        })?;
        let scoring = json!([problem.groups, problem.score_tree, problem.ranking]).to_string();
        let id = is_local.then_some(&problem.id);
        Ok(Key::of(&(problem, id, Vec::from_iter(programs), cases, scoring)))
    }
}

impl Submission {
    /// Of all that its whole result depends on, given its problem's key and what `read` gave.
    pub(super) fn key(&self, problem_key: Key, source: Option<&Source>, reach: Reach) -> Key {
        let (problem, builder) = (&self.prepared.problem, &self.prepared.engine.builder);
        let program = source.and_then(|source| {
            // As it will be compiled, with whatever the problem adds to it.
            let (admitted, language) = (problem.admit(source).ok()?.ok()?, &source.language);
            let local = || (builder.key(&admitted).ok(), problem.shown(&source.path));
            let local = (reach == Reach::ThisMachine).then(local);
            let limits = problem.limits_for(language);
            Some((admitted.key(), source.bytes, &language.name, limits, local))
        });
        let name = self.label.rsplit('/').next();
        Key::of(&(problem_key, name, program, json!(self.expectation).to_string()))
    }
}

/// `submissions` come problem by problem.
pub fn submission_keys(submissions: &[Submission], reach: Reach) -> Result<Vec<Key>> {
    let mut keys = Vec::new();
    for alike in submissions.chunk_by(Submission::is_beside) {
        let problem_key = alike[0].prepared.key(reach)?;
        keys.extend(
            alike.iter().map(|one| one.key(problem_key, (one.read)().ok().as_ref(), reach)),
        );
    }
    Ok(keys)
}

#[cfg(test)]
mod tests;
