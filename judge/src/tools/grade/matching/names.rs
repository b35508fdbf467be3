//! What the name of a file or folder says: a problem, or an attempt.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::file::word_spans;

/// The names by which each problem may go in a path.
pub struct ProblemNames(Vec<Vec<String>>);

/// Where a name mentions a problem.
pub struct Mention {
    pub problem: usize,
    pub bytes: Range<usize>,
}

impl ProblemNames {
    pub fn new(problems: impl IntoIterator<Item = Vec<String>>) -> Self {
        let fold_all = |names: Vec<String>| names.iter().map(|name| folded(name)).collect();
        Self(problems.into_iter().map(fold_all).collect())
    }

    /// Whole words only, so `TwoSum` mentions `two_sum`, and `checksum` does not mention `sum`. A
    /// mention inside a longer one does not count.
    pub fn mentions(&self, text: &str) -> Vec<Mention> {
        let words = word_spans(text);
        let longest = self.0.iter().flatten().map(String::len).max().unwrap_or(0);
        let mut found: Vec<Mention> = Vec::new();
        for (place, first) in words.iter().enumerate() {
            let mut joined = String::new();
            let mut here = Vec::new();
            for last in &words[place..] {
                joined += &folded(&text[last.clone()]);
                if joined.len() > longest {
                    break;
                }
                let problems = self.called(&joined);
                if !problems.is_empty() {
                    let mention = |problem| Mention { problem, bytes: first.start..last.end };
                    here = problems.into_iter().map(mention).collect();
                }
            }
            let reached = found.last().map_or(0, |last| last.bytes.end);
            found.extend(here.into_iter().filter(|mention| mention.bytes.end > reached));
        }
        found
    }

    /// The problem whose name is all of `text`.
    pub fn exactly(&self, text: &str) -> Option<usize> {
        self.called(&folded(text)).first().copied()
    }

    /// A problem's first name, its ID, wins over another's title.
    fn called(&self, name: &str) -> Vec<usize> {
        let having = |has: &dyn Fn(&[String]) -> bool| -> Vec<usize> {
            (0..self.0.len()).filter(|&place| !name.is_empty() && has(&self.0[place])).collect()
        };
        let by_id = having(&|names| names[0] == name);
        if by_id.is_empty() { having(&|names| names.iter().any(|own| own == name)) } else { by_id }
    }

    /// A stem without the mark of an attempt, and the attempt's number: `sum (2)`, `sum_v2`, and
    /// after a problem's name `sum-2`. A folder such as `attempt 2` leaves nothing.
    pub fn without_attempt<'a>(&self, stem: &'a str) -> (&'a str, u64) {
        let words = word_spans(stem);
        let number = words.last().and_then(|last| stem[last.clone()].parse().ok());
        let (Some(number), [earlier @ .., last]) = (number, &words[..]) else { return (stem, 0) };
        let mentions = self.mentions(stem);
        let mentioned_to = mentions.last().map(|mention| mention.bytes.end);
        let is_marker = |word: &Range<usize>| {
            ["v", "version", "attempt", "try"].contains(&&*folded(&stem[word.clone()]))
        };
        let end = match earlier.last() {
            _ if mentioned_to == Some(last.end) => return (stem, 0),
            Some(word) if mentioned_to == Some(word.end) && word.end < last.start => word.end,
            Some(word) if is_marker(word) => word.start,
            Some(_) if stem.ends_with(')') && stem[..last.start].ends_with('(') => last.start - 1,
            _ => return (stem, 0),
        };
        (trimmed(&stem[..end]), number)
    }

    /// Canvas makes a second `sum.c` into `sum-1.c`, or adds a UUID.
    pub fn without_canvas_suffix(&self, name: &str) -> String {
        let (stem, ending) = split_ending(name);
        let is_uuid = |text: &str| {
            text.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
                && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
        };
        let uuid =
            stem.split_at_checked(stem.len().saturating_sub(37)).filter(|(_, end)| is_uuid(end));
        let number = stem.rsplit_once('-').filter(|(_, end)| is_number(end));
        let is_own = self.mentions(stem).last().is_some_and(|last| last.bytes.end == stem.len());
        match uuid.or(number.filter(|_| !is_own)) {
            Some((own, _)) if !own.is_empty() => format!("{own}{ending}"),
            _ => name.to_owned(),
        }
    }
}

/// The stem, and the ending with its dot.
pub fn split_ending(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').filter(|&dot| dot > 0).unwrap_or(name.len()))
}

pub fn trimmed(text: &str) -> &str {
    text.trim_matches([' ', '_', '-', '.'])
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Only letters and digits, in lower case and with no accents.
pub fn folded(text: &str) -> String {
    text.nfkd().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
