//! Finds the cases in a folder.

mod extras;
mod pairing;

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::cache::Key;
use crate::error::{Context, Result, refuse};
use crate::file::files_below;
use crate::language::Languages;
use crate::model::Case;
use crate::parallel::each_file;
use pairing::{Pair, Pairing};

const ANSWER_ENDINGS: [&str; 4] = ["out", "ans", "ok", "a"];
const MOST_NAMED: usize = 5;

/// The cases of a folder, and files that could each stand in for one of theirs.
#[derive(Default)]
struct Found<'a> {
    cases: Vec<Case>,
    rivals: Vec<(&'a Path, &'a Path)>,
}

/// The cases in natural order, and a warning if files that look like test data are in none.
pub fn find(folder: &Path) -> Result<(Vec<Case>, Vec<String>)> {
    find_among(files_below(folder)?, folder)
}

pub fn find_among(mut files: Vec<PathBuf>, folder: &Path) -> Result<(Vec<Case>, Vec<String>)> {
    let extras = extras::take(&mut files, folder);
    let mut found = by_endings(folder, &files)?;
    let mut others = found.others(&files);
    let mut is_by_words = false;
    if !others.is_empty() && !found.cases.iter().any(|case| case.has_answer) {
        let languages = Languages::built_in();
        let is_data =
            |path: &&Path| languages.of_file(path).is_none() && !languages.is_header(path);
        let data: Vec<&Path> = files.iter().map(PathBuf::as_path).filter(is_data).collect();
        let mut paired = by_words(folder, &data);
        let rest: HashSet<&Path> = paired.others(&files).into_iter().collect();
        // Inputs that need no answer, as an interactor's, are not displaced by a stray pair.
        let is_lone = |case: &Case| rest.contains(&*case.input);
        is_by_words = !paired.cases.is_empty()
            && (found.cases.is_empty() || !found.cases.iter().all(is_lone));
        if is_by_words {
            paired.cases.extend(found.cases.drain(..).filter(is_lone));
            found = paired;
            others = found.others(&files).into_iter().filter(is_data).collect();
        }
    }
    found.require_rivals_alike()?;
    found.take_lone_inputs(folder, &mut others);
    others.retain(|path| is_by_words || looks_like_data(&name_in(folder, path)));
    extras::add(&mut found.cases, extras)?;
    sort(&mut found.cases);
    Ok((found.cases, warning(&others).into_iter().collect()))
}

/// `NAME.in` with `NAME.out`, `NAME.ans` or `NAME.ok`, and Polygon's `NAME` with `NAME.a`.
fn by_endings<'a>(folder: &Path, files: &'a [PathBuf]) -> Result<Found<'a>> {
    let mut answers: HashMap<&OsStr, &PathBuf> = HashMap::new();
    let mut found = Found::default();
    for path in
        files.iter().filter(|path| ANSWER_ENDINGS.iter().any(|ending| has_ending(path, ending)))
    {
        if let Some(other) = answers.insert(without_ending(path), path) {
            found.rivals.push((other, path));
        }
    }
    let is_polygon = answers.values().any(|path| has_ending(path, "a"));
    let mut stems = HashSet::new();
    for input in files {
        let has_polygon_answer =
            || answers.get(input.as_os_str()).is_some_and(|answer| has_ending(answer, "a"));
        let (stem, usual_ending) = match has_ending(input, "in") {
            true => (without_ending(input), "out"),
            false if is_polygon && (is_numbered(input) || has_polygon_answer()) => {
                (input.as_os_str(), "a")
            }
            false => continue,
        };
        let name = name_in(folder, Path::new(stem));
        if !stems.insert(stem) {
            refuse!(
                "{} is a second input for the case {name}; remove or rename one",
                input.display()
            );
        }
        let mut case =
            Case::new(name, input.clone(), answers.get(stem).map(|path| (*path).clone()));
        if !case.has_answer {
            case.answer = with_ending(stem, usual_ending);
        }
        found.cases.push(case);
    }
    found.rivals.retain(|(path, _)| stems.contains(without_ending(path)));
    Ok(found)
}

fn by_words<'a>(folder: &Path, files: &[&'a Path]) -> Found<'a> {
    let names: Vec<String> = files.iter().map(|path| name_in(folder, path)).collect();
    let Pairing { pairs, rivals } = pairing::pair_up(&names);
    let case = |Pair { name, input, answer }| {
        Case::new(name, files[input].to_owned(), Some(files[answer].to_owned()))
    };
    Found {
        cases: pairs.into_iter().map(case).collect(),
        rivals: rivals.into_iter().map(|(one, other)| (files[one], files[other])).collect(),
    }
}

