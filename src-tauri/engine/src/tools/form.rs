//! What a user enters for a tool of their own, and for an MCP server.

use bobbin_domain::{Error, Method, NamedSecret, Result, Target};
use bobbin_mcp::{Pasted, Transport};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::servers::usable_name;
use crate::{Engine, NamedKeyForm};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct ConnectorForm {
    pub name: String,
    pub target: TargetForm,
    /// A program's variables, or a request's headers.
    pub secrets: Vec<NamedKeyForm>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TargetForm {
    /// `line` is split as a shell would, but no shell runs it and nothing in it is expanded.
    Program {
        line: String,
        directory: Option<String>,
    },
    Http {
        url: String,
        method: Method,
    },
}

/// A server from pasted JSON, for the user to look over. Nothing has been saved or started.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PastedServer {
    pub name: String,
    pub target: TargetForm,
    pub secrets: Vec<(String, String)>,
    pub remarks: Vec<String>,
}

impl From<&Target> for TargetForm {
    fn from(target: &Target) -> Self {
        match target {
            Target::Program { directory, .. } => Self::Program { line: target.line(), directory: directory.clone() },
            Target::Http { url, method } => Self::Http { url: url.clone(), method: *method },
        }
    }
}

impl TargetForm {
    pub(super) fn checked(&self) -> Result<Target> {
        let (line, directory) = match self {
            Self::Http { url, method } => return Ok(Target::Http { url: url.trim().into(), method: *method }),
            Self::Program { line, directory } => {
                (line, directory.as_deref().map(str::trim).filter(|path| !path.is_empty()))
            }
        };
        // There, a backslash is part of a path.
        let line = if cfg!(windows) && !line.contains('\'') { &line.replace('\\', r"\\") } else { line };
        let words =
            shell_words::split(line).map_err(|_| Error::invalid("The command has a quote that is never closed."))?;
        let Some((command, arguments)) = words.split_first().filter(|(command, _)| !command.is_empty()) else {
            return Err(Error::invalid("The command is empty. Name a program."));
        };
        if let Some(path) =
            directory.filter(|path| !std::path::Path::new(path).is_absolute() || !std::path::Path::new(path).is_dir())
        {
            return Err(Error::invalid(format!("There is no folder {path}. Give its whole path.")));
        }
        Ok(Target::Program {
            command: command.clone(),
            arguments: arguments.into(),
            directory: directory.map(String::from),
        })
    }
}

impl ConnectorForm {
    pub fn keeping(name: &str, target: &Target, secrets: &[NamedSecret]) -> Self {
        Self { name: name.into(), target: target.into(), secrets: NamedKeyForm::keeping(secrets) }
    }
}

impl From<Pasted> for PastedServer {
    fn from(Pasted { name, transport, remarks }: Pasted) -> Self {
        let (target, secrets) = match transport {
            Transport::Program { command, arguments, variables, directory } => {
                (Target::Program { command, arguments, directory }, variables)
            }
            Transport::Http { url, headers } => (Target::Http { url, method: Method::Post }, headers),
        };
        Self { name: usable_name(&name.unwrap_or_default()), target: (&target).into(), secrets, remarks }
    }
}

impl Engine {
    pub fn read_pasted_servers(&self, text: &str) -> Result<Vec<PastedServer>> {
        Ok(bobbin_mcp::read_pasted(text)?.into_iter().map(PastedServer::from).collect())
    }
}
