//! The sign-in that the host keeps for us.

use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use bobbin_domain::{Error, ErrorCode, Result};
use oauth2::TokenResponse;
use rmcp::transport::auth::{AuthorizationMetadata, StoredCredentials, WWWAuthenticateParams};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::log::Log;
use crate::{Host, lock};

const TIME_TO_ARRIVE: Duration = Duration::from_secs(30);

/// All that a refresh needs, so that starting costs no discovery and a server cannot redirect the refresh token.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Saved {
    /// The only one that the access token is sent to.
    pub origin: String,
    pub resource: String,
    pub authority: AuthorizationMetadata,
    pub client: Registration,
    pub tokens: StoredCredentials,
    /// Demanded since. The next sign-in may be another process's.
    pub wanted_scopes: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Registration {
    pub id: String,
    pub secret: Option<String>,
    /// By the user, as opposed to registered by us.
    pub was_given: bool,
}

impl Saved {
    pub fn new(
        server: &Url,
        resource: String,
        mut authority: AuthorizationMetadata,
        client: Registration,
        tokens: StoredCredentials,
    ) -> Self {
        // Keyring entries are small, and metadata can run to many kilobytes.
        authority.additional_fields.retain(|name, _| name == "token_endpoint_auth_methods_supported");
        authority.scopes_supported = None;
        Self {
            origin: server.origin().ascii_serialization(),
            resource,
            authority,
            client,
            tokens,
            wanted_scopes: vec![],
        }
    }

    pub fn is_from(&self, authority: &AuthorizationMetadata) -> bool {
        self.authority.issuer == authority.issuer && self.authority.token_endpoint == authority.token_endpoint
    }

    pub fn scopes(&self) -> impl Iterator<Item = &String> {
        self.tokens.granted_scopes.iter().chain(&self.wanted_scopes)
    }

    pub fn access_token(&self) -> Option<String> {
        Some(self.tokens.token_response.as_ref()?.access_token().secret().clone())
    }

    pub fn is_expiring(&self) -> bool {
        let lifetime = self.tokens.token_response.as_ref().and_then(TokenResponse::expires_in);
        let (Some(lifetime), Some(received)) = (lifetime, self.tokens.token_received_at) else { return false };
        let age = UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(Duration::from_secs(received));
        age > lifetime - TIME_TO_ARRIVE.min(lifetime / 2)
    }

    fn hide_from(&self, log: &Log) {
        log.hide(self.client.secret.as_deref().unwrap_or_default());
        if let Some(tokens) = &self.tokens.token_response {
            log.hide(tokens.access_token().secret());
            tokens.refresh_token().inspect(|token| log.hide(token.secret()));
        }
    }
}

pub(crate) struct SignIn {
    host: Arc<dyn Host>,
    pub(super) log: Arc<Log>,
    /// Held from reading the sign-in to saving it.
    pub(super) turn: tokio::sync::Mutex<()>,
    /// Spares the keyring a visit for every request.
    copy: Mutex<Option<Saved>>,
    /// The server's last `WWW-Authenticate`.
    challenge: Mutex<Option<String>>,
}

impl SignIn {
    pub fn new(host: Arc<dyn Host>, log: Arc<Log>) -> Self {
        Self { host, log, turn: Default::default(), copy: Mutex::default(), challenge: Mutex::default() }
    }

    pub fn challenged(&self, challenge: &str) {
        *lock(&self.challenge) = Some(challenge.to_owned());
    }

    pub fn challenge(&self) -> Option<String> {
        lock(&self.challenge).clone()
    }

    pub(super) fn forget_challenge(&self) {
        *lock(&self.challenge) = None;
    }

    /// Notes the scopes that a 403 asks for. False if signing in again would gain nothing.
    pub async fn widen(&self, server: &Url, challenge: &str) -> bool {
        self.challenged(challenge);
        let _turn = self.turn.lock().await;
        let Some(mut saved) = self.reload(server).await else { return true };
        let demanded = WWWAuthenticateParams::parse(challenge, server).scope.unwrap_or_default();
        let demanded = demanded.split_whitespace().map(str::to_owned);
        let lacking: Vec<_> = demanded.filter(|scope| !saved.tokens.granted_scopes.contains(scope)).collect();
        if lacking.is_empty() {
            return false;
        }
        saved.wanted_scopes.retain(|scope| !lacking.contains(scope));
        saved.wanted_scopes.extend(lacking);
        self.keep(saved).await;
        true
    }

    pub(super) fn saved_for(&self, server: &Url) -> Option<Saved> {
        lock(&self.copy).clone().filter(|saved| saved.origin == server.origin().ascii_serialization())
    }

    /// Another process may have signed in, signed out or refreshed.
    pub(super) async fn reload(&self, server: &Url) -> Option<Saved> {
        self.load().await;
        self.saved_for(server)
    }

    /// It cannot fail, as a server that needs no sign-in has to work without a keyring.
    pub async fn load(&self) {
        match self.host.load_sign_in().await {
            Ok(text) => {
                let saved = text.and_then(|text| serde_json::from_str::<Saved>(text.expose_secret()).ok());
                *lock(&self.copy) = saved.inspect(|saved| saved.hide_from(&self.log));
            }
            Err(error) => self.log.note(&error.message),
        }
    }

    pub async fn erase(&self) -> Result<()> {
        let _turn = self.turn.lock().await;
        *lock(&self.copy) = None;
        self.host.save_sign_in(None).await
    }

    pub(super) async fn save(&self, saved: Saved) -> Result<()> {
        let text = serde_json::to_string(&saved);
        let text = text.map_err(|_| Error::new(ErrorCode::Internal, "The sign-in cannot be saved. Sign in again."))?;
        saved.hide_from(&self.log);
        *lock(&self.copy) = Some(saved);
        self.host.save_sign_in(Some(text.into())).await
    }

    /// The copy serves this connection even if the keyring fails.
    pub(super) async fn keep(&self, saved: Saved) {
        if let Err(error) = self.save(saved).await {
            self.log.note(&error.message);
        }
    }
}
