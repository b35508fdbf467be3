//! Completes a draft: makes the test data that a package leaves to its generators and its main
//! solution. The data is kept in the cache, and copied to a temporary folder while it is in use.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;

use super::input_maker::call_of;
use super::made_answers::solution_for;
use super::{InputMaker, Work};
use crate::build::must_compile;
use crate::cache::Key;
use crate::error::{Context, Error, Result, refuse};
use crate::execute::jury::{self, Generated};
use crate::file::{put, read_at_most, rewound};
use crate::language::Source;
use crate::model::{Answerer, Case, Framing, GeneratorOutput, Limits, Recipe};
use crate::parallel::each_file;
use crate::problem::{Draft, ListingRun, Pending, Problem};
use crate::sandbox::memory_file;
use crate::units::MIB;

const MAX_LISTING_BYTES: u64 = 16 * MIB;

impl Work {
    /// The problem with every file made and every limit known.
    pub fn complete(&self, mut draft: Draft) -> Result<Problem> {
        draft.require_known_checker()?;
        self.list_cases(&mut draft)?;
        self.derive_time_limit(&mut draft)?;
        self.make_files(&mut draft).map_err(|error| match error {
            Error::Submission(why) => Error::Problem(why),
            other => other,
        })?;
        let mut problem = draft.problem;
        self.find_full_marks(&mut problem).map_err(|error| problem.copies.blamed(error))?;
        Ok(problem)
    }

    /// Gives the draft its cases, if it takes a program to list them.
    pub fn list_cases(&self, draft: &mut Draft) -> Result<()> {
        let Some(lister) = draft.pending.case_lister.take() else { return Ok(()) };
        let (engine, problem) = (&self.engine, &draft.problem);
        let list = |ListingRun { source, args, files, failure }: &ListingRun| {
            let key = Key::of(&("listing", engine.builder.key(source)?, args, files));
            if let Some(text) = engine.made_before(key) {
                return Ok((None, text));
            }
            let program = must_compile(engine.builder.build(source)?, "program", &source.path)?;
            let ran = jury::run(&engine.sandbox, &program, args, "", Limits::JURY_TIME, files)?;
            if let Some(why) = &ran.failure {
                refuse!("{failure}: the listing {why}{}", ran.said);
            }
            match read_at_most(&ran.printed, MAX_LISTING_BYTES)? {
                Some(text) => Ok((Some(key), text)),
                None => refuse!("{failure}: the list is too long"),
            }
        };
        let listed = self.each("", &lister.runs, list).and_then(|printed| {
            let texts = printed.iter().map(|(_, text)| String::from_utf8_lossy(text).into_owned());
            let listed = (lister.add_cases)(&Vec::from_iter(texts), problem.clone())?;
            for (key, text) in &printed {
                key.inspect(|key| engine.cache.store_bytes(*key, &text[..]));
            }
            Ok(listed)
        });
        draft.problem = listed.map_err(|error| problem.copies.blamed(error))?;
        Ok(())
    }

    /// Makes the files that a package's cases lack, in the folder `pending.made_in`. Where one of the
    /// setter's programs fails or makes the wrong thing, the error is `Error::Submission`.
    pub fn make_files(&self, Draft { problem, pending }: &mut Draft) -> Result<()> {
        let judged = problem.cases.len();
        problem.cases.append(&mut pending.other_cases);
        let made = self.make_lacking(problem, pending);
        pending.other_cases = problem.cases.split_off(judged);
        let folder = pending.made_in.clone().unwrap_or_default();
        let reviewed =
            made.and_then(|()| pending.review.as_ref().map_or(Ok(()), |own| own(problem, &folder)));
        reviewed.map_err(|error| problem.copies.blamed(error))
    }

