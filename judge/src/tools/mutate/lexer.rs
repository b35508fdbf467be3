//! Splits Rust, C, C++ or Python into tokens, well enough to tell code from comments and strings.

use std::ops::Range;

use crate::language::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    C,
    Cpp,
    Rust,
    Python,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A name, a keyword or a lifetime.
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Symbol,
}

#[derive(Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// Longest first, so that the first match is the right one.
const SYMBOLS: [&str; 24] = [
    "<<=", ">>=", "<=>", "..=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--",
    "+=", "-=", "*=", "->", "=>", "::", "..", "**", "//",
];

/// Python allows no deeper nesting of f-strings, and the stack must hold.
const MAX_NESTING: usize = 200;

impl Dialect {
    /// By the endings, so that a row such as `cpp17` in problems.toml counts too.
    pub fn of(language: &Language) -> Option<Self> {
        language.extensions.iter().find_map(|ending| match ending.as_str() {
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
            "rs" => Some(Self::Rust),
            "py" | "py3" | "pypy" => Some(Self::Python),
            _ => None,
        })
    }

    pub fn is_like_c(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }
}

/// Leaves out comments, and every preprocessor line but `#define`.
pub fn tokens(text: &[u8], dialect: Dialect) -> Vec<Token> {
    let mut lexer = Lexer { text, dialect, at: 0 };
    let (mut tokens, mut is_line_start, mut is_directive) = (Vec::new(), true, false);
    while let Some(&byte) = text.get(lexer.at) {
        let start = lexer.at;
        if byte == b'\n' {
            (is_line_start, is_directive) = (true, false);
        } else if byte == b'#' && is_line_start && dialect.is_like_c() {
            is_directive = !text[start + 1..].trim_ascii_start().starts_with(b"define");
        }
        if let Some(kind) = lexer.token(0) {
            is_line_start = false;
            tokens.extend((!is_directive).then_some(Token { kind, span: start..lexer.at }));
        }
    }
    tokens
}

