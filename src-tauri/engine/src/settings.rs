use bobbin_domain::{Error, Result, Settings, Spend, Timestamp};
use bobbin_store::Reader;
use serde::Serialize;
use ts_rs::TS;

use crate::Engine;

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
        let mut writer = self.write().await?;
        writer.save_settings(settings).await?;
        writer.commit().await?;
        self.apply_retention().await
    }

    pub async fn spending(&self) -> Result<Spending> {
        Spending::read(&mut self.store.read().await?).await
    }
}
