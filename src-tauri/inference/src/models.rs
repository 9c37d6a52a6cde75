use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bobbin_domain::{Error, ErrorCode, Result};
use tokio::sync::Mutex;

use crate::child::{self, Endpoint, Model, Runner};
use crate::hub::Name;
use crate::shelf::{Installed, Origin, Place, Record};

pub(crate) const LOCK_POLL: Duration = Duration::from_millis(200);

/// The models in one folder, which several processes may share.
#[derive(Clone)]
pub struct Models {
    folder: Arc<Path>,
    runner: Arc<Mutex<Runner>>,
}

impl Models {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder: folder.into(), runner: Arc::default() }
    }

    /// By name, with the downloads that are not finished.
    pub fn installed(&self) -> Vec<Installed> {
        let mut all: Vec<_> =
            Place::all(&self.folder).filter_map(|place| Some(place.describe(&place.record()?))).collect();
        all.sort_by_cached_key(|model| model.name.to_lowercase());
        all
    }

    /// Adds a GGUF file where it lies, under its name without `.gguf`.
    pub async fn link(&self, gguf: &Path) -> Result<Installed> {
        let file = gguf.canonicalize().ok().filter(|file| file.is_file()).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("There is no file {}. Choose a GGUF file.", gguf.display()))
        })?;
        if file.to_str().is_none() {
            return Err(Error::invalid(format!("The path {} is not Unicode. Rename the file.", file.display())));
        }
        let has_ending = gguf.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gguf"));
        let name = if has_ending { gguf.file_stem() } else { gguf.file_name() };
        let name = name.unwrap_or_default().to_string_lossy().trim().to_owned();
        let facts = child::prepare(&name, None, &file, |_, _| {}).await?;
        let place = self.place(&name);
        let _lock = lock_soon(&place, &name).await?;
        if place.record().map(|old| place.weights(&old)).is_some_and(|old| old != file && old.exists()) {
            let advice = format!("Another file is already added as {name}. Remove that model, or rename this file.");
            return Err(Error::new(ErrorCode::NameTaken, advice));
        }
        let record = Record { name, origin: Origin::File(file), facts: Some(facts) };
        place.save(&record)?;
        Ok(place.describe(&record))
    }

    /// Deletes what was downloaded. A linked file is only forgotten.
    pub async fn remove(&self, name: &str) -> Result<()> {
        let place = self.place(name);
        if !place.exists() {
            return Err(Error::new(ErrorCode::NotFound, format!("There is no built-in model {name}.")));
        }
        let _lock = lock_soon(&place, name).await?;
        if let Some(record) = place.record() {
            self.runner.lock().await.forget(&record.name).await;
        }
        place.erase().await
    }

    /// Call it before each request, since the child may have ended. It returns before the model has loaded.
    pub async fn serve(&self, name: &str) -> Result<Endpoint> {
        let place = self.place(name);
        let missing = |advice| Error::new(ErrorCode::UnknownModel, advice);
        let record = place.record().ok_or_else(|| missing(format!("{name} is not installed. Download it first.")))?;
        let Installed { name, context_window, is_complete, .. } = place.describe(&record);
        if !is_complete {
            return Err(missing(format!("{name} is only partly downloaded. Download it again to get the rest.")));
        }
        let file = place.weights(&record);
        let changed = file.metadata().and_then(|metadata| metadata.modified()).map_err(|error| {
            missing(format!("{} cannot be read. Put it back, or add it from where it is.", file.display()))
                .with_detail(error)
        })?;
        self.runner.lock().await.serve(Model { name, file, changed, window: context_window as usize }).await
    }

    /// Ends the child, and any answer that it is writing.
    pub async fn stop(&self) {
        self.runner.lock().await.stop().await;
    }

    pub(crate) fn place(&self, name: &str) -> Place {
        Place::of(&self.folder, &Name::parse(name).map_or_else(|_| name.trim().into(), |name| name.to_string()))
    }
}

/// Allows a download that was just cancelled a moment to let go.
async fn lock_soon(place: &Place, name: &str) -> Result<File> {
    for _ in 0..5 {
        if let Some(lock) = place.try_lock()? {
            return Ok(lock);
        }
        tokio::time::sleep(LOCK_POLL).await;
    }
    Err(Error::new(ErrorCode::WrongStatus, format!("{name} is being downloaded. Cancel that first.")))
}
