//! The folders of data/: their cases, and the settings that say how each is validated and scored.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::layout::{Folder, Layout};
use super::package::{Content, Package, keys, plain_name};
use super::programs::{InputValidator, OutputValidator};
use crate::error::Result;
use crate::model::Scoring;

pub(super) struct Writer<'a, 'b> {
    pub package: &'a mut Package<'b>,
    pub layout: &'a Layout<'b>,
    pub output: &'a OutputValidator,
    pub inputs: &'a [InputValidator<'b>],
}

impl<'b> Writer<'_, 'b> {
    pub fn add_data(&mut self) -> Result<()> {
        if self.package.is_legacy() { self.add_legacy() } else { self.add_of_2025() }
    }

    fn add_of_2025(&mut self) -> Result<()> {
        let layout = self.layout;
        let Some(total) = layout.total else {
            return layout.folders().try_for_each(|folder| self.add_folder(folder, Map::new()));
        };
        layout.sample.iter().try_for_each(|sample| self.add_folder(sample, Map::new()))?;
        self.package.add_yaml("data/secret/test_group.yaml", &scored(total, Scoring::Sum));
        for folder in &layout.secret {
            if folder.points.fract() != 0.0 {
                let (points, name) = (folder.points, folder.group.unwrap_or_default());
                return self.package.lack(&format!(
                    "the {points} points of the group {name}, as its points are whole numbers; --legacy can"
                ));
            }
            let mut needs = Vec::new();
            for need in folder.needs.iter().filter_map(|name| layout.of_group(name)) {
                // Only a pass-fail group can be required, so any other gets a copy that is one.
                let is_copied = need.scoring != Scoring::All;
                let path = format!("{}{}", need.path, if is_copied { "-passed" } else { "" });
                if is_copied {
                    self.add_folder(&need.as_condition(&path), scored(0.0, Scoring::All))?;
                }
                needs.push(path);
            }
            let mut settings = scored(folder.points, folder.scoring);
            settings.extend((!needs.is_empty()).then(|| ("require_pass".into(), json!(needs))));
            self.add_folder(folder, settings)?;
        }
        Ok(())
    }

    /// Judging goes on past a rejection, so that a submission's verdict is the worst of all cases,
    /// which is what the folders of submissions/ go by.
    fn add_legacy(&mut self) -> Result<()> {
        let layout = self.layout;
        let Some(total) = layout.total else {
            self.package.add_yaml("data/testdata.yaml", &keys([("on_reject", json!("continue"))]));
            return layout.folders().try_for_each(|folder| self.add_folder(folder, Map::new()));
        };
        const ANY: &str = "sum accept_if_any_accepted";
        let graded_as = |folder: &Folder| {
            let flags = if folder.scoring == Scoring::Sum { ANY } else { "min" };
            let mut settings = graded("continue", flags, folder.points);
            settings.insert("accept_score".into(), json!(folder.worth()));
            settings
        };
        self.package.add_yaml("data/testdata.yaml", &graded("continue", "ignore_sample", total));
        self.package.add_yaml("data/secret/testdata.yaml", &graded("continue", ANY, total));
        for folder in layout.folders() {
            if folder.needs.is_empty() {
                self.add_folder(folder, graded_as(folder))?;
                continue;
            }
            // The groups that it needs come first inside it, and a rejection there ends it.
            let (top, width) = (&folder.path, (folder.needs.len() + 1).to_string().len());
            let settings = graded("break", "sum", folder.points);
            self.package.add_yaml(format!("data/{top}/testdata.yaml"), &settings);
            for (need, number) in
                folder.needs.iter().filter_map(|name| layout.of_group(name)).zip(1..)
            {
                let name = plain_name(need.group.unwrap_or_default(), |_| false);
                let need = need.as_condition(&format!("{top}/{number:0width$}-needs-{name}"));
                self.add_folder(&need, graded_as(&need))?;
            }
            let own =
                Folder { path: format!("{top}/{}-own", folder.needs.len() + 1), ..folder.clone() };
            self.add_folder(&own, graded_as(&own))?;
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Folder<'b>, mut settings: Map<String, Value>) -> Result<()> {
        let is_legacy = self.package.is_legacy();
        let mut names = HashSet::new();
        for case in &folder.cases {
            let is_top =
                |top: &&str| ["sample", "secret"].contains(top) || Some(*top) == folder.group;
            let short = case.name.split_once('/').filter(|(top, _)| is_top(top));
            let name =
                plain_name(short.map_or(&case.name, |(_, rest)| rest), |name| names.contains(name));
            let stem = format!("data/{}/{name}", folder.path);
            let answer = match case.has_answer {
                true => Content::Answer(case.answer.clone()),
                false => Content::Bytes(Vec::new()),
            };
            self.package.files.insert(format!("{stem}.in"), Content::File(case.input.clone()));
            self.package.files.insert(format!("{stem}.ans"), answer);
            names.insert(name);
        }
        if let Some(what) = self.output.unlike_in(folder) {
            return self.package.lack(&what);
        }
        // The default validator can take its flags twice, but an adapter goes by their places.
        let is_once = self.layout.total.is_none() || self.output.is_custom;
        let is_in_metadata = is_legacy && is_once && !self.output.has_own_flags(self.layout);
        let flags = if is_in_metadata { Vec::new() } else { self.output.flags(folder, is_legacy) };
        let ending = if is_legacy { "flags" } else { "args" };
        if !flags.is_empty() {
            settings.insert(format!("output_validator_{ending}"), self.words(&flags)?);
        }
        let args: Vec<Vec<String>> =
            self.inputs.iter().map(|input| input.args_in(folder)).collect();
        let value = match args.first() {
            Some(first) if args.iter().any(|other| other != first) && is_legacy => {
                return self.package.lack("input validators that take different arguments");
            }
            Some(first) if args.iter().any(|other| other != first) => {
                let names = self.inputs.iter().map(|input| input.name.clone());
                Some(names.zip(args.iter().cloned()).collect())
            }
            first => {
                first.filter(|args| !args.is_empty()).map(|args| self.words(args)).transpose()?
            }
        };
        settings.extend(value.map(|value| (format!("input_validator_{ending}"), value)));
        let file = if is_legacy { "testdata.yaml" } else { "test_group.yaml" };
        self.package.add_yaml(format!("data/{}/{file}", folder.path), &settings);
        Ok(())
    }

    fn words(&self, words: &[String]) -> Result<Value> {
        if !self.package.is_legacy() {
            return Ok(json!(words));
        }
        match words.iter().find(|word| word.is_empty() || word.contains(char::is_whitespace)) {
            Some(word) => {
                self.package.lack(&format!("the argument `{word}`, which is not one word"))
            }
            None => Ok(json!(words.join(" "))),
        }
    }
}

fn scored(points: f64, scoring: Scoring) -> Map<String, Value> {
    let way = match scoring {
        Scoring::All => "pass-fail",
        Scoring::Sum => "sum",
        Scoring::Min => "min",
    };
    keys([("max_score", json!(points as u64)), ("score_aggregation", json!(way))])
}

fn graded(on_reject: &str, flags: &str, points: f64) -> Map<String, Value> {
    let range = format!("0 {points}");
    keys([("on_reject", json!(on_reject)), ("grader_flags", json!(flags)), ("range", json!(range))])
}
