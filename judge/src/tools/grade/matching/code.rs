//! One of a person's files: what its path says of the problem, and of the attempt.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::names::split_ending;
use super::owners::Owned;
use super::{Assignment, File, Kind, Target};
use crate::file::PathText;
use crate::language::{Candidate, Claim, starts};

pub struct Code<'a> {
    /// Its place among all files.
    pub index: usize,
    pub file: &'a File,
    pub owned: &'a Owned,
    /// Its path without the marks of an attempt.
    pub path: PathBuf,
    /// The platform's order of uploads, then the numbers in those marks.
    pub attempt: (Option<u64>, Vec<u64>),
    /// The problem that its path names.
    pub problem: Option<usize>,
    /// The file's own name does, and not only a folder's.
    is_named: bool,
    /// Of a source or a header.
    pub text: String,
}

impl<'a> Code<'a> {
    pub fn new(
        index: usize,
        file: &'a File,
        owned: &'a Owned,
        assignment: &Assignment,
        text: String,
    ) -> Result<Self, String> {
        let (mut path, mut numbers, mut named) = (PathBuf::new(), Vec::new(), Vec::new());
        for (place, part) in owned.path.iter().enumerate() {
            let is_name = place + 1 == owned.path.len();
            let (stem, ending) = if is_name { split_ending(part) } else { (&**part, "") };
            let (plain, number) = match is_name && !file.is_code() {
                // The 2 of `tiles-2.out` is its case.
                true => (stem, 0),
                false => assignment.names.without_attempt(stem),
            };
            numbers.extend(Some(number).filter(|number| *number > 0));
            match plain {
                "" if is_name => path.push(format!("main{ending}")),
                "" => {}
                _ => path.push(format!("{plain}{ending}")),
            }
            let problems = assignment.names.mentions(stem).into_iter().map(|one| one.problem);
            let problems: BTreeSet<usize> = problems.collect();
            // A part that lists several problems says nothing if another part names one.
            named.extend((!problems.is_empty()).then_some((problems, is_name)));
        }
        let (attempt, is_named) = ((owned.upload, numbers), named.iter().any(|(_, own)| *own));
        let code = Self { index, file, owned, path, attempt, problem: None, is_named, text };
        let is_helper = code.candidate().is_none_or(|own| !starts(&[own]).can_start);
        if is_helper && named.iter().any(|(_, is_name)| !is_name) {
            named.retain(|(_, is_name)| !is_name);
        }
        let all: BTreeSet<usize> =
            named.iter().flat_map(|(problems, _)| problems).copied().collect();
        let mut agreed = all.iter().filter(|one| named.iter().all(|(own, _)| own.contains(one)));
        match (agreed.next(), agreed.next()) {
            (Some(&problem), None) => Ok(Self { problem: Some(problem), ..code }),
            _ if all.is_empty() || is_helper => Ok(code),
            _ => {
                let ids: Vec<&str> = all.iter().map(|&one| &*assignment.problems[one].id).collect();
                Err(format!("its path names both {}; rename it", ids.join(" and ")))
            }
        }
    }

    /// Whether its text holds the other's file name.
    pub fn mentions(&self, other: &Self) -> bool {
        self.text.contains(&*other.path.name())
    }

    /// If it is a source.
    pub fn candidate(&self) -> Option<Candidate<'_>> {
        let Kind::Source(language) = &self.file.kind else { return None };
        let mut own = Candidate::new(&self.path, self.text.as_bytes(), language);
        own.claim = match (self.problem, self.is_named) {
            (None, _) => Claim::None,
            (Some(_), false) => Claim::Likely,
            (Some(_), true) => Claim::Named,
        };
        Some(own)
    }

    /// Whether it is the person's copy of the problem's grader.
    pub fn is_given(&self, target: &Target) -> bool {
        let name = self.path.file_name().filter(|_| !self.owned.is_whole_stem);
        name.is_some_and(|name| target.given_files.iter().any(|given| name == &**given))
    }
}
