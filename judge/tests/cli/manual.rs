//! Help, completions, the manual page and the JSON Schema.

use crate::test_dir::{Ran, TestDir, has, repository};

fn commands(dir: &TestDir) -> Vec<String> {
    let help = dir.judge("--help").stdout;
    let list =
        help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    let names = list.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<String> =
        names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect();
    assert!(names.len() >= 11, "{help}");
    names
}

#[test]
fn each_commands_help_has_an_example_of_it() {
    let dir = TestDir::new();
    let lacks_one = |command: &String| {
        let help = dir.judge(&format!("{command} --help")).stdout;
        !help
            .split_once("\nExample")
            .is_some_and(|(_, rest)| rest.contains(&format!("judge {command}")))
    };
    assert_eq!(commands(&dir).into_iter().filter(lacks_one).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let dir = TestDir::new();
    dir.write("judge.bash", &dir.judge("completions bash").exits(0).stdout);
    for (words, completed) in [
        ("judge mer", "merge"),
        ("judge run --wa", "--watch"),
        ("judge check --sandbox la", "landlock"),
    ] {
        let script = format!(
            "source judge.bash; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _judge judge ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
        );
        assert_eq!(Ran::of(dir.command_of("bash", "-c").arg(script)).stdout.trim(), completed);
    }
    for shell in ["zsh", "fish"] {
        dir.judge(&format!("completions {shell}")).exits(0).says("fail-fast");
    }
}

#[test]
fn the_manual_page_is_sound_roff_and_has_every_command_and_flag() {
    if !has("groff") {
        return;
    }
    let dir = TestDir::new();
    dir.write("judge.1", &dir.judge("manual").exits(0).stdout);
    let page = Ran::of(&mut dir.command_of("groff", "-man -ww -Tascii -P-cbu -rLL=500n judge.1"));
    assert_eq!(page.exits(0).stderr, "");
    for command in commands(&dir) {
        page.says(&format!("JUDGE {}", command.to_uppercase()));
        let help = dir.judge(&format!("{command} -h")).stdout;
        let flags = help.lines().filter_map(|line| line.split_whitespace().next());
        let flags: Vec<&str> = flags.filter(|word| word.starts_with("--")).collect();
        assert!(flags.contains(&"--format"), "{help}");
        flags.iter().for_each(|flag| _ = page.says(flag));
    }
}

#[test]
fn the_schema_takes_the_shipped_manifests_and_refuses_slips() {
    if !has("jsonschema") {
        return;
    }
    let dir = TestDir::new();
    dir.write("schema.json", &dir.judge("schema").exits(0).stdout);
    let validate = |manifests: &[String]| {
        let mut line = "schema.json".to_owned();
        for (number, manifest) in manifests.iter().enumerate() {
            let table: toml::Table = manifest.parse().unwrap();
            dir.write(format!("{number}.json"), serde_json::to_string(&table).unwrap());
            line += &format!(" -i {number}.json");
        }
        Ran::of(&mut dir.command_of("jsonschema", &line))
    };
    dir.judge("init sum").exits(0);
    let examples =
        repository().join("examples").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let released = crate::promises::releases().into_iter().map(|release| release.join("problems"));
    let folders = examples.chain(released).chain([repository().to_owned(), dir.path("")]);
    let read =
        |folder: std::path::PathBuf| std::fs::read_to_string(folder.join("problems.toml")).ok();
    let manifests: Vec<String> = folders.filter_map(read).collect();
    assert!(manifests.len() >= 12);
    validate(&manifests).exits(0);
    let slips = ["time_limt = 1", "checker = 'line'", "expect = { 'a.c' = 'WRONG' }"];
    let refused = validate(&slips.map(|slip| format!("[problems.a]\n{slip}")));
    refused.exits(1).says("time_limt").says("'line'").says("WRONG");
}

#[test]
fn each_commands_help_lists_only_the_flags_that_it_takes() {
    let dir = TestDir::new();
    for (flag, takers) in [
        ("--shard", "check run"),
        ("--junit", "check run merge"),
        ("--csv", "check run grade merge"),
    ] {
        let lists_it = |command: &String| {
            dir.judge(&format!("{command} --help")).stdout.contains(&format!("{flag} <"))
        };
        assert_eq!(
            commands(&dir).into_iter().filter(lists_it).collect::<Vec<_>>().join(" "),
            takers
        );
    }
    dir.judge("init --help").never_says("--sandbox").never_says("--jobs");
}
