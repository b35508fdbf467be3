//! BAPCtools' generators/generators.yaml, which lists every case of a package and how it is made.
//!
//! Where data/ lacks any, a temporary folder stands in for it. That has links to what data/ holds, the
//! files that generators.yaml writes out or copies, and an empty `.in` for each input still to be
//! generated. So `data` reads it like any other, and the engine then fills it.

mod command;
mod listing;
mod review;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::package::{Package, with_constants};
use super::programs::Stated;
use super::settings::Flags;
use crate::error::{Context, Result, first_few, refuse};
use crate::file::{files_below, put};
use crate::formats::reader::{Reading, cannot_be_run};
use crate::formats::yaml;
use crate::model::{Answerer, Batch, Case, GeneratorCall, GeneratorOutput, Recipe, Task};
use listing::{ENDINGS, Listing, Rule, Solution};
use review::Review;

const LISTING: &str = "generators/generators.yaml";

pub struct Generators {
    listing: Listing,
    /// The place in `rules` of the rule that makes each case, by the name of the case.
    owners: HashMap<String, usize>,
    /// The cases that are to be made, by the places of their rules.
    lacking: HashMap<usize, Case>,
}

impl Generators {
    /// Call it once the task is set. It points `package.data` to the folder to read.
    pub fn lay_out(package: &mut Package) -> Result<Option<Self>> {
        let file = package.reader.path(LISTING)?;
        if !file.is_file() {
            return Ok(None);
        }
        let top = yaml::parse(&file, &package.reader.text(LISTING)?)?;
        let listing =
            listing::read(&top, &|text| with_constants(&package.metadata.constants, text))?;
        for key in &listing.ignored_keys {
            package.reader.note_for_setter(format_args!("`{key}` in {LISTING} is ignored"));
        }
        let own = listing.rules.iter().zip(0..).map(|(rule, place)| (rule.name.clone(), place));
        let mut owners: HashMap<String, usize> = own.collect();
        for (name, &place) in &listing.links {
            owners.insert(name.clone(), owners[&listing.rules[place].name]);
        }
        let mut generators = Self { listing, owners, lacking: HashMap::new() };
        package.reader.allow_regen(&["data"]);
        generators.stand_in(package)?;
        Ok(Some(generators))
    }

    fn stand_in(&mut self, package: &mut Package) -> Result<()> {
        let (data, is_kept) =
            (package.data.clone(), package.reader.reading != Reading::Regenerating);
        let stored = if is_kept && data.is_dir() { files_below(&data)? } else { Vec::new() };
        let stored: HashSet<&str> =
            stored.iter().filter_map(|file| file.strip_prefix(&data).ok()?.to_str()).collect();
        self.note_unlisted(package, &stored);
        let has = |name: &str, ending: &str| stored.contains(&*format!("{name}.{ending}"));
        let is_whole = |name: &str| match self.listing.rules[self.owners[name]].has_input() {
            true => has(name, "in") && (has(name, "ans") || !wants_answer(name)),
            false => has(name, "in.download"),
        };
        let missing: HashSet<String> =
            self.owners.keys().filter(|name| !is_whole(name)).cloned().collect();
        let mut settings = self.listing.settings.clone();
        settings.retain(|(name, _)| !stored.contains(&**name));
        if missing.is_empty() && settings.is_empty() && is_kept {
            return Ok(());
        }
        let reader = &mut package.reader;
        let root = reader.problem.copies.fresh_root(&reader.root)?;
        (package.data, reader.pending.made_in) = (root.join("data"), Some(root));
        let folder = &package.data.clone();
        fs::create_dir(folder).trying_to("make a folder for the test data")?;
        for name in
            stored.iter().filter(|name| stem_of(name).is_none_or(|stem| !missing.contains(stem)))
        {
            put(&folder.join(name), |place| symlink(std::path::absolute(data.join(name))?, place))?;
        }
        for (name, text) in settings {
            put(&folder.join(name), |place| fs::write(place, text))?;
        }
        for (place, rule) in self.listing.rules.iter().enumerate() {
            if missing.contains(&rule.name) && self.owners[&rule.name] == place {
                let case = lay_out_case(package, &self.listing, rule);
                self.lacking.insert(place, case.at(format_args!("{}: {}", rule.place, rule.name))?);
            }
        }
        for name in self.listing.links.keys().filter(|name| missing.contains(*name)) {
            let target = relative_path(name, &self.listing.rules[self.owners[name]].name);
            // Those that lead nowhere once all is made count as absent.
            for ending in ENDINGS {
                let link = |place: &Path| symlink(format!("{target}.{ending}"), place);
                put(&folder.join(format!("{name}.{ending}")), link)?;
            }
        }
        Ok(())
    }

