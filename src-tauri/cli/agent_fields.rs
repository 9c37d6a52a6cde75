//! The flags that set an agent up.

use bobbin_domain::{AgentSpec, Approval, Colour, ContextStrategy, Effort, Error, ModelRef, Result, RunLimits};
use bobbin_domain::{ToolChoice, ToolGrant};
use bobbin_engine::Engine;
use serde_json::Value;

use crate::input;

#[derive(clap::Args)]
pub struct Fields {
    #[arg(long, value_name = "NAME")]
    provider: Option<String>,
    #[arg(long, value_name = "ID")]
    model: Option<String>,
    /// What it is to do, or - to read that from standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    instructions: Option<String>,
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// indigo, teal, rust, plum, blue, green, rose or slate
    #[arg(long, value_parser = input::word::<Colour>)]
    colour: Option<Colour>,
    /// Give it a tool from `bobbin tool list`, and say whether each call needs your approval. One tool of a server,
    /// mcp:SERVER/TOOL, can also be off
    #[arg(long, value_name = "TOOL[=ask|allow]", value_parser = tool)]
    tool: Vec<(String, Option<Approval>)>,
    /// An agent that can take over from it
    #[arg(long, value_name = "AGENT")]
    handoff: Vec<String>,
    /// An agent that it can ask
    #[arg(long, value_name = "AGENT")]
    consult: Vec<String>,
    /// Stop working with this agent
    #[arg(long, value_name = "AGENT")]
    no_partner: Vec<String>,
    /// Give it a skill from `bobbin skill list`
    #[arg(long, value_name = "NAME")]
    skill: Vec<String>,
    /// Take this skill away
    #[arg(long, value_name = "NAME")]
    no_skill: Vec<String>,
    /// Whether it keeps notes from thread to thread
    #[arg(long, value_name = "true|false", num_args = 0..=1, default_missing_value = "true")]
    memory: Option<bool>,
    /// auto, none, required, or a tool's name
    #[arg(long, value_name = "CHOICE")]
    tool_choice: Option<String>,
    /// Let the service search the web by itself
    #[arg(long)]
    web_search: bool,
    /// none, minimal, low, medium, high, xhigh or max
    #[arg(long, value_parser = input::word::<Effort>)]
    effort: Option<Effort>,
    #[arg(long, value_name = "0..2")]
    temperature: Option<f64>,
    #[arg(long, value_name = "0..1")]
    top_p: Option<f64>,
    /// A JSON Schema that answers follow
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Value>(text))]
    output_schema: Option<Value>,
    /// The longest answer
    #[arg(long, value_name = "TOKENS")]
    max_output_tokens: Option<u32>,
    /// The model's window [default: what the server or the catalogue says]
    #[arg(long, value_name = "TOKENS")]
    context_window: Option<u32>,
    /// Send only the newest messages
    #[arg(long, value_name = "N", conflicts_with = "summarise")]
    last_messages: Option<u32>,
    /// Summarise what no longer fits the window
    #[arg(long)]
    summarise: bool,
    /// Model calls in one run [default: 25]
    #[arg(long, value_name = "N")]
    max_turns: Option<u32>,
    /// A run's budget of prompt tokens
    #[arg(long, value_name = "TOKENS")]
    max_prompt_tokens: Option<u32>,
    /// A run's budget of completion tokens
    #[arg(long, value_name = "TOKENS")]
    max_completion_tokens: Option<u32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Setting {
    WebSearch,
    Effort,
    Temperature,
    TopP,
    OutputSchema,
    MaxOutputTokens,
    ContextWindow,
    LastMessages,
    Summarise,
    MaxTurns,
    MaxPromptTokens,
    MaxCompletionTokens,
}

fn tool(text: &str) -> Result<(String, Option<Approval>), String> {
    match text.split_once('=') {
        Some((name, approval)) => Ok((name.into(), Some(input::word(approval)?))),
        None => Ok((text.into(), None)),
    }
}

