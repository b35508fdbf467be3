//! Tries a program on the inputs of the seeds 1, 2, 3… and shrinks the first that it fails on.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::case_maker::{CaseMaker, NewCase, Unfit};
use super::search::{Search, first_find};
use super::shrink::{self, shrink};
use crate::build::Program;
use crate::cache::Key;
use crate::engine::{PreparedProblem, Work};
use crate::error::{Context, Error, Result, refuse};
use crate::execute::jury;
use crate::file::rewound;
use crate::model::{CaseResult, GeneratorOutput, Limits, Verdict};
use crate::problem::Problem;
use crate::units::{MIB, show_size};

const SEEDS_PER_JOB: u64 = 32;
/// Stands for the seed in the generator's arguments.
pub const SEED: &str = "{seed}";

pub struct Generator {
    pub path: PathBuf,
    pub args: Vec<String>,
}

pub struct Hunter<'a> {
    work: &'a Work,
    case_maker: CaseMaker<'a>,
    generator: Arc<Program>,
    generator_args: Vec<String>,
    first_input: OnceLock<(u64, Key)>,
    has_repeated: AtomicBool,
    has_varied: AtomicBool,
}

#[derive(Clone, Copy)]
pub struct Budget {
    pub hunting: Duration,
    pub shrinking: Duration,
}

/// An input on which the reference passes and the program does not.
#[derive(Serialize)]
pub struct Find {
    pub seed: u64,
    #[serde(serialize_with = "as_short_text")]
    pub input: Vec<u8>,
    pub input_bytes: usize,
    pub generated_bytes: usize,
    /// Why shrinking was left out or cut short.
    pub note: Option<String>,
    pub result: CaseResult,
    #[serde(skip)]
    pub case: NewCase,
}

/// What ends a hunt, unless it is a TLE that does not happen again. With no case, the result is the
/// reference's.
type Stop = (Option<NewCase>, CaseResult);

impl Generator {
    /// The one that is given, or else the problem's, with the seed as its argument.
    pub fn choose(problem: &Problem, given: Option<&Path>) -> Result<Self> {
        match given.or(problem.setter.generator.as_deref()) {
            Some(path) => Ok(Self { path: path.to_owned(), args: vec![SEED.into()] }),
            None => refuse!(
                "{} has no generator; give `--generator FILE`, a program that prints an input for the seed in its argument",
                problem.id
            ),
        }
    }
}

impl<'a> Hunter<'a> {
    pub fn new(
        work: &'a Work,
        prepared: &'a PreparedProblem,
        generator: Generator,
    ) -> Result<Self> {
        let Generator { path, args } = generator;
        Ok(Self {
            work,
            generator: work.engine.builder.build_jury(&path, &prepared.problem, "generator")?,
            generator_args: args,
            case_maker: CaseMaker::new(work, prepared)?,
            first_input: OnceLock::new(),
            has_repeated: AtomicBool::new(false),
            has_varied: AtomicBool::new(false),
        })
    }

    /// How many seeds passed, and the failure on the next. `doing` names the stage.
    pub fn hunt(
        &self,
        program: &Program,
        budget: Budget,
        doing: &str,
    ) -> Result<(u64, Option<Find>)> {
        let work = self.work;
        let (start, mut passed, mut seconds_shown) = (Instant::now(), 0, 0);
        let deadline = start + budget.hunting;
        let progress = work.stage(doing, budget.hunting.as_secs() as usize);
        while passed == 0 || Instant::now() < deadline {
            let seeds: Vec<u64> =
                (passed + 1..=passed + SEEDS_PER_JOB * work.engine.settings.jobs as u64).collect();
            let search = first_find(work, &seeds, deadline, |&seed| self.try_seed(program, seed))?;
            passed += search.passed as u64;
            if let Some(stop) = search.found {
                let seed = passed + 1;
                if let Some((case, result)) = self.confirm(program, seed, stop)? {
                    drop(progress);
                    let find = self.shrunk(program, seed, case, result, budget.shrinking)?;
                    return Ok((passed, Some(find)));
                }
                passed = seed;
            }
            while seconds_shown < start.elapsed().min(budget.hunting).as_secs() {
                seconds_shown += 1;
                progress.advance(1);
            }
        }
        Ok((passed, None))
    }

    /// A generator that ignores its argument makes a hunt look thorough when it was not.
    pub fn warning(&self) -> Option<String> {
        let cure = match self.generator_args.iter().any(|arg| arg.contains(SEED)) {
            true => format!("seed {} from its argument", self.generator.path.display()),
            false => format!("put {SEED} in --generator-args"),
        };
        (self.has_repeated.load(Ordering::Relaxed) && !self.has_varied.load(Ordering::Relaxed))
            .then(|| format!("every seed gave the same input; {cure}"))
    }

