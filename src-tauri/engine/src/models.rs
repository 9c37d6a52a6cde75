//! The models that a user can choose from.

use bobbin_domain::{ModelInfo, ModelRef, Provider, ProviderId, Result};
use bobbin_providers::{Connection, describe};
use bobbin_store::{Durability, KnownModel};
use serde::Serialize;
use ts_rs::TS;

use crate::Engine;
use crate::providers::provider_with_id;

#[derive(Clone, Debug, Serialize, TS)]
pub struct ModelOption {
    pub provider: ProviderId,
    #[serde(flatten)]
    pub info: ModelInfo,
}

fn option(provider: &Provider, model: &str, known: KnownModel) -> ModelOption {
    let mut info = describe(provider, model, known.listed);
    if known.learned.claimed_window == info.context_window {
        info.context_window = known.learned.window.or(info.context_window);
    }
    if known.learned.omit.iter().any(|parameter| parameter == "tools") {
        info.calls_tools = Some(false);
    }
    ModelOption { provider: provider.id.clone(), info }
}

impl Engine {
    /// The models that the provider last listed. It makes no request.
    pub async fn models(&self, id: &ProviderId) -> Result<Vec<ModelOption>> {
        let mut reader = self.store.read().await?;
        let provider = provider_with_id(&mut reader, id).await?;
        let listed = reader.known_models(id).await?.into_iter().filter(|(_, known)| known.listed.is_some());
        Ok(listed.map(|(model, known)| option(&provider, &model, known)).collect())
    }

    /// What is known of a model, listed or not. It makes no request.
    pub async fn model(&self, model: &ModelRef) -> Result<ModelOption> {
        let mut reader = self.store.read().await?;
        let provider = provider_with_id(&mut reader, &model.provider).await?;
        Ok(option(&provider, &model.model, reader.known_model(model).await?))
    }

    /// Asks the provider for its models, and keeps the list.
    pub async fn refresh_models(&self, id: &ProviderId) -> Result<Vec<ModelOption>> {
        let provider = provider_with_id(&mut self.store.read().await?, id).await?;
        if provider.is_builtin() {
            return self.models(&self.list_builtin().await?.id).await;
        }
        let list = self.connect(&provider).await?.models().await?;
        if let Some(preset) = list.preset {
            self.recognise(&provider, preset).await?;
        }
        let mut writer = self.store.write(Durability::Process).await?;
        // It may have been pointed at another server while this one answered.
        if provider_with_id(&mut writer, id).await?.url == provider.url {
            writer.save_model_list(id, &list.models).await?;
        }
        writer.commit().await?;
        self.models(id).await
    }

    pub(crate) async fn connect(&self, provider: &Provider) -> Result<Connection> {
        Connection::open(&self.keys, &self.http, provider).await
    }

    /// Remembers which kind of server the provider turned out to be.
    pub(crate) async fn recognise(&self, provider: &Provider, preset: String) -> Result<()> {
        let mut writer = self.store.write(Durability::Process).await?;
        let stored = provider_with_id(&mut writer, &provider.id).await?;
        if stored.url == provider.url {
            writer.save_provider(&Provider { preset: Some(preset), ..stored }).await?;
        }
        writer.commit().await
    }
}
