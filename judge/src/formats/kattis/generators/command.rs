//! A `generate` command, split and seeded as BAPCtools does it, so that both make the same bytes.

use std::sync::LazyLock;

use regex_automata::meta::Regex;
use sha2::{Digest, Sha512};

use crate::model::Seed;

/// What the generator's files are called, before their endings.
pub const STEM: &str = "testcase";

static SEED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{seed(:[0-9]+)?\}").expect("it is well formed"));

#[derive(Clone)]
pub struct Command {
    /// Its path below generators/.
    pub program: String,
    pub args: Vec<String>,
    pub seed: Option<Seed>,
}

impl Command {
    /// `text` has its constants and its `{count}` filled in.
    pub fn new(text: &str, salt: &str, count: i64, tries: u32) -> Result<Self, String> {
        let mut args = split(text).ok_or("a quote is not closed")?;
        if args.is_empty() || args[0].starts_with('/') {
            return Err("name a program by its path below generators/".into());
        }
        let (program, mut seeds) = (args.remove(0), 0);
        for arg in &mut args {
            let found: Vec<_> = SEED.find_iter(&**arg).collect();
            seeds += found.len();
            found.first().inspect(|seed| arg.replace_range(seed.range(), Seed::PLACEHOLDER));
            *arg = arg.replace("{name}", STEM);
        }
        if seeds > 1 {
            return Err("`{seed}` may stand only once in a command".into());
        }
        let of_count =
            if count == 1 { String::new() } else { format!(":{}", i128::from(count) - 1) };
        let digest = Sha512::digest(format!("{salt}{of_count}{}", text.trim()));
        let last = *digest.last_chunk().expect("it has 64 bytes");
        let first = u32::from_be_bytes(last) % Seed::BOUND;
        Ok(Self { program, args, seed: (seeds == 1).then_some(Seed { first, tries }) })
    }
}

/// Unlike in a shell, `#` starts no comment, and within double quotes only `"` and `\` are escaped.
fn split(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut signs = text.chars().peekable();
    while let Some(sign) = signs.next() {
        if quote.is_none() && " \t\r\n".contains(sign) {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match (quote, sign) {
            (None, '\'' | '"') => quote = Some(sign),
            (Some(open), _) if open == sign => quote = None,
            (None, '\\') => word.push(signs.next()?),
            (Some('"'), '\\') => {
                word.push(signs.next_if(|next| "\"\\".contains(*next)).unwrap_or(sign))
            }
            _ => word.push(sign),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_pythons_shlex_does() {
        let words = split("g #.# 'a b' \"c\\ d\\\"\" \\ e\n''").unwrap();
        assert_eq!(words, ["g", "#.#", "a b", "c\\ d\"", " e", ""]);
        assert_eq!(split("g 'a"), None);
    }

    /// The figures are from Python's hashlib.
    #[test]
    fn a_seed_comes_of_the_salt_the_count_and_the_whole_command() {
        let seed =
            |text, salt, count| Command::new(text, salt, count, 1).unwrap().seed.unwrap().first;
        assert_eq!(seed(" gen.py  {seed:1}\n", "", 1), 719399968);
        assert_eq!(seed("gen.py {seed}", "abc", 3), 271014073);
    }
}
