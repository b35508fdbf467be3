//! The small faults that can be made in a source. A wrong guess at the grammar costs one compile,
//! as a mutant that does not compile is left out.

use std::ops::Range;

use super::lexer::{Dialect, Kind, Token, tokens};
use crate::file::count_of;

/// No list of type arguments is longer, in tokens.
const LONGEST_TYPE: usize = 200;

pub struct Fault {
    pub span: Range<usize>,
    /// From 1.
    pub line: usize,
    pub replacement: String,
}

impl Fault {
    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        let (before, after) = (&text[..self.span.start], &text[self.span.end..]);
        let new = self.replacement.as_bytes();
        // `a+-b` must not become `a--b`.
        let gap = |left: &[u8], right: &[u8]| match (left.last(), right.first()) {
            (Some(b'+'), Some(b'+')) | (Some(b'-'), Some(b'-')) => &b" "[..],
            _ => b"",
        };
        [before, gap(before, new), new, gap(new, after), after].concat()
    }
}

/// In the order of the source.
pub fn faults(text: &[u8], dialect: Dialect) -> Vec<Fault> {
    let code = Code { text, dialect, tokens: tokens(text, dialect) };
    let mut faults = Vec::new();
    let (mut index, mut type_end, mut line, mut counted_to) = (0, 0, 1, 0);
    while let Some(Token { kind, span }) = code.tokens.get(index) {
        if let Some(end) = code.attribute_end(index) {
            index = end;
            continue;
        }
        if index >= type_end {
            type_end = code.type_arguments_end(index).unwrap_or(0);
        }
        line += count_of(&text[counted_to..span.start], b"\n");
        counted_to = span.start;
        let replacements = match kind {
            Kind::Number => code.neighbours(index),
            _ if index < type_end => Vec::new(),
            _ => code.opposite(index).map(str::to_owned).into_iter().collect(),
        };
        let fault = |replacement| Fault { span: span.clone(), line, replacement };
        faults.extend(replacements.into_iter().map(fault));
        index += 1;
    }
    faults
}

struct Code<'a> {
    text: &'a [u8],
    dialect: Dialect,
    tokens: Vec<Token>,
}