    fn note_unlisted(&self, package: &mut Package, stored: &HashSet<&str>) {
        let mut unlisted: Vec<&str> =
            stored.iter().filter_map(|name| name.strip_suffix(".in")).collect();
        unlisted.retain(|name| !self.owners.contains_key(*name));
        unlisted.sort_unstable();
        let notes = unlisted
            .iter()
            .map(|name| format!("data/{name}.in is judged, but {LISTING} does not list it"));
        for note in first_few(notes, |more| format!("nor does it list {more} more cases")) {
            package.reader.note_for_setter(note);
        }
    }

    /// Says of a case that was read whether, and how, its files are still to be made.
    pub fn complete(&mut self, package: &mut Package, case: &mut Case) -> Result<()> {
        let Some(&owner) = self.owners.get(&case.name) else { return Ok(()) };
        let rule = &self.listing.rules[owner];
        let is_stored =
            case.input.canonicalize().is_ok_and(|real| !real.starts_with(&package.data));
        match (self.lacking.get(&owner), &rule.command) {
            (Some(made), _) if !(is_stored && case.has_answer) => {
                let Case { input, answer, has_input, has_answer, recipe, answerer, .. } =
                    made.clone();
                *case =
                    Case { input, answer, has_input, has_answer, recipe, answerer, ..case.clone() };
            }
            // So that `check` can tell if the stored input is stale.
            (_, Some(command)) if package.reader.is_for_setter() && !rule.replaces_input() => {
                let generator = generator(package, &self.listing, &command.program);
                case.recipe = generator.ok().map(|generator| recipe(generator, command));
            }
            _ => {}
        }
        Ok(())
    }

    /// Call it once all of data/ is read.
    pub fn finish(self, package: &mut Package, inherited: HashMap<String, Flags>) -> Result<()> {
        let (reader, constants) = (&mut package.reader, package.metadata.constants.clone());
        let is_check = reader.is_for_setter();
        let mut review = Review { constants, inherited, patterns: Vec::new() };
        let is_generated = |name: &String| {
            let made = self.owners.get(name).and_then(|owner| self.lacking.get(owner));
            made.is_some_and(|case| case.recipe.is_some())
        };
        review.inherited.retain(|name, _| is_generated(name));
        for rule in self.listing.rules.iter().filter(|_| is_check) {
            let file = |ending| package.data.join(format!("{}.{ending}", rule.name));
            review
                .patterns
                .extend(rule.patterns.iter().map(|(ending, text)| (file(ending), text.clone())));
        }
        let mut lacking: Vec<_> = self.lacking.into_iter().collect();
        lacking.sort_by_key(|(place, _)| *place);
        if let Some(checker) = reader.problem.task.checker().filter(|_| !lacking.is_empty()) {
            reader.pending.answering = Some(Task::Batch(Batch::checked_by(checker.clone())));
        }
        for (_, case) in lacking {
            if !case.has_input {
                fs::remove_file(&case.input).trying_to("clear the place of an input")?;
            }
            if is_check && !case.name.starts_with("secret/") {
                reader.pending.other_cases.push(case);
            }
        }
        reader.pending.review = Some(Arc::new(move |problem, _| review.apply(problem)));
        Ok(())
    }
}

impl Rule {
    /// A sample may be only what the statement shows.
    fn has_input(&self) -> bool {
        self.command.is_some() || self.replaces_input()
    }

    fn replaces_input(&self) -> bool {
        self.copy.is_some() || self.texts.iter().any(|(ending, _)| *ending == "in")
    }
}

