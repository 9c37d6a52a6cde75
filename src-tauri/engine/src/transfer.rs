//! Exports, imports and backups, as jobs that tell their progress and can be cancelled.

use std::io::Write;
use std::path::PathBuf;

use bobbin_archive::{BackupContents, Format, Report, Scope, Transfer, into_file};
use bobbin_domain::{Error, ErrorCode, JobId, Result, Timestamp, safe_file_name};
use tokio::runtime::Handle;

use crate::jobs::Job;
use crate::{Engine, Notice};

pub enum Destination {
    /// It appears whole or not at all.
    File(PathBuf),
    Stream(Box<dyn Write + Send>),
}

impl Destination {
    fn fill(self, write: impl AsyncFnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        match self {
            Self::File(file) => Handle::current().block_on(into_file(&file, write)),
            Self::Stream(mut out) => Handle::current().block_on(write(&mut out)),
        }
    }
}

impl Engine {
    pub async fn export(&self, job: JobId, scope: Scope, format: Format, to: Destination) -> Result<()> {
        self.work(job, move |transfer| to.fill(async |out| transfer.export(&scope, format, out).await)).await
    }

    pub async fn back_up(&self, job: JobId, to: Destination) -> Result<()> {
        self.work(job, move |transfer| to.fill(async |out| transfer.back_up(out).await)).await
    }

    pub async fn import(&self, job: JobId, file: PathBuf) -> Result<Report> {
        self.take_in(job, move |transfer| transfer.import(&file)).await
    }

    pub async fn inspect_backup(&self, file: PathBuf) -> Result<BackupContents> {
        self.work(JobId::generate(), move |_| bobbin_archive::inspect(&file)).await
    }

    pub async fn restore(&self, job: JobId, file: PathBuf) -> Result<Report> {
        self.take_in(job, move |transfer| Handle::current().block_on(transfer.restore(&file))).await
    }

    /// A name for the file that every system accepts. Without a scope it is a backup's.
    pub async fn export_name(&self, scope: Option<&Scope>, format: Format) -> Result<String> {
        let today = Timestamp::now().local("%Y-%m-%d");
        let name = match scope {
            Some(Scope::Threads(threads)) if threads.len() == 1 => self.thread(&threads[0]).await?.title,
            Some(Scope::Project(id)) => self.store.read().await?.project(id).await?.name,
            Some(_) => format!("Bobbin threads {today}"),
            None => format!("Bobbin backup {today}"),
        };
        let name = Some(safe_file_name(&name)).filter(|name| !name.is_empty());
        Ok(format!("{}.{}", name.as_deref().unwrap_or("Thread"), format.extension()))
    }

    async fn take_in(
        &self,
        job: JobId,
        read: impl FnOnce(&Transfer) -> Result<Report> + Send + 'static,
    ) -> Result<Report> {
        // Or a thread that is being erased would count as being here.
        self.finish_erasing().await?;
        let report = self.work(job, read).await;
        self.notify(Notice::Everything);
        report
    }

    async fn work<T: Send + 'static>(
        &self,
        job: JobId,
        work: impl FnOnce(&Transfer) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (engine, job) = (self.clone(), Job::begin(self, job));
        let transfer = Transfer {
            store: self.store.clone(),
            scratch: self.home().path().into(),
            private_folder: Box::new(move |thread| engine.private_folder(thread)),
            preferences: self.home().window().join("preferences.json"),
            stop: job.stop.clone(),
            progress: Box::new(move |done, total| job.tell(|job| Notice::Progress { job, done, total })),
        };
        let done = self.tasks.spawn_blocking(move || work(&transfer)).await;
        done.map_err(|error| Error::new(ErrorCode::Internal, "Bobbin ran into a fault of its own.").with_detail(error))?
    }
}
