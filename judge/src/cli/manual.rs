//! What the judge says of itself, all generated from the code: shell completions, the manual page
//! and the JSON Schema of problems.toml.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::Cli;
use super::output::print_bytes;
use crate::error::{Exit, Result};
use crate::formats::schema::ProblemSet;

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(judge completions bash)")]
pub struct Completions {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub fn completions(options: &Completions) -> Result<Exit> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut Cli::command(), "judge", &mut script);
    print_bytes(|out| out.write_all(&script)).map(|()| Exit::Passed)
}

pub fn schema() -> Result<Exit> {
    // Draft 7 is what the editors of TOML understand.
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    let schema = generator.into_root_schema_for::<ProblemSet>();
    print_bytes(|out| writeln!(out, "{:#}", schema.as_value())).map(|()| Exit::Passed)
}

/// One page for all the commands, with the common options said once.
pub fn page() -> Result<Exit> {
    let judge = Cli::command().disable_help_subcommand(true);
    print_bytes(|out| {
        let page = Man::new(judge.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_description_section(out)?;
        write_examples(out, &judge)?;
        page.render_options_section(out)?;
        judge.get_subcommands().try_for_each(|command| write_command(out, command))
    })
    .map(|()| Exit::Passed)
}

fn write_command(out: &mut dyn Write, command: &clap::Command) -> io::Result<()> {
    let name = format!("judge {}", command.get_name());
    let page = Man::new(command.clone().bin_name(&name).disable_help_flag(true));
    let mut sections = Vec::new();
    page.render_synopsis_section(&mut sections)?;
    page.render_description_section(&mut sections)?;
    page.render_options_section(&mut sections)?;
    writeln!(out, ".SH \"{}\"", name.to_uppercase())?;
    for line in String::from_utf8_lossy(&sections).lines() {
        writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    write_examples(out, command)
}

fn write_examples(out: &mut dyn Write, command: &clap::Command) -> io::Result<()> {
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let mut roff = Roff::new();
    roff.control("PP", []).control("nf", []).text([roman(examples)]).control("fi", []);
    roff.to_writer(out)
}
