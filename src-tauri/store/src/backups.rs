//! Whole copies of the database, made once a day, for when it is damaged.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bobbin_domain::{Error, ErrorCode, Result, Timestamp};
use serde::Serialize;
use sqlx::Connection;
use ts_rs::TS;

use crate::Store;
use crate::columns::Stored;

const KEPT: usize = 3;
const FILE: &str = "bobbin.db";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct AutomaticBackup {
    pub made_at: Timestamp,
    pub bytes: u64,
}

/// A folder beside the database. Each backup is a folder in it, named by its time, which appears only when whole.
pub struct Backups(PathBuf);

impl Backups {
    pub fn of(database: &Path) -> Self {
        Self(database.with_file_name("backups"))
    }

    /// Newest first.
    pub fn list(&self) -> Vec<AutomaticBackup> {
        let backup = |entry: fs::DirEntry| {
            let made_at = Timestamp(entry.file_name().to_str()?.parse().ok()?);
            Some(AutomaticBackup { made_at, bytes: self.file(made_at).metadata().ok()?.len() })
        };
        let mut all: Vec<_> = fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(backup).collect();
        all.sort_by_key(|backup| std::cmp::Reverse(backup.made_at));
        all
    }

    /// The next is made when it is due.
    pub async fn clear(&self) -> Result<()> {
        let _turn = self.wait_for_turn().await?;
        self.list().into_iter().try_for_each(|backup| self.remove(backup.made_at))
    }

    fn folder(&self, made_at: Timestamp) -> PathBuf {
        self.0.join(made_at.0.to_string())
    }

    pub(crate) fn file(&self, made_at: Timestamp) -> PathBuf {
        self.folder(made_at).join(FILE)
    }

    fn partial(&self) -> PathBuf {
        self.0.join("partial")
    }

    pub(crate) fn remove(&self, made_at: Timestamp) -> Result<()> {
        fs::remove_dir_all(self.folder(made_at)).stored()
    }

    pub(crate) fn remove_partial(&self) -> Result<()> {
        if self.partial().exists() { fs::remove_dir_all(self.partial()).stored() } else { Ok(()) }
    }

    /// Backing up and erasing take turns, across processes, so that no backup slips past an erase.
    fn take_turn(&self) -> Result<Option<File>> {
        let lock = File::create(self.0.with_extension("lock")).stored()?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).stored(),
        }
    }

    pub(crate) async fn wait_for_turn(&self) -> Result<File> {
        loop {
            match self.take_turn()? {
                Some(turn) => return Ok(turn),
                None => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    }

    fn is_due(&self) -> bool {
        let is_recent = |backup: &AutomaticBackup| {
            u128::from(backup.made_at.0.abs_diff(Timestamp::now().0)) < Timestamp::DAY.as_millis()
        };
        !self.list().iter().any(is_recent)
    }
}

impl Store {
    pub fn backups(&self) -> Backups {
        Backups::of(&self.file)
    }

    /// It holds up no writer. The copy is checked, so a damaged database pushes out no good backup.
    pub async fn back_up_if_due(&self) -> Result<()> {
        let backups = self.backups();
        if !backups.is_due() {
            return Ok(());
        }
        let Some(_turn) = backups.take_turn()? else { return Ok(()) };
        let worth = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size
                     WHERE EXISTS (SELECT 1 FROM threads) AND NOT EXISTS (SELECT 1 FROM erasures)";
        let bytes: Option<u64> = sqlx::query_scalar(worth).fetch_optional(self.read().await?.db()).await.stored()?;
        backups.remove_partial()?;
        let Some(bytes) = bytes.filter(|_| backups.is_due()) else { return Ok(()) };
        // A backup must not be what fills the disk.
        if fs4::available_space(&self.file).stored()? < 2 * bytes {
            return Err(Error::new(
                ErrorCode::Storage,
                "The disk has too little room for the day's backup. Free some space.",
            ));
        }
        let (made_at, copy) = (Timestamp::now(), backups.partial().join(FILE));
        fs::create_dir_all(backups.partial()).stored()?;
        let mut connection = self.own_connection(None).await?;
        let copied = sqlx::query("VACUUM INTO ?").bind(copy.to_string_lossy()).execute(&mut connection).await.stored();
        connection.close().await.stored()?;
        let checked = match copied {
            Ok(_) => crate::recovery::check(&copy).await,
            Err(error) => Err(error),
        };
        if let Err(error) = checked {
            return backups.remove_partial().and(Err(error));
        }
        fs::rename(backups.partial(), backups.folder(made_at)).stored()?;
        let mut all = backups.list();
        // After a clock that was wrong, the new one is not the latest.
        all.sort_by_key(|backup| backup.made_at > made_at);
        all.into_iter().skip(KEPT).try_for_each(|backup| backups.remove(backup.made_at))
    }
}
