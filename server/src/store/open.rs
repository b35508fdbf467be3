//! Finds the database, connects, and brings its schema up to date.

use std::fs::{DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use sqlx::migrate::{MigrateError, Migration, MigrationSource, MigrationType, Migrator};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection};

use super::{Pool, Store, Wakeups};

/// A request gets 503 after waiting this long for a connection.
const CONNECTION_WAIT: Duration = Duration::from_secs(5);
const POSTGRES_CONNECTIONS: u32 = 8;

/// In order. One that has been released never changes, as the database keeps its checksum.
#[derive(Debug)]
struct Migrations(&'static [(&'static str, &'static str)]);

const SQLITE: Migrations =
    Migrations(&[("submissions", include_str!("../../migrations/sqlite/0001_submissions.sql"))]);
const POSTGRES: Migrations =
    Migrations(&[("submissions", include_str!("../../migrations/postgres/0001_submissions.sql"))]);

pub enum Location {
    Sqlite(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

impl Location {
    /// Reads `--database`. No error repeats it, as it may hold a password.
    pub fn new(url: Option<&str>) -> Result<Self> {
        let Some(url) = url else {
            let folder = dirs::data_dir().context("there is no home folder; give --database")?;
            return Ok(Self::Sqlite(folder.join("judge/server.db")));
        };
        Ok(match url.split_once(':') {
            Some(("sqlite", "" | ":memory:")) => bail!("--database needs a file: sqlite:PATH"),
            Some(("sqlite", path)) => {
                Self::Sqlite(std::path::absolute(path.strip_prefix("//").unwrap_or(path))?)
            }
            Some(("postgres" | "postgresql", _)) => {
                Self::Postgres(Box::new(url.parse().context("cannot read --database")?))
            }
            _ => bail!("--database is sqlite:PATH or postgres://USER:PASSWORD@HOST/NAME"),
        })
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Sqlite(path) => write!(formatter, "sqlite:{}", path.display()),
            Self::Postgres(options) => {
                let (host, name) = (options.get_host(), options.get_database().unwrap_or(""));
                let host = options.get_socket().map_or(host.into(), |path| path.to_string_lossy());
                write!(formatter, "postgres://{host}:{}/{name}", options.get_port())
            }
        }
    }
}

impl Store {
    pub async fn open(location: &Location) -> Result<Self> {
        let pool = match location {
            Location::Sqlite(path) => open_sqlite(path).await,
            Location::Postgres(options) => open_postgres(options).await,
        };
        // sqlx's errors already end with their causes.
        let pool = pool.map_err(|cause| anyhow!("cannot open the database {location}: {cause}"))?;
        Ok(Self { pool, wakeups: Wakeups::default() })
    }
}

async fn open_sqlite(path: &Path) -> Result<Pool> {
    // It holds people's sources, so only its owner may read it.
    DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(path))?;
    File::options().append(true).create(true).mode(0o600).open(path)?;
    let options = SqliteConnectOptions::new()
        .filename(path)
        .journal_mode(SqliteJournalMode::Wal)
        // What has been acknowledged must outlast a loss of power.
        .synchronous(SqliteSynchronous::Full);
    // SQLite has one writer at a time, and a second connection would wait for it by sleeping.
    let pool = SqlitePoolOptions::new().max_connections(1).connect_with(options).await?;
    Migrator::new(SQLITE).await?.run(&pool).await.map_err(explained)?;
    Ok(Pool::Sqlite(pool))
}

async fn open_postgres(options: &PgConnectOptions) -> Result<Pool> {
    // Not through the pool, which would report a refused connection only as a timeout.
    let mut connection = options.connect().await?;
    Migrator::new(POSTGRES).await?.run(&mut connection).await.map_err(explained)?;
    connection.close().await?;
    let pool =
        PgPoolOptions::new().max_connections(POSTGRES_CONNECTIONS).acquire_timeout(CONNECTION_WAIT);
    Ok(Pool::Postgres(pool.connect_lazy_with(options.clone())))
}

fn explained(error: MigrateError) -> anyhow::Error {
    match error {
        MigrateError::VersionMissing(version) => anyhow!(
            "its schema has version {version}, from a later judge-server or another program"
        ),
        error => error.into(),
    }
}

type Resolved = Result<Vec<Migration>, sqlx::error::BoxDynError>;

impl MigrationSource<'static> for Migrations {
    fn resolve(self) -> Pin<Box<dyn Future<Output = Resolved> + Send>> {
        let migrations = (1..).zip(self.0).map(|(version, &(name, sql))| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into(), false)
        });
        Box::pin(std::future::ready(Ok(migrations.collect())))
    }
}
