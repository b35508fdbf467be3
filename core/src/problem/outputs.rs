//! Reads the folder or zip that is handed in for an output-only task, and finds each file's case.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Copies, Problem};
use crate::archive::{self, Archive};
use crate::error::{Blame, Context, Error, Result, refuse};
use crate::file::{files_below, leaves, word_spans};
use crate::language::{Author, Outputs, Source};
use crate::model::Task;
use crate::printable::printable;
use crate::units::{MIB, show_size};

const MAX_BYTES: u64 = 512 * MIB;
const INPUT_WORDS: [&str; 2] = ["in", "input"];
const OUTPUT_WORDS: [&str; 5] = ["out", "output", "ans", "ok", "sol"];

impl Problem {
    pub fn takes_outputs(&self) -> bool {
        matches!(self.task, Task::OutputOnly(_))
    }

    /// For a command that can do nothing with outputs.
    pub fn require_programs(&self, command: &str) -> Result<()> {
        if self.takes_outputs() {
            refuse!(
                "`judge {command}` takes programs, and {} is output-only; use `judge run` or `judge check`",
                self.id
            );
        }
        Ok(())
    }

    /// One of the setter's solutions. That of an output-only task may be a program or outputs.
    pub fn solution(&self, path: &Path) -> Result<Source> {
        // A shell script among outputs only made them.
        let is_source = |file: &PathBuf| {
            self.languages.of_file(file).is_some_and(|own| !own.is_shell() || file == path)
        };
        match self.takes_outputs() && !files_below(path)?.iter().any(is_source) {
            true => self.outputs(path),
            false => Source::read(path, &self.languages, None, Author::Setter),
        }
    }

    /// From a folder, a zip or one file.
    pub fn outputs(&self, path: &Path) -> Result<Source> {
        let (mut copies, mut root) = (Copies::default(), path.to_owned());
        if archive::is_zip(path) {
            root = copies.fresh_root(path)?;
            Archive::open(path)?.unpack(Path::new(""), &root)?;
        }
        let outputs = self.outputs_below(&root);
        let outputs = outputs.blaming(|why| Error::Usage(copies.shown(&why)))?;
        Ok(Source::of_outputs(path, outputs))
    }

    fn outputs_below(&self, root: &Path) -> Result<Outputs> {
        root.metadata().reading(root)?;
        let files = files_below(root)?;
        // A zip often holds one folder, and that holds the rest.
        let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
        let top = files.first().and_then(|first| first.ancestors().skip(1).find(holds_all));
        let names = CaseNames::of(self.cases.iter().map(|case| &*case.name));
        let (mut outputs, mut taken, mut bytes) = (Outputs::default(), BTreeMap::new(), 0);
        for file in &files {
            let own = file.strip_prefix(root).ok().filter(|_| file != root).unwrap_or(file);
            let below_top = top.and_then(|top| file.strip_prefix(top).ok()).unwrap_or(own);
            let Some(case) = names.case_of(&own.to_string_lossy(), &below_top.to_string_lossy())
            else {
                outputs.unused.get_or_insert_with(|| printable(own.as_os_str().as_encoded_bytes()));
                continue;
            };
            // It could lead to an expected output.
            if root.is_dir() && leaves(file, root) {
                refuse!("{} is a link that leaves the folder, and is not followed", file.display());
            } else if !file.is_file() {
                refuse!("{} is not a regular file", file.display());
            }
            // One byte past the limit shows that it was broken.
            let most = self.output_limit.min(MAX_BYTES - bytes) + 1;
            let mut content = Vec::new();
            File::open(file)
                .and_then(|open| open.take(most).read_to_end(&mut content))
                .reading(file)?;
            bytes += content.len() as u64;
            if bytes > MAX_BYTES {
                refuse!(
                    "{} is too large: outputs may have {} in all",
                    root.display(),
                    show_size(MAX_BYTES)
                );
            }
            if let Some(other) =
                taken.insert(case, file).filter(|_| outputs.by_case[case] != content)
            {
                let (other, file) = (other.display(), file.display());
                refuse!(
                    "{other} and {file} are both named for case {case}, and differ; remove one"
                );
            }
            outputs.by_case.insert(case.to_owned(), content);
        }
        if let Some(case) = self.cases.first().filter(|_| outputs.by_case.is_empty()) {
            refuse!(
                "{} is output-only, and {} holds no output; hand in a folder or zip with a file for each case, such as {}.out",
                self.id,
                root.display(),
                case.name
            );
        }
        Ok(outputs)
    }
}

/// The words and numbers of each part of a path that tell one case from another.
type Gist = Vec<Vec<String>>;

#[derive(Default)]
struct CaseNames<'a> {
    by_whole: HashMap<Gist, Vec<&'a str>>,
    /// By a name without some of its first folders.
    by_end: HashMap<Gist, Vec<&'a str>>,
}

impl<'a> CaseNames<'a> {
    fn of(cases: impl Iterator<Item = &'a str>) -> Self {
        let mut names = Self::default();
        for case in cases {
            let gist = gist(case);
            (1..gist.len())
                .for_each(|from| names.by_end.entry(gist[from..].to_vec()).or_default().push(case));
            names.by_whole.entry(gist).or_default().push(case);
        }
        names
    }

    /// `below_top` is the same file, without the folders that hold every file.
    fn case_of(&self, file: &str, below_top: &str) -> Option<&'a str> {
        let own = words(file.rsplit('/').next()?);
        let has = |list: &[&str]| own.iter().any(|word| list.contains(&&**word));
        if has(&INPUT_WORDS) && !has(&OUTPUT_WORDS) {
            return None;
        }
        let whole = gist(file);
        let longest = (0..whole.len()).find_map(|from| self.by_whole.get(&whole[from..]));
        match &longest.or_else(|| self.by_end.get(&gist(below_top)))?[..] {
            [only] => Some(only),
            // Such as the cases 1 and 01.
            several => {
                let stem = Path::new(file).with_extension("");
                several.iter().copied().find(|case| stem.ends_with(case))
            }
        }
    }
}

fn gist(path: &str) -> Gist {
    let tells = |word: &String| {
        !INPUT_WORDS.iter().chain(&OUTPUT_WORDS).chain(&["txt"]).any(|plain| plain == word)
    };
    path.split('/').map(|part| words(part).into_iter().filter(tells).collect()).collect()
}

/// In lower case, and numbers without leading zeros.
fn words(name: &str) -> Vec<String> {
    let name = name.to_lowercase();
    word_spans(&name)
        .into_iter()
        .map(|word| name[word].trim_start_matches('0').to_owned())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::CaseNames;

    #[test]
    fn a_file_is_named_for_at_most_one_case() {
        for (cases, file, case) in [
            ("0 07 70", "07.out", Some("07")),
            ("0 07 70", "mine/Output_007.TXT", Some("07")),
            ("0 07 70", "output_000.txt", Some("0")),
            ("0 07 70", "70.in.out", Some("70")),
            ("input7 input8", "output7.txt", Some("input7")),
            ("07", "07.in", None),
            ("07", "input_07.txt", None),
            ("07", "07.cpp", None),
            ("07", "output.txt", None),
            ("1 01", "01.out", Some("01")),
            ("1 01", "output_001.txt", None),
            ("1 small/1", "small/1.out", Some("small/1")),
            ("secret/1 secret/2", "2.ans", Some("secret/2")),
            ("small/1 large/1", "1.out", None),
            ("large/1", "small/1.out", None),
        ] {
            assert_eq!(
                CaseNames::of(cases.split(' ')).case_of(file, file),
                case,
                "{file} in {cases}"
            );
        }
    }
}