struct Lexer<'a> {
    text: &'a [u8],
    dialect: Dialect,
    at: usize,
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl Lexer<'_> {
    fn peek(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    fn advance(&mut self, bytes: usize) {
        self.at = self.text.len().min(self.at + bytes);
    }

    fn eat(&mut self, start: impl AsRef<[u8]>) -> bool {
        let is_there = self.text[self.at..].starts_with(start.as_ref());
        self.advance(if is_there { start.as_ref().len() } else { 0 });
        is_there
    }

    fn eat_while(&mut self, holds: impl Fn(u8) -> bool) -> usize {
        let length = self.text[self.at..].iter().take_while(|&&byte| holds(byte)).count();
        self.at += length;
        length
    }

    fn eat_through(&mut self, end: &[u8]) {
        let found = memchr::memmem::find(&self.text[self.at..], end);
        self.advance(found.map_or(self.text.len(), |found| found + end.len()));
    }

    fn eat_continuation(&mut self) -> bool {
        self.eat("\\\n") || self.eat("\\\r\n")
    }

    /// Moves on by at least a byte. `None` is white space or a comment.
    fn token(&mut self, nesting: usize) -> Option<Kind> {
        let (start, first) = (self.at, self.peek(0));
        if self.eat_continuation() || self.comment() {
            return None;
        }
        Some(match first {
            _ if first.is_ascii_whitespace() => {
                self.advance(1);
                return None;
            }
            b'0'..=b'9' => self.number(),
            b'.' if self.peek(1).is_ascii_digit() && self.dialect != Dialect::Rust => self.number(),
            b'\'' if self.is_lifetime() => {
                self.advance(1);
                self.eat_while(is_letter);
                Kind::Word
            }
            b'"' | b'\'' => self.quoted(false, nesting),
            _ if is_letter(first) => {
                self.eat_while(is_letter);
                self.prefixed(&self.text[start..self.at], nesting).unwrap_or(Kind::Word)
            }
            _ => {
                // Elsewhere `--x` is two signs.
                let has_steps = self.dialect.is_like_c();
                let mut symbols = SYMBOLS
                    .into_iter()
                    .filter(|symbol| has_steps || !matches!(*symbol, "++" | "--"));
                if !symbols.any(|symbol| self.eat(symbol)) {
                    self.advance(1);
                }
                Kind::Symbol
            }
        })
    }

    fn comment(&mut self) -> bool {
        let is_python = self.dialect == Dialect::Python;
        if self.eat(if is_python { "#" } else { "//" }) {
            while !self.is_done() && self.peek(0) != b'\n' {
                if !(self.dialect.is_like_c() && self.eat_continuation()) {
                    self.advance(1);
                }
            }
            return true;
        }
        if is_python || !self.eat("/*") {
            return false;
        }
        let mut depth = 1;
        while depth > 0 && !self.is_done() {
            if self.eat("*/") {
                depth -= 1;
            } else if self.dialect == Dialect::Rust && self.eat("/*") {
                depth += 1;
            } else {
                self.advance(1);
            }
        }
        true
    }

    /// `'a` is a lifetime or a label, and `'a'` a character.
    fn is_lifetime(&self) -> bool {
        let name = self.text[self.at + 1..].iter().take_while(|&&byte| is_letter(byte)).count();
        self.dialect == Dialect::Rust && name > 0 && self.peek(1 + name) != b'\''
    }

    fn number(&mut self) -> Kind {
        let is_hex = self.peek(0) == b'0' && self.peek(1).eq_ignore_ascii_case(&b'x');
        let exponent = if is_hex { b'p' } else { b'e' };
        loop {
            let is_part = match (self.peek(0), self.peek(1)) {
                // Not so in `1usize+2`.
                (b'+' | b'-', next) => {
                    let [before, mark] =
                        self.text[..self.at].last_chunk().copied().unwrap_or_default();
                    mark.eq_ignore_ascii_case(&exponent)
                        && (before.is_ascii_hexdigit() || before == b'.')
                        && next.is_ascii_digit()
                }
                // Not so in `1..2` or `1.max(2)`.
                (b'.', next) => {
                    self.dialect != Dialect::Rust
                        || !(next == b'.' || is_letter(next))
                        || next.is_ascii_digit()
                }
                (b'\'', next) => self.dialect.is_like_c() && next.is_ascii_alphanumeric(),
                (byte, _) => is_letter(byte),
            };
            if !is_part {
                return Kind::Number;
            }
            self.advance(1);
        }
    }

    /// A string whose prefix changes where it ends. Any other prefix may pass for a word.
    fn prefixed(&mut self, prefix: &[u8], nesting: usize) -> Option<Kind> {
        let end = match (self.dialect, prefix) {
            (Dialect::Python, _) => {
                let prefix = prefix.to_ascii_lowercase();
                let has_fields = matches!(&prefix[..], b"f" | b"fr" | b"rf" | b"t" | b"tr" | b"rt");
                return (has_fields && matches!(self.peek(0), b'"' | b'\''))
                    .then(|| self.quoted(nesting < MAX_NESTING, nesting));
            }
            (Dialect::Rust, b"r" | b"br" | b"cr") => {
                let hashes = self.eat_while(|byte| byte == b'#');
                self.eat("\"").then(|| [b"\"", &b"#".repeat(hashes)[..]].concat())?
            }
            (Dialect::C | Dialect::Cpp, b"R" | b"LR" | b"uR" | b"UR" | b"u8R")
                if self.peek(0) == b'"' =>
            {
                let start = self.at + 1;
                self.eat_while(|byte| byte != b'(');
                [b")", &self.text[start..self.at], b"\""].concat()
            }
            _ => return None,
        };
        self.eat_through(&end);
        Some(Kind::Quoted)
    }

    fn quoted(&mut self, has_fields: bool, nesting: usize) -> Kind {
        let quotes = [self.peek(0); 3];
        let is_triple = self.dialect == Dialect::Python && self.eat(quotes);
        let end = if is_triple { &quotes[..] } else { &quotes[..1] };
        self.advance(usize::from(!is_triple));
        // An apostrophe in `#error` or under `#if 0` must not swallow the rest of the file.
        let spans_lines = is_triple || self.dialect == Dialect::Rust;
        while !self.is_done() && !self.eat(end) && (spans_lines || self.peek(0) != b'\n') {
            match (self.peek(0), self.peek(1)) {
                (b'\\', b'{') if has_fields => self.advance(1),
                (b'\\', b'\r') => self.advance(3),
                (b'\\', _) => self.advance(2),
                (b'{', b'{') if has_fields => self.advance(2),
                (b'{', _) if has_fields => self.field(nesting + 1),
                _ => self.advance(1),
            }
        }
        Kind::Quoted
    }

    /// An f-string's `{expression:format}`. The expression may hold strings in the same quotes.
    fn field(&mut self, nesting: usize) {
        let (mut depth, mut is_format) = (0, false);
        while !self.is_done() {
            match self.peek(0) {
                b'{' => depth += 1,
                b'}' => depth -= 1,
                _ if is_format => {}
                b'(' | b'[' => depth += 1,
                b')' | b']' => depth -= 1,
                b':' => is_format = depth == 1,
                _ => {
                    self.token(nesting);
                    continue;
                }
            }
            self.advance(1);
            if depth == 0 {
                return;
            }
        }
    }
}
