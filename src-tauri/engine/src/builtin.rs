//! The provider whose models run in a child process of Bobbin's own.

use std::path::Path;

use bobbin_access::origin;
use bobbin_domain::{Error, ErrorCode, JobId, ModelInfo, ModelRef, Price, Provider, Result};
use bobbin_inference::{Installed, Quote, Suggestion};
use bobbin_providers::Connection;
use serde::Serialize;
use ts_rs::TS;

use crate::jobs::Job;
use crate::{Engine, Notice};

#[derive(Clone, Debug, Serialize, TS)]
pub struct BuiltinModels {
    pub installed: Vec<Installed>,
    pub suggestions: Vec<Suggestion>,
}

impl Engine {
    pub fn builtin_models(&self) -> BuiltinModels {
        BuiltinModels { installed: self.builtin.installed(), suggestions: bobbin_inference::suggestions() }
    }

    /// What pulling it would take. It asks the hub, and downloads no weights.
    pub async fn quote_model(&self, name: &str) -> Result<Quote> {
        self.builtin.quote(name.trim()).await
    }

    /// A cancelled download goes on where it was.
    pub async fn pull_model(&self, job: JobId, name: &str) -> Result<ModelRef> {
        let job = Job::begin(self, job);
        let tell = |stage, done, total| job.tell(|job| Notice::Pulling { job, stage, done, total });
        let pulled = job.stop.run_until_cancelled(self.builtin.pull(name.trim(), tell)).await;
        let cancelled = || Error::new(ErrorCode::Cancelled, "It was cancelled. Pulling it again goes on from here.");
        self.offer(pulled.ok_or_else(cancelled)??).await
    }

    /// The file is used where it lies.
    pub async fn link_model(&self, gguf: &Path) -> Result<ModelRef> {
        self.offer(self.builtin.link(gguf).await?).await
    }

    pub async fn remove_model(&self, name: &str) -> Result<()> {
        self.builtin.remove(name).await?;
        self.list_builtin().await.map(drop)
    }

    async fn offer(&self, model: Installed) -> Result<ModelRef> {
        Ok(ModelRef { provider: self.list_builtin().await?.id, model: model.name })
    }

    /// Stores the provider with the models that are ready, as any other's list is stored.
    pub(crate) async fn list_builtin(&self) -> Result<Provider> {
        let info = |model: Installed| ModelInfo {
            id: model.name,
            context_window: Some(model.context_window),
            price: Some(Price { input: 0.0, output: 0.0, cache_read: None, cache_write: None }),
            calls_tools: Some(model.calls_tools),
            reasons: Some(model.reasons),
            sees_images: Some(false),
            ..ModelInfo::default()
        };
        let models: Vec<_> = self.builtin.installed().into_iter().filter(|model| model.is_complete).map(info).collect();
        let (provider, mut writer) = (Provider::builtin(), self.write().await?);
        writer.save_provider(&provider).await?;
        writer.save_model_list(&provider.id, &models).await?;
        writer.commit().await.map(|()| provider)
    }

    /// Starts the child unless it is running. The connection lasts only as long as that does.
    pub(crate) async fn connect_builtin(&self, model: &str) -> Result<Connection> {
        let endpoint = self.builtin.serve(model).await?;
        let key = self.keys.hold(&origin(&endpoint.url)?, endpoint.key);
        let connection =
            self.connect(&Provider { url: endpoint.url, key: Some(key.clone()), ..Provider::builtin() }).await;
        self.keys.forget(&key).await.and(connection)
    }
}
