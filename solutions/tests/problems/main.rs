//! Tests the references, validators, generators, drivers and stored cases, all without the judge.

mod drivers;
mod generators;
mod i256;
mod joc14;
mod leaper;
mod live;
mod program;
mod validators;
