//! What each folder of submissions declares, and what submissions.yaml adds to that.

use std::collections::BTreeSet;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use indexmap::IndexMap;

use super::metadata::Version;
use crate::error::{Context, Result, suggest};
use crate::formats::yaml::{self, Form, Node};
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
pub type Rules = Vec<(Pattern, Rule)>;

#[derive(Default)]
pub struct Rule {
    pub permitted: Option<BTreeSet<Verdict>>,
    pub required: Option<BTreeSet<Verdict>>,
    pub score: Option<(f64, f64)>,
    pub message: Option<String>,
    /// Absent or `true` leaves it to the verdicts.
    pub use_for_time_limit: Option<&'static str>,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    pub is_model: bool,
    pub by_cases: Rules,
}

/// The defaults of the version, with the file laid over them.
pub fn read(file: &Path, version: Version) -> Result<Rules> {
    let usual = if version == Version::Legacy { LEGACY } else { OF_2025 };
    let written = if file.exists() { yaml::text(file)? } else { String::new() };
    let mut rules: IndexMap<String, (Pattern, Rule)> = IndexMap::new();
    for top in [yaml::parse(file, usual)?, yaml::parse(file, &written)?] {
        for (glob, node) in top.map()? {
            let (pattern, mut rule) = (Pattern::new(glob, node)?, Rule::read(node)?);
            if let Some((_, old)) = rules.get_mut(&pattern.text) {
                rule.permitted = rule.permitted.or(old.permitted.take());
                rule.required = rule.required.or(old.required.take());
            }
            rules.insert(pattern.text.clone(), (pattern, rule));
        }
    }
    Ok(rules.into_values().collect())
}

impl Rule {
    fn read(node: &Node) -> Result<Self> {
        let mut by_cases = Rules::new();
        for (key, value) in node.map()?.iter().filter(|(key, _)| !KEYS.contains(&&**key)) {
            if !key.contains(['/', '*', '{']) && !["sample", "secret"].contains(&&**key) {
                return Err(value.fault(format!("unknown key `{key}`; {}", suggest(key, KEYS))));
            }
            by_cases.push((Pattern::new(key, value)?, Self::read(value)?));
        }
        Ok(Self {
            permitted: node.get("permitted").map(verdicts).transpose()?,
            required: node.get("required").map(verdicts).transpose()?,
            score: node.get("score").map(range).transpose()?,
            message: node.word_at("message")?.map(Into::into),
            use_for_time_limit: node.get("use_for_time_limit").map(time_limit_use).transpose()?,
            language: node.word_at("language")?.map(Into::into),
            entrypoint: node.word_at("entrypoint")?.map(Into::into),
            is_model: node.truth_at("model_solution")? == Some(true),
            by_cases,
        })
    }

    /// Whether its cases set a floor for the time limit.
    pub fn must_be_fast(&self) -> bool {
        match self.use_for_time_limit {
            Some("lower") => true,
            Some("false" | "upper") => false,
            _ => self.permitted.as_ref().is_some_and(|permitted| !permitted.contains(&TLE)),
        }
    }

    /// Whether its cases set a ceiling.
    pub fn must_be_slow(&self) -> bool {
        match self.use_for_time_limit {
            Some("upper") => true,
            Some("false" | "lower") => false,
            _ => self.required == Some([TLE].into()),
        }
    }
}

fn time_limit_use(way: &Node) -> Result<&'static str> {
    let is_given = |own: &&str| way.scalar().is_some_and(|word| word.eq_ignore_ascii_case(own));
    let known = ["true", "false", "lower", "upper"].into_iter().find(is_given);
    known.ok_or_else(|| way.fault("`use_for_time_limit` is true, false, lower or upper"))
}

/// The judge's verdicts that the format's stand for.
fn verdicts(codes: &Node) -> Result<BTreeSet<Verdict>> {
    // A key left empty would take the place of its folder's rule, and so ask for nothing.
    if !matches!(codes.form, Form::List(_)) {
        return Err(codes.fault("give a list of verdicts, such as `[WA, TLE]`"));
    }
    let mut verdicts = BTreeSet::new();
    for code in codes.words()? {
        verdicts.extend(match &*code {
"AC" => &[AC, PA][..],
"WA" => &[WA],
"TLE" => &[TLE],
"RTE" => &[RE, MLE, OLE],
_ => return Err(codes.fault(format!("unknown verdict `{code}`; use AC, WA, TLE or RTE"))),
});
    }
    Ok(verdicts)
}

fn range(score: &Node) -> Result<(f64, f64)> {
    let numbers = score.words().unwrap_or_default().into_iter().map(|word| word.parse().ok());
    match numbers.collect::<Option<Vec<f64>>>().as_deref() {
        Some(&[only]) if only.is_finite() => Ok((only, only)),
        Some(&[low, high]) if low <= high && (high - low).is_finite() => Ok((low, high)),
        _ => Err(score.fault("unknown form of `score`; give a number, or `[lowest, highest]`")),
    }
}

/// A glob whose `*` stops at `/`. It takes all that lies below a folder that it matches.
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

    /// `rule` is the value that has it for its key.
    fn new(text: &str, rule: &Node) -> Result<Self> {
        let text = text.trim_end_matches('/').to_owned();
        // No name in a package has a space, so one in a glob only sets its parts off.
        let glob_text = text.replace(' ', "");
        // A set reports a glob that is too large, where a lone matcher would panic.
        let glob =
            GlobBuilder::new(&glob_text).literal_separator(true).empty_alternates(true).build();
        let glob = glob.and_then(|glob| globset::GlobSet::new([&glob]).map(|_| glob));
        let glob = glob
            .map_err(|error| format!("unknown form of glob: {}", error.kind()))
            .at(rule.place())?;
        Ok(Self { text, glob: glob.compile_matcher() })
    }
}
