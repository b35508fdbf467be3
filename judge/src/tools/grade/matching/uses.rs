//! A rough reading of two sources: whether one uses something that the other defines. It tells only
//! whose a file is, and never what is compiled.

use std::collections::HashSet;

use crate::file::identifiers;

pub fn uses(user: &str, other: &str) -> bool {
    let (own, said): (HashSet<&str>, HashSet<&str>) =
        (user.lines().filter_map(defined_by).collect(), identifiers(user).collect());
    other.lines().filter_map(defined_by).any(|name| said.contains(name) && !own.contains(name))
}

/// The name in `int add(int a, int b) {`, `int count = 0;` or `public class Adder {`.
fn defined_by(line: &str) -> Option<&str> {
    let (head, rest) = line.split_at(line.find(['(', '=', '[', ';', '{']).unwrap_or(line.len()));
    let is_kind = |word: &&str| ["class", "interface", "record", "enum", "type"].contains(word);
    if let Some(class) = identifiers(head).skip_while(|word| !is_kind(word)).nth(1) {
        return Some(class);
    }
    let is_declaration = ["extern ", "using ", "import ", "package ", "typedef "]
        .iter()
        .any(|start| line.starts_with(start));
    let is_prototype = rest.starts_with('(') && !rest.contains('{') && rest.trim().ends_with(';');
    let defines = line.starts_with(char::is_alphabetic) && !is_declaration && !is_prototype;
    identifiers(head).next_back().filter(|_| defines && !rest.is_empty())
}
