//! What models have answered to guardrails' questions, so that no text is asked about twice.

use bobbin_domain::{Guardrail, Result, ThreadId};
use sqlx::types::Json;

use crate::columns::Stored;
use crate::{Reader, Writer};

fn hashes(rule: &Guardrail, texts: &[&str]) -> Json<Vec<String>> {
    let hash = |text| blake3::hash(serde_json::json!([rule.text, rule.model, text]).to_string().as_bytes());
    Json(texts.iter().map(|text| hash(text).to_hex()[..32].into()).collect())
}

impl Reader {
    /// One for each text.
    pub async fn verdicts(&mut self, thread: &ThreadId, rule: &Guardrail, texts: &[&str]) -> Result<Vec<Option<bool>>> {
        let query = sqlx::query_scalar(
            "SELECT is_yes FROM json_each(?) LEFT JOIN verdicts ON thread_id = ? AND hash = value ORDER BY key",
        );
        query.bind(hashes(rule, texts)).bind(thread.as_str()).fetch_all(self.db()).await.stored()
    }
}

impl Writer {
    pub async fn save_verdict(
        &mut self,
        thread: &ThreadId,
        rule: &Guardrail,
        texts: &[&str],
        is_yes: bool,
    ) -> Result<()> {
        let query = sqlx::query("REPLACE INTO verdicts SELECT ?, value, ? FROM json_each(?)").bind(thread.as_str());
        query.bind(is_yes).bind(hashes(rule, texts)).execute(self.db()).await.map(drop).stored()
    }
}
