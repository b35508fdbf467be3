//! The tree of groups of a scoring problem, by the rules of 2025-09 and its drafts. `legacy_scoring`
//! has the older rules.

use std::collections::HashSet;

use super::data::{Folder, Item};
use super::metadata::Version;
use crate::error::{Result, refuse, suggest};
use crate::formats::reader::points;
use crate::formats::yaml::Node;
use crate::model::{
    Acceptance, Aggregate, Case, CaseLeaf, Group, GroupNode, Needs, Part, ScoreFile, Scoring,
};

#[cfg(test)]
mod tests;

/// What a folder's settings declare. An unbounded score is infinite.
#[derive(Default)]
struct Declared {
    points: Option<f64>,
    scoring: Option<Scoring>,
    depends_on: Option<Node>,
}

struct Builder {
    version: Version,
    /// The early drafts, which keep a group's keys under `scoring` in testdata.yaml, make a group of
    /// every folder, and read score.txt as a share.
    is_early_draft: bool,
    /// The groups and cases that `require_pass` may name.
    earlier: HashSet<String>,
}

/// Also sets, on each case, how its validator's score is read.
pub fn tree(data: &mut Folder, version: Version) -> Result<GroupNode> {
    let is_early = |folder: &&Folder| {
        folder.settings.given("scoring").is_some()
            && folder.file.as_ref().is_some_and(|file| file.ends_with("testdata.yaml"))
    };
    let is_early_draft = version == Version::Draft && data.all().iter().any(is_early);
    let mut builder = Builder { version, is_early_draft, earlier: ["sample".into()].into() };
    let mut parts = Vec::new();
    for folder in &mut data.folders {
        let is_sample = folder.name == "sample";
        let group = match is_sample {
            true => builder.group(folder, Declared::default(), 0.0, Scoring::All)?,
            false => builder.group(folder, declared(folder)?, 100.0, Scoring::Sum)?,
        };
        parts.push(Part::Group(group));
    }
    Ok(GroupNode { parts, ..accepting(data) })
}

/// In these versions a submission has a score, and no verdict that could void it.
fn accepting(folder: &Folder) -> GroupNode {
    let acceptance = Acceptance { needs: Needs::None, takes_first: true };
    GroupNode { name: folder.group_name(), acceptance, ..GroupNode::default() }
}

/// The groups that reports list: those that are added up to give the score.
pub fn listed(group: &GroupNode) -> Vec<Group> {
    let is_sum = matches!(group.aggregate, Aggregate::Sum | Aggregate::Last);
    if is_sum && group.subgroups().count() == group.parts.len() {
        return group.subgroups().flat_map(listed).collect();
    }
    let is_strict = group.acceptance.needs == Needs::All || group.stops_at_rejection;
    let scoring = match group.aggregate {
        Aggregate::All(_) => Scoring::All,
        Aggregate::Sum | Aggregate::Mean | Aggregate::Max if !is_strict => Scoring::Sum,
        _ => Scoring::Min,
    };
    let mut cases: Vec<String> = group.case_names().into_iter().map(str::to_owned).collect();
    alphanumeric_sort::sort_str_slice(&mut cases);
    let (name, depends_on) = (group.name.clone(), group.depends_on.clone());
    vec![Group { name, points: group.most().unwrap_or(0.0), scoring, depends_on, cases }]
}

impl Builder {
    /// `points` and `scoring` are the defaults.
    fn group(
        &mut self,
        folder: &mut Folder,
        own: Declared,
        points: f64,
        scoring: Scoring,
    ) -> Result<GroupNode> {
        let (points, scoring) = (own.points.unwrap_or(points), own.scoring.unwrap_or(scoring));
        if scoring == Scoring::All && points.is_infinite() {
            refuse!("data/{} needs a `max_score` in its test_group.yaml", folder.name);
        }
        let depends_on = own.depends_on.map_or(Ok(Vec::new()), |key| self.dependencies(&key))?;
        self.merge_plain_folders(folder)?;
        let below = folder.folders.iter().map(declared).collect::<Result<Vec<_>>>()?;
        let of_review = folder.review_points()?;
        // What is not promised to a part is shared equally among the rest.
        let promised: f64 = below.iter().filter_map(|own| own.points).chain(of_review).sum();
        let sharing = below.iter().filter(|own| own.points.is_none()).count() + folder.cases.len()
            - usize::from(of_review.is_some());
        let share = match scoring {
            _ if points.is_infinite() => points,
            Scoring::Min => points,
            _ => (points - promised).max(0.0) / sharing.max(1) as f64,
        };
        let mut below: Vec<Option<Declared>> = below.into_iter().map(Some).collect();
        let mut parts = Vec::new();
        for item in folder.items() {
            parts.push(match item {
                Item::Folder(place) => {
                    let (folder, own) = (&mut folder.folders[place], below[place].take());
                    let own = own.expect("each folder comes once");
                    let most = own.points.or((self.version == Version::Draft).then_some(share));
                    if most.is_none_or(f64::is_infinite) && points.is_finite() {
                        refuse!("data/{} needs a `max_score` in its test_group.yaml", folder.name);
                    }
                    Part::Group(self.group(folder, own, share, Scoring::All)?)
                }
                Item::Case(place) => {
                    let case = &mut folder.cases[place];
                    let most = of_review.filter(|_| case.reviews_source()).unwrap_or(share);
                    Part::Case(self.leaf(case, most, scoring))
                }
            });
        }
        let aggregate = match scoring {
            Scoring::All => Aggregate::All(points),
            Scoring::Sum => Aggregate::Sum,
            Scoring::Min => Aggregate::Min,
        };
        self.earlier.insert(folder.name.clone());
        let highest = points.is_finite().then_some(points);
        Ok(GroupNode { parts, aggregate, depends_on, highest, ..accepting(folder) })
    }

