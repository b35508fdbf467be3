//! The end of a page: the details of every solution and case as JSON, and the script that turns
//! them into text nodes when one is opened. Solutions are written one at a time.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use crate::model::{CaseResult, Evidence, SolutionResult, Verdict};
use crate::printable::{printable, printable_lines};
use crate::report::words::LEGEND;
use crate::units::rounded;

/// Of excerpts, diffs and pictures, shared equally among the solutions, so that the page opens quickly.
const DETAIL_BYTES: usize = 8 << 20;
const MOST_REMEMBERED: usize = 20_000;

pub struct DetailWriter<'a> {
    out: &'a mut dyn Write,
    /// The bytes of details that each solution may add.
    allowance: usize,
    is_first: bool,
    texts: Texts,
}

/// The texts of the page, each stored once: a class fails on the same inputs in the same words.
#[derive(Default)]
struct Texts {
    places: HashMap<blake3::Hash, usize>,
    count: usize,
    /// Those that the present solution is the first to use, and their length.
    new: Vec<String>,
    new_bytes: usize,
}

impl<'a> DetailWriter<'a> {
    pub fn start(out: &'a mut dyn Write, solutions: usize) -> io::Result<Self> {
        let names: HashMap<_, _> = LEGEND.into_iter().collect();
        writeln!(out, r#"<dialog id="details" aria-labelledby="heading"></dialog>"#)?;
        write!(out, r#"<script id="data" type="application/json">"#)?;
        write!(out, r#"{{"verdicts":{},"solutions":["#, json!(names))?;
        let allowance = DETAIL_BYTES / solutions.max(1);
        Ok(Self { out, allowance, is_first: true, texts: Texts::default() })
    }

    /// The page's `data-solution` numbers count these calls. `again` gives the command that judges
    /// a case again.
    pub fn add(
        &mut self,
        name: &str,
        files: Option<&str>,
        result: &SolutionResult,
        again: impl Fn(&CaseResult) -> Option<String>,
    ) -> io::Result<()> {
        let texts = &mut self.texts;
        let brief = |case: &CaseResult| {
            let name = texts.place(printable(&case.name));
            let message = texts.with_hint(&case.message, case.hint.as_deref());
            vec![
                json!(name),
                json!(case.verdict),
                json!(case.cpu_ms),
                json!(case.memory_kib),
                json!(message),
            ]
        };
        let mut cases: Vec<_> = result.cases.iter().map(brief).collect();
        // Failures get their details first, and in order, until the allowance is spent.
        let mut telling: Vec<_> = result.cases.iter().zip(&mut cases).collect();
        telling.retain(|(case, _)| {
            case.verdict != Verdict::AC || case.evidence.is_some() || case.unchecked
        });
        telling.sort_by_key(|(case, _)| case.verdict == Verdict::AC);
        texts.new_bytes = 0;
        for (case, fields) in telling {
            let details = (texts.new_bytes <= self.allowance).then(|| texts.details(case));
            fields.extend([json!(again(case).map(printable)), json!(details)]);
        }
        let groups = result.groups.iter().map(|group| {
            let blocker = group.blocked_by.as_ref().map(printable);
            json!([printable(&group.name), group.verdict, group.points, group.max_points, blocker])
        });
        let message =
            result.message.as_ref().map(|words| texts.with_hint(words, result.hint.as_deref()));
        let solution = json!({
            "name": printable(name),
            "files": files.map(printable),
            "problem": printable(&result.problem),
            "verdict": result.verdict,
            "score": rounded(result.score, 2),
            "language": result.language.as_ref().map(printable),
            "bytes": result.source_bytes,
            "limits": [result.time_limit_ms, result.memory_limit_kib],
            "message": message,
            "surprise": result.mismatch.as_ref().map(printable),
            "groups": groups.collect::<Vec<_>>(),
            "cases": cases,
            "texts": std::mem::take(&mut texts.new),
        });
        let comma = if std::mem::take(&mut self.is_first) { "" } else { "," };
        // With no `<` in it, nothing in the JSON can end its element.
        write!(self.out, "{comma}{}", solution.to_string().replace('<', "\\u003c"))
    }

    pub fn finish(self) -> io::Result<()> {
        let (details, page) = (
            include_str!("../../../templates/details.js"),
            include_str!("../../../templates/report.js"),
        );
        writeln!(self.out, "]}}</script>\n<script>{details}{page}</script>\n</body>\n</html>")
    }
}

impl Texts {
    fn place(&mut self, text: String) -> usize {
        let digest = blake3::hash(text.as_bytes());
        if let Some(&place) = self.places.get(&digest) {
            return place;
        }
        if self.places.len() < MOST_REMEMBERED {
            self.places.insert(digest, self.count);
        }
        self.new_bytes += text.len();
        self.new.push(text);
        self.count += 1;
        self.count - 1
    }

    fn lines(&mut self, text: &str) -> usize {
        self.place(printable_lines(text))
    }

    fn with_hint(&mut self, message: &str, hint: Option<&str>) -> usize {
        let hint = hint.map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
        self.lines(&format!("{message}{hint}"))
    }

    fn details(&mut self, case: &CaseResult) -> Value {
        let as_text = |evidence: &Evidence| json!(evidence).to_string();
        let evidence = case.evidence.as_deref().map(|evidence| self.place(as_text(evidence)));
        let excerpts = case.details.as_deref().map(|details| {
            let texts = [
                Some(&details.input_start).filter(|_| case.input.is_some() || case.unchecked),
                details.expected_start.as_ref(),
                details.output_start.as_ref(),
                Some(&details.stderr).filter(|stderr| !stderr.is_empty()),
                details.printed.as_ref(),
            ];
            texts.map(|text| text.map(|text| self.lines(text)))
        });
        let input = case.input.as_ref().map(|path| self.place(printable(path)));
        json!({ "evidence": evidence, "excerpts": excerpts, "input": input })
    }
}
