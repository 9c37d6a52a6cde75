use bobbin_domain::{Agent, AgentSpec, Approval, Colour, ContextStrategy, Effort, Error, ModelRef, Result, RunLimits};
use bobbin_domain::{Holder, ToolChoice, ToolGrant, word};
use bobbin_engine::Engine;
use serde_json::{Value, json};

use crate::files::{self, Files};
use crate::{input, output};

const ADD_EXAMPLES: &str = "\
Examples:
  bobbin agent add Helper --provider ollama --model llama3.2 --tool current_time
  bobbin agent add Editor --provider OpenAI --model gpt-5 --instructions - < editor.txt";

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Add an agent. The first is the default
    #[command(after_help = ADD_EXAMPLES, mut_arg("provider", |flag| flag.required(true)), mut_arg("model", |flag| flag.required(true)))]
    Add {
        name: String,
        #[command(flatten)]
        fields: Fields,
        #[command(flatten)]
        files: Files,
    },
    /// Change an agent. Old threads keep showing it as it was
    Edit {
        name: String,
        #[arg(long, value_name = "NAME")]
        rename: Option<String>,
        #[command(flatten)]
        fields: Fields,
        #[command(flatten)]
        files: Files,
        /// Take this tool away
        #[arg(long, value_name = "TOOL")]
        no_tool: Vec<String>,
        /// Put a setting back to its default
        #[arg(long, value_name = "SETTING", value_enum)]
        unset: Vec<Setting>,
    },
    /// List agents
    List {
        #[arg(long)]
        json: bool,
    },
    /// Show an agent
    Show {
        name: String,
        #[arg(long)]
        json: bool,
    },
    /// Make an agent the one that answers when none is named
    Default { name: String },
    /// Let an imported agent use its tools as it is set to, instead of asking each time
    Trust { name: String },
    /// Remove an agent. Its threads stay
    Remove { name: String },
}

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
    fn unset(self, AgentSpec { generation, limits, .. }: &mut AgentSpec) {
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
    async fn fill(self, engine: &Engine, mut spec: AgentSpec) -> Result<AgentSpec> {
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

pub async fn perform(engine: &Engine, verb: Verb) -> Result<()> {
    let (id, spec, files) = match verb {
        Verb::Add { name, fields, files } => {
            (None, fields.fill(engine, AgentSpec { name, ..engine.new_agent_spec(None).await? }).await?, files)
        }
        Verb::Edit { name, rename, fields, files, no_tool, unset } => {
            let Agent { id, mut spec, .. } = engine.agent_named(&name).await?;
            spec.name = rename.unwrap_or(spec.name);
            for tool in no_tool {
                if !spec.take_away(&tool) {
                    spec.take_away(&engine.tool_named(&tool).await?.tool);
                }
            }
            unset.into_iter().for_each(|setting| setting.unset(&mut spec));
            (Some(id), fields.fill(engine, spec).await?, files)
        }
        Verb::List { json: true } => return output::json(&engine.agents().await?),
        Verb::List { json: false } => {
            let rows = engine.agents().await?.into_iter().map(|Agent { spec, is_default, .. }| {
                let name = if is_default { format!("{} (default)", spec.name) } else { spec.name };
                [name, spec.model.map(|model| model.model).unwrap_or_default(), spec.description]
            });
            return output::table(rows, "No agents yet. See: bobbin agent add --help");
        }
        Verb::Show { name, json: true } => return output::json(&engine.agent_named(&name).await?),
        Verb::Show { name, json: false } => return show(engine, engine.agent_named(&name).await?).await,
        Verb::Default { name } => return engine.set_default_agent(&engine.agent_named(&name).await?.id).await,
        Verb::Trust { name } => return engine.trust_agent(&engine.agent_named(&name).await?.id).await,
        Verb::Remove { name } => return engine.remove_agent(&engine.agent_named(&name).await?.id).await,
    };
    let agent = engine.save_agent(id, spec).await?;
    output::note(format_args!("Saved the agent {}.", agent.spec.name));
    files.give(engine, Holder::Agent(agent.id)).await
}

async fn show(engine: &Engine, Agent { id, spec, is_trusted, .. }: Agent) -> Result<()> {
    let providers = engine.providers().await?;
    let model = spec.model.as_ref().map(|model| {
        let provider = providers.iter().find(|provider| provider.id == model.provider);
        format!("{} at {}", model.model, provider.map_or("a removed provider", |provider| &provider.name))
    });
    let tools: Vec<_> = spec.tools.iter().map(|grant| format!("{}={}", grant.tool, word(&grant.approval))).collect();
    let (settings, defaults) = (json!(spec), json!(AgentSpec::default()));
    let changed = ["generation", "limits"].into_iter().flat_map(|group| {
        let (settings, defaults) = (settings[group].as_object().into_iter().flatten(), &defaults[group]);
        settings.filter(move |(name, value)| defaults[name] != **value).map(|(name, value)| format!("{name}={value}"))
    });
    output::fields([
        ("Name", Some(spec.name)),
        ("Description", Some(spec.description)),
        ("Colour", Some(word(&spec.colour))),
        ("Model", model),
        ("Tools", Some(tools.join(", "))),
        ("Imported", (!is_trusted).then(|| "every call asks, until you run `bobbin agent trust`".into())),
        ("Files", Some(files::names(engine, Holder::Agent(id)).await?.join(", "))),
        ("Settings", Some(changed.collect::<Vec<_>>().join(", "))),
        ("Instructions", Some(spec.instructions)),
    ])
}
