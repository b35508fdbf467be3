//! Derives a time limit from the accepted solutions, for a problem that gives none.

pub fn derive_time_limit(
    _: &crate::lab::Lab,
    _: &mut crate::problem::Problem,
) -> crate::error::Result<()> {
    Ok(())
}
