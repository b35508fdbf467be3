//! A problem that is only its cases, in a folder or a zip.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::foreign;
use super::manifest::{Manifest, languages_of};
use super::package::{self, FORMATS};
use super::reader::Reading;
use crate::archive::{self, Archive};
use crate::cases;
use crate::error::{Context, Error, Result};
use crate::file::{files_below, real_folder};
use crate::model::{Batch, Task};
use crate::problem::{Copies, Draft, Problem};

/// False for a zip with a package's marker anywhere, as its checker and limits would be passed over.
pub fn is_zip_of_cases(path: &Path) -> bool {
    let markers = || FORMATS.iter().map(|format| format.marker).chain([Manifest::FILE_NAME]);
    let is_marker = |name: &PathBuf| markers().any(|marker| name.ends_with(marker));
    archive::is_zip(path) && Archive::open(path).is_ok_and(|zip| !zip.names().iter().any(is_marker))
}

/// Takes nothing from the manifest but its languages, and warns if that changes any.
pub fn load(target: &str, manifest: &Option<Manifest>) -> Result<Draft> {
    let (mut copies, mut root) = (Copies::default(), PathBuf::from(target));
    let languages = languages_of(manifest)?;
    let mut find = || {
        if !root.is_dir() {
            let zip = Archive::open(&root)?;
            let top = zip.only_folder();
            root = copies.fresh_root(&root)?;
            zip.unpack(&top, &root)?;
        }
        let files = files_below(&root)?;
        let checker = foreign::checker_among(&files, &languages).cloned();
        Ok((cases::find_among(files, &root)?, checker))
    };
    let ((cases, warnings), checker) = find().map_err(|error| match error {
        Error::Usage(why) => Error::Problem(copies.shown(&why)),
        other => other,
    })?;
    let mut warnings: Vec<String> = warnings.iter().map(|words| copies.shown(words)).collect();
    if let Some(manifest) = manifest.as_ref().filter(|own| !own.changed_languages().is_empty()) {
        let (path, names) = (manifest.path.display(), manifest.changed_languages().join(", "));
        warnings
            .push(format!("{target} is judged with the languages of {path}, which sets {names}"));
    }
    let owners = owners_of(&root).ok().flatten().filter(|owners| !owners.ids.is_empty());
    warnings.extend(owners.map(|owners| {
        format!(
            "{target} is judged without the limits, files and groups in {}",
            owners.manifest.path.display()
        )
    }));
    let problem = Problem { cases, warnings, copies, ..Problem::new(target, root, languages) };
    let checker =
        checker.map(|file| format!("{} seems to be the checker of {target}", file.display()));
    let why = other_rules(&problem)?.or(checker).map(|why| problem.copies.shown(&why));
    let cure = "to judge its cases alone, say how with --checker, such as `--checker lines` or a testlib checker's source";
    let mut draft = Draft::from(problem);
    draft.pending.is_bare = true;
    draft.pending.unknown_checker = why.map(|why| format!("{why}; {cure}"));
    Ok(draft)
}

/// What shows that the cases have a checker which the judge would pass over.
fn other_rules(
    Problem { id, cases_folder: folder, languages, .. }: &Problem,
) -> Result<Option<String>> {
    let above = |depth: usize| folder.join("../".repeat(depth));
    if let Some((format, file)) = (0..2).find_map(|depth| foreign::format_of(&above(depth))) {
        return Ok(Some(format!(
            "{} shows a problem of {format}, whose format the judge does not read",
            file.display()
        )));
    }
    if let Some(owners) = owners_of(folder)?.filter(|owners| !owners.are_plain()) {
        let (path, ids) = (owners.manifest.path.display(), owners.ids.join(", "));
        return Ok(Some(format!(
            "{id} holds several problems of {path}: {ids}; name one by its ID, after `-C DIR` if need be"
        )));
    }
    if let Some(package) = (1..5).map(above).find(|above| package::is_package(above)) {
        let draft = package::load(id, &package, languages.clone(), Reading::Judging);
        let has_own_rules = |Draft { problem, .. }: Draft| {
            problem.checker().is_none_or(|checker| checker.is_custom())
                || problem.cases.iter().any(|case| !case.options.checking.args.is_empty())
        };
        if draft.is_ok_and(has_own_rules) {
            return Ok(Some(format!(
                "{id} is in the package {}, which has its own checker; name that, and choose cases with --case",
                package.display()
            )));
        }
    }
    Ok(None)
}

