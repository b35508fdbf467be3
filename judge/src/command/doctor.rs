//! `judge doctor`: tries each sandbox tier and each language for real.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::output::print;
use crate::cli::Common;
use crate::error::{Context, Error, Result};
use crate::lab::{Lab, Settings};
use crate::language::Language;
use crate::load;
use crate::model::{End, Limits, Tier};
use crate::report::FORMAT_VERSION;
use crate::report::terminal::{BAD, GOOD, STRONG, write_indented};
use crate::sandbox::{Command, Policy, sealed_copy};
use crate::units::{MIB, show_size, show_time};

/// Try the sandbox and each language, and say what is missing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge doctor --sandbox landlock")]
pub struct Options {}

#[derive(Serialize)]
struct Diagnosis {
    version: u32,
    /// The tier that the other commands would use.
    sandbox: Option<Tier>,
    tiers: Vec<Finding>,
    languages: Vec<Finding>,
    cache: Option<String>,
}

#[derive(Serialize)]
struct Finding {
    name: String,
    works: bool,
    message: String,
}

pub fn doctor(common: &Common) -> Result<u8> {
    let (settings, languages) = (common.settings(), load::languages()?);
    let try_tier = |tier: Tier| {
        Finding::new(tier.to_string(), probe(Settings { tier: Some(tier), ..settings }))
    };
    let tiers = [Tier::Namespaces, Tier::Landlock].map(try_tier).into();
    let mut diagnosis = Diagnosis {
        version: FORMAT_VERSION,
        sandbox: None,
        tiers,
        languages: Vec::new(),
        cache: None,
    };
    let lab = Lab::open(settings);
    if let Ok(lab) = &lab {
        diagnosis.sandbox = Some(lab.sandbox.tier());
        diagnosis.cache =
            Some(format!("{}, up to {}", lab.cache.folder().display(), show_size(lab.cache.cap())));
        let try_one = |language: &Arc<Language>| {
            Ok(Finding::new(language.name.clone(), try_language(lab, language)))
        };
        diagnosis.languages = lab.each("trying languages", languages.all(), try_one)?;
    }
    print(common, &diagnosis, |out| diagnosis.write(out))?;
    lab.map(|_| 0)
}

/// A shell in the sandbox must be able to write in its folder, and unable to read a file outside.
fn probe(settings: Settings) -> Result<String> {
    let lab = Lab::open(settings)?;
    let secret = lab.sandbox.scratch().keep(&b"secret\n"[..])?;
    let script = r#"echo > mine || exit 1; if read -r line < "$0"; then exit 2; fi"#;
    let words =
        ["/bin/sh".into(), "-c".into(), script.into(), secret.as_os_str().to_owned()].into();
    let limits = Limits::new(Duration::from_secs(2), 64 * MIB, MIB);
    let mut workspace = lab.sandbox.workspace(&Policy::default(), limits.output)?;
    let (usage, _) = workspace.run(
        Command { words, ..Command::default() },
        limits,
        &sealed_copy(io::empty())?,
    )?;
    match usage.end {
        End::Exited(0) => Ok("a probe ran, and could not read outside its folder".into()),
        End::Exited(2) => Err(Error::Judge("a probe could read outside its folder".into())),
        _ => Err(String::from_utf8_lossy(&usage.stderr)).trying_to("run a probe"),
    }
}

fn try_language(lab: &Lab, language: &Arc<Language>) -> Result<String> {
    let version = &lab.builder.toolchain(language)?.version;
    Ok(match lab.builder.empty_usage(language)? {
        Some(usage) => format!(
            "{version}; an empty program takes {} and {}",
            show_time(usage.cpu),
            show_size(usage.memory)
        ),
        None => format!("{version}; found but not tried, as its row has no `empty_program`"),
    })
}

impl Finding {
    fn new(name: String, tried: Result<String>) -> Self {
        Self {
            name,
            works: tried.is_ok(),
            message: tried.unwrap_or_else(|error| error.to_string()),
        }
    }
}

impl Diagnosis {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (heading, findings) in [("Sandbox", &self.tiers), ("Languages", &self.languages)] {
            if !findings.is_empty() {
                writeln!(out, "{STRONG}{heading}{STRONG:#}")?;
            }
            for Finding { name, works, message } in findings {
                let (style, state) = if *works { (GOOD, "ok") } else { (BAD, "missing") };
                let (first_line, rest) = message.split_once('\n').unwrap_or((message, ""));
                write!(out, "  {style}{state:7}{style:#}  ")?;
                write_indented(out, "", &format!("{name:10}  {first_line}"))?;
                write_indented(out, &" ".repeat(23), rest)?;
            }
        }
        match self.sandbox.zip(self.cache.as_ref()) {
            Some((tier, cache)) => {
                write_indented(out, "", &format!("Sandbox in use: {tier}\nCache: {cache}"))
            }
            None => Ok(()),
        }
    }
}
