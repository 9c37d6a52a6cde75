//! The MCP servers that this process has started or reached: at most one of each.

use std::sync::{Arc, Mutex, PoisonError};

use bobbin_domain::{Error, ErrorCode, McpServer, Result, Target, ToolSpec};
use bobbin_mcp::{BoxFuture, Host, Link, OAuthClient, Server};
use bobbin_store::{Durability, StoredServer};
use bobbin_tools::{Served, Tool, definition_of, headers_for, origin_of, program_for, telltale_values};
use secrecy::SecretString;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::servers::stored_server;
use crate::{Engine, Notice};

/// A server's word on its tools is worth a page, and not a model's whole window.
const INSTRUCTIONS_BYTES: usize = 4000;

#[derive(Clone)]
pub(crate) struct Connection {
    pub server: Server,
    surroundings: Arc<Surroundings>,
    /// Ends a sign-in that still waits for the browser.
    stopped: CancellationToken,
}

struct Surroundings {
    engine: Engine,
    config: McpServer,
    secrets: Mutex<Vec<SecretString>>,
}

impl Surroundings {
    async fn link(&self) -> Result<Link> {
        let McpServer { target, secrets, .. } = &self.config;
        let values = headers_for(target, secrets, &self.engine.keys).await?;
        *self.secrets.lock().unwrap_or_else(PoisonError::into_inner) = telltale_values(&values);
        let failed = |advice: String| Error::new(ErrorCode::ToolServer, advice);
        if let Target::Http { url, .. } = target {
            return Ok(Link::Http {
                url: Url::parse(url).map_err(|error| failed(error.to_string()))?,
                headers: values,
            });
        }
        let home = std::env::home_dir().unwrap_or_else(std::env::temp_dir);
        let program = program_for(target, values, home).expect("a target is an address or a program");
        let child = program.spawn().await.map_err(failed)?;
        Ok(Link::Pipes { stdin: child.stdin, stdout: child.stdout, stderr: child.stderr, guard: Box::new(child.tree) })
    }

    async fn saved_sign_in(&self) -> Result<Option<SecretString>> {
        let Some(secret) = self.engine.server(&self.config.name).await?.config.sign_in else { return Ok(None) };
        match self.engine.keys.read_for(&secret, &origin_of(&self.config.target)?).await {
            Err(error) if error.code == ErrorCode::KeyMissing => Ok(None),
            value => value.map(Some),
        }
    }

    /// Under a new entry each time, so that no process goes on with one that it remembers.
    async fn replace_sign_in(&self, value: Option<SecretString>) -> Result<()> {
        let (engine, origin) = (&self.engine, origin_of(&self.config.target)?);
        let secret = match value {
            // Without a keyring a sign-in lasts until Bobbin quits, and is written nowhere.
            Some(value) => Some(
                engine.keys.store(&origin, value.clone()).await.unwrap_or_else(|_| engine.keys.hold(&origin, value)),
            ),
            None => None,
        };
        let mut writer = engine.write().await?;
        let mut config = stored_server(&mut writer, &self.config.name).await?.config;
        let before = std::mem::replace(&mut config.sign_in, secret);
        writer.save_server(&config).await?;
        writer.commit().await?;
        engine.notify(Notice::Tools);
        engine.forget_secrets(before.iter().collect(), Vec::new()).await
    }
}

impl Host for Surroundings {
    fn connect(&self) -> BoxFuture<'_, Result<Link>> {
        Box::pin(self.link())
    }

    fn secrets(&self) -> Vec<SecretString> {
        self.secrets.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn load_sign_in(&self) -> BoxFuture<'_, Result<Option<SecretString>>> {
        Box::pin(self.saved_sign_in())
    }

    fn save_sign_in(&self, sign_in: Option<SecretString>) -> BoxFuture<'_, Result<()>> {
        Box::pin(self.replace_sign_in(sign_in))
    }

    fn tools_changed(&self, tools: &[bobbin_mcp::Tool]) {
        let (engine, name, tools) = (self.engine.clone(), self.config.name.clone(), tools.to_vec());
        self.engine.in_background(async move { engine.remember_tools(&name, tools).await });
    }

    fn status_changed(&self) {
        self.engine.notify(Notice::Tools);
    }
}

