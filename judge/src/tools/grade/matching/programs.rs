//! Sorts one person's files into a program for each problem, and says why any is left out.

use std::collections::{BTreeSet, HashMap};

use super::names::{folded, split_ending, words};
use super::outline::Outline;
use super::owners::Owned;
use super::{Assignment, File, Kind, Note, Person, Program, Target};

/// One of the person's sources, headers or outputs.
struct Code<'a> {
    /// Its place among all files.
    index: usize,
    file: &'a File,
    owned: &'a Owned,
    /// Its path without the marks of an attempt.
    path: Vec<String>,
    /// Canvas's number for the upload, then the numbers in those marks.
    attempt: (Option<u64>, Vec<u64>),
    /// The problem that its path names.
    problem: Option<usize>,
    outline: Outline,
}

pub fn sort(
    name: String,
    files: &[(usize, &File, Owned)],
    assignment: &Assignment,
    read: &dyn Fn(usize) -> String,
) -> Person {
    let mut left_out: Vec<(usize, String)> = Vec::new();
    let mut codes = Vec::new();
    for (index, file, owned) in files {
        match file.kind {
            Kind::Repository => {}
            Kind::Source { .. } | Kind::Header | Kind::Output => {
                match Code::new(*index, file, owned, assignment, &read(*index)) {
                    Ok(code) => codes.push(code),
                    Err(why) => left_out.push((*index, why)),
                }
            }
            _ => left_out.push((*index, file.why_no_program().to_owned())),
        }
    }
    drop_earlier_attempts(&mut codes, &mut left_out);
    let mut used = BTreeSet::new();
    let mut programs = Vec::new();
    for (problem, target) in assignment.graded().enumerate() {
        let (id, is_only) = (&target.id, assignment.graded_count == 1);
        let own =
            codes.iter().filter(|code| (code.file.kind == Kind::Output) == target.takes_outputs);
        let own: Vec<&Code> = own.filter(|code| !code.is_given(target)).collect();
        if target.takes_outputs {
            let is_for_it = |code: &&Code| code.problem.map_or(is_only, |named| named == problem);
            let outputs: Vec<&Code> = own.into_iter().filter(is_for_it).collect();
            used.extend(outputs.iter().map(|code| code.index));
            programs.push(program(&outputs));
            continue;
        }
        let mut starts = starts(&own, problem, is_only);
        used.extend(starts.iter().map(|code| code.index));
        if let Some(latest) = last_upload(&starts) {
            for earlier in starts.iter().filter(|code| code.index != latest.index) {
                left_out.push((earlier.index, superseded_by(latest)));
            }
            starts = vec![latest];
        }
        let members = match starts[..] {
            [] => Vec::new(),
            [start] => with_what_it_needs(start, &own),
            _ => {
                let why =
                    format!("each could be the program for {id}, so none is graded; keep one");
                left_out.extend(starts.iter().map(|code| (code.index, why.clone())));
                Vec::new()
            }
        };
        used.extend(members.iter().map(|code| code.index));
        programs.push(program(&members));
    }
    for code in codes.iter().filter(|code| !used.contains(&code.index)) {
        left_out.push((code.index, why_unused(code, assignment)));
    }
    left_out.sort();
    let shown: HashMap<usize, &String> =
        files.iter().map(|(index, file, _)| (*index, &file.shown)).collect();
    let notes = left_out.into_iter().map(|(index, why)| (shown[&index].clone(), why));
    Person { name, programs, notes: Note::grouped(notes) }
}

fn why_unused(code: &Code, assignment: &Assignment) -> String {
    match code.problem {
        _ if assignment.graded().any(|target| code.is_given(target)) => {
            "the problem's own file of this name is used".into()
        }
        Some(problem) if problem >= assignment.graded_count => {
            format!("for {}, which is not being graded", assignment.problems[problem].id)
        }
        None if code.file.is_work() && assignment.graded_count > 1 => {
            "its path names no problem, and no graded program uses it".into()
        }
        _ => "no graded program uses it".into(),
    }
}

