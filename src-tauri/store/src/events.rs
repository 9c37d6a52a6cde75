use bobbin_domain::{LoggedEvent, Result, RunId};
use sqlx::types::Json;

use crate::columns::{Columns, Stored};
use crate::deferred::values;
use crate::{Reader, Writer};

impl Reader {
    pub async fn events(&mut self, run: &RunId) -> Result<Vec<LoggedEvent>> {
        let query = sqlx::query("SELECT batch FROM events WHERE run_id = ? ORDER BY first_seq").bind(run.as_str());
        let rows = query.fetch_all(self.db()).await.stored()?;
        // A damaged batch leaves a gap in the numbers.
        Ok(rows.iter().flat_map(|row| row.json::<Vec<LoggedEvent>>("batch").unwrap_or_default()).collect())
    }
}

impl Writer {
    pub async fn log_events(&mut self, run: &RunId, events: &[LoggedEvent]) -> Result<()> {
        let Some(first) = events.first() else { return Ok(()) };
        self.defer("REPLACE INTO events VALUES (?, ?, ?)", values![run.as_str(), first.seq as i64, Json(events)]).await
    }
}
