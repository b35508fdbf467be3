//! `judge grade`: grades a class's work, and writes the gradebook and each person's feedback.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::output::{fenced, print, print_json, write_buffered};
use super::problem_flags::ProblemFlags;
use super::{Common, Format, feedback_folder};
use crate::error::{Context, Exit, Result, refuse};
use crate::formats::{self, Draft};
use crate::model::Reveal;
use crate::report::grade::{json, page, spreadsheet, terminal};
use crate::tools::grade::Grading;

/// Grade a class's work: a table of people by problems, and feedback for each person
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge grade submissions.zip --dry-run
  judge grade submissions.zip --csv marks.csv --html marks.html --feedback feedback/
  judge grade class/ sum max --feedback feedback/ --reveal all
  judge grade class/ tests/ --time-limit 1s --checker tokens")]
pub struct Options {
    /// A folder or zip of people's work, as Moodle, Canvas or GitHub Classroom hand it over
    submissions: PathBuf,
    /// Problems' IDs, folders of cases, or packages [default: all in problems.toml]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Show which file is whose and for which problem, and judge nothing
    #[arg(long)]
    dry_run: bool,
    /// Write a page for each person, DIR/PERSON.html, that is safe to hand over
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// The cases of which feedback shows more than the verdict
    #[arg(long, value_enum, value_name = "CASES", default_value_t, requires = "feedback")]
    reveal: Reveal,
    #[command(flatten)]
    changes: ProblemFlags,
}

pub fn grade(options: &Options, common: &Common) -> Result<Exit> {
    if common.reports.flags().any(|flag| !["csv", "html"].contains(&flag)) {
        refuse!("`grade` writes --csv, --html and --feedback, and no other report");
    }
    let problems = options.problems()?;
    let feedback = options.feedback.as_ref().and_then(|folder| folder.canonicalize().ok());
    let is_left_out = |path: &Path| {
        let is_named = |folder: &&PathBuf| folder.file_name() == path.file_name();
        let folder = feedback.as_ref().filter(is_named);
        common.reports.has(path)
            || folder.is_some_and(|own| path.canonicalize().is_ok_and(|real| real == *own))
    };
    let mut others = formats::listed_ids();
    others.retain(|id| problems.iter().all(|draft| draft.problem.id != *id));
    let grading = Grading::new(&options.submissions, problems, others, &is_left_out)?;
    if options.dry_run {
        print(common, &json::matches(&grading), |out| terminal::write_matches(out, &grading))?;
        return Ok(Exit::Passed);
    }
    if let Some(folder) = &options.feedback {
        feedback_folder::prepare(folder, &grading.class.people)?;
    }
    show(common, |out| terminal::write_matches(out, &grading))?;
    if grading.class.people.is_empty() {
        refuse!("no file in {} could be matched to a person", options.submissions.display());
    }
    let book = grading.judge(&common.work()?)?;
    let shown = match common.format {
        Format::Json => print_json(&json::marks(&book)),
        Format::Text => show(common, |out| terminal::write_marks(out, &book)),
    };
    let written = common.reports.write_each(|file, out| match file.flag {
        "csv" => spreadsheet::write(out, &book),
        _ => page::write(out, &book),
    });
    let pages =
        options.feedback.as_ref().map(|own| feedback_folder::write(own, &book, options.reveal));
    shown.and(written).and(pages.transpose()).map(|_| book.exit)
}

/// Text goes to standard error where JSON or a report has taken standard output.
fn show(common: &Common, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if common.format == Format::Text && !common.reports.take_standard_output() {
        return print(common, &(), write);
    }
    write_buffered(anstream::stderr().lock(), |out| fenced(out, write))
        .trying_to("write to standard error")
}

impl Options {
    fn problems(&self) -> Result<Vec<Draft>> {
        let mut problems = formats::targets(&self.targets)?;
        for problem in &mut problems {
            self.changes.apply(problem)?;
            problem.require_complete()?;
        }
        Ok(problems)
    }
}
