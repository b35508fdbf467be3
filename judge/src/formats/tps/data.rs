//! gen/data: the commands that make a task's tests, in test sets and subtasks that include each other.

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::IndexMap;

use crate::error::{Context, Error, Result, refuse};
use crate::file::PathText;
use crate::formats::reader::{MAX_CASES, PackageReader};
use crate::model::{GeneratorOutput, Recipe};

const MAX_SETS: usize = 1000;

#[derive(Default)]
pub struct Data {
    /// The name of each, and the words of its command.
    tests: Vec<(String, Vec<String>)>,
    sets: IndexMap<String, Set>,
}

struct Set {
    is_subtask: bool,
    /// What the names of its own tests start with.
    prefix: String,
    own_count: usize,
    tests: BTreeSet<usize>,
}

/// `place` names the text in errors.
pub fn parse(text: &str, place: &str, is_output_only: bool) -> Result<Data> {
    let mut data = Data::default();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if !line.is_empty() && !line.starts_with('#') {
            data.add_line(line).at(format_args!("{place}:{number}"))?;
        }
    }
    for ((name, _), number) in data.tests.iter_mut().zip(1..).filter(|_| is_output_only) {
        *name = format!("{number:02}");
    }
    Ok(data)
}

impl Data {
    fn add_line(&mut self, line: &str) -> Result<()> {
        let words = shell_words::split(line).map_err(|why| Error::Usage(why.to_string()))?;
        if self.tests.len() == MAX_CASES || self.sets.len() == MAX_SETS {
            refuse!("a task may have {MAX_CASES} tests in {MAX_SETS} sets");
        }
        let Some((command, args)) = words.split_first() else { return Ok(()) };
        match (&**command, args) {
            ("@subtask" | "@testset", [name, ..]) => {
                let is_subtask = command == "@subtask";
                let prefix =
                    if is_subtask { self.subtasks().count().to_string() } else { name.clone() };
                if name.contains('/') || self.sets.contains_key(name) {
                    refuse!("`{name}` is defined twice, or holds a `/`");
                } else if self.sets.values().any(|set| set.prefix == prefix) {
                    refuse!(
                        "the tests of `{name}` would have the names of others, such as {prefix}-01"
                    );
                }
                let set = Set { is_subtask, prefix, own_count: 0, tests: BTreeSet::new() };
                self.sets.insert(name.clone(), set);
            }
            ("@include", names) => {
                for name in names {
                    let Some(included) = self.sets.get(name).map(|set| set.tests.clone()) else {
                        refuse!("no test set named `{name}` comes before this line");
                    };
                    self.current()?.tests.extend(included);
                }
            }
            _ if command.starts_with('@') => refuse!("`{line}` is no command of gen/data"),
            _ => {
                let (index, set) = (self.tests.len(), self.current()?);
                set.tests.insert(index);
                set.own_count += 1;
                let name = format!("{}-{:02}", set.prefix, set.own_count);
                self.tests.push((name, words));
            }
        }
        Ok(())
    }

    fn current(&mut self) -> Result<&mut Set> {
        let last = self.sets.last_mut().map(|(_, set)| set);
        last.ok_or_else(|| Error::Usage("no @subtask or @testset has begun".into()))
    }

    pub fn subtasks(&self) -> impl Iterator<Item = &String> {
        self.sets.iter().filter(|(_, set)| set.is_subtask).map(|(name, _)| name)
    }

    /// A subtask's tests, as indexes into the cases that `add_cases` adds.
    pub fn tests_of(&self, subtask: &str) -> Vec<usize> {
        self.sets.get(subtask).iter().flat_map(|set| &set.tests).copied().collect()
    }

    pub fn add_cases(&self, reader: &mut PackageReader) -> Result<()> {
        for (name, words) in &self.tests {
            let recipe = match (&*words[0], &words[1..]) {
                (command @ ("manual" | "copy"), [file]) => {
                    let file =
                        Path::new(if command == "copy" { "gen" } else { "gen/manual" }).join(file);
                    Recipe::Copied(reader.file(file, format_args!("the test {name}"))?)
                }
                (command, args) => {
                    let name = Path::new(command).stem();
                    let generator = match reader.program_named(&["gen"], &[command, &name])? {
                        Some(generator) => generator,
                        None => reader.file(format!("gen/{command}.cpp"), "a generator")?,
                    };
                    reader.generated(&generator, args.to_vec(), GeneratorOutput::Printed)?
                }
            };
            let files =
                ["in", "out"].map(|ending| reader.root.join(format!("tests/{name}.{ending}")));
            // An answer in tests/ may be that of an earlier input.
            reader.add_case(name.clone(), files, Some(recipe)).has_answer = false;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tests_by_their_set_and_follows_includes() {
        let text = "@testset big\ngen 9\n\n@subtask samples\nmanual a.in\n# gen 0\n@subtask full\ngen 1\n@include big samples\ngen 2";
        let data = parse(text, "data", false).unwrap();
        let names: Vec<&str> = data.tests.iter().map(|(name, _)| &**name).collect();
        assert_eq!(names, ["big-01", "0-01", "1-01", "1-02"]);
        assert_eq!((data.tests_of("samples"), data.tests_of("full")), (vec![1], vec![0, 1, 2, 3]));
    }
}
