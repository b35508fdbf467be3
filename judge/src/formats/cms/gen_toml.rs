//! task-maker's gen/gen.toml: samples, groups of tests, and subtasks that include them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Deserialize;
use toml::{Table, Value};

use super::plan::{Plan, Subtask, Test, ValidatorCall};
use crate::error::{Context, Result, refuse};
use crate::formats::reader::PackageReader;
use crate::spelling::OneOrMany;

pub const SCRIPT: &str = "gen/gen.toml";

/// Any other key is a constant, which `$NAME` stands for in arguments.
#[derive(Deserialize)]
struct Script {
    generator: Option<String>,
    validator: Option<String>,
    validator_args: Option<OneOrMany<String>>,
    samples: Samples,
    #[serde(default)]
    group: IndexMap<String, Group>,
    subtask: IndexMap<String, Group>,
    #[serde(flatten)]
    constants: Table,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a number, or `num` with `group_name` and `pattern`"
)]
enum Samples {
    Count(usize),
    Table { num: usize, group_name: Option<String>, pattern: Option<String> },
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "arguments, or `args` with `generator`, `group_name` and `repeat`"
)]
enum Entry {
    Args(OneOrMany<String>),
    Table {
        args: OneOrMany<String>,
        generator: Option<String>,
        group_name: Option<String>,
        repeat: Option<usize>,
    },
}

/// Only a subtask has the first three.
#[derive(Deserialize)]
struct Group {
    score: Option<f64>,
    validator: Option<String>,
    validator_args: Option<OneOrMany<String>>,
    repeat: Option<usize>,
    generator: Option<String>,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    copy: Vec<String>,
    #[serde(default)]
    testcases: Vec<Entry>,
    #[serde(flatten)]
    constants: Table,
}

/// A group's own tests, and the groups that it includes.
type Members = IndexMap<String, (Vec<usize>, Vec<String>)>;

/// `task` is the task's name, which its samples' files start with.
pub fn read(reader: &PackageReader, task: &str) -> Result<Plan> {
    let path = reader.file(SCRIPT, "the list of tests")?;
    let script: Script = toml::from_str(&reader.text(SCRIPT)?).at(path.display())?;
    let plan = script.plan(reader, task).at(path.display())?;
    Ok(Plan { script: Some(path), has_own_subtasks: true, ..plan })
}

impl Script {
    fn plan(&self, reader: &PackageReader, task: &str) -> Result<Plan> {
        let (mut plan, mut members) = (Plan::default(), Members::new());
        let (count, group, pattern) = match &self.samples {
            Samples::Count(count) => (*count, None, None),
            Samples::Table { num, group_name, pattern } => {
                (*num, group_name.clone(), pattern.clone())
            }
        };
        let pattern = pattern.unwrap_or(format!("statement/{task}.input$#.txt"));
        let samples = &mut members.entry(group.unwrap_or("samples".into())).or_default().0;
        for number in 0..count {
            samples.push(plan.push_test(Test::Copied(pattern.replace("$#", &number.to_string())))?);
        }
        plan.sample_count = count;
        for (name, group) in self.group.iter().chain(&self.subtask) {
            self.add_group(reader, &mut plan, &mut members, name, group).at(name)?;
        }
        for (name, subtask) in &self.subtask {
            plan.subtasks.push(self.subtask(reader, &members, name, subtask).at(name)?);
        }
        let used: BTreeSet<&usize> = plan.subtasks.iter().flat_map(|own| &own.tests).collect();
        let is_unused =
            |(_, (tests, _)): &(_, &(Vec<usize>, _))| tests.iter().any(|test| !used.contains(test));
        if let Some((name, _)) = members.iter().find(is_unused) {
            // task-maker refuses these too, but judging can do without.
            plan.skipped.push(format!("no subtask includes `{name}`, so its tests earn nothing"));
        }
        Ok(plan)
    }

