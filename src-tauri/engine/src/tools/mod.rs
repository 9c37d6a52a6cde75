//! Setting tools up. `run` is where they are used.

mod connections;
mod form;
mod offers;
mod own;
mod search;
mod servers;
mod trial;

use bobbin_domain::{Approval, Result, Target, ToolGrant};
use bobbin_store::Writer;
use bobbin_tools::{Access, Group};
use serde::Serialize;
use ts_rs::TS;

pub(crate) use self::connections::Connection;
pub use self::form::{ConnectorForm, PastedServer, TargetForm};
pub use self::offers::Offers;
pub use self::own::{OwnToolForm, OwnToolState};
pub use self::search::SearchForm;
pub use self::servers::ServerState;
use self::servers::{check_tool, stored_server};
pub use self::trial::Trial;
use crate::Engine;
use crate::names::find_named;

/// Tools that are given to an agent together.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ToolGroup {
    pub kind: Group,
    pub title: String,
    pub note: String,
    /// Stands for all of a server's tools, also those that it lists later.
    pub key: Option<String>,
    pub tools: Vec<ToolGrant>,
}

fn asking(tool: String) -> ToolGrant {
    ToolGrant { tool, approval: Approval::Ask }
}

/// A tool that is added later under the same name must not find itself allowed.
async fn take_from_agents(writer: &mut Writer, tool: &str) -> Result<()> {
    for mut agent in writer.agents().await? {
        if agent.spec.take_away(tool) {
            writer.save_agent(&agent.id, &agent.spec).await?;
        }
    }
    Ok(())
}

impl Engine {
    /// Everything that an agent can be given, each tool with its default approval.
    pub async fn tool_groups(&self) -> Result<Vec<ToolGroup>> {
        let built_in = Group::BUILT_IN.into_iter().map(|(kind, title, note)| {
            let members = bobbin_tools::built_ins().filter(|tool| tool.group == kind);
            let tools = members.map(|tool| ToolGrant { tool: tool.name.into(), approval: tool.default_approval });
            ToolGroup { kind, title: title.into(), note: note.into(), key: None, tools: tools.collect() }
        });
        let mut reader = self.store.read().await?;
        let own = reader.own_tools().await?.into_iter().map(|tool| {
            let tools = vec![asking(tool.name.clone())];
            ToolGroup { kind: Group::Own, title: tool.name, note: tool.description, key: None, tools }
        });
        let served = reader.servers().await?.into_iter().map(|stored| {
            let state = self.server_state(stored);
            let on = state.tools.iter().filter(|tool| tool.on);
            let tools: Vec<_> = on.map(|tool| asking(tool.key.clone())).collect();
            let (key, note) = (Some(state.config.key()), format!("MCP server · {}", state.gist));
            ToolGroup { kind: Group::Server, title: state.config.name, note, key, tools }
        });
        Ok(built_in.chain(own).chain(served).collect())
    }

    pub async fn folder_tools(&self) -> Result<Vec<String>> {
        let built_in =
            bobbin_tools::built_ins().filter(|tool| tool.access != Access::None).map(|tool| tool.name.into());
        let own = self.store.read().await?.own_tools().await?.into_iter();
        Ok(built_in
            .chain(own.filter(|tool| matches!(tool.target, Target::Program { .. })).map(|tool| tool.name))
            .collect())
    }

    /// The tool as an agent's list has it, with its default approval.
    pub async fn tool_named(&self, name: &str) -> Result<ToolGrant> {
        if let Some((server, tool)) = name.strip_prefix("mcp:").and_then(|rest| rest.split_once('/')) {
            let server = stored_server(&mut self.store.read().await?, server).await?;
            return check_tool(&server, tool).map(|()| asking(server.config.tool_key(tool)));
        }
        let groups = self.tool_groups().await?.into_iter();
        let known: Vec<ToolGrant> =
            groups.flat_map(|group| group.key.map_or(group.tools, |key| vec![asking(key)])).collect();
        find_named("tool", name, known, |known| known.tool.as_str())
    }
}
