//! Keeps the start of a dialogue, to show when it fails.

use crate::printable::printable;

/// The number of a process of the submission, and whether the jury speaks to it.
type Side = (usize, bool);

pub struct Transcript {
    /// What to call the jury's program, such as "interactor".
    role: &'static str,
    lines: Vec<(Side, Vec<u8>)>,
    is_cut: bool,
}

impl Transcript {
    const MOST_LINES: usize = 20;
    const MOST_BYTES: usize = 100;

    pub fn new(role: &'static str) -> Self {
        Self { role, lines: Vec::new(), is_cut: false }
    }

    fn speaker(&self, (process, is_jury): Side, processes: usize) -> String {
        match (processes, is_jury) {
            (1, false) => "submission".into(),
            (1, true) => self.role.into(),
            (_, false) => format!("process {process}"),
            (_, true) => format!("{} to {process}", self.role),
        }
    }

    pub fn note(&mut self, side: Side, words: &[u8]) {
        for piece in words.split_inclusive(|&byte| byte == b'\n') {
            let last = self.lines.last();
            let goes_on =
                last.is_some_and(|(speaker, line)| *speaker == side && !line.ends_with(b"\n"));
            self.is_cut |= !goes_on && self.lines.len() == Self::MOST_LINES;
            if self.is_cut {
                return;
            }
            if !goes_on {
                self.lines.push((side, Vec::new()));
            }
            let line = &mut self.lines.last_mut().expect("just pushed").1;
            line.extend(piece.iter().take((Self::MOST_BYTES + 2).saturating_sub(line.len())));
            if piece.ends_with(b"\n") && !line.ends_with(b"\n") {
                line.push(b'\n');
            }
        }
    }

    /// `processes` is how many the submission had.
    pub fn shown(&self, processes: usize) -> String {
        let line = |(side, line): &(Side, Vec<u8>)| {
            let (speaker, line) = (self.speaker(*side, processes), line.trim_ascii_end());
            let rest = if line.len() > Self::MOST_BYTES { "…" } else { "" };
            format!("{speaker}: {}{rest}", printable(&line[..line.len().min(Self::MOST_BYTES)]))
        };
        let lines = self.lines.iter().map(line).chain(self.is_cut.then(|| "…".into()));
        Vec::from_iter(lines).join("\n")
    }
}
