//! What MCP servers offer the user, and not the model: prompts to send, and resources to attach.

use bobbin_domain::{AgentSpec, Error, Result};
use bobbin_mcp::{Prompt, Resource};
use futures_util::future::join_all;
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{Engine, Upload};

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ServerOffers")]
pub struct Offers {
    pub server: String,
    pub prompts: Vec<Prompt>,
    pub resources: Vec<Resource>,
    pub error: Option<Error>,
}

impl Engine {
    pub async fn offers(&self, name: &str) -> Result<Offers> {
        let server = self.connection(name).await?.server;
        let (prompts, resources) = tokio::try_join!(server.prompts(), server.resources())?;
        Ok(Offers { server: name.into(), prompts, resources, error: None })
    }

    /// Of the agent's servers, which this starts. Each fails alone.
    pub async fn offers_to(&self, agent: &AgentSpec) -> Result<Vec<Offers>> {
        let servers = self.store.read().await?.servers().await?;
        let offers = async |server: String| match self.offers(&server).await {
            Ok(offers) => offers,
            Err(error) => Offers { server, prompts: Vec::new(), resources: Vec::new(), error: Some(error) },
        };
        let used = servers.into_iter().filter(|server| agent.uses(&server.config));
        Ok(join_all(used.map(|server| offers(server.config.name))).await)
    }

    pub async fn prompt_text(&self, server: &str, prompt: &str, arguments: Map<String, Value>) -> Result<String> {
        Ok(self.connection(server).await?.server.prompt(prompt, arguments).await?.text)
    }

    pub async fn resource(&self, server: &str, uri: &str) -> Result<Upload> {
        let read = self.connection(server).await?.server.read_resource(uri).await?;
        if !read.images.is_empty() || read.text.trim().is_empty() {
            return Err(Error::invalid(format!("{uri} holds no text, and only text can be attached.")));
        }
        Ok(Upload { name: uri.into(), bytes: read.text.into() })
    }
}
