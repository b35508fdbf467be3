//! Makes the test data that a package leaves to its generators and its main solution. It is kept
//! in the cache, and copied to a temporary folder for as long as the problem is in use.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use super::{PreparedProblem, Work};
use crate::build::Program;
use crate::cache::Key;
use crate::error::{Context, Error, Result, refuse};
use crate::execute::jury;
use crate::file::{read_at_most, rewound};
use crate::formats::LoadedProblem;
use crate::formats::pending::{GeneratorCall, Origin, Pending};
use crate::model::{Case, Problem, Task, Verdict};
use crate::units::{GIB, MIB};

const MAX_LISTING_BYTES: u64 = 16 * MIB;

/// An input that one run of a generator gives: the file that it writes, if it does not print it,
/// and where the input goes.
type Wanted<'a> = (Option<&'a str>, &'a Path);

impl Work {
    /// Gives the problem its cases, if it takes a program to list them.
    pub fn list_cases(&self, problem: &mut LoadedProblem) -> Result<()> {
        let Some(listing) = problem.pending.listing.take() else { return Ok(()) };
        let text = self.job(|| {
            let program = self.generator(problem, &listing.program)?;
            let key = Key::of(&("listing", program.key));
            if let Some(text) = self.made_before(key) {
                return Ok(text);
            }
            let printed = jury::generate(&self.sandbox, &program, &[])?.map_err(Error::Problem)?;
            let Some(text) = read_at_most(&printed, MAX_LISTING_BYTES)? else {
                refuse!(Problem: "{} prints too long a list of tests", listing.program.display());
            };
            self.cache.store_bytes(key, &text[..]);
            Ok(text)
        });
        text.and_then(|text| (listing.add_cases)(&String::from_utf8_lossy(&text), problem))
            .and_then(|()| problem.require_cases())
            .map_err(|error| problem.copies.blamed(error))
    }

    /// Makes what the problem's cases still lack, and does nothing the second time.
    pub fn make_test_data(&self, problem: &mut LoadedProblem) -> Result<()> {
        self.list_cases(problem)?;
        let pending = std::mem::take(&mut problem.pending);
        self.make_files(problem, &pending)
            .and_then(|()| self.find_full_marks(problem, &pending))
            .map_err(|error| problem.copies.blamed(error))
    }

    fn make_files(&self, problem: &mut LoadedProblem, pending: &Pending) -> Result<()> {
        let makes_answers = pending.answering.is_some() && problem.uses_answers();
        let lacks = |case: &Case| !case.has_input || (makes_answers && !case.has_answer);
        if (pending.inputs.is_empty() && !makes_answers) || !problem.cases.iter().any(lacks) {
            return Ok(());
        }
        let package = problem.package.clone().unwrap_or_default();
        let folder = StandIn { copy: problem.copies.fresh_root(&package)?, package };
        self.make_inputs(problem, pending, &folder)?;
        let task = pending.answering.clone().filter(|_| makes_answers);
        task.map_or(Ok(()), |task| self.make_answers(problem, task, &folder))
    }

    fn make_inputs(
        &self,
        problem: &mut LoadedProblem,
        pending: &Pending,
        folder: &StandIn,
    ) -> Result<()> {
        for case in problem.cases.iter_mut().filter(|case| pending.inputs.contains_key(&case.name))
        {
            (case.input, case.has_input) = (folder.place_of(&case.input)?, true);
        }
        let (mut copied, mut calls) = (Vec::new(), IndexMap::<&GeneratorCall, Vec<Wanted>>::new());
        for case in &problem.cases {
            match pending.inputs.get(&case.name) {
                Some(Origin::File(original)) => copied.push((original, &case.input)),
                Some(Origin::Generated(call, file)) => {
                    calls.entry(call).or_default().push((file.as_deref(), &case.input))
                }
                None => {}
            }
        }
        self.each("", &copied, |(original, input)| {
            write_input(pending, File::open(original).reading(original)?, input)
        })?;
        let sources: IndexSet<&Path> = calls.keys().map(|call| &*call.generator).collect();
        let sources = Vec::from_iter(sources);
        let programs =
            self.each("compiling generators", &sources, |path| self.generator(problem, path))?;
        let programs: HashMap<&Path, _> = sources.iter().copied().zip(programs).collect();
        self.each("generating tests", &Vec::from_iter(calls), |(call, wanted)| {
            self.generate(pending, &programs[&*call.generator], &call.args, wanted)
        })?;
        Ok(())
    }

