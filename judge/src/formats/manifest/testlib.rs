//! testlib takes a fourth argument for the name of a result file. Its verdict's words then go there,
//! and `_pc(0)`, which exits with 0, would pass for AC.

use std::path::Path;

use super::resolve::Resolver;
use crate::checker::external;
use crate::error::Result;
use crate::file::holds;
use crate::language::{Author, Languages, Source};
use crate::model::Protocol;
use crate::problem::Problem;

impl Resolver<'_> {
    pub(super) fn require_args_that_testlib_takes(&self, problem: &Problem) -> Result<()> {
        let checker = problem.task.checker().filter(|spec| spec.kind == external::TESTLIB.name);
        let checker = checker.and_then(|spec| Some(("checker", spec.source.as_ref()?, &spec.args)));
        let partner =
            problem.task.partner().filter(|(program, _)| program.protocol == Protocol::Testlib);
        let partner = partner.map(|(program, _)| ("interactor", &program.source, &program.args));
        checker.into_iter().chain(partner).try_for_each(|(key, source, args)| {
            let why = misread_argument(source, &problem.languages, args, key == "checker");
            why.map_or(Ok(()), |why| Err(self.fault(&[key, "args"], why)))
        })
    }
}

/// Why `args` cannot be given to this program. One that only follows testlib's protocol takes any.
fn misread_argument(
    source: &Path,
    languages: &Languages,
    args: &[String],
    is_checker: bool,
) -> Option<String> {
    let mut rest = args;
    while let ([flag, _, after @ ..], true) = (rest, is_checker)
        && ["--testset", "--group"].contains(&flag.as_str())
    {
        rest = after;
    }
    let word = rest.first()?;
    let source = Source::read(source, languages, None, Author::Setter).ok()?;
    let uses_testlib = source.files.values().any(|text| holds(text, b"testlib.h"));
    let allowed = if is_checker {
        "give only `--testset NAME` and `--group NAME`"
    } else {
        "give an interactor none"
    };
    uses_testlib.then(|| format!("testlib would take `{word}` for a result file, and keep its verdict from the judge; {allowed}"))
}
