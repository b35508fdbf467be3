//! The values of a manifest that have more than one spelling.
//!
//! These have visitors of their own to keep an error at its key. serde's untagged enums hide the
//! error, and the serde-untagged crate moves it to the start of the table or list around it.

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::units::{parse_size, parse_time};

/// A time such as "0.5s" or "100ms", or a number of seconds.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Scalar")]
pub struct Time(pub Duration);

/// A size with its unit, such as "256 MiB" or "6144 KB". KB and MB are 1024-based.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Scalar")]
pub struct Size(pub u64);

/// Words as a shell would split them, or a list of them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "OneOrMany<Scalar>")]
pub struct Words(pub Vec<String>);

impl TryFrom<Scalar> for Time {
    type Error = String;
    fn try_from(text: Scalar) -> Result<Self, String> {
        parse_time(&text.0).map(Self)
    }
}

impl TryFrom<Scalar> for Size {
    type Error = String;
    fn try_from(text: Scalar) -> Result<Self, String> {
        parse_size(&text.0).map(Self)
    }
}

impl TryFrom<OneOrMany<Scalar>> for Words {
    type Error = shell_words::ParseError;
    fn try_from(words: OneOrMany<Scalar>) -> Result<Self, Self::Error> {
        Ok(Self(match words {
            OneOrMany::One(line) => shell_words::split(&line.0)?,
            OneOrMany::Many(words) => words.into_iter().map(|word| word.0).collect(),
        }))
    }
}

impl std::str::FromStr for Words {
    type Err = shell_words::ParseError;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        shell_words::split(line).map(Self)
    }
}

// A string, or a number as its digits. A doc comment would become a part of the schema.
#[derive(JsonSchema)]
#[schemars(inline, extend("type" = ["string", "number"]))]
pub struct Scalar(String);

#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged, inline)]
pub enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

/// A short form, or a table with all the options.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Terse<S, T> {
    Short(S),
    Table(T),
}

impl<T> OneOrMany<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

struct Spelt<T>(PhantomData<T>);

/// Hands numbers to `visit_str`, and makes the visitor the type's way to be read.
macro_rules! spelt {
    ([$($generic:ident),*] $type:ty, $expecting:literal, $($visits:item)*) => {
        impl<'de, $($generic: Deserialize<'de>),*> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(Spelt::<Self>(PhantomData))
            }
        }

        impl<'de, $($generic: Deserialize<'de>),*> Visitor<'de> for Spelt<$type> {
            type Value = $type;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str($expecting)
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
                self.visit_str(&number.to_string())
            }

            $($visits)*
        }
    };
}

spelt! { [] Scalar, "a string or a number",
    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Scalar(text.to_owned()))
    }
}

spelt! { [T] OneOrMany<T>, "a string or a list",
    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        T::deserialize(StrDeserializer::new(text)).map(OneOrMany::One)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(OneOrMany::Many)
    }
}

spelt! { [S, T] Terse<S, T>, "a string or a table",
    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        S::deserialize(StrDeserializer::new(text)).map(Terse::Short)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        S::deserialize(SeqAccessDeserializer::new(list)).map(Terse::Short)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(Terse::Table)
    }
}
