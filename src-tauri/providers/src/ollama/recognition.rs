use std::time::Duration;

use reqwest::header::{DATE, HeaderMap};
use serde_json::Value;
use tokio::time::timeout;

use crate::failure::http_date;
use crate::server::Server;

const CONFIRMATION_LIMIT: Duration = Duration::from_secs(5);
const FRESH_SECONDS: u64 = 60 * 60;

/// Whether an answer's first payload is one that Ollama has just written.
pub fn seems_to_answer(server: &Server, headers: &HeaderMap, payload: &str) -> bool {
    if !server.service.may_be_mistaken() || !payload.contains("fp_ollama") {
        return false;
    }
    // An old one comes from a cache or a recording, behind which there is no Ollama to ask.
    let created = serde_json::from_str::<Value>(payload).ok().and_then(|chunk| chunk["created"].as_i64());
    let now = headers.get(DATE).and_then(|date| http_date(date.to_str().ok()?));
    created.zip(now).is_some_and(|(created, now)| created.abs_diff(now.as_second()) < FRESH_SECONDS)
}

/// Whether Ollama's own API is there. A gateway in front of it passes on its answers, but not that.
pub async fn confirms(server: &Server) -> bool {
    let version = timeout(CONFIRMATION_LIMIT, server.get(server.own_url("api/version"))).await;
    matches!(version, Ok(Ok(answer)) if answer["version"].is_string())
}
