//! The tests of a testset: those that the package holds, and those that its generators are to make.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::xml::Element;
use crate::error::{Context, Result, refuse};
use crate::file::{holds, length, start_of};
use crate::formats::reader::{self, MAX_CASES, PackageReader};
use crate::model::{GeneratorOutput, Recipe, ValidatorRun};

/// What scoring needs to know of a case. They come in the order of the problem's cases.
pub struct Test<'a> {
    pub name: String,
    pub group: Option<&'a str>,
    pub points: f64,
    /// It has `points="0"`. In a package that does not score, tests have no `points` at all.
    pub is_unpaid: bool,
}

pub fn add_cases<'a>(
    reader: &mut PackageReader,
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
    reader.problem.setter.input_framing.has_unix_lines = true;
    let mut tests = Vec::new();
    for (test, number) in listed.into_iter().zip(1..) {
        let name = inputs.number(number);
        let (input, answer) =
            (reader.path(inputs.path(number))?, reader.path(answers.path(number))?);
        let recipe = match test.get("cmd") {
            _ if input.is_file() => {
                has_windows_lines(&input)?.then(|| Recipe::Copied(input.clone()))
            }
            Some(command) => Some(recipe(reader, top, test, command)?),
            None => refuse!("test {number} is missing: there is no file {}", input.display()),
        };
        let (case, group) =
            (reader.add_case(name.clone(), [input, answer], recipe), test.get("group"));
        case.is_sample = test.is("sample", "true");
        case.input_runs = group.map(|group| {
            let args = [validator_args(testset), vec!["--group".into(), group.into()]].concat();
            vec![ValidatorRun { validator: None, group: None, args }]
        });
        let said = points_of(test)?;
        tests.push(Test { name, group, points: said.unwrap_or(0.0), is_unpaid: said == Some(0.0) });
    }
    Ok(tests)
}

pub fn validator_args(testset: Element) -> Vec<String> {
    vec!["--testset".into(), testset.get("name").unwrap_or("tests").into()]
}

pub fn points_of(element: Element) -> Result<Option<f64>> {
    let parse = |text| {
        reader::points(text)
            .ok_or_else(|| element.fault(format!("`{text}` is no number of points")))
    };
    element.get("points").map(parse).transpose()
}

/// Packages that were built for Windows have CRLF, which testlib's validators refuse on Linux.
fn has_windows_lines(path: &Path) -> Result<bool> {
    let (file, mut end) = (File::open(path).reading(path)?, [0; 2]);
    file.read_at(&mut end, length(&file)?.saturating_sub(2)).reading(path)?;
    Ok(end == *b"\r\n" || holds(&start_of(&file, 64 * 1024), b"\r\n"))
}

/// `command` is a generator's name with its arguments.
fn recipe(
    reader: &mut PackageReader,
    top: Element,
    test: Element,
    command: &str,
) -> Result<Recipe> {
    let mut args = shell_words::split(command).map_err(|why| test.fault(why))?;
    if args.is_empty() || args.iter().any(|word| ["|", "<", ">"].contains(&&**word)) {
        return Err(test.fault(format!("`{command}` is not one generator with its arguments")));
    }
    let name = args.remove(0);
    let is_named = |executable: &Element| {
        let path = executable.first("source").and_then(|source| source.get("path")).map(Path::new);
        path.is_some_and(|path| [path.file_stem(), path.file_name()].contains(&Some(name.as_ref())))
    };
    let executable = (top.all("files/executables/executable").into_iter().find(is_named))
        .ok_or_else(|| test.fault(format!("no executable of the package is `{name}`")))?;
    let (generator, file) = (executable.source(reader, "generator")?, test.get("from-file"));
    if file.is_some_and(|file| Path::new(file).file_name() != Some(file.as_ref())) {
        return Err(test.fault("`from-file` must be a plain file name, with no folder"));
    }
    let output = file.map_or(GeneratorOutput::Printed, |name| GeneratorOutput::File(name.into()));
    reader.generated(&generator, args, output)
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
