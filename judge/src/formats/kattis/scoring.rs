//! The groups of a scoring problem, by the rules of 2025-09. `grader` has the legacy rules.

use serde_saphyr::Spanned;

use super::data::Folder;
use super::yaml::{Key, Loose};
use super::{Package, Version, grader};
use crate::error::{Result, refuse, suggest};
use crate::model::{Group, Scoring};

/// The groups, or the part of the package's scoring that groups cannot express.
pub type Grouping = Result<Vec<Group>, String>;

/// There are none unless they give the very score that the format defines.
pub fn groups(package: &Package, data: &Folder) -> Result<Vec<Group>> {
    let Some(secret) = data.child("secret").filter(|_| package.metadata.is_scoring) else {
        return Ok(Vec::new());
    };
    let grouping = match package.metadata.version == Version::Legacy || grader::is_configured(data)
    {
        true => grader::groups(&package.metadata, data)?,
        false => groups_of_2025(data.child("sample"), secret)?,
    };
    let has_points = |groups: &[Group]| groups.iter().any(|group| group.points > 0.0);
    let lack = match grouping {
        Ok(groups) if has_points(&groups) => return Ok(groups),
        Ok(_) => "a problem worth no points".into(),
        Err(lack) => lack,
    };
    package.note(format!(
        "scoring by {lack} is not supported, so the score shown is only the share of cases accepted, and declared scores are not checked"
    ));
    Ok(Vec::new())
}

/// The most that a validator may give one case of the group, if its score counts.
pub fn case_points(group: &Group) -> Option<f64> {
    match group.scoring {
        _ if group.points == 0.0 => None,
        Scoring::All => None,
        Scoring::Min => Some(group.points),
        Scoring::Sum => Some(group.points / group.cases.len() as f64),
    }
}

pub fn group(folder: &Folder, points: f64, scoring: Scoring) -> Group {
    let name = if folder.name.is_empty() { "all" } else { &folder.name }.to_owned();
    Group { name, points, scoring, depends_on: Vec::new(), cases: folder.case_names() }
}

fn groups_of_2025(sample: Option<&Folder>, secret: &Folder) -> Result<Grouping> {
    let mut groups: Vec<Group> =
        Vec::from_iter(sample.map(|cases| group(cases, 0.0, Scoring::All)));
    let whole = declared(secret, Some(100.0), Scoring::Sum, &groups)?;
    let has_groups = secret.folders.iter().any(|folder| folder.file.is_some());
    if has_groups {
        let loose = secret.folders.iter().find(|folder| folder.file.is_none());
        if let Some(name) =
            loose.map(|loose| &loose.name).or(secret.cases.first().map(|(case, _)| &case.name))
        {
            refuse!(
                "data/{name} is in no group, though data/secret has groups; put it in a folder with a test_group.yaml"
            );
        }
    }
    match whole.scoring {
        Scoring::Sum if has_groups => {
            for folder in &secret.folders {
                let mut group = declared(folder, None, Scoring::All, &groups)?;
                if group.points.is_infinite() && whole.points.is_finite() {
                    refuse!("data/{} needs a `max_score` in its test_group.yaml", folder.name);
                }
                group.depends_on.extend(whole.depends_on.clone());
                groups.push(group);
            }
        }
        Scoring::Min if has_groups => return Ok(Err("`min` over groups".into())),
        _ => groups.push(whole),
    }
    Ok(match groups.iter().any(|group| group.points.is_infinite()) {
        true => Err("an `unbounded` score".into()),
        false => Ok(groups),
    })
}

/// The group as its folder's settings give it. An unbounded one has infinite points.
fn declared(
    folder: &Folder,
    points: Option<f64>,
    scoring: Scoring,
    earlier: &[Group],
) -> Result<Group> {
    let settings = &folder.settings;
    let key = |own: &Key<Loose>, in_draft: &str| {
        own.clone().or_else(|| {
            let table = settings.scoring.as_ref()?;
            Some(Spanned::new(table.value.get(in_draft)?.clone(), table.referenced, table.defined))
        })
    };
    let mut group = group(folder, points.unwrap_or(f64::INFINITY), scoring);
    if let Some(most) = key(&settings.max_score, "score") {
        group.points = match most.value.text().unwrap_or_default() {
            "unbounded" => f64::INFINITY,
            text => (text.parse().ok().filter(|points| (0.0..=1e15).contains(points)))
                .ok_or_else(|| folder.fault(&most, "give a number from 0, or `unbounded`"))?,
        };
    }
    if let Some(way) = key(&settings.score_aggregation, "aggregation") {
        group.scoring = match way.value.text() {
            Some("pass-fail") => Scoring::All,
            Some("sum") => Scoring::Sum,
            Some("min") => Scoring::Min,
            _ => return Err(folder.fault(&way, "give `pass-fail`, `sum` or `min`")),
        };
    }
    if let Some(names) = key(&settings.require_pass, "require_pass") {
        let words = names.value.words();
        group.depends_on = words.ok_or_else(|| folder.fault(&names, "give the names of groups"))?;
        let known = || earlier.iter().map(|group| group.name.as_str()).chain(["sample"]);
        if let Some(name) = group.depends_on.iter().find(|name| known().all(|own| own != *name)) {
            let advice = suggest(name, known());
            return Err(
                folder.fault(&names, format!("no earlier group is named `{name}`; {advice}"))
            );
        }
    }
    Ok(group)
}
