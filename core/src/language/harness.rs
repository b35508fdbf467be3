//! The judge's own code that calls a submission which is no whole program. It lies in core/harness/.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use regex_automata::meta::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::failure::regex;
use super::{Author, Language, Source, add_flags};
use crate::units::MIB;

/// Code that is joined with a submission, to call it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Harness {
    /// Goes before the submission's text, or after its `package` line. `{function}` stands for the name.
    before: String,
    /// Goes after its text.
    after: String,
    /// Files to put beside it: each one's name and text.
    files: BTreeMap<String, String>,
    /// The one of them that starts the program.
    entry: Option<String>,
    /// The folder of its files, if submissions may share their start-up.
    #[serde(skip)]
    prelude: Option<PathBuf>,
}

/// The folder of a harness whose start-up many submissions may share.
const PRELUDE: &str = "judge_harness";

impl Harness {
    fn into_prelude(self) -> Self {
        let moved = |name: String| format!("{PRELUDE}/{name}");
        let files = self.files.into_iter().map(|(name, text)| (moved(name), text)).collect();
        Self { files, entry: self.entry.map(moved), prelude: Some(PRELUDE.into()), ..self }
    }
}

/// How unit tests are listed and run in one language.
pub struct TestKit {
    /// With the framework's libraries, and an allowance for its start.
    pub language: Arc<Language>,
    pub harness: Harness,
    /// Lists the tests. If they `run_apart`, it also runs them.
    pub tool: Source,
    /// The tests have a sandbox of their own. Otherwise they are compiled with the submission.
    pub run_apart: bool,
}

/// The first file starts it.
macro_rules! harness {
    ($first:literal $(, $rest:literal)*) => {
        Harness {
            files: [($first, include_str!(concat!("../../harness/", $first))) $(, ($rest, include_str!(concat!("../../harness/", $rest))))*]
                .map(|(name, text)| (name.to_owned(), text.to_owned()))
                .into(),
            entry: Some($first.to_owned()),
            ..Harness::default()
        }
    };
}

/// As Debian names them in /usr/share/java.
const JUNIT_JARS: &str =
    "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons
    junit-platform-engine junit-platform-launcher junit-vintage-engine junit4 hamcrest opentest4j
    apiguardian-api univocity-parsers";

static PACKAGE_LINE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[ \t]*package[ \t]+[\w.]+[ \t]*;?"));

impl Language {
    pub fn function_harness(&self) -> Option<Harness> {
        let built_in = || {
            match &*self.family {
            "python" | "pypy" => Some(harness!("judge_call.py")),
            "javascript" => Some(harness!("judge_call.cjs")),
            "java" => Some(Harness {
                before: ["util", "util.function", "util.stream", "math"].map(|own| format!("import java.{own}.*; ")).concat(),
                ..harness!("JudgeCall.java")
            }),
            "cpp" => Some(Harness {
                before: "#include <bits/stdc++.h>\n#include <judge_call.hpp>\nusing namespace std;\n#define main judge_unused_main\n#line 1\n".into(),
                after: "\n\n#undef main\nJUDGE_MAIN({function})\n".into(),
                entry: None,
                ..harness!("judge_call.hpp")
            }),
            _ => None,
        }
        };
        self.row.function.clone().or_else(built_in)
    }

    pub fn test_kit(self: &Arc<Self>) -> Option<TestKit> {
        let (language, harness, tool) = match &*self.family {
            "python" => (
                self.clone(),
                harness!("judge_serve.py", "judge_link.py").into_prelude(),
                harness!("judge_tests.py", "judge_script.py", "judge_guard.py", "judge_link.py")
                    .into_prelude(),
            ),
            "java" => (self.with_junit(), harness!("JudgeTests.java"), harness!("JudgeList.java")),
            _ => return None,
        };
        let (start, files, prelude) =
            (PathBuf::from(tool.entry?), tool.files.into_iter(), tool.prelude);
        let files = files.map(|(name, text)| (name.into(), text.into_bytes())).collect();
        let blank = Source::from_text(&start, &language, b"");
        let tool = Source { files, units: vec![start], prelude, author: Author::Setter, ..blank };
        Some(TestKit { language, harness, tool, run_apart: self.family == "python" })
    }

    fn with_junit(&self) -> Arc<Self> {
        let mut language = self.clone();
        let commands = &mut language.commands;
        let jars = JUNIT_JARS.split_whitespace().map(|name| format!("/usr/share/java/{name}.jar"));
        commands.include.extend(jars.filter(|jar| Path::new(jar).is_file()));
        // An error would quote a line of a secret test.
        let flag = ["-XDdiags.showSource=false".into()];
        commands.compile.iter_mut().for_each(|own| add_flags(own, &flag));
        commands.run.insert(1, "-ea".into());
        language.extra_time += Duration::from_secs(2);
        language.extra_memory += 64 * MIB;
        Arc::new(language)
    }
}

impl Source {
    pub fn in_harness(&self, harness: &Harness, function: &str) -> Self {
        let [before, after] =
            [&harness.before, &harness.after].map(|own| own.replace("{function}", function));
        let takes_package = !before.starts_with('#');
        let start =
            PACKAGE_LINE.find(self.text()).filter(|_| takes_package).map_or(0, |line| line.end());
        let (head, rest) = self.text().split_at(start);
        let mut joined = self.with_text([head, before.as_bytes(), rest, after.as_bytes()].concat());
        joined.prelude = harness.prelude.clone();
        if harness.prelude.is_some() {
            joined.files.retain(|name, _| !name.starts_with(PRELUDE) || *name == self.units[0]);
            joined.units.retain(|name| joined.files.contains_key(name));
            joined.data.retain(|_, name| joined.files.contains_key(name));
            joined.prelude.take_if(|own| self.units[0].starts_with(own));
        }
        for (name, text) in &harness.files {
            let is_unit =
                self.language.is_unit(name.as_ref()) && !joined.units.contains(&name.into());
            joined.units.extend(is_unit.then(|| name.into()));
            joined.files.insert(name.into(), text.clone().into_bytes());
        }
        joined.entry = harness.entry.as_ref().map(PathBuf::from).or(joined.entry);
        joined
    }
}
