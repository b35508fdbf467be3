//! Digests what a sharded run is to judge, so that `merge` can tell a shard of another run, and
//! each submission, so that a watch can tell what an edit affects. Only content
//! counts: shards may differ in machine, checkout path and toolchain.

use std::sync::Arc;

use serde::Serialize;

use super::{Plan, Submission, Work};
use crate::cache::Key;
use crate::error::{Result, refuse};
use crate::formats::LoadedProblem;
use crate::language::{Author, Source};
use crate::model::{PlanSummary, Problem};

impl Work {
    /// `None` unless the run is a shard.
    pub fn plan_summary(
        &self,
        submissions: &[Submission],
        plan: Plan,
    ) -> Result<Option<PlanSummary>> {
        if plan.shard.is_none() {
            return Ok(None);
        }
        let mut parts = Vec::new();
        for alike in submissions.chunk_by(|one, next| Arc::ptr_eq(&one.problem, &next.problem)) {
            let solutions = alike.iter().map(solution).collect::<Result<Vec<Key>>>()?;
            let problem = &alike[0].problem.problem;
            if problem.score_tree.as_ref().is_some_and(|tree| tree.program.is_some()) {
                refuse!(
                    "{} has a custom grader, which needs every case's result, and `judge merge` runs no program; judge it without --shard",
                    problem.id
                );
            }
            parts.push((rules(problem)?, cases(self, problem)?, solutions));
        }
        Ok(Some(PlanSummary { digest: digest(&parts).to_string(), fail_fast: plan.fail_fast }))
    }

    /// For each submission, a key that changes with anything that its result depends on.
    pub fn fingerprints(&self, submissions: &[Submission]) -> Result<Vec<Key>> {
        let mut keys = Vec::new();
        for alike in submissions.chunk_by(|one, next| Arc::ptr_eq(&one.problem, &next.problem)) {
            let (prepared, problem) = (&alike[0].problem, &alike[0].problem.problem);
            let jury = prepared.jury_keys();
            let inputs: Vec<_> =
                problem.cases.iter().map(|case| problem.shown(&case.input)).collect();
            let shared = (rules(problem)?, cases(self, problem)?, problem.margin_rule);
            let shared = digest(&(&problem.id, inputs, jury, shared));
            for submission in alike {
                let language = (submission.read)().ok().map(|source| source.language);
                let commands = language.as_ref().map(|language| &language.commands);
                keys.push(digest(&(shared, &submission.label, commands, solution(submission)?)));
            }
        }
        Ok(keys)
    }
}

fn digest(value: &impl Serialize) -> Key {
    Key::of_bytes(&serde_json::to_vec(value).expect("a plan holds no paths"))
}

fn solution(submission: &Submission) -> Result<Key> {
    let (problem, source) = (&submission.problem.problem, (submission.read)().ok());
    // As it will be compiled, with whatever the problem adds to it.
    let admitted = source.as_ref().map(|source| problem.admit(source)).transpose()?;
    let program =
        admitted.iter().flatten().next().map(|source| {
            (source.key(), &source.language.name, problem.limits_for(&source.language))
        });
    Ok(digest(&(submission.label.rsplit('/').next(), program, &submission.expectation)))
}

fn rules(problem: &LoadedProblem) -> Result<Key> {
    let checker = problem.task.checker().and_then(|checker| checker.source.as_ref());
    let partner = problem.task.partner().map(|(partner, _)| &partner.source);
    let reviewer = problem.submission_rules.source_checker.as_ref().map(|own| &own.source);
    let sources = checker.into_iter().chain(partner).chain(reviewer).map(|path| {
        Source::read(path, &problem.languages, None, Author::Setter).map(|source| source.key())
    });
    Ok(digest(&(
        (problem.time_limit, problem.memory_limit, problem.output_limit),
        (&problem.task, sources.collect::<Result<Vec<Key>>>()?),
        (&problem.groups, &problem.score_tree, problem.ranking),
    )))
}

fn cases(work: &Work, problem: &Problem) -> Result<Vec<Key>> {
    work.each("reading cases", &problem.cases, |case| {
        let open = case.open()?;
        let answer = open.answer.map(|file| work.digest(&file, &case.answer)).transpose()?;
        let input = work.digest(&open.input, &case.input)?;
        Ok(digest(&(
            &case.name,
            input,
            answer,
            case.options.as_deref(),
            work.digests_of_files(case)?,
        )))
    })
}
