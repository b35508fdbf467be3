//! The one way to count points: a tree of groups, whose leaves are cases. Each group turns the grades
//! of its parts into its own, and the root's grade is the solution's.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{CaseResult, Verdict};
use crate::units::rounded;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreTree {
    pub root: GroupNode,
    /// Fewer points are better.
    pub minimizes: bool,
    /// The setter's program that grades the groups with `Aggregate::Program`.
    #[serde(skip)]
    pub scorer: Option<PathBuf>,
    /// It was made from a list of `Group`s. A case then earns its share of its points, whatever figure
    /// its checker gave, and must be AC, not PA, for its group to be passed.
    #[serde(skip)]
    pub is_flat: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupNode {
    pub name: String,
    pub parts: Vec<Part>,
    pub aggregate: Aggregate,
    pub acceptance: Acceptance,
    /// The parts after the first rejected one are not reached.
    pub stops_at_rejection: bool,
    /// Earlier groups or cases. Unless every case of theirs is accepted, this one earns nothing.
    pub depends_on: Vec<String>,
    /// The points of the group if it is rejected, and of each rejected case in it.
    pub rejected_points: f64,
    /// If the group earns less than `lowest` or more than `highest`, the setter is at fault.
    pub lowest: Option<f64>,
    pub highest: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Case(CaseLeaf),
    Group(GroupNode),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseLeaf {
    pub name: String,
    /// What the case earns if accepted, unless its checker gives points.
    pub points: f64,
    /// The most that it can earn, if that is known.
    pub most: Option<f64>,
}

/// How the points of the parts become those of the group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregate {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// These points if every case below is accepted, else none.
    All(f64),
    /// Only the last part that is reached counts, for the verdict too.
    Last,
    /// The setter's scorer, with these arguments, gives both the verdict and the points.
    Program(Vec<String>),
}

/// When a group is accepted, and else which verdict it takes from its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Acceptance {
    pub needs: Needs,
    /// A rejected group takes the verdict of its first rejected part, and not the worst.
    pub takes_first: bool,
}

/// How many of its parts must be accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Needs {
    #[default]
    All,
    One,
    None,
}

/// The verdict is AC for anything that is accepted, even with few points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub verdict: Verdict,
    pub points: f64,
}

/// By the name of the group.
pub type Grades = BTreeMap<String, Grade>;

/// Gives the grade of a group with `Aggregate::Program`: from its name, its arguments and the grades
/// of its parts.
pub type AskProgram<'a> = dyn FnMut(&str, &[String], &[Grade]) -> Option<Grade> + 'a;

/// What a tree makes of one solution's cases.
pub struct Graded<'a> {
    pub tree: &'a ScoreTree,
    /// The grades of the groups that were reached.
    pub grades: Grades,
    /// The cases that bear on the root's grade.
    pub counted: HashSet<&'a str>,
    /// Maps each blocked group to the dependency that failed.
    pub blocked: HashMap<&'a str, &'a str>,
    /// A case that counts has no result, and so earned nothing.
    pub lacks_a_case: bool,
    /// Names a group whose points are out of its range.
    pub fault: Option<String>,
    /// The groups and cases with nothing rejected in them or in what they depend on.
    clean: HashSet<&'a str>,
}

impl Grade {
    pub fn is_accepted(self) -> bool {
        self.verdict == Verdict::AC
    }
}

