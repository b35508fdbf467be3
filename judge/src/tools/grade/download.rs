//! The folder or zip that holds a class's work, or one person's.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::class_files::{self, ClassFiles};
use super::matching::{self, Assignment, Class, Person};
use crate::error::{Result, refuse};
use crate::language::read_source;
use crate::problem::Problem;

pub struct Download<'a> {
    pub path: &'a Path,
    /// All of it is theirs.
    pub person: Option<String>,
    pub encoding: Option<NameEncoding>,
    /// Tells the teacher's own files in it, such as the reports of an earlier run.
    pub is_left_out: &'a dyn Fn(&Path) -> bool,
}

/// Of the names in a zip that are not UTF-8. Absent for the format's own CP437.
#[derive(Clone, Copy)]
pub struct NameEncoding(Option<&'static Encoding>);

impl NameEncoding {
    pub fn parse(name: &str) -> Result<Self, &'static str> {
        let label = match &*name.to_lowercase() {
            "cp437" | "437" => return Ok(Self(None)),
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp949" => "euc-kr",
            "cp950" => "big5",
            _ => name,
        };
        let encoding = Encoding::for_label(label.as_bytes()).map(|own| Self(Some(own)));
        encoding.ok_or("write one such as gbk, big5, shift_jis, euc-kr, cp866 or cp437")
    }
}

impl Download<'_> {
    pub(super) fn sorted(
        &self,
        problems: &[&Problem],
        assignment: &Assignment,
    ) -> Result<(ClassFiles, Class)> {
        let (setters, top) = (self.setters_files(problems), self.path.canonicalize().ok());
        let is_left_out = |path: &Path| {
            let real = top.as_ref().zip(path.strip_prefix(self.path).ok());
            (self.is_left_out)(path)
                || real.is_some_and(|(top, own)| setters.contains(&top.join(own)))
        };
        let encoding = self.encoding.and_then(|own| own.0);
        let listing = class_files::list(self.path, problems, encoding, &is_left_out)?;
        if listing.files.is_empty() && self.person.is_none() {
            let is_empty = self.path.read_dir().map_or(true, |mut all| all.next().is_none());
            let but = if is_empty { "" } else { " but the problem's own, or hidden ones" };
            refuse!("{} holds no files{but}", self.path.display());
        }
        let read = |index: usize| {
            let path = listing.paths[index].as_ref().filter(|_| listing.files[index].is_code());
            let bytes = path.and_then(|path| read_source(path).ok());
            String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
        };
        let mut class = matching::match_files(&listing.files, assignment, &read);
        if let Some(name) = self.person.clone().filter(|_| class.people.is_empty()) {
            class.people.push(Person::new(name, assignment));
        }
        // A wrong guess at the encoding could make one person of two.
        let is_garbled = |name: &&str| {
            !name.is_ascii() && listing.legacy_names.iter().any(|path| path.contains(*name))
        };
        let mut names = class.people.iter().filter_map(|person| person.name.split(" (").next());
        if let Some(name) = names.find(is_garbled).filter(|_| self.encoding.is_none()) {
            refuse!(
                "{} has names that are not UTF-8, such as `{name}`; say what they are with \
                 --zip-encoding: gbk, big5, shift_jis, euc-kr, cp866, or cp437 if that one reads right",
                self.path.display()
            );
        }
        Ok((listing, class))
    }

    /// A repository may hold the problems too. Their cases are no data of a program's, and their
    /// solutions are not the person's.
    fn setters_files(&self, problems: &[&Problem]) -> HashSet<PathBuf> {
        let mut paths: Vec<&PathBuf> = Vec::new();
        for problem in problems {
            let setter = &problem.setter;
            paths.extend(problem.cases.iter().flat_map(|case| [&case.input, &case.answer]));
            paths.extend(problem.package.iter().chain([&problem.cases_folder]));
            if self.person.is_some() {
                paths.extend(setter.solutions.iter().map(|solution| &solution.source));
                paths.extend(
                    setter.validators.iter().map(|own| &own.source).chain(&setter.generator),
                );
            }
        }
        paths.into_iter().flat_map(|path| path.canonicalize()).collect()
    }
}
