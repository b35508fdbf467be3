//! Completes a draft: makes the test data that a package leaves to its generators and its main
//! solution. The data is kept in the cache, and copied to a temporary folder while it is in use.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::{InputMaker, PreparedProblem, Work};
use crate::cache::Key;
use crate::error::{Context, Error, Result, refuse};
use crate::execute::jury;
use crate::file::{read_at_most, rewound};
use crate::formats::Draft;
use crate::model::{Case, Framing, Recipe, Task, Verdict};
use crate::parallel::each_file;
use crate::problem::Problem;
use crate::units::{GIB, MIB};

const MAX_LISTING_BYTES: u64 = 16 * MIB;

impl Work {
    /// The problem with every file made and every limit known.
    pub fn complete(&self, mut draft: Draft) -> Result<Problem> {
        self.list_cases(&mut draft)?;
        self.derive_time_limit(&mut draft)?;
        let Draft { mut problem, pending } = draft;
        let made = self.make_files(&mut problem, pending.answering);
        let made = made.and_then(|()| self.find_full_marks(&mut problem));
        made.map_err(|error| problem.copies.blamed(error)).map(|()| problem)
    }

    /// Gives the draft its cases, if it takes a program to list them.
    pub fn list_cases(&self, draft: &mut Draft) -> Result<()> {
        let Some(lister) = draft.pending.case_lister.take() else { return Ok(()) };
        let (engine, problem) = (&self.engine, &draft.problem);
        let text = self.job(|| {
            let program = engine.builder.build_jury(&lister.program, problem, "generator")?;
            let key = Key::of(&("listing", program.key));
            if let Some(text) = engine.made_before(key) {
                return Ok(text);
            }
            let printed = jury::run(&engine.sandbox, &program, &[], "")?.generated(None)?;
            let Some(text) = read_at_most(&printed.map_err(Error::Problem)?, MAX_LISTING_BYTES)?
            else {
                refuse!(Problem: "{} prints too long a list of tests", lister.program.display());
            };
            engine.cache.store_bytes(key, &text[..]);
            Ok(text)
        });
        let listed = text
            .and_then(|text| (lister.add_cases)(&String::from_utf8_lossy(&text), problem.clone()));
        draft.problem = listed.map_err(|error| problem.copies.blamed(error))?;
        Ok(())
    }

    fn make_files(&self, problem: &mut Problem, answering: Option<Task>) -> Result<()> {
        let lacks_answers =
            problem.uses_answers() && problem.cases.iter().any(|case| !case.has_answer);
        let answering = answering.filter(|_| lacks_answers);
        // The inputs of a problem that `regen` can write are left to that command.
        let lacks_inputs = problem.setter.fixed_answers.is_some()
            && problem.cases.iter().any(|case| !case.has_input);
        if !lacks_inputs && answering.is_none() {
            return Ok(());
        }
        let package = problem.package.clone().unwrap_or_default();
        let folder = StandIn { copy: problem.copies.fresh_root(&package)?, package };
        for case in problem.cases.iter_mut().filter(|case| case.recipe.is_some()) {
            (case.input, case.has_input) = (folder.place_of(&case.input)?, true);
        }
        self.make_inputs(problem)?;
        answering.map_or(Ok(()), |task| self.make_answers(problem, task, &folder))
    }

    fn make_inputs(&self, problem: &Problem) -> Result<()> {
        let (maker, framing) = (InputMaker::new(self, problem)?, &problem.setter.input_framing);
        let lacking = each_file(&problem.cases, |case| {
            match case.recipe.as_deref() {
                Some(Recipe::Copied(file)) => {
                    write_input(framing, File::open(file).reading(file)?, case)?
                }
                Some(Recipe::Generated(..)) => {
                    match self.engine.made_before(maker.recipe(case).1) {
                        Some(made) => write_input(framing, &made[..], case)?,
                        None => return Ok(Some(case)),
                    }
                }
                None => {}
            }
            Ok(None)
        })?;
        let lacking = Vec::from_iter(lacking.into_iter().flatten());
        maker.each("generating tests", &lacking, |case, made| {
            let made = made.map_err(Error::Problem)?;
            self.engine.cache.store_bytes(maker.recipe(case).1, &made);
            write_input(framing, rewound(&made)?, case)
        })?;
        Ok(())
    }

    fn make_answers(&self, problem: &mut Problem, task: Task, folder: &StandIn) -> Result<()> {
        // An answer must not depend on this machine's speed, nor on a limit given as a flag.
        let lenient = Problem {
            time_limit: Problem::LONGEST_DERIVED.max(problem.time_limit * 2),
            memory_limit: problem.memory_limit.max(2 * GIB),
            output_limit: GIB,
            task,
            ..problem.clone()
        };
        let (engine, prepared) =
            (&self.engine, self.job(|| PreparedProblem::new(&self.engine, lenient))?);
        let reference = self.job(|| prepared.build_reference())?;
        let maker =
            Key::of(&("made answer", reference.key, prepared.jury_keys(), &prepared.problem.task));
        let cases: Vec<&Case> = problem.cases.iter().filter(|case| !case.has_answer).collect();
        self.each("making answers", &cases, |case| {
            let (open, answer) = (case.open()?, folder.place_of(&case.answer)?);
            let key = Key::of(&(maker, engine.digest(&open.input, &case.input)?));
            let writing = format_args!("write {}", answer.display());
            if let Some(made) = engine.made_before(key) {
                return std::fs::write(&answer, made).trying_to(writing);
            }
            let made = prepared.executor.answer(&reference, &open)?.map_err(|failed| {
                let (path, verdict) = (reference.path.display(), failed.verdict);
                let (name, why) = (&case.name, failed.with_stderr());
                let why = format!(
                    "{path}, which is to make the answers, gets {verdict} on case {name}: {why}"
                );
                if verdict == Verdict::JE { Error::Judge(why) } else { Error::Problem(why) }
            })?;
            engine.cache.store_bytes(key, File::open(&made).trying_to("read an answer")?);
            made.persist(&answer).trying_to(writing)
        })?;
        for case in problem.cases.iter_mut().filter(|case| !case.has_answer) {
            (case.answer, case.has_answer) = (folder.place_of(&case.answer)?, true);
        }
        Ok(())
    }
}

/// A temporary folder that holds what is made, at the paths that it would have in the package.
struct StandIn {
    package: PathBuf,
    copy: PathBuf,
}

impl StandIn {
    fn place_of(&self, file: &Path) -> Result<PathBuf> {
        let own = file.strip_prefix(&self.package).reading(file)?;
        if own.iter().any(|part| part == "..") {
            refuse!("{} is to be made, so its path may not hold `..`", file.display());
        }
        let place = self.copy.join(own);
        std::fs::create_dir_all(place.with_file_name(""))
            .trying_to(format_args!("make the folder of {}", place.display()))?;
        Ok(place)
    }
}

fn write_input(framing: &Framing, content: impl Read, Case { input, .. }: &Case) -> Result<()> {
    let write = || {
        let mut from = BufReader::new(framing.header.chain(content).chain(&framing.footer[..]));
        let mut to = BufWriter::new(File::create_new(input)?);
        match framing.has_unix_lines {
            true => copy_with_unix_lines(&mut from, &mut to)?,
            false => _ = std::io::copy(&mut from, &mut to)?,
        }
        to.flush()
    };
    write().trying_to(format_args!("write {}", input.display()))
}

fn copy_with_unix_lines(from: &mut impl BufRead, to: &mut impl Write) -> std::io::Result<()> {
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