impl Found<'_> {
    /// The files that are in no case.
    fn others<'a>(&self, files: &'a [PathBuf]) -> Vec<&'a Path> {
        let own = self.cases.iter().flat_map(|case| [&*case.input, &*case.answer]);
        let rivals = self.rivals.iter().flat_map(|&(one, other)| [one, other]);
        let used: HashSet<&OsStr> = own.chain(rivals).map(Path::as_os_str).collect();
        files.iter().map(PathBuf::as_path).filter(|path| !used.contains(path.as_os_str())).collect()
    }

    fn require_rivals_alike(&self) -> Result<()> {
        let digest =
            |path: &Path| File::open(path).and_then(|file| Key::of_file(&file)).reading(path);
        let require_same = |&(one, other): &(&Path, &Path)| {
            if digest(one)? == digest(other)? {
                return Ok(());
            }
            let is_input = self.cases.iter().any(|case| case.input == one);
            let role = if is_input { "input" } else { "expected output" };
            let (one, other) = (one.display(), other.display());
            refuse!("{one} and {other} differ, and either could be the {role}; remove one")
        };
        each_file(&self.rivals, require_same).map(drop)
    }

    /// A file that is named like the inputs, or like Polygon's `01`, is a case that lacks its
    /// answer. To pass over it could accept a wrong program.
    fn take_lone_inputs(&mut self, folder: &Path, others: &mut Vec<&Path>) {
        if others.is_empty() {
            return;
        }
        let answered = self.cases.iter().filter(|case| case.has_answer);
        let shape = |path: &Path| pairing::shape(&name_in(folder, path));
        let models: HashMap<String, &Case> =
            answered.map(|case| (shape(&case.input), case)).collect();
        let names: Vec<String> = others.iter().map(|path| name_in(folder, path)).collect();
        let stray_pairs = pairing::pair_up(&names).pairs;
        let paired: HashSet<&Path> =
            stray_pairs.iter().flat_map(|pair| [others[pair.input], others[pair.answer]]).collect();
        let taken: HashSet<&String> = self.cases.iter().map(|case| &case.name).collect();
        let mut lone = Vec::new();
        others.retain(|&path| {
            let name = name_in(folder, path);
            let answer = match models.get(&shape(path)) {
                _ if paired.contains(path) || taken.contains(&name) => None,
                Some(model) => {
                    let [input, answer] =
                        [&model.input, &model.answer].map(|path| name_in(folder, path));
                    Some(folder.join(pairing::answer_like(&name, &input, &answer)))
                }
                None if is_numbered(path) && !models.is_empty() => {
                    Some(with_ending(path.as_os_str(), "a"))
                }
                None => None,
            };
            let Some(answer) = answer else { return true };
            lone.push(Case { answer, ..Case::new(name, path.to_owned(), None) });
            false
        });
        self.cases.extend(lone);
    }
}

/// False for a compiler's a.out, a library's .a, and a source such as sol.cpp.
fn looks_like_data(name: &str) -> bool {
    let path = Path::new(name);
    let is_plain = |ending: &str| {
        ending == "txt" || pairing::has_word(ending) || ending.starts_with(char::is_numeric)
    };
    pairing::has_word(name)
        && !path.ends_with("a.out")
        && !name.ends_with('~')
        && !has_ending(path, "o")
        && path.extension().and_then(OsStr::to_str).is_none_or(is_plain)
}

fn warning(left_over: &[&Path]) -> Option<String> {
    let named = left_over.iter().take(MOST_NAMED).map(|path| path.display().to_string());
    let named = named.collect::<Vec<_>>().join(", ");
    match left_over.len() {
        0 => None,
        1 => Some(format!("{named} is in no case, so it is not judged")),
        count => {
            let more = if count > MOST_NAMED { ", …" } else { "" };
            Some(format!("{count} files are in no case, so they are not judged: {named}{more}"))
        }
    }
}

fn name_in(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned()
}

fn is_numbered(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_digit))
}

fn has_ending(path: &Path, ending: &str) -> bool {
    let mut parts = path.as_os_str().as_encoded_bytes().rsplit(|&byte| byte == b'.');
    parts.next().is_some_and(|own| own.eq_ignore_ascii_case(ending.as_bytes()))
        && parts.next().is_some()
}

fn with_ending(stem: &OsStr, ending: &str) -> PathBuf {
    [stem, ".".as_ref(), ending.as_ref()].into_iter().collect::<std::ffi::OsString>().into()
}

pub fn sort(cases: &mut [Case]) {
    cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
}

fn without_ending(path: &Path) -> &OsStr {
    let bytes = path.as_os_str().as_encoded_bytes();
    let ending = path.extension().map_or(0, |ending| ending.len() + 1);
    std::os::unix::ffi::OsStrExt::from_bytes(&bytes[..bytes.len() - ending])
}
