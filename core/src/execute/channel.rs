//! One direction of a dialogue: two pipes, with the judge between them.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use rustix::io::{ioctl_fionbio, ioctl_fionread};

use crate::error::{Context, Result};
use crate::sandbox::Workspace;

/// A speaker is made to wait once this much of its talk is unread.
const MOST_UNREAD: usize = 1 << 20;

/// The judge's end of the pipe or FIFO that a program writes to. It never blocks.
pub struct Inlet(File);

/// The judge's end of the pipe or FIFO that a program reads. It never blocks.
pub struct Outlet {
    writer: Option<File>,
    /// A FIFO takes and keeps bytes only while it is open for reading, and the program may open it late.
    own_reader: Option<File>,
}

/// The judge's ends of two new pipes, and the standard input and output for a program.
pub fn pipes() -> Result<((Inlet, Outlet), [OwnedFd; 2])> {
    let make = || -> io::Result<_> {
        let ((stdin, to), (from, stdout)) = (io::pipe()?, io::pipe()?);
        ioctl_fionbio(&to, true).and_then(|()| ioctl_fionbio(&from, true))?;
        let outlet = Outlet { writer: Some(OwnedFd::from(to).into()), own_reader: None };
        Ok(((Inlet(OwnedFd::from(from).into()), outlet), [stdin.into(), stdout.into()]))
    };
    make().trying_to("make a pipe")
}

/// Makes the FIFO that a program writes, and the one that it reads.
pub fn fifos(workspace: &Workspace, written: &str, read: &str) -> Result<(Inlet, Outlet)> {
    let folder = workspace.folder();
    let inlet = Inlet::fifo(&folder.join(written)).trying_to("make a FIFO")?;
    Ok((inlet, Outlet::fifo(&folder.join(read)).trying_to("make a FIFO")?))
}

impl Inlet {
    /// `poll` reports the end of a FIFO only once a writer has come and gone.
    fn fifo(path: &Path) -> io::Result<Self> {
        rustix::fs::mkfifoat(rustix::fs::CWD, path, Mode::RUSR | Mode::WUSR)?;
        open(path, OFlags::RDONLY).map(Self)
    }

    /// What has been said since the last time, or `None` at the end of the stream.
    pub fn listen<'a>(&self, buffer: &'a mut [u8]) -> io::Result<Option<&'a [u8]>> {
        match (&self.0).read(buffer) {
            Ok(length) => Ok((length > 0).then_some(&buffer[..length])),
            // The speaker can open its own pipe, and take its words back.
            Err(cause) if cause.kind() == ErrorKind::WouldBlock => Ok(Some(&[])),
            Err(cause) => Err(cause),
        }
    }
}

impl AsFd for Inlet {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl Outlet {
    fn fifo(path: &Path) -> io::Result<Self> {
        let own_reader = Some(Inlet::fifo(path)?.0);
        Ok(Self { writer: Some(open(path, OFlags::WRONLY)?), own_reader })
    }

    /// A few words are taken whole.
    pub fn tell(&self, words: &[u8]) -> io::Result<usize> {
        self.writer.as_ref().ok_or(ErrorKind::BrokenPipe)?.write(words)
    }

    /// Ends the stream. Returns false while the program may have yet to open its FIFO. It would then
    /// wait there for a writer, so each call has one come and go. Only bytes that were taken show
    /// that it is there: a process that another thread is starting can pass for a reader.
    fn end(&mut self, was_told_something: bool) -> bool {
        self.writer = None;
        let Some(reader) = &self.own_reader else { return true };
        _ = open(format!("/proc/self/fd/{}", reader.as_raw_fd()).as_ref(), OFlags::WRONLY);
        was_told_something && !holds_bytes(reader)
    }
}

fn open(path: &Path, access: OFlags) -> io::Result<File> {
    Ok(rustix::fs::open(path, access | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?.into())
}

/// What one side says, on its way to the other.
pub struct Channel {
    from: Option<Inlet>,
    to: Option<Outlet>,
    unread: VecDeque<u8>,
    said: u64,
    /// What is said past this many bytes is not passed on.
    limit: u64,
    /// While set, the listener does not learn that the speaker has closed its output.
    pub holds_end: bool,
}

impl Channel {
    pub fn new(from: Inlet, to: Outlet, limit: u64) -> Self {
        let (from, to) = (Some(from), Some(to));
        Self { from, to, unread: VecDeque::new(), said: 0, limit, holds_end: false }
    }

    /// The pipe to read, unless it has ended or the speaker must wait.
    pub fn speaker(&self) -> Option<BorrowedFd<'_>> {
        self.from.as_ref().filter(|_| !self.is_full()).map(AsFd::as_fd)
    }

    /// The pipe to write, if there is something to pass on.
    pub fn listener(&self) -> Option<BorrowedFd<'_>> {
        self.to.as_ref()?.writer.as_ref().filter(|_| !self.unread.is_empty()).map(File::as_fd)
    }

    pub fn listen<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let Some(words) = self.from.as_ref().map_or(Ok(None), |from| from.listen(buffer))? else {
            self.from = None;
            return Ok(&[]);
        };
        if self.to.is_some() {
            let allowed = self.limit.saturating_sub(self.said).min(words.len() as u64);
            self.unread.extend(&words[..allowed as usize]);
        }
        self.said += words.len() as u64;
        Ok(words)
    }

    pub fn pass_on(&mut self) -> io::Result<()> {
        if let Some(to) = self.to.as_ref().filter(|_| !self.unread.is_empty()) {
            match to.tell(self.unread.as_slices().0) {
                Ok(length) => drop(self.unread.drain(..length)),
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {}
                Err(cause) if cause.kind() == ErrorKind::BrokenPipe => self.lose_listener(),
                Err(cause) => return Err(cause),
            }
        }
        if self.owes_end() {
            self.to.take_if(|to| to.end(self.said > 0));
        }
        Ok(())
    }

    /// Whether all is passed on but the end of the stream, which waits for the listener to open it.
    pub fn owes_end(&self) -> bool {
        self.is_closed() && self.unread.is_empty() && !self.holds_end && self.to.is_some()
    }

    /// The speaker has ended, perhaps without ever opening its FIFO.
    pub fn lose_speaker(&mut self) {
        self.from = None;
    }

    /// The speaker may talk on, unheard.
    pub fn lose_listener(&mut self) {
        (self.to, self.unread) = (None, VecDeque::new());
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
        self.to.as_ref().and_then(|to| to.writer.as_ref()).is_some_and(holds_bytes)
    }
}

fn holds_bytes(pipe: impl AsFd) -> bool {
    ioctl_fionread(pipe).is_ok_and(|bytes| bytes > 0)
}
