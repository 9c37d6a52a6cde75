//! MCP servers as the user sets them up. `connections` runs them.

use bobbin_domain::limits::clean_name;
use bobbin_domain::{Error, FormField, McpServer, Result, SERVER_SEPARATOR, Secret};
use bobbin_mcp::Status;
use bobbin_store::{Reader, StoredServer};
use bobbin_tools::origin_of;
use serde::Serialize;
use ts_rs::TS;

use super::{ConnectorForm, TargetForm, take_from_agents};
use crate::names::{find_named, name_taken, unknown_name};
use crate::secrets::values;
use crate::{Engine, Notice};

#[derive(Clone, Debug, Serialize, TS)]
pub struct ServerState {
    pub config: McpServer,
    pub target: TargetForm,
    /// In this process.
    pub status: Status,
    /// Its tools and its status in a few words.
    pub gist: String,
    /// As it last listed them.
    pub tools: Vec<ServerTool>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ServerTool {
    pub name: String,
    /// What an agent's list of tools calls it.
    pub key: String,
    pub description: String,
    pub fields: Vec<FormField>,
    pub on: bool,
}

pub(super) async fn stored_server(reader: &mut Reader, name: &str) -> Result<StoredServer> {
    find_named("MCP server", name, reader.servers().await?, |server| server.config.name.as_str())
}

/// Until a server has run, any name may be one of its tools.
pub(super) fn check_tool(StoredServer { tools, .. }: &StoredServer, tool: &str) -> Result<()> {
    match tools.is_empty() || tools.iter().any(|known| known.name == tool) {
        true => Ok(()),
        false => Err(unknown_name("tool", tool, tools.iter().map(|known| known.name.as_str()))),
    }
}

fn secrets_of(server: &McpServer) -> Vec<&Secret> {
    values(&server.secrets).chain(&server.sign_in).collect()
}

/// Without the characters that part a server's name from its tool's, or from an approval.
pub(super) fn usable_name(name: &str) -> String {
    name.replace(['/', '='], "-").replace(SERVER_SEPARATOR, "-").trim_end_matches('_').into()
}

fn checked_name(name: &str) -> Result<String> {
    let name = clean_name("A server's name", name)?;
    if usable_name(&name) != name {
        return Err(Error::invalid(format!(
            "The name {name} cannot have /, = or __ in it, nor end in _. Choose another."
        )));
    }
    Ok(name)
}

impl Engine {
    /// It starts none.
    pub async fn servers(&self) -> Result<Vec<ServerState>> {
        Ok(self.store.read().await?.servers().await?.into_iter().map(|stored| self.server_state(stored)).collect())
    }

    pub async fn server(&self, name: &str) -> Result<ServerState> {
        Ok(self.server_state(stored_server(&mut self.store.read().await?, name).await?))
    }

    pub(super) fn server_state(&self, StoredServer { config, tools, .. }: StoredServer) -> ServerState {
        let status = self.local().servers.get(&config.name).map_or(Status::Stopped, |running| running.server.status());
        let tools = tools.into_iter().map(|spec| ServerTool {
            key: config.tool_key(&spec.name),
            fields: FormField::all_of(&spec.parameters),
            on: !config.off.contains(&spec.name),
            name: spec.name,
            description: spec.description,
        });
        let tools: Vec<_> = tools.collect();
        let state = match status {
            Status::Stopped => "starts when used",
            Status::Starting => "starting…",
            Status::Connected { .. } => "connected",
            Status::NeedsSignIn => "needs sign-in",
            Status::Failed { .. } => "failed",
        };
        let gist = match tools.iter().filter(|tool| tool.on).count() {
            0 => state.into(),
            1 => format!("1 tool · {state}"),
            count => format!("{count} tools · {state}"),
        };
        ServerState { target: (&config.target).into(), config, status, gist, tools }
    }

    /// Unless `is_new`, it changes the server of that name. It starts nothing.
    pub async fn save_server(&self, form: ConnectorForm, is_new: bool) -> Result<McpServer> {
        let before = if is_new { None } else { Some(self.server(&form.name).await?.config) };
        let target = form.target.checked()?;
        let mut server = McpServer {
            name: before.as_ref().map_or_else(|| checked_name(&form.name), |before| Ok(before.name.clone()))?,
            secrets: Vec::new(),
            off: before.iter().flat_map(|before| before.off.clone()).collect(),
            sign_in: before.as_ref().filter(|before| before.target == target).and_then(|before| before.sign_in.clone()),
            target,
        };
        let saving = async {
            let saved = before.as_ref().map_or(&[][..], |before| &before.secrets);
            self.place_named(&form.secrets, &origin_of(&server.target)?, saved, &mut server.secrets).await?;
            let mut writer = self.write().await?;
            if is_new && stored_server(&mut writer, &server.name).await.is_ok() {
                return Err(name_taken("an MCP server", &server.name));
            }
            // Another program or address has other tools.
            if before.as_ref().is_some_and(|before| before.target != server.target) {
                writer.remove_server(&server.name).await?;
            }
            writer.save_server(&server).await?;
            writer.commit().await
        };
        let outcome = saving.await;
        self.settle_secrets(outcome, secrets_of(&server), before.as_ref().map(secrets_of).unwrap_or_default()).await?;
        self.stop_server(&server.name).await;
        Ok(server)
    }

    /// For every agent.
    pub async fn switch_server_tool(&self, name: &str, tool: &str, on: bool) -> Result<()> {
        let mut writer = self.write().await?;
        let server = stored_server(&mut writer, name).await?;
        check_tool(&server, tool)?;
        let mut config = server.config;
        config.off.retain(|off| off != tool);
        config.off.extend((!on).then(|| tool.into()));
        writer.save_server(&config).await?;
        writer.commit().await?;
        self.notify(Notice::Tools);
        Ok(())
    }

    /// Its secrets go too, and agents lose its tools.
    pub async fn remove_server(&self, name: &str) -> Result<()> {
        let mut writer = self.write().await?;
        let server = stored_server(&mut writer, name).await?.config;
        writer.remove_server(&server.name).await?;
        take_from_agents(&mut writer, &server.key()).await?;
        writer.commit().await?;
        self.stop_server(&server.name).await;
        self.notify(Notice::Everything);
        self.forget_secrets(secrets_of(&server), Vec::new()).await
    }
}