    fn leaf(&mut self, case: &mut Case, most: f64, scoring: Scoring) -> CaseLeaf {
        let (name, bound) = (case.name.clone(), most.is_finite().then_some(most));
        let checking = &mut case.options_mut().checking;
        checking.ignores_score = name.starts_with("sample/");
        checking.max_points = bound;
        checking.score_file = match (scoring, bound) {
            (Scoring::All, _) => ScoreFile::Forbidden,
            (_, None) => ScoreFile::Unbounded,
            _ if self.is_early_draft => ScoreFile::Share,
            _ => ScoreFile::Bounded,
        };
        if self.version == Version::Draft {
            self.earlier.insert(name.clone());
        }
        CaseLeaf { name, points: bound.unwrap_or(0.0), most: bound }
    }

    /// Leaves in `folder.folders` only the groups. The cases of the other folders become its own.
    fn merge_plain_folders(&self, folder: &mut Folder) -> Result<()> {
        let is_scored = folder.name.starts_with("secret");
        let is_group = |below: &Folder| {
            is_scored && (self.is_early_draft || below.all().iter().any(|own| own.file.is_some()))
        };
        let (groups, plain): (Vec<_>, Vec<_>) = folder.folders.drain(..).partition(is_group);
        folder.cases.extend(plain.into_iter().flat_map(Folder::into_cases));
        folder.folders = groups;
        let Some(group) = folder.folders.first().filter(|_| self.version == Version::Of2025) else {
            return Ok(());
        };
        if folder.name != "secret" || group.file.is_none() {
            let file = group.all().into_iter().find_map(|below| below.file.as_ref());
            refuse!(
                "{}: in 2025-09 only the folders right below data/secret can be groups; remove this file, or move its folder there",
                file.expect("that made it a group").display()
            );
        }
        match folder.cases.iter().find(|case| !case.reviews_source()) {
            Some(case) => refuse!(
                "data/{} is in no group, though data/secret has groups; put it in a folder with a test_group.yaml",
                case.name
            ),
            None => Ok(()),
        }
    }

    fn dependencies(&self, key: &Node) -> Result<Vec<String>> {
        let names = key.words()?;
        let Some(name) = names.iter().find(|name| !self.earlier.contains(*name)) else {
            return Ok(names);
        };
        let mut known: Vec<&str> = self.earlier.iter().map(String::as_str).collect();
        known.sort_unstable();
        let advice = suggest(name, known);
        Err(key.fault(format!("no earlier group is named `{name}`; {advice}")))
    }
}

fn declared(Folder { settings, .. }: &Folder) -> Result<Declared> {
    let draft = settings.section("scoring", "score aggregation require_pass|require-pass")?;
    let ways = [("pass-fail", Scoring::All), ("sum", Scoring::Sum), ("min", Scoring::Min)];
    let scoring = settings.choice_at("score_aggregation", ways)?;
    let most = |key: &Node| match key.scalar().unwrap_or_default() {
        "unbounded" => Ok(f64::INFINITY),
        text => points(text).ok_or_else(|| key.fault("give a number from 0, or `unbounded`")),
    };
    Ok(Declared {
        points: settings.given("max_score").or(draft.get("score")).map(most).transpose()?,
        scoring: scoring.or(draft.choice_at("aggregation", ways)?),
        depends_on: settings
            .given("require_pass")
            .or(draft.get("require_pass|require-pass"))
            .cloned(),
    })
}
