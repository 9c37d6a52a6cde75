//! The one way out for OAuth's requests.

use std::sync::Arc;
use std::time::Duration;

use bobbin_access::Http;
use rmcp::transport::auth::{OAuthHttpClient, OAuthHttpClientFuture, OAuthHttpRequest};
use url::{Host, Url, form_urlencoded};

const TIME_LIMIT: Duration = Duration::from_secs(20);
const MOST_BYTES: usize = 1 << 20;

/// Whether nobody on the way can read what is sent to `url`.
pub(crate) fn is_secure(url: &Url) -> bool {
    match (url.scheme(), url.host()) {
        ("https", Some(_)) => true,
        ("http", Some(Host::Domain(name))) => name == "localhost",
        ("http", Some(Host::Ipv4(address))) => address.is_loopback(),
        ("http", Some(Host::Ipv6(address))) => address.is_loopback(),
        _ => false,
    }
}

pub(super) struct Web {
    pub http: Arc<Http>,
    /// For a refresh: as the sign-in spelled it. rmcp adds a slash to a bare origin, which strict servers refuse.
    pub resource: Option<String>,
}

impl OAuthHttpClient for Web {
    fn execute(&self, OAuthHttpRequest { mut request, .. }: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        Box::pin(async move {
            if let Some(resource) = &self.resource {
                let others = form_urlencoded::parse(request.body()).filter(|(name, _)| name != "resource");
                let mut form = form_urlencoded::Serializer::new(String::new());
                *request.body_mut() = form.extend_pairs(others).append_pair("resource", resource).finish().into();
            }
            let mut request = reqwest::Request::try_from(request)?;
            if !is_secure(request.url()) {
                return Err(format!("{} is not https", request.url()).into());
            }
            *request.timeout_mut() = Some(TIME_LIMIT);
            let client = self.http.client(request.url(), None).await?;
            let mut response = client.execute(request).await.map_err(reqwest::Error::without_url)?;
            let mut whole = http::Response::new(Vec::new());
            *whole.status_mut() = response.status();
            *whole.headers_mut() = response.headers().clone();
            while let Some(chunk) = response.chunk().await? {
                if whole.body().len() + chunk.len() > MOST_BYTES {
                    return Err("the answer is too long".into());
                }
                whole.body_mut().extend_from_slice(&chunk);
            }
            Ok(whole)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_https_and_loopback_are_secure() {
        let secure = |url| is_secure(&Url::parse(url).unwrap());
        for url in ["https://example.com", "http://localhost:1", "http://127.0.0.2", "http://[::1]"] {
            assert!(secure(url), "{url}");
        }
        for url in ["http://example.com", "http://localhost.example.com", "http://10.0.0.1", "file:///a", "data:,a"] {
            assert!(!secure(url), "{url}");
        }
    }
}
