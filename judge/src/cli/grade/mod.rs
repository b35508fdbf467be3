//! `judge grade`: grades a class's work, and writes the gradebook and each person's feedback.

mod feedback_folder;
mod own_folder;
mod person;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::flags::one_of;
use super::output::{self, fenced, print, print_json};
use super::problem_flags::ProblemFlags;
use super::{Common, Format};
use crate::error::{Exit, Result, refuse};
use crate::formats;
use crate::model::Reveal;
use crate::problem::Draft;
use crate::report::grade::{json, page, spreadsheet, terminal, upload};
use crate::report::style::write_indented;
use crate::tools::grade::{Download, Gradebook, Grading, NameEncoding};

const REVEALED: &[(&str, Reveal)] =
    &[("none", Reveal::None), ("samples", Reveal::Samples), ("all", Reveal::All)];

/// Grade a class's work: a table of people by problems, and feedback for each person
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("for_pupils").multiple(true), after_help = "\
Examples:
  judge grade submissions.zip --dry-run
  judge grade submissions.zip --csv marks.csv --html marks.html --feedback feedback/
  judge grade submissions.zip --roster worksheet.csv --upload upload/ --late-penalty 10
  judge grade class/ tests/ --time-limit 1s --checker tokens
  judge grade repository/ --person ana")]
pub struct Options {
    /// A folder or zip of people's work, as a learning platform or GitHub Classroom hands it over
    submissions: PathBuf,
    /// Problems' IDs, folders of cases, or packages [default: all in problems.toml]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Show which file is whose and for which problem, and judge nothing
    #[arg(long)]
    dry_run: bool,
    /// Write a page for each person, DIR/PERSON.html, that is safe to hand over
    #[arg(long, value_name = "DIR", group = "for_pupils")]
    feedback: Option<PathBuf>,
    /// The cases of which a person sees more than the verdict
    #[arg(long, value_name = "CASES", default_value = "samples", requires = "for_pupils", value_parser = one_of(REVEALED))]
    reveal: Reveal,
    /// Moodle's grading worksheet or Canvas's gradebook export; everyone on it gets a row
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Write the roster with its marks as DIR/marks.csv, and for Moodle DIR/feedback.zip
    #[arg(long, value_name = "DIR", requires = "roster", group = "for_pupils")]
    upload: Option<PathBuf>,
    /// A CSV of person, problem, score and reason; each score replaces the judge's
    #[arg(long, value_name = "FILE")]
    adjust: Option<PathBuf>,
    /// Take this share off work that the download or the roster marks as late
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    late_penalty: Option<f64>,
    /// Write each program to DIR/PROBLEM/PERSON/, for JPlag or Dolos
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    /// All the files are this person's, and what is printed is safe for them to see
    #[arg(long, value_name = "NAME", group = "for_pupils", conflicts_with_all = ["roster", "late_penalty"])]
    person: Option<String>,
    /// Write Gradescope's results.json
    #[arg(long, value_name = "FILE", requires = "person")]
    gradescope: Option<PathBuf>,
    /// The encoding of names in a zip that are not UTF-8, such as gbk, cp866 or shift_jis
    #[arg(long, value_name = "NAME", value_parser = NameEncoding::parse)]
    zip_encoding: Option<NameEncoding>,
    #[command(flatten)]
    changes: ProblemFlags,
}