    fn make_lacking(&self, problem: &mut Problem, pending: &mut Pending) -> Result<()> {
        // The inputs of problems.toml are left to `regen`.
        let Some(package) = problem.package.clone() else { return Ok(()) };
        let answering = pending.answering.clone().filter(|_| problem.uses_answers());
        let lacks_answer = |case: &Case| match case.answerer {
            Answerer::Reference | Answerer::Solution(_) => !case.has_answer && answering.is_some(),
            Answerer::Generator | Answerer::Empty => !case.has_answer,
            Answerer::Nobody => false,
        };
        if !problem.cases.iter().any(|case| !case.has_input || lacks_answer(case)) {
            return Ok(());
        }
        let copy =
            pending.made_in.take().map_or_else(|| problem.copies.fresh_root(&package), Ok)?;
        let folder = StandIn { package, copy: pending.made_in.insert(copy) };
        for case in &mut problem.cases {
            if !case.has_input {
                case.input = folder.place_of(&case.input)?;
            }
            if lacks_answer(case) {
                case.answer = folder.place_of(&case.answer)?;
            }
        }
        self.make_inputs(problem, pending.is_for_setter)?;
        for case in &mut problem.cases {
            case.has_input = true;
            let is_lacking = lacks_answer(case);
            case.has_answer |= is_lacking && case.answer.exists();
            match case.answerer {
                _ if case.has_answer => {}
                Answerer::Empty => write_new(&case.answer, |_| Ok(()))?,
                Answerer::Generator => refuse!(Submission:
                    "case {}: nothing gives it an answer; write one out, or name a solution", case.name
                ),
                _ => {}
            }
        }
        answering.clone().map_or(Ok(()), |task| self.make_answers(problem, task))?;
        problem.cases.iter_mut().for_each(|case| case.has_answer |= lacks_answer(case));
        Ok(())
    }

    fn make_inputs(&self, problem: &Problem, is_for_setter: bool) -> Result<()> {
        let (engine, framing, mut seen) =
            (&self.engine, &problem.setter.input_framing, HashSet::new());
        // A generator may write the answer too. Cases that link to one another have one input.
        let is_wanted = |case: &&Case| {
            let may_answer = matches!(call_of(case), Some((_, GeneratorOutput::Files { .. })));
            (!case.has_input || may_answer && !case.has_answer) && seen.insert(case.input.clone())
        };
        let cases: Vec<&Case> = problem.cases.iter().filter(is_wanted).collect();
        let maker = InputMaker::new(self, problem, cases.iter().copied())?;
        let write_other = |case: &Case, ending: &str, mut content: &mut dyn Read| {
            write_new(&case.input.with_extension(ending), |to| io::copy(&mut content, to).map(drop))
        };
        let lacking = each_file(&cases, |&case| {
            if let Some(Recipe::Copied(file)) = case.recipe.as_deref() {
                let content = File::open(file).reading(file)?;
                return write_new(&case.input, |to| write_framed(framing, content, to))
                    .map(|()| None);
            }
            let key = maker.key(case);
            let part =
                |ending: String| Some((engine.made_before(Key::of(&(key, &ending)))?, ending));
            let endings: Option<Vec<String>> = engine.cache.load(Key::of(&(key, "endings")));
            let others: Option<Vec<_>> =
                endings.and_then(|all| all.into_iter().map(part).collect());
            let Some((input, others)) = engine.made_before(key).zip(others) else {
                return Ok(Some(case));
            };
            write_new(&case.input, |to| write_framed(framing, &input[..], to))?;
            others
                .iter()
                .try_for_each(|(content, ending)| write_other(case, ending, &mut &content[..]))?;
            Ok(None)
        })?;
        let lacking = Vec::from_iter(lacking.into_iter().flatten());
        if !lacking.is_empty() {
            self.compile_ahead(problem, &lacking, is_for_setter)?;
        }
        maker.each("generating tests", &lacking, |case, made| {
            let (Generated { input, others }, key) = (made?, maker.key(case));
            for (ending, file) in &others {
                engine.cache.store_bytes(Key::of(&(key, ending)), file);
                write_other(case, ending, &mut rewound(file)?)?;
            }
            let endings = Vec::from_iter(others.iter().map(|(ending, _)| *ending));
            engine.cache.store(Key::of(&(key, "endings")), &endings);
            engine.cache.store_bytes(key, &input);
            let input = rewound(&input)?;
            write_new(&case.input, |to| write_framed(framing, input, to))
        })?;
        Ok(())
    }

