//! The tools that a user adds: their own, and those of MCP servers. Secrets are named here, never held.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{FieldKind, NamedSecret, Secret};

/// Stands between a server's name and its tool's in the name that a model calls.
pub const SERVER_SEPARATOR: &str = "__";

/// Where a call goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Target {
    Program {
        command: String,
        arguments: Vec<String>,
        /// Where it starts. Otherwise the thread's folder for a tool, and the user's home for a server.
        directory: Option<String>,
    },
    /// For a tool, `url` may hold `{parameter}`s after its host.
    Http { url: String, method: Method },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Get,
    #[default]
    Post,
    Put,
    Patch,
    Delete,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct OwnTool {
    pub name: String,
    pub description: String,
    pub parameters: Vec<Parameter>,
    pub target: Target,
    /// A program's variables, or a request's headers.
    pub secrets: Vec<NamedSecret>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Parameter {
    pub name: String,
    pub kind: FieldKind,
    pub description: String,
    pub required: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct McpServer {
    pub name: String,
    pub target: Target,
    /// A program's variables, or a request's headers.
    pub secrets: Vec<NamedSecret>,
    /// Its tools that no agent gets.
    pub off: Vec<String>,
    /// Where its OAuth tokens are.
    pub sign_in: Option<Secret>,
}

impl McpServer {
    /// What an agent's list of tools calls the whole server.
    pub fn key(&self) -> String {
        format!("mcp:{}", self.name)
    }

    /// What an agent's list of tools calls one of its tools.
    pub fn tool_key(&self, tool: &str) -> String {
        format!("mcp:{}/{tool}", self.name)
    }

    pub fn tool_name(&self, tool: &str) -> String {
        format!("{}{SERVER_SEPARATOR}{tool}", self.name)
    }
}

impl Target {
    /// As a user would write it.
    pub fn line(&self) -> String {
        match self {
            Self::Program { command, arguments, .. } => shell_words::join(std::iter::once(command).chain(arguments)),
            Self::Http { url, .. } => url.clone(),
        }
    }
}
