//! The legacy format's scoring: each folder's testdata.yaml becomes one group of a `ScoreTree`.

use super::data::{Folder, Item};
use crate::error::{Result, suggest};
use crate::model::{Acceptance, Aggregate, CaseLeaf, GroupNode, Needs, Part, ScoreFile};

const SCORE_MODES: [&str; 4] = ["sum", "avg", "min", "max"];
/// `no_errors` is the old name of the first.
const VERDICT_MODES: [&str; 4] = ["worst_error", "no_errors", "first_error", "always_accept"];
const SWITCHES: [&str; 2] = ["accept_if_any_accepted", "ignore_sample"];

/// How one folder is graded. A folder inherits each key that it does not set.
#[derive(Clone)]
pub struct LegacyScoring {
    /// Whether the output validator is meant to give scores.
    validator_scores: bool,
    /// Whether more points for a case can only be better.
    is_monotone: bool,
    is_custom: bool,
    stops_at_rejection: bool,
    flags: Vec<String>,
    accept_score: f64,
    reject_score: f64,
    range: [Option<f64>; 2],
}

pub fn is_configured(data: &Folder) -> bool {
    data.all().iter().map(|folder| &folder.settings).any(|settings| {
        settings.on_reject.is_some()
            || settings.grader_flags.is_some()
            || settings.accept_score.is_some()
            || settings.grading.is_some()
    })
}

impl LegacyScoring {
    pub fn new(validator_scores: bool, minimizes: bool) -> Self {
        Self {
            validator_scores,
            is_monotone: !minimizes,
            is_custom: false,
            stops_at_rejection: true,
            flags: Vec::new(),
            accept_score: 1.0,
            reject_score: 0.0,
            range: [None; 2],
        }
    }

    /// The folder's group. Each case learns how its validator's score is read.
    pub fn group(&self, folder: &mut Folder) -> Result<GroupNode> {
        let scoring = self.changed_by(folder)?;
        let aggregate = scoring.aggregate(folder.name.is_empty());
        let ([lowest, highest], items) = (scoring.range, folder.items());
        // A sum's range says nothing of one case.
        let bounds_a_case = aggregate == Aggregate::Min || items.len() == 1;
        let most = match scoring.validator_scores {
            true => highest.filter(|_| scoring.is_monotone && bounds_a_case),
            false => Some(scoring.accept_score),
        };
        let mut parts = Vec::new();
        for item in items {
            parts.push(match item {
                Item::Folder(place) => Part::Group(scoring.group(&mut folder.folders[place])?),
                Item::Case(place) => {
                    let case = &mut folder.cases[place];
                    let checking = &mut case.options_mut().checking;
                    (checking.score_file, checking.ignores_score) = (ScoreFile::Free, false);
                    checking.max_points = most.filter(|_| scoring.is_monotone);
                    let name = case.name.clone();
                    Part::Case(CaseLeaf { name, points: scoring.accept_score, most })
                }
            });
        }
        Ok(GroupNode {
            name: folder.group_name(),
            parts,
            aggregate,
            acceptance: scoring.acceptance(),
            stops_at_rejection: scoring.stops_at_rejection,
            depends_on: Vec::new(),
            rejected_points: scoring.reject_score,
            lowest,
            highest,
        })
    }

    fn changed_by(&self, folder: &Folder) -> Result<Self> {
        let (mut scoring, settings) = (self.clone(), &folder.settings);
        for (key, choice, [yes, no]) in [
            (&settings.on_reject, &mut scoring.stops_at_rejection, ["break", "continue"]),
            (&settings.grading, &mut scoring.is_custom, ["custom", "default"]),
        ] {
            let Some(key) = key else { continue };
            if key.value != yes && key.value != no {
                return Err(folder.fault(key, format!("give `{yes}` or `{no}`")));
            }
            *choice = key.value == yes;
        }
        scoring.is_monotone &= !scoring.is_custom;
        if let Some(flags) = &settings.grader_flags {
            scoring.flags = flags.value.words().ok_or_else(|| folder.fault(flags, "give words"))?;
            let known = || SCORE_MODES.into_iter().chain(VERDICT_MODES).chain(SWITCHES);
            let unknown = scoring.flags.iter().find(|flag| known().all(|own| own != *flag));
            if let Some(flag) = unknown.filter(|_| !scoring.is_custom) {
                let advice = suggest(flag, known());
                return Err(folder
                    .fault(flags, format!("the default grader has no flag `{flag}`; {advice}")));
            }
        }
        if let Some(range) = &settings.range {
            let ends = range.value.words().unwrap_or_default();
            scoring.range = match ends.iter().map(|end| end.parse().ok()).collect::<Vec<_>>()[..] {
                [Some(low), Some(high)] if low <= high => {
                    [low, high].map(|end: f64| end.is_finite().then_some(end))
                }
                _ => return Err(folder.fault(range, "give the lowest and the highest, as `0 100`")),
            };
        }
        for (key, score) in [
            (&settings.accept_score, &mut scoring.accept_score),
            (&settings.reject_score, &mut scoring.reject_score),
        ] {
            let Some(key) = key else { continue };
            let number = key.value.text().and_then(|text| text.parse().ok());
            *score = (number.filter(|number| (-1e15..=1e15).contains(number)))
                .ok_or_else(|| folder.fault(key, "give a number from -1e15 to 1e15"))?;
        }
        Ok(scoring)
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }

    /// The last one named wins, and the first of `modes` is the default.
    fn mode(&self, modes: [&'static str; 4]) -> &'static str {
        let named = |flag: &String| modes.into_iter().find(|mode| mode == flag);
        self.flags.iter().rev().find_map(named).unwrap_or(modes[0])
    }

    fn aggregate(&self, is_root: bool) -> Aggregate {
        match self.mode(SCORE_MODES) {
            _ if self.is_custom => Aggregate::Program(self.flags.clone()),
            _ if is_root && self.has("ignore_sample") => Aggregate::Last,
            "avg" => Aggregate::Mean,
            "min" => Aggregate::Min,
            "max" => Aggregate::Max,
            _ => Aggregate::Sum,
        }
    }

    fn acceptance(&self) -> Acceptance {
        let mode = self.mode(VERDICT_MODES);
        let needs = match mode {
            "always_accept" => Needs::None,
            _ if self.has("accept_if_any_accepted") => Needs::One,
            _ => Needs::All,
        };
        Acceptance { needs, takes_first: mode == "first_error" }
    }
}
