//! The checker `json`: the same value, however it is written. Numbers keep all their digits.

use std::cmp::Ordering;
use std::collections::{BTreeMap, VecDeque};
use std::fs::File;

use serde_json::value::RawValue;

use super::number::Tolerance;
use crate::checker::{Checker, CheckerKind, OpenCase, Runner};
use crate::error::{Result, refuse};
use crate::file::count_of;
use crate::model::Outcome;
use crate::printable::{printable, shortened};
use crate::units::counted;

pub const KIND: CheckerKind = CheckerKind {
    name: "json",
    about: "The same JSON value, with numbers compared by value.",
    keys: &["tolerance", "any_order"],
    make: |spec| {
        Box::new(Json { tolerance: Tolerance::within(spec.tolerance), any_order: spec.any_order })
    },
};

/// Of lists and objects within one another.
const DEEPEST: usize = 200;

struct Json {
    tolerance: Tolerance,
    /// Of the outermost list.
    any_order: bool,
}

struct Value<'a> {
    text: &'a str,
    form: Form<'a>,
}

/// Its order only brings like values together.
#[derive(PartialEq, PartialOrd)]
enum Form<'a> {
    /// Null, a truth value, or a string that is no Unicode.
    Word(&'a str),
    Number(f64),
    Text(String),
    List(Vec<Value<'a>>),
    Object(BTreeMap<String, Value<'a>>),
    TooDeep,
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.form == other.form
    }
}

impl PartialOrd for Value<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.form.partial_cmp(&other.form)
    }
}

impl<'a> Value<'a> {
    fn read(text: &'a [u8], depth: usize) -> serde_json::Result<Self> {
        Self::of(serde_json::from_slice(text)?, depth)
    }

    fn of(raw: &'a RawValue, depth: usize) -> serde_json::Result<Self> {
        let text = raw.get();
        let form = match text.as_bytes()[0] {
            b'[' | b'{' if depth == 0 => Form::TooDeep,
            b'[' => {
                let items = serde_json::from_str::<Vec<&RawValue>>(text)?.into_iter();
                Form::List(items.map(|item| Self::of(item, depth - 1)).collect::<Result<_, _>>()?)
            }
            b'{' => {
                let entries =
                    serde_json::from_str::<BTreeMap<String, &RawValue>>(text)?.into_iter();
                let entry = |(key, item)| Ok((key, Self::of(item, depth - 1)?));
                Form::Object(entries.map(entry).collect::<serde_json::Result<_>>()?)
            }
            b'"' => serde_json::from_str(text).map_or(Form::Word(text), Form::Text),
            _ => text.parse().map_or(Form::Word(text), Form::Number),
        };
        Ok(Self { text, form })
    }

    fn depth(&self) -> usize {
        match &self.form {
            Form::List(items) => 1 + items.iter().map(Self::depth).max().unwrap_or(0),
            Form::Object(entries) => 1 + entries.values().map(Self::depth).max().unwrap_or(0),
            form => usize::from(*form == Form::TooDeep),
        }
    }

    fn shown(&self) -> String {
        printable(shortened(self.text, 60))
    }
}

impl Checker for Json {
    fn check(&self, case: &OpenCase, output: &File, _: &dyn Runner) -> Result<Outcome> {
        let ([expected, found], name) = (case.both_whole(output)?, &case.case.name);
        let wanted = match Value::read(&expected, DEEPEST) {
            Ok(wanted) if wanted.depth() <= DEEPEST => wanted,
            Ok(_) => {
                refuse!(Problem: "case {name}: the expected value is nested over {DEEPEST} deep")
            }
            Err(why) => {
                refuse!(Problem: "case {name}: the expected output is no JSON value: {why}")
            }
        };
        // So the memory that is taken depends on the expected value, and not on the submission.
        if count_of(&found, b",") > expected.len() + 100_000 {
            return Ok(Outcome::wrong(format!("expected {}, found far more", wanted.shown())));
        }
        let difference = match (Value::read(&found, wanted.depth()), &wanted.form) {
            (Err(why), _) => Some(format!("the output is no JSON value: {why}")),
            (Ok(Value { form: Form::List(given), .. }), Form::List(items))
                if self.any_order && given.len() == items.len() =>
            {
                self.unmatched(items, &given)
                    .map(|item| format!("no item is left to match {}", item.shown()))
            }
            (Ok(given), _) => self.difference(&wanted, &given).map(|(path, why)| match &*path {
                "" => why,
                _ => format!("at {}: {why}", printable(shortened(&path, 100))),
            }),
        };
        Ok(difference.map_or_else(Outcome::accepted, Outcome::wrong))
    }
}

