//! The tree of test data below data/, with the settings that each folder and case inherits.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use super::flags::Flags;
use super::yaml::{self, Key, Loose, fault};
use super::{Package, Version};
use crate::error::{Context, Result, refuse};
use crate::formats::archive::MAX_ENTRIES;
use crate::model::{Case, CaseOptions};

const SETTINGS_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

pub struct Folder {
    /// Its path below data/.
    pub name: String,
    /// Its settings file, if it has one.
    pub file: Option<PathBuf>,
    /// Only what that file says.
    pub settings: Settings,
    pub cases: Vec<(Case, CaseOptions)>,
    pub folders: Vec<Folder>,
}

/// The keys of test_group.yaml, of a case's own file, and of the legacy testdata.yaml.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Key<Loose>,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Key<Loose>,
    pub max_score: Key<Loose>,
    pub score_aggregation: Key<Loose>,
    pub require_pass: Key<Loose>,
    /// The drafts of 2025-09 held the three keys above in this one.
    pub scoring: Key<Loose>,
    pub on_reject: Key<String>,
    pub grader_flags: Key<Loose>,
    pub accept_score: Key<f64>,
    pub reject_score: Key<f64>,
    pub range: Key<Loose>,
    grading: Key<String>,
    args: Key<Loose>,
    static_validation_score: Key<Loose>,
    static_validator_args: IgnoredAny,
    input_visualizer_args: IgnoredAny,
    output_visualizer_args: IgnoredAny,
    full_feedback: IgnoredAny,
    hint: IgnoredAny,
    description: IgnoredAny,
}

impl Folder {
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.folders.iter().find(|folder| folder.name == name)
    }

    /// Itself, and every folder below it.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.folders.iter().flat_map(Self::all)).collect()
    }

    /// Of the cases at any depth, in natural order.
    pub fn case_names(&self) -> Vec<String> {
        let cases = self.all().into_iter().flat_map(|folder| &folder.cases);
        let mut names: Vec<String> = cases.map(|(case, _)| case.name.clone()).collect();
        alphanumeric_sort::sort_str_slice(&mut names);
        names
    }

    pub fn into_cases(self) -> Vec<(Case, CaseOptions)> {
        self.cases.into_iter().chain(self.folders.into_iter().flat_map(Self::into_cases)).collect()
    }

    /// An error at a key of its settings.
    pub fn fault<T>(
        &self,
        key: &Spanned<T>,
        message: impl std::fmt::Display,
    ) -> crate::error::Error {
        fault(self.file.as_deref().expect("the key was read from it"), key, message)
    }
}

struct Walk<'a> {
    package: &'a Package,
    /// The real paths of the folders being read, as links may lead in a circle.
    open: Vec<PathBuf>,
    entries: usize,
}

pub fn read(package: &Package, flags: &Flags) -> Result<Folder> {
    let data = package.root.join("data");
    if !data.is_dir() {
        refuse!("{} has no test data; add data/secret/1.in with its 1.ans", package.id);
    }
    Walk { package, open: Vec::new(), entries: 0 }.folder(&data, String::new(), flags.clone())
}

impl Walk<'_> {
    fn folder(&mut self, path: &Path, name: String, mut flags: Flags) -> Result<Folder> {
        let (package, real) = (self.package, path.canonicalize().reading(path)?);
        let entries = package.entries(path)?;
        self.entries += entries.len();
        if self.open.contains(&real) {
            refuse!("{} is a link to a folder that holds it; remove the link", path.display());
        } else if self.entries > 10 * MAX_ENTRIES {
            refuse!("{} has over {} files of test data", package.id, 10 * MAX_ENTRIES);
        }
        self.open.push(real);
        let file = self.settings_file(path)?;
        let settings = file.as_ref().map(|file| self.settings(file, &mut flags)).transpose()?;
        let settings = settings.unwrap_or_default();
        let mut folder = Folder { name, file, settings, cases: Vec::new(), folders: Vec::new() };
        for entry in &entries {
            let own = entry.file_name().unwrap_or_default().to_string_lossy();
            let name = Path::new(&folder.name).join(&*own).to_string_lossy().into_owned();
            let is_judged = !folder.name.is_empty() || own == "sample" || own == "secret";
            let is_input = own.ends_with(".in") && !entry.is_dir();
            if !is_judged {
                if is_input || entry.is_dir() {
                    package.note_for_setter(format!(
                        "data/{name} is not run: only data/sample and data/secret are"
                    ));
                }
            } else if is_input {
                let name = name.strip_suffix(".in").unwrap_or(&name);
                folder.cases.push(self.case(entry, name, flags.clone())?);
            } else if entry.is_dir() && !own.ends_with(".files") {
                folder.folders.push(self.folder(entry, name, flags.clone())?);
            } else if own.ends_with(".ans") && !entry.with_extension("in").exists() {
                package.note(format!("data/{name} has no .in beside it, so it is no case"));
            }
        }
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

    /// Reads a settings file, and lays its flags over the inherited ones.
    fn settings(&self, file: &Path, flags: &mut Flags) -> Result<Settings> {
        let text = self.package.with_constants(yaml::text(file)?.as_bytes())?;
        let settings: Settings = yaml::parse(file, &String::from_utf8_lossy(&text))?;
        if let Some(grading) = settings.grading.as_ref().filter(|way| way.value != "default") {
            return Err(fault(
                file,
                grading,
                "custom graders are not supported; use `grading: default`",
            ));
        }
        if let Some(score) = &settings.static_validation_score {
            return Err(fault(file, score, "static validators are not supported"));
        }
        if let Some(args) = &settings.args
            && !yaml::words(file, args)?.is_empty()
        {
            return Err(fault(file, args, "`args` for submissions are not supported"));
        }
        flags.change(self.package, file, &settings)?;
        Ok(settings)
    }

    fn case(&self, input: &Path, name: &str, mut flags: Flags) -> Result<(Case, CaseOptions)> {
        let [answer, file, files] = ["ans", "yaml", "files"].map(|end| input.with_extension(end));
        if self.package.metadata.version != Version::Legacy {
            if files.exists() {
                refuse!("{}: files for a submission to read are not supported", files.display());
            }
            if file.exists() {
                self.settings(&file, &mut flags)?;
            }
        }
        let has_answer = answer.exists();
        let case =
            Case { has_answer, ..Case::new(name.to_owned(), input.to_owned(), Some(answer)) };
        Ok((case, flags.options))
    }
}
