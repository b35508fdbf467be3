//! One direction of a dialogue: two pipes, with the judge between them.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::io::ioctl_fionread;

/// A speaker is made to wait once this much of its talk is unread.
const MOST_UNREAD: usize = 1 << 20;

/// What one side says, on its way to the other.
pub struct Channel {
    from: Option<PipeReader>,
    to: Option<PipeWriter>,
    unread: VecDeque<u8>,
    said: u64,
    /// What is said past this many bytes is not passed on.
    limit: u64,
    /// Keeps the end of the stream from the listener.
    pub holds_end: bool,
}

impl Channel {
    /// With the speaker's standard output and the listener's standard input.
    pub fn new(limit: u64, holds_end: bool) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&to, true)?;
        let (from, to, unread) = (Some(from), Some(to), VecDeque::new());
        Ok((Self { from, to, unread, said: 0, limit, holds_end }, stdout, stdin))
    }

    /// The pipe to read, unless it has ended or the speaker must wait.
    pub fn speaker(&self) -> Option<BorrowedFd<'_>> {
        self.from.as_ref().filter(|_| !self.is_full()).map(AsFd::as_fd)
    }

    /// The pipe to write, if there is something to pass on.
    pub fn listener(&self) -> Option<BorrowedFd<'_>> {
        self.to.as_ref().filter(|_| !self.unread.is_empty()).map(AsFd::as_fd)
    }

    pub fn listen<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let length = self.from.as_ref().map_or(Ok(0), |mut from| from.read(buffer))?;
        if length == 0 {
            self.from = None;
        }
        if self.to.is_some() {
            let allowed = self.limit.saturating_sub(self.said).min(length as u64);
            self.unread.extend(&buffer[..allowed as usize]);
        }
        self.said += length as u64;
        Ok(&buffer[..length])
    }

    pub fn pass_on(&mut self) -> io::Result<()> {
        if let Some(mut to) = self.to.as_ref().filter(|_| !self.unread.is_empty()) {
            match to.write(self.unread.as_slices().0) {
                Ok(length) => drop(self.unread.drain(..length)),
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {}
                // The listener is gone. The speaker may talk on, unheard.
                Err(cause) if cause.kind() == ErrorKind::BrokenPipe => {
                    (self.to, self.unread) = (None, VecDeque::new())
                }
                Err(cause) => return Err(cause),
            }
        }
        if self.is_closed() && self.unread.is_empty() && !self.holds_end {
            self.to = None;
        }
        Ok(())
    }

    pub fn said(&self) -> u64 {
        self.said
    }

    pub fn is_past_limit(&self) -> bool {
        self.said > self.limit
    }

    pub fn is_full(&self) -> bool {
        self.unread.len() >= MOST_UNREAD
    }

    /// Whether the speaker has closed its side.
    pub fn is_closed(&self) -> bool {
        self.from.is_none()
    }

    /// Whether the speaker has written something that the judge has not read.
    pub fn has_unheard(&self) -> bool {
        self.from.as_ref().is_some_and(holds_bytes)
    }

    /// Whether the judge has written something that the listener has not read.
    pub fn has_unread(&self) -> bool {
        self.to.as_ref().is_some_and(holds_bytes)
    }
}

fn holds_bytes(pipe: impl AsFd) -> bool {
    ioctl_fionread(pipe).is_ok_and(|bytes| bytes > 0)
}