impl ScoreTree {
    pub fn grade(&self, cases: &[CaseResult], ask: &mut AskProgram) -> Graded<'_> {
        let by_name = cases.iter().map(|case| (case.name.as_str(), case)).collect();
        let (grades, counted, blocked, clean, lacks_a_case, fault) = Default::default();
        let mut graded =
            Graded { tree: self, grades, counted, blocked, clean, lacks_a_case, fault };
        graded.group(&self.root, &by_name, ask, true);
        graded
    }

    /// The points that nothing can beat, if there are such.
    pub fn best(&self) -> Option<f64> {
        if self.minimizes { self.root.lowest } else { self.root.most() }
    }

    /// From 0 to 100. Absent where the points have no bound to measure them by.
    pub fn percentage(&self, grade: Grade) -> Option<f64> {
        let worst = if self.minimizes { self.root.highest? } else { 0.0 };
        let best = self.best().filter(|best| *best != worst)?;
        let share = if grade.is_accepted() { (grade.points - worst) / (best - worst) } else { 0.0 };
        Some(rounded(100.0 * share.clamp(0.0, 1.0), 6))
    }

    /// Where no percentage measures the points: a key that sorts the best first, and none last.
    pub fn shortfall(&self, points: Option<f64>) -> Option<i128> {
        let is_measured = self.percentage(Grade { verdict: Verdict::AC, points: 0.0 }).is_some();
        let sign = if self.minimizes { 1e9 } else { -1e9 };
        (!is_measured).then(|| points.map_or(i128::MAX, |points| (points * sign).round() as i128))
    }

    /// The cases of each group that stops at its first rejected case.
    pub fn stopping_groups(&self) -> Vec<Vec<&str>> {
        let stopping = self.root.groups().into_iter().filter(|group| group.stops_at_rejection);
        let is_case = |part: &&Part| matches!(part, Part::Case(_));
        stopping.map(|group| group.parts.iter().filter(is_case).map(Part::name).collect()).collect()
    }

    /// The cases that never count, whatever their results.
    pub fn ignored_cases(&self) -> HashSet<&str> {
        let ignoring = self.root.groups().into_iter().filter(|group| group.ignores_earlier_parts());
        let ignored = ignoring.flat_map(|group| group.parts.iter().rev().skip(1));
        ignored.flat_map(Part::case_names).collect()
    }
}

impl Part {
    fn name(&self) -> &str {
        match self {
            Self::Case(case) => &case.name,
            Self::Group(group) => &group.name,
        }
    }

    fn case_names(&self) -> Vec<&str> {
        match self {
            Self::Case(case) => vec![&case.name],
            Self::Group(group) => group.case_names(),
        }
    }
}

impl GroupNode {
    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter_map(|part| match part {
            Part::Group(group) => Some(group),
            Part::Case(_) => None,
        })
    }

    /// Itself, and every group below it.
    pub fn groups(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.subgroups().flat_map(Self::groups)).collect()
    }

    /// At any depth.
    pub fn case_names(&self) -> Vec<&str> {
        self.parts.iter().flat_map(Part::case_names).collect()
    }

    /// The most points that it can earn, if they have a bound.
    pub fn most(&self) -> Option<f64> {
        let of_parts = self.parts.iter().map(|part| match part {
            Part::Case(case) => case.most,
            Part::Group(group) => group.most(),
        });
        let of_parts: Vec<f64> = of_parts.map(|most| most.unwrap_or(f64::INFINITY)).collect();
        let most = self.aggregate.of(&of_parts).min(self.highest.unwrap_or(f64::INFINITY));
        most.is_finite().then(|| rounded(most, 9))
    }

    /// Keeps only these cases, and the groups that still have some.
    pub fn narrow(&mut self, is_kept: &impl Fn(&String) -> bool) {
        // A part of the cases may well earn less.
        self.lowest = None;
        self.parts.retain_mut(|part| match part {
            Part::Case(case) => is_kept(&case.name),
            Part::Group(group) => {
                group.narrow(is_kept);
                !group.parts.is_empty()
            }
        });
    }

    fn ignores_earlier_parts(&self) -> bool {
        self.aggregate == Aggregate::Last && !self.stops_at_rejection
    }

    fn fault(&self, grade: Grade) -> Option<String> {
        let slack = 1e-6 * grade.points.abs().max(1.0);
        let (word, bound) = match (self.lowest, self.highest) {
            _ if !grade.is_accepted() => return None,
            (Some(lowest), _) if grade.points < lowest - slack => ("least", lowest),
            (_, Some(highest)) if grade.points > highest + slack => ("most", highest),
            _ => return None,
        };
        let (name, points) = (&self.name, grade.points);
        Some(format!("group {name} earns {points} points, but may earn at {word} {bound}"))
    }
}

