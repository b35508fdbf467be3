//! The messages between the judge and a warden: one packet each, with open files attached.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::io::retry_on_intr;
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, SocketFlags, SocketType, recvmsg, sendmsg, socketpair,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::command::USER;
use super::{Activity, Command, InheritedLimit, Policy};
use crate::model::{Limits, Tier, Usage};

const MAX_PACKET: usize = 160 * 1024;

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub tier: Tier,
    pub policy: Policy,
    pub folder: PathBuf,
    pub room: u64,
    /// Use no more of Landlock than this ABI has.
    pub landlock_abi: Option<i32>,
    pub inherited: Vec<InheritedLimit>,
}

impl Setup {
    /// The folders beside the working one in which runtimes expect to write, and where the warden
    /// finds each. One that the policy makes readable stays the machine's.
    pub fn temporary_folders(&self) -> impl Iterator<Item = (&Path, PathBuf)> {
        let is_private =
            |path: &&Path| self.tier != Tier::None && self.policy.exposes(path).is_none();
        ["/tmp", "/dev/shm"].into_iter().map(Path::new).filter(is_private).map(|seen| {
            let stand_in =
                self.stand_ins().join("own").join(seen.strip_prefix("/").unwrap_or(seen));
            (seen, if self.tier == Tier::Landlock { stand_in } else { seen.to_owned() })
        })
    }

    /// Under Landlock, holds the files that a command sees in place of the machine's.
    pub fn stand_ins(&self) -> PathBuf {
        self.folder.with_extension("stand-ins")
    }

    /// What tells a command its user's name, and names no other. Call it as that user.
    pub fn user_files(&self) -> [(&'static str, String); 2] {
        let (user, group) = (rustix::process::geteuid(), rustix::process::getegid());
        let (user, group, home) = (user.as_raw(), group.as_raw(), self.folder.display());
        [
            ("/etc/passwd", format!("{USER}:x:{user}:{group}::{home}:/bin/sh\n")),
            ("/etc/group", format!("{USER}:x:{group}:\n")),
        ]
    }
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with standard input and output.
    Run(Box<Job>),
    /// Asks what a running command is doing.
    Measure,
    /// Ends a running command.
    Stop,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub command: Command,
    pub limits: Limits,
    /// The files that the judge put in the folder, which count against no limit, and their size.
    pub given: Vec<PathBuf>,
    pub given_bytes: u64,
    pub placement: Placement,
    /// Whether the judge can undo a run and order it again, as a warm start requires.
    pub can_run_again: bool,
    /// A third stream comes with it: a file for a copy of standard error.
    pub copies_stderr: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Placement {
    /// Where the judge waits.
    pub processor: usize,
    /// Whether the command is kept there too.
    pub holds_command: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Comes with the working folder.
    Ready,
    Measured(Activity),
    Ended(Ending),
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub struct Ending {
    pub usage: Usage,
    pub folder_used: bool,
    /// Something is left in /tmp or /dev/shm, or still waits to open a FIFO there.
    pub left_temporary_files: bool,
    /// It started warm, and was given up.
    pub must_run_cold: bool,
}

pub struct Wire {
    pub socket: Arc<OwnedFd>,
    packet: Vec<u8>,
}

impl Wire {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket: Arc::new(socket), packet: vec![0; MAX_PACKET] }
    }

    pub fn send(&self, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
        let packet = postcard::to_stdvec(message).map_err(io::Error::other)?;
        if packet.len() > MAX_PACKET {
            return Err(io::ErrorKind::ArgumentListTooLong.into());
        }
        send_packet(&self.socket, &packet, files)
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let packet = &mut [IoSliceMut::new(&mut self.packet)];
            recvmsg(&self.socket, packet, &mut control, RecvFlags::CMSG_CLOEXEC)
        })?;
        if received.bytes == 0 {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the process is gone"));
        }
        let mut files = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                files.extend(rights);
            }
        }
        let message = postcard::from_bytes(&self.packet[..received.bytes]);
        Ok((message.map_err(io::Error::other)?, files))
    }
}

pub fn socket_pair() -> io::Result<(OwnedFd, OwnedFd)> {
    Ok(socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?)
}

/// With up to three open files.
pub fn send_packet(socket: &OwnedFd, packet: &[u8], files: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(files));
    }
    let packet = [IoSlice::new(packet)];
    retry_on_intr(|| sendmsg(socket, &packet, &mut control, SendFlags::NOSIGNAL))?;
    Ok(())
}
