//! Reads a package's YAML files within bounds, into a tree in which each value knows its line.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{Spanned, UserMessageFormatter};

use crate::error::{Error, Result, suggest};
use crate::file::{PathText, read_text};
use crate::printable::shortened;
use crate::units::KIB;

const MAX_BYTES: u64 = 256 * KIB;
/// How many values aliases may stand for, in all.
const MAX_ALIASED: usize = 10_000;

/// Wherever a method takes a key, `new|old` stands for one that has two names.
#[derive(Clone, Default)]
pub struct Node {
    file: Arc<str>,
    line: u64,
    bytes: Range<usize>,
    pub form: Form,
}

#[derive(Clone, Default)]
pub enum Form {
    #[default]
    Null,
    Text(String),
    /// A number or a truth value: as JSON would write it, and as the file does.
    Plain(String, String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

pub fn text(path: &Path) -> Result<String> {
    read_text(path, MAX_BYTES, "YAML file")
}

pub fn parse(path: &Path, text: &str) -> Result<Node> {
    let options = serde_saphyr::options! {
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_ALIASED },
        budget: serde_saphyr::budget! { max_total_scalar_bytes: 16 * MAX_BYTES as usize },
        strict_booleans: true,
    };
    let parsed = serde_saphyr::from_str_with_options::<Option<Node>>(text, options);
    parsed.map(|top| top.unwrap_or_default().read_from(path, text)).map_err(|error| {
        let said = error.without_snippet().render_with_formatter(&UserMessageFormatter);
        let said = said.split(" at line ").next().unwrap_or_default();
        let line = error.location().map_or(1, |place| place.line().max(1));
        let written = shortened(text.lines().nth(line as usize - 1).unwrap_or_default(), 200);
        let cure = match said.contains("too complex") || error.budget_breach().is_some() {
            true => "write the values out plainly, with fewer aliases and less nesting",
            false => "write `key: value`, indent with spaces, and quote text that holds `: `",
        };
        Error::Usage(format!("{}:{line}: {said}; {cure}\n  {written}", path.display()))
    })
}

/// Whether both are YAML files that say the same, however they spell it.
pub fn is_same_yaml(one: &Path, other: &Path) -> bool {
    let read = |path: &Path| Some(parse(path, &text(path).ok()?).ok()?.as_json());
    one.ending() == "yaml" && read(one).is_some_and(|own| Some(own) == read(other))
}

impl Node {
    /// Tells each value in it the file that it was parsed from.
    pub fn read_from(mut self, path: &Path, text: &str) -> Self {
        let (file, mut unread) = (Arc::<str>::from(path.to_string_lossy()), vec![&mut self]);
        while let Some(node) = unread.pop() {
            node.file = file.clone();
            let written = text.get(node.bytes.clone()).filter(|own| !own.is_empty());
            match &mut node.form {
                Form::Plain(value, spelt) => *spelt = written.unwrap_or(value).to_owned(),
                Form::List(items) => unread.extend(items),
                Form::Map(entries) => unread.extend(entries.iter_mut().map(|(_, value)| value)),
                Form::Null | Form::Text(_) => {}
            }
        }
        self
    }

    /// Its file and line.
    pub fn place(&self) -> String {
        if self.line == 0 { self.file.to_string() } else { format!("{}:{}", self.file, self.line) }
    }

    pub fn fault(&self, message: impl Display) -> Error {
        Error::Usage(format!("{}: {message}", self.place()))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.named(key).next()
    }

    /// The value of a key, unless that is left empty.
    pub fn given(&self, key: &str) -> Option<&Self> {
        self.get(key).filter(|value| !value.is_null())
    }

    fn named(&self, key: &str) -> impl Iterator<Item = &Self> {
        let is_named = move |(own, _): &&(String, Self)| key.split('|').any(|name| name == own);
        self.entries().iter().filter(is_named).map(|(_, value)| value)
    }

