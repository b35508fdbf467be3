//! The report as one web page. The grid is plain HTML; the details of a case are JSON, which the
//! page's script turns into text nodes when a cell is opened.

use std::collections::HashMap;
use std::io::{self, Write};

use askama::Template;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::terminal::again;
use super::{CaseResult, ProblemSummary, Purpose, Report, SolutionResult};
use crate::model::{Evidence, Verdict};
use crate::printable::{printable, printable_lines, shortened};
use crate::problem::Ranking;
use crate::units::{KIB, rounded, show_ms, show_size};

/// Of excerpts, diffs and pictures, shared equally among the solutions, so that the page opens quickly.
const DETAIL_BYTES: usize = 8 << 20;

const LEGEND: [(Verdict, &str); 9] = [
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

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    report: &'a Report,
    legend: Vec<(Verdict, &'static str)>,
    warnings: Vec<String>,
    sections: Vec<Section<'a>>,
    /// JSON with no `<` in it, so nothing in it can end its element.
    data: String,
}

struct Section<'a> {
    title: String,
    terms: String,
    is_ranked: bool,
    is_golf: bool,
    cases: Vec<String>,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    /// Its place in the JSON.
    number: usize,
    rank: usize,
    name: String,
    result: &'a SolutionResult,
    score: f64,
    reason: String,
    /// Time, then memory.
    bars: [Bar; 2],
    /// Each case's verdict, and whether it is a failure that was declared.
    cells: Vec<(Verdict, bool)>,
}

struct Bar {
    label: String,
    /// Of the limit.
    percent: f64,
}

/// The texts of the page, each stored once: a class fails on the same inputs in the same words.
#[derive(Default)]
struct Texts {
    all: IndexSet<String>,
    bytes: usize,
}

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let (mut texts, mut solutions, mut sections) = (Texts::default(), Vec::new(), Vec::new());
    let allowance = DETAIL_BYTES / report.results.len().max(1);
    for problem in &report.problems {
        let mut rows = Vec::new();
        for (rank, result) in report.standings(problem) {
            rows.push(Row::new(solutions.len(), rank, problem, result));
            solutions.push(texts.solution(problem, result, allowance));
        }
        sections.push(Section::new(report, problem, rows));
    }
    let occurs = |verdict: Verdict| {
        let is_in =
            |result: &SolutionResult| result.cases.iter().any(|case| case.verdict == verdict);
        report.results.iter().any(|result| result.verdict == verdict || is_in(result))
    };
    let names: HashMap<_, _> = LEGEND.into_iter().collect();
    let data = json!({ "texts": texts.all, "solutions": solutions, "verdicts": names });
    let page = Page {
        report,
        legend: LEGEND.into_iter().filter(|(verdict, _)| occurs(*verdict)).collect(),
        warnings: report.warnings.iter().map(printable_lines).collect(),
        sections,
        data: data.to_string().replace('<', "\\u003c"),
    };
    page.write_into(out)
}

impl<'a> Section<'a> {
    fn new(report: &Report, problem: &ProblemSummary, rows: Vec<Row<'a>>) -> Self {
        // The rows of a whole report all start at the first case. Those of a shard share no columns.
        let longest = rows.iter().map(|row| &row.result.cases).max_by_key(|cases| cases.len());
        let name = |case: &CaseResult| match report.shard {
            Some(shard) if shard.count > 1 => String::new(),
            _ => printable(&case.name),
        };
        let is_ranked = report.command == Purpose::Run && rows.len() > 1;
        let id = if problem.title == problem.id { "".into() } else { format!("{}: ", problem.id) };
        Self {
            title: printable(&problem.title),
            terms: printable(id + &problem.terms()),
            is_ranked,
            is_golf: is_ranked && problem.ranking == Ranking::Bytes,
            cases: longest.into_iter().flatten().map(name).collect(),
            rows,
        }
    }
}

impl<'a> Row<'a> {
    fn new(
        number: usize,
        rank: usize,
        problem: &ProblemSummary,
        result: &'a SolutionResult,
    ) -> Self {
        let bar = |label, used: f64, limit: f64| Bar {
            label,
            percent: rounded(100.0 * used / limit.max(1.0), 1),
        };
        let (time, memory) = (result.worst_cpu_ms(), result.worst_memory_kib());
        let cell = |case: &CaseResult| {
            (
                case.verdict,
                case.verdict != Verdict::AC && !result.is_unwanted(case, &problem.groups),
            )
        };
        Self {
            number,
            rank,
            name: printable(&result.solution),
            result,
            score: rounded(result.score, 2),
            reason: shortened(&result.reason(&problem.groups), 200),
            bars: [
                bar(show_ms(time), time, result.time_limit_ms),
                bar(show_size(memory * KIB), memory as f64, result.memory_limit_kib as f64),
            ],
            cells: result.cases.iter().map(cell).collect(),
        }
    }
}

impl Texts {
    fn place(&mut self, text: String) -> usize {
        let length = text.len();
        let (place, is_new) = self.all.insert_full(text);
        self.bytes += if is_new { length } else { 0 };
        place
    }

    fn lines(&mut self, text: &str) -> usize {
        self.place(printable_lines(text))
    }

    /// Failures get their details first, and in order, until `allowance` is spent.
    fn solution(
        &mut self,
        problem: &ProblemSummary,
        result: &SolutionResult,
        allowance: usize,
    ) -> Value {
        let brief = |case: &CaseResult| {
            let (name, message) = (self.place(printable(&case.name)), self.lines(&case.message));
            vec![
                json!(name),
                json!(case.verdict),
                json!(case.cpu_ms),
                json!(case.memory_kib),
                json!(message),
            ]
        };
        let mut cases: Vec<_> = result.cases.iter().map(brief).collect();
        let mut telling: Vec<_> = result.cases.iter().zip(&mut cases).collect();
        telling.retain(|(case, _)| case.verdict != Verdict::AC || case.evidence.is_some());
        telling.sort_by_key(|(case, _)| case.verdict == Verdict::AC);
        let most = self.bytes + allowance;
        for (case, fields) in telling {
            let details = (self.bytes <= most).then(|| self.details(case));
            fields.extend([json!(printable(again(problem, result, case))), json!(details)]);
        }
        let groups = result.groups.iter().map(|group| {
            json!([printable(&group.name), group.verdict, group.points, group.max_points])
        });
        json!({
            "name": printable(&result.solution),
            "verdict": result.verdict,
            "score": rounded(result.score, 2),
            "language": result.language.as_ref().map(printable),
            "bytes": result.source_bytes,
            "limits": [result.time_limit_ms, result.memory_limit_kib],
            "message": result.message.as_ref().map(|words| self.lines(words)),
            "surprise": result.surprise.as_ref().map(printable),
            "groups": groups.collect::<Vec<_>>(),
            "cases": cases,
        })
    }

    fn details(&mut self, case: &CaseResult) -> Value {
        let as_text = |evidence: &Evidence| json!(evidence).to_string();
        let evidence = case.evidence.as_deref().map(|evidence| self.place(as_text(evidence)));
        let excerpts = case.details.as_deref().map(|details| {
            let texts = [
                Some(&details.input_start),
                details.expected_start.as_ref(),
                details.output_start.as_ref(),
                Some(&details.stderr).filter(|stderr| !stderr.is_empty()),
            ];
            texts.map(|text| text.map(|text| self.lines(text)))
        });
        json!({ "evidence": evidence, "excerpts": excerpts })
    }
}
