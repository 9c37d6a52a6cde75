//! How each search service is asked, and how it refuses.

use bobbin_domain::SearchService::{self, Brave, Searxng, Tavily};
use reqwest::header::{ACCEPT, ACCEPT_ENCODING, AUTHORIZATION, HeaderValue};
use reqwest::{Client, RequestBuilder, StatusCode};
use serde_json::{Value, json};
use url::Url;

pub const MOST_HITS: usize = 10;
pub const SWITCH_ON_JSON: &str = "Add json to search.formats in its settings.yml, or use another instance.";

/// None for a service that people run themselves.
pub fn default_base(service: SearchService) -> Option<&'static str> {
    match service {
        Searxng => None,
        Brave => Some("https://api.search.brave.com"),
        Tavily => Some("https://api.tavily.com"),
    }
}

pub fn name(service: SearchService) -> &'static str {
    match service {
        Searxng => "SearXNG",
        Brave => "Brave Search",
        Tavily => "Tavily",
    }
}

/// `base` with as much of the service's path as it lacks, and without the search that was pasted with it.
fn endpoint(service: SearchService, base: &Url) -> Url {
    let path: &[&str] = if service == Brave { &["res", "v1", "web", "search"] } else { &["search"] };
    let given: Vec<_> = base.path().split('/').filter(|name| !name.is_empty()).collect();
    let shared = (0..=path.len()).rev().find(|shared| given.ends_with(&path[..*shared])).unwrap_or(0);
    let mut url = base.clone();
    url.set_path(&[&given[..], &path[shared..]].concat().join("/"));
    url.set_fragment(None);
    url.set_query(None);
    for (name, value) in base.query_pairs().filter(|(name, _)| !["q", "format", "count"].contains(&name.as_ref())) {
        url.query_pairs_mut().append_pair(&name, &value);
    }
    url
}

pub fn request(
    client: &Client,
    service: SearchService,
    base: &Url,
    key: Option<&str>,
    query: &str,
) -> Result<RequestBuilder, String> {
    let mut url = endpoint(service, base);
    let request = match service {
        Searxng => {
            url.query_pairs_mut().append_pair("q", query).append_pair("format", "json");
            client.get(url)
        }
        Brave => {
            let count = MOST_HITS.to_string();
            url.query_pairs_mut().extend_pairs([("q", query), ("count", &count), ("text_decorations", "false")]);
            client.get(url)
        }
        Tavily => client.post(url).json(&json!({ "query": query, "max_results": MOST_HITS })),
    };
    let request = request.header(ACCEPT, "application/json").header(ACCEPT_ENCODING, "gzip");
    let (header, value) = match (service, key) {
        (Searxng, None) => return Ok(request),
        (_, None) => return Err(format!("{} needs an API key. Add one in the web search settings.", name(service))),
        (Brave, Some(key)) => ("x-subscription-token", key.to_owned()),
        // SearXNG has no keys, but a gateway in front of it may.
        (Searxng | Tavily, Some(key)) => (AUTHORIZATION.as_str(), format!("Bearer {key}")),
    };
    let mut value =
        HeaderValue::try_from(value).map_err(|_| "The search key has a character that no key has. Paste it again.")?;
    value.set_sensitive(true);
    Ok(request.header(header, value))
}

/// The results in an answer, and the name of the field with a result's text. None if it is not this service's answer.
pub fn results(service: SearchService, answer: &Value) -> Option<(&[Value], &'static str)> {
    match service {
        Searxng | Tavily => Some((answer["results"].as_array()?, "content")),
        // Brave leaves `web` out when it finds nothing.
        Brave if answer["type"] == "search" && answer["web"].is_null() => Some((&[], "description")),
        Brave => Some((answer["web"]["results"].as_array()?, "description")),
    }
}

pub fn advice(service: SearchService, status: StatusCode, answer: &Value) -> String {
    let code = answer["error"]["code"].as_str().unwrap_or_default();
    let advice = match (service, status.as_u16(), code) {
        (Searxng, 403, _) => return format!("SearXNG has its JSON format switched off. {SWITCH_ON_JSON}"),
        (Searxng, 429, _) => "is turning programs away. Wait, or switch off the limiter of an instance of your own",
        (_, 401 | 403, _) | (_, _, "SUBSCRIPTION_TOKEN_INVALID") => {
            "did not accept the key. Check it in the web search settings"
        }
        (_, 402 | 432 | 433, _) | (_, _, "QUOTA_LIMITED") => {
            "says that the plan's quota is used up. Raise it, or wait until it renews"
        }
        (_, 429, _) => "is being asked too often. Wait a moment, and search once at a time",
        (_, 300..=399 | 404 | 405, _) => "is not at this address. Check it in the web search settings",
        (_, 500.., _) => "has a fault. Try again later",
        _ => "refused the search. Try a shorter query",
    };
    format!("{} {advice} (HTTP {}).", name(service), status.as_u16())
}

/// The service's own words about a failure.
pub fn detail(answer: &Value) -> Option<&str> {
    ["/error/detail", "/detail/error", "/detail", "/error"].iter().find_map(|path| answer.pointer(path)?.as_str())
}
