//! Tokens and cost, by day, agent and model.

use std::collections::BTreeMap;

use bobbin_domain::{Error, Result, Spend};
use bobbin_store::DaySpend;
use jiff::ToSpan;
use serde::Serialize;
use ts_rs::TS;

use crate::Engine;

const MOST_DAYS: u32 = 3660;

#[derive(Clone, Debug, Serialize, TS)]
pub struct UsageReport {
    pub total: Spend,
    /// Every day, oldest first.
    pub days: Vec<(String, Spend)>,
    /// These two with the most tokens first.
    pub agents: Vec<(String, Spend)>,
    pub models: Vec<(String, Spend)>,
}

fn summed(rows: &[DaySpend], key: impl Fn(&DaySpend) -> String) -> BTreeMap<String, Spend> {
    let mut sums = BTreeMap::<_, Spend>::new();
    rows.iter().for_each(|row| sums.entry(key(row)).or_default().add(&row.spend));
    sums
}

fn ranked(sums: BTreeMap<String, Spend>) -> Vec<(String, Spend)> {
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|(_, spend)| std::cmp::Reverse(spend.usage.map(|usage| usage.input.saturating_add(usage.output))));
    sums
}

impl Engine {
    /// Of today and the days before, that many in all.
    pub async fn usage(&self, days: u32) -> Result<UsageReport> {
        if !(1..=MOST_DAYS).contains(&days) {
            return Err(Error::invalid(format!("Usage can be shown for 1 to {MOST_DAYS} days.")));
        }
        let first = jiff::ZonedDateTime::now().date().saturating_sub((i64::from(days) - 1).days());
        let rows = self.store.read().await?.spending_since(&first.to_string()).await?;
        let (mut by_day, mut total) = (summed(&rows, |row| row.day.clone()), Spend::default());
        rows.iter().for_each(|row| total.add(&row.spend));
        let day = |date: jiff::civil::Date| (date.to_string(), by_day.remove(&date.to_string()).unwrap_or_default());
        Ok(UsageReport {
            total,
            days: first.series(1.day()).take(days as usize).map(day).collect(),
            agents: ranked(summed(&rows, |row| row.agent.clone())),
            models: ranked(summed(&rows, |row| format!("{} at {}", row.model, row.provider))),
        })
    }
}
