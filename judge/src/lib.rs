//! Grades contest programs.

mod checker;
mod printable;
