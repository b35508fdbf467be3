//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::caps::Caps;
use crate::http::AllowedOrigin;
use crate::protocols::judge0::AllowedHost;

const EXAMPLES: &str = "\
Examples:
  judge-server
  curl 'localhost:2358/v1/submissions?wait=true' \\
    -d '{\"language\": \"python\", \"source\": \"print(6 * 7)\", \"cases\": [{\"expected\": \"42\"}]}'

  judge-server --listen 0.0.0.0:2358 --token-file token --database postgres://judge@db/judge
  judge-server worker --database postgres://judge@db/judge";

/// Judges programs over HTTP, with its own API, Judge0's and SandboxFusion's.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Flags {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Where to take requests [default: 127.0.0.1:2358]. Beyond loopback it needs --token-file.
    /// A worker listens only if this is given, for /healthz and /metrics
    #[arg(long, global = true, value_name = "ADDRESS:PORT")]
    pub listen: Option<SocketAddr>,

    /// sqlite:PATH or postgres://USER:PASSWORD@HOST/NAME [default: SQLite, in
    /// ~/.local/share/judge/server.db]
    #[arg(long, global = true, value_name = "URL", env = "JUDGE_DATABASE", hide_env_values = true)]
    pub database: Option<String>,

    /// How many programs to run at once; 0 only takes requests [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u32).range(..=1024))]
    pub workers: Option<u32>,

    /// A file with the token that requests must carry, or several, one a line
    #[arg(long, global = true, value_name = "FILE")]
    pub token_file: Option<PathBuf>,

    /// Take the problems from the problems.toml in DIR [default: the nearest, if there is one]
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub folder: Option<PathBuf>,

    /// Also serve every package below DIR, by its folder's name
    #[arg(long, global = true, value_name = "DIR")]
    pub problems: Vec<PathBuf>,

    /// Which sandbox to use; it never runs without one
    #[arg(long, global = true, value_name = "TIER", default_value = "auto")]
    pub sandbox: Sandbox,

    /// A host, or host:port, that Judge0's callback_url may name; give it once for each
    #[arg(long, value_name = "HOST")]
    pub allow_callback: Vec<AllowedHost>,

    /// A site whose pages may call the server, such as https://example.org; give it once for each.
    /// `*` allows any, and needs --token-file
    #[arg(long, value_name = "ORIGIN")]
    pub allow_origin: Vec<AllowedOrigin>,

    #[command(flatten)]
    pub timing: Timing,

    #[command(flatten, next_help_heading = "Caps")]
    pub caps: Caps,
}

#[derive(Subcommand)]
pub enum Command {
    /// Only judge, for servers that use the same database
    #[command(after_help = "Example:\n  judge-server worker --database postgres://judge@db/judge")]
    Worker,
}

#[derive(Clone, Copy, Args)]
pub struct Timing {
    /// How long after a worker's last sign of life its submissions go to another
    #[arg(long, global = true, value_name = "TIME", default_value = "30s", value_parser = period)]
    pub lease: Duration,

    /// On SIGTERM, how long to go on with the submissions in hand before handing them back
    #[arg(long, global = true, value_name = "TIME", default_value = "10s")]
    #[arg(value_parser = humantime::parse_duration)]
    pub grace: Duration,

    /// The most that a submission with its own cases may take on the clock, once a worker has it
    #[arg(long, global = true, value_name = "TIME", default_value = "5min", value_parser = period)]
    pub max_total_time: Duration,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Sandbox {
    Auto,
    Namespaces,
    Landlock,
}

impl Sandbox {
    pub fn tier(self) -> Option<judge::Tier> {
        match self {
            Self::Auto => None,
            Self::Namespaces => Some(judge::Tier::Namespaces),
            Self::Landlock => Some(judge::Tier::Landlock),
        }
    }
}

/// A time such as `30s` or `7d`, from a second to a hundred years.
pub fn period(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(text).map_err(|cause| cause.to_string())?;
    let is_in_range = (1..=100 * 366 * 24 * 3600).contains(&time.as_secs());
    is_in_range.then_some(time).ok_or_else(|| "it must be from 1s to 100years".into())
}
