//! Why an exchange failed, and how to say so.

use bobbin_access::{TlsFailure, root_cause};
use bobbin_domain::{Error, ErrorCode};
use rmcp::service::{ClientInitializeError, ServiceError};
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;

use crate::context::Context;
use crate::remote::Remote;

pub(crate) enum Trouble {
    /// HTTP 401, with its `WWW-Authenticate` if it had one.
    Unauthorized(Option<String>),
    /// HTTP 403 with this `WWW-Authenticate`.
    ScopeLacking(String),
    Unreachable(String),
    Untrusted(String),
    /// The program ended, or the stream broke.
    Closed,
    Silent,
    /// The server answered with an error of the protocol's.
    Refused(rmcp::ErrorData),
    Unusable(String),
}

impl From<ServiceError> for Trouble {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(error) => Self::Refused(error),
            ServiceError::TransportSend(error) => error.into(),
            ServiceError::TransportClosed => Self::Closed,
            other => Self::Unusable(other.to_string()),
        }
    }
}

impl From<ClientInitializeError> for Trouble {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::JsonRpcError(error) => Self::Refused(error),
            ClientInitializeError::TransportError { error, .. } => error.into(),
            ClientInitializeError::ConnectionClosed(_) => Self::Closed,
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => (*fallback).into(),
            other => Self::Unusable(other.to_string()),
        }
    }
}

impl From<DynamicTransportError> for Trouble {
    fn from(error: DynamicTransportError) -> Self {
        use StreamableHttpError as Http;
        match error.error.downcast_ref::<Http<reqwest::Error>>() {
            Some(Http::AuthRequired(refusal)) => Self::Unauthorized(Some(refusal.www_authenticate_header.clone())),
            Some(Http::InsufficientScope(refusal)) => Self::ScopeLacking(refusal.www_authenticate_header.clone()),
            Some(error) if is_unauthorized(error) => Self::Unauthorized(None),
            Some(Http::Client(error)) if TlsFailure::of(error).is_some() => Self::Untrusted(root_cause(error)),
            Some(Http::Client(error)) if error.is_connect() => Self::Unreachable(root_cause(error)),
            Some(Http::Client(_) | Http::TransportChannelClosed | Http::UnexpectedEndOfStream) => Self::Closed,
            _ => Self::Unusable(error.error.to_string()),
        }
    }
}

impl Trouble {
    /// A demand to sign in is also kept, for the sign-in to start from.
    pub async fn report(&self, context: &Context, remote: Option<&Remote>, starting: bool) -> Error {
        let sign_in = |predicate| Error { code: ErrorCode::SignInNeeded, ..context.error(predicate, "") };
        let tail = context.log.tail();
        let (predicate, detail) = match (self, remote) {
            (Self::Unauthorized(_) | Self::ScopeLacking(_), Some(remote)) if remote.has_key() => {
                ("refused the key in its Authorization header. Check the key, and what it allows.", "")
            }
            (Self::ScopeLacking(challenge), Some(remote)) => {
                if context.sign_in.widen(&remote.url, challenge).await {
                    return sign_in("needs more access than you gave it. Sign in to it again.");
                }
                ("does not let your account do that. Check the account's permissions.", challenge.as_str())
            }
            (Self::ScopeLacking(challenge), None) | (Self::Unauthorized(Some(challenge)), _) => {
                context.sign_in.challenged(challenge);
                return sign_in("needs you to sign in.");
            }
            (Self::Unauthorized(None), _) => return sign_in("needs you to sign in, or to give it a key as a header."),
            (Self::Unreachable(cause), _) => {
                ("cannot be reached. Check its address, and that it is running.", cause.as_str())
            }
            (Self::Untrusted(cause), _) => {
                ("has no secure connection that Bobbin can trust. Check its address and certificate.", cause.as_str())
            }
            (Self::Closed, None) if starting => ("ended as it started. Check its command and variables.", &*tail),
            (Self::Silent, None) if starting => {
                ("did not start in time. Check that its command runs an MCP server on stdio.", &*tail)
            }
            (Self::Closed | Self::Silent, _) if starting => ("did not answer. Check its address.", ""),
            (Self::Closed, _) => ("stopped before it answered. Check what it did before you try again.", &*tail),
            (Self::Silent, _) => ("did not answer in time. Check what it did before you try again.", &*tail),
            (Self::Refused(error), None) if starting => ("refused to connect. Check its log.", &*error.message),
            (Self::Refused(rmcp::ErrorData { message, .. }), Some(_)) if starting => (NOT_MCP, &**message),
            (Self::Unusable(why), Some(_)) if starting => (NOT_MCP, why.as_str()),
            (Self::Refused(error), _) => ("refused the request.", &*error.message),
            (Self::Unusable(why), _) => ("gave an answer that Bobbin cannot use. Check its log.", why.as_str()),
        };
        context.error(predicate, detail)
    }
}

const NOT_MCP: &str = "did not accept an MCP connection. Check its address, which often ends in /mcp: \
    Bobbin speaks Streamable HTTP, and not the older SSE transport.";

pub(crate) fn is_unauthorized(error: &StreamableHttpError<reqwest::Error>) -> bool {
    match error {
        // rmcp has no type for a 401 without a challenge.
        StreamableHttpError::UnexpectedServerResponse(text) => text.starts_with("HTTP 401"),
        other => matches!(other, StreamableHttpError::AuthRequired(_)),
    }
}
