//! Makes all the test data of a package aside, and finds how its folder differs from that.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::CLOCK_TICK;
use super::change::{Action, Change, Fault};
use crate::cache::{Key, ResultCache};
use crate::engine::{Engine, Validators, Work};
use crate::error::{Context, Error, Result, refuse};
use crate::file::{files_below, leaves, real_folder};
use crate::formats::is_same_yaml;
use crate::model::{Case, Subject};
use crate::parallel::each_file;
use crate::problem::Draft;

/// Other files among the test data, such as pictures, are none of the judge's business.
const OWN_ENDINGS: [&str; 7] = ["in", "ans", "out", "txt", "yaml", "statement", "download"];

/// The changes last as long as the draft, which this completes.
pub(super) fn changes(work: &Work, draft: &mut Draft) -> Result<Vec<Change>> {
    work.make_files(draft)?;
    let Draft { problem, pending } = &*draft;
    let (Some(package), Some(made_in)) = (&problem.package, &pending.made_in) else {
        return Ok(Vec::new());
    };
    let validators = Validators::build(work, problem)?;
    validators.require_valid(Subject::Input, &problem.cases)?;
    validators.require_valid(Subject::Answer, &problem.cases)?;
    let changes = compare(&work.engine, made_in, package, pending.made_folders)?;
    // An input that came out as it is stored has just been repeated.
    let written: HashSet<&Path> = changes.iter().filter_map(Change::made_file).collect();
    let cases = problem.cases.iter().chain(&pending.other_cases);
    let changed: Vec<&Case> = cases.filter(|case| written.contains(&*case.input)).collect();
    work.require_repeatable(problem, &changed, CLOCK_TICK)?;
    Ok(changes)
}

fn compare(
    engine: &Engine,
    made_in: &Path,
    package: &Path,
    folders: &[&str],
) -> Result<Vec<Change>> {
    let all = WalkDir::new(made_in)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| Ok(entry.reading(made_in)?.into_path()));
    let mut made: Vec<PathBuf> = all.collect::<Result<_>>()?;
    made.retain(|path| path.is_file());
    let place_of =
        |path: &Path| package.join(path.strip_prefix(made_in).expect("below the folder"));
    let digest = |path: &Path| engine.digests.at(path);
    let digests = each_file(&made, |path| digest(path))?;
    let pairs: Vec<(&PathBuf, &Key)> = made.iter().zip(&digests).collect();
    let changes = each_file(&pairs, |&(path, made_digest)| {
        let place = place_of(path);
        let link = path.read_link().ok().filter(|target| target.is_relative());
        let is_same =
            || Ok::<_, Error>(digest(&place)? == *made_digest || is_same_yaml(&place, path));
        let was = match place.read_link() {
            Ok(stored) if Some(&stored) == link.as_ref() && place.exists() => return Ok(None),
            _ if !place.exists() => Fault::Missing,
            // Another link could lead to a file that is about to change.
            Err(_) if is_same()? => return Ok(None),
            _ => Fault::Stale,
        };
        let holder = place.ancestors().skip(1).find(|folder| folder.exists());
        if let Some(folder) = holder.filter(|folder| leaves(folder, &package.join("."))) {
            refuse!(Problem: "{} leads out of the package, so nothing is written there", folder.display());
        }
        let action = link.map_or_else(|| Action::Put(path.clone()), Action::Link);
        Change::with(action, &place, was).map(Some)
    })?;
    let mut changes = Vec::from_iter(changes.into_iter().flatten());

    // A file that the judge has ever made for this package can be made again, so may be removed.
    let real = real_folder(package)?;
    let ever_made =
        ResultCache::open(&engine.cache, Key::of(&("made for", real.as_os_str())), true);
    let was_made = |digest: Key| ever_made.get::<()>(digest).is_some();
    let places: HashMap<PathBuf, Key> =
        made.iter().map(|path| place_of(path)).zip(digests).collect();
    for digest in places.values().filter(|digest| !was_made(**digest)) {
        ever_made.set(*digest, Some(&()));
    }
    let digests: HashSet<&Key> = places.values().collect();
    for folder in folders.iter().map(|name| package.join(name)).filter(|folder| folder.is_dir()) {
        for file in files_below(&folder)?.iter().filter(|file| !places.contains_key(*file)) {
            if OWN_ENDINGS.iter().any(|own| file.extension() == Some(own.as_ref())) {
                let is_known = || digest(file).map(|own| digests.contains(&own) || was_made(own));
                let is_ours =
                    !leaves(&file.with_file_name(""), &real) && (file.is_symlink() || is_known()?);
                let action = if is_ours { Action::Remove } else { Action::Keep };
                changes.push(Change::with(action, file, Fault::Unlisted)?);
            }
        }
    }
    Ok(changes)
}
