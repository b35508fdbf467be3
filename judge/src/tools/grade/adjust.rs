//! The file of `--adjust`: scores that the teacher sets, each with a reason.

use std::path::Path;

use super::matching::{Adjustment, Assignment, Person, folded};
use super::sheet::{Sheet, number};
use crate::error::{Result, refuse};

const HEADINGS: [&str; 4] = ["person", "problem", "score", "reason"];

pub fn adjust(path: &Path, people: &mut [Person], assignment: &Assignment) -> Result<()> {
    let sheet = Sheet::read(path, "file of adjustments")?;
    let columns = HEADINGS.map(|heading| sheet.column(heading));
    let [Some(name), Some(problem), Some(score), Some(reason)] = columns else {
        refuse!(
            "{} needs the headings {}, in English; it has {}",
            path.display(),
            HEADINGS.join(", "),
            sheet.headings.join(", ")
        );
    };
    for (place, row) in sheet.rows.iter().enumerate() {
        let [name, problem, score, reason] =
            [name, problem, score, reason].map(|at| row[at].trim());
        let refusal = |why: String| sheet.refusal(place, why);
        if row[sheet.headings.len()..].iter().any(|cell| !cell.trim().is_empty()) {
            let why = "it has more cells than headings; put quotes around a cell that has a comma";
            return Err(refusal(why.into()));
        }
        let value = number(score.trim_end_matches('%')).filter(|own| (0.0..=100.0).contains(own));
        let score = value.ok_or_else(|| refusal(format!("`{score}` is no score from 0 to 100")))?;
        let column = assignment.problem_named(problem);
        let column = column.ok_or_else(|| refusal(format!("there is no problem `{problem}`")))?;
        let person = match called(name, people)[..] {
            [only] => &mut people[only],
            // The file is for the whole class.
            [] if assignment.only_person.is_some() => continue,
            [] => {
                return Err(refusal(format!(
                    "nobody is called `{name}`; --dry-run lists the names"
                )));
            }
            [one, other, ..] => {
                let (one, other) = (&people[one].name, &people[other].name);
                return Err(refusal(format!(
                    "`{name}` could be {one} or {other}; write the whole name"
                )));
            }
        };
        // A problem that is not graded now has no place here.
        let Some(slot) = person.adjustments.get_mut(column) else { continue };
        if slot.replace(Adjustment { score, reason: reason.to_owned() }).is_some() {
            return Err(refusal(format!("an earlier row sets {problem} for {name} too; keep one")));
        }
    }
    Ok(())
}

/// Those with exactly this name, or else with its letters. A namesake's number may be left out.
fn called(name: &str, people: &[Person]) -> Vec<usize> {
    let having = |is_same: &dyn Fn(&str) -> bool| -> Vec<usize> {
        let has =
            |person: &Person| person.alias.iter().chain([&person.name]).any(|own| is_same(own));
        (0..people.len()).filter(|at| has(&people[*at])).collect()
    };
    let (exact, plain) = (having(&|own| own == name), folded(name));
    let is_alike =
        |own: &str| [own, own.split(" (").next().unwrap_or(own)].map(folded).contains(&plain);
    if exact.is_empty() && !plain.is_empty() { having(&is_alike) } else { exact }
}
