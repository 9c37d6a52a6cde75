use bobbin_domain::{Error, Method, OwnTool, Parameter, Result, Target, word};
use bobbin_engine::{ConnectorForm, Engine, OwnToolForm, TargetForm};

use crate::connector::{self, Reach, Values};
use crate::{input, output};

const ADD_EXAMPLES: &str = "\
A command gets the arguments as JSON on standard input, and its standard output is the result.

Examples:
  bobbin tool add topic --description 'A random topic for a joke' -- shuf -n 1 -e cats trains taxes
  bobbin tool add weather --description 'The weather now' --param 'city=The name of a city' \\
    --method get --url 'https://weather.example.com/{city}' --secret-stdin X-Api-Key";

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Make a tool from a command or an HTTP request
    #[command(after_help = ADD_EXAMPLES, group = connector::target_group(), mut_arg("description", |flag| flag.required(true)))]
    Add {
        name: String,
        #[command(flatten)]
        fields: Fields,
    },
    /// Change a tool of your own
    Edit {
        name: String,
        /// Take this parameter away
        #[arg(long, value_name = "NAME")]
        no_param: Vec<String>,
        #[command(flatten)]
        fields: Fields,
    },
    /// List every tool that an agent can be given
    List {
        #[arg(long)]
        json: bool,
    },
    /// Show a tool of your own, without its secrets
    Show {
        name: String,
        #[arg(long)]
        json: bool,
    },
    /// Call a tool by hand: your own, mcp:SERVER/TOOL or web_search
    Try {
        name: String,
        #[command(flatten)]
        values: Values,
    },
    /// Remove a tool of your own, and its secrets. Agents lose it
    Remove { name: String },
}

#[derive(clap::Args)]
pub struct Fields {
    /// What it does, for the model
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// A required parameter: a string, number, integer, boolean, array or object [default: string]
    #[arg(long, value_name = "NAME[:TYPE][=DESCRIPTION]", value_parser = parameter)]
    param: Vec<Parameter>,
    /// A parameter that can be left out
    #[arg(long, value_name = "NAME[:TYPE][=DESCRIPTION]", value_parser = parameter)]
    optional: Vec<Parameter>,
    /// get, post, put, patch or delete [default: post]
    #[arg(long, value_parser = input::word::<Method>, conflicts_with = "command")]
    method: Option<Method>,
    #[command(flatten)]
    reach: Reach,
}

fn parameter(text: &str) -> Result<Parameter, String> {
    let (typed, description) = text.split_once('=').unwrap_or((text, ""));
    let (name, kind) = typed.split_once(':').unwrap_or((typed, "string"));
    Ok(Parameter { name: name.into(), kind: input::word(kind)?, description: description.into(), required: true })
}

impl Fields {
    fn fill(self, OwnToolForm { connector, description, mut parameters }: OwnToolForm) -> Result<OwnToolForm> {
        let mut connector = self.reach.fill(connector)?;
        if let TargetForm::Http { method, .. } = &mut connector.target {
            *method = self.method.unwrap_or(*method);
        }
        let optional = self.optional.into_iter().map(|parameter| Parameter { required: false, ..parameter });
        let given: Vec<_> = self.param.into_iter().chain(optional).collect();
        parameters.retain(|parameter| given.iter().all(|given| given.name != parameter.name));
        parameters.extend(given);
        Ok(OwnToolForm { connector, description: self.description.unwrap_or(description), parameters })
    }
}

pub async fn perform(engine: &Engine, verb: Verb) -> Result<()> {
    let (form, is_new) = match verb {
        Verb::Add { name, fields } => {
            let blank =
                OwnToolForm { connector: connector::blank(name), description: String::new(), parameters: Vec::new() };
            (fields.fill(blank)?, true)
        }
        Verb::Edit { name, no_param, fields } => {
            let OwnTool { name, description, mut parameters, target, secrets } = engine.own_tool(&name).await?;
            if let Some(unknown) = no_param.iter().find(|name| parameters.iter().all(|known| known.name != **name)) {
                return Err(Error::invalid(format!("The tool has no parameter {unknown}.")));
            }
            parameters.retain(|parameter| !no_param.contains(&parameter.name));
            let connector = ConnectorForm::keeping(&name, &target, &secrets);
            (fields.fill(OwnToolForm { connector, description, parameters })?, false)
        }
        Verb::List { json } => return list(engine, json).await,
        Verb::Show { name, json: true } => return output::json(&engine.own_tool(&name).await?),
        Verb::Show { name, json: false } => return show(engine.own_tool(&name).await?),
        Verb::Try { name, values } => return connector::print_trial(engine.try_tool(&name, values.into()).await?),
        Verb::Remove { name } => return engine.remove_own_tool(&name).await,
    };
    let name = engine.save_own_tool(form, is_new).await?.name;
    output::note(format_args!("Saved the tool {name}. An agent gets it with --tool {name}."));
    Ok(())
}

async fn list(engine: &Engine, as_json: bool) -> Result<()> {
    let mut rows = Vec::new();
    for group in engine.tool_groups().await? {
        let whole = group.key.map(|key| [key, "ask".into(), group.note.clone()]);
        let about = if whole.is_some() { String::new() } else { format!("{}: {}", group.title, group.note) };
        let tools = group.tools.into_iter().map(|tool| [tool.tool, word(&tool.approval), about.clone()]);
        rows.extend(whole.into_iter().chain(tools));
    }
    if !as_json {
        return output::table(rows, "");
    }
    let json = |[name, approval, note]: [String; 3]| serde_json::json!({ "name": name, "default_approval": approval, "note": note });
    output::json(&rows.into_iter().map(json).collect::<Vec<_>>())
}

fn show(tool: OwnTool) -> Result<()> {
    let parameters = tool.parameters.iter().map(|parameter| {
        let label = if parameter.required { "Parameter" } else { "Optional" };
        (label, Some(format!("{}:{} {}", parameter.name, word(&parameter.kind), parameter.description)))
    });
    let method = if let Target::Http { method, .. } = &tool.target { Some(word(method).to_uppercase()) } else { None };
    let own = [("Name", Some(tool.name.clone())), ("Description", Some(tool.description.clone())), ("Method", method)];
    output::fields(own.into_iter().chain(connector::fields(&tool.target, &tool.secrets)).chain(parameters))
}