/// The problems of a manifest that a folder stands for.
struct Owners {
    manifest: Manifest,
    ids: Vec<String>,
    /// The folder has only some of their cases.
    is_part: bool,
}

impl Owners {
    /// Whether each case is in some problem that judges it as a bare folder would.
    fn are_plain(&self) -> bool {
        let is_plain =
            |id: &&String| match self.manifest.problem(id, false).map(|draft| draft.problem.task) {
                Ok(Task::Batch(Batch { input_file: None, output_file: None, checker, .. })) => {
                    checker.kind == "lines" && !checker.ignore_case
                }
                _ => false,
            };
        let folder = |id: &String| self.manifest.cases_folder(id);
        let plain: HashSet<PathBuf> = self.ids.iter().filter(is_plain).map(folder).collect();
        self.ids.iter().all(|id| plain.contains(&folder(id)))
    }
}

/// A folder stands for the problems whose cases are in it, or of whose cases it is a part.
fn owners_of(folder: &Path) -> Result<Option<Owners>> {
    let real = folder.canonicalize().reading(folder)?;
    let Some(home) = real.ancestors().find(|own| own.join(Manifest::FILE_NAME).is_file()) else {
        return Ok(None);
    };
    // By a path like the user's, as that shows in reports.
    let climbed = folder
        .ancestors()
        .map(Path::to_owned)
        .chain((1..64).map(|up| folder.join("../".repeat(up))));
    let mut climbed = climbed.filter(|own| real_folder(own).is_ok_and(|own| own == home));
    let path = climbed.next().unwrap_or(home.to_owned()).join(Manifest::FILE_NAME);
    let manifest = match Manifest::read(path, |_| true) {
        Ok(manifest) => manifest,
        Err(error) if home == real => return Err(error),
        // A slip in it is nothing to a folder that may be none of its business.
        Err(_) => return Ok(None),
    };
    let (mut ids, mut is_part) = (Vec::new(), false);
    for id in manifest.ids() {
        let Ok(cases) = manifest.cases_folder(id).canonicalize() else { continue };
        if home == real || cases.starts_with(&real) || real.starts_with(&cases) {
            is_part |= real != cases && real.starts_with(&cases);
            ids.push(id.to_owned());
        }
    }
    Ok(Some(Owners { manifest, ids, is_part }))
}

/// The one problem of a manifest that a folder stands for, under the folder's name.
pub fn of_manifest(target: &str, for_setter: bool) -> Result<Option<Draft>> {
    let folder = Path::new(target);
    let owners = if folder.is_dir() { owners_of(folder)? } else { None };
    let Some(Owners { manifest, ids, is_part }) = owners.filter(|owners| owners.ids.len() == 1)
    else {
        return Ok(None);
    };
    let mut draft = manifest.problem(&ids[0], for_setter)?;
    let problem = &mut draft.problem;
    problem.id = target.to_owned();
    if is_part {
        (problem.cases, problem.warnings) = cases::find(folder)?;
        (problem.cases_folder, problem.groups, problem.score_tree) =
            (folder.to_owned(), Vec::new(), None);
    }
    Ok(Some(draft))
}

/// An ID wins over a folder of the same name, which may not be what the user meant.
pub fn warn_of_namesake(mut draft: Draft) -> Draft {
    let problem = &mut draft.problem;
    let (id, real) = (problem.id.clone(), |path: &Path| path.canonicalize().ok());
    let namesake = Path::new(&id);
    let is_apart = real(namesake)
        .zip(real(&problem.cases_folder))
        .is_some_and(|(one, own)| !own.starts_with(one));
    if is_apart
        && cases::find(namesake).is_ok_and(|(cases, _)| cases.iter().any(|case| case.has_answer))
    {
        problem.warnings.push(format!(
            "`{id}` is the problem of that ID in problems.toml; for the cases in the folder, write ./{id}"
        ));
    }
    draft
}