    /// The map under a key, which may have only the `known` keys.
    pub fn section(&self, key: &str, known: &str) -> Result<Self> {
        self.get(key).cloned().unwrap_or_default().with_only(known)
    }

    /// Refuses any key but those in `known`, as it could change a result.
    pub fn with_only(self, known: &str) -> Result<Self> {
        let names = known.split([' ', '\n', '|']).filter(|name| !name.is_empty());
        let is_unknown = |(key, _): &&(String, Self)| !names.clone().any(|name| name == key);
        if let Some((key, value)) = self.map()?.iter().find(is_unknown) {
            return Err(value.fault(format!("unknown key `{key}`; {}", suggest(key, names))));
        }
        self.require_one_name_each(known).map(|()| self)
    }

    pub fn require_one_name_each(&self, keys: &str) -> Result<()> {
        let twice = keys.split_whitespace().find_map(|key| Some((key, self.named(key).nth(1)?)));
        twice.map_or(Ok(()), |(key, second)| {
            Err(second.fault(format!("give `{}`, not both", key.replace('|', "` or `"))))
        })
    }

    /// Like `entries`, but refuses a value that is neither a map nor empty.
    pub fn map(&self) -> Result<&[(String, Self)]> {
        match self.form {
            Form::Map(_) | Form::Null => Ok(self.entries()),
            _ => Err(self.fault("write `key: value`, with a key on each line")),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.form, Form::Null)
    }

    pub fn entries(&self) -> &[(String, Self)] {
        if let Form::Map(entries) = &self.form { entries } else { &[] }
    }

