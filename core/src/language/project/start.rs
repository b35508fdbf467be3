//! Finds the file that starts a program of several, or else all that might.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_automata::meta::Regex;

use crate::file::{PathText, identifiers};
use crate::language::Language;
use crate::language::failure::regex;
use crate::language::source::is_named_main;

/// A comment or a string, which is passed over.
const SKIPPED: &str = r#"//.*|/\*(?s:.)*?\*/|^ *# .*|"""(?s:.)*?"""|'''(?s:.)*?'''|'(?:\\.|[^'\\\n])'|"(?:\\.|[^"\\\n])*""#;

static SIGN_OF_MAIN: LazyLock<Regex> = LazyLock::new(|| {
    let function = r"(?:^|\w)\s*\bmain\s*\(|(?:void|int|Task|>)\s+Main\s*\(";
    regex(&format!(r"{SKIPPED}|({function}|^if +__name__ *==|^(?i:program) +\w+)"))
});
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"import|from|require|require_relative|source|(?:pub )?mod|(?i:uses)|# *include";
    regex(&format!(r#"{SKIPPED}|(^[ \t]*(?:{start})\b.*|\brequire\(.*|\}} from .*)"#))
});
static PRINTS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(print|puts|echo|stdout|console\.log|Console\.Write|(?i:writeln))"));

/// How strongly a file's path, or the user, says that it is the program wanted.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Claim {
    None,
    Likely,
    /// By its own name. Nothing else tells two such files apart.
    Named,
}

/// One source of a project.
pub struct Candidate<'a> {
    pub name: &'a Path,
    pub language: &'a Language,
    pub claim: Claim,
    text: &'a [u8],
    /// The words on its lines that import something, in lower case.
    imported: OnceCell<HashSet<String>>,
}

pub struct Starts {
    pub places: Vec<usize>,
    /// Otherwise they are only the likeliest of files that cannot.
    pub can_start: bool,
}

pub fn starts(files: &[Candidate]) -> Starts {
    let mut places: Vec<usize> = (0..files.len()).collect();
    // Keeps the files that pass, unless none does.
    let mut narrow = |passes: &dyn Fn(&Candidate) -> bool| {
        let passing: Vec<usize> = places.iter().copied().filter(|at| passes(&files[*at])).collect();
        !passing.is_empty() && {
            places = passing;
            true
        }
    };
    // A shell script beside another program only builds or tries that.
    narrow(&|file| !file.language.is_shell());
    narrow(&|file| !file.is_aside());
    let can_start = narrow(&|file| file.can_start(files));
    narrow(&|file| file.claim >= Claim::Likely);
    // A library may keep a `main` for its own tests.
    narrow(&|file| !file.has_conditional_main());
    if !narrow(&|file| file.claim == Claim::Named) {
        // To a linker, the name and place of a file mean nothing.
        let stays = |file: &Candidate| can_start && file.is_a_program();
        if !narrow(&|file| is_named_main(file.name) || stays(file)) {
            narrow(&|file| file.defines_main() || PRINTS.is_match(file.text));
        }
        let depth = |file: &Candidate| file.name.iter().count();
        let least = places.iter().map(|at| depth(&files[*at])).min();
        places.retain(|at| Some(depth(&files[*at])) == least || stays(&files[*at]));
    }
    Starts { places, can_start }
}

impl<'a> Candidate<'a> {
    pub fn new(name: &'a Path, text: &'a [u8], language: &'a Language) -> Self {
        Self { name, text, language, claim: Claim::None, imported: OnceCell::new() }
    }

    /// Whether it has a `main` that cannot be compiled with another. Classes may each have one.
    pub fn is_a_program(&self) -> bool {
        let has_classes = self.language.commands.run.iter().any(|word| word.contains("{class}"));
        self.language.compiles_all_units()
            && !has_classes
            && self.defines_main()
            && !self.has_conditional_main()
    }

    /// Whether it imports or includes `other`, by its name or, as with packages, by its folder's.
    pub fn names(&self, other: &Candidate) -> bool {
        let is_package = ["__init__", "mod", "index"].contains(&&*other.stem());
        let package = other.name.parent().and_then(Path::file_name).filter(|_| is_package);
        let name = package.map_or(other.stem(), |name| name.to_string_lossy().into_owned());
        let imported = self.imported.get_or_init(|| {
            let lines = IMPORT.captures_iter(self.text).filter_map(|found| found.get_group(1));
            lines.flat_map(|line| words(&String::from_utf8_lossy(&self.text[line]))).collect()
        });
        self.name != other.name && words(&name).iter().all(|word| imported.contains(word))
    }

