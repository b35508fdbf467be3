//! Runs a problem's generators, for whoever needs the inputs: a package's are kept in the cache,
//! `regen` writes them to the folder of cases, and `check` compares them with what is there.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Work;
use crate::build::Program;
use crate::cache::Key;
use crate::error::Result;
use crate::execute::jury;
use crate::model::{Case, GeneratorCall, Recipe};
use crate::problem::Problem;

pub struct InputMaker<'a> {
    work: &'a Work,
    /// The problem's generated cases. The methods take no others.
    pub cases: Vec<&'a Case>,
    generators: HashMap<&'a Path, Arc<Program>>,
}

fn call_of(case: &Case) -> Option<(&GeneratorCall, Option<&str>)> {
    let Recipe::Generated(call, file) = case.recipe.as_deref()? else { return None };
    Some((call, file.as_deref()))
}

impl<'a> InputMaker<'a> {
    pub fn new(work: &'a Work, problem: &'a Problem) -> Result<Self> {
        let cases: Vec<&Case> =
            problem.cases.iter().filter(|case| call_of(case).is_some()).collect();
        let paths = cases.iter().filter_map(|case| Some(&*call_of(case)?.0.generator));
        let paths = Vec::from_iter(IndexSet::<&Path>::from_iter(paths));
        let build = |path: &&Path| work.engine.builder.build_jury(path, problem, "generator");
        let programs = work.each("compiling generators", &paths, build)?;
        Ok(Self { work, cases, generators: paths.into_iter().zip(programs).collect() })
    }

    /// The generator of a case, and a key that changes with anything that decides its input.
    pub fn recipe(&self, case: &Case) -> (&Program, Key) {
        let (call, file) = call_of(case).expect("it is generated");
        let generator = &self.generators[&*call.generator];
        (generator, Key::of(&("generated input", generator.key, &call.args, file)))
    }

    /// Gives `take` the new input of each case, or the way in which its generator failed. A call that
    /// makes several inputs is run once. The results are in the order of `cases`.
    pub fn each<R: Send + Sync>(
        &self,
        stage: &str,
        cases: &[&Case],
        take: impl Fn(&Case, Result<File, String>) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let mut calls: IndexMap<&GeneratorCall, Vec<_>> = IndexMap::new();
        for (place, (call, file)) in cases.iter().filter_map(|case| call_of(case)).enumerate() {
            calls.entry(call).or_default().push((place, file));
        }
        let taken = self.work.each(stage, &Vec::from_iter(calls), |(call, wanted)| {
            let generator = &self.generators[&*call.generator];
            let ran = jury::run(&self.work.engine.sandbox, generator, &call.args, "")?;
            let take = |&(place, file)| Ok((place, take(cases[place], ran.generated(file)?)?));
            wanted.iter().map(take).collect::<Result<Vec<(usize, R)>>>()
        })?;
        let mut taken = Vec::from_iter(taken.into_iter().flatten());
        taken.sort_by_key(|(place, _)| *place);
        Ok(taken.into_iter().map(|(_, result)| result).collect())
    }
}
