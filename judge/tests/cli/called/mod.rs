//! Submissions that are no whole program: functions and unit tests. Also arguments, exit codes and
//! files for a case, and the checkers for a beginner's output.

mod case_extras;
mod functions;
mod junit;
mod python_tests;

use serde_json::{Value, json};

use crate::test_dir::{Ran, TestDir, column, has, tiers};

/// The replies of `judge batch`, in the order of the requests.
fn replies(line: &str, requests: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let dir = TestDir::new();
    let numbered = requests.into_iter().zip(0..).map(|(mut request, id)| {
        request["id"] = json!(id);
        // Digits that a `Value` would round are given as `"RAW:…"`.
        let parts = Vec::from_iter(request.to_string().split("\"RAW:").map(str::to_owned));
        parts[1..].iter().fold(parts[0].clone(), |text, part| text + &part.replacen('"', "", 1))
            + "\n"
    });
    dir.write("requests", String::from_iter(numbered));
    let ran = Ran::of(dir.command(line).stdin(std::fs::File::open(dir.path("requests")).unwrap()));
    let mut replies =
        Vec::from_iter(ran.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    replies.sort_by_key(|reply| reply["id"].as_u64());
    replies
}

/// Each row is a request, its verdict or kind of error, and words of its reply.
fn expect_with(line: &str, rows: Vec<(Value, &str, &str)>) {
    let replies = replies(line, rows.iter().map(|row| row.0.clone()));
    assert_eq!(replies.len(), rows.len());
    let wrong = rows.iter().zip(&replies).filter(|((_, verdict, words), reply)| {
        let words = json!(words).to_string();
        let said = reply["verdict"].as_str().or(reply["error"]["kind"].as_str());
        said != Some(verdict) || !reply.to_string().contains(&words[1..words.len() - 1])
    });
    let wrong = wrong.map(|((request, verdict, words), reply)| {
        format!("{}\n  is not {verdict} `{words}`: {reply}\n", request["source"])
    });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{wrong}");
}

fn expect(rows: Vec<(Value, &str, &str)>) {
    expect_with("batch", rows);
}

#[test]
fn init_starts_a_problem_of_each_kind_that_every_command_takes() {
    let dir = TestDir::new();
    dir.judge("init halves --kind function").exits(0);
    dir.judge("init stack --kind tests").exits(0);
    dir.judge("check").exits(0).never_says("warning");
    std::fs::remove_file(dir.path("testdata/halves/1.out")).unwrap();
    dir.judge("regen").exits(0).says("stack: 3 cases up to date");
    assert_eq!(dir.read("testdata/halves/1.out"), "[1.0, 2.5]\n");
    let wrong = "solutions/halves/wrong/rounds.py";
    dir.judge(&format!("run halves {wrong}"))
        .exits(1)
        .says("halves([2, 5]) returned [1, 2], expected [1.0, 2.5]");
    dir.judge(&format!("stress halves {wrong}")).exits(1).says("returned");
    dir.judge("stress stack solutions/stack/right.py").exits(2);
    dir.judge("export halves --to kattis out.zip").exits(2).says("a function");

    dir.write("class/ana/stack.py", dir.read("solutions/stack/wrong/queue_order.py"));
    dir.judge("grade class stack --feedback pages").says("66.67");
    let page = dir.read("pages/ana.html");
    assert!(
        page.contains("test_starts_empty") && !page.contains("newest") && !page.contains("!= 2"),
        "{page}"
    );
}

#[test]
fn the_example_computes_pass_at_k() {
    let dir = TestDir::new();
    let example = crate::test_dir::repository().join("examples/called");
    let mut command = dir.command_of("python3", "pass_at_k.py samples.jsonl 1 2");
    Ran::of(command.current_dir(example).env("JUDGE", crate::test_dir::JUDGE))
        .exits(0)
        .says("pass@1 0.4167\npass@2 0.8333\n");
}
