use std::net::SocketAddr;
use std::time::Duration;

use bobbin_access::client_builder;
use reqwest::header::{ACCEPT, ACCEPT_ENCODING, CONTENT_TYPE, LOCATION};
use reqwest::{Response, StatusCode, redirect};
use url::Url;

use crate::Site;
use crate::content::{Content, Label};
use crate::gate::{self, Allowed, Network, Route, System, Verdict};
use crate::site::host;
use crate::transfer::{Body, DOCUMENT_BYTES, MOST_BYTES, failure, header};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 10;
const TYPES: &str = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fetched {
    /// `url` is where the redirects ended.
    Page { url: Url, title: Option<String>, markdown: String },
    /// A PDF, an office document or an image.
    Document { url: Url, bytes: Vec<u8> },
    /// Nothing was sent to `url`. Fetch it once `site` is approved.
    NeedsApproval { url: Url, site: Site },
}

/// Reads a page, asking `allowed` before every request.
pub async fn fetch(url: Url, allowed: &(dyn Fn(&Site) -> bool + Sync)) -> Result<Fetched, String> {
    let late = format!("{} did not finish within {} seconds. Try again later.", host(&url), TIME_LIMIT.as_secs());
    tokio::time::timeout(TIME_LIMIT, follow(url, allowed, &System)).await.unwrap_or(Err(late))
}

async fn follow(mut url: Url, allowed: &Allowed<'_>, network: &impl Network) -> Result<Fetched, String> {
    for _ in 0..=MOST_REDIRECTS {
        let response = match gate::check(&url, allowed, network).await? {
            Verdict::Ask(site) => return Ok(Fetched::NeedsApproval { url, site }),
            Verdict::Go(route) => get(&url, route).await?,
        };
        let Some(location) = header(&response, LOCATION).filter(|_| response.status().is_redirection()) else {
            return read(url, response).await;
        };
        let astray = |why: String| format!("{} redirects to an address that cannot be used. {why}", host(&url));
        let next = url.join(&location).map_err(|_| astray("It is not valid.".into()))?;
        Site::of(&next).map_err(astray)?;
        url = next;
    }
    Err(format!("{} redirects more than {MOST_REDIRECTS} times. It may need cookies; try another source.", host(&url)))
}

/// Each request has a client of its own, so that it cannot use a connection that was checked for another.
async fn get(url: &Url, route: Route) -> Result<Response, String> {
    let mut builder = client_builder().redirect(redirect::Policy::none());
    if let Some(name) = url.domain().filter(|_| !route.addresses.is_empty()) {
        let addresses: Vec<_> = route.addresses.iter().map(|address| SocketAddr::new(*address, 0)).collect();
        builder = builder.resolve_to_addrs(name, &addresses);
    }
    if !route.is_proxied {
        builder = if url.scheme() == "http" { builder.no_proxy().tls_certs_only([]) } else { builder.no_proxy() };
    }
    let unusable = |error| format!("The system's certificates cannot be loaded ({error}). Check them.");
    let client = off_thread(move || builder.build().map_err(unusable)).await?;
    let request = client.get(url.clone()).header(ACCEPT, TYPES).header(ACCEPT_ENCODING, "gzip");
    request.send().await.map_err(|error| failure(host(url), &error))
}

async fn read(url: Url, response: Response) -> Result<Fetched, String> {
    if !response.status().is_success() {
        return Err(refusal(host(&url), response.status()));
    }
    let label = Label::read(header(&response, CONTENT_TYPE).as_deref())?;
    let most = if label.may_be_document() { DOCUMENT_BYTES } else { MOST_BYTES };
    let body = Body::read(response, most).await.map_err(|error| failure(host(&url), &error))?;
    off_thread(move || {
        let mut body = body.unpack()?;
        if label.may_be_document() && bobbin_documents::needs_parser(&body.bytes) {
            let too_large = format!("That file is larger than {} MB. Download it with a command.", most / 1_000_000);
            return if body.is_cut { Err(too_large) } else { Ok(Fetched::Document { url, bytes: body.bytes }) };
        }
        body.cut_to(MOST_BYTES);
        let Content { title, markdown } = Content::read(&body, label, &url)?;
        Ok(Fetched::Page { url, title, markdown })
    })
    .await
}

pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T, String> {
    tokio::task::spawn_blocking(work).await.map_err(|_| "Bobbin failed on this answer. Try another source.")?
}

fn refusal(host: &str, status: StatusCode) -> String {
    let advice = match status.as_u16() {
        401 | 403 | 451 => "The page needs a sign-in or turns programs away. Try another source.",
        404 | 410 => "Check the address, or search for the page.",
        407 => "The proxy needs a user name and a password in its address.",
        429 => "Wait before asking this site again.",
        500.. => "The site has a fault. Try again later, or try another source.",
        _ => "Check the address, or try another source.",
    };
    format!("{host} answered {status}. {advice}")
}

#[cfg(test)]
mod tests;
