use bobbin_domain::Protocol::{Anthropic, Chat, Gemini, Responses};
use bobbin_providers::{endpoint, presets};

use crate::client::{Client, KEY, greeting};

#[test]
fn what_people_paste_becomes_a_base_url() {
    const GOOGLE: &str = "https://generativelanguage.googleapis.com/v1beta";
    const DATED: &str = "https://r.openai.azure.com/openai/deployments/d?api-version=2024-10-21";
    for (protocol, pasted, url, preset) in [
        (Chat, " example.com/ ", "https://example.com/v1", ""),
        (Chat, "127.0.0.1:81", "http://127.0.0.1:81/v1", ""),
        (Chat, "gpu-box:8000/v1/models", "http://gpu-box:8000/v1", ""),
        (Chat, "https://example.com/v1/chat/completions/#top", "https://example.com/v1", ""),
        (Chat, "https://example.com/api/paas/v4/", "https://example.com/api/paas/v4", ""),
        (Chat, "https://example.com/chat/completions", "https://example.com/chat/completions", ""),
        (Chat, "localhost:11434/api/chat", "http://localhost:11434/v1", "ollama"),
        (Chat, "openrouter.ai", "https://openrouter.ai/api/v1", "openrouter"),
        (Chat, "https://api.groq.com/v1", "https://api.groq.com/openai/v1", "groq"),
        (Chat, "https://api.deepseek.com/chat/completions", "https://api.deepseek.com/v1", "deepseek"),
        (Chat, "https://api.openai.com.example.com", "https://api.openai.com.example.com/v1", ""),
        (Chat, GOOGLE, &format!("{GOOGLE}/openai"), "gemini"),
        (Gemini, &format!("{GOOGLE}/models/g:streamGenerateContent?alt=sse"), GOOGLE, "gemini"),
        (Gemini, "http://localhost:81", "http://localhost:81/v1beta", ""),
        (Anthropic, "https://api.anthropic.com/v1/messages", "https://api.anthropic.com/v1", "anthropic"),
        (Anthropic, "https://example.com/anthropic", "https://example.com/anthropic/v1", ""),
        (Responses, "r.openai.azure.com", "https://r.openai.azure.com/openai/v1", "azure"),
        (Chat, &DATED.replace('?', "/chat/completions?"), DATED, "azure-dated"),
        (Chat, "https://r.openai.azure.com/openai/deployments/d", DATED, "azure-dated"),
        (Responses, DATED, "https://r.openai.azure.com/openai?api-version=2024-10-21", "azure-dated"),
        (
            Chat,
            "r.services.ai.azure.com/models/chat/completions?api-version=1",
            "https://r.services.ai.azure.com/models?api-version=1",
            "foundry",
        ),
    ] {
        let found = endpoint(protocol, pasted).unwrap();
        assert_eq!((&*found.url, found.preset.as_deref().unwrap_or_default()), (url, preset), "{pasted}");
        assert_eq!(endpoint(protocol, url).unwrap(), found, "{pasted} a second time");
    }
}

#[test]
fn a_presets_url_is_its_own_normal_form() {
    for preset in presets() {
        let url = preset.url.replace("RESOURCE", "mine");
        let found = endpoint(preset.protocol, &url).unwrap();
        let id = Some(preset.id).filter(|id| !["llamacpp", "custom"].contains(id));
        assert_eq!((found.url, found.preset.as_deref()), (url, id));
    }
}

#[test]
fn credentials_and_nonsense_are_refused_without_being_quoted() {
    let unfilled = "https://RESOURCE.openai.azure.com";
    for pasted in ["https://me:hush@example.com", "example.com?api-key=hush", "ftp://hush", "hush hush", "", unfilled] {
        assert!(!endpoint(Chat, pasted).unwrap_err().message.contains("hush"));
    }
}

#[tokio::test]
async fn azure_is_called_in_the_style_of_its_url() {
    for (pasted, line) in [
        (
            "/openai/deployments/d/chat/completions?api-version=1",
            "POST /openai/deployments/d/chat/completions?api-version=1",
        ),
        ("/?api-version=1", "POST /openai/deployments/tiny/chat/completions?api-version=1"),
    ] {
        let mut client = Client::new(Chat, [greeting(Chat)]);
        let found = endpoint(Chat, &format!("{}{pasted}", client.mock.origin)).unwrap();
        (client.provider.url, client.provider.preset) = (found.url, found.preset);
        client.ask().await;
        let seen = &client.mock.seen()[0];
        assert_eq!((&*seen.line, &*seen.headers["api-key"]), (line, KEY));
    }
}
