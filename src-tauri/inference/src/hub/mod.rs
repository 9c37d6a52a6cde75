//! Hugging Face, or a mirror of it. No request carries a key.

mod download;
mod files;
mod name;
mod plan;

use std::time::Duration;

use bobbin_access::{TlsFailure, client_builder, is_local, root_cause};
use bobbin_domain::{Error, ErrorCode, Result};
pub use name::Name;
pub use plan::Plan;
use reqwest::{Client, RequestBuilder, Response, redirect};
use serde::de::DeserializeOwned;
use url::Url;

/// A mirror may fetch a file for itself before it sends the first byte.
const SILENCE_LIMIT: Duration = Duration::from_secs(120);
const QUESTION_LIMIT: Duration = Duration::from_secs(60);
const ANSWER_BYTES: usize = 16 << 20;
const MOST_REDIRECTS: usize = 10;

pub struct Hub {
    base: Url,
    client: Client,
}

impl Hub {
    pub async fn new() -> Result<Self> {
        let address = std::env::var("HF_ENDPOINT").ok().filter(|address| !address.trim().is_empty());
        let base = Url::parse(address.as_deref().unwrap_or("https://huggingface.co")).ok();
        let base = base.filter(|base| matches!(base.scheme(), "http" | "https")).ok_or_else(|| {
            Error::invalid("HF_ENDPOINT is not a web address. Give one that starts with https://, or unset it.")
        })?;
        let builder = client_builder().redirect(redirect::Policy::custom(to_any_host)).read_timeout(SILENCE_LIMIT);
        let builder = if is_local(&base) { builder.no_proxy() } else { builder };
        let advice = "Bobbin cannot load the certificates to trust. Check the system's certificates.";
        let client = tokio::task::spawn_blocking(|| builder.build()).await.ok().and_then(Result::ok);
        Ok(Self { base, client: client.ok_or_else(|| Error::new(ErrorCode::Certificate, advice))? })
    }

    /// `path` is made of checked names.
    fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(format!("{}/{path}", self.base.as_str().trim_end_matches('/')))
    }

    async fn send(&self, request: RequestBuilder, repository: &str) -> Result<Response> {
        let response = request.send().await.map_err(|error| self.failure(&error))?;
        let host = self.host();
        let (code, advice) = match response.status().as_u16() {
            200..300 => return Ok(response),
            // The hub does not tell a private model from one that does not exist.
            401 | 403 | 404 => (
                ErrorCode::UnknownModel,
                format!(
                    "{host} does not offer {repository} without an account. Check the name, or choose another model."
                ),
            ),
            429 => (ErrorCode::RateLimitExceeded, format!("{host} has had too many requests. Try again in a while.")),
            _ => (ErrorCode::ServerError, format!("{host} failed to answer. Try again later.")),
        };
        Err(Error::new(code, advice).with_detail(response.status()))
    }

    async fn ask<T: DeserializeOwned>(&self, path: &str, repository: &str) -> Result<T> {
        let mut response = self.send(self.get(path).timeout(QUESTION_LIMIT), repository).await?;
        let mut body = Vec::new();
        while body.len() <= ANSWER_BYTES
            && let Some(chunk) = response.chunk().await.map_err(|error| self.failure(&error))?
        {
            body.extend(chunk);
        }
        serde_json::from_slice(&body).map_err(|error| self.nonsense().with_detail(error))
    }

    fn nonsense(&self) -> Error {
        let advice = format!("{} did not answer as a model hub does. Check HF_ENDPOINT and the network.", self.host());
        Error::new(ErrorCode::WrongUrl, advice)
    }

    fn failure(&self, error: &reqwest::Error) -> Error {
        let host = self.host();
        let (code, advice) = match TlsFailure::of(error) {
            Some(_) => (
                ErrorCode::Certificate,
                format!("The connection to {host} is not trusted. Check the system's certificates."),
            ),
            None => (ErrorCode::Unreachable, format!("{host} cannot be reached. Check the network, and try again.")),
        };
        Error::new(code, advice).with_detail(root_cause(error))
    }

    fn host(&self) -> &str {
        self.base.host_str().unwrap_or_default()
    }
}

/// Weights are served from other hosts.
fn to_any_host(attempt: redirect::Attempt) -> redirect::Action {
    let loses_tls = attempt.url().scheme() != "https" && attempt.previous().iter().any(|url| url.scheme() == "https");
    if loses_tls || attempt.previous().len() > MOST_REDIRECTS { attempt.stop() } else { attempt.follow() }
}
