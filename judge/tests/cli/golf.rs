//! Ranking by bytes, and the drivers that call an answer which is a bare function.

use crate::test_dir::{SUM_C, TestDir, column, has};

#[test]
fn accepted_sources_are_ranked_by_size_and_the_rest_come_last() {
    let dir = TestDir::with_sums();
    dir.write("wrong.c", "int main(){}").write("long.c", format!("{SUM_C}// more\r\n"));
    let order = || column(&dir.report("run sum wrong.c long.c sum.c")["results"], "solution");
    dir.manifest("");
    assert_eq!(order(), ["wrong.c", "long.c", "sum.c"]);
    dir.manifest("ranking = 'bytes'");
    assert_eq!(order(), ["sum.c", "long.c", "wrong.c"]);
    dir.judge("run sum long.c").says(&format!("{} bytes", SUM_C.len() + 9));
}

#[test]
fn a_programs_data_counts_only_where_size_is_ranked() {
    let dir = TestDir::with_sums();
    dir.write("own/sum.c", SUM_C).write("own/table.txt", "12345");
    for (keys, data) in [("", 0), ("ranking = 'bytes'", 5)] {
        let result = dir.manifest(keys).result("run sum --program own");
        assert_eq!(result["source_bytes"], SUM_C.len() + data);
    }
}

#[test]
fn a_driver_wraps_the_answer_and_only_the_answer_counts() {
    let dir = TestDir::with_sums();
    let answer = "f(a,b){return a+b;}";
    dir.write("f.c", answer).manifest("");
    dir.judge("run sum f.c --function").exits(2).says("no driver for a function in c");
    dir.manifest("drivers.c = 'driver.c'").write("driver.c", SUM_C);
    dir.judge("run sum f.c --function").exits(2).says("needs `{{answer}}`");
    let driver = SUM_C.replace("a + b", "(long) f(a, b)");
    dir.write("driver.c", format!("\u{feff}int {{{{answer}}}}\r\n{driver}"));
    let result = dir.result("run sum f.c --function");
    assert!(result["verdict"] == "AC" && result["source_bytes"] == answer.len(), "{result}");
    assert_eq!(dir.result("run sum f.c")["verdict"], "CE");
}

/// Judges answers to leaper: two right ones, then a wrong one and one with no function.
fn assert_leaper_driver(language: &str, answers: [&str; 4]) {
    let dir = TestDir::new();
    let mut line = format!("run leaper --function --language {language} --case 1-2 --format json");
    for (place, answer) in answers.iter().enumerate() {
        let name = format!("{place}.txt");
        line += &format!(" {}", dir.write(&name, answer).path(&name).display());
    }
    let mut results = dir.judge_in("", &line).json()["results"].take();
    results.as_array_mut().unwrap().sort_by_key(|result| result["solution"].to_string());
    assert_eq!(column(&results, "verdict"), ["AC", "AC", "WA", "RE"], "{results:#}");
    assert_eq!(column(&results, "source_bytes"), answers.map(|answer| answer.len().to_string()));
}

#[test]
fn leapers_python_driver_serves_python_and_pypy() {
    let row = "''.join(X if x==y==0 else'.o'[{abs(x),abs(y)}=={a,b}]for x in range(-b,b+1))";
    let returned = format!("lambda a,b,X:[{row}for y in range(-b,b+1)] # \"é\" \\");
    let printed = format!("\u{feff}def f(a,b,X):\r\n for y in range(-b,b+1):print({row})");
    for (tool, language) in [("python3", "python"), ("pypy3", "pypy")] {
        if has(tool) {
            assert_leaper_driver(language, [&returned, &printed, "lambda a,b,X:X", "1"]);
        }
    }
}

#[test]
fn leapers_javascript_driver() {
    let rows = "(r=[...Array(2*b+1)].map((_,i)=>(i-b)**2)).map(y=>r.map(x=>x+y?x+y==a*a+b*b&&x*y==a*a*b*b?'o':'.':X).join``)";
    let (returned, printed) =
        (format!("a=>b=>X=>{rows}"), format!("f=(a,b,X)=>{rows}.map(s=>console.log(s))"));
    if has("node") {
        assert_leaper_driver("javascript", [&returned, &printed, "(a,b,X)=>X", "1"]);
    }
}

#[test]
fn leapers_ruby_driver() {
    let rows = "(-b..b).map{|y|(-b..b).map{|x|x|y==0?\"#{c}\":[x.abs,y.abs].sort==[a,b]??o:?.}*''}";
    let (returned, printed) = (format!("->a,b,c{{{rows}}}"), format!("def f(a,b,c)puts {rows}end"));
    if has("ruby") {
        assert_leaper_driver("ruby", [&returned, &printed, "->a,b,c{c}", "1"]);
    }
}
