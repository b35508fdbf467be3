//! Which folder of data/ each case goes in, so that the package scores as the problem does.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::package::plain_name;
use crate::model::{Case, Scoring};
use crate::problem::Problem;

pub struct Layout<'a> {
    pub sample: Option<Folder<'a>>,
    /// A folder for each group, or only `secret` itself if no group has points.
    pub secret: Vec<Folder<'a>>,
    /// The sum of the points. Absent for a pass-fail problem.
    pub total: Option<f64>,
}

#[derive(Clone)]
pub struct Folder<'a> {
    /// Below data/.
    pub path: String,
    /// The problem's group that it stands for.
    pub group: Option<&'a str>,
    pub cases: Vec<&'a Case>,
    pub points: f64,
    pub scoring: Scoring,
    /// Every group that must be passed first, even by way of another.
    pub needs: IndexSet<&'a str>,
}

impl<'a> Folder<'a> {
    fn plain(path: &str, cases: Vec<&'a Case>) -> Self {
        let (path, needs) = (path.to_owned(), IndexSet::new());
        Self { path, group: None, cases, points: 0.0, scoring: Scoring::All, needs }
    }

    /// The same cases as a condition: worth nothing, and passed only if all are accepted.
    pub fn as_condition(&self, path: &str) -> Self {
        Self { group: self.group, ..Self::plain(path, self.cases.clone()) }
    }

    /// What one accepted case gives to the folder's sum or minimum.
    pub fn worth(&self) -> f64 {
        if self.scoring == Scoring::Sum {
            self.points / self.cases.len() as f64
        } else {
            self.points
        }
    }
}

impl<'a> Layout<'a> {
    /// With `gives_shares`, the checker may give part of a case's points.
    pub fn of(problem: &'a Problem, gives_shares: bool) -> Self {
        let all = || problem.cases.iter().collect::<Vec<_>>();
        let (samples, others): (Vec<_>, Vec<_>) =
            all().into_iter().partition(|case| case.is_sample);
        let mut sample = (!samples.is_empty()).then(|| Folder::plain("sample", samples));
        let total: f64 = problem.groups.iter().map(|group| group.points).sum();
        if total == 0.0 && gives_shares {
            let secret =
                Folder { points: 100.0, scoring: Scoring::Sum, ..Folder::plain("secret", all()) };
            return Self { sample, secret: vec![secret], total: Some(100.0) };
        } else if total == 0.0 {
            let secret = Folder::plain("secret", if others.is_empty() { all() } else { others });
            return Self { sample, secret: vec![secret], total: None };
        }
        let by_name: HashMap<&String, &Case> =
            problem.cases.iter().map(|case| (&case.name, case)).collect();
        let width = (problem.groups.len() + 1).to_string().len();
        let path = |number: usize, name: &str| {
            format!("secret/{number:0width$}-{}", plain_name(name, |_| false))
        };
        let mut secret: Vec<Folder> = Vec::new();
        for group in &problem.groups {
            let cases: Vec<&Case> = group.cases.iter().map(|name| by_name[name]).collect();
            let are_the_samples = |sample: &&mut Folder| {
                (group.points, group.depends_on.len(), sample.group) == (0.0, 0, None)
                    && sample.cases.len() == cases.len()
                    && cases.iter().all(|case| case.is_sample)
            };
            if let Some(sample) = sample.as_mut().filter(are_the_samples) {
                sample.group = Some(&group.name);
                continue;
            }
            let earlier = secret
                .iter()
                .filter(|folder| group.depends_on.iter().any(|name| folder.group == Some(name)));
            let mut needs: IndexSet<&str> =
                earlier.flat_map(|folder| folder.needs.clone()).collect();
            needs.extend(group.depends_on.iter().map(String::as_str));
            let is_whole = group.points == 0.0 || (group.scoring == Scoring::Min && !gives_shares);
            secret.push(Folder {
                path: path(secret.len() + 1, &group.name),
                group: Some(&group.name),
                cases,
                points: group.points,
                scoring: if is_whole { Scoring::All } else { group.scoring },
                needs,
            });
        }
        let grouped: HashSet<&String> =
            problem.groups.iter().flat_map(|group| &group.cases).collect();
        let rest: Vec<&Case> =
            others.into_iter().filter(|case| !grouped.contains(&case.name)).collect();
        if !rest.is_empty() {
            secret.push(Folder::plain(&path(secret.len() + 1, "other"), rest));
        }
        Self { sample, secret, total: Some(total) }
    }

    pub fn folders(&self) -> impl Iterator<Item = &Folder<'a>> {
        self.sample.iter().chain(&self.secret)
    }

    pub fn of_group(&self, name: &str) -> Option<&Folder<'a>> {
        self.folders().find(|folder| folder.group == Some(name))
    }
}