    /// One value stands for a list of it.
    pub fn items(&self) -> &[Self] {
        match &self.form {
            Form::List(items) => items,
            Form::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Form::Text(text) = &self.form { Some(text) } else { None }
    }

    pub fn integer(&self) -> Option<i64> {
        if let Form::Plain(value, _) = &self.form { value.parse().ok() } else { None }
    }

    /// A text, a number or a truth value.
    pub fn scalar(&self) -> Option<&str> {
        match &self.form {
            Form::Null => Some(""),
            Form::Text(text) | Form::Plain(text, _) => Some(text),
            Form::List(_) | Form::Map(_) => None,
        }
    }

    /// The same, but a number keeps its spelling.
    pub fn word(&self) -> Result<&str> {
        match &self.form {
            Form::Text(word) | Form::Plain(_, word) => Ok(word),
            _ => Err(self.fault("give a word or a text")),
        }
    }

    /// The items of a list, or the words of a text.
    pub fn words(&self) -> Result<Vec<String>> {
        match (&self.form, self.scalar()) {
            (Form::List(items), _) => items.iter().map(|item| Ok(item.word()?.into())).collect(),
            (_, Some(text)) => Ok(text.split_whitespace().map(str::to_owned).collect()),
            _ => Err(self.fault("give a word, or a list such as `[a, b]`")),
        }
    }

    pub fn word_at(&self, key: &str) -> Result<Option<&str>> {
        self.given(key).map(Self::word).transpose()
    }

    pub fn words_at(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.given(key).map(Self::words).transpose()
    }

    /// `unit` follows the range in the error, as `, in seconds` does.
    pub fn number_at(
        &self,
        key: &str,
        range: RangeInclusive<f64>,
        unit: &str,
    ) -> Result<Option<f64>> {
        let Some(node) = self.given(key) else { return Ok(None) };
        let number = node.scalar().and_then(|text| text.parse().ok());
        let (key, (least, most)) = (key.replace('|', "` or `"), (range.start(), range.end()));
        number.filter(|number| range.contains(number)).map(Some).ok_or_else(|| {
            node.fault(format!("`{key}` is a number from {least} to {most}{unit}; write no unit"))
        })
    }

    pub fn count_at(&self, key: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        let Some(node) = self.given(key) else { return Ok(None) };
        let count = node.integer().and_then(|count| u32::try_from(count).ok());
        let (least, most) = (range.start(), range.end());
        let cure = || node.fault(format!("`{key}` is a whole number from {least} to {most}"));
        count.filter(|count| range.contains(count)).map(Some).ok_or_else(cure)
    }

    /// What the word under a key means, where there are only these `choices`.
    pub fn choice_at<T: Copy, const N: usize>(
        &self,
        key: &str,
        choices: [(&str, T); N],
    ) -> Result<Option<T>> {
        let Some(node) = self.given(key) else { return Ok(None) };
        let chosen = choices.iter().find(|(word, _)| node.scalar() == Some(word));
        let cure =
            || node.fault(format!("give `{}`", choices.map(|(word, _)| word).join("` or `")));
        chosen.map(|(_, meaning)| Some(*meaning)).ok_or_else(cure)
    }

    /// YAML 1.1, which Python's tools read, has more words for it than `true` and `false`.
    pub fn truth_at(&self, key: &str) -> Result<Option<bool>> {
        let Some(node) = self.given(key) else { return Ok(None) };
        match &*node.word()?.to_lowercase() {
            "true" | "yes" | "on" | "1" => Ok(Some(true)),
            "false" | "no" | "off" | "0" => Ok(Some(false)),
            _ => Err(node.fault(format!("`{key}` is `true` or `false`"))),
        }
    }

    /// A map as a file with a key on each line. The values are written as JSON, which is YAML too.
    pub fn as_yaml(&self) -> String {
        let is_plain = |key: &str| key.chars().all(|sign| sign.is_ascii_lowercase() || sign == '_');
        let line = |(key, value): &(String, Self)| match is_plain(key) {
            true => format!("{key}: {}\n", value.as_json()),
            false => format!("{}: {}\n", Value::from(&**key), value.as_json()),
        };
        self.entries().iter().map(line).collect()
    }

    pub fn as_json(&self) -> Value {
        match &self.form {
            Form::Null => Value::Null,
            Form::Text(text) => text.as_str().into(),
            Form::Plain(value, _) => value.parse().unwrap_or_default(),
            Form::List(items) => items.iter().map(Self::as_json).collect(),
            Form::Map(entries) => {
                entries.iter().map(|(key, value)| (key.clone(), value.as_json())).collect()
            }
        }
    }
}

impl From<toml::Value> for Node {
    fn from(value: toml::Value) -> Self {
        let form = match value {
            toml::Value::String(text) => Form::Text(text),
            toml::Value::Array(items) => Form::List(items.into_iter().map(Self::from).collect()),
            toml::Value::Table(keys) => {
                Form::Map(keys.into_iter().map(|(key, own)| (key, own.into())).collect())
            }
            plain => Form::Plain(plain.to_string(), String::new()),
        };
        Self { form, ..Self::default() }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { value: form, referenced, defined, .. } = Spanned::deserialize(deserializer)?;
        let start = defined.span().byte_offset().unwrap_or(0) as usize;
        let bytes = start..start + defined.span().byte_len().unwrap_or(0) as usize;
        Ok(Self { file: Arc::default(), line: referenced.line(), bytes, form })
    }
}

impl<'de> Deserialize<'de> for Form {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm)
    }
}

struct AnyForm;

impl<'de> Visitor<'de> for AnyForm {
    type Value = Form;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a text, a number, a list or a map")
    }

    fn visit_unit<E>(self) -> Result<Form, E> {
        Ok(Form::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<Form, E> {
        Ok(Form::Text(text.to_owned()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Form, E> {
        Ok(Form::Plain(value.to_string(), String::new()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Form, E> {
        Ok(Form::Plain(number.to_string(), String::new()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Form, E> {
        Ok(Form::Plain(number.to_string(), String::new()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Form, E> {
        // `2.0` must stay a float in a program's source.
        Ok(Form::Plain(format!("{number:?}"), String::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Form, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Form::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Form, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<Spanned<Option<String>>, Node>()? {
            let line = key.referenced.line();
            entries.push((key.value.unwrap_or_default(), Node { line, ..value }));
        }
        Ok(Form::Map(entries))
    }
}
