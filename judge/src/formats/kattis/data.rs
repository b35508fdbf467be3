//! The tree of test data below data/, with the settings that each folder and case inherits.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::metadata::Version;
use super::package::Package;
use super::settings::Flags;
use crate::archive::MAX_ENTRIES;
use crate::error::{Context, Result, refuse};
use crate::formats::reader::points;
use crate::formats::yaml::Node;
use crate::model::{Case, CaseKind};

/// The folders of data/ on which a submission is judged.
pub const JUDGED: [&str; 2] = ["sample", "secret"];
/// Those that test the validators. The drafts had the plurals.
pub const OF_VALIDATORS: [&str; 7] = [
    "invalid_answer",
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "invalid_outputs",
    "valid_output",
    "valid_outputs",
];
const SETTINGS_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
/// A report holds the tree of groups, and JSON readers take only so much nesting.
const MAX_DEPTH: usize = 24;

pub struct Folder {
    /// Its path below data/.
    pub name: String,
    /// Its settings file, if it has one.
    pub file: Option<PathBuf>,
    /// What that file says, without what the folder inherits.
    pub settings: Node,
    pub cases: Vec<Case>,
    pub folders: Vec<Folder>,
}

/// A place in a folder's `cases` or `folders`.
pub enum Item {
    Case(usize),
    Folder(usize),
}

impl Folder {
    /// Itself, and every folder below it.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.folders.iter().flat_map(Self::all)).collect()
    }

    pub fn group_name(&self) -> String {
        if self.name.is_empty() { "data" } else { &self.name }.to_owned()
    }

    /// Its own cases and folders, in the format's order, which is not the natural one.
    pub fn items(&self) -> Vec<Item> {
        let cases = self.cases.iter().zip(0..).map(|(case, at)| (&case.name, Item::Case(at)));
        let folders = self.folders.iter().zip(0..).map(|(own, at)| (&own.name, Item::Folder(at)));
        let mut items: Vec<_> = cases.chain(folders).collect();
        items.sort_by_key(|(name, _)| *name);
        items.into_iter().map(|(_, item)| item).collect()
    }

    pub fn into_cases(self) -> Vec<Case> {
        self.cases.into_iter().chain(self.folders.into_iter().flat_map(Self::into_cases)).collect()
    }

    /// What its static validation is worth, if that has points of its own.
    pub fn review_points(&self) -> Result<Option<f64>> {
        let key =
            ["static_validation_score", "static_validation"].map(|key| self.settings.given(key));
        let Some(key) = key[0].or(key[1]) else { return Ok(None) };
        match key.get("score").unwrap_or(key).scalar() {
            None | Some("pass-fail" | "true" | "false") => Ok(None),
            Some(text) => points(text)
                .map(Some)
                .ok_or_else(|| key.fault("give a number from 0, or `pass-fail`")),
        }
    }

    /// The case in which the static validator reads the submission, if the settings ask for one.
    fn review(&self) -> Result<Option<Case>> {
        let (Some(file), settings) = (&self.file, &self.settings) else { return Ok(None) };
        let draft = settings.given("static_validation").filter(|own| own.scalar() != Some("false"));
        let args = settings.given("static_validator_args");
        if settings.given("static_validation_score").is_none() && draft.is_none() {
            let lack = "these need a `static_validation_score` beside them";
            return args.map_or(Ok(None), |args| Err(args.fault(lack)));
        }
        self.review_points()?;
        let name = format!("{}/static_validation", self.name);
        let mut case = Case::new(name, file.clone(), Some(file.clone()));
        let options = case.options_mut();
        options.checking.args =
            args.or_else(|| draft?.get("args")).map_or(Ok(Vec::new()), Node::words)?;
        (options.kind, options.checking.ignores_score) = (CaseKind::SourceReview, true);
        Ok(Some(Case { input_runs: Some(Vec::new()), ..case }))
    }
}

struct Walk<'a> {
    package: &'a mut Package,
    wanted: &'a [&'a str],
    /// The real paths of the folders being read, as links may lead in a circle.
    open: Vec<PathBuf>,
    entries: usize,
    inherited: HashMap<String, Flags>,
}

