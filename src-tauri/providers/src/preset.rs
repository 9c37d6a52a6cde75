use bobbin_domain::{Protocol, Provider};
use serde::Serialize;
use ts_rs::TS;

/// A service that Bobbin knows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Preset {
    pub id: &'static str,
    pub name: &'static str,
    pub protocol: Protocol,
    pub url: &'static str,
    /// `url` only shows the shape of the user's own address.
    pub url_is_example: bool,
    pub needs_key: bool,
    /// It runs on the user's own computer.
    pub local: bool,
    /// The environment variable that its own tools take the key from.
    pub key_variable: Option<&'static str>,
    pub keys_page: Option<&'static str>,
    /// How its keys begin, where no other service's do.
    pub key_prefix: Option<&'static str>,
    #[serde(skip)]
    pub(crate) service: Service,
}

/// Whose dialect a server speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Service {
    OpenAi,
    Anthropic,
    Gemini,
    Azure,
    OpenRouter,
    Groq,
    Mistral,
    DeepSeek,
    Xai,
    Ollama,
    LmStudio,
    LlamaCpp,
    Other,
}

pub fn presets() -> &'static [Preset] {
    use Protocol::{Anthropic, Chat, Gemini, Responses};
    const AZURE_KEY: &str = "AZURE_OPENAI_API_KEY";
    const AZURE_PAGE: &str = "https://ai.azure.com";
    const AZURE_DATED: &str = "https://RESOURCE.openai.azure.com/openai/deployments/DEPLOYMENT?api-version=2024-10-21";
    const PRESETS: &[Preset] = &[
        Preset::new(Service::OpenAi, "openai", "OpenAI", Responses, "https://api.openai.com/v1")
            .key("OPENAI_API_KEY", "https://platform.openai.com/api-keys"),
        Preset::new(Service::Anthropic, "anthropic", "Anthropic", Anthropic, "https://api.anthropic.com/v1")
            .key("ANTHROPIC_API_KEY", "https://console.anthropic.com/settings/keys"),
        Preset::new(Service::Gemini, "gemini", "Gemini", Gemini, "https://generativelanguage.googleapis.com/v1beta")
            .key("GEMINI_API_KEY", "https://aistudio.google.com/apikey"),
        Preset::new(Service::OpenRouter, "openrouter", "OpenRouter", Chat, "https://openrouter.ai/api/v1")
            .key("OPENROUTER_API_KEY", "https://openrouter.ai/settings/keys"),
        Preset::new(Service::Groq, "groq", "Groq", Chat, "https://api.groq.com/openai/v1")
            .key("GROQ_API_KEY", "https://console.groq.com/keys"),
        Preset::new(Service::Mistral, "mistral", "Mistral", Chat, "https://api.mistral.ai/v1")
            .key("MISTRAL_API_KEY", "https://console.mistral.ai/api-keys"),
        Preset::new(Service::DeepSeek, "deepseek", "DeepSeek", Chat, "https://api.deepseek.com/v1")
            .key("DEEPSEEK_API_KEY", "https://platform.deepseek.com/api_keys"),
        Preset::new(Service::Xai, "xai", "xAI", Responses, "https://api.x.ai/v1")
            .key("XAI_API_KEY", "https://console.x.ai"),
        Preset::new(Service::Azure, "azure", "Azure OpenAI", Responses, "https://RESOURCE.openai.azure.com/openai/v1")
            .key(AZURE_KEY, AZURE_PAGE)
            .example(),
        Preset::new(Service::Azure, "azure-dated", "Azure OpenAI (api-version)", Chat, AZURE_DATED)
            .key(AZURE_KEY, AZURE_PAGE)
            .example(),
        Preset::new(
            Service::Azure,
            "foundry",
            "Azure Foundry",
            Chat,
            "https://RESOURCE.services.ai.azure.com/openai/v1",
        )
        .key(AZURE_KEY, AZURE_PAGE)
        .example(),
        Preset::new(Service::Ollama, "ollama", "Ollama", Chat, "http://localhost:11434/v1").local(),
        Preset::new(Service::LmStudio, "lmstudio", "LM Studio", Chat, "http://localhost:1234/v1").local(),
        Preset::new(Service::LlamaCpp, "llamacpp", "llama.cpp", Chat, "http://localhost:8080/v1").local(),
        Preset::new(Service::Other, "custom", "Custom", Chat, "https://example.com/v1").example(),
    ];
    PRESETS
}

impl Service {
    const fn key_prefix(self) -> Option<&'static str> {
        Some(match self {
            Self::Anthropic => "sk-ant-",
            Self::Gemini => "AIza",
            Self::OpenRouter => "sk-or-",
            Self::Groq => "gsk_",
            Self::Xai => "xai-",
            _ => return None,
        })
    }
}

impl Preset {
    const fn new(
        service: Service,
        id: &'static str,
        name: &'static str,
        protocol: Protocol,
        url: &'static str,
    ) -> Self {
        let (key_variable, keys_page) = (None, None);
        Self {
            id,
            name,
            protocol,
            url,
            url_is_example: false,
            needs_key: false,
            local: false,
            key_variable,
            keys_page,
            key_prefix: service.key_prefix(),
            service,
        }
    }

    const fn key(self, variable: &'static str, page: &'static str) -> Self {
        Self { needs_key: true, key_variable: Some(variable), keys_page: Some(page), ..self }
    }

    const fn example(self) -> Self {
        Self { url_is_example: true, ..self }
    }

    const fn local(self) -> Self {
        Self { local: true, ..self }
    }
}

impl Service {
    pub fn of(provider: &Provider) -> Self {
        let preset = presets().iter().find(|preset| provider.preset.as_deref() == Some(preset.id));
        preset.map_or(Self::Other, |preset| preset.service)
    }

    /// Its first preset, whose id also names it in the catalogue.
    pub fn preset(self) -> &'static Preset {
        presets().iter().find(|preset| preset.service == self).expect("every service has a preset")
    }

    /// Whether it rests on no more than a port or a guess, so that the server may show itself to be another.
    pub fn may_be_mistaken(self) -> bool {
        matches!(self, Self::Other | Self::LmStudio | Self::LlamaCpp)
    }

    pub fn is_openai(self) -> bool {
        matches!(self, Self::OpenAi | Self::Azure)
    }
}
