//! Finds the public class of a Java source, after which the file must be named.

pub fn public_class(source: &str) -> Option<String> {
    let (mut depth, mut is_public) = (0, false);
    for window in tokens(source).windows(3) {
        match *window {
            ["{" | "(", ..] => depth += 1,
            ["}" | ")", ..] => depth -= 1,
            ["public", ..] if depth == 0 => is_public = true,
            _ => {}
        }
        if let [_, "class" | "interface" | "enum" | "record", name] = *window
            && is_public
            && depth == 0
        {
            return name.starts_with(is_word_character).then(|| name.to_owned());
        }
    }
    None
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
    fn finds_the_public_class() {
        for (source, public) in [
            ("public final class Sum {}", Some("Sum")),
            ("/* public class A */ // public class B\nclass C {}", None),
            ("class A { char c = '{'; String s = \"\\\"{\"; } public class B {}", Some("B")),
            ("package a.b; class A { public static class In {} }", None),
            ("public @Tag(A.class) record Real(int a) {}", Some("Real")),
        ] {
            assert_eq!(public_class(source).as_deref(), public, "{source}");
        }
    }
}