/// All of data/ whose top folders are named in `wanted`. Where files are still to be made, also the
/// flags of each case that has no settings of its own.
pub fn read(
    package: &mut Package,
    flags: &Flags,
    wanted: &[&str],
) -> Result<(Folder, HashMap<String, Flags>)> {
    let data = package.data.clone();
    if !data.is_dir() {
        refuse!("{} has no test data; add data/secret/1.in with its 1.ans", package.id());
    }
    let mut walk =
        Walk { package, wanted, open: Vec::new(), entries: 0, inherited: HashMap::new() };
    Ok((walk.folder(&data, String::new(), flags.clone())?, walk.inherited))
}

impl Walk<'_> {
    fn folder(&mut self, path: &Path, name: String, mut flags: Flags) -> Result<Folder> {
        let (real, entries) = (path.canonicalize().reading(path)?, self.package.entries(path)?);
        self.entries += entries.len();
        if self.open.contains(&real) {
            refuse!("{} is a link to a folder that holds it; remove the link", path.display());
        } else if self.entries > 10 * MAX_ENTRIES {
            refuse!("{} has over {} files of test data", self.package.id(), 10 * MAX_ENTRIES);
        } else if self.open.len() > MAX_DEPTH {
            refuse!("{} lies more than {MAX_DEPTH} folders below data/", path.display());
        }
        self.open.push(real);
        let file = self.settings_file(path)?;
        let constants = &self.package.metadata.constants;
        let settings =
            file.as_ref().map_or(Ok(Node::default()), |own| flags.change(own, constants))?;
        let mut folder = Folder { name, file, settings, cases: Vec::new(), folders: Vec::new() };
        for entry in &entries {
            let own = entry.file_name().unwrap_or_default().to_string_lossy();
            let name = Path::new(&folder.name).join(&*own).to_string_lossy().into_owned();
            let is_judged = !folder.name.is_empty() || self.wanted.contains(&&*own);
            // A link to a sample that is only shown leads nowhere.
            let is_unmade = self.package.reader.pending.made_in.is_some() && !entry.exists();
            let is_input = own.ends_with(".in") && !entry.is_dir() && !is_unmade;
            if !is_judged {
                let is_known = JUDGED.iter().chain(&OF_VALIDATORS).any(|known| *known == own);
                if is_input || (entry.is_dir() && !is_known) {
                    self.package.reader.note_skipped(entry, "the format gives it no meaning");
                }
            } else if is_input {
                let name = name.strip_suffix(".in").unwrap_or(&name);
                folder.cases.push(self.case(entry, name, flags.clone())?);
            } else if entry.is_dir() && !own.ends_with(".files") {
                folder.folders.push(self.folder(entry, name, flags.clone())?);
            } else if own.ends_with(".ans") && !is_unmade && !entry.with_extension("in").exists() {
                self.package
                    .reader
                    .note(format!("data/{name} has no .in beside it, so it is no case"));
            }
        }
        folder.cases.extend(folder.review()?);
        folder.folders.retain(|below| !below.cases.is_empty() || !below.folders.is_empty());
        self.open.pop();
        Ok(folder)
    }

    fn settings_file(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let [new, old] =
            SETTINGS_FILES.map(|name| Some(folder.join(name)).filter(|file| file.exists()));
        match (&new, &old) {
            (Some(new), None) if self.package.metadata.version == Version::Legacy => refuse!(
                "{} belongs to the 2025-09 format; add `problem_format_version: 2025-09` to problem.yaml, or name it testdata.yaml",
                new.display()
            ),
            (Some(new), Some(old)) => {
                refuse!("{} and {} are both there; remove one", new.display(), old.display())
            }
            _ => Ok(new.or(old)),
        }
    }

    fn case(&mut self, input: &Path, name: &str, mut flags: Flags) -> Result<Case> {
        let [answer, file, files] = ["ans", "yaml", "files"].map(|end| input.with_extension(end));
        if self.package.metadata.version != Version::Legacy {
            flags.options.files_folder = Some(files).filter(|files| files.is_dir());
            if file.exists() {
                flags.change(&file, &self.package.metadata.constants)?;
            } else if self.package.reader.pending.made_in.is_some() {
                self.inherited.insert(name.to_owned(), flags.clone());
            }
        }
        let (has_answer, is_sample) = (answer.exists(), name.starts_with("sample/"));
        let case = Case::new(name.to_owned(), input.to_owned(), Some(answer));
        Ok(flags.applied_to(Case { has_answer, is_sample, ..case }))
    }
}
