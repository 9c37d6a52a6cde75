//! Messages to and from a server on the web, by Streamable HTTP.

use std::collections::HashMap;

use bobbin_domain::Result;
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderName, HeaderValue};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::context::Context;
use crate::oauth::Bearer;

#[derive(Clone)]
pub(crate) struct Remote {
    pub url: Url,
    headers: HashMap<HeaderName, HeaderValue>,
}

impl Remote {
    pub fn new(context: &Context, url: Url, given: Vec<(String, SecretString)>) -> Result<Self> {
        url.query_pairs().for_each(|(_, value)| context.log.hide(&value));
        context.log.hide(url.password().unwrap_or_default());
        let mut headers = HashMap::new();
        for (name, value) in given {
            let value = value.expose_secret().trim();
            // A server that quotes a key leaves out the "Bearer".
            context.log.hide(value.split_once(' ').map_or(value, |(_, key)| key));
            let (Ok(name), Ok(mut value)) = (HeaderName::try_from(name.trim()), HeaderValue::try_from(value)) else {
                return Err(context.error("has a header that cannot be sent. Check its name and its value.", ""));
            };
            value.set_sensitive(true);
            // The transport sets these, though people copy them from examples for curl.
            if name != ACCEPT && name != CONTENT_TYPE {
                headers.insert(name, value);
            }
        }
        Ok(Self { url, headers })
    }

    /// Whether the user gave a key, which takes the place of signing in.
    pub fn has_key(&self) -> bool {
        self.headers.contains_key(&AUTHORIZATION)
    }

    pub async fn transport(&self, context: &Context) -> Result<StreamableHttpClientTransport<Bearer>> {
        let server = (!self.has_key()).then(|| self.url.clone());
        if server.is_some() {
            context.sign_in.load().await;
        }
        let client = context.http.client(&self.url, None).await?;
        let bearer = Bearer { client, http: context.http.clone(), sign_in: context.sign_in.clone(), server };
        let config = StreamableHttpClientTransportConfig::with_uri(self.url.as_str());
        Ok(StreamableHttpClientTransport::with_client(bearer, config.custom_headers(self.headers.clone())))
    }
}
