//! Joins a submission with code of the setter's, which then calls it or is called by it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Source;
use super::source::MAX_SOURCE_BYTES;
use crate::error::{Result, refuse};
use crate::file::{read_text, without_mark};

const ANSWER: &str = "{{answer}}";
const ANSWER_STRING: &str = "{{answer_string}}";

#[derive(Default)]
pub struct Grader {
    /// Its first file or its folder, for messages.
    pub path: PathBuf,
    /// A golf driver: a whole program, with a place for the submission's text.
    pub template: Option<String>,
    /// They go beside the submission, and replace its files of the same names.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The one of them that starts the program.
    pub entry: Option<PathBuf>,
    /// Whether the running program finds them all in its working folder, and not only those that are no code.
    pub are_data: bool,
    /// What `entry` calls the submission's file, less the ending. By default, its author's name for it.
    pub solution_name: Option<String>,
}

impl Grader {
    pub fn of_driver(path: &Path) -> Result<Self> {
        let template = read_text(path, MAX_SOURCE_BYTES, "driver")?;
        if !template.contains(ANSWER) && !template.contains(ANSWER_STRING) {
            refuse!("the driver {} needs `{ANSWER}` or `{ANSWER_STRING}`", path.display());
        }
        Ok(Self { path: path.to_owned(), template: Some(template), ..Self::default() })
    }

    pub fn role(&self) -> &'static str {
        match self {
            Self { template: Some(_), .. } => "driver",
            Self { are_data: true, .. } => "included code",
            _ => "grader",
        }
    }
}

impl Source {
    pub fn joined_with(&self, grader: &Grader) -> Self {
        let mut joined =
            grader.template.as_ref().map_or_else(|| self.clone(), |it| self.set_into(it));
        if let Some(name) = joined.name_beside(grader) {
            let text = joined.files.remove(&joined.units[0]).expect("a unit is a file");
            joined.files.insert(name.clone(), text);
            joined.units[0] = name;
        }
        let home = joined.home().to_owned();
        for (name, content) in &grader.files {
            let (place, is_entry) = (home.join(name), grader.entry.as_ref() == Some(name));
            let is_unit = is_entry || self.is_code(name);
            if is_unit && !joined.units.contains(&place) {
                joined.units.push(place.clone());
            }
            if is_entry {
                joined.entry = Some(place.clone());
            }
            if grader.are_data || !(is_unit || self.language.is_header(name)) {
                joined.data.insert(name.clone(), place.clone());
            }
            let content = if is_unit { without_mark(content) } else { content };
            joined.spare.retain(|own| *own != place);
            joined.files.insert(place, content.to_vec());
        }
        joined
    }

    /// Whether a file beside this source is in its language. PyPy's are named as Python's are.
    pub fn is_code(&self, name: &Path) -> bool {
        let has_own_ending =
            name.extension().is_some_and(|ending| self.path.extension() == Some(ending));
        self.language.is_unit(name) || (self.is_interpreted() && has_own_ending)
    }

    /// Whether the source itself is run. Its compile then only checks one file's syntax.
    pub fn is_interpreted(&self) -> bool {
        self.language.commands.run.iter().any(|word| word.contains("{source}"))
    }

    /// The units, with the one that starts the program first.
    pub fn starting_order(&self) -> Vec<PathBuf> {
        let rest = self.units.iter().filter(|unit| Some(*unit) != self.entry.as_ref());
        self.entry.iter().chain(rest).cloned().collect()
    }

    fn home(&self) -> &Path {
        self.units[0].parent().filter(|_| !self.path.is_dir()).unwrap_or(Path::new(""))
    }

    /// The new name of the author's file, if the fixed name of a lone source will not do.
    fn name_beside(&self, grader: &Grader) -> Option<PathBuf> {
        let fixed = Path::new(self.units[0].file_name()?);
        let is_taken = |name: &Path| grader.files.contains_key(name);
        let ending = grader.entry.as_deref().unwrap_or(fixed).extension()?;
        let real = Path::new(self.path.file_name()?);
        let has_other_code = self.files.keys().filter(|name| self.is_code(name)).count() > 1;
        let name = match &grader.solution_name {
            // The contestant's copy of the grader, which was taken for the main file.
            Some(_) if is_taken(real) && has_other_code => return Some(self.home().join(real)),
            // Java's file is named for its class.
            _ if self.language.commands.named_by_class && !is_taken(fixed) => return None,
            Some(_) if self.path.is_dir() && (self.units.len() > 1 || is_taken(fixed)) => {
                return None;
            }
            Some(stem) => Path::new(stem).with_extension(ending),
            None if self.path.is_dir() => return None,
            // A package's included file replaces the submission's of that name.
            None if is_taken(real) => return Some(self.home().join(real)),
            None if grader.entry.is_some() || is_taken(fixed) => real.with_extension(ending),
            None => return None,
        };
        let is_free =
            |name: &PathBuf| !is_taken(name) && !self.files.contains_key(&self.home().join(name));
        let names =
            std::iter::successors(Some(name), |name| Some(format!("_{}", name.display()).into()));
        { names }
            .find(|name| is_free(name) || (name == fixed && !is_taken(name)))
            .map(|name| self.home().join(name))
    }

    fn set_into(&self, template: &str) -> Self {
        let answer = String::from_utf8_lossy(self.text());
        // Ruby would interpolate at a plain `#`.
        let literal = serde_json::Value::from(&*answer).to_string().replace('#', "\\u0023");
        let parts: Vec<String> =
            template.split(ANSWER).map(|part| part.replace(ANSWER_STRING, &literal)).collect();
        let wrapped = Self::from_text(&self.path, &self.language, parts.join(&answer).as_bytes());
        Self { bytes: self.bytes, ..wrapped }
    }
}
