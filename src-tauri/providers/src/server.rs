use std::time::Duration;

use bobbin_access::{Http, Keys, is_local};
use bobbin_domain::{Error, ErrorCode, Protocol, Provider, ProviderId, Result};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, Response};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use crate::endpoint::without_operation;
use crate::failure::{Fault, Report};
use crate::preset::Service;

const ERROR_BYTES: usize = 64 << 10;
const LIST_BYTES: usize = 32 << 20;
/// For everything but a model's answer.
const QUESTION_LIMIT: Duration = Duration::from_secs(30);
const ERROR_BODY_LIMIT: Duration = Duration::from_secs(5);

/// A provider with its secrets at hand.
pub struct Server {
    pub provider: ProviderId,
    pub name: String,
    pub protocol: Protocol,
    pub service: Service,
    pub base: Url,
    pub secrets: Vec<SecretString>,
    client: Client,
    headers: HeaderMap,
}

impl Server {
    pub async fn open(keys: &Keys, http: &Http, provider: &Provider) -> Result<Self> {
        let Provider { name, protocol, url, .. } = provider;
        let no_url = |_| Error::new(ErrorCode::WrongUrl, format!("The URL of {name} is not a web address. Change it."));
        let mut base = Url::parse(url).map_err(no_url)?;
        let path = without_operation(base.path().trim_end_matches('/')).to_owned();
        base.set_path(&path);
        let client = http.client(&base, provider.ca_file.as_deref()).await?;
        let mut server = Self {
            provider: provider.id.clone(),
            name: name.clone(),
            protocol: *protocol,
            service: Service::of(provider),
            base,
            secrets: Vec::new(),
            client,
            headers: HeaderMap::new(),
        };
        if *protocol == Protocol::Anthropic {
            server.set_header("anthropic-version", "2023-06-01")?;
        }
        let named = |error: Error| {
            Error::new(error.code, format!("{name}: {}", error.advice)).with_detail(error.detail.unwrap_or_default())
        };
        if let Some(key) = &provider.key {
            let key = keys.read(key, url).await.map_err(named)?;
            server.set_key(key.expose_secret())?;
        }
        for header in &provider.headers {
            let value = keys.read(&header.value, url).await.map_err(named)?;
            server.set_header(&header.name, value.expose_secret())?;
            // A service that quotes `Bearer KEY` leaves the scheme out.
            server.secrets.extend(value.expose_secret().rsplit(' ').next().map(SecretString::from));
        }
        Ok(server)
    }

    fn set_key(&mut self, key: &str) -> Result<()> {
        let key = key.strip_prefix("Bearer ").unwrap_or(key);
        self.secrets.push(key.into());
        let is_entra_token = self.service == Service::Azure && key.starts_with("eyJ") && key.contains('.');
        match (self.protocol, self.service) {
            (_, Service::Ollama) => {}
            _ if is_entra_token => {}
            (Protocol::Anthropic, _) => return self.set_header("x-api-key", key),
            (Protocol::Gemini, _) => return self.set_header("x-goog-api-key", key),
            // Which of the two Azure reads depends on the style of the URL.
            (_, Service::Azure) => self.set_header("api-key", key)?,
            _ => {}
        }
        self.set_header(AUTHORIZATION.as_str(), &format!("Bearer {key}"))
    }

    fn set_header(&mut self, name: &str, value: &str) -> Result<()> {
        let (Ok(header), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
            return Err(Error::invalid(format!("A header of {} cannot be sent. Check its name and value.", self.name)));
        };
        value.set_sensitive(true);
        self.headers.insert(header, value);
        Ok(())
    }

    pub fn is_local(&self) -> bool {
        self.service.preset().local || is_local(&self.base)
    }

    /// `path` under the base URL, whose query is kept.
    pub fn url(&self, path: &str) -> Url {
        self.join(self.base.path(), path)
    }

    /// `path` beside the base URL's `/v1`, where local servers have an API of their own.
    pub fn own_url(&self, path: &str) -> Url {
        self.join(self.base.path().trim_end_matches("/v1"), path)
    }

    pub fn join(&self, base: &str, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", base.trim_end_matches('/')));
        url
    }

    pub fn request(&self, method: Method, url: Url) -> RequestBuilder {
        self.client.request(method, url).headers(self.headers.clone())
    }

    pub async fn get(&self, url: Url) -> Result<Value, Fault> {
        ask(self.request(Method::GET, url)).await
    }

    pub async fn post(&self, url: Url, body: &Value) -> Result<Value, Fault> {
        ask(self.request(Method::POST, url).json(body)).await
    }
}

/// Sends a request, and turns any status but success into a fault.
pub async fn send(request: RequestBuilder) -> Result<Response, Fault> {
    let mut response = request.send().await?;
    if response.status().is_success() {
        return Ok(response);
    }
    let mut body = Vec::new();
    // The status tells enough if the body breaks off or stalls.
    let _ = timeout(ERROR_BODY_LIMIT, read_up_to(ERROR_BYTES, &mut response, &mut body)).await;
    Err(Report::of_response(&response, &String::from_utf8_lossy(&body)).into())
}

async fn ask(request: RequestBuilder) -> Result<Value, Fault> {
    let mut body = Vec::new();
    let exchange = async { read_up_to(LIST_BYTES, &mut send(request).await?, &mut body).await };
    timeout(QUESTION_LIMIT, exchange).await.map_err(|_| Fault::Silent(QUESTION_LIMIT))??;
    let text = String::from_utf8_lossy(&body);
    let value: Value = serde_json::from_str(&text).map_err(|_| Fault::Foreign(text.to_string()))?;
    if value["error"].is_null() { Ok(value) } else { Err(Report::of_payload(&text).into()) }
}

async fn read_up_to(limit: usize, response: &mut Response, body: &mut Vec<u8>) -> Result<(), Fault> {
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > limit {
            return Err(Fault::TooLarge);
        }
    }
    Ok(())
}
