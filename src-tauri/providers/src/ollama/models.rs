use bobbin_domain::ModelInfo;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::catalogue::is_ollama_cloud;
use crate::failure::Fault;
use crate::json::Fields;
use crate::server::Server;

/// The memory that a window may take, on top of the model's weights.
const CACHE_BYTES: u64 = 3 << 29;
/// Ollama's own choice for the smallest machines.
const LEAST_WINDOW: u32 = 4096;
const MOST_WINDOW: u32 = 32768;
const QUESTIONS_AT_ONCE: usize = 4;

pub async fn models(server: &Server) -> Result<Vec<ModelInfo>, Fault> {
    let tags = server.get(server.own_url("api/tags")).await?;
    if tags.get("models").is_none() {
        return Err(Fault::Foreign(tags.to_string()));
    }
    let running = running(server).await;
    let names = tags["models"].list().iter().filter_map(|model| model["name"].some_text());
    let questions: Vec<_> = names.map(|name| model(server, name, &running)).collect();
    let models: Vec<_> = stream::iter(questions).buffered(QUESTIONS_AT_ONCE).collect().await;
    Ok(models.into_iter().flatten().collect())
}

/// The window with which `name` is in memory now, if it is.
pub async fn loaded_window(server: &Server, name: &str) -> Option<u32> {
    window_among(&running(server).await, name)
}

async fn running(server: &Server) -> Value {
    server.get(server.own_url("api/ps")).await.unwrap_or_default()
}

fn window_among(running: &Value, name: &str) -> Option<u32> {
    let is_it =
        |full: &str| [full, full.trim_end_matches(":latest")].iter().any(|known| known.eq_ignore_ascii_case(name));
    running["models"].list().iter().find(|model| is_it(model["name"].text()))?["context_length"].tokens()
}

async fn model(server: &Server, name: &str, running: &Value) -> Option<ModelInfo> {
    let shown = server.post(server.own_url("api/show"), &json!({ "model": name })).await.unwrap_or_default();
    let can = |capability| shown["capabilities"].is_array().then(|| shown["capabilities"].has(capability));
    let loaded = window_among(running, name);
    (can("completion") != Some(false)).then(|| ModelInfo {
        id: name.into(),
        context_window: window(&shown, loaded, is_ollama_cloud(name) || server.base.domain() == Some("ollama.com")),
        calls_tools: can("tools"),
        reasons: can("thinking"),
        sees_images: can("vision"),
        ..ModelInfo::default()
    })
}

/// The Modelfile's window. Failing that, the larger of what is loaded now and what fits in [`CACHE_BYTES`].
fn window(shown: &Value, loaded: Option<u32>, is_hosted: bool) -> Option<u32> {
    let info = &shown["model_info"];
    let fact = |name: &str| info[format!("{}.{name}", info["general.architecture"].text())].tokens();
    let trained = fact("context_length");
    let set = shown["parameters"].text().lines().find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok());
    let affordable = || {
        let heads = fact("attention.head_count")?;
        let width = fact("attention.key_length").or(Some(fact("embedding_length")? / heads))?;
        let sizes = [fact("block_count")?, fact("attention.head_count_kv").unwrap_or(heads), width];
        // A key and a value, of two bytes each.
        let tokens = sizes.iter().try_fold(CACHE_BYTES / 4, |rest, &size| rest.checked_div(size.into()))?;
        Some(1 << tokens.checked_ilog2()?)
    };
    let chosen = affordable().unwrap_or(0).clamp(LEAST_WINDOW, MOST_WINDOW).max(loaded.unwrap_or(0));
    if is_hosted { set.or(trained) } else { Some(set.unwrap_or(chosen).min(trained.unwrap_or(u32::MAX))) }
}
