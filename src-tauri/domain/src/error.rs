use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, at the grain at which a host offers a remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    InvalidInput,
    NotFound,
    NameTaken,
    /// There is no agent, provider or model to ask yet.
    NotSetUp,
    ThreadBusy,
    /// The run's status does not allow what was asked.
    WrongStatus,
    Storage,
    NewerData,
    DamagedData,
    KeyringUnavailable,
    KeyMissing,
    /// The service refused the key.
    Unauthorized,
    UnknownModel,
    /// Something answered, but it is not a model service.
    WrongUrl,
    Unreachable,
    Certificate,
    Timeout,
    RateLimitExceeded,
    QuotaExhausted,
    ContextOverflow,
    /// The service refused the request itself.
    InvalidPrompt,
    ServerError,
    BrokenStream,
    /// An MCP server cannot be started or reached, or answered with an error.
    ToolServer,
    SignInNeeded,
    /// A guardrail blocked something, or could not check it.
    Guardrail,
    /// The answer does not follow the agent's schema.
    InvalidOutput,
    /// The user stopped it.
    Cancelled,
    Internal,
}

/// A failure that the person has to hear of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "Failure")]
pub struct Error {
    pub code: ErrorCode,
    /// `advice` and `detail` as one line.
    pub message: String,
    /// What happened and what to do, in sentences.
    pub advice: String,
    /// The service's or the system's own words.
    pub detail: Option<String>,
}

impl Error {
    pub fn new(code: ErrorCode, advice: impl Into<String>) -> Self {
        let advice = advice.into();
        Self { code, message: advice.clone(), advice, detail: None }
    }

    pub fn invalid(advice: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidInput, advice)
    }

    pub fn with_detail(self, detail: impl ToString) -> Self {
        let detail = detail.to_string();
        if detail.is_empty() {
            return self;
        }
        Self { message: format!("{} ({detail})", self.advice), detail: Some(detail), ..self }
    }
}
