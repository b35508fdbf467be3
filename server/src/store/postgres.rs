//! What the server needs of PostgreSQL, and of any pooler before it. Each lack is refused at the
//! start, as later it would fail only some requests.

use std::time::Duration;

use anyhow::{Result, ensure};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, PgPool, Row};

/// A request gets 503 after waiting this long for a connection.
const CONNECTION_WAIT: Duration = Duration::from_secs(5);
const CONNECTIONS: u32 = 8;

pub fn pool(options: PgConnectOptions) -> PgPool {
    let pool = PgPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(CONNECTION_WAIT);
    // Else each connection would keep buffers as large as the largest row that it has met.
    let pool = pool.after_release(|connection, _| {
        connection.shrink_buffers();
        Box::pin(std::future::ready(Ok(true)))
    });
    pool.connect_lazy_with(options)
}

/// Prepared statements and `LISTEN` need a session. A pooler that lends sessions for less gives this
/// connection's to a second one, or gives this one another.
pub async fn require_own_session(
    connection: &mut PgConnection,
    options: &PgConnectOptions,
) -> Result<()> {
    const SESSION: &str = "SELECT pg_backend_pid()::text";
    let own = text_of(connection, SESSION).await?;
    let mut second = options.connect().await?;
    let is_lent_on = text_of(&mut second, SESSION).await? == own;
    let is_kept = text_of(connection, SESSION).await? == own;
    second.close().await?;
    ensure!(
        is_kept && !is_lent_on,
        "a pooler shares its sessions among clients; in PgBouncer, set pool_mode = session"
    );
    Ok(())
}

/// `SQL_ASCII` stores any bytes as they are.
pub async fn require_unicode(connection: &mut PgConnection) -> Result<()> {
    let encoding = text_of(connection, "SHOW server_encoding").await?;
    ensure!(
        ["UTF8", "SQL_ASCII"].contains(&&*encoding),
        "its encoding is {encoding}, which cannot hold every source; \
         make one with `createdb --encoding UTF8 --template template0`"
    );
    Ok(())
}

/// With no prepared statement, which may not work yet.
async fn text_of(connection: &mut PgConnection, sql: &str) -> Result<String> {
    let rows = connection.fetch_all(sql).await?;
    Ok(rows.first().ok_or(sqlx::Error::RowNotFound)?.try_get(0)?)
}