pub fn grade(options: &Options, common: &Common) -> Result<Exit> {
    if common.reports.flags().any(|flag| !["csv", "html"].contains(&flag)) {
        refuse!("`grade` writes --csv, --html and --feedback, and no other report");
    }
    if let Some(flag) = common.reports.flags().next().filter(|_| options.person.is_some()) {
        refuse!(
            "--{flag} is for the teacher, and may quote secret cases; with --person use --feedback"
        );
    }
    let grading = options.grading(common)?;
    if options.dry_run {
        print(common, &json::matches(&grading), |out| terminal::write_matches(out, &grading))?;
        return Ok(Exit::Passed);
    }
    options.prepare_destinations(&grading)?;
    let (exit, book) = match options.person {
        Some(_) => {
            let book = person::judge(&grading, common)?;
            (person::deliver(&book, options, common), book)
        }
        None => {
            show(common, |out| terminal::write_matches(out, &grading))?;
            if grading.class.people.is_empty() {
                let place = options.submissions.display();
                refuse!("no file in {place} could be matched to a person");
            }
            let book = grading.judge(&common.work()?)?;
            (deliver(&book, common), book)
        }
    };
    // One that cannot be written costs no other.
    let folders = [
        options.feedback.as_ref().map(|own| feedback_folder::write(own, &book, options.reveal)),
        options.sources.as_ref().map(|own| own_folder::write_sources(own, &grading)),
        options.upload.as_ref().zip(grading.roster.as_ref()).map(|(folder, roster)| {
            own_folder::write_upload(folder, &book, roster, options.reveal)?;
            let lines = upload::summary(&book, roster).join("\n");
            show(common, |out| write_indented(out, "upload: ", &lines))
        }),
    ];
    exit.and_then(|exit| folders.into_iter().flatten().collect::<Result<()>>().map(|()| exit))
}

fn deliver(book: &Gradebook, common: &Common) -> Result<Exit> {
    let shown = match common.format {
        Format::Json => print_json(&json::marks(book)),
        Format::Text => show(common, |out| terminal::write_marks(out, book)),
    };
    let written = common.reports.write_each(|file, out| match file.flag {
        "csv" => spreadsheet::write(out, book),
        _ => page::write(out, book),
    });
    shown.and(written).map(|()| book.exit)
}

fn show(common: &Common, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    output::show(common, |out| fenced(out, write))
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').replace(',', ".").parse().ok();
    percent.filter(|own| (0.0..=100.0).contains(own)).ok_or("write a number from 0 to 100")
}

impl Options {
    fn grading(&self, common: &Common) -> Result<Grading> {
        let problems = match self.person {
            Some(_) => self.problems().map_err(person::without_secrets)?,
            None => self.problems()?,
        };
        let named = [&self.feedback, &self.roster, &self.adjust, &self.gradescope];
        let named: Vec<PathBuf> =
            named.into_iter().flatten().flat_map(|own| own.canonicalize()).collect();
        let is_left_out = |path: &Path| {
            let is_it = |own: &PathBuf| {
                own.file_name() == path.file_name()
                    && path.canonicalize().is_ok_and(|real| real == *own)
            };
            common.reports.has(path) || named.iter().any(is_it) || own_folder::is_own(path)
        };
        let mut others = formats::listed_ids();
        others.retain(|id| problems.iter().all(|draft| draft.problem.id != *id));
        let download = Download {
            path: &self.submissions,
            person: self.person.clone(),
            encoding: self.zip_encoding,
            is_left_out: &is_left_out,
        };
        let mut grading = Grading::new(&download, problems, others)?;
        self.roster.iter().try_for_each(|path| grading.enrol(path))?;
        self.adjust.iter().try_for_each(|path| grading.adjust(path))?;
        self.late_penalty.iter().try_for_each(|percent| grading.penalise_lateness(*percent))?;
        grading.flags = self.changes.given();
        Ok(grading)
    }

    fn problems(&self) -> Result<Vec<Draft>> {
        let mut problems = formats::targets(&self.targets)?;
        for problem in &mut problems {
            self.changes.apply(problem)?;
            problem.require_complete()?;
        }
        Ok(problems)
    }

    /// Refuses now, not after a long run, what cannot be written.
    fn prepare_destinations(&self, grading: &Grading) -> Result<()> {
        if let Some((folder, roster)) = self.upload.as_ref().zip(grading.roster.as_ref()) {
            if let Err(why) = &roster.columns {
                refuse!(
                    "--upload: the marks have no place in {}: {why}",
                    roster.sheet.path.display()
                );
            }
            own_folder::claim("upload", folder)?;
        }
        self.sources.iter().try_for_each(|folder| own_folder::claim("sources", folder))?;
        self.gradescope.iter().try_for_each(|path| person::results_file(path).map(drop))?;
        self.feedback
            .iter()
            .try_for_each(|own| feedback_folder::prepare(own, &grading.class.people))
    }
}
