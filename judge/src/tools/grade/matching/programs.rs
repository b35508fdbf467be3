//! Sorts one person's files into a project for each problem, and says why any is left out.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::code::Code;
use super::names::{folded, split_ending};
use super::owners::Owned;
use super::platforms::Platform;
use super::uses::uses;
use super::{Assignment, File, Kind, Note, Person, Program};
use crate::file::PathText;
use crate::language::{Candidate, Claim, MAX_FILES, MAX_PROGRAM_BYTES, starts};

const READ_BY_COMPILERS: [&str; 3] = ["go.mod", "Cargo.toml", "package.json"];

/// Why each file is in no program, by its place among all files.
type Reasons = BTreeMap<usize, Reason>;

struct Reason {
    words: String,
    /// It may be the work for a problem that has no program.
    is_doubt: bool,
}

pub fn sort(
    name: String,
    files: &[(usize, &File, Owned)],
    assignment: &Assignment,
    read: &dyn Fn(usize) -> String,
) -> Person {
    let (mut codes, mut reasons) = (Vec::new(), Reasons::new());
    for (index, file, owned) in files.iter().filter(|(_, _, owned)| !owned.is_record) {
        match &file.kind {
            Kind::Repository => {}
            Kind::EmptyFolder | Kind::Aside(_) | Kind::Unusable(_) => {
                let is_doubt = matches!(file.kind, Kind::Unusable(_));
                reasons.insert(*index, Reason { words: file.why_no_program().into(), is_doubt });
            }
            _ => match Code::new(*index, file, owned, assignment, read(*index)) {
                Ok(code) => codes.push(code),
                Err(words) => _ = reasons.insert(*index, Reason { words, is_doubt: true }),
            },
        }
    }
    drop_earlier_attempts(&mut codes, &mut reasons);
    let projects: Vec<Vec<&Code>> = (0..assignment.graded_count)
        .map(|problem| members(&codes, assignment, problem, &mut reasons))
        .collect();
    for code in &codes {
        reasons.entry(code.index).or_insert_with(|| why_unused(code, assignment));
    }
    for members in &projects {
        for code in members.iter().filter(|code| !is_stray(code, members)) {
            reasons.remove(&code.index);
        }
    }
    let programs = projects.iter().map(|members| program(members)).collect();
    let has_doubts = reasons.values().any(|reason| reason.is_doubt);
    let notes = (files.iter())
        .filter_map(|(index, file, _)| Some((file.shown.clone(), reasons.remove(index)?.words)));
    Person { programs, has_doubts, notes: Note::grouped(notes), ..Person::new(name, assignment) }
}

/// Data that no source names goes with the program, but keeps its note: it may be a word to the
/// teacher, or work in an unknown language.
fn is_stray(code: &Code, members: &[&Code]) -> bool {
    code.file.kind == Kind::Data
        && !READ_BY_COMPILERS.iter().any(|name| code.path.ends_with(name))
        && !members.iter().any(|by| by.mentions(code))
}

fn why_unused(code: &Code, assignment: &Assignment) -> Reason {
    let (words, is_doubt) = match code.problem {
        _ if assignment.graded().any(|target| code.is_given(target)) => {
            ("the problem's own file of this name is used".into(), false)
        }
        Some(problem) if problem >= assignment.graded_count => {
            (format!("for {}, which is not being graded", assignment.problems[problem].id), false)
        }
        None if code.file.is_work() && assignment.graded_count > 1 => {
            ("its path names no problem, and no graded program uses it".into(), true)
        }
        _ => (code.file.why_no_program().into(), false),
    };
    Reason { words, is_doubt }
}

/// Files whose paths differ only in the mark of an attempt, or in the platform's, are one file.
fn drop_earlier_attempts(codes: &mut Vec<Code>, reasons: &mut Reasons) {
    let mut latest: HashMap<&Path, &Code> = HashMap::new();
    for code in codes.iter() {
        let best = latest.entry(&code.path).or_insert(code);
        if code.attempt > best.attempt {
            *best = code;
        }
    }
    for code in codes.iter() {
        let best = latest[&*code.path];
        // A file from Canvas and one added by hand are in no known order.
        if code.attempt < best.attempt && code.attempt.0.is_some() == best.attempt.0.is_some() {
            reasons.insert(code.index, superseded_by(best));
        }
    }
    codes.retain(|code| !reasons.contains_key(&code.index));
}

