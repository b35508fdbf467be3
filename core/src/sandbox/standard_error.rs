//! Keeps the start and the end of a command's standard error, however long that is.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};

const HEAD: usize = 12 * 1024;
const TAIL: usize = 4 * 1024;

#[derive(Default)]
pub struct StandardError {
    head: Vec<u8>,
    tail: Vec<u8>,
    dropped: bool,
    /// A file that gets all of it as it comes, and how many more bytes that may take.
    copy: Option<(File, u64)>,
}

impl StandardError {
    pub fn new(copy: Option<(File, u64)>) -> Self {
        Self { copy, ..Self::default() }
    }

    /// Reads all that is in the pipe now, and never waits: the command can read the pipe too, or
    /// keep it open after its own end by leaving it in flight on a socket.
    pub fn read_waiting(&mut self, mut pipe: &PipeReader) -> io::Result<()> {
        let mut chunk = vec![0; rustix::io::ioctl_fionread(pipe)? as usize];
        if chunk.is_empty() {
            return Ok(());
        }
        rustix::io::ioctl_fionbio(pipe, true)?;
        let length = match pipe.read(&mut chunk) {
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => return Ok(()),
            length => length?,
        };
        if let Some((file, room)) = &mut self.copy {
            let fits = (length as u64).min(*room);
            *room -= fits;
            file.write_all(&chunk[..fits as usize])?;
        }
        let (head, tail) = chunk[..length].split_at(length.min(HEAD - self.head.len()));
        self.head.extend(head);
        self.dropped |= self.tail.len() + tail.len() > TAIL;
        self.tail.extend(&tail[tail.len().saturating_sub(TAIL)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL));
        Ok(())
    }

    pub fn joined(self) -> Vec<u8> {
        let gap = if self.dropped { "\n…\n" } else { "" };
        [&self.head, gap.as_bytes(), &self.tail].concat()
    }
}
