use std::collections::HashSet;
use std::time::Duration;

use bobbin_access::Http;
use bobbin_domain::SearchService;
use reqwest::{RequestBuilder, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use crate::dom::{self, one_line};
use crate::fetch::off_thread;
use crate::service::{self, MOST_HITS, SWITCH_ON_JSON};
use crate::transfer::{Body, failure};

const TIME_LIMIT: Duration = Duration::from_secs(30);
/// Brave's free plan allows one search a second, and models ask several at once.
const PAUSE: Duration = Duration::from_millis(1_100);
const MOST_RETRIES: usize = 3;
const LONGEST_TITLE: usize = 200;
const LONGEST_SNIPPET: usize = 1_000;

/// Plain text on one line, and an http or https link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub title: String,
    pub url: String,
    pub snippet: String,
}

/// The first results for `query`. `base` may hold the service's search path or not.
pub async fn search(
    http: &Http,
    service: SearchService,
    base: &Url,
    key: Option<&SecretString>,
    query: &str,
) -> Result<Vec<Hit>, String> {
    let (name, query) = (service::name(service), query.trim());
    if query.is_empty() {
        return Err("The query is empty. Say what to search for.".into());
    }
    let key = key.map(|key| key.expose_secret().trim()).filter(|key| !key.is_empty());
    let client = http.client(base, None).await.map_err(|error| error.to_string())?;
    let exchange = async {
        let mut retries = 0..MOST_RETRIES;
        loop {
            let (status, answer) = ask(service::request(&client, service, base, key, query)?, name).await?;
            if answer["error"]["code"] != "RATE_LIMITED" || retries.next().is_none() {
                return Ok::<_, String>((status, answer));
            }
            tokio::time::sleep(PAUSE).await;
        }
    };
    let late = |_| format!("{name} did not answer within {} seconds. Try again later.", TIME_LIMIT.as_secs());
    let (status, answer) = tokio::time::timeout(TIME_LIMIT, exchange).await.map_err(late)??;
    if status.is_success() {
        return off_thread(move || hits(service, &answer)).await;
    }
    let advice = service::advice(service, status, &answer);
    let Some(detail) = service::detail(&answer) else { return Err(advice) };
    let detail = key.map_or_else(|| detail.to_owned(), |key| detail.replace(key, "[key]"));
    Err(format!("{advice} It said: {}", one_line(&detail, LONGEST_TITLE)))
}

/// The answer is null if it is not JSON.
async fn ask(request: RequestBuilder, name: &str) -> Result<(StatusCode, Value), String> {
    let response = request.send().await.map_err(|error| failure(name, &error))?;
    let status = response.status();
    let body = Body::read(response, crate::transfer::MOST_BYTES).await.map_err(|error| failure(name, &error))?;
    off_thread(move || Ok((status, serde_json::from_slice(&body.unpack()?.bytes).unwrap_or_default()))).await
}

fn hits(service: SearchService, answer: &Value) -> Result<Vec<Hit>, String> {
    let Some((results, snippet)) = service::results(service, answer) else {
        let more = if service == SearchService::Searxng {
            format!(" If it is right: {SWITCH_ON_JSON}")
        } else {
            String::new()
        };
        return Err(format!("The answer is not from {}'s API. Check the address.{more}", service::name(service)));
    };
    if results.is_empty() && answer["unresponsive_engines"].as_array().is_some_and(|engines| !engines.is_empty()) {
        return Err("SearXNG found nothing, and some of its engines did not answer. Try again later.".into());
    }
    // Only Brave's texts are HTML. In the others', `Vec<String>` is meant as it stands.
    let plain = |value: &Value, most| match value.as_str().unwrap_or_default() {
        html if service == SearchService::Brave => one_line(&dom::parse(html).0.text(), most),
        text => one_line(text, most),
    };
    let mut seen = HashSet::new();
    let hits = results.iter().filter_map(|result| {
        let url = Url::parse(result["url"].as_str()?).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let title = Some(plain(&result["title"], LONGEST_TITLE)).filter(|title| !title.is_empty());
        let title = title.unwrap_or_else(|| url.host_str().unwrap_or_default().to_owned());
        seen.insert(url.clone()).then(|| Hit {
            title,
            url: url.into(),
            snippet: plain(&result[snippet], LONGEST_SNIPPET),
        })
    });
    Ok(hits.take(MOST_HITS).collect())
}
