//! `judge grade --person`: what is printed is for that person's eyes.

use std::io;
use std::path::Path;

use super::Options;
use crate::cli::Common;
use crate::cli::destination::Destination;
use crate::cli::output::{append_summary, print};
use crate::engine::{Engine, Work};
use crate::error::{Context, Error, Exit, Result};
use crate::report::github;
use crate::report::grade::person;
use crate::tools::grade::{Gradebook, Grading};

/// The bar of progress would name the cases, and an error of the problem's may quote one.
pub fn judge<'a>(grading: &'a Grading, common: &Common) -> Result<Gradebook<'a>> {
    let work = Work::new(&Engine::open(common.settings())?, |_| {}, Default::default());
    grading.judge(&work).map_err(without_secrets)
}

pub fn without_secrets(error: Error) -> Error {
    let words = "the problem is at fault, and not your work; `judge check` tells the teacher why";
    match error {
        Error::Problem(_) => Error::Problem(words.into()),
        Error::Judge(_) => Error::Judge(words.into()),
        other => other,
    }
}

pub fn deliver(book: &Gradebook, options: &Options, common: &Common) -> Result<Exit> {
    let row = book.rows().next().expect("there is one person");
    let feedback = book.feedback(&row, options.reveal).trying_to("read a stored result")?;
    let shown = print(common, &person::json(&feedback), |out| person::write(out, &feedback));
    if github::is_here() {
        _ = person::annotate(&mut io::stderr(), &feedback);
    }
    append_summary(|| person::summary(&feedback));
    if let Some(path) = &options.gradescope {
        let written = results_file(path)?.write(|out| person::write_gradescope(out, &feedback));
        written.writing(path)?;
    }
    let has_passed = feedback.problems.iter().all(|problem| problem.is_passed());
    shown.map(|()| book.exit.max(if has_passed { Exit::Passed } else { Exit::Failed }))
}

pub fn results_file(path: &Path) -> Result<Destination> {
    let place = Destination::of(path).and_then(|place| place.tried(person::is_gradescope));
    place.at(format_args!("--gradescope: cannot write {}", path.display()))
}
