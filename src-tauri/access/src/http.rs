use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bobbin_domain::{Error, ErrorCode, Result};
use reqwest::{Certificate, Client, ClientBuilder, redirect};
use url::Url;

use crate::is_local;

const CONNECT_LIMIT: Duration = Duration::from_secs(20);
const KEEP_ALIVE: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 5;

/// Hands out HTTP clients, each built on first use and then shared, so that connections are too.
#[derive(Default)]
pub struct Http {
    clients: Mutex<HashMap<Route, Client>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Route {
    /// Needs no certificates, which take longer to load than the rest of a start.
    PlainLocal,
    /// The authorities are held by content, so that an edited file takes effect.
    Verified { direct: bool, authorities: Option<Vec<u8>> },
}

impl Http {
    /// A client for `url`'s origin. It follows no redirect to another.
    pub async fn client(&self, url: &Url, ca_file: Option<&str>) -> Result<Client> {
        let route = match is_local(url) {
            true if url.scheme() == "http" => Route::PlainLocal,
            direct => Route::Verified { direct, authorities: ca_file.map(read_authorities).transpose()? },
        };
        let clients = || self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(client) = clients().get(&route) {
            return Ok(client.clone());
        }
        let client = match route.clone() {
            Route::PlainLocal => route.build()?,
            slow => tokio::task::spawn_blocking(move || slow.build()).await.map_err(cannot_start)??,
        };
        Ok(clients().entry(route).or_insert(client).clone())
    }
}

impl Route {
    fn build(&self) -> Result<Client> {
        let builder = client_builder();
        let builder = match self {
            Self::PlainLocal => builder.no_proxy().tls_certs_only([]),
            Self::Verified { direct, authorities } => {
                let extra = authorities.as_deref().and_then(|pem| Certificate::from_pem_bundle(pem).ok());
                let builder = builder.tls_certs_merge(extra.unwrap_or_default());
                if *direct { builder.no_proxy() } else { builder }
            }
        };
        builder.build().map_err(|error| cannot_start(causes(&error).last().unwrap_or(&error)))
    }
}

/// What every client starts from, for one that cannot be shared. Building it may block to load certificates.
pub fn client_builder() -> ClientBuilder {
    // This fails only when a provider is installed already.
    #[expect(deprecated, reason = "the post-quantum provider would add a large C build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
        .user_agent(concat!("Bobbin/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::custom(within_origin))
        .referer(false)
        .connect_timeout(CONNECT_LIMIT)
        .tcp_nodelay(true)
        .tcp_keepalive(KEEP_ALIVE)
}

/// reqwest would strip `Authorization` on the way out, but not `x-api-key` or the conversation.
fn within_origin(attempt: redirect::Attempt) -> redirect::Action {
    let stays = attempt.previous().first().is_some_and(|first| first.origin() == attempt.url().origin());
    if stays && attempt.previous().len() <= MOST_REDIRECTS { attempt.follow() } else { attempt.stop() }
}

fn read_authorities(path: &str) -> Result<Vec<u8>> {
    let unusable = |why| Error::new(ErrorCode::Certificate, format!("The CA file {path} {why}. Choose a PEM file."));
    let pem = std::fs::read(path).map_err(|error| unusable("cannot be read").with_detail(error))?;
    match Certificate::from_pem_bundle(&pem) {
        Ok(certificates) if !certificates.is_empty() => Ok(pem),
        _ => Err(unusable("holds no certificate")),
    }
}

fn cannot_start(cause: impl ToString) -> Error {
    let advice = "Bobbin cannot load the certificates to trust. Check the system's certificates and the CA file.";
    Error::new(ErrorCode::Certificate, advice).with_detail(cause)
}

/// Why a secure connection could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlsFailure {
    Certificate,
    /// The other end speaks something else, most likely plain HTTP.
    NotTls,
}

impl TlsFailure {
    pub fn of(error: &reqwest::Error) -> Option<Self> {
        match causes(error).find_map(|cause| cause.downcast_ref())? {
            rustls::Error::InvalidCertificate(_) | rustls::Error::NoCertificatesPresented => Some(Self::Certificate),
            rustls::Error::InvalidMessage(_) => Some(Self::NotTls),
            _ => None,
        }
    }
}

/// The innermost cause. A request's own error is never given, because it quotes the URL.
pub fn root_cause(error: &Cause) -> String {
    let cause = causes(error).last().filter(|cause| !cause.is::<reqwest::Error>());
    cause.map_or_else(|| "no cause was given".into(), ToString::to_string)
}

type Cause = dyn std::error::Error + 'static;

fn causes(error: &Cause) -> impl Iterator<Item = &Cause> {
    // An I/O error's `source` skips the error that it wraps.
    std::iter::successors(Some(error), |error| match error.downcast_ref::<std::io::Error>() {
        Some(io) => io.get_ref().map(|inner| inner as &Cause),
        None => error.source(),
    })
}
