//! From what a person pastes to a base URL.

use bobbin_access::is_local;
use bobbin_domain::{Error, Protocol, Result};
use url::Url;

use crate::preset::{Preset, Service, presets};

const OPERATIONS: [&str; 4] = ["/chat/completions", "/completions", "/responses", "/messages"];
const OLLAMA_PATHS: [&str; 4] = ["/api", "/api/chat", "/api/generate", "/api/tags"];
const KEY_PARAMETERS: [&str; 7] = ["key", "apikey", "token", "accesstoken", "password", "secret", "subscriptionkey"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    pub url: String,
    pub preset: Option<String>,
}

/// Normalises an address, and recognises the service at it. Makes no request.
pub fn endpoint(protocol: Protocol, pasted_url: &str) -> Result<Endpoint> {
    let mut url = parse(pasted_url)?;
    let pasted_path = url.path().trim_end_matches('/').to_owned();
    let azure = azure_preset(&url);
    let known = presets().iter().find(|preset| is_at(preset, &url));
    let base = without_operation(&pasted_path);
    let path = match known {
        _ if azure.is_some() && speaks_openai(protocol) => azure_path(protocol, base, &mut url),
        Some(preset) => known_path(preset, protocol, without_models(base)),
        // Only the whole address tells a server without `/v1` from a person who left it out.
        None if base.is_empty() && !pasted_path.is_empty() => pasted_path.clone(),
        None => versioned(protocol, without_models(base)),
    };
    url.set_path(&path);
    Ok(Endpoint { url: url.into(), preset: azure.or(known.map(|preset| preset.id)).map(Into::into) })
}

pub fn without_operation(path: &str) -> &str {
    OPERATIONS.iter().find_map(|operation| path.strip_suffix(operation)).unwrap_or(path)
}

fn parse(pasted: &str) -> Result<Url> {
    let pasted = pasted.trim_matches(|c: char| c.is_whitespace() || "\"'<>\u{feff}".contains(c));
    let has_scheme = pasted.contains("://");
    let parsed = if has_scheme { Url::parse(pasted) } else { Url::parse(&format!("https://{pasted}")) };
    let not_a_url = || Error::invalid("That is not a web address. Give one such as https://example.com/v1.");
    let mut url = parsed.ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(not_a_url)?;
    let is_bare_name = url.domain().is_some_and(|name| !name.contains('.'));
    if !has_scheme && (is_local(&url) || is_bare_name && url.port().is_some()) && !pasted.contains(":443") {
        url.set_scheme("http").map_err(|()| not_a_url())?;
    }
    let is_key = |name: &str| KEY_PARAMETERS.contains(&name.to_lowercase().replace(['-', '_'], "").as_str());
    if !url.username().is_empty() || url.password().is_some() || url.query_pairs().any(|(name, _)| is_key(&name)) {
        return Err(Error::invalid(
            "The address holds a password or key, which would be saved unprotected. Give it as the key or a header.",
        ));
    }
    if url.domain().is_some_and(|name| name.starts_with("resource.") && name.ends_with(".azure.com")) {
        return Err(Error::invalid("Put the name of your Azure resource in place of RESOURCE."));
    }
    let query = url.query().unwrap_or_default().split('&').filter(|pair| !matches!(*pair, "" | "alt=sse"));
    let query = query.collect::<Vec<_>>().join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    url.set_fragment(None);
    Ok(url)
}

fn is_at(preset: &Preset, url: &Url) -> bool {
    let Ok(home) = Url::parse(preset.url) else { return false };
    match preset.service {
        Service::Ollama => url.port() == home.port(),
        Service::LmStudio => url.port() == home.port() && is_local(url),
        // Too many other programs use llama.cpp's port.
        _ => !preset.local && !preset.url_is_example && url.host() == home.host(),
    }
}

fn speaks_openai(protocol: Protocol) -> bool {
    matches!(protocol, Protocol::Chat | Protocol::Responses)
}

/// Drops `/models`, and Gemini's `/models/NAME:method`.
fn without_models(path: &str) -> &str {
    let with_method = path.rsplit_once("/models/").filter(|(_, call)| call.contains(':'));
    with_method.map(|(base, _)| base).or(path.strip_suffix("/models")).unwrap_or(path)
}

fn versioned(protocol: Protocol, path: &str) -> String {
    let last = path.rsplit('/').next().unwrap_or_default();
    let has_version = matches!(last.as_bytes(), [b'v', b'0'..=b'9', ..]);
    // OpenAI's clients take a base with its version; Anthropic's and Google's add it.
    match protocol {
        _ if has_version || speaks_openai(protocol) && !path.is_empty() => path.into(),
        Protocol::Gemini => format!("{path}/v1beta"),
        _ => format!("{path}/v1"),
    }
}

fn known_path(preset: &Preset, protocol: Protocol, path: &str) -> String {
    let home = Url::parse(preset.url).map(|home| home.path().to_owned()).unwrap_or_default();
    let is_vague = home.starts_with(path) || path == "/v1" && protocol != Protocol::Gemini;
    match preset.service {
        Service::Ollama if OLLAMA_PATHS.contains(&path) => home,
        Service::Gemini if is_vague && speaks_openai(protocol) => format!("{home}/openai"),
        Service::DeepSeek if is_vague && protocol == Protocol::Anthropic => "/anthropic/v1".into(),
        _ if is_vague => home,
        _ => versioned(protocol, path),
    }
}

fn is_dated(url: &Url) -> bool {
    url.query_pairs().any(|(name, _)| name == "api-version")
}

fn azure_preset(url: &Url) -> Option<&'static str> {
    let host = url.domain().unwrap_or_default();
    let is_under = |zone: &str| ["com", "us", "cn"].iter().any(|top| host.ends_with(&format!(".{zone}.azure.{top}")));
    if is_under("services.ai") || is_under("models.ai") {
        Some("foundry")
    } else if url.path().contains("/openai/deployments/") || is_dated(url) && !url.path().contains("/openai/v1") {
        Some("azure-dated")
    } else {
        (is_under("openai") || is_under("cognitiveservices")).then_some("azure")
    }
}

fn azure_path(protocol: Protocol, path: &str, url: &mut Url) -> String {
    let deployment = path.split_once("/deployments/");
    let (path, version) = match (deployment, protocol) {
        (Some((root, _)), Protocol::Responses) => (root.into(), Some("2025-04-01-preview")),
        (Some(_), _) => (path.into(), Some("2024-10-21")),
        _ if path == "/models" => (path.into(), Some("2024-05-01-preview")),
        _ if matches!(path, "" | "/openai") && is_dated(url) => ("/openai".into(), None),
        _ if matches!(path, "" | "/openai" | "/v1") => ("/openai/v1".into(), None),
        _ if path.starts_with("/api/projects/") && !path.contains("/openai") => (format!("{path}/openai/v1"), None),
        _ => (without_models(path).into(), None),
    };
    if let Some(version) = version.filter(|_| !is_dated(url)) {
        url.query_pairs_mut().append_pair("api-version", version);
    }
    path
}
