//! Putting an automatic backup in the place of a damaged database, which is kept aside.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use bobbin_domain::{Error, ErrorCode, Result, Timestamp};

use crate::columns::Stored;
use crate::{Backups, Store};

pub(crate) fn damaged() -> Error {
    let advice = "Bobbin's database is damaged, and was left as it is. Go back to an automatic backup, under Storage \
                  or with `bobbin recover`.";
    Error::new(ErrorCode::DamagedData, advice)
}

fn staging(database: &Path) -> PathBuf {
    database.with_file_name("recovering")
}

fn in_use_lock(database: &Path) -> std::io::Result<File> {
    File::create(database.with_file_name("in-use.lock"))
}

/// Where the lock cannot be made, opening the database will say why.
pub(crate) fn mark_in_use(database: &Path) -> Option<File> {
    let lock = in_use_lock(database).ok().filter(|lock| lock.lock_shared().is_ok())?;
    let _only_a_crash_leaves_one = fs::remove_dir_all(staging(database));
    Some(lock)
}

/// Goes back to the backup of that time, or else to an empty history. The present files move into a new folder in
/// `aside`, which is returned.
pub async fn recover(database: &Path, from: Option<Timestamp>, aside: &Path) -> Result<PathBuf> {
    let lock = in_use_lock(database).stored()?;
    let in_use = "Another Bobbin has this history open. Close its window and its terminals, and try again.";
    lock.try_lock().map_err(|_| Error::new(ErrorCode::ThreadBusy, in_use))?;

    let staging = staging(database);
    if staging.exists() {
        fs::remove_dir_all(&staging).stored()?;
    }
    fs::create_dir(&staging).stored()?;
    let fresh = staging.join("bobbin.db");
    let moved = stage(database, from, &fresh).await.and_then(|()| replace(database, &fresh, aside).stored());
    fs::remove_dir_all(&staging).stored().and(moved)
}

async fn stage(database: &Path, from: Option<Timestamp>, fresh: &Path) -> Result<()> {
    let backups = Backups::of(database);
    if let Some(made_at) = from {
        if backups.list().iter().all(|backup| backup.made_at != made_at) {
            return Err(Error::new(ErrorCode::NotFound, "There is no automatic backup of that time."));
        }
        // Where it lies, so that a change which a crash interrupted is taken back first.
        check(&backups.file(made_at)).await.map_err(|error| match error.code {
            ErrorCode::DamagedData => Error::invalid("That backup is damaged too. Nothing was changed. Try another."),
            _ => error,
        })?;
        fs::copy(backups.file(made_at), fresh).stored()?;
    }
    let store = Store::connect(fresh).await?;
    let logged = sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(&mut *store.writing().await?).await.stored();
    store.close().await;
    logged.and_then(|_| File::options().write(true).open(fresh).and_then(|file| file.sync_all()).stored())
}

pub(crate) async fn check(file: &Path) -> Result<()> {
    let store = Store::connect(file).await?;
    let verdict = sqlx::query_scalar::<_, String>("PRAGMA integrity_check(1)")
        .fetch_one(&mut *store.writing().await?)
        .await
        .stored();
    store.close().await;
    if verdict? == "ok" { Ok(()) } else { Err(damaged()) }
}

fn replace(database: &Path, fresh: &Path, aside: &Path) -> std::io::Result<PathBuf> {
    let aside = aside.join(Timestamp::now().local("%Y-%m-%d %H.%M.%S%.3f"));
    fs::create_dir_all(&aside)?;
    // The database goes first: if this is cut short, the next start finds none, and offers the backups again.
    for file in ["db", "db-wal", "db-shm"].map(|ending| database.with_extension(ending)) {
        if let Some(name) = file.file_name().filter(|_| file.exists()) {
            fs::rename(&file, aside.join(name))?;
        }
    }
    fs::rename(fresh, database).map(|()| aside)
}