impl Aggregate {
    /// The group's points, if its parts earn these and all are accepted. A scorer's have no bound.
    fn of(&self, points: &[f64]) -> f64 {
        let each = points.iter().copied();
        let aggregate = match self {
            Self::Sum => Some(each.sum()),
            Self::Mean => Some(each.sum::<f64>() / points.len().max(1) as f64),
            Self::Min => each.reduce(f64::min),
            Self::Max => each.reduce(f64::max),
            Self::All(points) => Some(*points),
            Self::Last => points.last().copied(),
            Self::Program(_) => Some(f64::INFINITY),
        };
        aggregate.unwrap_or(0.0) + 0.0
    }
}

impl Acceptance {
    fn verdict(self, parts: &[Grade]) -> Verdict {
        use Verdict::{AC, JE, MLE, OLE, RE, TLE, WA};
        let has = |verdict: &Verdict| parts.iter().any(|part| part.verdict == *verdict);
        let rejection = match self.needs {
            Needs::None => None,
            Needs::One if has(&AC) => None,
            _ if self.takes_first => parts.iter().map(|part| part.verdict).find(|own| *own != AC),
            _ => [JE, RE, MLE, TLE, OLE, WA].into_iter().find(has),
        };
        rejection.unwrap_or(AC)
    }
}

type ByName<'a> = HashMap<&'a str, &'a CaseResult>;

impl<'a> Graded<'a> {
    /// The root's grade.
    pub fn whole(&self) -> Grade {
        self.grades[&self.tree.root.name]
    }

    fn group(
        &mut self,
        group: &'a GroupNode,
        cases: &ByName,
        ask: &mut AskProgram,
        counts: bool,
    ) -> Grade {
        let is_known = |name: &str| self.grades.contains_key(name) || cases.contains_key(name);
        let blocks = |name: &&String| is_known(name) && !self.clean.contains(name.as_str());
        let blocker = group.depends_on.iter().find(blocks);
        self.blocked.extend(blocker.map(|blocker| (group.name.as_str(), blocker.as_str())));
        let mut parts = Vec::new();
        for (place, part) in group.parts.iter().enumerate() {
            let is_ignored = group.ignores_earlier_parts() && place + 1 < group.parts.len();
            let grade = match part {
                Part::Case(case) => self.case(case, group, cases, counts && !is_ignored),
                Part::Group(below) => self.group(below, cases, ask, counts && !is_ignored),
            };
            parts.push(grade);
            if group.stops_at_rejection && !grade.is_accepted() {
                break;
            }
        }
        let is_clean =
            blocker.is_none() && group.parts.iter().all(|part| self.clean.contains(part.name()));
        self.clean.extend(is_clean.then_some(group.name.as_str()));
        let points: Vec<f64> = parts.iter().map(|part| part.points).collect();
        let from = if group.aggregate == Aggregate::Last { parts.len().max(1) - 1 } else { 0 };
        let verdict = group.acceptance.verdict(&parts[from..]);
        let mut grade = match &group.aggregate {
            Aggregate::Program(args) => ask(&group.name, args, &parts)
                .unwrap_or(Grade { verdict: Verdict::JE, points: 0.0 }),
            Aggregate::All(_) if !is_clean => Grade { verdict, points: 0.0 },
            aggregate => Grade { verdict, points: rounded(aggregate.of(&points), 9) },
        };
        if !grade.is_accepted() || blocker.is_some() {
            grade.points = group.rejected_points;
        }
        self.fault = self.fault.take().or_else(|| group.fault(grade).filter(|_| counts));
        self.grades.insert(group.name.clone(), grade);
        grade
    }

    fn case(
        &mut self,
        case: &'a CaseLeaf,
        group: &GroupNode,
        cases: &ByName,
        counts: bool,
    ) -> Grade {
        let result = cases.get(case.name.as_str());
        self.counted.extend(counts.then_some(case.name.as_str()));
        self.lacks_a_case |= counts && result.is_none();
        match result {
            Some(result) if result.verdict.earns_points() => {
                let is_passed = !self.tree.is_flat || result.verdict == Verdict::AC;
                self.clean.extend(is_passed.then_some(case.name.as_str()));
                let given = result.points.filter(|_| !self.tree.is_flat);
                let points = given.unwrap_or(case.points * (result.score / 100.0));
                Grade { verdict: Verdict::AC, points }
            }
            _ => {
                let verdict = result.map_or(Verdict::WA, |result| result.verdict);
                Grade { verdict, points: group.rejected_points }
            }
        }
    }
}
