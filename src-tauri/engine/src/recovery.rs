//! Automatic backups, and going back to one. That needs no engine, since a damaged history opens none.

use std::path::PathBuf;

use bobbin_domain::{Error, ErrorCode, Result, Timestamp};
use bobbin_store::{AutomaticBackup, Backups};

use crate::{Engine, Home};

impl Home {
    /// Newest first.
    pub fn automatic_backups(&self) -> Vec<AutomaticBackup> {
        Backups::of(&self.database()).list()
    }

    /// Goes back to the backup of that time, or else to an empty history. Returns where the present one is kept.
    pub async fn recover(&self, from: Option<Timestamp>) -> Result<PathBuf> {
        self.create()?;
        bobbin_store::recover(&self.database(), from, &self.set_aside()).await
    }
}

impl Engine {
    pub async fn back_up_if_due(&self) -> Result<()> {
        self.store.back_up_if_due().await.map_err(|error| match error.detail {
Some(cause) if error.code == ErrorCode::Storage => {
    let advice = "The day's backup could not be made. Check the free space, and the folder `backups` in Bobbin's data folder.";
    Error::new(ErrorCode::Storage, advice).with_detail(cause)
}
_ => error,
})
    }
}
