//! problem.yaml, in either version of the format.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use super::domjudge;
use super::yaml::{self, Key, Loose, fault};
use crate::error::{Result, suggest};
use crate::language::{COMPILE_MEMORY_LIMIT, COMPILE_TIME_LIMIT};
use crate::model::MarginRule;
use crate::units::{KIB, MIB};

pub const METADATA: &str = "problem.yaml";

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
    pub validator_flags: Key<Loose>,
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

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    problem_format_version: Key<String>,
    r#type: Key<Loose>,
    name: Option<Loose>,
    limits: Option<Limits>,
    validation: Key<Loose>,
    /// Google's archive of Code Jam has the longer name.
    #[serde(alias = "output_validator_flags")]
    validator_flags: Key<Loose>,
    ans_is_output: Option<bool>,
    #[serde(alias = "scoring")]
    grading: Option<Grading>,
    languages: Key<Loose>,
    constants: Option<IndexMap<String, Spanned<Loose>>>,
    allow_file_writing: IgnoredAny,
    uuid: IgnoredAny,
    version: IgnoredAny,
    author: IgnoredAny,
    credits: IgnoredAny,
    source: IgnoredAny,
    source_url: IgnoredAny,
    license: IgnoredAny,
    rights_owner: IgnoredAny,
    embargo_until: IgnoredAny,
    keywords: IgnoredAny,
    verified: IgnoredAny,
    comment: IgnoredAny,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Limits {
    time_limit: Key<f64>,
    time_resolution: Key<f64>,
    time_multiplier: Key<f64>,
    time_safety_margin: Key<f64>,
    time_multipliers: Option<Multipliers>,
    memory: Key<f64>,
    output: Key<f64>,
    code: Key<f64>,
    compilation_time: Option<f64>,
    compilation_memory: Option<f64>,
    validation_time: Key<f64>,
    validation_memory: Option<f64>,
    validation_output: Option<f64>,
    validation_passes: Key<f64>,
    generator_time: Key<f64>,
    visualizer_time: IgnoredAny,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Multipliers {
    ac_to_time_limit: Key<f64>,
    time_limit_to_tle: Key<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Grading {
    objective: Key<String>,
    show_test_data_groups: IgnoredAny,
}

impl Metadata {
    pub fn read(root: &Path) -> Result<Self> {
        let path = &root.join(METADATA);
        let written: Written = yaml::parse(path, &yaml::text(path)?)?;
        let version = written.format_version(path)?;
        let kinds = written.kinds(path, version)?;
        let is = |kind: &str| kinds.iter().any(|own| own == kind);
        let limits = written.limits.unwrap_or_default();
        let unmet = limits.unmet();
        let multipliers = limits.time_multipliers.unwrap_or_default();
        let within = |key: Key<f64>, least: f64, most: f64, unit: &str| match key {
            Some(number) if !(least..=most).contains(&number.value) => {
                Err(fault(path, &number, format!("give a number from {least} to {most}{unit}")))
            }
            key => Ok(key.map(|number| number.value)),
        };
        let time =
            |key| Ok(within(key, 0.001, 3600.0, ", in seconds")?.map(Duration::from_secs_f64));
        let size = |key, unit: u64, name| {
            Ok(within(key, 1.0, 1048576.0, name)?.map(|count| (count * unit as f64) as u64))
        };
        let margins = if version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let margin = |key, usual| within(key, 1.0, 1000.0, "").map(|given| given.unwrap_or(usual));
        let accepted = margin(multipliers.ac_to_time_limit.or(limits.time_multiplier), margins.0)?;
        let too_slow =
            margin(multipliers.time_limit_to_tle.or(limits.time_safety_margin), margins.1)?;
        let objective = written.grading.and_then(|grading| grading.objective);
        if let Some(odd) = objective.as_ref().filter(|aim| !["min", "max"].contains(&&*aim.value)) {
            return Err(fault(path, odd, "`objective` is `min` or `max`"));
        }
        let languages = written.languages.map(|codes| yaml::words(path, &codes)).transpose()?;
        let time_limit: Result<_> = time(limits.time_limit);
        Ok(Self {
            version,
            title: written.name.as_ref().and_then(title),
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            is_submit_answer: is("submit-answer"),
            passes: match within(limits.validation_passes, 1.0, 1000.0, "")? {
                given if is("multi-pass") => given.map_or(2, |passes| passes as u32),
                _ => 1,
            },
            validation_time: time(limits.validation_time)?,
            generator_time: time(limits.generator_time)?,
            answers_are_outputs: written.ans_is_output.unwrap_or(true),
            is_custom: is("custom"),
            validator_scores: is("score"),
            validator_flags: written.validator_flags,
            minimizes: objective.is_some_and(|aim| aim.value == "min"),
            time_limit: time_limit?
                .map_or_else(|| domjudge::time_limit(root), |given| Ok(Some(given)))?,
            time_resolution: time(limits.time_resolution)?.unwrap_or(Duration::from_secs(1)),
            margin_rule: MarginRule { accepted, too_slow },
            memory_limit: size(limits.memory, MIB, ", in MiB")?.unwrap_or(2048 * MIB),
            output_limit: size(limits.output, MIB, ", in MiB")?.unwrap_or(8 * MIB),
            code_limit: size(limits.code, KIB, ", in KiB")?,
            languages: languages.filter(|codes| codes != &["all"]),
            constants: constants(path, written.constants.unwrap_or_default())?,
            unmet,
        })
    }
}

impl Written {
    fn format_version(&self, path: &Path) -> Result<Version> {
        let Some(version) = &self.problem_format_version else { return Ok(Version::Legacy) };
        match version.value.as_str() {
            "legacy" | "legacy-icpc" => Ok(Version::Legacy),
            "2023-07" | "2023-07-draft" => Ok(Version::Draft),
            "2025-09" | "2025-09-draft" => Ok(Version::Of2025),
            other => Err(fault(
                path,
                version,
                format!("the format version `{other}` is not supported; use `legacy` or `2025-09`"),
            )),
        }
    }

    /// The words of `type` and of `validation`.
    fn kinds(&self, path: &Path, version: Version) -> Result<Vec<String>> {
        let mut legacy_keys = self.validation.iter().chain(&self.validator_flags);
        if let Some(key) = legacy_keys.next().filter(|_| version == Version::Of2025) {
            let cure = "this key belongs to the legacy format; 2025-09 has `type`, and `output_validator_args` in test_group.yaml";
            return Err(fault(path, key, cure));
        }
        let choices: [(_, &[&str], _); 2] = [
            (
                &self.r#type,
                &["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"],
                ["pass-fail", "scoring"],
            ),
            (
                &self.validation,
                &["default", "custom", "interactive", "score", "multi-pass"],
                ["default", "custom"],
            ),
        ];
        let mut kinds = Vec::new();
        for (key, known, [one, other]) in choices {
            let Some(key) = key else { continue };
            let words = match &key.value {
                // The first drafts wrote `validation: {interactive: true}`.
                Loose::Map(map) if version == Version::Draft => {
                    let chosen = map.iter().filter(|(_, value)| value.text() == Some("true"));
                    let renamed = |word: &String| match word.as_str() {
                        "multipass" => "multi-pass".to_owned(),
                        "scoring" => "score".to_owned(),
                        _ => word.clone(),
                    };
                    chosen.map(|(word, _)| renamed(word)).collect()
                }
                _ => yaml::words(path, key)?,
            };
            if let Some(word) = words.iter().find(|word| !known.contains(&word.as_str())) {
                let advice = suggest(word, known.iter().copied());
                return Err(fault(path, key, format!("unknown value `{word}`; {advice}")));
            }
            let answers = "submit-answer";
            for [one, other] in [[one, other], [answers, "interactive"], [answers, "multi-pass"]] {
                if words.contains(&one.into()) && words.contains(&other.into()) {
                    let cure = format!("keep only one of `{one}` and `{other}`");
                    return Err(fault(path, key, cure));
                }
            }
            kinds.extend(words);
        }
        Ok(kinds)
    }
}

impl Limits {
    fn unmet(&self) -> Vec<String> {
        let jury = crate::model::Limits::for_jury(crate::model::Limits::JURY_TIME, 0);
        let guarantees = [
            ("compilation_time", self.compilation_time, COMPILE_TIME_LIMIT.as_secs(), "s"),
            ("compilation_memory", self.compilation_memory, COMPILE_MEMORY_LIMIT / MIB, "MiB"),
            ("validation_memory", self.validation_memory, jury.memory / MIB, "MiB"),
            ("validation_output", self.validation_output, jury.output / MIB, "MiB"),
        ];
        let unmet = |(key, asked, given, unit): (&str, Option<f64>, u64, &str)| {
            let asked = asked.filter(|asked| *asked > given as f64)?;
            Some(format!("`{key}` asks for {asked} {unit}, but the judge gives {given} {unit}"))
        };
        guarantees.into_iter().filter_map(unmet).collect()
    }
}

fn title(name: &Loose) -> Option<String> {
    match name {
        Loose::Map(names) => title(names.get("en").or(names.values().next())?),
        _ => name.text().map(str::to_owned),
    }
}

fn constants(
    path: &Path,
    written: IndexMap<String, Spanned<Loose>>,
) -> Result<HashMap<String, String>> {
    let mut constants = HashMap::new();
    for (name, constant) in written {
        let value =
            constant.value.get("value").unwrap_or(&constant.value).text().ok_or_else(|| {
                fault(path, &constant, "a constant is a number, a text, or a map with a `value`")
            })?;
        if let Loose::Map(variants) = &constant.value {
            constants.extend(variants.iter().filter_map(|(variant, text)| {
                Some((format!("{name}.{variant}"), text.text()?.to_owned()))
            }));
        }
        constants.insert(format!("{name}.value"), value.to_owned());
        constants.insert(name, value.to_owned());
    }
    Ok(constants)
}
