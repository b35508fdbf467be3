//! problem.yaml, in either version of the format.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use super::domjudge;
use crate::error::{Result, suggest};
use crate::formats::yaml::{self, Form, Node};
use crate::language::{COMPILE_MEMORY_LIMIT, COMPILE_TIME_LIMIT};
use crate::model::{Limits, MarginRule};
use crate::units::{KIB, MIB};

pub const METADATA: &str = "problem.yaml";
/// Google's archive of Code Jam has the longer name of the validator's flags.
const FLAGS: &str = "validator_flags|output_validator_flags";
const KEYS: &str = "problem_format_version type name limits validation ans_is_output grading|scoring
    validator_flags|output_validator_flags languages constants allow_file_writing uuid version author
    credits source source_url license rights_owner embargo_until keywords verified comment";
const LIMITS: &str =
    "time_limit time_resolution time_multiplier time_safety_margin time_multipliers
    memory output code compilation_time compilation_memory validation_time validation_memory
    validation_output validation_passes generator_time visualizer_time";

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Legacy,
    /// 2023-07, which became 2025-09.
    Draft,
    Of2025,
}

/// What a package's problem.yaml says of judging.
pub struct Metadata {
    pub version: Version,
    pub title: Option<String>,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// A submission is its outputs.
    pub is_submit_answer: bool,
    /// The most runs of a submission on one case.
    pub passes: u32,
    /// A legacy package declares that it has an output validator of its own.
    pub is_custom: bool,
    pub validator_scores: bool,
    pub validator_flags: Option<Node>,
    pub minimizes: bool,
    pub time_limit: Option<Duration>,
    pub time_resolution: Duration,
    pub margin_rule: MarginRule,
    pub memory_limit: u64,
    pub output_limit: u64,
    pub validation_time: Option<Duration>,
    pub generator_time: Option<Duration>,
    /// Whether a solution's output can serve as an answer.
    pub answers_are_outputs: bool,
    pub code_limit: Option<u64>,
    /// The format's codes for the languages that submissions may be in.
    pub languages: Option<Vec<String>>,
    /// From the name in `{{name}}` to its value.
    pub constants: HashMap<String, String>,
    /// A note for each limit on compilers or validators that is higher than the judge's own.
    pub unmet: Vec<String>,
}

impl Metadata {
    pub fn read(root: &Path) -> Result<Self> {
        let path = &root.join(METADATA);
        let top = yaml::parse(path, &yaml::text(path)?)?.with_only(KEYS)?;
        let (version, limits) = (format_version(&top)?, top.section("limits", LIMITS)?);
        let kinds = kinds(&top, version)?;
        let is = |kind: &str| kinds.iter().any(|own| own == kind);
        let time = |key| -> Result<_> {
            Ok(limits.number_at(key, 0.001..=3600.0, ", in seconds")?.map(Duration::from_secs_f64))
        };
        let size = |key, unit: u64, name| -> Result<_> {
            Ok(limits.number_at(key, 1.0..=1048576.0, name)?.map(|own| (own * unit as f64) as u64))
        };
        let multipliers =
            limits.section("time_multipliers", "ac_to_time_limit time_limit_to_tle")?;
        let margin = |new, old, usual| -> Result<f64> {
            let old = limits.number_at(old, 1.0..=1000.0, "")?;
            Ok(multipliers.number_at(new, 1.0..=1000.0, "")?.or(old).unwrap_or(usual))
        };
        let margins = if version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let accepted = margin("ac_to_time_limit", "time_multiplier", margins.0)?;
        let too_slow = margin("time_limit_to_tle", "time_safety_margin", margins.1)?;
        let grading = top.section("grading|scoring", "objective show_test_data_groups")?;
        let minimizes = grading.choice_at("objective", [("min", true), ("max", false)])?;
        Ok(Self {
            version,
            title: top.given("name").and_then(title),
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            is_submit_answer: is("submit-answer"),
            passes: match limits.count_at("validation_passes", 1..=1000)? {
                given if is("multi-pass") => given.unwrap_or(2),
                _ => 1,
            },
            validation_time: time("validation_time")?,
            generator_time: time("generator_time")?,
            answers_are_outputs: top.truth_at("ans_is_output")?.unwrap_or(true),
            is_custom: is("custom"),
            validator_scores: is("score"),
            validator_flags: top.given(FLAGS).cloned(),
            minimizes: minimizes == Some(true),
            time_limit: time("time_limit")?
                .map_or_else(|| domjudge::time_limit(root), |given| Ok(Some(given)))?,
            time_resolution: time("time_resolution")?.unwrap_or(Duration::from_secs(1)),
            margin_rule: MarginRule { accepted, too_slow },
            memory_limit: size("memory", MIB, ", in MiB")?.unwrap_or(2048 * MIB),
            output_limit: size("output", MIB, ", in MiB")?.unwrap_or(8 * MIB),
            code_limit: size("code", KIB, ", in KiB")?,
            languages: top.words_at("languages")?.filter(|codes| codes != &["all"]),
            constants: top.given("constants").map_or(Ok(HashMap::new()), constants)?,
            unmet: unmet(&limits)?,
        })
    }
}

