//! A rough reading of a source: whether it can start a program, and which other files it needs.

use std::collections::HashSet;

#[derive(Default)]
pub struct Outline {
    pub has_main: bool,
    /// The words on lines that import or include something, in lower case.
    imported: HashSet<String>,
    /// The functions, variables and classes that it defines at the start of a line.
    defined: HashSet<String>,
    words: HashSet<String>,
}

impl Outline {
    pub fn new(text: &str) -> Self {
        let mut outline = Self::default();
        for line in text.trim_start_matches('\u{feff}').lines() {
            let code = line.split("//").next().unwrap_or("").trim_end();
            let own = || words(code).map(str::to_owned);
            if is_import(code) {
                outline.imported.extend(own().map(|word| word.to_lowercase()));
            }
            let is_comment = code.trim_start().starts_with("* ")
                || (code.trim_start().starts_with("/*") && !code.contains("*/"));
            let mut heads = code.split('(').rev().skip(1);
            outline.has_main |= !is_comment && heads.any(names_main);
            outline.defined.extend(defined_by(code).map(str::to_owned));
            outline.words.extend(own());
        }
        outline
    }

    pub fn imports(&self, stem: &str) -> bool {
        words(stem).next().is_some()
            && words(stem).all(|word| self.imported.contains(&word.to_lowercase()))
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether it uses something that `other` defines and none of `program` does.
    pub fn uses(&self, other: &Self, program: &[&Self]) -> bool {
        let is_missing = |name: &String| !program.iter().any(|file| file.defined.contains(name));
        other.defined.iter().any(|name| self.words.contains(name) && is_missing(name))
    }
}

fn is_import(line: &str) -> bool {
    let line = line.trim_start().to_lowercase();
    let starts: &[&str] = match line.starts_with('#') {
        true => &["include", "define"],
        false => &["import", "from", "require", "require_relative", "mod", "uses"],
    };
    let first = words(&line).find(|word| *word != "pub");
    first.is_some_and(|word| starts.contains(&word))
        || ["require(", "} from "].iter().any(|words| line.contains(words))
}

/// Whether the text before a `(` is that of `main`, or of C#'s `Main` and not a constructor's.
fn names_main(head: &str) -> bool {
    let mut last = words(head).rev();
    matches!((last.next(), last.next()), (Some("main"), _) | (Some("Main"), Some("void" | "int")))
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// The name in `int add(int a, int b) {`, `int count = 0;` or `public class Adder {`.
fn defined_by(line: &str) -> Option<&str> {
    let is_declaration = ["extern ", "using ", "import ", "package ", "typedef "]
        .iter()
        .any(|start| line.starts_with(start));
    if !line.starts_with(char::is_alphabetic) || is_declaration {
        return None;
    }
    let (head, rest) = line.split_at(line.find(['(', '=', '[', ';', '{']).unwrap_or(line.len()));
    let is_kind = |word: &&str| ["class", "interface", "record", "enum"].contains(word);
    if let Some(class) = words(head).skip_while(|word| !is_kind(word)).nth(1) {
        return Some(class);
    }
    let is_prototype = rest.starts_with('(') && !rest.contains('{') && rest.ends_with(';');
    words(head).next_back().filter(|_| !rest.is_empty() && !is_prototype)
}