impl<'a> Code<'a> {
    fn new(
        index: usize,
        file: &'a File,
        owned: &'a Owned,
        assignment: &Assignment,
        text: &str,
    ) -> Result<Self, String> {
        let (names, outline) = (&assignment.names, Outline::new(text));
        let (mut path, mut numbers, mut named) = (Vec::new(), Vec::new(), Vec::new());
        for (place, part) in owned.path.iter().enumerate() {
            let is_name = place + 1 == owned.path.len();
            let (stem, ending) = if is_name { split_ending(part) } else { (&**part, "") };
            let (plain, number) = match is_name && file.kind == Kind::Output {
                // The 2 of `tiles-2.out` is its case.
                true => (stem, 0),
                false => names.without_attempt(stem),
            };
            numbers.extend(Some(number).filter(|number| *number > 0));
            match plain {
                "" if is_name => path.push(format!("main{ending}")),
                "" => {}
                _ => path.push(format!("{plain}{ending}")),
            }
            let problems = names.mentions(stem).into_iter().map(|mention| mention.problem);
            let problems: BTreeSet<usize> = problems.collect();
            // A part that lists several problems says nothing if another part names one.
            named.extend((!problems.is_empty()).then_some((problems, is_name)));
        }
        let is_helper = !file.is_source() || (file.is_linked() && !outline.has_main);
        if is_helper && named.iter().any(|(_, is_name)| !is_name) {
            named.retain(|(_, is_name)| !is_name);
        }
        let all: BTreeSet<usize> =
            named.iter().flat_map(|(problems, _)| problems).copied().collect();
        let mut agreed = all.iter().filter(|one| named.iter().all(|(own, _)| own.contains(one)));
        let problem = match (agreed.next(), agreed.next()) {
            (Some(&problem), None) => Some(problem),
            _ if all.is_empty() || is_helper => None,
            _ => {
                let ids: Vec<&str> = all.iter().map(|&one| &*assignment.problems[one].id).collect();
                return Err(format!("its path names both {}; rename it", ids.join(" and ")));
            }
        };
        Ok(Self { index, file, owned, path, attempt: (owned.upload, numbers), problem, outline })
    }

    fn stem(&self) -> &str {
        split_ending(self.path.last().map_or("", |name| name)).0
    }

    fn folder(&self) -> &[String] {
        &self.path[..self.path.len().saturating_sub(1)]
    }

    fn is_given(&self, target: &Target) -> bool {
        let name = self.path.last().filter(|_| !self.owned.is_whole_stem);
        name.is_some_and(|name| target.given_files.contains(name))
    }

    fn is_test(&self) -> bool {
        let says_test = |part: &String| {
            words(part).into_iter().any(|word| matches!(&*folded(&part[word]), "test" | "tests"))
        };
        self.path.iter().any(says_test)
    }

    /// By its name or, as with Python's packages, by its folder's.
    fn imports(&self, other: &Self) -> bool {
        let own_name = split_ending(other.owned.path.last().map_or("", |name| name)).0;
        let package = other.folder().last().filter(|_| matches!(other.stem(), "__init__" | "mod"));
        self.index != other.index
            && [other.stem(), own_name, package.map_or("", |name| name)]
                .iter()
                .any(|name| self.outline.imports(name))
    }
}

/// Files whose paths differ only in the mark of an attempt, or in Canvas's numbers, are one file.
fn drop_earlier_attempts(codes: &mut Vec<Code>, left_out: &mut Vec<(usize, String)>) {
    let mut latest: HashMap<&[String], &Code> = HashMap::new();
    for code in codes.iter() {
        let best = latest.entry(&code.path).or_insert(code);
        if code.attempt > best.attempt {
            *best = code;
        }
    }
    let mut earlier = BTreeSet::new();
    for code in codes.iter() {
        let best = latest[&code.path[..]];
        // A file from Canvas and one added by hand are in no known order.
        if code.attempt < best.attempt && code.attempt.0.is_some() == best.attempt.0.is_some() {
            left_out.push((code.index, superseded_by(best)));
            earlier.insert(code.index);
        }
    }
    codes.retain(|code| !earlier.contains(&code.index));
}

/// Of `sum.c` and `sum.py`, the one that came to Canvas last.
fn last_upload<'a>(starts: &[&'a Code<'a>]) -> Option<&'a Code<'a>> {
    let last = *starts.iter().max_by_key(|code| code.owned.upload)?;
    let is_earlier = |code: &&Code| {
        let is_before = code.owned.upload.is_some() && code.owned.upload < last.owned.upload;
        code.index == last.index || (is_before && folded(code.stem()) == folded(last.stem()))
    };
    starts.iter().all(is_earlier).then_some(last)
}

fn superseded_by(latest: &Code) -> String {
    format!("an earlier attempt; the latest is {}", latest.file.shown)
}

