//! Finds a request's `id` as it was sent: with every digit of a long number, and whatever else is
//! wrong with the request.

use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

pub fn find(json: &[u8]) -> Option<&RawValue> {
    let mut found = None;
    // What follows the `id` is not read, so the object seems cut off.
    _ = serde_json::Deserializer::from_slice(json).deserialize_map(Finder(&mut found));
    found
}

struct Finder<'a, 'json>(&'a mut Option<&'json RawValue>);

impl<'json> Visitor<'json> for Finder<'_, 'json> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'json>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<&RawValue>()? {
            if serde_json::from_str(name.get()).is_ok_and(|name: String| name == "id") {
                return fields.next_value().map(|id| *self.0 = Some(id));
            }
            fields.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