impl Setting {
    pub fn unset(self, AgentSpec { generation, limits, .. }: &mut AgentSpec) {
        match self {
            Self::WebSearch => generation.web_search = false,
            Self::Effort => generation.effort = None,
            Self::Temperature => generation.temperature = None,
            Self::TopP => generation.top_p = None,
            Self::OutputSchema => generation.output_schema = None,
            Self::MaxOutputTokens => generation.max_output_tokens = None,
            Self::ContextWindow => limits.context_window = None,
            Self::LastMessages | Self::Summarise => limits.context = ContextStrategy::Auto,
            Self::MaxTurns => limits.max_turns = RunLimits::default().max_turns,
            Self::MaxPromptTokens => limits.max_prompt_tokens = None,
            Self::MaxCompletionTokens => limits.max_completion_tokens = None,
        }
    }
}

impl Fields {
    pub async fn fill(self, engine: &Engine, mut spec: AgentSpec) -> Result<AgentSpec> {
        let (provider, model) = spec.model.map(|model| (model.provider, model.model)).unzip();
        let provider = match &self.provider {
            Some(name) => Some(engine.provider_named(name).await?.id),
            None => provider,
        };
        spec.model = match (provider, self.model.or(model)) {
            (Some(provider), Some(model)) => Some(ModelRef { provider, model }),
            (None, None) => None,
            _ => return Err(Error::invalid("This agent has no model yet, so give both --provider and --model.")),
        };
        spec.instructions = self.instructions.map(input::text_or_stdin).transpose()?.unwrap_or(spec.instructions);
        spec.description = self.description.unwrap_or(spec.description);
        spec.colour = self.colour.unwrap_or(spec.colour);
        for (tool, approval) in self.tool {
            let usual = engine.tool_named(&tool).await?;
            spec.tools.retain(|grant| grant.tool != usual.tool);
            spec.tools.push(ToolGrant { approval: approval.unwrap_or(usual.approval), ..usual });
        }
        for name in &self.no_partner {
            let id = engine.agent_named(name).await?.id;
            [&mut spec.handoffs, &mut spec.consults]
                .into_iter()
                .for_each(|partners| partners.retain(|other| *other != id));
        }
        for (names, partners) in [(&self.handoff, &mut spec.handoffs), (&self.consult, &mut spec.consults)] {
            for name in names {
                partners.push(engine.agent_named(name).await?.id);
            }
        }
        for name in &self.no_skill {
            let name = engine.skill_named(name).await?.name;
            spec.skills.retain(|other| *other != name);
        }
        for name in &self.skill {
            spec.skills.push(engine.skill_named(name).await?.name);
        }
        spec.memory = self.memory.unwrap_or(spec.memory);
        let AgentSpec { generation, limits, .. } = &mut spec;
        if let Some(choice) = self.tool_choice {
            generation.tool_choice = match choice.as_str() {
                "auto" => ToolChoice::Auto,
                "none" => ToolChoice::None,
                "required" => ToolChoice::Required,
                _ => ToolChoice::Tool(choice),
            };
        }
        generation.web_search |= self.web_search;
        generation.effort = self.effort.or(generation.effort);
        generation.temperature = self.temperature.or(generation.temperature);
        generation.top_p = self.top_p.or(generation.top_p);
        generation.output_schema = self.output_schema.or(generation.output_schema.take());
        generation.max_output_tokens = self.max_output_tokens.or(generation.max_output_tokens);
        let summarise = self.summarise.then_some(ContextStrategy::Summarise);
        limits.context = self.last_messages.map(ContextStrategy::LastMessages).or(summarise).unwrap_or(limits.context);
        limits.context_window = self.context_window.or(limits.context_window);
        limits.max_turns = self.max_turns.unwrap_or(limits.max_turns);
        limits.max_prompt_tokens = self.max_prompt_tokens.or(limits.max_prompt_tokens);
        limits.max_completion_tokens = self.max_completion_tokens.or(limits.max_completion_tokens);
        Ok(spec)
    }
}