/// The files that could each start the program for a problem.
fn starts<'a>(codes: &[&'a Code<'a>], problem: usize, is_only: bool) -> Vec<&'a Code<'a>> {
    let sources = || codes.iter().copied().filter(|code| code.file.is_source());
    let named: Vec<&Code> = sources().filter(|code| code.problem == Some(problem)).collect();
    let is_related = |code: &&Code| {
        let is_helper = |other: &&Code| {
            other.file.kind == code.file.kind
                && (code.imports(other) || code.outline.uses(&other.outline, &[&code.outline]))
        };
        code.problem.is_none() && (is_only || named.iter().any(is_helper))
    };
    let unnamed: Vec<&Code> = sources().filter(is_related).collect();
    let can_start = |code: &&Code| {
        let imports_it = |other: &&Code| {
            other.file.kind == code.file.kind && !other.is_test() && other.imports(code)
        };
        match code.file.is_linked() {
            true => code.outline.has_main,
            false => !named.iter().chain(&unnamed).any(imports_it),
        }
    };
    let [named_starts, unnamed_starts] =
        [&named, &unnamed].map(|codes| codes.iter().copied().filter(can_start).collect());
    // A source that cannot start is still graded, for the compiler to say what is wrong with it.
    let choices: [Vec<&Code>; 4] = [named_starts, unnamed_starts, named.clone(), unnamed.clone()];
    let is_work = |code: &&Code| !code.is_test() && code.stem() != "__init__";
    let mut starts = (choices.iter().map(|codes| codes.iter().copied().filter(is_work).collect()))
        .chain(choices.clone())
        .find(|codes: &Vec<&Code>| !codes.is_empty())
        .unwrap_or_default();
    // A shell script beside another program only builds or tries that.
    let is_shell = |code: &&Code| matches!(&code.file.kind, Kind::Source { language, .. } if language == "bash");
    if !starts.iter().all(is_shell) {
        starts.retain(|code| !is_shell(code));
    }
    starts
}

fn with_what_it_needs<'a>(start: &'a Code<'a>, codes: &[&'a Code<'a>]) -> Vec<&'a Code<'a>> {
    let mut members = vec![start];
    // Of two helpers of one name, the nearer is meant.
    let mut others: Vec<&Code> =
        codes.iter().copied().filter(|code| code.index != start.index).collect();
    others.sort_by_key(|code| {
        let shared = code.folder().iter().zip(start.folder()).take_while(|(one, own)| one == own);
        (std::cmp::Reverse(shared.count()), code.path.len())
    });
    others.retain(|code| match code.file.kind {
        Kind::Header => true,
        _ if code.file.is_linked() && code.outline.has_main && !code.file.is_class() => false,
        _ => code.file.kind == start.file.kind,
    });
    loop {
        let outlines: Vec<&Outline> = members.iter().map(|code| &code.outline).collect();
        let is_needed = |code: &&Code| {
            let is_taken = |member: &&Code| {
                member.path.last() == code.path.last() && !matches!(code.stem(), "__init__" | "mod")
            };
            let needs = |member: &&Code| {
                let is_foreign = code.problem.is_some_and(|own| Some(own) != start.problem);
                let is_used = || member.outline.uses(&code.outline, &outlines);
                // `import queue` does not ask for the queue.py of a problem of that name.
                (member.imports(code) && (!is_foreign || !code.file.is_source() || is_used()))
                    || (code.file.is_linked() && is_used())
            };
            !members.iter().any(is_taken) && members.iter().any(needs)
        };
        let Some(place) = others.iter().position(is_needed) else { return members };
        members.push(others.remove(place));
    }
}

/// The files keep their places below the deepest folder that holds them all.
fn program(members: &[&Code]) -> Option<Program> {
    let start = members.first()?;
    let holds_all = |depth: &usize| {
        members.iter().all(|code| code.folder().starts_with(&start.folder()[..*depth]))
    };
    let depth = (0..=start.folder().len()).rev().find(holds_all).unwrap_or(0);
    // `sum_v2.h` is no attempt at `sum.h` if the program calls it `sum_v2`.
    let path = |code: &Code| {
        let own = code.owned.path.last();
        let is_used =
            |own: &&String| members.iter().any(|by| by.outline.has_word(split_ending(own).0));
        let name = own.filter(is_used).or(code.path.last());
        code.folder()[depth..].iter().chain(name).cloned().collect::<Vec<_>>().join("/")
    };
    Some(Program {
        files: members.iter().map(|code| (code.index, path(code))).collect(),
        is_late: members.iter().any(|code| code.owned.is_late),
    })
}
