//! The JSON of `judge grade`: that of `run`, with `person` in each result and a list of the people.
//! It is written one result at a time.

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::model::SolutionResult;
use crate::tools::grade::{Gradebook, Grading, Note, Person};

#[derive(Serialize)]
struct Class<'a, Results, People> {
    /// The fields of the report, but for its results.
    #[serde(flatten)]
    report: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    results: Option<Results>,
    people: People,
    notes: &'a [Note],
}

#[derive(Serialize)]
struct Owned<'a> {
    person: &'a str,
    /// Where an adjustment or a penalty has changed `score`.
    #[serde(skip_serializing_if = "Option::is_none")]
    judged_score: Option<f64>,
    #[serde(flatten)]
    result: SolutionResult,
}

/// A list whose items are made as they are written.
struct Lazy<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = std::io::Result<T>>, T: Serialize> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for item in self.0() {
            list.serialize_element(&item.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

/// Under `--dry-run`.
pub fn matches(grading: &Grading) -> impl Serialize {
    let people = || grading.class.people.iter().map(|person| Ok(described(grading, person)));
    let (people, notes) = (Lazy(people), &grading.class.notes);
    let report = Map::from_iter([("warnings".into(), json!(grading.class.warnings))]);
    Class { report, results: None::<()>, people, notes }
}

pub fn marks(book: &Gradebook) -> impl Serialize {
    let results_of = move |problem: usize| {
        book.rows().filter_map(move |row| {
            let result = book.result(row.marks[problem].as_ref()?);
            Some(result.map(|result| {
                let score = row.scores[problem].unwrap_or(result.score);
                let judged_score = Some(result.score).filter(|own| *own != score);
                Owned {
                    person: &row.person.name,
                    judged_score,
                    result: SolutionResult { score, ..result },
                }
            }))
        })
    };
    let people = || {
        book.rows().map(|row| {
            let mut person = described(book.grading, row.person);
            let ids = book.problems.iter().map(|problem| problem.id.clone());
            person["scores"] =
                Value::Object(ids.zip(row.scores.iter().map(|own| json!(own))).collect());
            person["total"] = json!(row.total);
            Ok(person)
        })
    };
    let mut report = json!(book.report).as_object().cloned().unwrap_or_default();
    report["warnings"] = json!([&book.grading.class.warnings[..], &book.report.warnings].concat());
    report.retain(|key, _| key != "results");
    let results = Some(Lazy(move || (0..book.problems.len()).flat_map(results_of)));
    Class { report, results, people: Lazy(people), notes: &book.grading.class.notes }
}

fn described(grading: &Grading, person: &Person) -> Value {
    let programs = grading.problems().zip(&person.programs).filter_map(|(problem, program)| {
        let program = program.as_ref()?;
        let files: Vec<&str> = grading.paths(program).collect();
        Some((problem.id.clone(), json!({ "files": files, "late": program.is_late })))
    });
    let adjustments = (grading.problems().zip(&person.adjustments))
        .filter_map(|(problem, own)| Some((problem.id.clone(), json!(own.as_ref()?))));
    json!({
        "person": person.name,
        "programs": programs.collect::<Map<_, _>>(),
        "adjustments": adjustments.collect::<Map<_, _>>(),
        "notes": person.notes,
    })
}
