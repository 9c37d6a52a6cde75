//! Automatic backups, and going back to one. That needs no engine, since a damaged history opens none.

use std::path::PathBuf;

use bobbin_domain::{Result, Timestamp};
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
        self.store.back_up_if_due().await
    }
}
