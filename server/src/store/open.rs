//! Finds the database, connects, and brings its schema up to date.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use sqlx::migrate::{MigrateError, Migration, MigrationSource, MigrationType, Migrator};
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection};
use tokio::time::{sleep, timeout};

use super::{Pool, Store, Wakeups, postgres};

/// To connect and to migrate, which may wait for another process that is doing so.
const LONGEST_START: Duration = Duration::from_secs(120);

/// In order. One that has been released never changes, as the database keeps its checksum.
#[derive(Debug)]
struct Migrations(&'static [(&'static str, &'static str)]);

const SQLITE: Migrations = Migrations(&[
    ("submissions", include_str!("../../migrations/sqlite/0001_submissions.sql")),
    ("sizes", include_str!("../../migrations/sqlite/0002_sizes.sql")),
    ("protocols", include_str!("../../migrations/sqlite/0003_protocols.sql")),
]);
const POSTGRES: Migrations = Migrations(&[
    ("submissions", include_str!("../../migrations/postgres/0001_submissions.sql")),
    ("sizes", include_str!("../../migrations/postgres/0002_sizes.sql")),
    ("protocols", include_str!("../../migrations/postgres/0003_protocols.sql")),
]);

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

    pub fn file(&self) -> Option<&Path> {
        if let Self::Sqlite(path) = self { Some(path) } else { None }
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
        let opening = async {
            match location {
                Location::Sqlite(path) => open_sqlite(path).await,
                Location::Postgres(options) => open_postgres(options).await,
            }
        };
        let late = |_| Err(anyhow!("it gave no answer in {} s", LONGEST_START.as_secs()));
        let pool = timeout(LONGEST_START, opening).await.unwrap_or_else(late);
        // sqlx's errors already end with their causes.
        let pool = pool.map_err(|cause| anyhow!("cannot open the database {location}: {cause}"))?;
        let sqlite_file = location.file().map(Path::to_owned);
        Ok(Self {
            pool,
            wakeups: Wakeups::default(),
            sqlite_file,
            last_refusal: Default::default(),
        })
    }
}

async fn open_sqlite(path: &Path) -> Result<Pool> {
    // It holds people's sources, so only its owner may read it.
    let folder = path.parent().unwrap_or(path);
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    // SQLite's own locks cover neither the switch to WAL nor a whole migration.
    let turn = File::open(folder)?;
    while let Err(TryLockError::WouldBlock) = turn.try_lock() {
        sleep(Duration::from_millis(20)).await;
    }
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
    // PgBouncer refuses this setting, and no float is read.
    let options = options.clone().extra_float_digits(None);
    // Not through the pool, which would report a refused connection only as a timeout.
    let mut connection = options.connect().await?;
    postgres::require_own_session(&mut connection, &options).await?;
    postgres::require_unicode(&mut connection).await?;
    Migrator::new(POSTGRES).await?.run(&mut connection).await.map_err(explained)?;
    connection.close().await?;
    Ok(Pool::Postgres(postgres::pool(options)))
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
