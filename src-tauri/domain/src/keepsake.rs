//! What a user keeps beside their agents: skills, notes and prompts.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AgentId, ThreadId};

/// An Agent Skill, as its `SKILL.md` has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Skill {
    pub name: String,
    pub description: String,
    #[ts(skip)]
    pub body: String,
}

/// One thing that an agent remembers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Note {
    pub number: i64,
    pub agent: AgentId,
    /// Where the agent wrote it. It is erased with that thread, unless the user has edited it.
    pub thread: Option<ThreadId>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SavedPrompt {
    /// What follows the slash.
    pub name: String,
    pub text: String,
}
