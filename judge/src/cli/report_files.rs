//! The flags that ask for report files: one for each of `report::FILES`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Args, FromArgMatches};

use super::Format;
use super::destination::Destination;
use crate::error::{Context, Result, refuse};
use crate::model::Report;
use crate::report::{FILES, ReportFile, is_report};

pub struct ReportFiles(Vec<(&'static ReportFile, PathBuf)>);

impl Args for ReportFiles {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(FILES.iter().map(|file| {
            Arg::new(file.flag)
                .long(file.flag)
                .help(file.help)
                .help_heading("Reports")
                .value_name("FILE")
                .value_parser(clap::value_parser!(PathBuf))
                .global(true)
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ReportFiles {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let asked = |file: &'static ReportFile| {
            Some((file, matches.get_one::<PathBuf>(file.flag)?.clone()))
        };
        Ok(Self(FILES.iter().filter_map(asked).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|files| *self = files)
    }
}

impl ReportFiles {
    /// Whether a file is one of them, and so no submission.
    pub fn has(&self, file: &Path) -> bool {
        self.0.iter().any(|(_, path)| {
            path.file_name() == file.file_name()
                && path.canonicalize().ok() == file.canonicalize().ok()
        })
    }

    pub fn take_standard_output(&self) -> bool {
        self.0
            .iter()
            .any(|(_, path)| matches!(Destination::of(path), Ok(Destination::StandardOutput)))
    }

    pub fn show_every_failure(&self) -> bool {
        self.0.iter().any(|(file, _)| file.shows_every_failure)
    }

    /// Refuses now, not after a long run, files that cannot be written.
    pub fn require_writable(&self, format: Format, makes_a_report: bool) -> Result<()> {
        let mut taken = Vec::new();
        if format == Format::Json {
            taken.push(("format json", Destination::StandardOutput));
        }
        for (ReportFile { flag, .. }, path) in &self.0 {
            if !makes_a_report {
                refuse!(
                    "--{flag} goes with `check`, `run`, `grade` or `merge`; this command makes no report"
                );
            }
            let shown = path.display();
            let place = Destination::of(path).and_then(|place| place.tried(is_report));
            let place = place.at(format_args!("--{flag}: cannot write {shown}"))?;
            if let Some((other, _)) = taken.iter().find(|(_, other)| place.clashes_with(other)) {
                refuse!(
                    "--{other} and --{flag} would both write to {shown}; give each its own file"
                );
            }
            taken.push((flag, place));
        }
        Ok(())
    }

    pub fn flags(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(file, _)| file.flag)
    }

    pub fn write(&self, report: &Report) -> Result<()> {
        self.write_each(|file, out| (file.write)(out, report))
    }

    /// One that cannot be written costs no other.
    pub fn write_each(
        &self,
        view: impl Fn(&ReportFile, &mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let write = |(file, path): &(&ReportFile, PathBuf)| {
            let place = Destination::of(path).and_then(|place| place.tried(is_report));
            place.and_then(|place| place.write(|out| view(file, out))).writing(path)
        };
        self.0.iter().map(write).fold(Ok(()), Result::and)
    }
}
