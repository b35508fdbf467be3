//! Finds what a Java source must be called, and which class starts it.

#[derive(Debug, Default, PartialEq)]
pub struct ClassNames {
    pub public: Option<String>,
    /// With its package, as the launcher wants it.
    pub main: Option<String>,
}

pub fn class_names(source: &str) -> ClassNames {
    let tokens = tokens(source);
    let mut names = ClassNames::default();
    let mut package = String::new();
    // For each open brace, the type that it opened.
    let mut open: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", ..] if index == 0 => {
                package = tokens[1..]
                    .iter()
                    .copied()
                    .take_while(|token| *token != ";")
                    .collect::<String>()
                    + ".";
            }
            ["public", ..] if open.is_empty() => is_public = true,
            ["class" | "interface" | "enum" | "record", name, ..]
                if name.starts_with(is_word_character)
                    && (index == 0 || tokens[index - 1] != ".") =>
            {
                declared = Some(name);
                if open.is_empty() && std::mem::take(&mut is_public) {
                    names.public.get_or_insert_with(|| name.to_owned());
                }
            }
            ["{", ..] => open.push(declared.take()),
            ["}", ..] => _ = open.pop(),
            ["void", "main", "(", parameter, ..] => {
                let Some(types) = open.iter().copied().collect::<Option<Vec<&str>>>() else {
                    continue;
                };
                let takes_arguments = matches!(parameter, "String" | "final" | "java");
                let is_preferred = takes_arguments
                    && types.len() == 1
                    && names.public.as_deref() == Some(types[0]);
                let may_start = !types.is_empty() && (takes_arguments || parameter == ")");
                if is_preferred || (may_start && names.main.is_none()) {
                    names.main = Some(format!("{package}{}", types.join("$")));
                }
            }
            _ => {}
        }
    }
    names
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// Words and single signs, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((opening, closing)) =
            skipped.into_iter().find(|(opening, _)| rest.starts_with(opening))
        {
            rest = after(&rest[opening.len()..], closing, !opening.starts_with('/'));
            continue;
        }
        let word_length =
            rest.find(|character| !is_word_character(character)).unwrap_or(rest.len());
        let (token, remainder) = rest.split_at(word_length.max(first.len_utf8()));
        if !first.is_whitespace() {
            tokens.push(token);
        }
        rest = remainder;
    }
    tokens
}

fn after<'a>(text: &'a str, closing: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.chars();
    loop {
        if let Some(rest) = characters.as_str().strip_prefix(closing) {
            return rest;
        }
        match characters.next() {
            None => return "",
            Some('\\') if has_escapes => _ = characters.next(),
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_public_class_and_the_one_with_main() {
        let main = "public static void main(String[] args) {}";
        for (source, public, starts) in [
            (format!("public final class Sum {{ {main} }}"), Some("Sum"), "Sum"),
            (format!("/* public class A */ // public class B\nclass C {{ {main} }}"), None, "C"),
            (
                format!(
                    "class A {{ char c = '{{'; String s = \"\\\"{{\"; }} public class B {{ {main} }}"
                ),
                Some("B"),
                "B",
            ),
            (
                format!("package a.b; public class A {{ public static class In {{ }} {main} }}"),
                Some("A"),
                "a.b.A",
            ),
            (
                format!("class Test {{ {main} }} public class Real {{ {main} }}"),
                Some("Real"),
                "Real",
            ),
            (format!("public class A {{ static class B {{ {main} }} }}"), Some("A"), "A$B"),
        ] {
            let expected =
                ClassNames { public: public.map(String::from), main: Some(starts.into()) };
            assert_eq!(class_names(&source), expected, "{source}");
        }
    }
}
