//! Subtasks as problems.toml, Polygon and CMS have them: a flat list, scored as a tree of one level.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Acceptance, Aggregate, CaseLeaf, GroupNode, Needs, Part, ScoreTree, Verdict};

/// A subtask.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Earlier groups, all of whose cases must be accepted for this one to earn anything.
    pub depends_on: Vec<String>,
    /// Names, in natural order.
    pub cases: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// All the points if every case is accepted, else none.
    #[default]
    All,
    /// Each case earns its equal share of the points.
    Sum,
    /// The points times the lowest score of a case.
    Min,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    /// That of its first failing case; absent if none failed but some were not judged.
    pub verdict: Option<Verdict>,
    pub points: f64,
    pub max_points: f64,
    /// The group it depends on that was not passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
}

impl Group {
    /// One that depends on no other.
    pub fn new(name: String, points: f64, scoring: Scoring, cases: Vec<String>) -> Self {
        Self { name, points, scoring, depends_on: Vec::new(), cases }
    }
}

impl ScoreTree {
    /// The sum of these groups. Their names may repeat, or be those of cases, so each node is named by
    /// its place instead.
    pub(super) fn of_groups(groups: &[Group]) -> Self {
        let acceptance = Acceptance { needs: Needs::None, takes_first: true };
        let sum = GroupNode { acceptance, ..GroupNode::default() };
        let node = |(place, group): (usize, &Group)| {
            let (points, most) = (group.points, Some(group.points));
            let leaf = |name: &String| Part::Case(CaseLeaf { name: name.clone(), points, most });
            let needed = (0..place).filter(|&other| group.depends_on.contains(&groups[other].name));
            Part::Group(GroupNode {
                name: node_name(place),
                parts: group.cases.iter().map(leaf).collect(),
                aggregate: match group.scoring {
                    Scoring::All => Aggregate::All(points),
                    Scoring::Sum => Aggregate::Mean,
                    Scoring::Min => Aggregate::Min,
                },
                depends_on: needed.map(node_name).collect(),
                ..sum.clone()
            })
        };
        let parts = groups.iter().enumerate().map(node).collect();
        Self { root: GroupNode { parts, ..sum }, is_flat: true, ..Self::default() }
    }
}

/// No case's name starts with a slash.
pub(super) fn node_name(place: usize) -> String {
    format!("/{place}")
}
