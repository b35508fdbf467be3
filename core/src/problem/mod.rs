//! A problem that is ready to be built and judged: every file is made, and every limit is known. The
//! formats describe one as a `Draft`, which the engine completes. No later stage asks for its format.

mod copies;
mod draft;
mod outputs;
mod requirements;
mod submission_rules;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

pub use copies::Copies;
pub use draft::{CaseLister, Draft, ListingRun, Pending};

use crate::checker::{self, Checker};
use crate::error::Result;
use crate::file::read_limited;
use crate::language::{Author, Language, Languages, MAX_SOURCE_BYTES, Source};
use crate::model::{
    Case, Group, Limits, MarginRule, ProblemSummary, Ranking, ScoreTree, Setter, SubmissionRules,
    Task,
};
use crate::units::{KIB, MIB, ms};

/// What it serializes goes into the key of each stored result. So skip a new field only if it cannot
/// change the result of a case, or reaches the key by way of a program or a case.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Problem {
    pub time_limit: Duration,
    /// The limit on the clock, in place of the one that follows from the time limit.
    pub idle_limit: Option<Duration>,
    pub margin_rule: MarginRule,
    pub memory_limit: u64,
    pub output_limit: u64,
    pub task: Task,
    /// For a checker or an interactor, in place of the time that follows from the time limit.
    pub jury_time: Option<Duration>,
    /// Each case's result holds the standard error, whatever its verdict.
    pub shows_stderr: bool,
    /// What `judge run` takes to find it again.
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    pub title: String,
    /// In Markdown.
    #[serde(skip)]
    pub statement: Option<PathBuf>,
    #[serde(skip)]
    pub cases_folder: PathBuf,
    /// In natural order.
    #[serde(skip)]
    pub cases: Vec<Case>,
    #[serde(skip)]
    pub groups: Vec<Group>,
    /// Groups within groups. If present it gives the score, and `groups` are only listed in reports.
    #[serde(skip)]
    pub score_tree: Option<ScoreTree>,
    #[serde(skip)]
    pub ranking: Ranking,
    /// How much it counts in the total of a gradebook.
    #[serde(skip)]
    pub weight: f64,
    #[serde(skip)]
    pub submission_rules: SubmissionRules,
    /// More folders in which the setter's programs find their headers.
    #[serde(skip)]
    pub include: Vec<PathBuf>,
    #[serde(skip)]
    pub setter: Setter,
    #[serde(skip)]
    pub languages: Languages,
    #[serde(skip)]
    pub copies: Copies,
    /// The top folder of the problem's package, unpacked if need be.
    #[serde(skip)]
    pub package: Option<PathBuf>,
    /// What the user should hear of, though it changes no verdict.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Problem {
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);
    pub const DEFAULT_MEMORY_LIMIT: u64 = 256 * MIB;
    /// The time limit until one is derived.
    pub const LONGEST_DERIVED: Duration = Duration::from_secs(30);

    /// With no cases, and the default of everything.
    pub fn new(id: &str, cases_folder: PathBuf, languages: Languages) -> Self {
        Self {
            time_limit: Self::DEFAULT_TIME_LIMIT,
            memory_limit: Self::DEFAULT_MEMORY_LIMIT,
            output_limit: 64 * MIB,
            id: id.to_owned(),
            title: id.to_owned(),
            cases_folder,
            weight: 1.0,
            languages,
            ..Self::default()
        }
    }

    pub fn summary(&self) -> ProblemSummary {
        ProblemSummary {
            id: self.id.clone(),
            title: self.title.clone(),
            time_limit_ms: ms(self.time_limit),
            memory_limit_kib: self.memory_limit / KIB,
            case_count: self.cases.len(),
            ranking: self.ranking,
            groups: self.groups.clone(),
            score_tree: self.score_tree.clone(),
            margin_rule: self.margin_rule,
            ..ProblemSummary::default()
        }
    }

    /// A program's data counts only in golf, where it could hide code.
    pub fn size_of(&self, source: &Source) -> u64 {
        source.bytes + if self.ranking == Ranking::Bytes { source.data_bytes } else { 0 }
    }

    /// The limits with the language's allowance.
    pub fn limits_for(&self, language: &Language) -> Limits {
        let allowed = |time: Duration| time.mul_f64(language.time_factor) + language.extra_time;
        let memory = self.memory_limit + language.extra_memory;
        let usual = Limits::new(allowed(self.time_limit), memory, self.output_limit);
        Limits { wall: self.idle_limit.map_or(usual.wall, allowed), ..usual }
    }

    pub fn checker(&self) -> Option<Box<dyn Checker>> {
        self.task.checker().map(checker::of)
    }

    /// The setter's programs that have a part in a submission's result.
    pub fn jury_sources(&self) -> impl Iterator<Item = &PathBuf> {
        let checker = self.task.checker().and_then(|checker| checker.source.as_ref());
        let partner = self.task.partner().map(|(partner, _)| partner);
        let programs = partner.into_iter().chain(&self.submission_rules.source_checker);
        let scorer = self.score_tree.as_ref().and_then(|tree| tree.scorer.as_ref());
        programs.map(|own| &own.source).chain(checker).chain(scorer)
    }

    /// Whether the checker is given an expected output, where a case has one.
    pub fn uses_answers(&self) -> bool {
        // No one output of the reference stands for several passes.
        self.task.passes() == 1 && self.checker().is_some_and(|checker| checker.needs_answer())
    }

    /// Whether every case must have an expected output. A custom checker of an interactor's log may
    /// well do without.
    pub fn needs_answers(&self) -> bool {
        let is_custom = self.checker().is_some_and(|checker| checker.is_custom());
        self.uses_answers() && !(is_custom && self.task.partner().is_some())
    }

    /// Reads one of the setter's programs, with the headers that it takes from `include`.
    pub fn setters_source(&self, path: &Path) -> Result<Source> {
        let mut source = Source::read(path, &self.languages, None, Author::Setter)?;
        // A generator may take its seed from that name.
        let is_plain = |name: &&str| {
            path.is_dir()
                && name.chars().all(|sign| sign.is_ascii_alphanumeric() || "_-.".contains(sign))
        };
        source.folder_name =
            path.file_name().and_then(|name| name.to_str()).filter(is_plain).map(str::to_owned);
        for file in self.setter.program_files.get(path).into_iter().flatten() {
            let name = PathBuf::from(file.file_name().unwrap_or_default());
            let text = read_limited(file, MAX_SOURCE_BYTES, "program's file")?;
            source.files.insert(name.clone(), text);
            source.data.insert(name.clone(), name);
        }
        source.gather_from(&self.include).map(|()| source)
    }

    /// One of the problem's files, under the path that the user knows.
    pub fn shown(&self, path: &Path) -> String {
        self.copies.shown(&path.to_string_lossy())
    }
}
