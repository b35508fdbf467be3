//! A task's subtasks and how they score, where task.yaml says so in place of gen/GEN.

use regex_automata::meta::Regex;
use regex_automata::{Anchored, Input};
use serde_json::Value;

use super::plan::{Plan, Subtask};
use crate::error::{Context, Result, refuse};
use crate::formats::yaml::Node;
use crate::model::Scoring;

/// How a subtask scores. In task-maker, but not in CMS, the tests of a lone subtask earn their shares.
pub fn apply(settings: &Node, plan: &mut Plan, sums_lone_subtask: bool) -> Result<Scoring> {
    let is_lone = plan.subtasks.len() == 1 && (sums_lone_subtask || !plan.has_own_subtasks);
    let scoring = match settings.word_at("score_type")? {
        None if is_lone => Scoring::Sum,
        Some("Sum" | "sum") => Scoring::Sum,
        Some("GroupMin" | "min" | "Min") | None => Scoring::Min,
        Some(other) => {
            return Err(settings.fault(format!("the score type `{other}` is not supported")));
        }
    };
    let count = plan.tests.len();
    let whole =
        |points| vec![Subtask { points, tests: (0..count).collect(), ..Subtask::default() }];
    let parameters = settings.given("score_type_parameters");
    let place = parameters.unwrap_or(settings).place();
    // The points of a task that has no subtasks.
    let total = settings.number_at("total_value", 0.0..=1e15, "")?;
    let mut subtasks = match (&parameters.map(Node::as_json), total) {
        (Some(Value::Array(listed)), _) => subtasks(listed, count).at(&place)?,
        (Some(Value::Number(each)), _) if scoring == Scoring::Sum => {
            whole(each.as_f64().unwrap_or(0.0) * count as f64)
        }
        (Some(other), _) => {
            refuse!("{place}: `{other}` is no `score_type_parameters` for this score type")
        }
        (None, Some(total)) if !plan.has_own_subtasks => whole(total),
        (None, _) => return Ok(scoring),
    };
    if subtasks.iter().any(|subtask| !(0.0..=1e15).contains(&subtask.points)) {
        refuse!("{place}: points are a number from 0");
    }
    for (subtask, planned) in subtasks.iter_mut().zip(&plan.subtasks) {
        subtask.name = planned.name.clone();
    }
    plan.subtasks = subtasks;
    Ok(scoring)
}

/// CMS knows a test by its number in three digits.
fn subtasks(listed: &[Value], count: usize) -> Result<Vec<Subtask>> {
    let mut next = 0_usize;
    let mut subtask = |given: &Value| {
        let part = |index: usize, key| given.get(index).or(given.get(key));
        let tests: Vec<usize> = match part(1, "testcases")? {
            Value::Number(length) => {
                let start = next;
                next = start.checked_add(length.as_u64()? as usize).filter(|end| *end <= count)?;
                (start..next).collect()
            }
            Value::String(pattern) => {
                let syntax = regex_automata::util::syntax::Config::new().unicode(false).utf8(false);
                let regex = Regex::builder().syntax(syntax).build(pattern).ok()?;
                let is_named = |test: &usize| {
                    regex.is_match(Input::new(&format!("{test:03}")).anchored(Anchored::Yes))
                };
                Some((0..count).filter(is_named).collect())
                    .filter(|tests: &Vec<_>| !tests.is_empty())?
            }
            names => (names.as_array()?.iter())
                .map(|name| name.as_str()?.parse().ok().filter(|test| *test < count))
                .collect::<Option<_>>()?,
        };
        Some(Subtask { points: part(0, "max_score")?.as_f64()?, tests, ..Subtask::default() })
    };
    match listed.iter().map(&mut subtask).collect() {
        Some(subtasks) => Ok(subtasks),
        None => refuse!(
            "each of `score_type_parameters` must be points with a count of the {count} tests, a list of their numbers, or a regular expression that some number such as `007` matches"
        ),
    }
}
