//! What each folder of submissions declares, and what submissions.yaml adds to that.

use std::collections::BTreeSet;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, Visitor};

use super::metadata::Version;
use super::yaml::{self, Loose};
use crate::error::{Result, suggest};
use crate::model::Verdict::{self, AC, MLE, OLE, PA, RE, TLE, WA};

const KEYS: [&str; 9] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
];

const LEGACY: &str = "
accepted: {permitted: [AC]}
partially_accepted: {}
wrong_answer: {permitted: [AC, WA], required: [WA], use_for_time_limit: false}
time_limit_exceeded: {permitted: [AC, WA, TLE], required: [TLE]}
run_time_error: {required: [RTE]}
";

const OF_2025: &str = "
accepted: {permitted: [AC]}
rejected: {required: [RTE, TLE, WA]}
wrong_answer: {permitted: [AC, WA], required: [WA]}
time_limit_exceeded: {permitted: [AC, TLE], required: [TLE]}
run_time_error: {permitted: [AC, RTE], required: [RTE]}
brute_force: {permitted: [AC, RTE, TLE], required: [RTE, TLE]}
partially_accepted: {}
";

/// By a glob over submissions, or inside a rule, over cases.
pub type Rules = IndexMap<Pattern, Rule>;

#[derive(Default)]
pub struct Rule {
    pub permitted: Option<BTreeSet<Verdict>>,
    pub required: Option<BTreeSet<Verdict>>,
    pub score: Option<(f64, f64)>,
    pub message: Option<String>,
    /// Absent or `true` leaves it to the verdicts.
    pub use_for_time_limit: Option<String>,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    pub is_model: bool,
    pub by_cases: Rules,
}

/// The defaults of the version, with the file laid over them.
pub fn read(file: &Path, version: Version) -> Result<Rules> {
    let mut rules: Rules =
        yaml::parse(file, if version == Version::Legacy { LEGACY } else { OF_2025 })?;
    if file.exists() {
        let written: IndexMap<Pattern, Option<Rule>> = yaml::parse(file, &yaml::text(file)?)?;
        for (pattern, rule) in written {
            let (mut rule, slot) = (rule.unwrap_or_default(), rules.entry(pattern).or_default());
            rule.permitted = rule.permitted.or(slot.permitted.take());
            rule.required = rule.required.or(slot.required.take());
            *slot = rule;
        }
    }
    Ok(rules)
}

impl Rule {
    /// Whether its cases set a floor for the time limit.
    pub fn must_be_fast(&self) -> bool {
        match self.use_for_time_limit.as_deref() {
            Some("lower") => true,
            Some("false" | "upper") => false,
            _ => self.permitted.as_ref().is_some_and(|permitted| !permitted.contains(&TLE)),
        }
    }

    /// Whether its cases set a ceiling.
    pub fn must_be_slow(&self) -> bool {
        match self.use_for_time_limit.as_deref() {
            Some("upper") => true,
            Some("false" | "lower") => false,
            _ => self.required == Some([TLE].into()),
        }
    }
}

/// The judge's verdicts that one of the format's stands for.
fn meant_by(code: &str) -> Option<&'static [Verdict]> {
    match code {
        "AC" => Some(&[AC, PA]),
        "WA" => Some(&[WA]),
        "TLE" => Some(&[TLE]),
        "RTE" => Some(&[RE, MLE, OLE]),
        _ => None,
    }
}

fn verdicts<E: Error>(codes: Vec<String>) -> Result<BTreeSet<Verdict>, E> {
    let mut verdicts = BTreeSet::new();
    for code in codes {
        let unknown = || E::custom(format!("unknown verdict `{code}`; use AC, WA, TLE or RTE"));
        verdicts.extend(meant_by(&code).ok_or_else(unknown)?);
    }
    Ok(verdicts)
}

fn range<E: Error>(score: Loose) -> Result<(f64, f64), E> {
    let numbers = score.words().unwrap_or_default().into_iter().map(|word| word.parse().ok());
    match numbers.collect::<Option<Vec<f64>>>().as_deref() {
        Some(&[only]) if only.is_finite() => Ok((only, only)),
        Some(&[low, high]) if low <= high && (high - low).is_finite() => Ok((low, high)),
        _ => Err(E::custom("unknown form of `score`; give a number, or `[lowest, highest]`")),
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Rule {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("keys such as `permitted`")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<Pattern>()? {
            match key.text.as_str() {
                "permitted" => self.permitted = Some(verdicts(map.next_value()?)?),
                "required" => self.required = Some(verdicts(map.next_value()?)?),
                "score" => self.score = Some(range(map.next_value()?)?),
                "message" => self.message = map.next_value()?,
                "use_for_time_limit" => {
                    let way = map.next_value::<String>()?.to_lowercase();
                    if !["true", "false", "lower", "upper"].contains(&way.as_str()) {
                        let choice = "use true, false, lower or upper";
                        return Err(Error::custom(format!("unknown value `{way}`; {choice}")));
                    }
                    self.use_for_time_limit = Some(way);
                }
                "language" => self.language = map.next_value()?,
                "entrypoint" => self.entrypoint = map.next_value()?,
                "model_solution" => self.is_model = map.next_value()?,
                "authors" => _ = map.next_value::<IgnoredAny>()?,
                text if text.contains(['/', '*', '{']) || ["sample", "secret"].contains(&text) => {
                    self.by_cases.insert(key, map.next_value()?);
                }
                text => {
                    return Err(Error::custom(format!(
                        "unknown key `{text}`; {}",
                        suggest(text, KEYS)
                    )));
                }
            }
        }
        Ok(self)
    }
}

/// A glob whose `*` stops at `/`. It takes all that lies below a folder that it matches.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    pub text: String,
    glob: GlobMatcher,
}

impl Pattern {
    /// Whether it matches this very path, and not just a folder above it.
    pub fn names(&self, name: &str) -> bool {
        self.glob.is_match(name)
    }

    pub fn holds(&self, name: &str) -> bool {
        Path::new(name).ancestors().any(|path| path != Path::new("") && self.glob.is_match(path))
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim_end_matches('/').to_owned();
        // No name in a package has a space, so one in a glob only sets its parts off.
        let glob_text = text.replace(' ', "");
        // A set reports a glob that is too large, where a lone matcher would panic.
        let glob =
            GlobBuilder::new(&glob_text).literal_separator(true).empty_alternates(true).build();
        let glob = glob.and_then(|glob| globset::GlobSet::new([&glob]).map(|_| glob));
        let glob = glob.map_err(|error| format!("unknown form of glob: {}", error.kind()))?;
        Ok(Self { text, glob: glob.compile_matcher() })
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Pattern {}

impl std::hash::Hash for Pattern {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
    }
}
