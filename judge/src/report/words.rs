//! The phrases that several reports share.

use crate::model::{CaseResult, ProblemSummary, Purpose, Report, SolutionResult, Verdict};
use crate::printable::printable;
use crate::units::{KIB, counted, show_ms, show_size, unless_none};

pub(super) const LEGEND: [(Verdict, &str); 9] = [
    (Verdict::AC, "Accepted"),
    (Verdict::WA, "Wrong answer"),
    (Verdict::PA, "Partial score"),
    (Verdict::TLE, "Time limit exceeded"),
    (Verdict::MLE, "Memory limit exceeded"),
    (Verdict::OLE, "Output limit exceeded"),
    (Verdict::RE, "Run-time error"),
    (Verdict::CE, "Compile error"),
    (Verdict::JE, "Judge error"),
];

/// The verdicts that occur on a page, each with its meaning.
pub(super) fn legend_of(occurs: impl Fn(Verdict) -> bool) -> Vec<(Verdict, &'static str)> {
    LEGEND.into_iter().filter(|(verdict, _)| occurs(*verdict)).collect()
}

/// "2 of 3 solutions accepted".
pub fn headline(report: &Report) -> String {
    let passed = report.results.iter().filter(|result| result.passed()).count();
    let goal = if report.command == Purpose::Check { "as declared" } else { "accepted" };
    let part = if report.partial { ", in a partial check" } else { "" };
    let words = |count| format!("; {} not checked", counted(count, "package"));
    let unchecked = unless_none(report.unchecked.len(), words);
    format!("{passed} of {} {goal}{part}{unchecked}", counted(report.results.len(), "solution"))
}

/// "shard 1/4, sandbox: landlock".
pub fn circumstances(report: &Report) -> String {
    let shard = report.shard.map(|shard| format!("shard {shard}, ")).unwrap_or_default();
    format!("{shard}sandbox: {}", report.sandbox)
}

/// "41 cases, 100 ms, 6 MiB".
pub fn terms(problem: &ProblemSummary) -> String {
    let (time, memory) =
        (show_ms(problem.time_limit_ms), show_size(problem.memory_limit_kib * KIB));
    let left_out = [(problem.left_out.cases, "case"), (problem.left_out.solutions, "solution")];
    let left_out = left_out.into_iter().filter(|(count, _)| *count > 0);
    let left_out: Vec<String> = left_out.map(|(count, noun)| counted(count, noun)).collect();
    let left_out =
        unless_none(left_out.len(), |_| format!("; {} left out", left_out.join(" and ")));
    format!("{}, {time}, {memory}{left_out}", counted(problem.case_count, "case"))
}

/// The cases that it passed, its worst time and its worst memory: "40/41", "3 ms", "2 MiB".
pub fn worst_usage(result: &SolutionResult) -> Option<[String; 3]> {
    let tally =
        format!("{}/{}", result.accepted_cases(), result.cases.len() - result.unchecked_cases());
    let (time, memory) =
        (show_ms(result.worst_cpu_ms()), show_size(result.worst_memory_kib() * KIB));
    (!result.cases.is_empty()).then_some([tally, time, memory])
}

/// The command that judges this one case.
pub fn again(problem: &ProblemSummary, result: &SolutionResult, case: &CaseResult) -> String {
    let (path, glob) = (
        |path: &str| if path.starts_with('-') { format!("./{path}") } else { path.to_owned() },
        globset::escape(&case.name),
    );
    let mut words = vec!["judge".into(), "run".into(), path(&problem.id)];
    words.extend(problem.programs.contains(&result.solution).then(|| "--program".into()));
    words.push(path(&result.solution));
    let case = match glob.starts_with('-') {
        true => vec![format!("--case={glob}")],
        false => vec!["--case".into(), glob],
    };
    shell_words::join(words.iter().chain(&case).chain(&problem.flags))
}

/// A problem's time margins, in one line.
pub(super) fn margins(report: &Report, problem: &ProblemSummary) -> Option<String> {
    let margins = report.margins_of(problem)?;
    let sides = [
        ("slowest accepted", &margins.slowest_accepted),
        ("fastest too slow", &margins.fastest_too_slow),
    ];
    let mut parts: Vec<String> = sides
        .into_iter()
        .filter_map(|(side, timing)| Some(format!("{side} {}", timing.as_ref()?.against_limit())))
        .collect();
    if parts.is_empty() {
        return None;
    }
    parts.push(match margins.suggested_limit_ms {
        Some(limit) if limit == problem.time_limit_ms => "the limit fits".into(),
        Some(limit) => format!("suggested limit {}", show_ms(limit)),
        None => "no limit fits".into(),
    });
    Some(printable(parts.join("; ")))
}

/// The folders at the start of every name, with the last `/`.
pub fn shared_folder<'a>(names: &[&'a str]) -> &'a str {
    let Some(first) = names.first() else { return "" };
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| names.iter().all(|name| name.starts_with(folder))).unwrap_or("")
}
