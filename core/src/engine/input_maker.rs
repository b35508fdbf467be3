//! Runs a problem's generators, for whoever needs the inputs: a package's are kept in the cache,
//! `regen` writes them to the folder of cases, and `check` compares them with what is there.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::Path;

use indexmap::IndexSet;

use super::Work;
use crate::cache::{Key, ResultCache};
use crate::error::{Context, Error, Result, refuse};
use crate::execute::jury::{self, Generated};
use crate::lists::grouped;
use crate::model::{Case, GeneratorCall, GeneratorOutput, Recipe};
use crate::parallel::each_file;
use crate::problem::Problem;

pub struct InputMaker<'a> {
    work: &'a Work,
    problem: &'a Problem,
    /// The generated cases among those that it was given. The methods take no others.
    pub cases: Vec<&'a Case>,
    /// Of each generator. None is compiled until it must run.
    keys: HashMap<&'a Path, Key>,
}

pub fn call_of(case: &Case) -> Option<(&GeneratorCall, &GeneratorOutput)> {
    let Recipe::Generated(call, output) = case.recipe.as_deref()? else { return None };
    Some((call, output))
}

fn generators<'a>(cases: &[&'a Case]) -> Vec<&'a Path> {
    let paths = cases.iter().filter_map(|case| Some(&*call_of(case)?.0.generator));
    Vec::from_iter(IndexSet::<&Path>::from_iter(paths))
}

impl<'a> InputMaker<'a> {
    pub fn new(
        work: &'a Work,
        problem: &'a Problem,
        cases: impl IntoIterator<Item = &'a Case>,
    ) -> Result<Self> {
        let cases: Vec<&Case> = cases.into_iter().filter(|case| call_of(case).is_some()).collect();
        let key = |path| Ok((path, work.engine.builder.key(&problem.setters_source(path)?)?));
        let keys = generators(&cases).into_iter().map(key).collect::<Result<_>>()?;
        Ok(Self { work, problem, cases, keys })
    }

    /// Changes with anything that decides the case's input.
    pub fn key(&self, case: &Case) -> Key {
        let (call, output) = call_of(case).expect("it is generated");
        Key::of(&("generated input", self.keys[&*call.generator], &call.args, call.seed, output))
    }

    /// The cases whose stored input does not have the digest that is `known` of their `key`.
    pub fn unconfirmed(&self, known: &ResultCache) -> Result<Vec<&'a Case>> {
        let unconfirmed = each_file(&self.cases, |&case| {
            let is_stored =
                |made: Key| self.work.engine.digests.at(&case.input).is_ok_and(|own| own == made);
            Ok((!known.get(self.key(case)).is_some_and(is_stored)).then_some(case))
        });
        Ok(unconfirmed?.into_iter().flatten().collect())
    }

    /// The digest of a case's input, if its generator made the same `again` as it did at `first`.
    pub fn require_same(&self, case: &Case, first: &Path, again: &File) -> Result<Key> {
        let digest = self.work.engine.digests.at(first)?;
        if Key::of_file(again).trying_to("read a generated input")? != digest {
            let (name, generator) =
                (&case.name, &call_of(case).expect("it is generated").0.generator);
            refuse!(Submission: "case {name}: the generator {} is not repeatable: the same arguments gave two different inputs; seed it from its arguments only", generator.display());
        }
        Ok(digest)
    }

    /// Gives `take` the new input of each case, or `Error::Submission` if its generator failed. A call
    /// that makes several inputs is run once. The results are in the order of `cases`.
    pub fn each<R: Send + Sync>(
        &self,
        stage: &str,
        cases: &[&Case],
        take: impl Fn(&Case, Result<Generated>) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let (engine, paths) = (&self.work.engine, generators(cases));
        let build = |path: &&Path| engine.builder.build_jury(path, self.problem, "generator");
        let programs = self.work.each("compiling generators", &paths, build)?;
        let programs: HashMap<_, _> = paths.into_iter().zip(programs).collect();
        let calls = cases.iter().filter_map(|case| call_of(case)).enumerate();
        let calls = grouped(calls.map(|(place, (call, output))| (call, (place, output))));
        let time = self.problem.setter.generator_time();
        let taken = self.work.each(stage, &Vec::from_iter(calls), |(call, wanted)| {
            let (generator, mut tries) = (&programs[&*call.generator], call.tries().peekable());
            loop {
                let args = tries.next().expect("there is one at least");
                let ran = jury::run(&engine.sandbox, generator, &args, "", time, &BTreeMap::new())?;
                if tries.peek().is_none() || ran.timed_out || ran.generated(wanted[0].1)?.is_ok() {
                    let take = |&(place, output): &(usize, _)| {
                        let failed =
                            |why| Error::Submission(format!("case {}: {why}", cases[place].name));
                        Ok((place, take(cases[place], ran.generated(output)?.map_err(failed))?))
                    };
                    return wanted.iter().map(take).collect::<Result<Vec<(usize, R)>>>();
                }
            }
        })?;
        let mut taken = Vec::from_iter(taken.into_iter().flatten());
        taken.sort_unstable_by_key(|(place, _)| *place);
        Ok(taken.into_iter().map(|(_, result)| result).collect())
    }
}