fn superseded_by(latest: &Code) -> Reason {
    let words = format!("an earlier attempt; the latest is {}", latest.file.shown);
    Reason { words, is_doubt: false }
}

/// The files of the program for a problem, with the one that starts it first.
fn members<'a>(
    codes: &'a [Code<'a>],
    assignment: &Assignment,
    problem: usize,
    reasons: &mut Reasons,
) -> Vec<&'a Code<'a>> {
    let (target, is_only) = (&assignment.problems[problem], assignment.graded_count == 1);
    let codes = codes.iter().filter(|code| !code.is_given(target));
    let (own, foreign): (Vec<&Code>, Vec<&Code>) =
        codes.partition(|code| code.problem.is_none_or(|named| named == problem));
    if target.takes_outputs {
        let is_for_it =
            |code: &&Code| code.file.kind == Kind::Output && (code.problem.is_some() || is_only);
        return own.into_iter().filter(is_for_it).collect();
    }
    // Among several problems, a file that names none can start only what uses one that does.
    let may_start = |code: &&Code| {
        let is_used = |named: &&Code| {
            named.problem.is_some() && named.file.kind == code.file.kind && needs(code, named)
        };
        code.problem.is_some() || is_only || own.iter().any(is_used)
    };
    let sources: Vec<&Code> =
        own.iter().copied().filter(|code| code.file.is_source()).filter(may_start).collect();
    let start = match latest_starts(&sources, reasons)[..] {
        [] => return Vec::new(),
        [start] => start,
        ref several => {
            let id = &target.id;
            for code in several {
                let words =
                    format!("each could be the program for {id}, so none is graded; keep one");
                reasons.insert(code.index, Reason { words, is_doubt: true });
            }
            return Vec::new();
        }
    };
    let belongs = |code: &&Code| match code.candidate() {
        Some(source) => code.file.kind == start.file.kind && !source.is_a_program(),
        None => true,
    };
    let others = own.iter().copied().filter(|code| code.index != start.index).filter(belongs);
    let others = others.filter(|code| reasons.get(&code.index).is_none_or(|why| why.is_doubt));
    let mut members: Vec<&Code> = [start].into_iter().chain(others).collect();
    // `import queue` does not ask for the queue.py of a problem of that name.
    let is_borrowed = |code: &&Code| {
        let name = code.path.file_name().unwrap_or_default();
        !members.iter().any(|member| member.path.ends_with(name))
            && members.iter().any(|member| match code.file.is_source() {
                true => uses(&member.text, &code.text) && needs(member, code),
                false => member.mentions(code),
            })
    };
    let borrowed: Vec<&Code> = foreign.into_iter().filter(belongs).filter(is_borrowed).collect();
    members.extend(borrowed);
    within_limits(members, reasons)
}

/// By an import, or where sources are compiled together by a name that only `other` defines.
fn needs(user: &Code, other: &Code) -> bool {
    user.candidate().zip(other.candidate()).is_some_and(|(own, source)| {
        own.names(&source) || own.language.compiles_all_units() && uses(&user.text, &other.text)
    })
}

