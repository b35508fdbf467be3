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
    let keys = ["on_reject", "grader_flags", "accept_score", "grading"];
    data.all().iter().any(|folder| keys.iter().any(|key| folder.settings.given(key).is_some()))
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
        let stops = settings.choice_at("on_reject", [("break", true), ("continue", false)])?;
        let is_custom = settings.choice_at("grading", [("custom", true), ("default", false)])?;
        scoring.stops_at_rejection = stops.unwrap_or(self.stops_at_rejection);
        scoring.is_custom = is_custom.unwrap_or(self.is_custom);
        scoring.is_monotone &= !scoring.is_custom;
        if let Some(flags) = settings.given("grader_flags") {
            scoring.flags = flags.words()?;
            let known = || SCORE_MODES.into_iter().chain(VERDICT_MODES).chain(SWITCHES);
            let unknown = scoring.flags.iter().find(|flag| known().all(|own| own != *flag));
            if let Some(flag) = unknown.filter(|_| !scoring.is_custom) {
                let advice = suggest(flag, known());
                return Err(
                    flags.fault(format!("the default grader has no flag `{flag}`; {advice}"))
                );
            }
        }
        if let Some(range) = settings.given("range") {
            let ends = range.words().unwrap_or_default();
            scoring.range = match ends.iter().map(|end| end.parse().ok()).collect::<Vec<_>>()[..] {
                [Some(low), Some(high)] if low <= high => {
                    [low, high].map(|end: f64| end.is_finite().then_some(end))
                }
                _ => return Err(range.fault("give the lowest and the highest, as `0 100`")),
            };
        }
        let score = |key| settings.number_at(key, -1e15..=1e15, "");
        scoring.accept_score = score("accept_score")?.unwrap_or(self.accept_score);
        scoring.reject_score = score("reject_score")?.unwrap_or(self.reject_score);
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
