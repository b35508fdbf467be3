//! Picks among cases by name.

use std::collections::HashSet;
use std::path::Path;

use globset::{Glob, GlobSet, GlobSetBuilder};

use crate::model::{Case, CaseKind};
use crate::problem::Problem;

/// Globs over the names of cases. One that names a folder takes all below it.
pub struct Selection(GlobSet);

impl Selection {
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_end_matches('/');
            for glob in [pattern, &format!("{pattern}/**")] {
                globs.add(
                    Glob::new(glob)
                        .map_err(|error| format!("`{pattern}` is not a glob: {}", error.kind()))?,
                );
            }
        }
        globs.build().map(Self).map_err(|error| error.to_string())
    }

    /// The input's own file name counts too, as people type `07.in`. So does a test's name without its parameters.
    pub fn holds(&self, case: &Case) -> bool {
        let test = case.name.split_once('[').filter(|_| case.options.kind == CaseKind::Test);
        self.0.is_match(&case.name)
            || self.0.is_match(format!("{}.in", case.name))
            || test.is_some_and(|(name, _)| self.0.is_match(name))
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.0.is_match(path)
    }

    /// Keeps only these cases of a problem, and the groups that still have some.
    pub fn narrow(&self, problem: &mut Problem) {
        problem.cases.retain(|case| self.holds(case));
        let kept: HashSet<&String> = problem.cases.iter().map(|case| &case.name).collect();
        if let Some(tree) = &mut problem.score_tree {
            tree.root.narrow(&|name| kept.contains(name));
        }
        problem.groups.retain_mut(|group| {
            group.cases.retain(|name| kept.contains(name));
            !group.cases.is_empty()
        });
    }
}
