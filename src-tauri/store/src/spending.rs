use bobbin_domain::{Author, Result, Spend, ThreadId, Timestamp, Usage};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::columns::{Columns, Stored, not_found};
use crate::deferred::values;
use crate::{Reader, Writer};

/// What one agent's calls to one model took on one day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DaySpend {
    /// In the user's time zone, such as `2027-01-31`.
    pub day: String,
    pub agent: String,
    pub provider: String,
    pub model: String,
    pub spend: Spend,
}

impl Reader {
    /// From that day on, oldest first.
    pub async fn spending_since(&mut self, day: &str) -> Result<Vec<DaySpend>> {
        let rows =
            sqlx::query_as("SELECT * FROM spending WHERE day >= ?").bind(day).fetch_all(self.db()).await.stored()?;
        let row = |(day, agent, provider, model, input, output, cost, unpriced_calls)| {
            let usage = Some(Usage { input, output, ..Usage::default() });
            DaySpend { day, agent, provider, model, spend: Spend { usage, cost, unpriced_calls } }
        };
        Ok(rows.into_iter().map(row).collect())
    }

    /// The calendar month that `day` is in, in the user's time zone.
    pub async fn spend_in_month(&mut self, day: Timestamp) -> Result<Spend> {
        let (input, output, cost, unpriced_calls): (f64, f64, Option<f64>, u32) = sqlx::query_as(
            "SELECT total(input), total(output), sum(cost), coalesce(sum(unpriced_calls), 0) FROM spending
             WHERE day BETWEEN ?1 || '-01' AND ?1 || '-31'",
        )
        .bind(day.local("%Y-%m"))
        .fetch_one(self.db())
        .await
        .stored()?;
        let usage = Usage { input: input as u64, output: output as u64, ..Usage::default() };
        Ok(Spend { usage: Some(usage), cost, unpriced_calls })
    }
}

impl Writer {
    /// Unless that day has a figure already.
    pub async fn restore_spending(&mut self, row: &DaySpend) -> Result<()> {
        let usage = row.spend.usage.unwrap_or_default();
        let query = sqlx::query("INSERT OR IGNORE INTO spending VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
        let query = query.bind(&row.day).bind(&row.agent).bind(&row.provider).bind(&row.model);
        let query = query.bind(usage.input as i64).bind(usage.output as i64).bind(row.spend.cost);
        query.bind(row.spend.unpriced_calls).execute(self.db()).await.map(drop).stored()
    }

    /// Adds a model call to its thread's total and to the day's, so that neither is ever summed from history.
    pub async fn add_spend(&mut self, thread: &ThreadId, author: &Author, spend: &Spend) -> Result<()> {
        let query = sqlx::query("SELECT spend FROM threads WHERE id = ?").bind(thread.as_str());
        let row = query.fetch_optional(self.db()).await.stored()?.ok_or_else(|| not_found("thread", thread))?;
        let mut total: Spend = row.json("spend").unwrap_or_default();
        total.add(spend);
        let usage = spend.usage.unwrap_or_default();
        // A count that a server made up must not overflow the column.
        let tokens = |count: u64| u32::try_from(count).unwrap_or(u32::MAX);
        self.defer(
            "UPDATE threads SET spend = ?2 WHERE id = ?1;
             INSERT INTO spending VALUES (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE
                 SET input = input + ?7, output = output + ?8, cost = coalesce(cost + ?9, cost, ?9),
                     unpriced_calls = unpriced_calls + ?10",
            values![
                thread.as_str(),
                Json(total),
                Timestamp::now().local("%Y-%m-%d"),
                author.agent.as_str(),
                author.provider.as_str(),
                author.model.as_str(),
                tokens(usage.input),
                tokens(usage.output),
                spend.cost,
                spend.unpriced_calls
            ],
        )
        .await
    }
}
