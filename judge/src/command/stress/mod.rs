//! `judge stress`.

#[derive(clap::Args)]
pub struct Options {}

pub fn stress(_: &Options, _: &crate::cli::Common) -> crate::error::Result<u8> {
    crate::error::refuse!("`judge stress` is not built yet")
}
