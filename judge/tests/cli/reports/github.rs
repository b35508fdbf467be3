//! Annotations and the step summary.

use super::{NOISY_C, declaring};
use crate::test_dir::{Ran, TestDir};

fn on_actions(dir: &TestDir, line: &str) -> Ran {
    let mut command = dir.command(line);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", dir.root());
    Ran::of(command.env("GITHUB_STEP_SUMMARY", dir.path("summary.md")))
}

/// The lines that the runner would take for commands.
fn obeyed(log: &str) -> Vec<&str> {
    let (mut resume, mut commands) = (None, Vec::new());
    for line in log.lines().map(str::trim_start) {
        if let Some(token) = &resume {
            resume = resume.clone().filter(|_| line != token);
        } else if let Some(token) = line.strip_prefix("::stop-commands::") {
            resume = Some(format!("::{token}::"));
        } else if line.starts_with("::") || line.contains("##[") {
            commands.push(line);
        }
    }
    assert_eq!(resume, None, "commands were left off");
    commands
}

#[test]
fn a_failure_is_one_annotation_whatever_it_prints() {
    let dir = TestDir::with_sums();
    dir.write("a,b:%|<i>.c", NOISY_C).write("summary.md", "earlier\n");
    let start = "::error file=work/a%2Cb%3A%25|<i>.c,title=WA on cases%3A a%2Cb%3A%25|<i>.c::WA   1  line 1";
    let text = on_actions(&dir, "run cases sum.c 'a,b:%|<i>.c'");
    let json = on_actions(&dir, "run cases sum.c 'a,b:%|<i>.c' --format json");
    for log in [&text.exits(1).stdout, &json.exits(1).stderr] {
        let commands = obeyed(log);
        assert!(commands.len() == 1 && commands[0].starts_with(start), "{commands:?}");
    }
    assert_eq!(obeyed(&json.stdout), [""; 0]);
    let stderr = &json.json()["results"][1]["cases"][0]["details"]["stderr"];
    assert!(stderr.as_str().unwrap().contains("##[error]forged"));

    let summary = dir.read("summary.md");
    assert!(summary.starts_with("earlier\n### judge: 1 of 2 solutions accepted"), "{summary}");
    assert!(summary.contains("<code>a,b&#58;%&#124;&#60;i&#62;.c</code> | WA | 0 |"), "{summary}");
    assert!(!summary.contains("script>"), "{summary}");
    assert!(summary.lines().all(|line| [0, 9].contains(&line.matches('|').count())), "{summary}");
}

#[test]
fn only_a_surprise_or_an_error_is_annotated_under_check() {
    let dir = declaring("WA");
    on_actions(&dir, "check").exits(0).never_says("::error");
    assert!(dir.read("summary.md").contains("2 of 2 solutions as declared"));
    let dir = declaring("RE");
    let ran = on_actions(&dir, "-C cases check");
    ran.exits(1).says("::error file=work/three.c,title=WA on sum%3A three.c::declared RE");
    on_actions(&dir, "check nothing").exits(2).says("::error title=judge::there is no problem");
    dir.judge("check").exits(1).never_says("::");
}
