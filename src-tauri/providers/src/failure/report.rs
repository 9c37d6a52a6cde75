use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::Response;
use serde_json::Value;

use crate::json::Fields;

/// A service's own account of a failure, from any of the shapes that it comes in.
#[derive(Debug, Default)]
pub struct Report {
    /// The HTTP status, or the one that an error inside a stream names.
    pub status: Option<u16>,
    pub message: String,
    /// The error object.
    pub error: Value,
    /// The message and the error's codes, in lower case, to look for phrases in.
    pub clues: String,
    pub is_page: bool,
    pub location: Option<String>,
    pub retry_after: Option<Duration>,
    pub should_retry: Option<bool>,
}

impl Report {
    pub fn of_response(response: &Response, body: &str) -> Self {
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        let report = Self::of_payload(body);
        let in_milliseconds = header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000);
        let in_seconds =
            header("retry-after").and_then(|value| seconds(value).or_else(|| until(value, header("date"))));
        let status = response.status();
        Self {
            status: Some(status.as_u16()),
            message: if report.message.is_empty() { format!("HTTP {status}") } else { report.message },
            location: header("location").filter(|_| status.is_redirection()).map(Into::into),
            retry_after: report.retry_after.max(in_milliseconds).max(in_seconds),
            should_retry: header("x-should-retry").and_then(|value| value.parse().ok()),
            ..report
        }
    }

    pub fn of_payload(text: &str) -> Self {
        let text = text.trim();
        if text.starts_with('<') {
            return Self { message: page_title(text).unwrap_or("a web page").into(), is_page: true, ..Self::default() };
        }
        let body: Value = serde_json::from_str(text).unwrap_or_default();
        let body = body.get(0).unwrap_or(&body);
        // Ollama passes on its runner's error as a string.
        if let Some(inner) = body["error"].as_str().filter(|inner| inner.starts_with('{')) {
            return Self::of_payload(inner);
        }
        let error = [&body["error"], &body["response"]["error"]].into_iter().find(|error| error.is_object());
        let error = error.unwrap_or(body);
        let said = [&error["message"], &body["error"], &body["message"], &body["detail"]];
        let mut message = said.into_iter().find_map(Fields::some_text).unwrap_or(text).to_owned();
        if let Some(raw) = error["metadata"]["raw"].some_text() {
            message = format!("{message}: {}", Self::of_payload(raw).message);
        }
        let details = error["details"].list();
        let codes = ["code", "type", "status", "param"].map(|key| &error[key]);
        let codes = codes
            .into_iter()
            .chain(details.iter().flat_map(|detail| [&detail["reason"], &detail["violations"][0]["quotaId"]]));
        let clues = codes.filter_map(Fields::some_text).fold(message.clone(), |clues, code| clues + " " + code);
        let status = ["code", "status_code", "status"].iter().find_map(|key| {
            let status = error[key].as_u64().or_else(|| error[key].as_str()?.parse().ok())?;
            u16::try_from(status).ok().filter(|status| (400..600).contains(status))
        });
        let retry_after = details.iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?));
        Self { status, message, error: error.clone(), clues: clues.to_lowercase(), retry_after, ..Self::default() }
    }

    /// A failure that a stream gives as its reason for finishing.
    pub fn of_finish(reason: &str, words: Option<&str>) -> Self {
        Self { message: words.map_or_else(|| reason.into(), |words| format!("{reason}: {words}")), ..Self::default() }
    }

    pub fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.clues.contains(phrase))
    }
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

/// Measured on the server's clock where it gives one, since this computer's may be wrong.
fn until(date: &str, now: Option<&str>) -> Option<Duration> {
    let now = now.and_then(http_date).unwrap_or_else(Timestamp::now);
    Some(http_date(date)?.duration_since(now).try_into().unwrap_or_default())
}

pub fn http_date(text: &str) -> Option<Timestamp> {
    DateTimeParser::new().parse_timestamp(text).ok()
}

fn page_title(page: &str) -> Option<&str> {
    Some(page.split_once("<title>")?.1.split_once("</title>")?.0.trim())
}
