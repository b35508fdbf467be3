//! Turns the points of tests and the policies of their groups into groups that score the same.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::testset::{Test, points_of};
use super::xml::Element;
use crate::error::Result;
use crate::lists::grouped;
use crate::model::{Group, Scoring};
use crate::problem::Problem;

const MAX_GROUPS: usize = 1000;
/// The name for the tests that are in no group.
const REST: &str = "other tests";

#[derive(Default)]
struct Declared<'a> {
    is_complete: bool,
    points: Option<f64>,
    needs: Vec<&'a str>,
    tests: Vec<&'a Test<'a>>,
}

/// With `is_percent`, a checker's points are out of 100. Otherwise they are out of the test's.
pub fn add(
    problem: &mut Problem,
    testset: Element,
    tests: &[Test],
    is_percent: bool,
) -> Result<()> {
    let most = tests.iter().map(|test| test.points).fold(0.0, f64::max);
    for (case, test) in problem.cases.iter_mut().zip(tests) {
        let out_of = [test.points, most].into_iter().find(|points| *points > 0.0 && !is_percent);
        let checking = &mut case.options_mut().checking;
        checking.max_points = Some(out_of.unwrap_or(100.0));
        checking.fallback_points = checking.max_points.filter(|_| test.is_unpaid && !is_percent);
    }
    if most == 0.0 && tests.iter().all(|test| test.group.is_none()) {
        return Ok(());
    }
    let declared = declared(testset, tests)?;
    // For each of Polygon's groups: the judge's groups that it became, and its tests with those of
    // all that it depends on.
    let mut done: HashMap<&str, (Vec<String>, IndexSet<&String>)> = HashMap::new();
    for name in in_order(&declared).map_err(|why| testset.fault(why))? {
        let group = &declared[name];
        let needed = || group.needs.iter().map(|need| &done[need]);
        let mut below: IndexSet<&String> = needed().flat_map(|(_, tests)| tests).copied().collect();
        let mut parts = parts(name, group, is_percent);
        for part in &mut parts {
            // A share of a needed group's points limits this one's, where a checker gives shares.
            if is_percent {
                part.cases.extend(below.iter().map(|name| (*name).clone()));
            } else {
                part.depends_on = needed().flat_map(|(parts, _)| parts.clone()).collect();
            }
        }
        below.extend(group.tests.iter().map(|test| &test.name));
        done.insert(name, (parts.iter().map(|part| part.name.clone()).collect(), below));
        problem.groups.extend(parts);
        if problem.groups.len() > MAX_GROUPS {
            return Err(testset.fault(format!("its scoring takes over {MAX_GROUPS} groups")));
        }
    }
    Ok(())
}

fn declared<'a>(
    testset: Element<'a>,
    tests: &'a [Test<'a>],
) -> Result<IndexMap<&'a str, Declared<'a>>> {
    let mut groups: IndexMap<&str, Declared> = IndexMap::new();
    for test in tests {
        groups.entry(test.group.unwrap_or(REST)).or_default().tests.push(test);
    }
    for element in testset.all("groups/group") {
        let group = groups.entry(element.attribute("name")?).or_default();
        group.is_complete = match element.get("points-policy") {
            Some("complete-group") => true,
            Some("each-test") | None => false,
            Some(other) => {
                return Err(element.fault(format!("the points policy `{other}` is not supported")));
            }
        };
        group.points = points_of(element)?;
        for dependency in element.all("dependencies/dependency") {
            group.needs.push(dependency.attribute("group")?);
        }
    }
    if groups.len() > MAX_GROUPS {
        return Err(testset.fault(format!("a package may have {MAX_GROUPS} groups")));
    }
    Ok(groups)
}

/// Each group after those that it needs.
fn in_order<'a>(groups: &IndexMap<&'a str, Declared>) -> Result<Vec<&'a str>, String> {
    let (mut order, mut placed) = (Vec::new(), HashSet::new());
    while order.len() < groups.len() {
        let mut waiting = groups.iter().filter(|(name, _)| !placed.contains(*name));
        let is_ready = |group: &Declared| group.needs.iter().all(|need| placed.contains(need));
        let Some((name, _)) = waiting.clone().find(|(_, group)| is_ready(group)) else {
            let unknown = groups.values().flat_map(|group| &group.needs);
            return Err(match unknown.clone().find(|need| !groups.contains_key(*need)) {
                Some(need) => format!("a group depends on `{need}`, which is no group"),
                None => format!(
                    "the dependencies of the group `{}` go round in a circle",
                    waiting.next().map_or("", |(name, _)| name)
                ),
            });
        };
        order.push(*name);
        placed.insert(*name);
    }
    Ok(order)
}

/// A group's cases all weigh the same, so tests of unlike points go in different groups.
fn parts(name: &str, group: &Declared, is_percent: bool) -> Vec<Group> {
    let part = |name: String, tests: &[&Test], scoring| {
        let cases = tests.iter().map(|test| test.name.clone()).collect();
        Group::new(name, tests.iter().map(|test| test.points).sum(), scoring, cases)
    };
    if group.tests.is_empty() {
        return Vec::new();
    }
    if group.is_complete || group.tests.iter().all(|test| test.points == 0.0) {
        let whole =
            part(name.into(), &group.tests, if is_percent { Scoring::Min } else { Scoring::All });
        return vec![Group { points: group.points.unwrap_or(whole.points), ..whole }];
    }
    if is_percent && !group.needs.is_empty() {
        let alone =
            |test: &&Test| part(format!("{name}, test {}", test.name), &[test], Scoring::Min);
        return group.tests.iter().map(alone).collect();
    }
    let by_points = grouped(group.tests.iter().map(|test| (test.points.to_bits(), *test)));
    let named = |tests: &[&Test]| match by_points.len() {
        1 => name.to_owned(),
        _ => format!("{name}, {} each", tests[0].points),
    };
    by_points.values().map(|tests| part(named(tests), tests, Scoring::Sum)).collect()
}