fn format_version(top: &Node) -> Result<Version> {
    let Some(version) = top.given("problem_format_version") else { return Ok(Version::Legacy) };
    match version.word()? {
        "legacy" | "legacy-icpc" => Ok(Version::Legacy),
        "2023-07" | "2023-07-draft" => Ok(Version::Draft),
        "2025-09" | "2025-09-draft" => Ok(Version::Of2025),
        other => Err(version.fault(format!(
            "the format version `{other}` is not supported; use `legacy` or `2025-09`"
        ))),
    }
}

/// The words of `type` and of `validation`.
fn kinds(top: &Node, version: Version) -> Result<Vec<String>> {
    if let Some(key) = top.given("validation").or(top.given(FLAGS))
        && version == Version::Of2025
    {
        let cure = "this key belongs to the legacy format; 2025-09 has `type`, and `output_validator_args` in test_group.yaml";
        return Err(key.fault(cure));
    }
    let choices = [
        ("type", ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"]),
        ("validation", ["default", "custom", "interactive", "score", "multi-pass"]),
    ];
    let mut kinds = Vec::new();
    for (key, known @ [one, other, ..]) in choices {
        let Some(key) = top.given(key) else { continue };
        let words = match &key.form {
            // The first drafts wrote `validation: {interactive: true}`.
            Form::Map(map) if version == Version::Draft => {
                let chosen = map.iter().filter(|(_, value)| value.scalar() == Some("true"));
                let renamed = |word: &String| match word.as_str() {
                    "multipass" => "multi-pass".to_owned(),
                    "scoring" => "score".to_owned(),
                    _ => word.clone(),
                };
                chosen.map(|(word, _)| renamed(word)).collect()
            }
            _ => key.words()?,
        };
        if let Some(word) = words.iter().find(|word| !known.contains(&word.as_str())) {
            return Err(key.fault(format!("unknown value `{word}`; {}", suggest(word, known))));
        }
        let answers = "submit-answer";
        for [one, other] in [[one, other], [answers, "interactive"], [answers, "multi-pass"]] {
            if words.contains(&one.into()) && words.contains(&other.into()) {
                let cure = format!("keep only one of `{one}` and `{other}`");
                return Err(key.fault(cure));
            }
        }
        kinds.extend(words);
    }
    Ok(kinds)
}

fn unmet(limits: &Node) -> Result<Vec<String>> {
    let (jury, mut notes) = (Limits::for_jury(Limits::JURY_TIME, 0), Vec::new());
    for (key, given, unit) in [
        ("compilation_time", COMPILE_TIME_LIMIT.as_secs(), "s"),
        ("compilation_memory", COMPILE_MEMORY_LIMIT / MIB, "MiB"),
        ("validation_memory", jury.memory / MIB, "MiB"),
        ("validation_output", jury.output / MIB, "MiB"),
    ] {
        let asked = limits.number_at(key, 0.0..=1e15, "")?.filter(|asked| *asked > given as f64);
        notes.extend(asked.map(|asked| {
            format!("`{key}` asks for {asked} {unit}, but the judge gives {given} {unit}")
        }));
    }
    Ok(notes)
}

fn title(name: &Node) -> Option<String> {
    match &name.form {
        Form::Map(names) => title(name.get("en").or(names.first().map(|(_, name)| name))?),
        _ => name.scalar().map(str::to_owned),
    }
}

fn constants(written: &Node) -> Result<HashMap<String, String>> {
    let mut constants = HashMap::new();
    for (name, constant) in written.map()? {
        let cure = || constant.fault("a constant is a number, a text, or a map with a `value`");
        let value = constant.get("value").unwrap_or(constant).scalar().ok_or_else(cure)?;
        for (variant, text) in constant.entries() {
            constants.extend(text.scalar().map(|text| (format!("{name}.{variant}"), text.into())));
        }
        constants.insert(format!("{name}.value"), value.to_owned());
        constants.insert(name.clone(), value.to_owned());
    }
    Ok(constants)
}
