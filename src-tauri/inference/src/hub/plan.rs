use std::path::Path;

use bobbin_domain::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::files::{Listed, choose};
use super::name::is_plain;
use super::{Hub, Name};
use crate::convert::{CONFIG, Config, TEMPLATE, TOKENIZER_CONFIG, forecast, template_in};
use crate::memory::Footprint;
use crate::model::Family;
use crate::unusable;

/// The files of one revision. It is stored, so that a resumed download does not mix two.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    pub repository: String,
    pub revision: String,
    pub files: Vec<Listed>,
    pub prepared_bytes: u64,
    pub footprint: Footprint,
}

impl Plan {
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.size).fold(0, u64::saturating_add)
    }

    pub fn missing(&self, folder: &Path) -> u64 {
        self.files.iter().map(|file| file.missing(folder)).fold(0, u64::saturating_add)
    }

    pub fn gguf(&self) -> Option<&Listed> {
        self.files.first().filter(|file| file.is_gguf())
    }
}

impl Hub {
    /// Returns the name as the hub spells it, too.
    pub async fn plan(&self, mut name: Name) -> Result<(String, Plan)> {
        let about: Value = self.ask(&format!("api/models/{}", name.repository), &name.repository).await?;
        if let Some(spelling) = about["id"].as_str().filter(|id| id.eq_ignore_ascii_case(&name.repository)) {
            name.repository = spelling.into();
        }
        let (title, repository) = (name.to_string(), name.repository);
        if about["gated"].is_string() || about["gated"] == true {
            let advice = "Choose another model, or download a GGUF file of it yourself and add that.";
            return Err(Error::invalid(format!("{title} is gated: its makers ask for an account. {advice}")));
        }
        let revision = about["sha"].as_str().filter(|sha| is_plain(sha)).ok_or_else(|| self.nonsense())?.to_owned();
        let listed = self.ask(&format!("api/models/{repository}/tree/{revision}"), &repository).await?;
        let refuse = |why| unusable(&title, why);
        let files = choose(listed, name.quantisation.as_deref()).map_err(refuse)?;

        let (prepared_bytes, footprint) = if files[0].is_gguf() {
            about["gguf"]["architecture"].as_str().map(Family::named).transpose().map_err(refuse)?;
            (files[0].size, guess(files[0].size))
        } else {
            let path = |file| format!("{repository}/resolve/{revision}/{file}");
            let config = Config::read(&self.ask(&path(CONFIG), &repository).await?).map_err(refuse)?;
            if !files.iter().any(|file| file.name == TEMPLATE) {
                template_in(&self.ask(&path(TOKENIZER_CONFIG), &repository).await?).map_err(refuse)?;
            }
            forecast(&config.shape)
        };
        Ok((title, Plan { repository, revision, files, prepared_bytes, footprint }))
    }
}

/// The hub does not give a GGUF file's dimensions, so these are the usual ones.
fn guess(file_bytes: u64) -> Footprint {
    Footprint { weights: (file_bytes / 4).saturating_mul(9), per_token: 250_000, trained_window: u64::MAX }
}
