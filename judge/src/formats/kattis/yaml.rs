//! Reads a package's YAML files within bounds, and names the line of whatever is wrong in them.

use std::fmt::Display;
use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Spanned, UserMessageFormatter};

use crate::error::{Error, Result};
use crate::file::read_text;
use crate::formats::manifest::reworded;
use crate::units::KIB;

const MAX_BYTES: u64 = 256 * KIB;
/// How many values aliases may stand for, in all.
const MAX_ALIASED: usize = 10_000;

/// A key that may be absent, with its place in the file.
pub type Key<T> = Option<Spanned<T>>;

pub fn text(path: &Path) -> Result<String> {
    read_text(path, MAX_BYTES, "YAML file")
}

/// An empty file has the default of everything.
pub fn parse<T: DeserializeOwned + Default>(path: &Path, text: &str) -> Result<T> {
    let options = serde_saphyr::options! {
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_ALIASED },
        budget: serde_saphyr::budget! { max_total_scalar_bytes: 16 * MAX_BYTES as usize },
        strict_booleans: true,
    };
    let parsed = serde_saphyr::from_str_with_options::<Option<T>>(text, options);
    parsed.map(Option::unwrap_or_default).map_err(|error| {
        let said = error.without_snippet().render_with_formatter(&UserMessageFormatter);
        let said = reworded(said.split(" at line ").next().unwrap_or_default());
        let line = error.location().map_or(1, |place| place.line().max(1));
        let written = text.lines().nth(line as usize - 1).unwrap_or_default();
        let cure = if said.starts_with("unknown") {
            ""
        } else if said.contains("too complex") || error.budget_breach().is_some() {
            "; write the values out plainly, with fewer aliases and less nesting"
        } else {
            "; write `key: value`, indent with spaces, give numbers no unit or quotes, and quote text that holds `: `"
        };
        let written: String = written.chars().take(200).collect();
        Error::Usage(format!("{}:{line}: {said}{cure}\n  {written}", path.display()))
    })
}

/// Whether both are YAML files that say the same, however they spell it.
pub fn is_same_yaml(one: &Path, other: &Path) -> bool {
    let read = |path: &Path| parse::<serde_json::Value>(path, &text(path).ok()?).ok();
    one.extension().is_some_and(|ending| ending == "yaml")
        && read(one).is_some_and(|own| Some(own) == read(other))
}

pub fn fault<T>(path: &Path, value: &Spanned<T>, message: impl Display) -> Error {
    Error::Usage(format!("{}:{}: {message}", path.display(), value.referenced.line()))
}

/// The value of a key that takes several forms.
#[derive(Clone, Debug)]
pub enum Loose {
    Text(String),
    /// Numbers in a list keep their spelling.
    List(Vec<String>),
    Map(IndexMap<String, Loose>),
}

impl Loose {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Map(map) = self { map.get(key) } else { None }
    }

    /// The items of a list, or the words of a text.
    pub fn words(&self) -> Option<Vec<String>> {
        match self {
            Self::Text(text) => Some(text.split_whitespace().map(str::to_owned).collect()),
            Self::List(words) => Some(words.clone()),
            Self::Map(_) => None,
        }
    }
}

pub fn words(path: &Path, value: &Spanned<Loose>) -> Result<Vec<String>> {
    value.value.words().ok_or_else(|| fault(path, value, "give a word, or a list such as `[a, b]`"))
}

impl<'de> Deserialize<'de> for Loose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm)
    }
}

struct AnyForm;

impl<'de> Visitor<'de> for AnyForm {
    type Value = Loose;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a text, a number, a list or a map")
    }

    fn visit_str<E>(self, text: &str) -> Result<Loose, E> {
        Ok(Loose::Text(text.to_owned()))
    }

    fn visit_unit<E>(self) -> Result<Loose, E> {
        Ok(Loose::Text(String::new()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Loose, E> {
        Ok(Loose::Text(value.to_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Loose, E> {
        Ok(Loose::Text(number.to_string()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Loose, E> {
        Ok(Loose::Text(number.to_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Loose, E> {
        // `2.0` must stay a float in a program's source.
        Ok(Loose::Text(format!("{number:?}")))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Loose, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Loose::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Loose, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Loose::Map)
    }
}