    fn generator(&self, problem: &LoadedProblem, path: &Path) -> Result<std::sync::Arc<Program>> {
        self.builder.build_jury(path, problem, "generator")
    }

    /// Runs the generator once, unless the cache has all that is wanted of it.
    fn generate(
        &self,
        pending: &Pending,
        program: &Program,
        args: &[String],
        wanted: &[Wanted],
    ) -> Result<()> {
        let key = |file: Option<&str>| Key::of(&("generated input", program.key, args, file));
        let mut lacking = Vec::new();
        for &(file, input) in wanted {
            match self.made_before(key(file)) {
                Some(made) => write_input(pending, &made[..], input)?,
                None => lacking.push((file, input)),
            }
        }
        if lacking.is_empty() {
            return Ok(());
        }
        let ran = jury::run_generator(&self.sandbox, program, args)?;
        let (workspace, printed) = ran.map_err(Error::Problem)?;
        for (file, input) in lacking {
            let written = file.map(|name| workspace.take(name)).transpose()?;
            let Some(made) = written.as_ref().map_or(Some(&printed), Option::as_ref) else {
                let why = format!("wrote no file `{}`", file.unwrap_or_default());
                return Err(Error::Problem(jury::generator_fault(program, args, &why)));
            };
            if file.is_none() {
                jury::require_printed(program, args, made)?.map_err(Error::Problem)?;
            }
            self.cache.store_bytes(key(file), rewound(made)?);
            write_input(pending, rewound(made)?, input)?;
        }
        Ok(())
    }

    fn make_answers(
        &self,
        problem: &mut LoadedProblem,
        task: Task,
        folder: &StandIn,
    ) -> Result<()> {
        let cases: Vec<&Case> = problem.cases.iter().filter(|case| !case.has_answer).collect();
        if cases.is_empty() {
            return Ok(());
        }
        // An answer must not depend on this machine's speed, nor on a limit given as a flag.
        let mut lenient = problem.clone();
        lenient.time_limit = Problem::LONGEST_DERIVED.max(problem.time_limit * 2);
        lenient.memory_limit = problem.memory_limit.max(2 * GIB);
        (lenient.output_limit, lenient.task) = (GIB, task);
        let prepared = self.job(|| PreparedProblem::new(self, lenient))?;
        let reference = self.job(|| prepared.build_reference())?;
        let jury = prepared.jury_keys();
        let maker = Key::of(&("made answer", reference.key, jury, &prepared.problem.task));
        self.each("making answers", &cases, |case| {
            let (open, answer) = (case.open()?, folder.place_of(&case.answer)?);
            let key = Key::of(&(maker, self.digest(&open.input, &case.input)?));
            let writing = format_args!("write {}", answer.display());
            if let Some(made) = self.made_before(key) {
                return std::fs::write(&answer, made).trying_to(writing);
            }
            let made = prepared.answer(&reference, &open)?.map_err(|failed| {
                let (path, verdict) = (reference.path.display(), failed.verdict);
                let why = format!(
                    "{path}, which is to make the answers, gets {verdict} on case {}: {}",
                    case.name,
                    failed.with_stderr()
                );
                if verdict == Verdict::JE { Error::Judge(why) } else { Error::Problem(why) }
            })?;
            self.cache.store_bytes(key, File::open(&made).trying_to("read an answer")?);
            made.persist(&answer).trying_to(writing)
        })?;
        for case in problem.cases.iter_mut().filter(|case| !case.has_answer) {
            (case.answer, case.has_answer) = (folder.place_of(&case.answer)?, true);
        }
        Ok(())
    }

    pub(super) fn made_before(&self, key: Key) -> Option<Vec<u8>> {
        self.settings.reuse.then(|| self.cache.load_bytes(key)).flatten()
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

fn write_input(pending: &Pending, content: impl Read, input: &Path) -> Result<()> {
    let write = || {
        let mut from = BufReader::new(pending.header.chain(content).chain(&pending.footer[..]));
        let mut to = BufWriter::new(File::create_new(input)?);
        match pending.has_unix_lines {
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
