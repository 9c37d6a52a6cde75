//! From a name to a model that is ready to run.

use bobbin_domain::{Error, ErrorCode, Result, size_in_words};
use serde::Serialize;
use ts_rs::TS;

use crate::hub::{Hub, Name, Plan};
use crate::memory::{Footprint, installed_memory};
use crate::models::LOCK_POLL;
use crate::shelf::{Origin, Place, Record, length, storage};
use crate::{Installed, Models, child};

/// Left free for the history, which is on the same disk.
const DISK_MARGIN: u64 = 200_000_000;

/// What a download would take.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Quote {
    pub name: String,
    /// What is still to fetch.
    pub download_bytes: u64,
    /// What the model takes once it is ready. Until then, the download lies beside it.
    pub disk_bytes: u64,
    pub memory_bytes: u64,
    pub caution: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "PullStage")]
pub enum Stage {
    Downloading,
    Checking,
    Preparing,
}

impl Models {
    /// Asks the hub, unless a download has begun, and fetches no weights.
    pub async fn quote(&self, name: &str) -> Result<Quote> {
        let place = self.place(name);
        let (name, plan) = match place.record() {
            Some(ref record @ Record { facts: Some(facts), .. }) => {
                return Ok(quote(record.name.clone(), 0, length(&place.weights(record)), facts.footprint));
            }
            Some(Record { name, origin: Origin::Hub(plan), .. }) => (name, plan),
            _ => {
                let name = Name::parse(name)?;
                Hub::new().await?.plan(name).await?
            }
        };
        check_space(&place, &name, &plan)?;
        Ok(quote(name, plan.missing(&place.downloads()), plan.prepared_bytes, plan.footprint))
    }

    /// `progress` gets the bytes done and due in each stage. Dropping the future cancels, and keeps what was fetched.
    pub async fn pull(&self, name: &str, progress: impl Fn(Stage, u64, u64) + Send + Sync) -> Result<Installed> {
        let (name, place) = (Name::parse(name)?, self.place(name));
        let folder = place.downloads();
        let _lock = loop {
            if let Some(lock) = place.try_lock()? {
                break lock;
            }
            // Another process is at it, so this one shows how far that has got.
            if let Some(Record { origin: Origin::Hub(plan), facts: None, .. }) = place.record() {
                progress(Stage::Downloading, plan.bytes() - plan.missing(&folder), plan.bytes());
            }
            tokio::time::sleep(LOCK_POLL).await;
        };
        let hub = Hub::new().await?;
        let (name, plan) = match place.record() {
            Some(record) if record.facts.is_some() => return Ok(finish(&place, &record).await),
            Some(Record { name, origin: Origin::Hub(plan), .. }) => (name, plan),
            _ => hub.plan(name).await?,
        };
        check_space(&place, &name, &plan)?;
        let mut record = Record { name, origin: Origin::Hub(plan.clone()), facts: None };
        place.save(&record)?;
        hub.download(&plan, &folder, &progress).await?;

        progress(Stage::Preparing, 0, plan.prepared_bytes);
        let (source, file) = match plan.gguf() {
            Some(gguf) => (None, gguf.path(&folder)),
            None => (Some(folder.as_path()), folder.join("weights.part")),
        };
        let prepared = child::prepare(&record.name, source, &file, |done, all| progress(Stage::Preparing, done, all));
        record.facts = Some(prepared.await?);
        // In this order, a crash between the two loses no download.
        place.save(&record)?;
        std::fs::rename(file, place.own_weights()).map_err(storage)?;
        Ok(finish(&place, &record).await)
    }
}

async fn finish(place: &Place, record: &Record) -> Installed {
    // What stays is counted in the model's size, and goes with it.
    let _ = tokio::fs::remove_dir_all(place.downloads()).await;
    place.describe(record)
}

fn quote(name: String, download_bytes: u64, disk_bytes: u64, footprint: Footprint) -> Quote {
    let memory = installed_memory();
    let caution = (!footprint.fits(memory)).then(|| {
        let [needed, memory] = [footprint.bytes(), memory].map(size_in_words);
        format!("It needs about {needed} of this computer's {memory} of memory, so it may be very slow or not start.")
    });
    Quote { name, download_bytes, disk_bytes, memory_bytes: footprint.bytes(), caution }
}

fn check_space(place: &Place, name: &str, plan: &Plan) -> Result<()> {
    let made = if plan.gguf().is_some() { 0 } else { plan.prepared_bytes };
    let (needed, free) = (plan.missing(&place.downloads()).saturating_add(made + DISK_MARGIN), place.free_space()?);
    if needed <= free {
        return Ok(());
    }
    let [needed, free] = [needed, free].map(size_in_words);
    let advice =
        format!("{name} needs {needed} of disk space, and {free} is free. Make room, or choose a smaller model.");
    Err(Error::new(ErrorCode::Storage, advice))
}
