//! `judge mutate`.

#[derive(clap::Args)]
pub struct Options {}

pub fn mutate(_: &Options, _: &crate::cli::Common) -> crate::error::Result<u8> {
    crate::error::refuse!("`judge mutate` is not built yet")
}
