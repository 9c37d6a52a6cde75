use std::fs::File;
use std::path::Path;

use bobbin_domain::{Error, ErrorCode, Result};
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};

use crate::columns::Stored;

/// A database at `user_version` n has had the first n of these. A released one never changes.
const MIGRATIONS: &[&str] = &[include_str!("../migrations/001.sql")];

pub async fn bring_up_to_date(writer: &mut SqliteConnection, file: &Path) -> Result<()> {
    if version(writer).await? == MIGRATIONS.len() {
        return Ok(());
    }
    // Switching to WAL does not wait for a busy database, so first starts must take turns.
    let lock_file = file.with_extension("lock");
    let locking = tokio::task::spawn_blocking(move || {
        let lock = File::create(lock_file)?;
        lock.lock().map(|()| lock)
    });
    let _lock = locking.await.expect("locking does not panic").stored()?;
    let version = version(writer).await?;
    sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(&mut *writer).await.stored()?;
    let mut transaction = writer.begin_with("BEGIN IMMEDIATE").await.stored()?;
    let script = format!("{}\nPRAGMA user_version = {};", MIGRATIONS[version..].join("\n"), MIGRATIONS.len());
    sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut *transaction).await.stored()?;
    transaction.commit().await.stored()
}

async fn version(writer: &mut SqliteConnection) -> Result<usize> {
    let version: u32 = sqlx::query_scalar("PRAGMA user_version").fetch_one(writer).await.stored()?;
    if version as usize > MIGRATIONS.len() {
        let advice = "This history was saved by a newer Bobbin, and was left untouched. Update Bobbin to open it.";
        return Err(Error::new(ErrorCode::NewerData, advice).with_detail(format!("database version {version}")));
    }
    Ok(version as usize)
}
