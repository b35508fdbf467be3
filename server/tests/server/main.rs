//! Tests that run the real server, on loopback, with real compilers and both databases.

mod access;
mod api;
mod browser;
mod callbacks;
mod caps;
mod containment;
mod databases;
mod full_disks;
mod judge0;
mod page;
mod postgres;
mod problems;
mod recovery;
mod sandbox_fusion;
mod site;
mod slow_clients;
mod turns;
