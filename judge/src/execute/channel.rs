//! One direction of a dialogue: two pipes, with the judge between them.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::time::{Duration, Instant};

/// How long the end of a stream is held back, for its writer to be seen to exit, or for the
/// interactor to rule on the last words of a submission that failed.
pub const GRACE: Duration = Duration::from_millis(200);
/// A writer is made to wait once this much of its talk is unread.
pub const MOST_UNREAD: usize = 1 << 20;

/// What one side says, on its way to the other.
pub struct Channel {
    pub from: Option<PipeReader>,
    pub to: Option<PipeWriter>,
    pub unread: VecDeque<u8>,
    pub total: u64,
    /// When the reader may see the end, once the writer has closed its side.
    pub closes_at: Option<Instant>,
}

impl Channel {
    /// With the speaker's standard output and the listener's standard input.
    pub fn new() -> io::Result<(Self, PipeWriter, PipeReader)> {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&to, true)?;
        let channel = Self {
            from: Some(from),
            to: Some(to),
            unread: VecDeque::new(),
            total: 0,
            closes_at: None,
        };
        Ok((channel, stdout, stdin))
    }

    pub fn listen<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let length = self.from.as_ref().map_or(Ok(0), |mut from| from.read(buffer))?;
        if length == 0 {
            self.from = None;
            self.closes_at.get_or_insert(Instant::now() + GRACE);
        }
        self.total += length as u64;
        if self.to.is_some() {
            self.unread.extend(&buffer[..length]);
        }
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
        if self.is_drained() && self.closes_at.is_some_and(|time| Instant::now() >= time) {
            self.to = None;
        }
        Ok(())
    }

    /// Whether only the end of the stream is still to be passed on.
    pub fn is_drained(&self) -> bool {
        self.from.is_none() && self.to.is_some() && self.unread.is_empty()
    }
}
