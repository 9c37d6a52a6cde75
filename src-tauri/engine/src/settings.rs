use bobbin_domain::limits::{self, check_length, clean_name};
use bobbin_domain::{Error, Result, SavedPrompt, Settings, Spend, Timestamp, same_name};
use bobbin_store::Reader;
use serde::Serialize;
use ts_rs::TS;

use crate::Engine;
use crate::names::{find_named, name_taken};

/// This calendar month, against the amount that the user set.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Spending {
    #[serde(flatten)]
    pub month: Spend,
    pub budget: Option<f64>,
    pub over_budget: bool,
}

impl Spending {
    pub(crate) async fn read(reader: &mut Reader) -> Result<Self> {
        let budget = reader.settings().await?.monthly_budget;
        let month = reader.spend_in_month(Timestamp::now()).await?;
        Ok(Self { month, budget, over_budget: month.cost.zip(budget).is_some_and(|(cost, budget)| cost > budget) })
    }
}

impl Engine {
    pub async fn settings(&self) -> Result<Settings> {
        self.store.read().await?.settings().await
    }

    pub async fn save_settings(&self, settings: &Settings) -> Result<()> {
        if settings.monthly_budget.is_some_and(|amount| !(amount.is_finite() && amount >= 0.0)) {
            return Err(Error::invalid("The monthly amount must be a number of dollars, zero or more."));
        }
        if settings.retention_days.is_some_and(|days| !(1..=36_500).contains(&days)) {
            return Err(Error::invalid("Threads can be kept for 1 to 36500 days."));
        }
        check_length("What you tell all agents", &settings.about_me, limits::INSTRUCTIONS_CHARS)?;
        for (index, SavedPrompt { name, text }) in settings.prompts.iter().enumerate() {
            if clean_name("A prompt's name", name)? != *name || name.contains([' ', '/']) {
                return Err(Error::invalid("A prompt's name cannot hold a space or a slash."));
            }
            if settings.prompts[..index].iter().any(|earlier| same_name(&earlier.name, name)) {
                return Err(name_taken("a prompt", name));
            }
            check_length("A prompt", text, limits::INSTRUCTIONS_CHARS)?;
        }
        let mut writer = self.write().await?;
        writer.save_settings(settings).await?;
        writer.commit().await?;
        self.apply_retention().await
    }

    pub async fn saved_prompt(&self, name: &str) -> Result<SavedPrompt> {
        let prompts = self.settings().await?.prompts;
        find_named("prompt", name.trim_start_matches('/'), prompts, |prompt| prompt.name.as_str())
    }

    pub async fn spending(&self) -> Result<Spending> {
        Spending::read(&mut self.store.read().await?).await
    }
}
