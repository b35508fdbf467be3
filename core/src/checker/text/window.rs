//! The few kilobytes around a difference: all that the message and the diff may read.

use std::io::{self, Read, Seek, SeekFrom};

use super::stream::{Stream, is_space, starts_character};

/// How many bytes are read on each side of the difference.
pub const REACH: u64 = 8 << 10;

pub struct Window {
    bytes: Vec<u8>,
    /// Where in `bytes` the differing character starts.
    at: usize,
    pub line: u64,
    pub line_start: u64,
    pub column: u64,
    pub starts_file: bool,
    pub ends_file: bool,
}

impl Window {
    pub fn around_mark(mut stream: Stream<impl Read + Seek>) -> io::Result<Self> {
        let mark = stream.marked();
        let start = mark.offset.saturating_sub(REACH).max(stream.origin);
        let wanted = mark.offset - start + REACH;
        let mut bytes = Vec::with_capacity(wanted as usize);
        stream.reader.seek(SeekFrom::Start(start))?;
        stream.reader.take(wanted).read_to_end(&mut bytes)?;
        let marked = bytes.len().min((mark.offset - start) as usize);
        let at = character_start(&bytes, marked);
        let mut window = Self {
            starts_file: start == stream.origin,
            ends_file: (bytes.len() as u64) < wanted,
            line: mark.line,
            line_start: mark.line_start,
            column: mark.column - u64::from(at < marked),
            bytes,
            at,
        };
        if window.starts_file || window.before().contains(&b'\n') {
            // The stream's quick count passes over some bytes that are not UTF-8.
            let chunks = window.line_before().utf8_chunks();
            let counts = chunks.map(|chunk| chunk.valid().chars().count() + chunk.invalid().len());
            window.column = counts.sum::<usize>() as u64 + 1;
        }
        Ok(window)
    }

    pub fn before(&self) -> &[u8] {
        &self.bytes[..self.at]
    }

    pub fn after(&self) -> &[u8] {
        &self.bytes[self.at..]
    }

    /// The differing line, up to the difference.
    pub fn line_before(&self) -> &[u8] {
        self.before().rsplit(|&byte| byte == b'\n').next().unwrap_or_default()
    }

    /// The differing line from the difference on, without its newline.
    pub fn line_after(&self) -> &[u8] {
        self.after().split(|&byte| byte == b'\n').next().unwrap_or_default()
    }

    pub fn holds_line_end(&self) -> bool {
        self.ends_file || self.after().contains(&b'\n')
    }

    /// The whole lines above the differing one, nearest first.
    pub fn lines_above(&self) -> Vec<&[u8]> {
        let mut lines: Vec<_> = self.before().rsplit(|&byte| byte == b'\n').skip(1).collect();
        if !self.starts_file {
            lines.pop();
        }
        lines
    }

    /// The whole lines below the differing one.
    pub fn lines_below(&self, keep_blank_end: bool) -> Vec<&[u8]> {
        let trims = self.ends_file && !keep_blank_end;
        let text = if trims { trim_end(self.after()) } else { self.after() };
        let mut lines: Vec<_> = text.split(|&byte| byte == b'\n').skip(1).collect();
        lines.pop_if(|last| !self.ends_file || last.is_empty());
        lines
    }
}

pub fn trim_end(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)]
}

/// The first character, or the first byte if that is not UTF-8.
pub fn first_character(bytes: &[u8]) -> &[u8] {
    let Some(chunk) = bytes[..bytes.len().min(4)].utf8_chunks().next() else { return bytes };
    &bytes[..chunk.valid().chars().next().map_or(1, char::len_utf8)]
}

/// Where the character that holds byte `index` starts.
pub fn character_start(bytes: &[u8], index: usize) -> usize {
    let lead = (index.saturating_sub(3)..index).rfind(|&lead| starts_character(bytes[lead]));
    lead.filter(|&lead| lead + first_character(&bytes[lead..]).len() > index).unwrap_or(index)
}
