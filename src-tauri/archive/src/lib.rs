//! History as files: export, import, backup and restore. Everything here blocks now and then, so it needs a thread
//! of its own.

mod backup;
mod container;
mod destination;
mod foreign;
mod format;
mod intake;
mod pack;
mod readable;
mod report;
mod setup;
mod unpack;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use bobbin_domain::{Error, ErrorCode, ProjectId, Result, Shelf, ThreadId};
use bobbin_store::Store;
use serde::Deserialize;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

pub use destination::into_file;
pub use report::Report;
pub use unpack::{BackupContents, inspect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ExportFormat")]
pub enum Format {
    Md,
    Html,
    Bobbin,
}

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ExportScope")]
pub enum Scope {
    Threads(Vec<ThreadId>),
    Project(ProjectId),
    /// Every thread outside the trash.
    All,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Md => "md",
            Self::Html => "html",
            Self::Bobbin => "bobbin",
        }
    }
}

/// One export or import, and the home that it works on.
pub struct Transfer {
    pub store: Store,
    /// For unnamed temporary files.
    pub scratch: PathBuf,
    /// Where a thread's private folder is, whether or not it exists.
    pub private_folder: Box<dyn Fn(&ThreadId) -> PathBuf + Send>,
    /// The window's.
    pub preferences: PathBuf,
    /// Hears how much is done, and of how much.
    pub progress: Box<dyn Fn(u64, u64) + Send>,
    pub stop: CancellationToken,
}

impl Transfer {
    pub async fn export(&self, scope: &Scope, format: Format, out: &mut dyn Write) -> Result<()> {
        let threads = match scope {
            Scope::Threads(threads) => threads.clone(),
            Scope::Project(id) => self.on_shelf(Shelf::Project(id.clone())).await?,
            Scope::All => self.on_shelf(Shelf::All).await?,
        };
        if threads.is_empty() {
            return Err(Error::invalid("There are no threads to export."));
        }
        let mut out = BufWriter::with_capacity(1 << 16, out);
        match format {
            Format::Md => readable::write::<readable::Markdown>(self, &threads, &mut out).await?,
            Format::Html => readable::write::<readable::Html>(self, &threads, &mut out).await?,
            Format::Bobbin => pack::write(self, Some(scope), threads, &mut out).await?,
        }
        out.flush().map_err(destination::unwritten)
    }

    pub async fn back_up(&self, out: &mut dyn Write) -> Result<()> {
        let threads = [self.on_shelf(Shelf::All).await?, self.on_shelf(Shelf::Trash).await?].concat();
        let mut out = BufWriter::with_capacity(1 << 16, out);
        pack::write(self, None, threads, &mut out).await?;
        out.flush().map_err(destination::unwritten)
    }

    /// Finds the format by itself. Of a backup it takes only the history. Not for use inside a future.
    pub fn import(&self, path: &Path) -> Result<Report> {
        match unpack::Archive::open(path)? {
            Some(archive) => tokio::runtime::Handle::current().block_on(archive.take_in(self, false)),
            None => foreign::take_in(self, path),
        }
    }

    /// Adds all that the backup has to what is here.
    pub async fn restore(&self, path: &Path) -> Result<Report> {
        unpack::Archive::open_backup(path)?.take_in(self, true).await
    }

    async fn on_shelf(&self, shelf: Shelf) -> Result<Vec<ThreadId>> {
        let threads = self.store.read().await?.threads(shelf, None, u32::MAX).await?;
        Ok(threads.into_iter().map(|thread| thread.id).collect())
    }

    async fn each_piece(&self, hash: &str, mut write: impl FnMut(&[u8]) -> std::io::Result<()>) -> Result<()> {
        for place in 0.. {
            let Some(piece) = self.store.read().await?.file_piece(hash, place).await? else { break };
            write(&piece).map_err(destination::unwritten)?;
            self.check()?;
        }
        Ok(())
    }

    fn advance(&self, done: u64, total: u64) -> Result<()> {
        (self.progress)(done, total);
        self.check()
    }

    fn check(&self) -> Result<()> {
        if self.stop.is_cancelled() { Err(Error::new(ErrorCode::Cancelled, "It was cancelled.")) } else { Ok(()) }
    }
}

/// How far an export is, by its threads' messages.
struct Tally<'a> {
    transfer: &'a Transfer,
    done: u64,
    total: u64,
}

impl<'a> Tally<'a> {
    async fn of(transfer: &'a Transfer, threads: &[ThreadId]) -> Result<Self> {
        Ok(Self { transfer, done: 0, total: transfer.store.read().await?.count_messages(threads).await? })
    }

    fn add(&mut self, messages: usize) -> Result<()> {
        self.done += messages as u64;
        self.transfer.advance(self.done.min(self.total), self.total)
    }
}
