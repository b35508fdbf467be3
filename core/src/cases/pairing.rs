//! Pairs inputs with expected outputs by their paths alone. `in/01.txt` goes with `out/01.txt`, and
//! `I.1` with `O.1`: the paths are the same but for an input word in one and an output word in the
//! other.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::file::word_spans;
use crate::lists::grouped;

const INPUT_WORDS: [&str; 4] = ["in", "input", "i", "dat"];
const OUTPUT_WORDS: [&str; 7] = ["out", "output", "o", "ans", "sol", "ok", "expected"];
/// Paths that differ only in such words are compared two by two, so a crowd of them is left alone.
const MOST_ALIKE: usize = 64;
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

/// Files go by their places in the list of paths.
#[derive(Debug)]
pub struct Pair {
    /// The input's path, less the words that differ and `.txt`.
    pub name: String,
    pub input: usize,
    pub answer: usize,
}

#[derive(Default)]
pub struct Pairing {
    pub pairs: Vec<Pair>,
    /// A file in a pair, and another that could take its place.
    pub rivals: Vec<(usize, usize)>,
}

/// Two paths that could be a pair.
struct Candidate {
    input: usize,
    answer: usize,
    /// The input word and the output word at each place where they differ.
    words: Vec<(String, String)>,
}

pub fn pair_up(paths: &[String]) -> Pairing {
    let pieces: Vec<Vec<&str>> = paths.iter().map(|path| pieces(path)).collect();
    let mut candidates = candidates(&pieces);
    // COCI's `a.in.1i` could go with `a.in.1o` too, so the words that the folder uses most win.
    let uses = grouped(candidates.iter().map(|one| (one.words.clone(), one.input)));
    candidates.sort_by_key(|one| (Reverse(uses[&one.words].len()), one.words.len(), one.input));
    let mut pairing = Pairing::default();
    let mut partners = HashMap::new();
    for &Candidate { input, answer, .. } in &candidates {
        if !partners.contains_key(&input) && !partners.contains_key(&answer) {
            partners.extend([(input, answer), (answer, input)]);
            let name = shared_name(&pieces[input], &pieces[answer]);
            pairing.pairs.push(Pair { name, input, answer });
        }
    }
    for &Candidate { input, answer, .. } in &candidates {
        match (partners.get(&input), partners.get(&answer)) {
            (Some(&chosen), None) => pairing.rivals.push((chosen, answer)),
            (None, Some(&chosen)) => pairing.rivals.push((chosen, input)),
            _ => {}
        }
    }
    let holders = grouped(pairing.pairs.iter().map(|pair| (pair.name.clone(), pair.input)));
    for pair in &mut pairing.pairs {
        if pair.name.is_empty() || holders[&pair.name].len() > 1 {
            pair.name = paths[pair.input].clone();
        }
    }
    pairing
}

/// Whether a path has an input word or an output word.
pub fn has_word(path: &str) -> bool {
    pieces(path).into_iter().any(is_word)
}

fn is_word(piece: &str) -> bool {
    is_among(piece, &INPUT_WORDS) || is_among(piece, &OUTPUT_WORDS)
}

/// What `input/input07.txt` and `input/input12.txt` have in common: all but their numbers, and a
/// letter after a number, as in `1a`.
pub fn shape(path: &str) -> String {
    let mut shape = String::new();
    for piece in pieces(path) {
        let is_suffix = piece.len() == 1 && piece.as_bytes()[0].is_ascii_alphabetic();
        match piece.starts_with(|first: char| first.is_ascii_digit()) {
            true => shape.push('\0'),
            false if is_suffix && shape.ends_with('\0') => {}
            false => shape += piece,
        }
    }
    shape
}

/// The path of the answer to `lone`, which has the shape of `input`, whose answer is `answer`.
pub fn answer_like(lone: &str, input: &str, answer: &str) -> String {
    if let Some(ending) = answer.strip_prefix(input) {
        return format!("{lone}{ending}");
    }
    let swaps: HashMap<&str, &str> =
        pieces(input).into_iter().zip(pieces(answer)).filter(|(one, other)| one != other).collect();
    pieces(lone).into_iter().map(|piece| *swaps.get(piece).unwrap_or(&piece)).collect()
}

fn is_among(piece: &str, words: &[&str]) -> bool {
    words.iter().any(|word| piece.eq_ignore_ascii_case(word))
}