/// Puts in place the files that take no program to make.
fn lay_out_case(package: &mut Package, listing: &Listing, rule: &Rule) -> Result<Case> {
    let folder = package.data.clone();
    let file = |ending: &str| folder.join(format!("{}.{ending}", rule.name));
    for (ending, text) in &rule.texts {
        put(&file(ending), |place| fs::write(place, text))?;
    }
    for (ending, target) in &rule.links {
        put(&file(ending), |place| symlink(file(target).file_name().unwrap_or_default(), place))?;
    }
    if let Some(copy) = &rule.copy {
        let mut is_found = false;
        for ending in ENDINGS {
            let source =
                package.reader.path_in_repository(format!("generators/{copy}.{ending}"))?;
            is_found |= source.is_file();
            if source.is_file() && file(ending).symlink_metadata().is_err() {
                put(&file(ending), |place| symlink(std::path::absolute(&source)?, place))?;
            }
        }
        if !is_found {
            refuse!("there is no generators/{copy}.in to copy");
        }
    }
    let mut case = Case::new(rule.name.clone(), file("in"), Some(file("ans")));
    let is_shown_only = !case.input.exists() && rule.command.is_none();
    if is_shown_only && !file("in.download").exists() {
        refuse!("nothing gives it an input");
    }
    if let Some(command) = &rule.command {
        let generator = generator(package, listing, &command.program)?;
        (case.recipe, case.has_input) = (Some(recipe(generator, command)), case.input.exists());
        if !case.has_input {
            put(&case.input, |place| fs::write(place, ""))?;
        }
    }
    let is_dialogue = package.metadata.is_interactive || package.metadata.passes > 1;
    let is_solved = ["sample/", "secret/", "fuzz/"].iter().any(|top| rule.name.starts_with(top));
    case.has_answer = case.answer.exists();
    case.answerer = match &rule.solution {
        _ if case.has_answer || is_shown_only || !wants_answer(&rule.name) => Answerer::Nobody,
        _ if is_solved && is_dialogue => Answerer::Empty,
        _ if !is_solved || !package.metadata.answers_are_outputs => Answerer::Generator,
        Solution::None => Answerer::Generator,
        Solution::Accepted => Answerer::Reference,
        Solution::Named(path) => {
            let path = package.reader.path_in_repository(path)?;
            Answerer::Solution(program(package, &path, None, "solution")?)
        }
    };
    Ok(case)
}

fn wants_answer(case: &str) -> bool {
    !["invalid_input/", "testing_tool_test/"].iter().any(|top| case.starts_with(top))
}

fn recipe(generator: PathBuf, command: &command::Command) -> Arc<Recipe> {
    let call = GeneratorCall { generator, args: command.args.clone(), seed: command.seed };
    let output = GeneratorOutput::Files { stem: command::STEM, endings: &ENDINGS[1..] };
    Recipe::Generated(call, output).into()
}

/// One that is listed with its files is copied to a folder of its own.
fn generator(package: &mut Package, listing: &Listing, name: &str) -> Result<PathBuf> {
    let in_generators = |package: &Package, name: &str| {
        package.reader.path_in_repository(format!("generators/{name}"))
    };
    let path = in_generators(package, name)?;
    let Some(files) = listing.dependencies.get(name).filter(|_| !package.found.contains_key(&path))
    else {
        return program(package, &path, None, "generator");
    };
    let folder = package.reader.problem.copies.fresh_root(&path)?;
    let own_name = |file: &'_ str| file.rsplit('/').next().unwrap_or_default().to_owned();
    for file in files {
        let source = in_generators(package, file)?;
        fs::copy(&source, folder.join(own_name(file))).reading(&source)?;
    }
    let built = program(package, &folder, Some(&own_name(&files[0])), "generator")?;
    package.found.insert(path, Ok(built.clone()));
    Ok(built)
}

fn program(
    package: &mut Package,
    path: &Path,
    entry_point: Option<&str>,
    role: &str,
) -> Result<PathBuf> {
    if !package.found.contains_key(path) {
        let found = match path.exists() {
            true => package.runnable(path, Stated { entry_point, language: None })?,
            false => Err("there is no such file".into()),
        };
        package.found.insert(path.to_owned(), found.map(|source| source.path));
    }
    package.found[path].clone().map_err(|why| cannot_be_run(role, path, &why))
}

/// The case that a file belongs to.
fn stem_of(file: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| file.strip_suffix(ending)?.strip_suffix('.'))
}

/// The way to `target` from the folder of `name`.
fn relative_path(name: &str, target: &str) -> String {
    let (from, to): (Vec<&str>, Vec<&str>) =
        (name.split('/').collect(), target.split('/').collect());
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    "../".repeat(from.len() - 1 - shared) + &to[shared..].join("/")
}