    fn add_group(
        &self,
        reader: &PackageReader,
        plan: &mut Plan,
        members: &mut Members,
        name: &str,
        group: &Group,
    ) -> Result<()> {
        let (tests, includes) = members.entry(name.to_owned()).or_default();
        includes.extend(group.include.iter().cloned());
        for file in &group.copy {
            tests.push(plan.push_test(Test::Copied(file.clone()))?);
        }
        for entry in &group.testcases {
            let (args, generator, other_group, repeat) = match entry {
                Entry::Args(args) => (args, &None, &None, None),
                Entry::Table { args, generator, group_name, repeat } => {
                    (args, generator, group_name, *repeat)
                }
            };
            let generator =
                [generator, &group.generator, &self.generator].into_iter().flatten().next();
            let generator = program(reader, generator.map_or("generator", String::as_str))?;
            for _ in 0..repeat.or(group.repeat).unwrap_or(1) {
                let args = self.filled(args, group, &[("#", &plan.tests.len().to_string())])?;
                let test = plan.push_test(Test::Generated(generator.clone(), args))?;
                for name in [name].into_iter().chain(other_group.as_deref()) {
                    members.entry(name.to_owned()).or_default().0.push(test);
                }
            }
        }
        Ok(())
    }

    fn subtask(
        &self,
        reader: &PackageReader,
        members: &Members,
        name: &str,
        own: &Group,
    ) -> Result<Subtask> {
        let Some(points) = own.score.filter(|points| (0.0..=1e15).contains(points)) else {
            refuse!("a subtask needs a `score` from 0");
        };
        let (mut tests, mut seen, mut unread) = (BTreeSet::new(), BTreeSet::new(), vec![name]);
        while let Some(group) = unread.pop() {
            match members.get(group) {
                _ if !seen.insert(group) => {}
                Some((own, includes)) => {
                    tests.extend(own);
                    unread.extend(includes.iter().map(String::as_str));
                }
                None if group == "*" => unread.extend(members.keys().map(String::as_str)),
                None => refuse!("it includes `{group}`, which is no group"),
            }
        }
        let usual = OneOrMany::One("$FILENAME# $SUBTASK_NAME#".into());
        let args = own.validator_args.as_ref().or(self.validator_args.as_ref()).unwrap_or(&usual);
        let args = self.filled(args, own, &[("FILENAME#", "$INPUT"), ("SUBTASK_NAME#", name)])?;
        let validator = own.validator.as_ref().or(self.validator.as_ref());
        let program = program(reader, validator.map_or("validator", String::as_str))?;
        if let (Some(named), None) = (validator, &program) {
            refuse!("gen/ has no validator `{named}`");
        }
        let validator = program.map(|program| ValidatorCall::with_words(program, args));
        let (name, tests) = (Some(name.to_owned()), tests.into_iter().collect());
        Ok(Subtask { name, points, needs: Vec::new(), tests, validator })
    }

    fn filled(
        &self,
        args: &OneOrMany<String>,
        group: &Group,
        special: &[(&str, &str)],
    ) -> Result<Vec<String>> {
        let fill = |word: &str| {
            let Some(name) = word.strip_prefix('$') else { return Ok(word.to_owned()) };
            if let Some((_, value)) = special.iter().find(|(own, _)| *own == name) {
                return Ok(value.to_string());
            }
            match group.constants.get(name).or(self.constants.get(name)) {
                Some(Value::String(text)) => Ok(text.clone()),
                Some(Value::Float(number)) => Ok(number.to_string()),
                Some(value @ (Value::Integer(_) | Value::Boolean(_))) => Ok(value.to_string()),
                _ => refuse!("`{word}` is no constant with a text or a number"),
            }
        };
        match args {
            OneOrMany::One(text) => text.split_whitespace().map(fill).collect(),
            OneOrMany::Many(words) => words.iter().map(|word| fill(word)).collect(),
        }
    }
}

fn program(reader: &PackageReader, name: &str) -> Result<Option<PathBuf>> {
    reader.program_named(&["gen"], &[name])
}
