//! Reads a file through a small buffer, and knows the line and column of one marked place.

use std::io::{self, ErrorKind, Read};

/// The buffer starts small, so that a tiny case pays for no more.
const FIRST_BUFFER: usize = 512;
const LARGEST_BUFFER: usize = 128 << 10;
/// A longer token is taken in pieces, and is never a number.
pub const TOKEN_PIECE: usize = LARGEST_BUFFER / 2;

/// C's `isspace`. Rust's `is_ascii_whitespace` leaves out the vertical tab.
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}

pub fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

#[derive(Clone, Copy)]
pub struct Position {
    pub offset: u64,
    pub line: u64,
    pub column: u64,
    /// The offset of the line.
    pub line_start: u64,
}

impl Position {
    fn after(mut self, mut bytes: &[u8]) -> Self {
        self.offset += bytes.len() as u64;
        if let Some(last) = memchr::memrchr(b'\n', bytes) {
            self.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
            self.column = 1;
            bytes = &bytes[last + 1..];
            self.line_start = self.offset - bytes.len() as u64;
        }
        // Sums that fit a byte become vector instructions.
        let count = |run: &[u8]| run.iter().map(|&byte| u8::from(starts_character(byte))).sum();
        self.column += bytes.chunks(192).map(count).map(|sum: u8| u64::from(sum)).sum::<u64>();
        self
    }
}

/// Marking is done for every line, so the counting waits until the place leaves the buffer.
#[derive(Clone, Copy)]
enum Mark {
    InBuffer(usize),
    Passed(Position),
}

pub struct Stream<R> {
    pub reader: R,
    /// The offset where the text starts: past a byte order mark.
    pub origin: u64,
    buffer: Vec<u8>,
    /// Where `buffer[0]` lies in the file.
    base: Position,
    cursor: usize,
    filled: usize,
    ended: bool,
    mark: Mark,
}

impl<R: Read> Stream<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            origin: 0,
            buffer: vec![0; FIRST_BUFFER],
            base: Position { offset: 0, line: 1, column: 1, line_start: 0 },
            cursor: 0,
            filled: 0,
            ended: false,
            mark: Mark::InBuffer(0),
        }
    }

    /// Drops `prefix` from the start of the file, if it is there, so that it takes no column.
    pub fn skip_prefix(&mut self, prefix: &[u8]) -> io::Result<bool> {
        let is_there = self.ahead(prefix.len())?.starts_with(prefix);
        if is_there {
            self.buffer.copy_within(prefix.len()..self.filled, 0);
            self.filled -= prefix.len();
            self.origin = prefix.len() as u64;
            self.base.offset = self.origin;
        }
        Ok(is_there)
    }

    /// The unread bytes at hand: at least `wanted`, unless the file ends first.
    #[inline]
    pub fn ahead(&mut self, wanted: usize) -> io::Result<&[u8]> {
        while self.filled - self.cursor < wanted && !self.ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.cursor..self.filled])
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead(1)?.first().copied())
    }

    pub fn advance(&mut self, count: usize) {
        self.cursor += count;
    }

    /// Returns the byte it stopped at.
    #[inline]
    pub fn skip_while(&mut self, skips: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        while self.peek()?.is_some() {
            let bytes = &self.buffer[self.cursor..self.filled];
            if let Some(count) = bytes.iter().position(|&byte| !skips(byte)) {
                self.cursor += count;
                return Ok(Some(bytes[count]));
            }
            self.cursor = self.filled;
        }
        Ok(None)
    }

    /// The unread bytes up to the next white space, and at most `TOKEN_PIECE` of them.
    #[inline]
    pub fn token(&mut self) -> io::Result<&[u8]> {
        let mut length = 0;
        while length < TOKEN_PIECE {
            let bytes = self.ahead(length + 1)?;
            let unseen = &bytes[length..bytes.len().min(TOKEN_PIECE)];
            let more = token_length(unseen);
            length += more;
            if more < unseen.len() || unseen.is_empty() {
                break;
            }
        }
        Ok(&self.buffer[self.cursor..self.cursor + length])
    }

    pub fn mark(&mut self) {
        self.mark = Mark::InBuffer(self.cursor);
    }

    pub fn marked(&self) -> Position {
        match self.mark {
            Mark::InBuffer(index) => self.base.after(&self.buffer[..index]),
            Mark::Passed(position) => position,
        }
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.make_room();
        match self.reader.read(&mut self.buffer[self.filled..]) {
            Ok(count) => (self.filled, self.ended) = (self.filled + count, count == 0),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn make_room(&mut self) {
        if self.filled == self.buffer.len() {
            self.buffer.resize((self.filled * 16).min(LARGEST_BUFFER), 0);
        }
        if self.cursor == 0 {
            return;
        }
        self.mark = Mark::Passed(self.marked());
        self.base = self.base.after(&self.buffer[..self.cursor]);
        self.buffer.copy_within(self.cursor..self.filled, 0);
        self.filled -= self.cursor;
        self.cursor = 0;
    }
}

/// How many bytes come before the first white space.
#[inline]
pub fn token_length(bytes: &[u8]) -> usize {
    let is_solid = |block: &&[u8; 16]| !block.iter().fold(false, |any, &byte| any | is_space(byte));
    let solid = 16 * bytes.as_chunks().0.iter().take_while(is_solid).count();
    solid + bytes[solid..].iter().take_while(|&&byte| !is_space(byte)).count()
}

/// How many bytes the two share at their starts.
#[inline]
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const BLOCK: usize = 256;
    let length = left.len().min(right.len());
    let (left, right) = (&left[..length], &right[..length]);
    // Words first: where every line ends differently, a call to memcmp costs more than it saves.
    let mut same = common_words(&left[..length.min(BLOCK)], right);
    if same == BLOCK {
        let blocks = left.as_chunks::<BLOCK>().0.iter().zip(right.as_chunks::<BLOCK>().0);
        same = BLOCK * blocks.take_while(|(left, right)| left == right).count();
        same += common_words(&left[same..], &right[same..]);
    }
    same
}

#[inline]
fn common_words(left: &[u8], right: &[u8]) -> usize {
    let mut same = 0;
    for (left, right) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        let differing = u64::from_le_bytes(*left) ^ u64::from_le_bytes(*right);
        if differing != 0 {
            return same + differing.trailing_zeros() as usize / 8;
        }
        same += 8;
    }
    same + left[same..].iter().zip(&right[same..]).take_while(|(left, right)| left == right).count()
}
