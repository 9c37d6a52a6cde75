//! What went wrong, in words for a person and as a remedy for the engine.

mod overflow;
mod redaction;
mod refusal;
mod report;
mod verdict;

use std::error::Error as _;
use std::time::Duration;

use bobbin_access::TlsFailure;
use bobbin_domain::{Error, ErrorCode};

pub use redaction::redact;
pub use report::{Report, http_date};

use crate::preset::Service;
use crate::server::Server;
use crate::{ModelError, Remedy, Request};

const DETAIL_CHARS: usize = 1500;
const RETRY: Remedy = Remedy::Retry { after: None };

#[derive(Debug)]
pub enum Fault {
    /// The service said what is wrong.
    Reported(Box<Report>),
    Transport(reqwest::Error),
    Silent(Duration),
    /// The body ended before the terminal signal.
    Cut,
    Garbled(String),
    TooLarge,
    /// The body, which is not in the expected protocol.
    Foreign(String),
    /// The answer comes from Ollama's compatible API, which may have dropped a part of the prompt.
    IsOllama,
}

impl From<Report> for Fault {
    fn from(report: Report) -> Self {
        Self::Reported(report.into())
    }
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        Self::Transport(error.without_url())
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Garbled(error.to_string())
    }
}

/// A code, what to tell the person, and what could help.
type Verdict = (ErrorCode, String, Remedy);

impl Fault {
    /// `request` is the model call that failed, if it was one.
    pub fn explain(self, server: &Server, request: Option<&Request>) -> ModelError {
        let name = &server.name;
        let (code, advice, remedy) = match &self {
            Self::Reported(report) => verdict::of(report, server, request),
            Self::Transport(error) => of_transport(error, server),
            Self::Silent(wait) => {
                let advice =
                    format!("{name} sent nothing for {} seconds. Check that it works, and try again.", wait.as_secs());
                (ErrorCode::Timeout, advice, RETRY)
            }
            Self::Cut => broken_off(server),
            Self::Garbled(_) => {
                (ErrorCode::BrokenStream, format!("{name} sent something that cannot be read. Try again."), RETRY)
            }
            Self::TooLarge => {
                let advice =
                    format!("{name} sent more in one piece than Bobbin takes. Check its URL, or ask for less.");
                (ErrorCode::BrokenStream, advice, Remedy::Person)
            }
            Self::Foreign(_) => not_a_service(server),
            Self::IsOllama => {
                let advice = format!("{name} is an Ollama server, and has to be set up as one. Try again.");
                (ErrorCode::InvalidPrompt, advice, Remedy::Recognised(Service::Ollama.preset().id.into()))
            }
        };
        // Keys go first, since a cut could leave half of one.
        let words = redact(&self.into_words(), &server.secrets);
        let mut detail: String = words.trim().chars().filter(|&c| c == '\n' || !c.is_control()).collect();
        if let Some((end, _)) = detail.char_indices().nth(DETAIL_CHARS) {
            detail.replace_range(end.., "…");
        }
        ModelError { error: Error::new(code, advice).with_detail(detail), remedy }
    }

    fn into_words(self) -> String {
        match self {
            Self::Reported(report) => report.message,
            Self::Transport(error) => {
                let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
                root.map_or_else(|| error.to_string(), ToString::to_string)
            }
            Self::Garbled(words) => words,
            Self::Foreign(body) => Report::of_payload(&body).message,
            Self::Silent(_) | Self::Cut | Self::TooLarge | Self::IsOllama => String::new(),
        }
    }
}

fn of_transport(error: &reqwest::Error, server: &Server) -> Verdict {
    let (name, address) = (&server.name, server.base.origin().ascii_serialization());
    match TlsFailure::of(error) {
        Some(TlsFailure::Certificate) => {
            let advice = format!(
                "The certificate of {name} at {address} is not trusted. Check the URL and this computer's clock. \
                 If a private authority signed it, give the provider that authority's CA file."
            );
            (ErrorCode::Certificate, advice, Remedy::Person)
        }
        Some(TlsFailure::NotTls) => {
            let advice =
                format!("{name} at {address} does not speak HTTPS. Check the port, or use http:// in its URL.");
            (ErrorCode::WrongUrl, advice, Remedy::Person)
        }
        None if error.is_connect() => {
            let check =
                if server.is_local() { "Start the server, or check" } else { "Check the network, any proxy, and" };
            (ErrorCode::Unreachable, format!("Bobbin cannot reach {name} at {address}. {check} its URL."), RETRY)
        }
        None => broken_off(server),
    }
}

fn broken_off(server: &Server) -> Verdict {
    let advice = format!("The connection to {} ended before the answer did. Try again.", server.name);
    (ErrorCode::BrokenStream, advice, RETRY)
}

fn not_a_service(server: &Server) -> Verdict {
    let Server { name, base, .. } = server;
    let advice =
        format!("What answers at {base} is not the model service expected. Check the URL and protocol of {name}.");
    (ErrorCode::WrongUrl, advice, Remedy::Person)
}
