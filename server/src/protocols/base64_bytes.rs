//! Bytes, which JSON holds in Base64.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use judge::Text;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const UNPADDED: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone),
);

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(from = "String", into = "String")]
#[schemars(description = "Base64. Judge0's routes take plain text unless `base64_encoded=true`.")]
pub struct Base64(pub Vec<u8>);

impl Base64 {
    pub fn to_text(&self) -> Text {
        self.0.clone().into()
    }
}

impl From<String> for Base64 {
    /// As Ruby and Python read it: foreign characters, such as line breaks, are passed over, and
    /// padding ends the text.
    fn from(text: String) -> Self {
        let mut digits = Vec::with_capacity(text.len());
        for byte in text.bytes() {
            match byte {
                b'=' if digits.len() % 4 >= 2 => break,
                b'+' | b'/' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => digits.push(byte),
                _ => {}
            }
        }
        digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
        Self(UNPADDED.decode(digits).expect("only whole bytes of the alphabet are left"))
    }
}

impl From<Base64> for String {
    fn from(bytes: Base64) -> Self {
        STANDARD.encode(bytes.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_decodes() {
        for (text, bytes) in
            [("YW\nJj", "abc"), ("YQ", "a"), ("YR==YQ==", "a"), ("=YWJj é Y", "abc"), ("", "")]
        {
            assert_eq!(Base64::from(text.to_owned()).0, bytes.as_bytes(), "{text}");
        }
    }
}
