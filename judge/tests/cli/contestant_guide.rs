//! Follows docs/contestant.md word for word.

use std::path::Path;

use crate::test_dir::{JUDGE, Ran, TestDir, has, repository};

/// A line's words, without the figures of time and memory.
fn steady_words(line: &str) -> Vec<&str> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_unit = |place: usize| {
        words.get(place).is_some_and(|word| ["ms", "KiB", "MiB"].contains(&word.trim_matches(',')))
    };
    let steady = (0..words.len()).filter(|&place| !is_unit(place) && !is_unit(place + 1));
    steady.map(|place| words[place]).collect()
}

#[test]
fn each_command_prints_what_the_guide_shows() {
    if !has("g++") || !has("python3") {
        return;
    }
    let dir = TestDir::new();
    let guide = std::fs::read_to_string(repository().join("docs/contestant.md")).unwrap();
    let folder = Path::new(JUDGE).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let parts: Vec<&str> = guide.split("```").collect();
    let mut lines_found = 0;
    for pair in parts.chunks_exact(2) {
        let (prose, (kind, block)) = (pair[0], pair[1].split_once('\n').unwrap());
        if kind != "console" {
            dir.write(prose.rsplit('`').nth(1).unwrap(), block);
            continue;
        }
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let script = format!("exec 2>&1; {command}");
            let ran = Ran::of(dir.command_of("sh", "-c").arg(script).env("PATH", &path));
            let mut printed = ran.stdout.lines().map(steady_words);
            for line in shown.lines().filter(|line| *line != "…") {
                assert!(
                    printed.any(|words| words == steady_words(line)),
                    "{command}: no `{line}` in {ran}"
                );
                lines_found += 1;
            }
        }
    }
    assert!(lines_found >= 10);
    assert_eq!(dir.read("samples/2.out"), "-1\n");
}
