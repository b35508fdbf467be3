//! Finds the one file that starts a program which is a folder, and refuses to guess between two.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_automata::meta::Regex;

use super::failure::regex;
use super::source::is_named_main;
use super::{Author, Language, Languages, Source};
use crate::error::{Result, refuse};

/// A comment or a string, which is passed over; or else, captured, what shows that a file can start.
static SIGN_OF_MAIN: LazyLock<Regex> = LazyLock::new(|| {
    let signs = r#"(?:^|\w)\s*\b[mM]ain\s*\(|^if +__name__ *==|^(?i:program) +\w+"#;
    let skipped = r#"//.*|/\*(?s:.)*?\*/|^ *# .*|'(?:\\.|[^'\\\n])'|"(?:\\.|[^"\\\n])*""#;
    regex(&format!("{skipped}|({signs})"))
});

/// A source file of the folder.
struct Candidate<'a> {
    name: &'a Path,
    text: &'a [u8],
    /// In C and C++ a file's name means nothing, as the linker finds `main`.
    is_linked: bool,
}

impl Source {
    /// `language` overrides the ending of the main file.
    pub fn read_program(
        folder: &Path,
        languages: &Languages,
        language: Option<&Arc<Language>>,
    ) -> Result<Self> {
        let source = Self::read(folder, languages, None, Author::Contestant)?;
        let by_ending = |name: &Path| languages.of_file(name).map(|language| &language.name);
        let mut candidates: Vec<Candidate> = (languages.sources_among(source.files.keys()))
            .filter_map(|name| {
                let is_linked = !languages.of_file(name)?.commands.headers.is_empty();
                Some(Candidate { name, text: &source.files[name], is_linked })
            })
            .collect();
        // A generator in another language may lie beside the program.
        narrow(&mut candidates, |file| by_ending(file.name) == language.map(|own| &own.name));
        let shown = folder.display();
        let main = match main_files(candidates)[..] {
            [only] => only.to_owned(),
            [] => refuse!(
                "{shown} has no main file; give one source a main function, or name the script that starts it like main.py"
            ),
            [one, other, ..] => refuse!(
                "{shown} has more than one main file, such as {} and {}; move all but one out of the folder",
                one.display(),
                other.display()
            ),
        };
        let language =
            language.map_or_else(|| languages.of_source(&main, &source.files[&main]), Ok)?.clone();
        let others = source.files.keys().filter(|name| **name != main);
        let others = others.filter(|name| by_ending(name) == by_ending(&main)).cloned();
        let units: Vec<PathBuf> = [main.clone()].into_iter().chain(others).collect();
        Ok(Self { language, units, ..source })
    }
}

fn main_files(mut files: Vec<Candidate<'_>>) -> Vec<&Path> {
    let is_alone = files.len() == 1;
    files.retain(|file| {
        file.defines_main() || (!file.is_linked && (is_alone || is_named_main(file.name)))
    });
    if files.iter().all(|file| file.is_linked) {
        // A library may keep a `main` for its own tests.
        narrow(&mut files, |file| is_named_main(file.name) || !file.is_conditional());
    } else {
        narrow(&mut files, |file| is_named_main(file.name));
        narrow(&mut files, |file| file.name.iter().count() == 1);
    }
    files.into_iter().map(|file| file.name).collect()
}

/// Keeps the files that pass, unless none does.
fn narrow(files: &mut Vec<Candidate>, passes: impl Fn(&Candidate) -> bool) {
    if files.iter().any(&passes) {
        files.retain(passes);
    }
}

impl Candidate<'_> {
    fn defines_main(&self) -> bool {
        SIGN_OF_MAIN.captures_iter(self.text).any(|found| found.get_group(1).is_some())
    }

    fn is_conditional(&self) -> bool {
        memchr::memmem::find(self.text, b"#if").is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_file_is_found_or_all_that_might_be() {
        let (c, guarded) = ("int main() {}", "if __name__ == '__main__': go()");
        let table: &[(&[(&str, &str)], &str)] = &[
            (&[("a.c", "int f();"), ("b.c", "signed\nmain (void) {}")], "b.c"),
            (&[("a.c", "// int main() {}\n/* main()\nmain() */ char *s = \"a main(\";")], ""),
            (&[("main.c", "int domain(int);")], ""),
            (&[("main.c", c), ("old.c", c)], "main.c old.c"),
            (&[("a.c", c), ("lib.c", "#ifdef TEST\nint main() {}\n#endif")], "a.c"),
            (&[("a.py", "")], "a.py"),
            (&[("a.py", ""), ("b.py", "# call main() here")], ""),
            (&[("a.py", ""), ("b.py", guarded)], "b.py"),
            (&[("a.py", guarded), ("b.py", guarded)], "a.py b.py"),
            (&[("__main__.py", ""), ("b.py", guarded), ("lib/main.py", "")], "__main__.py"),
            (&[("main.c", c), ("main.py", "")], "main.c main.py"),
            (&[("A.java", "void main(String[] a)"), ("B.java", "A.main(a);")], "A.java"),
            (&[("a.pas", "unit a;"), ("b.pas", "Program b;")], "b.pas"),
        ];
        for (files, expected) in table {
            let candidates = files.iter().map(|(name, text)| Candidate {
                name: Path::new(name),
                text: text.as_bytes(),
                is_linked: name.ends_with(".c"),
            });
            let found = main_files(candidates.collect());
            let names: Vec<_> = found.iter().map(|name| name.to_str().unwrap()).collect();
            assert_eq!(names.join(" "), *expected, "{files:?}");
        }
    }
}
