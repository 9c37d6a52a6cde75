//! Puts the saved token on a server's requests, and renews it.
//!
//! rmcp's `AuthClient` would spend the refresh token once for every request that was refused, even where another
//! process already has, and would lose the new one if the request were cancelled meanwhile.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use bobbin_access::Http;
use futures_util::stream::BoxStream;
use http::{HeaderName, HeaderValue};
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::auth::{AuthError, CredentialStore, InMemoryCredentialStore};
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse, StreamableHttpResponseLimits,
};
use url::Url;

use super::saved::Saved;
use super::{REDIRECT_URL, SignIn, manager};
use crate::limits::MOST_MESSAGE_BYTES;
use crate::trouble::is_unauthorized;

const TIME_FOR_A_RIVAL_TO_SAVE: Duration = Duration::from_millis(500);

type Headers = HashMap<HeaderName, HeaderValue>;
type Outcome<T> = Result<T, StreamableHttpError<reqwest::Error>>;

#[derive(Clone)]
pub(crate) struct Bearer {
    pub client: reqwest::Client,
    pub http: Arc<Http>,
    pub sign_in: Arc<SignIn>,
    /// None for a server that has a key instead.
    pub server: Option<Url>,
}

impl Bearer {
    /// A request that was refused for its token has had no effect, and may be sent again with a better one.
    async fn send<T, F: Future<Output = Outcome<T>>>(&self, request: impl Fn(Option<String>) -> F) -> Outcome<T> {
        let Some(server) = &self.server else { return request(None).await };
        let saved = self.sign_in.saved_for(server);
        let mut token = saved.as_ref().and_then(Saved::access_token);
        if saved.is_some_and(|saved| saved.is_expiring()) {
            token = self.replace(server, &token, true).await.or(token);
        }
        let refusal = match request(token.clone()).await {
            Err(error) if is_unauthorized(&error) || matches!(error, StreamableHttpError::InsufficientScope(_)) => {
                error
            }
            outcome => return outcome,
        };
        match self.replace(server, &token, is_unauthorized(&refusal)).await {
            Some(better) => request(Some(better)).await,
            None => Err(refusal),
        }
    }

    /// A token other than `stale`: the keyring's if that differs, or else a new one.
    async fn replace(&self, server: &Url, stale: &Option<String>, may_refresh: bool) -> Option<String> {
        let (http, sign_in, server, stale) = (self.http.clone(), self.sign_in.clone(), server.clone(), stale.clone());
        // A task, because a refresh token often works only once: its successor has to be saved, come what may.
        let task = tokio::spawn(async move {
            let _turn = sign_in.turn.lock().await;
            let mut saved = sign_in.reload(&server).await?;
            if may_refresh && saved.access_token() == stale {
                match refresh(http, saved).await {
                    Ok(renewed) => {
                        sign_in.keep(renewed.clone()).await;
                        return renewed.access_token();
                    }
                    // Another process may have spent it a moment before us.
                    Err(AuthError::TokenRefreshRejected(_)) => tokio::time::sleep(TIME_FOR_A_RIVAL_TO_SAVE).await,
                    Err(error) => sign_in.log.note(&format!("The sign-in was not renewed: {error}")),
                }
                saved = sign_in.reload(&server).await?;
            }
            saved.access_token().filter(|token| Some(token) != stale.as_ref())
        });
        task.await.ok()?
    }
}

async fn refresh(http: Arc<Http>, saved: Saved) -> Result<Saved, AuthError> {
    let tokens = InMemoryCredentialStore::new();
    tokens.save(saved.tokens.clone()).await?;
    let mut manager = manager(http, &saved.resource, Some(saved.resource.clone()), &tokens).await?;
    manager.set_metadata(saved.authority.clone());
    manager.configure_client(saved.client.config(REDIRECT_URL))?;
    manager.refresh_token().await?;
    Ok(Saved { tokens: tokens.load().await?.ok_or(AuthError::AuthorizationRequired)?, ..saved })
}

impl StreamableHttpClient for Bearer {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<StreamableHttpPostResponse> {
        let mut limits = StreamableHttpResponseLimits::default();
        (limits.max_sse_event_size, limits.max_json_response_size) = (MOST_MESSAGE_BYTES, MOST_MESSAGE_BYTES);
        self.send(|token| {
            let (uri, message, session, headers) = (uri.clone(), message.clone(), session.clone(), headers.clone());
            self.client.post_message_with_response_limits(uri, message, session, token, headers, limits)
        })
        .await
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<BoxStream<'static, Result<sse_stream::Sse, SseError>>> {
        self.send(|token| {
            let (uri, session, after, headers) = (uri.clone(), session.clone(), last_event.clone(), headers.clone());
            self.client.get_stream_with_max_sse_event_size(uri, session, after, token, headers, MOST_MESSAGE_BYTES)
        })
        .await
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<()> {
        self.send(|token| self.client.delete_session(uri.clone(), session.clone(), token, headers.clone())).await
    }
}
