//! Tests that run the real binary with real compilers. One crate, as each would be linked apart.

mod desk;
mod shipped;
