//! Tests that run the real server, on loopback, with real compilers and both databases.

mod access;
mod api;
mod browser;
mod callbacks;
mod caps;
mod containment;
mod judge0;
mod page;
mod postgres;
mod recovery;
mod site;
