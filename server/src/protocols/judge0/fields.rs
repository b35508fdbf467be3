//! Reads a request's fields as loosely as Rails does: from JSON, a form or the query, with numbers
//! and booleans as strings too, and an unused field as `null` or `""`.

use std::str::FromStr;

use serde_json::{Map, Value, json};
use url::form_urlencoded;

use crate::http::Failure;
use crate::protocols::base64_bytes::Base64;

const MAX_FORM_FIELDS: usize = 1000;

/// The fields that have not been read yet.
#[derive(Default)]
pub struct Fields(pub Map<String, Value>);

/// Why a field is refused.
#[derive(Debug)]
pub struct Fault {
    field: String,
    why: String,
}

impl Fields {
    /// `curl -d` calls JSON a form, so the body itself tells which it is. The query wins over it.
    pub fn of(body: &[u8], query: Option<&str>) -> Result<Self, Failure> {
        let mut fields = Self::default();
        match body.trim_ascii_start() {
            [b'{' | b'[', ..] => {
                let unreadable = |cause| format!("cannot read the body as a JSON object: {cause}");
                fields.0 =
                    serde_json::from_slice(body).map_err(unreadable).map_err(Failure::invalid)?
            }
            [b'-', b'-', ..] => {
                return Err(Failure::invalid("send JSON, or a form that is not multipart"));
            }
            _ => fields.add_form(body)?,
        }
        fields.add_form(query.unwrap_or("").as_bytes()).map(|()| fields)
    }

    fn add_form(&mut self, form: &[u8]) -> Result<(), Failure> {
        for (count, (name, value)) in form_urlencoded::parse(form).enumerate() {
            if count >= MAX_FORM_FIELDS {
                return Err(Failure::invalid(format!("a form may have {MAX_FORM_FIELDS} fields")));
            }
            self.0.insert(name.into_owned(), value.into());
        }
        Ok(())
    }

    /// For `wait` and `base64_encoded`, which Judge0 takes for false unless they are this very text.
    pub fn is_true(&self, field: &str) -> bool {
        self.0.get(field).is_some_and(|value| value == "true")
    }

    pub fn text(&mut self, field: &str) -> Result<Option<String>, Fault> {
        match self.0.remove(field) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(Value::Array(_) | Value::Object(_)) => {
                Err(Fault::new(field, "cannot be a list or an object"))
            }
            Some(other) => Ok(Some(other.to_string())),
        }
    }

    pub fn bytes(&mut self, field: &str, is_base64: bool) -> Result<Option<Base64>, Fault> {
        Ok(self.text(field)?.map(|text| if is_base64 { text.into() } else { Base64(text.into()) }))
    }

    pub fn parsed<T: FromStr>(&mut self, field: &str) -> Result<Option<T>, Fault> {
        let text = self.text(field)?.filter(|text| !text.trim().is_empty());
        let parse = |text: String| {
            text.trim().parse().map_err(|_| Fault::new(field, format!("cannot be {text:.40}")))
        };
        text.map(parse).transpose()
    }

    pub fn flag(&mut self, field: &str) -> Result<bool, Fault> {
        let text = self.parsed::<String>(field)?.map(|text| text.to_lowercase());
        Ok(text.is_some_and(|text| !["false", "f", "0", "off"].contains(&&*text)))
    }

    pub fn number(&mut self, field: &str, least: f64, most: f64) -> Result<Option<f64>, Fault> {
        match self.parsed::<f64>(field)? {
            Some(number) if !(least..=most).contains(&number) => Err(Fault::new(
                field,
                format!(
                    "must be greater than or equal to {least}, and less than or equal to {most}"
                ),
            )),
            number => Ok(number),
        }
    }

    pub fn count(&mut self, field: &str, most: u64) -> Result<Option<u64>, Fault> {
        Ok(self.number(field, 1.0, most as f64)?.map(|count| count as u64))
    }

    /// To Judge0's sandbox a limit of 0 is none, which here is the cap.
    pub fn limit(&mut self, field: &str, cap: f64) -> Result<Option<f64>, Fault> {
        Ok(self.number(field, 0.0, cap)?.map(|limit| if limit == 0.0 { cap } else { limit }))
    }

    pub fn size(&mut self, field: &str, cap: u64) -> Result<Option<u64>, Fault> {
        Ok(self.limit(field, cap as f64)?.map(|size| size.ceil() as u64))
    }
}

impl Fault {
    pub fn new(field: &str, why: impl Into<String>) -> Self {
        // It may quote the request, and a refusal has no share of the server's memory.
        Self { field: field.into(), why: format!("{:.300}", why.into()) }
    }

    pub fn to_json(&self) -> Value {
        json!({ &self.field: [self.why] })
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.field, self.why)
    }
}
