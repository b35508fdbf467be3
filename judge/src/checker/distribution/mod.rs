//! Compares two samples of draws.