/// Those of `sources` that could start the program, in the latest attempt that has any.
fn latest_starts<'a>(sources: &[&'a Code<'a>], reasons: &mut Reasons) -> Vec<&'a Code<'a>> {
    let starts_among = |codes: &[&'a Code<'a>]| {
        let candidates: Vec<Candidate> = codes.iter().filter_map(|code| code.candidate()).collect();
        let mut found = starts(&candidates);
        // They are compiled together, and a grader starts them or the compiler says what is wrong.
        if !found.can_start && found.places.iter().all(|at| candidates[*at].claim < Claim::Named) {
            found.places.truncate(1);
        }
        (found.places.iter().map(|at| codes[*at]).collect::<Vec<_>>(), found.can_start)
    };
    let mut found = starts_among(sources).0;
    // Canvas numbers each file, and the others date a whole attempt.
    let dated =
        |code: &Code| code.owned.upload.filter(|_| code.owned.platform != Some(Platform::Canvas));
    let dates: BTreeSet<Option<u64>> = sources.iter().map(|code| dated(code)).collect();
    if dates.len() > 1 && !dates.contains(&None) {
        let can_start_alone = |code: &&'a Code<'a>| starts_among(&[code]).1;
        let is_helper =
            |code: &&Code| sources.iter().any(|by| by.index != code.index && needs(by, code));
        let programs =
            sources.iter().copied().filter(can_start_alone).filter(|code| !is_helper(code));
        let programs: Vec<&Code> = programs.collect();
        if let Some(last) = programs.iter().max_by_key(|code| dated(code)) {
            let (now, earlier): (Vec<&Code>, Vec<&Code>) =
                programs.iter().partition(|code| dated(code) == dated(last));
            found = starts_among(&now).0;
            reasons.extend(earlier.iter().map(|code| (code.index, superseded_by(found[0]))));
        }
    }
    // Of `sum.c` and `sum.py`, the one that came to Canvas last.
    let stem = |code: &Code| folded(&code.path.stem());
    if let Some(&last) = found.iter().max_by_key(|code| code.owned.upload) {
        let is_before =
            |code: &Code| code.owned.upload.is_some_and(|own| Some(own) < last.owned.upload);
        for earlier in found.extract_if(.., |code| is_before(code) && stem(code) == stem(last)) {
            reasons.insert(earlier.index, superseded_by(last));
        }
    }
    found
}

/// A recording or a data set beside the program must not cost it its mark.
fn within_limits<'a>(mut members: Vec<&'a Code<'a>>, reasons: &mut Reasons) -> Vec<&'a Code<'a>> {
    members[1..].sort_by_key(|code| (!code.file.is_code()).then_some(code.file.bytes));
    let (mut count, mut bytes) = (0, 0);
    members.retain(|code| {
        (count, bytes) = (count + 1, bytes + code.file.bytes);
        let fits = code.file.is_code() || count <= MAX_FILES && bytes <= MAX_PROGRAM_BYTES;
        if !fits {
            let words = "the program's folder has no room for it".into();
            reasons.insert(code.index, Reason { words, is_doubt: false });
        }
        fits
    });
    members
}

/// The files keep their places below the deepest folder that holds them all and is no package.
fn program(members: &[&Code]) -> Option<Program> {
    let is_root = |folder: &&Path| {
        let is_package = |code: &&Code| {
            ["__init__.py", "__main__.py"].iter().any(|name| code.path == folder.join(name))
        };
        members.iter().all(|code| code.path.starts_with(folder)) && !members.iter().any(is_package)
    };
    let root = members.first()?.path.ancestors().skip(1).find(is_root).unwrap_or(Path::new(""));
    // `sum_v2.h` is no attempt at `sum.h` if the program calls it `sum_v2`.
    let path = |code: &Code| {
        let is_used =
            |own: &&String| members.iter().any(|by| by.text.contains(split_ending(own).0));
        let path = code.path.strip_prefix(root).expect("it lies in the root");
        let own = code.owned.path.last().filter(|own| !path.ends_with(own)).filter(is_used);
        own.map_or(path.to_owned(), |own| path.with_file_name(own))
    };
    let files: Vec<(usize, PathBuf)> =
        members.iter().map(|code| (code.index, path(code))).collect();
    // A late file that names no problem is in every program, but counts only where it is used.
    let counts = |code: &&Code| {
        code.index == members[0].index
            || code.problem.is_some()
            || members.iter().any(|by| by.mentions(code) || needs(by, code))
    };
    let is_late =
        members.iter().copied().filter(|code| code.owned.is_late).any(|code| counts(&code));
    Some(Program { files, is_late })
}
