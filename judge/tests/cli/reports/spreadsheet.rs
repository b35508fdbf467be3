//! `--csv`.

use crate::class::unsigned_sum;
use crate::test_dir::{SUM_C, TestDir};

fn cells(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(delimiter != b',').delimiter(delimiter);
    reader.from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn has_a_row_for_each_submission_with_its_worst_figures() {
    let dir = TestDir::with_sums();
    dir.write("class/Zoë, \"Ș\".c", SUM_C).write("class/b.c", unsigned_sum());
    dir.write("class/c.c", "int main( {");
    let report = dir.report("run cases class --csv marks.csv");
    let text = dir.read("marks.csv");
    let heading = "\u{feff}problem,solution,verdict,score,cpu_ms,memory_kib,cases_accepted,cases,rank,language,source_bytes,passed,reason\r\n";
    assert!(text.starts_with(heading), "{text}");
    let rows = &cells(&text, b',')[1..];
    let chosen = |row: &Vec<String>| [1, 2, 3, 6, 7, 8, 11].map(|at| row[at].as_str()).join("|");
    let expected = [
        "class/Zoë, \"Ș\".c|AC|100|3|3|1|true",
        "class/b.c|WA|66.666667|2|3|2|false",
        "class/c.c|CE|0|0|3|3|false",
    ];
    assert_eq!(rows.iter().map(chosen).collect::<Vec<_>>(), expected);
    for (row, result) in rows.iter().zip(report["results"].as_array().unwrap()) {
        for (at, field) in [(4, "cpu_ms"), (5, "memory_kib")] {
            let figures =
                result["cases"].as_array().unwrap().iter().map(|case| case[field].as_f64());
            assert_eq!(row[at].parse().ok(), figures.flatten().reduce(f64::max));
        }
    }
}

#[test]
fn no_cell_is_a_formula_whichever_separator_is_assumed() {
    let dir = TestDir::with_sums();
    let names = [
        "=1+1.c", "+1.c", "-1.c", "@A1.c", " =1.c", "\t=1.c", "\r=1.c", "a;=1.c", "a;\"=1.c",
        "a\n=1.c",
    ];
    names.iter().for_each(|name| _ = dir.write(name, SUM_C));
    dir.write("says.c", "#include <stdio.h>\nint main(void) { puts(\";=1+1,=2\"); }");
    std::fs::rename(dir.path("cases"), dir.path("=cases")).unwrap();
    dir.judge(&format!("run --csv marks.csv -- =cases says.c {}", shell_words::join(names)))
        .exits(1);
    let text = dir.read("marks.csv");
    assert_eq!(cells(&text, b',')[2][..2], ["'=cases", "'=1+1.c"]);
    for delimiter in *b",;\t" {
        let rows = cells(&text, delimiter);
        assert_eq!(rows.len(), 2 + names.len());
        for cell in rows.concat() {
            assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']), "{cell}");
        }
    }
}