    /// Keeps every core at work by compiling all that the later stages need at once. They then find it
    /// in the cache, and report whatever is wrong with it.
    fn compile_ahead(&self, problem: &Problem, cases: &[&Case], is_for_setter: bool) -> Result<()> {
        let setter = &problem.setter;
        let validators =
            setter.validators.iter().chain(&setter.answer_validators).filter(|_| is_for_setter);
        let jury = problem
            .jury_sources()
            .chain(validators.map(|validator| &validator.source))
            .chain(cases.iter().filter_map(|case| Some(&call_of(case)?.0.generator)));
        let solutions = cases.iter().filter_map(|case| solution_for(problem, case).ok()?);
        let programs: IndexSet<(&PathBuf, bool)> =
            jury.map(|path| (path, false)).chain(solutions.map(|path| (path, true))).collect();
        self.each("compiling", &Vec::from_iter(programs), |&(path, is_solution)| {
            let admitted = |own: Source| Some(problem.admit(&own).ok()?.ok()?.into_owned());
            let source = match is_solution {
                true => problem.solution(path).ok().and_then(admitted),
                false => problem.setters_source(path).ok(),
            };
            Ok(source.is_some_and(|source| self.engine.builder.build(&source).is_ok()))
        })
        .map(drop)
    }

    /// Generates these cases' inputs again, at least `pause` after they were made.
    pub fn require_repeatable(
        &self,
        problem: &Problem,
        cases: &[&Case],
        pause: Duration,
    ) -> Result<()> {
        let mut seen = HashSet::new();
        // What a package writes out or copies replaces what its generator makes.
        let is_own = |case: &&Case| !case.input.is_symlink() && seen.insert(case.input.clone());
        let maker = InputMaker::new(self, problem, cases.iter().copied().filter(is_own))?;
        let age = |case: &&Case| case.input.metadata().ok()?.modified().ok()?.elapsed().ok();
        let youngest = maker.cases.iter().map(|case| age(case).unwrap_or_default()).min();
        std::thread::sleep(pause.saturating_sub(youngest.unwrap_or(pause)));
        let repeated = maker.each("generating again", &maker.cases, |case, made| {
            let (made, mut again) = (made?, memory_file()?);
            write_framed(&problem.setter.input_framing, &made.input, &mut again)
                .trying_to("keep an input")?;
            maker.require_same(case, &case.input, &again)
        });
        repeated.map(drop).map_err(|error| problem.copies.blamed(error))
    }
}

/// A temporary folder that holds what is made, at the paths that it would have in the package.
struct StandIn<'a> {
    package: PathBuf,
    copy: &'a Path,
}

impl StandIn<'_> {
    fn place_of(&self, file: &Path) -> Result<PathBuf> {
        let own =
            file.strip_prefix(self.copy).or(file.strip_prefix(&self.package)).reading(file)?;
        if own.iter().any(|part| part == "..") {
            refuse!("{} is to be made, so its path may not hold `..`", file.display());
        }
        let place = self.copy.join(own);
        put(&place, |_| Ok(())).map(|()| place)
    }
}

/// A file that is there already stays: the package has put it in place of the generator's.
fn write_new(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    match File::create_new(path) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        file => file.and_then(|mut file| write(&mut file)).writing(path),
    }
}

fn write_framed(framing: &Framing, content: impl Read, to: &mut File) -> io::Result<()> {
    let mut from = BufReader::new(framing.header.chain(content).chain(&framing.footer[..]));
    let mut to = BufWriter::new(to);
    match framing.has_unix_lines {
        true => copy_with_unix_lines(&mut from, &mut to)?,
        false => _ = io::copy(&mut from, &mut to)?,
    }
    to.flush()
}

fn copy_with_unix_lines(from: &mut impl BufRead, to: &mut impl Write) -> io::Result<()> {
    let mut piece = Vec::new();
    while from.read_until(b'\r', &mut piece)? > 0 {
        if from.fill_buf()?.starts_with(b"\n") {
            piece.pop();
        }
        to.write_all(&piece)?;
        piece.clear();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_only_the_returns_that_end_a_line() {
        for room in [1, 2, 64] {
            let mut from = BufReader::with_capacity(room, &b"a\r\n\r\nb\rc\n\r"[..]);
            let mut to = Vec::new();
            copy_with_unix_lines(&mut from, &mut to).unwrap();
            assert_eq!(to, b"a\n\nb\rc\n\r");
        }
    }
}
