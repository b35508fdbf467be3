//! The tests of a testset: those that the package holds, and those that its generators are to make.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::xml::Element;
use crate::error::{Context, Result, refuse};
use crate::file::{length, start_of};
use crate::formats::pending::{GeneratorCall, Origin};
use crate::formats::reader::{self, MAX_CASES, Reader};
use crate::model::Case;

/// What scoring needs to know of a case. They come in the order of the problem's cases.
pub struct Test<'a> {
    pub name: String,
    pub group: Option<&'a str>,
    pub points: f64,
    /// It says 0 points. In a package that does not score, a test says none.
    pub is_unpaid: bool,
}

pub fn add_cases<'a>(
    reader: &mut Reader,
    top: Element<'a>,
    testset: Element<'a>,
) -> Result<Vec<Test<'a>>> {
    let listed = testset.all("tests/test");
    let count = testset.first("test-count");
    if let Some(count) = count.filter(|count| count.text().parse() != Ok(listed.len())) {
        let (said, found) = (count.text(), listed.len());
        return Err(count.fault(format!("the count of tests is {said}, but {found} are listed")));
    }
    if listed.len() > MAX_CASES {
        return Err(testset.fault(format!("a package may have {MAX_CASES} tests")));
    }
    let inputs = Pattern::of(testset.child("input-path-pattern")?)?;
    let answers = Pattern::of(testset.child("answer-path-pattern")?)?;
    reader.problem.cases_folder =
        reader.path(inputs.path(1))?.parent().unwrap_or(&reader.root).to_owned();
    reader.pending().has_unix_lines = true;
    let mut generators = Generators { top, found: HashMap::new() };
    let mut tests = Vec::new();
    for (test, number) in listed.into_iter().zip(1..) {
        let name = inputs.number(number);
        let (input, answer) =
            (reader.path(inputs.path(number))?, reader.path(answers.path(number))?);
        let origin = match test.get("cmd") {
            _ if input.is_file() => has_windows_lines(&input)?.then(|| Origin::File(input.clone())),
            Some(command) => Some(generators.origin(reader, test, command)?),
            None => refuse!("test {number} is missing: there is no file {}", input.display()),
        };
        let mut case = match origin {
            Some(origin) => reader.pending().case(name.clone(), origin, input, answer),
            None => Case { answer, ..Case::new(name.clone(), input, None) },
        };
        (case.has_answer, case.is_sample) = (case.answer.is_file(), test.is("sample", "true"));
        let group = test.get("group");
        if let Some(group) = group {
            case.options_mut().validator_args = vec!["--group".into(), group.into()];
        }
        reader.problem.cases.push(case);
        let said = points_of(test)?;
        tests.push(Test { name, group, points: said.unwrap_or(0.0), is_unpaid: said == Some(0.0) });
    }
    Ok(tests)
}

pub fn points_of(element: Element) -> Result<Option<f64>> {
    let parse = |text| {
        reader::points(text)
            .ok_or_else(|| element.fault(format!("`{text}` is no number of points")))
    };
    element.get("points").map(parse).transpose()
}

/// Packages that were built for Windows have them, and testlib's validators refuse them here.
fn has_windows_lines(path: &Path) -> Result<bool> {
    let (file, mut end) = (File::open(path).reading(path)?, [0; 2]);
    file.read_at(&mut end, length(&file)?.saturating_sub(2)).reading(path)?;
    Ok(end == *b"\r\n" || memchr::memmem::find(&start_of(&file, 64 * 1024), b"\r\n").is_some())
}

struct Generators<'a> {
    top: Element<'a>,
    found: HashMap<String, PathBuf>,
}

impl Generators<'_> {
    fn origin(&mut self, reader: &mut Reader, test: Element, command: &str) -> Result<Origin> {
        let mut args = shell_words::split(command).map_err(|why| test.fault(why))?;
        if args.is_empty() || args.iter().any(|word| ["|", "<", ">"].contains(&&**word)) {
            return Err(test.fault(format!("`{command}` is not one generator with its arguments")));
        }
        let name = args.remove(0);
        if !self.found.contains_key(&name) {
            let is_named = |executable: &Element| {
                let path = executable.first("source").and_then(|source| source.get("path"));
                path.map(Path::new).is_some_and(|path| {
                    [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()))
                })
            };
            let executable =
                self.top.all("files/executables/executable").into_iter().find(is_named);
            let executable = executable
                .ok_or_else(|| test.fault(format!("no executable of the package is `{name}`")))?;
            self.found.insert(name.clone(), super::required(reader, executable, "generator")?);
        }
        let file = test.get("from-file");
        if file.is_some_and(|file| Path::new(file).file_name() != Some(file.as_ref())) {
            return Err(test.fault("`from-file` must be a plain file name, with no folder"));
        }
        let call = GeneratorCall { generator: self.found[&name].clone(), args };
        Ok(Origin::Generated(call, file.map(str::to_owned)))
    }
}

/// A path with a test's number in it, such as `tests/%02d.a`.
struct Pattern<'a> {
    before: &'a str,
    width: usize,
    after: &'a str,
}

impl<'a> Pattern<'a> {
    fn of(element: Element<'a>) -> Result<Self> {
        Self::parse(element.text()).ok_or_else(|| {
            element.fault(format!("`{}` is no pattern such as `tests/%02d`", element.text()))
        })
    }

    fn parse(text: &'a str) -> Option<Self> {
        let (before, rest) = text.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
        (!after.contains('/')).then_some(Self { before, width, after })
    }

    fn number(&self, number: usize) -> String {
        format!("{number:0width$}", width = self.width)
    }

    fn path(&self, number: usize) -> String {
        format!("{}{}{}", self.before, self.number(number), self.after)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_width_is_the_least_number_of_digits() {
        let path = |pattern, number| Pattern::parse(pattern).map(|pattern| pattern.path(number));
        assert_eq!(path("tests/%02d.a", 7).unwrap(), "tests/07.a");
        assert_eq!(path("tests/%02d", 406).unwrap(), "tests/406");
        assert_eq!(path("%d.in", 7).unwrap(), "7.in");
        for wrong in ["tests/01", "tests/%s", "%99999999d"] {
            assert_eq!(path(wrong, 1), None);
        }
    }
}
