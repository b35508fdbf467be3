//! `judge stress`: hunts for an input on which a source fails, and shrinks it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Common;
use super::destination::Destination;
use super::output::print;
use super::problem_flags::ProblemFlags;
use super::source_flags::SourceFlags;
use crate::cache::{Cache, Key};
use crate::error::{Error, Exit, Result, refuse};
use crate::formats;
use crate::model::Validator;
use crate::problem::Draft;
use crate::report;
use crate::spelling::Words;
use crate::tools::stress::{self, Budget, Generator, Stress};
use crate::units::{parse_time, parse_time_limit};

/// Hunt for an input on which a source fails, and shrink it
#[derive(clap::Args)]
#[command(
    override_usage = "judge stress [OPTIONS] <ID> <SOURCE>
       judge stress [OPTIONS] <SOURCE> --reference <FILE> --generator <FILE>",
    after_help = "\
Examples:
  judge stress joc14 a.cpp
  judge stress joc14 a.cpp --generator gen.py --seconds 60 --save small.in
  judge stress a.cpp --reference slow.py --generator gen.py --validator valid.py
  judge stress a.cpp --reference slow.py --generator gen.py --generator-args \"{seed} 50\"
  judge stress joc14 a.cpp --debug --flags \"-DLOCAL\"

Exit codes: 0 nothing found; 1 found; 2 a program does not compile, or the generator or the
reference fails; 3 the checker or the judge failed"
)]
pub struct Options {
    /// The problem; with --reference and --generator it may be left out
    id: String,
    /// The source to test, or a folder that is one program
    source: Option<PathBuf>,
    /// A solution that is right, however slow [default: the problem's]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that prints an input for the seed in its argument [default: the problem's]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// The generator's arguments, where {seed} stands for each seed in turn
    #[arg(long, value_name = "WORDS", default_value = stress::SEED, allow_hyphen_values = true)]
    generator_args: Words,
    /// A program that exits with 0 on a valid input, which shrinking needs; may be repeated [default: the problem's]
    #[arg(long = "validator", value_name = "FILE")]
    validators: Vec<PathBuf>,
    /// How long to hunt
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_time_limit)]
    seconds: Duration,
    /// The longest to spend on shrinking; 0 leaves the input as generated
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_time)]
    shrink_seconds: Duration,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    changes: ProblemFlags,
    #[command(flatten)]
    reading: SourceFlags,
}

pub fn stress(options: &Options, common: &Common) -> Result<Exit> {
    let draft = options.problem()?;
    let mut generator = Generator::choose(&draft.problem, options.generator.as_deref())?;
    generator.args = options.generator_args.0.clone();
    let path = options.source.as_deref().unwrap_or(Path::new(&options.id));
    let budget = Budget { hunting: options.seconds, shrinking: options.shrink_seconds };
    let source = (&options.reading.reader(), path);
    let work = common.work()?;
    let mut stress = stress::stress(&work, draft, source, generator, budget)?;
    let saved =
        options.save.as_ref().map_or(Ok(()), |path| save(&work.engine.cache, &mut stress, path));
    // What was found is shown even if it could not be saved.
    print(common, &stress, |out| report::stress::write(out, &stress))?;
    saved.map(|()| Exit::of(false, stress.found.is_some()))
}

/// Writes the failing input, if one was found. An input can bear no mark of who wrote it, so the cache
/// remembers which ones a later hunt may replace.
fn save(cache: &Cache, stress: &mut Stress, path: &Path) -> Result<()> {
    let (Some(find), shown) = (&stress.found, path.to_string_lossy()) else { return Ok(()) };
    let place = std::path::absolute(path).unwrap_or_default();
    let record = |content: Key| Key::of(&("saved input", place.as_os_str(), content));
    let new = Key::of_bytes(&find.input);
    let is_own = |file: &File| {
        Key::of_file(file).is_ok_and(|old| old == new || cache.load::<()>(record(old)).is_some())
    };
    Destination::of(path)
        .and_then(|place| place.tried(is_own)?.write(|out| out.write_all(&find.input)))
        .map_err(|cause| Error::Usage(format!("cannot write {shown}: {cause}")))?;
    cache.store(record(new), &());
    stress.saved = Some(shown.into_owned());
    Ok(())
}

impl Options {
    /// The problem that was named, or else a blank one, as the flags change it.
    fn problem(&self) -> Result<Draft> {
        let mut draft = match (&self.source, &self.reference, &self.generator) {
            (Some(_), ..) => formats::target(&self.id)?,
            (None, Some(_), Some(_)) => formats::blank(&self.id)?,
            (None, ..) => refuse!(
                "give a problem and a source, as in `judge stress ID SOURCE`, or else `judge stress SOURCE --reference FILE --generator FILE`"
            ),
        };
        draft.problem.require_programs("stress")?;
        self.changes.apply(&mut draft)?;
        let setter = &mut draft.problem.setter;
        setter.reference = self.reference.clone().or(setter.reference.take());
        if !self.validators.is_empty() {
            setter.validators = self.validators.iter().cloned().map(Validator::plain).collect();
        }
        draft.problem.require_reference()?;
        Ok(draft)
    }
}
