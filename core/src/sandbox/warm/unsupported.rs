//! Stands in for the template on processors whose registers `tracee` does not know.

use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use crate::sandbox::launch::{Child, Launcher};
use crate::sandbox::wire::Job;

pub enum Template {}

impl Template {
    pub fn start(_: &Job, _: &[OwnedFd; 2], _: &mut Launcher) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn copy(&mut self, _: &Job, _: &[OwnedFd; 2], _: &mut Launcher) -> io::Result<Child> {
        match *self {}
    }

    pub fn startup(&self) -> (Duration, u64) {
        match *self {}
    }
}
