//! `judge doctor`: tries each sandbox tier and each language for real, and looks at inherited limits.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::engine::{Engine, Settings, Work};
use crate::error::{Context, Error, Result};
use crate::language::{Language, Languages};
use crate::model::{End, Limits, Tier};
use crate::sandbox::{Command, InheritedLimit, Policy, no_input};
use crate::units::{MIB, show_size, show_time};

#[derive(Serialize)]
pub struct Diagnosis {
    /// The tier that the other commands would use.
    pub sandbox: Option<Tier>,
    pub tiers: Vec<Finding>,
    pub languages: Vec<Finding>,
    /// The inherited `ulimit`s that could fail a right program.
    pub limits: Vec<Finding>,
    pub cache: Option<String>,
}

#[derive(Serialize)]
pub struct Finding {
    pub name: String,
    pub works: bool,
    pub message: String,
    /// Why a language that works is too old for common programs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_old: Option<String>,
}

/// `work` is absent if the sandbox does not work at all.
pub fn diagnose(
    settings: Settings,
    work: Option<&Work>,
    languages: &Languages,
) -> Result<Diagnosis> {
    let try_tier = |tier: Tier| {
        Finding::new(tier.to_string(), probe(Settings { tier: Some(tier), ..settings }))
    };
    let tiers = [Tier::Namespaces, Tier::Landlock].map(try_tier).into();
    let mut diagnosis = Diagnosis {
        sandbox: None,
        tiers,
        languages: Vec::new(),
        limits: InheritedLimit::all().iter().map(Finding::of_limit).collect(),
        cache: None,
    };
    if let Some(work) = work {
        diagnosis.sandbox = Some(work.engine.sandbox.tier());
        let cache = &work.engine.cache;
        diagnosis.cache =
            Some(format!("{}, up to {}", cache.folder().display(), show_size(cache.cap())));
        let try_one = |language: &Arc<Language>| {
            let toolchain = work.engine.builder.toolchain(language).ok();
            let too_old = toolchain.and_then(|own| language.too_old(&own.version).map(Into::into));
            Ok(Finding {
                too_old,
                ..Finding::new(language.name.clone(), try_language(work, language))
            })
        };
        diagnosis.languages = work.each("trying languages", languages.all(), try_one)?;
    }
    Ok(diagnosis)
}

/// A shell in the sandbox must be able to write in its folder, and unable to read a file outside.
fn probe(settings: Settings) -> Result<String> {
    let engine = Engine::open(settings)?;
    let secret = engine.sandbox.scratch().keep(&b"secret\n"[..])?;
    let script = r#"echo > mine || exit 1; if read -r line < "$0"; then exit 2; fi"#;
    let words =
        ["/bin/sh".into(), "-c".into(), script.into(), secret.as_os_str().to_owned()].into();
    let limits = Limits::new(Duration::from_secs(2), 64 * MIB, MIB);
    let mut workspace = engine.sandbox.workspace(&Policy::default(), limits.output)?;
    let (usage, _) =
        workspace.run(Command { words, ..Command::default() }, limits, &no_input()?)?;
    match usage.end {
        End::Exited(0) => Ok("a probe ran, and could not read outside its folder".into()),
        End::Exited(2) => Err(Error::Judge("a probe could read outside its folder".into())),
        _ => Err(String::from_utf8_lossy(&usage.stderr)).trying_to("run a probe"),
    }
}

fn try_language(work: &Work, language: &Arc<Language>) -> Result<String> {
    let version = &work.engine.builder.toolchain(language)?.version;
    Ok(match work.engine.builder.empty_usage(language)? {
        Some(usage) => format!(
            "{version}; an empty program takes {} and {}",
            show_time(usage.cpu),
            show_size(usage.memory)
        ),
        None => format!("{version}; found but not tried, as its row has no `empty_program`"),
    })
}

impl Finding {
    fn of_limit(limit: &InheritedLimit) -> Self {
        Self { name: limit.name().into(), works: false, message: limit.advice(), too_old: None }
    }

    fn new(name: String, tried: Result<String>) -> Self {
        let works = tried.is_ok();
        let message = tried.unwrap_or_else(|error| error.to_string());
        Self { name, works, message, too_old: None }
    }
}
