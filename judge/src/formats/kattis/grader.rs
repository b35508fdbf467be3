//! Turns the settings of the legacy default grader into groups, where groups give the same score.

use super::data::Folder;
use super::metadata::Metadata;
use super::scoring::{Grouping, group};
use crate::error::{Result, suggest};
use crate::model::{Group, Scoring};

const FLAGS: [&str; 9] = [
    "sum",
    "avg",
    "min",
    "max",
    "worst_error",
    "first_error",
    "always_accept",
    "accept_if_any_accepted",
    "ignore_sample",
];

/// How one folder is graded.
#[derive(Clone)]
struct Grader {
    stops_at_rejection: bool,
    flags: Vec<String>,
    accept_score: f64,
    reject_score: f64,
    highest: f64,
}

pub fn is_configured(data: &Folder) -> bool {
    data.all().iter().map(|folder| &folder.settings).any(|settings| {
        settings.on_reject.is_some()
            || settings.grader_flags.is_some()
            || settings.accept_score.is_some()
    })
}

/// Whether a submission that earns nothing may still count as accepted.
pub fn accepts_anything(data: &Folder) -> bool {
    let flags = data.all().into_iter().filter_map(|folder| folder.settings.grader_flags.as_ref());
    flags.flat_map(|flags| flags.value.words()).flatten().any(|flag| flag == "always_accept")
}

pub fn groups(metadata: &Metadata, data: &Folder) -> Result<Grouping> {
    if metadata.minimizes {
        return Ok(Err("`objective: min`".into()));
    }
    let default = Grader {
        stops_at_rejection: true,
        flags: Vec::new(),
        accept_score: 1.0,
        reject_score: 0.0,
        highest: f64::INFINITY,
    };
    Ok(default.grade(data, metadata.validator_scores)?.map(|graded| graded.groups))
}

struct Graded {
    groups: Vec<Group>,
    /// Whether it is rejected as soon as one case is.
    is_strict: bool,
}

impl Graded {
    fn is_all_or_nothing(&self) -> bool {
        self.is_strict && self.groups.iter().all(|group| group.scoring == Scoring::All)
    }

    fn points(&self) -> f64 {
        self.groups.iter().map(|group| group.points).sum()
    }
}

impl Grader {
    fn changed_by(&self, folder: &Folder) -> Result<Self> {
        let (mut grader, settings) = (self.clone(), &folder.settings);
        if let Some(way) = &settings.on_reject {
            grader.stops_at_rejection = match way.value.as_str() {
                "break" => true,
                "continue" => false,
                _ => return Err(folder.fault(way, "give `break` or `continue`")),
            };
        }
        if let Some(flags) = &settings.grader_flags {
            grader.flags = flags.value.words().ok_or_else(|| folder.fault(flags, "give words"))?;
            if let Some(flag) = grader.flags.iter().find(|flag| !FLAGS.contains(&flag.as_str())) {
                let advice = suggest(flag, FLAGS);
                return Err(folder
                    .fault(flags, format!("the default grader has no flag `{flag}`; {advice}")));
            }
        }
        if let Some(range) = &settings.range {
            let ends = range.value.words().filter(|ends| ends.len() == 2);
            grader.highest = (ends.and_then(|ends| ends[1].parse().ok()))
                .ok_or_else(|| folder.fault(range, "give two numbers, such as `0 100`"))?;
        }
        grader.accept_score =
            settings.accept_score.as_ref().map_or(self.accept_score, |key| key.value);
        grader.reject_score =
            settings.reject_score.as_ref().map_or(self.reject_score, |key| key.value);
        Ok(grader)
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }

