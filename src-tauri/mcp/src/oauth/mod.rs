//! Signing in to a server on the web. rmcp speaks OAuth; what is kept, and where requests may go, is decided here.

mod bearer;
mod callback;
mod saved;
mod web;

use std::sync::Arc;

use bobbin_access::{Http, root_cause};
use bobbin_domain::{Error, Result};
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationMetadata, CredentialStore, InMemoryCredentialStore, OAuthClientConfig,
};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

pub(crate) use self::bearer::Bearer;
use self::callback::Callback;
pub use self::callback::REDIRECT_URL;
pub(crate) use self::saved::SignIn;
use self::saved::{Registration, Saved};
use self::web::Web;
pub(crate) use self::web::is_secure;
use crate::context::Context;
use crate::remote::Remote;

/// A client that was registered beforehand, with [`REDIRECT_URL`].
#[derive(Clone, Debug)]
pub struct OAuthClient {
    /// This may be the URL of a client ID metadata document.
    pub id: String,
    pub secret: Option<SecretString>,
}

pub(crate) async fn sign_in(
    context: &Context,
    remote: &Remote,
    given: Option<OAuthClient>,
    open: impl FnOnce(Url) + Send,
) -> Result<()> {
    if remote.has_key() {
        return Err(context.error("has an Authorization header. Remove that to sign in instead.", ""));
    }
    if !is_secure(&remote.url) {
        return Err(context.error("would be sent your sign-in unencrypted. Give it an https address.", ""));
    }
    let failed = |error| failed(context, &error);
    let tokens = InMemoryCredentialStore::new();
    let mut manager = manager(context.http.clone(), remote.url.as_str(), None, &tokens).await.map_err(failed)?;
    let authority = discover(context, &manager).await?;
    manager.set_metadata(authority.clone());

    let earlier = context.sign_in.reload(&remote.url).await;
    let known = known_client(context, given, earlier.as_ref(), &authority)?;
    let mut scopes = manager.select_initial_scopes(&[]).await;
    // Without the scopes of the last sign-in, two tools could take turns at asking for theirs.
    scopes.extend(earlier.iter().filter(|saved| saved.is_from(&authority)).flat_map(Saved::scopes).cloned());
    let mut scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
    scopes.sort_unstable();
    scopes.dedup();

    let callback = Callback::listen(known.is_some()).await?;
    let client = match known {
        Some(client) => client,
        None if authority.registration_endpoint.is_none() => {
            let advice =
                format!("takes only known apps. Register one that returns to {REDIRECT_URL}, and give its ID.");
            return Err(context.error(&advice, ""));
        }
        // Anew each time: a registration that has lapsed would strand the user on an error page.
        None => {
            let made = manager.register_client("Bobbin", &callback.url, &scopes).await.map_err(failed)?;
            Registration { id: made.client_id, secret: made.client_secret, was_given: false }
        }
    };
    context.log.hide(client.secret.as_deref().unwrap_or_default());
    manager.configure_client(client.config(&callback.url)).map_err(failed)?;

    let page = manager.get_authorization_url(&scopes).await.map_err(failed)?;
    let page = Url::parse(&page).map_err(|error| failed(error.into()))?;
    let (state, resource) = (parameter(&page, "state"), parameter(&page, "resource"));
    let state = state.unwrap_or_default();
    open(page);
    let back = callback.wait(&state).await;
    let back = back.ok_or_else(|| context.error("was not signed in to in time. Sign in again.", ""))?;
    let Some(code) = parameter(&back, "code") else {
        // The description is not shown: nothing proves who wrote it.
        return Err(
            context.error("was not given access. Sign in again.", &parameter(&back, "error").unwrap_or_default())
        );
    };
    context.log.hide(&code);
    let issuer = parameter(&back, "iss");
    manager.exchange_code_for_token_with_issuer(&code, &state, issuer.as_deref()).await.map_err(failed)?;

    let tokens = tokens.load().await.map_err(failed)?.ok_or_else(|| failed(AuthError::AuthorizationRequired))?;
    let resource = resource.unwrap_or_else(|| remote.url.to_string());
    let _turn = context.sign_in.turn.lock().await;
    context.sign_in.save(Saved::new(&remote.url, resource, authority, client, tokens)).await?;
    context.sign_in.forget_challenge();
    context.log.note("Signed in.");
    Ok(())
}

async fn manager(
    http: Arc<Http>,
    url: &str,
    resource: Option<String>,
    tokens: &InMemoryCredentialStore,
) -> Result<AuthorizationManager, AuthError> {
    let mut manager = AuthorizationManager::new_with_oauth_http_client(url, Arc::new(Web { http, resource })).await?;
    manager.set_credential_store(tokens.clone());
    Ok(manager)
}

async fn discover(context: &Context, manager: &AuthorizationManager) -> Result<AuthorizationMetadata> {
    let found = manager.resolve_metadata_from_challenge(context.sign_in.challenge().as_deref()).await;
    let authority = found.map_err(|error| failed(context, &error))?.metadata;
    let endpoints = [&authority.authorization_endpoint, &authority.token_endpoint];
    let is_unsafe = |url: &&String| !Url::parse(url).is_ok_and(|url| is_secure(&url));
    if let Some(url) = endpoints.into_iter().chain(&authority.registration_endpoint).find(is_unsafe) {
        return Err(context.error("names a sign-in address that is not https. Tell whoever runs it.", url));
    }
    Ok(authority)
}

/// A client's secret is for the authority that issued it, whatever the server names later.
fn known_client(
    context: &Context,
    given: Option<OAuthClient>,
    earlier: Option<&Saved>,
    authority: &AuthorizationMetadata,
) -> Result<Option<Registration>> {
    let given = given.map(|OAuthClient { id, secret }| Registration {
        id: id.trim().to_owned(),
        secret: secret.map(|secret| secret.expose_secret().trim().to_owned()),
        was_given: true,
    });
    let Some(earlier) = earlier.filter(|saved| saved.client.was_given) else { return Ok(given) };
    let client = given.unwrap_or_else(|| earlier.client.clone());
    let is_portable = client.secret.is_none() && client.id.starts_with("https://");
    if client.id == earlier.client.id && !earlier.is_from(authority) && !is_portable {
        return Err(context.error("now signs in at another place than its client ID is for. Sign out first.", ""));
    }
    Ok(Some(client))
}

impl Registration {
    fn config(&self, redirect_url: &str) -> OAuthClientConfig {
        let mut config = OAuthClientConfig::new(&self.id, redirect_url);
        config.client_secret.clone_from(&self.secret);
        config
    }
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().filter(|(key, _)| key == name).last().map(|(_, value)| value.into_owned())
}

fn failed(context: &Context, error: &AuthError) -> Error {
    context.error("could not be signed in to. Check its address, and try again.", &root_cause(error))
}