impl Code<'_> {
    fn at(&self, index: usize) -> &str {
        let token = self.tokens.get(index);
        token.and_then(|token| str::from_utf8(&self.text[token.span.clone()]).ok()).unwrap_or("")
    }

    fn before(&self, index: usize) -> &str {
        self.at(index.wrapping_sub(1))
    }

    fn kind(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    /// In Rust, whether a value ends here, so that `-`, `&&` and `||` next are binary.
    fn ends_value(&self, index: usize) -> bool {
        let leads =
            ["return", "in", "if", "while", "match", "move", "break", "else", "mut", "let", "for"];
        match self.kind(index) {
            Some(Kind::Symbol) => matches!(self.at(index), ")" | "]" | "?" | "}"),
            kind => kind.is_some() && !leads.contains(&self.at(index)),
        }
    }

    fn opposite(&self, index: usize) -> Option<&'static str> {
        let (is_rust, previous) = (self.dialect == Dialect::Rust, self.before(index));
        let is_prefix = is_rust && !self.ends_value(index.wrapping_sub(1));
        let has_words = matches!(self.dialect, Dialect::Python | Dialect::Cpp);
        Some(match self.at(index) {
            _ if previous == "operator" && self.dialect == Dialect::Cpp => return None,
            "<" => "<=",
            "<=" => "<",
            ">" => ">=",
            ">=" => ">",
            "==" => "!=",
            "!=" => "==",
            "+" => "-",
            "-" if is_prefix => "",
            "-" => "+",
            "+=" => "-=",
            "-=" => "+=",
            "&&" if !is_prefix && !self.is_reference(index) => "||",
            "||" if !is_prefix => "&&",
            "and" if has_words => "or",
            "or" if has_words => "and",
            // How Rust's loops say `<` and `<=`.
            ".." if is_rust
                && !matches!(self.at(index + 1), "]" | ")" | "}" | "," | "{" | ";")
                && !(is_prefix && previous != "[") =>
            {
                "..="
            }
            "..=" => "..",
            _ => return None,
        })
    }

    /// C++'s `auto&& x` and the like.
    fn is_reference(&self, index: usize) -> bool {
        self.dialect == Dialect::Cpp
            && (matches!(
                self.before(index),
                "auto" | "int" | "long" | "char" | "string" | ">" | ">>"
            ) || matches!(self.at(index + 1), "..." | ")" | ",")
                || matches!(self.at(index + 2), "=" | ":") && self.before(index) == "const")
    }

    /// An integer's two neighbours, in its own base and with its own suffix.
    fn neighbours(&self, index: usize) -> Vec<String> {
        let literal = self.at(index);
        let (prefix, radix) = match literal.to_ascii_lowercase().as_bytes() {
            [b'0', b'x', ..] => (2, 16),
            [b'0', b'o', ..] => (2, 8),
            [b'0', b'b', ..] => (2, 2),
            [b'0', b'0'..=b'9', ..] if self.dialect.is_like_c() => (1, 8),
            _ => (0, 10),
        };
        let (prefix, rest) = literal.split_at(prefix);
        let is_digit = |letter: char| letter.is_digit(radix) || matches!(letter, '_' | '\'');
        let (digits, suffix) =
            rest.split_at(rest.find(|letter| !is_digit(letter)).unwrap_or(rest.len()));
        let is_integer =
            suffix.is_empty() || suffix.starts_with(['u', 'U', 'l', 'L', 'i', 'z', 'Z']);
        let value = u128::from_str_radix(&digits.replace(['_', '\''], ""), radix).ok();
        let is_rust = self.dialect == Dialect::Rust;
        // Not a float, nor a field of a tuple.
        let Some(value) = value.filter(|_| is_integer && self.before(index) != ".") else {
            return Vec::new();
        };
        let written = |value: u128| match radix {
            16 => format!("{prefix}{value:x}{suffix}"),
            8 => format!("{prefix}{value:o}{suffix}"),
            2 => format!("{prefix}{value:b}{suffix}"),
            _ => format!("{value}{suffix}"),
        };
        let is_index = self.before(index) == "[" && self.ends_value(index.wrapping_sub(2));
        let may_be_negative = !(is_rust && (is_index || suffix.starts_with('u')));
        let below = value.checked_sub(1).map(written);
        let below = below.or_else(|| may_be_negative.then(|| format!("-{}", written(1))));
        value.checked_add(1).map(written).into_iter().chain(below).collect()
    }

    /// Past a Rust attribute, and past the item too if that exists only in tests.
    fn attribute_end(&self, index: usize) -> Option<usize> {
        if self.dialect != Dialect::Rust || self.at(index) != "#" {
            return None;
        }
        let open = index + 1 + usize::from(self.at(index + 1) == "!");
        let end = (self.at(open) == "[").then(|| self.group_end(open))?;
        let words: String = (open..end).map(|index| self.at(index)).collect();
        if !matches!(words.as_str(), "[test]" | "[cfg(test)]") {
            return Some(end);
        }
        let body = (end..self.tokens.len()).find(|&index| matches!(self.at(index), "{" | ";"));
        Some(body.map_or(end, |body| self.group_end(body)))
    }

    /// Past the bracket that closes the one at `open`.
    fn group_end(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |&index: &usize| {
            match self.at(index) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            depth <= 0
        };
        (open..self.tokens.len()).find(closes).map_or(self.tokens.len(), |close| close + 1)
    }

    /// If this `<` opens generics or a template: past its `>`. It does if only what can stand in a
    /// type comes before that.
    fn type_arguments_end(&self, open: usize) -> Option<usize> {
        let is_rust = self.dialect == Dialect::Rust;
        if self.at(open) != "<" || !(is_rust || self.dialect == Dialect::Cpp) {
            return None;
        }
        let previous = open.checked_sub(1)?;
        let follows_name = self.kind(previous) == Some(Kind::Word);
        let span = &self.tokens[open].span;
        let is_spaced = self.text[span.start - 1] == b' ' && self.text.get(span.end) == Some(&b' ');
        let may_open = follows_name || (is_rust && !self.ends_value(previous));
        if !may_open || (is_spaced && self.at(previous) != "template") {
            return None;
        }
        let (mut angles, mut brackets) = (0, 0);
        for index in open..self.tokens.len().min(open + LONGEST_TYPE) {
            match self.at(index) {
                "<" => angles += 1,
                ">" | ">=" => angles -= 1,
                ">>" | ">>=" => angles -= 2,
                "(" | "[" => brackets += 1,
                ")" | "]" => brackets -= 1,
                "::" | "," | "*" | "**" | "&" | "..." | "=" | "+" | "-" => {}
                ":" | "->" | "?" if is_rust => {}
                ";" if is_rust && brackets > 0 => {}
                "and" | "or" => return None,
                _ if matches!(self.kind(index), Some(Kind::Word | Kind::Number)) => {}
                _ => return None,
            }
            if angles < 0 || brackets < 0 {
                return None;
            }
            if angles == 0 {
                // In `f(a<b, c>0)`, no type could be followed by a number.
                let is_comparison = self.kind(index + 1) == Some(Kind::Number)
                    || (self.at(index) == ">=" && !is_rust);
                return (brackets == 0 && !is_comparison).then_some(index + 1);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Dialect::{C, Cpp, Python, Rust};
    use super::*;

    /// Each source, and its faults as `original→replacement`.
    #[track_caller]
    fn assert_faults(table: &[(Dialect, &str, &str)]) {
        for &(dialect, source, expected) in table {
            for source in [source.to_owned(), source.replace('\n', "\r\n")] {
                let shown = |fault: &Fault| {
                    format!("{}→{}", &source[fault.span.clone()], fault.replacement)
                };
                let found: Vec<String> =
                    faults(source.as_bytes(), dialect).iter().map(shown).collect();
                assert_eq!(found.join(" "), expected, "{source}");
            }
        }
    }

    #[test]
    fn comments_and_strings_hide_nothing_and_give_nothing() {
        let sources = [
            (C, "/* a < 1 /* */"),
            (C, "// a < 1 \\\n b < 1\n"),
            (C, r#"f("a \" < 1 // \\", '"', '\'', '<', L"1")"#),
            (C, "f(\"a \\\n < 1\")"),
            (C, "#include <a-1.h>\n  # if A > 1 \\\n && B\n#error don't\n#endif /* <\n 1 */\n"),
            (Cpp, "R\"x(a )\" < 1 \n\\)x\" u8R\"(\")\""),
            (Rust, "/* a /* < */ 1 */ // 1 \\\n"),
            (Rust, "r#\"a \" < 1\"# br\"\\\" \"a\n< 1\" r#type"),
            (Rust, "f::<'a>('<', '\\'', b'\"', 'é', '1', &'static x); 'outer: loop"),
            (Rust, "#![a = 1] #[repr(align(8))] #[cfg(test)] mod tests { fn f() { 1 + 1 } }"),
            (Python, "'''a ' < 1\n''' \"\"\"\"1\\\"\"\"\" '' r'\\' < 1' # 1 < 2\n"),
            (Python, r#"f"{a["<"] + 1:'>{b + 1}} {{ 1" rf'\{a}1' F"{x!r:#x}" f"{f'{1}'}""#),
        ];
        for (dialect, source) in sources {
            assert_faults(&[(dialect, &format!("{source} x == y"), "==→!=")]);
        }
    }

    #[test]
    fn operators_change_only_where_they_are_operators() {
        assert_faults(&[
            (C, "a<b||c>=d&&e!=f; g+=h-i", "<→<= ||→&& >=→> &&→|| !=→== +=→-= -→+"),
            (C, "p->q++ << --r >> s; t <<= u", ""),
            (C, "#define LESS(a, b) a < b", "<→<="),
            (
                Cpp,
                "template <class T> map<T, vector<pair<int, T*>>> f(auto&& a, vector<T>&& b);",
                "",
            ),
            (Cpp, "bool operator<(P p); function<int(int)> f; a <=> b; static_cast<T>(x)", ""),
            (Cpp, "if (a<b && c>d) f(i<n, j>k0); x = i<n>>s", "<→<= &&→|| >→>= <→<="),
            (
                Cpp,
                "f(a < b, c > d); a<b or c>d; (a<b)+(c>d)",
                "<→<= >→>= <→<= or→and >→>= <→<= +→- >→>=",
            ),
            (Cpp, "array<int, 3> a; f(a<b, c>1)", "3→4 3→2 <→<= >→>= 1→2 1→0"),
            (
                Rust,
                "fn f<T: A + B>(a: &&T) -> Vec<Box<dyn Fn(T) -> [T; N]>> { <T>::g(|| x, move || y) }",
                "",
            ),
            (Rust, "match a { _ => b.parse::<u8>() }; let v: Vec<_>= w", ""),
            (Rust, "if a<b { -c - d } else { e? || f }", "<→<= -→ -→+ ||→&&"),
            (
                Rust,
                "for i in a..b { v[i..]; v[..j]; v[..]; S { ..s }; a..=b }",
                "..→..= ..→..= ..=→..",
            ),
            (Python, "def f(a) -> int: return a // b ** c < d and -e", "<→<= and→or -→+"),
        ]);
    }

    #[test]
    fn integers_move_by_one_and_keep_their_form() {
        assert_faults(&[
            (
                C,
                "0 10ULL 0x1F 017",
                "0→1 0→-1 10ULL→11ULL 10ULL→9ULL 0x1F→0x20 0x1F→0x1e 017→020 017→016",
            ),
            (C, "1.5 1e-9 .5f 2. 1E+5L 0x1p-3 1.e-3 x1", ""),
            (Cpp, "1'000 == 'a'", "1'000→1001 1'000→999 ==→!="),
            (Rust, "t.0 t.0.1 1.0 2f64 1e-3 v[0]", "0→1"),
            (Rust, "0usize+0b1_0 7.max(x)", "0usize→1usize +→- 0b1_0→0b11 0b1_0→0b1 7→8 7→6"),
            (Rust, "1..3", "1→2 1→0 ..→..= 3→4 3→2"),
            (Python, "0xe+a 2j 0o7", "0xe→0xf 0xe→0xd +→- 0o7→0o10 0o7→0o6"),
        ]);
    }

    #[test]
    fn a_new_sign_does_not_join_its_neighbour() {
        let source = b"a+-b\n-0";
        let mutant = |fault: &Fault| (fault.line, String::from_utf8(fault.apply(source)).unwrap());
        let mutants: Vec<_> = faults(source, C).iter().map(mutant).collect();
        let expected = [
            (1, "a- -b\n-0"),
            (1, "a+ +b\n-0"),
            (2, "a+-b\n+0"),
            (2, "a+-b\n-1"),
            (2, "a+-b\n- -1"),
        ];
        assert_eq!(mutants, expected.map(|(line, text)| (line, text.to_owned())));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Config::default() })]
        #[test]
        fn any_text_gives_faults_that_change_it(text in r##"[-+<>=&|!.:;/*#'"\\(){}\[\] \r\nrfRxe01é]{0,30}"##) {
            for dialect in [C, Cpp, Rust, Python] {
                for fault in faults(text.as_bytes(), dialect) {
                    prop_assert_ne!(fault.apply(text.as_bytes()), text.as_bytes());
                }
            }
        }
    }
}