    /// The last one named wins.
    fn mode(&self, modes: &[&'static str]) -> &'static str {
        let named = |flag: &String| modes.iter().find(|mode| *mode == flag);
        self.flags.iter().rev().find_map(named).unwrap_or(&modes[0])
    }

    fn is_strict(&self) -> bool {
        self.mode(&FLAGS[4..7]) != "always_accept" && !self.has("accept_if_any_accepted")
    }

    fn grade(&self, folder: &Folder, validator_scores: bool) -> Result<Result<Graded, String>> {
        let grader = self.changed_by(folder)?;
        let mut parts = Vec::new();
        if !folder.cases.is_empty() && !folder.folders.is_empty() {
            return Ok(Err(format!("cases beside groups in data/{}", folder.name)));
        }
        for below in &folder.folders {
            match grader.grade(below, validator_scores)? {
                _ if below.name == "sample" && grader.has("ignore_sample") => {
                    parts.push(Graded {
                        groups: vec![group(below, 0.0, Scoring::All)],
                        is_strict: true,
                    });
                }
                Ok(part) => parts.push(part),
                lack => return Ok(lack),
            }
        }
        let graded = match parts.is_empty() {
            true => grader.of_cases(folder, validator_scores),
            false => grader.of_groups(folder, parts),
        };
        let flags = [grader.mode(&FLAGS[..4]), grader.mode(&FLAGS[4..7])].join(" ");
        Ok(graded.ok_or_else(|| format!("the grader settings of data/{} (`{flags}`)", folder.name)))
    }

    fn of_cases(&self, folder: &Folder, validator_scores: bool) -> Option<Graded> {
        let (mode, is_strict) = (self.mode(&FLAGS[..4]), self.is_strict());
        let points = match mode {
            // The range then bounds the sum, and says nothing of one case.
            "sum" if validator_scores && self.highest > 0.0 && folder.cases.len() > 1 => {
                return None;
            }
            _ if validator_scores => self.highest,
            "sum" => self.accept_score * folder.cases.len() as f64,
            _ => self.accept_score,
        };
        let is_scored = validator_scores && points > 0.0;
        let scoring = match mode {
            _ if is_scored && (mode == "min" || folder.cases.len() == 1) => Scoring::Min,
            _ if !is_scored && (mode == "min" || is_strict) => Scoring::All,
            "sum" if !is_scored && !self.stops_at_rejection => Scoring::Sum,
            _ => return None,
        };
        let is_plain = self.reject_score == 0.0 && points.is_finite() && points >= 0.0;
        is_plain.then(|| Graded { groups: vec![group(folder, points, scoring)], is_strict })
    }

    fn of_groups(&self, folder: &Folder, mut parts: Vec<Graded>) -> Option<Graded> {
        let ignores_sample = folder.name.is_empty() && self.has("ignore_sample");
        let is_sum = self.mode(&FLAGS[..4]) == "sum";
        let joined = |parts: Vec<Graded>, is_strict| Graded {
            groups: parts.into_iter().flat_map(|part| part.groups).collect(),
            is_strict,
        };
        if parts.len() == 1 {
            let is_strict = self.is_strict() && parts[0].is_strict;
            return Some(joined(parts, is_strict));
        }
        if !self.stops_at_rejection && (ignores_sample || is_sum && !self.is_strict()) {
            return Some(joined(parts, false));
        }
        if is_sum && self.is_strict() && parts.iter().all(Graded::is_all_or_nothing) {
            let points = parts.iter().map(Graded::points).sum();
            return Some(Graded {
                groups: vec![group(folder, points, Scoring::All)],
                is_strict: true,
            });
        }
        // What is left is groups that count only if those before them pass.
        let (_, gates) = parts.split_last()?;
        let gates_are_free = gates.iter().all(|gate| gate.points() == 0.0);
        let is_chain = gates.iter().all(|gate| gate.is_strict)
            && (gates_are_free || self.stops_at_rejection && !self.is_strict());
        let mut earlier: Vec<String> = Vec::new();
        for part in &mut parts {
            part.groups.iter_mut().for_each(|group| group.depends_on.extend(earlier.clone()));
            earlier = part.groups.iter().map(|group| group.name.clone()).collect();
        }
        (is_chain && (is_sum || ignores_sample)).then(|| joined(parts, false))
    }
}
