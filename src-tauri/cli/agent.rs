use std::path::PathBuf;

use bobbin_domain::{Agent, AgentId, AgentSpec, Holder, Result, word};
use bobbin_engine::{Engine, Upload};
use serde_json::json;

use crate::agent_fields::{Fields, Setting};
use crate::files::{self, Files};
use crate::output;

const ADD_EXAMPLES: &str = "\
Examples:
  bobbin agent add Helper --provider ollama --model llama3.2 --tool current_time
  bobbin agent add Editor --provider OpenAI --model gpt-5 --instructions - < editor.txt";

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Add an agent. The first is the default
    #[command(after_help = ADD_EXAMPLES, mut_arg("provider", |flag| flag.required_unless_present("template")), mut_arg("model", |flag| flag.required_unless_present("template")))]
    Add {
        name: String,
        /// Start from one of `bobbin agent templates`
        #[arg(long, value_name = "NAME")]
        template: Option<String>,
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
    /// List the agents that one can start from
    Templates,
    /// Copy an agent, with its files
    Duplicate { name: String },
    /// Write an agent as Markdown, without any secret
    Export {
        name: String,
        /// The file [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Add an agent from such a file
    Import { file: PathBuf },
    /// Let an imported agent use its tools as it is set to, instead of asking each time
    Trust { name: String },
    /// Remove an agent. Its threads stay
    Remove { name: String },
}

pub async fn perform(engine: &Engine, verb: Verb) -> Result<()> {
    let (id, spec, files) = match verb {
        Verb::Add { name, template, fields, files } => {
            let start = match template {
                Some(template) => engine.template(&template).await?,
                None => engine.new_agent_spec(None).await?,
            };
            (None, fields.fill(engine, AgentSpec { name, ..start }).await?, files)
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
        Verb::Templates => {
            return output::table(engine.templates().into_iter().map(|one| [one.name, one.description]), "");
        }
        Verb::Duplicate { name } => {
            return output::line(engine.duplicate_agent(&engine.agent_named(&name).await?.id).await?.spec.name);
        }
        Verb::Export { name, out } => {
            let id = engine.agent_named(&name).await?.id;
            return match out.filter(|out| out.as_os_str() != "-") {
                Some(file) => engine.export_agent(&id, &file).await,
                None => output::text(&engine.agent_file(&id).await?),
            };
        }
        Verb::Import { file } => {
            let imported = engine.import_agent(Upload::of_file(&file).await?).await?;
            imported.remarks.iter().for_each(output::note);
            return show(engine, imported.agent).await;
        }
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
    let agents = engine.agents().await?;
    let names = |ids: &[AgentId]| {
        agents
            .iter()
            .filter(|agent| ids.contains(&agent.id))
            .map(|agent| &*agent.spec.name)
            .collect::<Vec<_>>()
            .join(", ")
    };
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
        ("Hands over to", Some(names(&spec.handoffs))),
        ("Consults", Some(names(&spec.consults))),
        ("Skills", Some(spec.skills.join(", "))),
        ("Guardrails", Some(spec.guardrails.iter().map(|rule| rule.name()).collect::<Vec<_>>().join(", "))),
        ("Memory", spec.memory.then(|| "on".into())),
        ("Imported", (!is_trusted).then(|| "every call asks, until you run `bobbin agent trust`".into())),
        ("Files", Some(files::names(engine, Holder::Agent(id)).await?.join(", "))),
        ("Settings", Some(changed.collect::<Vec<_>>().join(", "))),
        ("Instructions", Some(spec.instructions)),
    ])
}
