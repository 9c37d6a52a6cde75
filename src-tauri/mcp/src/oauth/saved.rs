//! The sign-in that the host keeps for us.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use bobbin_domain::{Error, ErrorCode, Result};
use oauth2::TokenResponse;
use rmcp::transport::auth::{
    AuthError, AuthorizationMetadata, CredentialRefreshGuard, CredentialStore, StoredCredentials, WWWAuthenticateParams,
};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::log::Log;
use crate::{Host, lock};

/// All that a refresh needs, so that starting costs no discovery and a server cannot redirect the refresh token.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Saved {
    /// The only one that the access token is sent to.
    origin: String,
    pub resource: String,
    pub authority: AuthorizationMetadata,
    pub client: Registration,
    tokens: StoredCredentials,
    /// Demanded since. The next sign-in may be another process's.
    wanted_scopes: Vec<String>,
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
    log: Arc<Log>,
    /// Spares the keyring a visit for every request.
    copy: Mutex<Option<Saved>>,
    /// The server's last `WWW-Authenticate`.
    challenge: Mutex<Option<String>>,
}

impl SignIn {
    pub fn new(host: Arc<dyn Host>, log: Arc<Log>) -> Self {
        Self { host, log, copy: Mutex::default(), challenge: Mutex::default() }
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
        self.expect_change();
        let Some(mut saved) = self.saved_for(server).await else { return true };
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

    /// Another process may have signed in, signed out or refreshed.
    pub(super) fn expect_change(&self) {
        *lock(&self.copy) = None;
    }

    pub(super) async fn saved_for(&self, server: &Url) -> Option<Saved> {
        let copy = lock(&self.copy).clone();
        let saved = match copy {
            Some(saved) => saved,
            None => self.load().await?,
        };
        (saved.origin == server.origin().ascii_serialization()).then_some(saved)
    }

    /// A server that needs no sign-in has to work without a keyring.
    async fn load(&self) -> Option<Saved> {
        let text = self.host.load_sign_in().await.inspect_err(|error| self.log.note(&error.message)).ok()??;
        let saved: Saved = serde_json::from_str(text.expose_secret()).ok()?;
        saved.hide_from(&self.log);
        *lock(&self.copy) = Some(saved.clone());
        Some(saved)
    }

    pub async fn erase(&self) -> Result<()> {
        self.expect_change();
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
    async fn keep(&self, saved: Saved) {
        if let Err(error) = self.save(saved).await {
            self.log.note(&error.message);
        }
    }
}

/// The saved tokens, as rmcp reads and renews them.
pub(super) struct Tokens {
    pub sign_in: Arc<SignIn>,
    pub server: Url,
}

#[async_trait]
impl CredentialStore for Tokens {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        Ok(self.sign_in.saved_for(&self.server).await.map(|saved| saved.tokens))
    }

    async fn save(&self, tokens: StoredCredentials) -> Result<(), AuthError> {
        if let Some(saved) = self.sign_in.saved_for(&self.server).await {
            self.sign_in.keep(Saved { tokens, ..saved }).await;
        }
        Ok(())
    }

    async fn clear(&self) -> Result<(), AuthError> {
        self.sign_in.erase().await.map_err(|error| AuthError::CredentialStoreError(error.message))
    }

    /// A refresh token often works only once, so the one to spend is the keyring's and not our copy's.
    async fn acquire_refresh_guard(&self) -> Result<Option<CredentialRefreshGuard>, AuthError> {
        self.sign_in.expect_change();
        Ok(None)
    }
}
