//! An output validator as `build` and `run` scripts beside its sources.
//!
//! DOMjudge compiles only one source of a validator that has no `build`, and takes its files out of
//! their folders. So each file gets a flat name of its own, and `build` makes the folders again.

use super::package::{Content, Package, with_usual_ending};
use crate::error::Result;
use crate::language::Source;

pub(super) const START: &str = "#!/bin/sh\nhere=$(dirname \"$0\")\n";

impl Package<'_> {
    /// `run` gets the words that start each of the programs, which are given by their roles.
    pub(super) fn add_scripted<const COUNT: usize>(
        &mut self,
        programs: [(&str, &Source); COUNT],
        run: impl FnOnce([String; COUNT]) -> String,
    ) -> Result<()> {
        let mut build = format!("{START}set -e\ncd \"$here\"\n");
        let mut starts = [const { String::new() }; COUNT];
        for ((role, source), start) in programs.into_iter().zip(&mut starts) {
            *start = self.add_part(role, source, &mut build)?;
        }
        for (name, text) in [("build", build), ("run", format!("{START}{}", run(starts)))] {
            self.files.insert(format!("{}/{name}", self.validator_folder()), Content::Script(text));
        }
        Ok(())
    }

    pub(super) fn can_script(source: &Source) -> bool {
        ["python", "pypy", "c", "cpp"].contains(&&*source.language.name)
    }

    fn add_part(&mut self, role: &str, source: &Source, build: &mut String) -> Result<String> {
        for (name, text) in &source.files {
            let place = format!("{role}/{}", with_usual_ending(name).display());
            let is_plain = |sign: char| sign.is_ascii_alphanumeric() || "_.".contains(sign);
            let mut flat = place.replace(|sign| !is_plain(sign), "-");
            while self.files.contains_key(&format!("{}/{flat}", self.validator_folder())) {
                flat.insert(0, 'x');
            }
            self.add(format!("{}/{flat}", self.validator_folder()), &text[..]);
            let (folder, _) = place.rsplit_once('/').expect("it has the role's");
            let [folder, place] = [folder, &place].map(shell_words::quote);
            *build += &format!("mkdir -p {folder} && cp {flat} {place}\n");
        }
        let (compiler, libraries) = match &*source.language.name {
            "python" | "pypy" => {
                let own = with_usual_ending(&source.units[0]).display().to_string();
                let is_adapted =
                    source.files.contains_key(std::path::Path::new(self.python_start()));
                let start = if is_adapted { self.python_start() } else { &own };
                return Ok(format!("python3 \"$here/{role}/\"{}", shell_words::quote(start)));
            }
            "c" => ("gcc -std=gnu17", " -lm"),
            "cpp" => ("g++ -std=gnu++2a", ""),
            other => return self.lack(&format!("the {role} of a log in {other}")),
        };
        let units = source.units.iter().map(|name| format!("{role}/{}", name.display()));
        let units = shell_words::join(units);
        *build +=
            &format!("{compiler} -O2 -idirafter {role} -o {role}/program {units}{libraries}\n");
        Ok(format!("\"$here/{role}/program\""))
    }
}