    fn try_seed(&self, program: &Program, seed: u64) -> Result<Option<Stop>> {
        let prepared = self.case_maker.prepared;
        let fill = |arg: &String| arg.replace(SEED, &seed.to_string());
        let args: Vec<String> = self.generator_args.iter().map(fill).collect();
        let (sandbox, time) = (&self.work.engine.sandbox, Limits::JURY_TIME);
        let made = jury::run(sandbox, &self.generator, &args, "", time, &Default::default())?
            .generated(&GeneratorOutput::Printed)?;
        let input = made.map_err(Error::Problem)?.input;
        self.note_variety(seed, &input).trying_to("read a generated input")?;
        let new = match self.case_maker.admit(&format!("seed {seed}"), rewound(&input)?)? {
            Ok(new) => new,
            Err(Unfit::Reference(result)) => return Ok(Some((None, *result))),
            Err(Unfit::Invalid(why)) => refuse!(Problem:
                "the generator {} made an invalid input for seed {seed}: {why}\nmend the generator, or the validator if it is wrong",
                self.generator.path.display()
            ),
        };
        let result = prepared.executor.trial(program, &new.case.open()?).judge()?;
        Ok((result.verdict != Verdict::AC).then_some((Some(new), result)))
    }

    fn note_variety(&self, seed: u64, input: &std::fs::File) -> io::Result<()> {
        if !self.has_varied.load(Ordering::Relaxed) {
            let key = Key::of_file(input)?;
            let (first_seed, first_key) = *self.first_input.get_or_init(|| (seed, key));
            self.has_varied.fetch_or(key != first_key, Ordering::Relaxed);
            self.has_repeated.fetch_or(seed != first_seed, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Lets through only a failure that is the program's own.
    fn confirm(
        &self,
        program: &Program,
        seed: u64,
        stop: Stop,
    ) -> Result<Option<(NewCase, CaseResult)>> {
        let again = || self.work.second_run(|| self.try_seed(program, seed));
        let Some((case, result)) = (if stop.1.is_close_call { again()? } else { Some(stop) })
        else {
            return Ok(None);
        };
        let path = if case.is_some() { program } else { &self.case_maker.reference }.path.display();
        let said = result.with_stderr();
        match (case, result.verdict) {
            (_, Verdict::JE) => refuse!(Judge: "{path} could not be judged on seed {seed}: {said}"),
            (Some(case), _) => Ok(Some((case, result))),
            (None, verdict) => refuse!(Problem:
                "the reference {path} gets {verdict} on seed {seed}: {said}\nmend the reference, or the generator if its input is not valid"
            ),
        }
    }

    fn shrunk(
        &self,
        program: &Program,
        seed: u64,
        case: NewCase,
        result: CaseResult,
        time: Duration,
    ) -> Result<Find> {
        let prepared = self.case_maker.prepared;
        let input = std::fs::read(&case.case.input).trying_to("read a generated input")?;
        let size = input.len();
        let mut find = Find {
            seed,
            input,
            input_bytes: size,
            generated_bytes: size,
            note: None,
            result,
            case,
        };
        find.note = if prepared.problem.setter.validators.is_empty() {
            Some(
                "not shrunk: with no validator, a smaller input might break the statement's rules; give one with `judge stress --validator FILE`"
                    .into(),
            )
        } else if size as u64 > shrink::MAX_BYTES {
            Some(format!("not shrunk: it is larger than {}", show_size(shrink::MAX_BYTES)))
        } else if time.is_zero() {
            Some("not shrunk, as asked".into())
        } else {
            self.shrink(program, &mut find, time)?
        };
        Ok(find)
    }

    /// Returns why the input may not be the smallest that the steps can reach.
    fn shrink(&self, program: &Program, find: &mut Find, time: Duration) -> Result<Option<String>> {
        let (prepared, verdict) = (self.case_maker.prepared, find.result.verdict);
        let name = &find.result.name;
        let fails_alike = |input: &[u8]| -> Result<_> {
            let Ok(new) = self.case_maker.admit(name, input)? else { return Ok(None) };
            let result = prepared.executor.trial(program, &new.case.open()?).judge()?;
            // Shrunk to the very limit, a slow run would fail only now and then.
            Ok((result.verdict == verdict && !result.is_close_call).then_some((new, result)))
        };
        let (deadline, mut is_late, mut smallest) = (Instant::now() + time, false, None);
        // A validator may well crash on a mangled input, which refuses it like any other way.
        let attempt = |input: &Vec<u8>| Ok(fails_alike(input).unwrap_or(None));
        let batch = (2 * self.work.engine.settings.jobs).min(32);
        let input = shrink(find.input.clone(), batch, |inputs| {
            let search = (Instant::now() < deadline)
                .then(|| first_find(self.work, inputs, deadline, attempt));
            let Search { passed, found } =
                search.transpose()?.unwrap_or(Search { passed: 0, found: None });
            is_late = found.is_none() && passed < inputs.len();
            smallest = found.or(smallest.take());
            Ok((!is_late).then_some(passed))
        })?;
        if let Some((case, result)) = smallest {
            (find.input_bytes, find.input, find.case, find.result) =
                (input.len(), input, case, result);
        }
        Ok(is_late.then(|| "shrinking ran out of time".into()))
    }
}

/// JSON gets the whole input or none of it.
fn as_short_text<S: serde::Serializer>(input: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    str::from_utf8(input).ok().filter(|text| text.len() as u64 <= MIB).serialize(serializer)
}