impl Json {
    /// Where the two first differ, and how.
    fn difference(&self, wanted: &Value, given: &Value) -> Option<(String, String)> {
        let here = |why| Some((String::new(), why));
        match (&wanted.form, &given.form) {
            (Form::List(ours), Form::List(theirs)) if ours.len() != theirs.len() => {
                here(format!("expected {}, found {}", counted(ours.len(), "item"), theirs.len()))
            }
            (Form::List(ours), Form::List(theirs)) => {
                ours.iter().zip(theirs).enumerate().find_map(|(place, (our, their))| {
                    self.difference(our, their).map(|(path, why)| (format!("[{place}]{path}"), why))
                })
            }
            (Form::Object(ours), Form::Object(theirs)) if ours.keys().eq(theirs.keys()) => {
                ours.iter().find_map(|(key, our)| {
                    self.difference(our, &theirs[key])
                        .map(|(path, why)| (format!("[{key:?}]{path}"), why))
                })
            }
            (Form::Number(our), Form::Number(their))
                if self.is_near([wanted.text, given.text], our == their) =>
            {
                None
            }
            (Form::Word(_) | Form::Text(_), _) if wanted == given => None,
            _ => here(format!("expected {}, found {}", wanted.shown(), given.shown())),
        }
    }

    /// Two integers must be equal. Languages write one double with different digits.
    fn is_near(&self, [wanted, given]: [&str; 2], are_one_double: bool) -> bool {
        let is_within =
            || matches!(self.tolerance.judge(wanted.as_bytes(), given.as_bytes()), Some(Ok(_)));
        match [wanted, given].map(|text| text.contains(['.', 'e', 'E'])) {
            [false, false] => {
                wanted == given
                    || [wanted, given].iter().all(|own| own.trim_start_matches('-') == "0")
            }
            [true, true] => are_one_double || is_within(),
            _ => is_within(),
        }
    }

    /// An expected item that is left over, however the items are paired. Sorting pairs nearly all; with
    /// a tolerance, a pair may have to give way to another.
    fn unmatched<'a>(
        &self,
        wanted: &'a [Value<'a>],
        given: &'a [Value<'a>],
    ) -> Option<&'a Value<'a>> {
        let [wanted, given] = [wanted, given].map(|items| {
            let mut items = Vec::from_iter(items);
            items.sort_by(|one, other| one.partial_cmp(other).expect("JSON has no NaN"));
            items
        });
        let fits =
            |ours: usize, theirs: usize| self.difference(wanted[ours], given[theirs]).is_none();
        let places = 0..wanted.len();
        // For each given item, its expected one.
        let mut partners = Vec::from_iter(places.clone().map(|at| fits(at, at).then_some(at)));
        let unpaired = Vec::from_iter(places.clone().filter(|&at| partners[at].is_none()));
        for lone in unpaired {
            // For each given item that is reached: who wants it, and the item which that one gives up.
            let mut reached: Vec<Option<(usize, Option<usize>)>> = vec![None; wanted.len()];
            let mut seekers = VecDeque::from([(lone, None)]);
            let mut free = None;
            while let (None, Some(seeker)) = (free, seekers.pop_front()) {
                for theirs in places.clone() {
                    if free.is_none() && reached[theirs].is_none() && fits(seeker.0, theirs) {
                        reached[theirs] = Some(seeker);
                        match partners[theirs] {
                            Some(holder) => seekers.push_back((holder, Some(theirs))),
                            None => free = Some(theirs),
                        }
                    }
                    // Without a tolerance, an item gains nothing by taking the place of its equal.
                    if self.tolerance.is_zero() {
                        seekers.clear();
                    }
                }
            }
            if free.is_none() {
                return Some(wanted[lone]);
            }
            while let Some((theirs, (ours, given_up))) =
                free.and_then(|at| Some((at, reached[at]?)))
            {
                (partners[theirs], free) = (Some(ours), given_up);
            }
        }
        None
    }
}
