//! generators.yaml as a tree, in which each value knows its line and a key may be empty.

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::Spanned;

#[derive(Clone, Default)]
pub struct Node {
    pub line: u64,
    pub form: Form,
}

#[derive(Clone, Default)]
pub enum Form {
    #[default]
    Null,
    Text(String),
    /// A number or a truth value, whose spelling is lost.
    Plain(Value),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// The value of a key, unless that is left empty.
    pub fn given(&self, key: &str) -> Option<&Self> {
        self.get(key).filter(|value| !value.is_null())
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
        if let Form::Plain(value) = &self.form { value.as_i64() } else { None }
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

    fn as_json(&self) -> Value {
        match &self.form {
            Form::Null => Value::Null,
            Form::Text(text) => text.as_str().into(),
            Form::Plain(value) => value.clone(),
            Form::List(items) => items.iter().map(Self::as_json).collect(),
            Form::Map(entries) => {
                entries.iter().map(|(key, value)| (key.clone(), value.as_json())).collect()
            }
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spanned = Spanned::<Form>::deserialize(deserializer)?;
        Ok(Self { line: spanned.referenced.line(), form: spanned.value })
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
        Ok(Form::Plain(value.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Form, E> {
        Ok(Form::Plain(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Form, E> {
        Ok(Form::Plain(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Form, E> {
        Ok(Form::Plain(number.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Form, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Form::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Form, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<Option<String>, Node>()? {
            entries.push((key.unwrap_or_default(), value));
        }
        Ok(Form::Map(entries))
    }
}
