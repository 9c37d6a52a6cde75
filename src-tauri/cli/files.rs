//! The files that an agent or a project can search.

use std::path::PathBuf;

use bobbin_domain::{Holder, Result};
use bobbin_engine::{Engine, Upload};

#[derive(clap::Args)]
pub struct Files {
    /// Give it a file to search
    #[arg(long, value_name = "FILE")]
    file: Vec<PathBuf>,
    /// Take this file away
    #[arg(long, value_name = "NAME")]
    no_file: Vec<String>,
}

impl Files {
    pub async fn give(self, engine: &Engine, holder: Holder) -> Result<()> {
        for name in &self.no_file {
            engine.remove_file(&holder, name).await?;
        }
        for file in &self.file {
            engine.give_file(&holder, Upload::of_file(file).await?).await?;
        }
        Ok(())
    }
}

pub async fn names(engine: &Engine, holder: Holder) -> Result<Vec<String>> {
    Ok(engine.held_files(holder).await?.into_iter().map(|held| held.attachment.name).collect())
}