impl Engine {
    /// It connects when it is first used. One that was set up otherwise, by another process, ends.
    pub(super) async fn connection(&self, name: &str) -> Result<Connection> {
        let config = stored_server(&mut self.store.read().await?, name).await?.config;
        let servers = &mut self.local().servers;
        let is_current = |known: &&Connection| {
            let known = &known.surroundings.config;
            (&known.target, &known.secrets) == (&config.target, &config.secrets)
        };
        if let Some(connection) = servers.get(&config.name).filter(is_current) {
            return Ok(connection.clone());
        }
        let name = config.name.clone();
        let surroundings = Arc::new(Surroundings { engine: self.clone(), config, secrets: Mutex::default() });
        let connection = Connection {
            server: Server::new(&name, surroundings.clone(), self.http.clone()),
            surroundings,
            stopped: self.closing.child_token(),
        };
        if let Some(outdated) = servers.insert(name, connection.clone()) {
            self.tasks.spawn(async move { outdated.server.stop().await });
        }
        Ok(connection)
    }

    /// A tool that is seen for the first time is accepted as it is defined.
    async fn remember_tools(&self, name: &str, tools: Vec<bobbin_mcp::Tool>) -> Result<StoredServer> {
        let spec = |tool: bobbin_mcp::Tool| ToolSpec {
            name: tool.name,
            description: tool.description,
            parameters: tool.parameters,
        };
        let tools: Vec<_> = tools.into_iter().map(spec).collect();
        let stored = stored_server(&mut self.store.read().await?, name).await?;
        if stored.tools == tools {
            return Ok(stored);
        }
        let mut writer = self.store.write(Durability::Process).await?;
        let mut stored = StoredServer { tools, ..stored_server(&mut writer, name).await? };
        for tool in &stored.tools {
            let accepted = stored.accepted.entry(stored.config.tool_name(&tool.name));
            accepted.or_insert_with(|| definition_of(tool, &stored.config.target));
        }
        writer.save_server_tools(&stored).await?;
        writer.commit().await?;
        self.notify(Notice::Tools);
        Ok(stored)
    }

    /// Each with the server's own name for it, and then the server's instructions.
    pub(crate) async fn served_tools(&self, name: &str) -> Result<(Vec<(String, Tool)>, Option<String>)> {
        let Connection { server, surroundings, .. } = self.connection(name).await?;
        let StoredServer { config, tools, accepted } = self.remember_tools(name, server.tools().await?).await?;
        let tool = |spec: ToolSpec| {
            let (name, definition) = (config.tool_name(&spec.name), definition_of(&spec, &config.target));
            let served = Served {
                server: server.clone(),
                tool: spec.name.clone(),
                description: spec.description.clone(),
                has_changed: accepted.get(&name) != Some(&definition),
                definition,
                secrets: surroundings.secrets(),
            };
            (spec.name.clone(), Tool::served(ToolSpec { name, ..spec }, served))
        };
        let instructions =
            server.instructions().map(|text| bobbin_domain::trimmed(&text, INSTRUCTIONS_BYTES).into_owned());
        Ok((tools.into_iter().map(tool).collect(), instructions))
    }

    /// Starts it afresh, and lists its tools.
    pub async fn start_server(&self, name: &str) -> Result<()> {
        self.connection(name).await?.server.stop().await;
        self.served_tools(name).await.map(drop)
    }

    pub async fn stop_server(&self, name: &str) {
        let connection = self.local().servers.remove(name);
        if let Some(connection) = connection {
            connection.stopped.cancel();
            connection.server.stop().await;
        }
        self.notify(Notice::Tools);
    }

    pub fn server_log(&self, name: &str) -> Vec<String> {
        self.local().servers.get(name).map(|connection| connection.server.log()).unwrap_or_default()
    }

    /// `open` gets the page on which the user agrees. `client` is for a server that registers none by itself.
    pub async fn sign_in(&self, name: &str, client: Option<OAuthClient>, open: impl FnOnce(Url) + Send) -> Result<()> {
        let Connection { server, stopped, .. } = self.connection(name).await?;
        match stopped.run_until_cancelled(server.sign_in(client, open)).await.transpose()? {
            Some(()) => self.served_tools(name).await.map(drop),
            None => Ok(()),
        }
    }

    pub async fn sign_out(&self, name: &str) -> Result<()> {
        self.connection(name).await?.server.sign_out().await
    }
}