    fn can_start(&self, all: &[Candidate]) -> bool {
        let imports_it = |other: &Candidate| {
            other.language.name == self.language.name && !other.is_aside() && other.names(self)
        };
        match &*self.language.family {
            // Statements at the top level need no `Main`.
            "csharp" | "mono" if self.stem() == "Program" => true,
            _ if self.language.compiles_all_units() => self.defines_main(),
            _ => is_named_main(self.name) || !all.iter().any(imports_it),
        }
    }

    /// A unit test, or a script that builds or sets up the project.
    fn is_aside(&self) -> bool {
        let stem = self.stem();
        let is_test = |word: &str| ["test", "tests"].contains(&&*word.to_lowercase());
        let folders = self.name.parent().into_iter().flatten();
        ["__init__", "setup", "conftest"].contains(&&*stem)
            || [".config", "Test", "Tests"].iter().any(|end| stem.ends_with(end))
            || stem.split(['_', '-', '.', ' ']).any(is_test)
            || folders.filter_map(|folder| folder.to_str()).any(is_test)
    }

    fn stem(&self) -> String {
        self.name.stem().into_owned()
    }

    fn main_at(&self) -> Option<usize> {
        Some(SIGN_OF_MAIN.captures_iter(self.text).find_map(|found| found.get_group(1))?.start)
    }

    fn defines_main(&self) -> bool {
        self.main_at().is_some()
    }

    fn has_conditional_main(&self) -> bool {
        self.main_at().is_some_and(|at| {
            let count = |word| memchr::memmem::find_iter(&self.text[..at], word).count();
            count("#if") > count("#endif")
        })
    }
}

fn words(text: &str) -> Vec<String> {
    identifiers(text).map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    #[test]
    fn the_main_file_is_found_or_all_that_might_be() {
        let (c, guarded) = ("int main() {}", "if __name__ == '__main__': go()");
        let table: &[(&[(&str, &str)], &str)] = &[
            (&[("a.c", "int f();"), ("b.c", "signed\nmain (void) {}")], "b.c"),
            (&[("a.c", "// int main() {}\n/* main()\nmain() */ char *s = \"a main(\";")], ""),
            (&[("main.c", "int domain(int);")], ""),
            (&[("main.c", c), ("old.c", c)], "main.c old.c"),
            (&[("a.c", c), ("lib.c", "#ifdef TEST\nint main() {}\n#endif")], "a.c"),
            (&[("a.c", c), ("b.c", "#if A\n#endif\nint main() {}")], "a.c b.c"),
            (&[("a.c", c), ("tests/b.c", c), ("run.sh", "")], "a.c"),
            (&[("a.py", "")], "a.py"),
            (&[("a.py", ""), ("b.py", "# call main() here")], "a.py b.py"),
            (&[("a.py", ""), ("b.py", guarded)], "b.py"),
            (&[("a.py", "print(1)"), ("b.py", guarded)], "a.py b.py"),
            (&[("a.py", "import b"), ("b.py", "\"\"\"Taken\nfrom a book\"\"\"\nprint()")], "a.py"),
            (&[("__main__.py", ""), ("b.py", guarded), ("lib/main.py", "")], "__main__.py"),
            (&[("main.c", c), ("main.py", "")], "main.c main.py"),
            (&[("A.java", "void main(String[] a)"), ("B.java", "A.main(a);")], "A.java"),
            (&[("A.java", "void main()"), ("Main.java", "void main()")], "Main.java"),
            (&[("Adder.cs", "new Main();"), ("Program.cs", "Console.Write(1);")], "Program.cs"),
            (&[("a.pas", "unit a;"), ("b.pas", "Program b;")], "b.pas"),
        ];
        let languages = Languages::built_in();
        for (files, expected) in table {
            let candidates = Vec::from_iter(files.iter().map(|(name, text)| {
                let name = Path::new(name);
                Candidate::new(name, text.as_bytes(), languages.of_file(name).unwrap())
            }));
            let Starts { places, can_start } = starts(&candidates);
            let names: Vec<_> =
                places.iter().filter(|_| can_start).map(|at| files[*at].0).collect();
            assert_eq!(names.join(" "), *expected, "{files:?}");
        }
    }
}
