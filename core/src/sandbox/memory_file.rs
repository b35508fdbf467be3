//! What a command is given: files in memory for its streams, and random bytes.

use std::fs::File;
use std::io::{self, Read, Seek};

use rustix::fs::{MemfdFlags, SealFlags};

use super::inherited::explain_write;
use crate::error::{Context, Result};

/// An empty file with no name. Unlike a pipe, it adds no wake-ups to the writer's CPU time.
pub fn memory_file() -> Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    rustix::fs::memfd_create("stream", flags).map(File::from).trying_to("make a file in memory")
}

/// A copy to serve as standard input. Programs can `fstat`, `mmap` and reopen it, as contestants'
/// fast input does, but they can neither change it nor learn where it came from.
pub fn sealed_copy(mut content: impl Read) -> Result<File> {
    let mut file = memory_file()?;
    // On older kernels, the plain write seal also refuses a read-only `MAP_SHARED`.
    let seals = SealFlags::FUTURE_WRITE | SealFlags::GROW | SealFlags::SHRINK;
    io::copy(&mut content, &mut file)
        .and_then(|_| file.rewind())
        .and_then(|()| Ok(rustix::fs::fcntl_add_seals(&file, seals)?))
        .map_err(explain_write)
        .trying_to("copy a program's input")?;
    Ok(file)
}

pub fn no_input() -> Result<File> {
    sealed_copy(io::empty())
}

pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let (mut bytes, flags) = ([0; N], rustix::rand::GetRandomFlags::empty());
    rustix::rand::getrandom(&mut bytes[..], flags).trying_to("draw a random number").map(|_| bytes)
}
