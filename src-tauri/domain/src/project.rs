use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::limits::{self, check_length, clean_name};
use crate::{AgentId, ProjectId, Result};

/// A group of threads, and what they share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Project {
    pub id: ProjectId,
    pub name: String,
    /// Who answers in its new threads.
    pub agent: Option<AgentId>,
    /// Follow the agent's own.
    pub instructions: String,
    /// Where the tools of its new threads work.
    pub folder: Option<String>,
}

impl Project {
    pub fn named(name: String) -> Self {
        Self { id: ProjectId::generate(), name, agent: None, instructions: String::new(), folder: None }
    }

    pub fn checked(self) -> Result<Self> {
        check_length("A project's instructions", &self.instructions, limits::INSTRUCTIONS_CHARS)?;
        Ok(Self { name: clean_name("A project's name", &self.name)?, ..self })
    }
}
