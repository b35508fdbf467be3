//! The format's table of languages, laid over the judge's, and the tools that run what is in no
//! language: `build` and `run` scripts, and the `.ctd` and `.viva` grammars of input validators.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::metadata::Version;
use crate::file::PathText;
use crate::formats::reader::change_language;
use crate::language::{Language, Languages, Source};

/// Nothing in a working folder can be executed, so the script is given to its interpreter. All that
/// it leaves becomes executable.
const BUILD: &str = r#"set -e
if [ -f build ]; then
    $(sed -n '1s/^#!//p' build | grep . || echo sh) ./build
fi
if [ ! -f run ]; then echo 'the build script left no file named run' >&2; exit 1; fi"#;
/// A script expects what was built both in its working folder and beside itself. Links serve, as
/// copies could not be executed.
const RUN: &str = r#"cp -Rsn "$0"/. . ; exec "$0"/run "$@""#;

/// The judge's languages that one of the format's codes stands for, the usual one first.
pub fn languages_of(code: &str) -> Vec<&str> {
    match code {
        "python3" => vec!["pypy", "python"],
        "python3numpy" => vec!["python"],
        "cgmp" => vec!["c"],
        "cppgmp" => vec!["cpp"],
        "javaalgs4" => vec!["java"],
        _ => vec![code],
    }
}

/// Gives C++ the standard of 2023 and `.py` to PyPy, but leaves alone what the user's
/// problems.toml has changed. Returns whether `.py` stays with CPython for want of PyPy.
pub fn adopt_table(languages: &mut Languages) -> bool {
    let (built_in, given) = (Languages::built_in(), languages.clone());
    let row = |table: &Languages, ending: &str| {
        let own = table.of_file(&PathBuf::from(format!("a.{ending}")))?;
        let allowance = (own.time_factor, own.extra_time, own.extra_memory);
        Some(json!([own.name, own.extensions, own.commands, allowance]))
    };
    let compile = |table: &Languages| table.named("cpp").ok()?.commands.compile.clone();
    if let Some(words) = compile(&given).filter(|own| Some(own) == compile(&built_in).as_ref()) {
        // Compilers from before 2023 know it only by this name.
        let newer = |word: &String| word.replace("-std=gnu++20", "-std=gnu++2b");
        change_language(
            languages,
            "cpp",
            json!({ "compile": words.iter().map(newer).collect::<Vec<_>>() }),
        );
    }
    if row(&given, "py") != row(&built_in, "py") {
        return false;
    }
    let has_pypy = given.named("pypy").is_ok_and(|pypy| pypy.require_on_path().is_ok());
    if has_pypy {
        change_language(languages, "pypy", json!({ "extensions": ["py", "py3", "pypy"] }));
    }
    !has_pypy
}

/// A `#!` line tells. In the legacy format, a `.py` with no such line may be Python 2 too; there the
/// sign is a `print` statement, which Python 3 cannot compile.
pub fn is_python_2(source: &Source, version: Version) -> bool {
    let text = String::from_utf8_lossy(source.text());
    let is_print_statement = |line: &str| {
        let starts_value = |sign: char| sign.is_alphanumeric() || "\"'>".contains(sign);
        let line = line.trim_start();
        line.starts_with("print>>")
            || line.strip_prefix("print ").is_some_and(|rest| rest.starts_with(starts_value))
    };
    // A string of several lines may hold any words.
    let mut code = text.split("\"\"\"").step_by(2).flat_map(|part| part.split("'''").step_by(2));
    match text.lines().next().filter(|line| line.starts_with("#!")) {
        Some(line) if line.contains("python2") => true,
        Some(line) if line.contains("python3") => false,
        _ => {
            version == Version::Legacy
                && source.starting_order()[0].ending() == "py"
                && code.any(|part| part.lines().any(is_print_statement))
        }
    }
}

/// A language for one program, which is in no table.
fn unlisted(name: &str, row: Value) -> Arc<Language> {
    let mut table = Languages::built_in();
    change_language(&mut table, name, row);
    table.named(name).expect("just added").clone()
}

pub fn scripts() -> Arc<Language> {
    let (compile, run) = (["sh", "-c", BUILD], ["sh", "-c", RUN, "{folder}"]);
    let row = json!({ "extensions": ["sh"], "compile": compile, "run": run, "processes": true,
        "compile_time_limit": "60s", "readable": ["/etc/alternatives", "/etc/python3*"] });
    unlisted("script", row)
}

/// For a file with this ending: the tool that checks an input against it, or else how to get the tool. `None` if the ending is not a grammar's.
pub fn grammar_tool(ending: &str) -> Option<Result<Arc<Language>, &'static str>> {
    let on_path = |name: &str| {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&folders).map(|own| own.join(name)).find(|own| own.is_file())
    };
    let (row, cure) = match ending {
        "ctd" => {
            let native =
                on_path("checktestdata").map(|_| json!({ "run": "checktestdata {source}" }));
            let in_python = || {
                let interpreter = on_path("pyctd")?.with_file_name("python3");
                let start = "from checktestdata.pyctd import main; main()";
                let interpreter = if interpreter.exists() { interpreter } else { "python3".into() };
                let packages = "import site; print(*site.getsitepackages(), sep=chr(10))";
                Some(json!({ "run": [interpreter, "-B", "-c", start, "{source}"],
                    "locate": [interpreter, "-c", "import sys; print(sys.executable)"],
                    "packages": [interpreter, "-c", packages] }))
            };
            let cure = "it needs `checktestdata` or `pyctd` on the PATH; `pip install checktestdata` gives the second";
            (native.or_else(in_python), cure)
        }
        "viva" => {
            let row = on_path("viva.jar").and_then(|jar| jar.canonicalize().ok()).map(|jar| {
                let run = json!([
                    "java",
                    "-XX:+UseSerialGC",
                    "-XX:-UsePerfData",
                    "-Xmx1g",
                    "-jar",
                    jar,
                    "{source}",
                    "/dev/stdin"
                ]);
                json!({ "run": run, "readable": [jar, "/etc/java*", "/etc/crypto-policies"] })
            });
            (
                row,
                "it needs Java, and viva.jar in a folder on the PATH; problemtools has that file in support/viva",
            )
        }
        _ => return None,
    };
    let tool = row.map(|mut row| {
        row["extensions"] = json!([ending]);
        unlisted(ending, row)
    });
    Some(tool.ok_or(cure))
}
