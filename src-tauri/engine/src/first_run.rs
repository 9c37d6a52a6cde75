//! What a new user has already: model servers on this computer, and keys in the environment.

use std::time::Duration;

use bobbin_domain::{Agent, AgentSpec, Error, ErrorCode, ModelRef, Provider, Result, ToolGrant, counted};
use bobbin_providers::{Preset, presets};
use bobbin_tools::Group;
use futures_util::future::join_all;
use serde::Serialize;
use ts_rs::TS;

use crate::{Engine, KeyForm, ProviderForm};

const PATIENCE: Duration = Duration::from_secs(2);
/// In a smaller window, the tools' descriptions would crowd out the conversation.
const LEAST_WINDOW_FOR_TOOLS: u32 = 4096;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Finding {
    pub preset: String,
    pub title: String,
    pub note: String,
}

/// `BOBBIN_DISCOVER=ollama=URL,openai=URL` replaces the places that are looked at.
fn candidates() -> Vec<(&'static Preset, String)> {
    let Ok(given) = std::env::var("BOBBIN_DISCOVER") else {
        return presets()
            .iter()
            .filter(|preset| !preset.url_is_example)
            .map(|preset| (preset, preset.url.into()))
            .collect();
    };
    let named =
        |(id, url): (&str, &str)| Some((presets().iter().find(|preset| preset.id == id.trim())?, url.trim().into()));
    given.split(',').filter_map(|pair| pair.split_once('=')).filter_map(named).collect()
}

fn form_of(preset: &Preset, url: String) -> Result<ProviderForm> {
    let key = preset.key_variable.map(|variable| KeyForm::Environment(variable.into()));
    Ok(ProviderForm { url, key, ..ProviderForm::named(preset.name.into()).with_preset(preset.id)? })
}

impl Engine {
    /// Only servers on this computer are asked. No key is read or sent until its finding is chosen.
    pub async fn discover(&self) -> Vec<Finding> {
        let look = async |(preset, url): (&Preset, String)| {
            let (title, note) = match preset.key_variable {
                Some(variable) => {
                    std::env::var_os(variable).filter(|key| !key.is_empty())?;
                    (format!("You have a key for {}", preset.name), format!("In ${variable}, where it stays"))
                }
                None => {
                    let count = tokio::time::timeout(PATIENCE, self.test_provider(None, form_of(preset, url).ok()?))
                        .await
                        .ok()?
                        .ok()?;
                    let note = if count == 0 {
                        "It has no model yet".into()
                    } else {
                        format!("{} found", counted(count, "model"))
                    };
                    (format!("{} is running here", preset.name), note)
                }
            };
            Some(Finding { preset: preset.id.into(), title, note })
        };
        let mut candidates = candidates();
        candidates.sort_by_key(|(preset, _)| !preset.local);
        join_all(candidates.into_iter().map(look)).await.into_iter().flatten().collect()
    }

    /// Checks the finding, and saves it as a provider unless there is one at its address.
    pub async fn adopt(&self, preset: &str) -> Result<Provider> {
        let found = candidates().into_iter().find(|(known, _)| known.id == preset);
        let (preset, url) = found.ok_or_else(|| Error::new(ErrorCode::NotFound, "That was not among the findings."))?;
        if let Some(saved) = self.providers().await?.into_iter().find(|provider| provider.url == url) {
            return Ok(saved);
        }
        self.test_provider(None, form_of(preset, url.clone())?).await?;
        self.save_provider(None, form_of(preset, url)?).await
    }

    /// Whether no agent could answer yet.
    pub async fn needs_set_up(&self) -> Result<bool> {
        let (agents, providers) = (self.agents().await?, self.providers().await?);
        let has_provider = |model: &ModelRef| providers.iter().any(|provider| provider.id == model.provider);
        Ok(!agents.iter().flat_map(|agent| &agent.spec.model).any(has_provider))
    }

    /// The agent that a first run ends with. It becomes the default.
    pub async fn add_assistant(&self, model: ModelRef) -> Result<Agent> {
        let info = self.model(&model).await?.info;
        let takes_tools = info.calls_tools != Some(false)
            && info.context_window.is_none_or(|window| window >= LEAST_WINDOW_FOR_TOOLS);
        let tools = bobbin_tools::built_ins()
            .filter(|tool| takes_tools && !matches!(tool.group, Group::Search | Group::Implied));
        let spec = AgentSpec {
            name: "Assistant".into(),
            description: "Everyday questions".into(),
            instructions: "You are a helpful assistant. Answer clearly and to the point.".into(),
            tools: tools.map(|tool| ToolGrant { tool: tool.name.into(), approval: tool.default_approval }).collect(),
            ..self.new_agent_spec(Some(model)).await?
        };
        let agent = self.add_agent_like(spec, true).await?;
        self.set_default_agent(&agent.id).await.map(|()| agent)
    }
}
