//! A server's own list of models.

mod entry;

use bobbin_domain::{ModelInfo, Protocol};
use serde_json::Value;
use url::Url;

use crate::failure::Fault;
use crate::json::Fields;
use crate::ollama;
use crate::preset::Service;
use crate::server::Server;

/// Ends a list whose pages never do.
const MOST_PAGES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelList {
    pub models: Vec<ModelInfo>,
    /// The preset that the server turned out to be, if the provider lacks it.
    pub preset: Option<String>,
}

pub async fn list(server: &Server) -> Result<ModelList, Fault> {
    let (service, entries) = match server.service {
        Service::Azure => return Ok(ModelList { models: azure_deployment(server).await?, preset: None }),
        Service::Ollama => (Service::Ollama, Vec::new()),
        service => {
            if service == Service::OpenRouter {
                // Its list is public, and so says nothing about the key.
                server.get(server.url("key")).await?;
            }
            let entries = pages(server).await?;
            (recognise(server, &entries).await, entries)
        }
    };
    let chat_models = entries.iter().filter(|entry| entry::chats(entry, service));
    let mut models: Vec<_> = chat_models.filter_map(entry::read).collect();
    match service {
        Service::Ollama => models = ollama::models(server).await?,
        Service::LlamaCpp => ask_llama_cpp(server, &mut models).await?,
        Service::LmStudio => ask_lm_studio(server, &mut models).await,
        _ => {}
    }
    models.sort_by(|a, b| a.id.cmp(&b.id));
    models.dedup_by(|a, b| a.id == b.id);
    Ok(ModelList { models, preset: (service != server.service).then(|| service.preset().id.into()) })
}

async fn pages(server: &Server) -> Result<Vec<Value>, Fault> {
    let mut first = server.url("models");
    match server.protocol {
        Protocol::Anthropic => first = with_query(&first, "limit", "1000"),
        Protocol::Gemini => first = with_query(&first, "pageSize", "1000"),
        Protocol::Chat | Protocol::Responses => {}
    }
    let (mut url, mut entries) = (first.clone(), Vec::new());
    for _ in 0..MOST_PAGES {
        let page = server.get(url.clone()).await?;
        let listed = [&page["data"], &page["models"], &page].into_iter().find_map(Value::as_array);
        // An Ollama without models sends a null.
        if listed.is_none() && page["object"] != "list" {
            return Err(Fault::Foreign(page.to_string()));
        }
        entries.extend(listed.into_iter().flatten().cloned());
        let last_id = page["last_id"].some_text().or(entries.last().and_then(|last| last["id"].some_text()));
        let next = match (page["nextPageToken"].some_text(), last_id.filter(|_| page["has_more"] == true)) {
            (Some(token), _) => with_query(&first, "pageToken", token),
            (_, Some(id)) if server.protocol == Protocol::Anthropic => with_query(&first, "after_id", id),
            (_, Some(id)) => with_query(&first, "after", id),
            _ => break,
        };
        if std::mem::replace(&mut url, next) == url {
            break;
        }
    }
    Ok(entries)
}

fn with_query(url: &Url, name: &str, value: &str) -> Url {
    let mut url = url.clone();
    url.query_pairs_mut().append_pair(name, value);
    url
}

async fn recognise(server: &Server, entries: &[Value]) -> Service {
    if !server.service.may_be_mistaken() {
        return server.service;
    }
    // Every name in Ollama has a tag.
    let all_have_tags = entries.iter().all(|entry| entry["id"].text().contains(':'));
    match entries.first().map_or("", |entry| entry["owned_by"].text()) {
        "llamacpp" => Service::LlamaCpp,
        "organization_owner" => Service::LmStudio,
        _ if all_have_tags && ollama::confirms(server).await => Service::Ollama,
        _ => server.service,
    }
}

/// Azure lists the models that could be deployed, and not the deployments. The list still checks the key.
async fn azure_deployment(server: &Server) -> Result<Vec<ModelInfo>, Fault> {
    let path = server.base.path();
    let deployment = path.split_once("/deployments/");
    let url = match deployment {
        Some((root, _)) => server.join(root, "models"),
        None if path.ends_with("/models") => server.url("info"),
        None => server.url("models"),
    };
    server.get(url).await?;
    Ok(deployment.map(|(_, name)| ModelInfo { id: name.into(), ..ModelInfo::default() }).into_iter().collect())
}

/// Its list has only the window that a model was trained for, and is public.
async fn ask_llama_cpp(server: &Server, models: &mut [ModelInfo]) -> Result<(), Fault> {
    match (server.get(server.own_url("props")).await, models) {
        (Err(Fault::Reported(report)), _) if report.status == Some(401) => return Err(Fault::Reported(report)),
        (Ok(props), [model]) => {
            model.context_window = props["default_generation_settings"]["n_ctx"].tokens().or(model.context_window);
            model.sees_images = props["modalities"]["vision"].as_bool();
        }
        // Asking a router about each of its models would load them all.
        _ => {}
    }
    Ok(())
}

async fn ask_lm_studio(server: &Server, models: &mut Vec<ModelInfo>) {
    let details = server.get(server.own_url("api/v0/models")).await.unwrap_or_default();
    models.retain_mut(|model| {
        let Some(detail) = details["data"].list().iter().find(|detail| detail["id"] == model.id) else { return true };
        model.context_window = detail["loaded_context_length"].tokens();
        model.sees_images = detail["type"].some_text().map(|kind| kind == "vlm");
        detail["type"] != "embeddings"
    });
}