/// Words, numbers, and what lies between them.
fn pieces(path: &str) -> Vec<&str> {
    let ends = word_spans(path).into_iter().flat_map(|word| [word.start, word.end]);
    let mut cuts = Vec::from_iter([0].into_iter().chain(ends).chain([path.len()]));
    cuts.dedup();
    cuts.windows(2).map(|cut| &path[cut[0]..cut[1]]).collect()
}

fn candidates(paths: &[Vec<&str>]) -> Vec<Candidate> {
    let blank = |piece| if is_word(piece) { "" } else { piece };
    let shapes = paths.iter().map(|pieces| Vec::from_iter(pieces.iter().copied().map(blank)));
    let alike = grouped(shapes.zip(0..));
    let candidate = |input: usize, answer: usize| {
        let differing = paths[input].iter().zip(&paths[answer]).filter(|(one, other)| one != other);
        let words: Vec<_> =
            differing.map(|(one, other)| (one.to_lowercase(), other.to_lowercase())).collect();
        let fit = |(one, other): &(String, String)| {
            is_among(one, &INPUT_WORDS) && is_among(other, &OUTPUT_WORDS)
        };
        (!words.is_empty() && words.iter().all(fit)).then_some(Candidate { input, answer, words })
    };
    let mut candidates = Vec::new();
    for files in alike.values().filter(|files| files.len() <= MOST_ALIKE) {
        for &input in files {
            candidates.extend(files.iter().filter_map(|&answer| candidate(input, answer)));
        }
    }
    candidates
}

fn shared_name(input: &[&str], answer: &[&str]) -> String {
    let kept =
        input.iter().zip(answer).map(|(piece, other)| if piece == other { *piece } else { "\0" });
    let kept: String = kept.collect();
    // A word that is left out takes one separator along.
    let tidy = |part: &str| {
        let part = SEPARATORS.iter().fold(part.to_owned(), |part, separator| {
            part.replace(&format!("{separator}\0{separator}"), &separator.to_string())
        });
        part.replace('\0', "").trim_matches(SEPARATORS).to_owned()
    };
    let parts = kept.strip_suffix(".txt").unwrap_or(&kept).split('/').map(tidy);
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(paths: &str) -> Vec<String> {
        let paths: Vec<String> = paths.split(' ').map(str::to_owned).collect();
        let show =
            |pair: &Pair| format!("{} {} {}", pair.name, paths[pair.input], paths[pair.answer]);
        pair_up(&paths).pairs.iter().map(show).collect()
    }

    #[test]
    fn one_rule_reads_the_layouts_of_many_sites() {
        for (name, paths) in [
            ("1", "I.1 O.1"),
            ("00", "input/input00.txt output/output00.txt"),
            ("01", "in/01.txt out/01.txt"),
            ("a/small/01", "a/in/small/01.txt a/out/small/01.txt"),
            ("task.1a", "task.in.1a task.out.1a"),
            ("1", "1.dat 1.ans"),
            ("1", "1.in 1.sol"),
            ("1", "in1.txt ans1.txt"),
            ("A.1", "A.in1 A.ans1"),
            ("test_1", "test_1_input.txt test_1_expected.txt"),
            ("sum3", "sumInput3.txt sumOutput3.txt"),
            ("7", "7/input.txt 7/output.txt"),
            ("sol/1", "sol/1.dat sol/1.sol"),
            ("input.txt", "input.txt output.txt"),
        ] {
            assert_eq!(paired(paths), [format!("{name} {paths}")]);
        }
    }

    #[test]
    fn only_whole_words_in_the_right_direction_count() {
        for paths in ["main1.txt maout1.txt", "in1.txt out2.txt", "in/o1 out/i1", "1.in 1.dat"] {
            assert!(paired(paths).is_empty(), "{paths}");
        }
    }

    #[test]
    fn a_letter_that_numbers_a_case_is_no_word() {
        let pairs = paired("t.in.1h t.in.1i t.in.1o t.out.1h t.out.1i t.out.1o");
        assert_eq!(pairs, ["h", "i", "o"].map(|n| format!("t.1{n} t.in.1{n} t.out.1{n}")));
    }

    #[test]
    fn names_stay_apart_and_rivals_are_noticed() {
        let names = paired("1.dat 1.sol in/1 out/1");
        assert_eq!(names, ["1.dat 1.dat 1.sol", "in/1 in/1 out/1"]);
        assert_eq!(pair_up(&["1.dat", "1.ans", "1.sol"].map(String::from)).rivals, [(1, 2)]);
    }
}
