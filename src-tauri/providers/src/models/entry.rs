//! One entry of a model list. Each service names the same facts differently.

use bobbin_domain::{Effort, ModelInfo, Price, from_word};
use serde_json::Value;

use crate::json::Fields;
use crate::preset::Service;

/// Parts of names, for hosted services whose lists do not say what a model is for.
const NOT_FOR_CHAT: &[&str] = &[
    "embed",
    "whisper",
    "tts",
    "transcribe",
    "realtime",
    "audio",
    "moderation",
    "dall-e",
    "gpt-image",
    "chatgpt-image",
    "sora",
    "davinci",
    "babbage",
    "turbo-instruct",
    "imagine",
    "orpheus",
    "prompt-guard",
    "imagen",
    "veo-",
];
const WINDOWS: &[&str] = &[
    "/max_input_tokens",
    "/inputTokenLimit",
    "/context_length",
    "/context_window",
    "/max_context_length",
    "/max_model_len",
    "/meta/n_ctx",
];
const OUTPUT_LIMITS: &[&str] = &[
    "/outputTokenLimit",
    "/max_output_tokens",
    "/max_completion_tokens",
    "/top_provider/max_completion_tokens",
    "/max_tokens",
];

pub fn chats(entry: &Value, service: Service) -> bool {
    let lacks = |list: &Value, word| list.is_array() && !list.has(word);
    let names_tell = service.preset().needs_key && service != Service::OpenRouter;
    !(lacks(&entry["supportedGenerationMethods"], "generateContent")
        || lacks(&entry["architecture"]["output_modalities"], "text")
        || entry["capabilities"]["completion_chat"] == false
        || entry["active"] == false
        || names_tell && NOT_FOR_CHAT.iter().any(|part| id(entry).is_some_and(|id| id.contains(part))))
}

fn id(entry: &Value) -> Option<&str> {
    let id = entry["id"].some_text().or(entry["name"].some_text())?;
    Some(id.strip_prefix("models/").unwrap_or(id))
}

pub fn read(entry: &Value) -> Option<ModelInfo> {
    let tokens = |places: &[&str]| places.iter().find_map(|place| entry.pointer(place)?.tokens());
    let (parameters, capabilities) = (&entry["supported_parameters"], &entry["capabilities"]);
    let takes = |parameter| parameters.is_array().then(|| parameters.has(parameter));
    let thinking = &capabilities["thinking"];
    Some(ModelInfo {
        id: id(entry)?.into(),
        context_window: tokens(WINDOWS),
        max_output: tokens(OUTPUT_LIMITS),
        price: price(&entry["pricing"]),
        calls_tools: takes("tools").or(capabilities["function_calling"].as_bool()),
        reasons: takes("reasoning").or(thinking["supported"].as_bool()).or(entry["thinking"].as_bool()),
        efforts: efforts(capabilities),
        reasons_by_budget: thinking["types"]["adaptive"]["supported"].as_bool().map(|adaptive| !adaptive),
        takes_sampling: takes("temperature"),
        sees_images: sees_images(entry),
        returns_images: entry["architecture"]["output_modalities"].has("image").then_some(true),
    })
}

/// OpenRouter's: dollars per token, as strings, and negative where it depends on the route.
fn price(pricing: &Value) -> Option<Price> {
    let per_million = |key| format!("{}e6", pricing[key].as_str()?).parse().ok().filter(|&price: &f64| price >= 0.0);
    Some(Price {
        input: per_million("prompt")?,
        output: per_million("completion")?,
        cache_read: per_million("input_cache_read"),
        cache_write: per_million("input_cache_write"),
    })
}

/// Anthropic's levels. They do not say whether thinking can be off, so that is tried.
fn efforts(capabilities: &Value) -> Option<Vec<Effort>> {
    let levels = capabilities["effort"].as_object()?.iter().filter(|(_, level)| level["supported"] == true);
    let mut efforts: Vec<_> = levels.filter_map(|(name, _)| from_word(name).ok()).chain([Effort::None]).collect();
    efforts.sort();
    (efforts.len() > 1).then_some(efforts)
}

/// As OpenRouter, Mistral and Anthropic say it.
fn sees_images(entry: &Value) -> Option<bool> {
    let (inputs, capabilities) = (&entry["architecture"]["input_modalities"], &entry["capabilities"]);
    let listed = inputs.is_array().then(|| inputs.has("image"));
    listed.or(capabilities["vision"].as_bool()).or(capabilities["image_input"]["supported"].as_bool())
}
