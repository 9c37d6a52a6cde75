use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::limits::{self, check_length, clean_name};
use crate::{AgentId, Error, Guardrail, McpServer, ModelRef, Result, RevisionId};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Agent {
    pub id: AgentId,
    pub revision: RevisionId,
    pub is_default: bool,
    /// False for one that was imported, until the user has looked it over. Until then each of its calls asks.
    pub is_trusted: bool,
    #[serde(flatten)]
    pub spec: AgentSpec,
}

/// Everything that a user sets on an agent. A stored revision of it never changes once it was used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct AgentSpec {
    pub name: String,
    pub description: String,
    pub colour: Colour,
    pub instructions: String,
    pub model: Option<ModelRef>,
    pub tools: Vec<ToolGrant>,
    pub generation: Generation,
    pub limits: RunLimits,
    /// The agents that can take over from it.
    pub handoffs: Vec<AgentId>,
    /// The agents that it can ask.
    pub consults: Vec<AgentId>,
    pub guardrails: Vec<Guardrail>,
    /// Their names.
    pub skills: Vec<String>,
    /// Whether it keeps notes from thread to thread.
    pub memory: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    #[default]
    Indigo,
    Teal,
    Rust,
    Plum,
    Blue,
    Green,
    Rose,
    Slate,
}

impl Colour {
    pub const ALL: [Self; 8] =
        [Self::Indigo, Self::Teal, Self::Rust, Self::Plum, Self::Blue, Self::Green, Self::Rose, Self::Slate];
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolGrant {
    /// A tool's name, `mcp:SERVER`, or `mcp:SERVER/TOOL`, which goes before its server's.
    pub tool: String,
    pub approval: Approval,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Approval {
    /// Leaves out one tool of a server that the agent has.
    Off,
    Ask,
    Allow,
}

/// How the model is to answer. What is not set is not sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Generation {
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    pub max_output_tokens: Option<u32>,
    pub effort: Option<Effort>,
    pub tool_choice: ToolChoice,
    /// A JSON Schema that the answer has to follow.
    pub output_schema: Option<serde_json::Value>,
    /// Lets the service search the web by itself.
    pub web_search: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Effort {
    None,
    Minimal,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

/// A forced choice holds only for the model call that follows the user's message, or the run could never end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", content = "name", rename_all = "snake_case")]
pub enum ToolChoice {
    #[default]
    Auto,
    None,
    Required,
    Tool(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct RunLimits {
    /// Model calls in one run.
    pub max_turns: u32,
    /// Overrides what the server or the catalogue says.
    pub context_window: Option<u32>,
    pub context: ContextStrategy,
    /// Budgets for a whole run.
    pub max_prompt_tokens: Option<u32>,
    pub max_completion_tokens: Option<u32>,
}

impl Default for RunLimits {
    fn default() -> Self {
        Self {
            max_turns: 25,
            context_window: None,
            context: ContextStrategy::Auto,
            max_prompt_tokens: None,
            max_completion_tokens: None,
        }
    }
}

/// What a model is sent of a thread that is longer than its window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", content = "count", rename_all = "snake_case")]
pub enum ContextStrategy {
    /// The opening message and the newest turns.
    Auto,
    LastMessages(u32),
    /// As `Auto`, with a rolling summary of what is left out.
    Summarise,
}

impl ToolGrant {
    /// Whether it is of that tool, or of that server or one of its tools.
    fn is_of(&self, key: &str) -> bool {
        self.tool.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

impl AgentSpec {
    /// The form in which it is stored, or the reason why it cannot be.
    pub fn checked(mut self) -> Result<Self> {
        self.name = clean_name("An agent's name", &self.name)?;
        check_length("A description", &self.description, limits::DESCRIPTION_CHARS)?;
        check_length("An agent's instructions", &self.instructions, limits::INSTRUCTIONS_CHARS)?;
        if let Some(model) = &mut self.model {
            model.model = clean_name("A model's name", &model.model)?;
        }
        self.check_tools()?;
        self.check_numbers()?;
        if self.guardrails.len() > limits::GUARDRAILS_PER_AGENT
            || self.handoffs.len() + self.consults.len() > limits::PARTNERS_PER_AGENT
        {
            let (guardrails, partners) = (limits::GUARDRAILS_PER_AGENT, limits::PARTNERS_PER_AGENT);
            return Err(Error::invalid(format!(
                "An agent can have at most {guardrails} guardrails, and work with {partners} others."
            )));
        }
        self.guardrails.iter().try_for_each(Guardrail::validate)?;
        for partners in [&mut self.handoffs, &mut self.consults] {
            partners.sort();
            partners.dedup();
        }
        self.skills.sort();
        self.skills.dedup();
        if self.generation.output_schema.as_ref().is_some_and(|schema| schema["type"] != "object") {
            return Err(Error::invalid(r#"An output schema needs "type": "object" at its root."#));
        }
        Ok(self)
    }

    pub fn grant(&self, tool: &str) -> Option<&ToolGrant> {
        self.tools.iter().find(|grant| grant.tool == tool)
    }

    /// Whether it has any of the server's tools.
    pub fn uses(&self, server: &McpServer) -> bool {
        let key = server.key();
        self.tools.iter().any(|grant| grant.approval != Approval::Off && grant.is_of(&key))
    }

    /// Takes a tool away, or a server with all its tools. Returns whether the agent had it.
    pub fn take_away(&mut self, tool: &str) -> bool {
        let count = self.tools.len();
        self.tools.retain(|grant| !grant.is_of(tool));
        if matches!(&self.generation.tool_choice, ToolChoice::Tool(name) if name == tool) {
            self.generation.tool_choice = ToolChoice::Auto;
        }
        self.tools.len() < count
    }

    fn check_tools(&self) -> Result<()> {
        if self.tools.len() > limits::TOOLS_PER_AGENT {
            return Err(Error::invalid(format!("An agent can have at most {} tools.", limits::TOOLS_PER_AGENT)));
        }
        for (index, grant) in self.tools.iter().enumerate() {
            if self.tools[..index].iter().any(|earlier| earlier.tool == grant.tool) {
                return Err(Error::invalid(format!("The tool {} is named twice.", grant.tool)));
            }
        }
        match &self.generation.tool_choice {
            ToolChoice::Tool(name) if self.grant(name).is_none() || name.starts_with("mcp:") => Err(Error::invalid(
                format!("The agent is set to always call {name}, but does not have that tool. Change its tool choice."),
            )),
            _ => Ok(()),
        }
    }

    fn check_numbers(&self) -> Result<()> {
        let Self { generation, limits, .. } = self;
        let last_messages = if let ContextStrategy::LastMessages(count) = limits.context { Some(count) } else { None };
        let whole = |value: Option<u32>| value.map(f64::from);
        for (what, value, least, most) in [
            ("Temperature", generation.temperature, 0.0, 2.0),
            ("Top P", generation.top_p, 0.0, 1.0),
            ("The length of an answer", whole(generation.max_output_tokens), 1.0, 1e7),
            ("The turn limit", whole(Some(limits.max_turns)), 1.0, 1e4),
            ("The context window", whole(limits.context_window), 128.0, 1e8),
            ("The number of messages", whole(last_messages), 1.0, 1e6),
            ("The prompt budget", whole(limits.max_prompt_tokens), 1.0, 1e9),
            ("The completion budget", whole(limits.max_completion_tokens), 1.0, 1e9),
        ] {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                return Err(Error::invalid(format!("{what} must be from {least} to {most}, not {value}.")));
            }
        }
        Ok(())
    }
}
