//! A problem's kind of task, and the files that it adds to submissions and to the setter's programs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::resolve::Resolver;
use super::schema::InteractorTable;
use crate::checker::text::json;
use crate::error::Result;
use crate::file::{PathText, read_limited, without_mark};
use crate::language::MAX_SOURCE_BYTES;
use crate::model::{
    CheckerSpec, Communication, Function, Interactive, JuryProgram, OutputOnly, Protocol, Suite,
    Task, UnitTests, is_identifier,
};
use crate::problem::Problem;
use crate::spelling::OneOrMany;

const OF_PROGRAMS: &[&str] = &["interactor", "graders", "drivers", "output_only"];
const OF_CASES: &[&str] = &["function", "checker", "cases", "validator", "generator", "generate"];

impl Resolver<'_> {
    /// Where input comes from, where output goes, and who rules on it.
    pub(super) fn set_task(&self, problem: &mut Problem) -> Result<()> {
        let table = self.table;
        if !table.tests.is_empty() {
            problem.task = Task::UnitTests(self.unit_tests(problem)?);
        } else if let Some(name) = &table.function {
            self.require_absent(OF_PROGRAMS, "a problem with `function`")?;
            let function = Function::named(name, CheckerSpec::of(json::KIND.name));
            problem.task = Task::Function(function.map_err(|why| self.fault(&["function"], why))?);
        } else if table.output_only {
            let runs_nothing = "an output-only problem runs no submission, so it";
            self.require_absent(&OF_PROGRAMS[..3], runs_nothing)?;
            problem.task = Task::OutputOnly(OutputOnly { checker: CheckerSpec::of("lines") });
        } else if let Some(interactor) = &table.interactor {
            problem.task = self.dialogue(interactor)?;
        }
        if let Some(checker) = table.checker.clone() {
            problem.task.set_checker(self.checker(&checker.into())?);
        }
        self.require_args_that_testlib_takes(problem)?;
        let files = problem.set_files(table.input_file.as_deref(), table.output_file.as_deref());
        let set = files.and_then(|()| problem.set_passes(table.passes.unwrap_or(1)));
        set.map_err(|(key, why)| self.fault(&[key], why))
    }

    fn require_absent(&self, keys: &[&str], subject: &str) -> Result<()> {
        let table = self.table;
        let given = [
            ("interactor", table.interactor.is_some()),
            ("output_only", table.output_only),
            ("graders", !table.graders.is_empty()),
            ("drivers", !table.drivers.is_empty()),
            ("function", table.function.is_some()),
            ("checker", table.checker.is_some()),
            ("cases", table.cases.is_some()),
            ("validator", table.validator.is_some()),
            ("generator", table.generator.is_some()),
            ("generate", !table.generate.is_empty()),
        ];
        let mut listed = given.into_iter().filter(|(key, _)| keys.contains(key));
        listed.try_for_each(|(key, is_given)| {
            self.require(!is_given, &[key], format!("{subject} takes no `{key}`"))
        })
    }

    /// Files that are to lie side by side.
    fn neighbours(&self, paths: &OneOrMany<String>, keys: &[&str]) -> Result<Vec<PathBuf>> {
        let mut files: Vec<PathBuf> = Vec::new();
        for path in paths.as_slice() {
            let file = self.existing(path, keys)?;
            self.require(file.is_file(), keys, format!("`{path}` is a folder; list its files"))?;
            let why = format!("`{path}` has the name of another file, and all go in one folder");
            self.require(files.iter().all(|other| other.name() != file.name()), keys, why)?;
            files.push(file);
        }
        Ok(files)
    }

    fn unit_tests(&self, problem: &mut Problem) -> Result<UnitTests> {
        self.require_absent(OF_PROGRAMS, "a problem with `tests`")?;
        self.require_absent(OF_CASES, "a problem with `tests`")?;
        let module = self.table.solution_name.clone().unwrap_or("solution".into());
        let why = "tests import this name, so it has only letters, digits and `_`";
        self.require(is_identifier(&module), &["solution_name"], why)?;
        let mut suites = BTreeMap::new();
        for (language, paths) in &self.table.tests {
            let keys = ["tests", language];
            let paths = self.neighbours(paths, &keys)?;
            let main = paths.first().ok_or_else(|| self.fault(&keys, "name the file of tests"))?;
            let mut suite = Suite { main: main.name().into(), files: BTreeMap::new() };
            for file in &paths {
                let text = read_limited(file, MAX_SOURCE_BYTES, "file of tests")?;
                suite.files.insert(file.name().into(), without_mark(&text).to_vec());
                // No submission may be able to read it.
                problem.cases_folder = file.with_file_name(".");
            }
            suites.insert(language.clone(), suite);
        }
        Ok(UnitTests { module, suites })
    }

    fn dialogue(&self, table: &InteractorTable) -> Result<Task> {
        let program = JuryProgram {
            protocol: table.kind,
            max_points: self.max_points("interactor", table.max_points)?,
            source: self.existing(&table.source, &["interactor", "source"])?,
            args: table.args.clone().unwrap_or_default().0,
        };
        if table.kind != Protocol::Cms {
            for (key, is_given) in
                [("processes", table.processes.is_some()), ("streams", table.streams.is_some())]
            {
                let why =
                    format!("only a manager takes `{key}`; remove it, or write kind = \"cms\"");
                self.require(!is_given, &["interactor", key], why)?;
            }
            return Ok(Task::Interactive(Interactive::with(program)));
        }
        let (processes, most) = (table.processes.unwrap_or(1), Communication::MOST_PROCESSES);
        let why = format!("`processes` is from 1 to {most}");
        self.require((1..=most).contains(&processes), &["interactor", "processes"], why)?;
        let why = "a cms manager gives the score itself, so there is nothing for a checker to read";
        self.require(self.table.checker.is_none(), &["checker"], why)?;
        let (manager, streams) = (program, table.streams.unwrap_or_default());
        Ok(Task::Communication(Communication { manager, processes, streams, checker: None }))
    }

    pub(super) fn set_added_files(&self, problem: &mut Problem) -> Result<()> {
        let table = self.table;
        for folder in table.include.iter().flat_map(OneOrMany::as_slice) {
            let path = self.existing(folder, &["include"])?;
            let why = format!("`{folder}` is a file; name the folder that holds it");
            self.require(path.is_dir(), &["include"], why)?;
            problem.include.push(path);
        }
        let Problem { submission_rules: rules, languages, .. } = problem;
        let language = |keys: &[&str; 2]| {
            languages.named(keys[1]).map_err(|error| self.fault(keys, error.to_string()))
        };
        for (name, path) in &table.drivers {
            let keys = ["drivers", name];
            language(&keys)?;
            rules.drivers.insert(name.clone(), self.existing(path, &keys)?);
        }
        for (name, paths) in &table.graders {
            let keys = ["graders", name];
            let (endings, files) = (&language(&keys)?.extensions, self.neighbours(paths, &keys)?);
            if files.first().is_none_or(|first| !endings.contains(&first.ending().into())) {
                let source = format!("a source such as grader.{}", endings[0]);
                let why = format!("the first file starts the program, so it must be {source}");
                return Err(self.fault(&keys, why));
            }
            rules.graders.insert(name.clone(), files);
        }
        if let Some(name) = &table.solution_name {
            let keys = ["solution_name"];
            let why = "this name is for `graders` or `tests`, and there are none";
            self.require(!rules.graders.is_empty() || !table.tests.is_empty(), &keys, why)?;
            let is_plain = |sign: char| sign.is_ascii_alphanumeric() || "_-".contains(sign);
            self.require(
                (1..=100).contains(&name.len())
                    && !name.starts_with('-')
                    && name.chars().all(is_plain),
                &keys,
                "give a name of letters, digits and `_`, with no folder and no ending",
            )?;
            rules.solution_name = Some(name.clone());
        }
        Ok(())
    }
}
