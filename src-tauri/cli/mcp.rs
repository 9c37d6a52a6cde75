use std::path::PathBuf;

use bobbin_domain::{Error, Result};
use bobbin_engine::{ConnectorForm, Engine, KeyForm, NamedKeyForm, OAuthClient, PastedServer, ServerState, TargetForm};

use crate::connector::{self, Reach, Values};
use crate::{input, keyboard, output};

const ADD_EXAMPLES: &str = "\
Examples:
  bobbin mcp add files -- npx -y @modelcontextprotocol/server-filesystem /srv/notes
  bobbin mcp add tracker --url https://tracker.example.com/mcp
  bobbin agent edit Helper --tool mcp:files";

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Add a server. It starts when it is first used
    #[command(after_help = ADD_EXAMPLES, group = connector::target_group())]
    Add {
        name: String,
        #[command(flatten)]
        reach: Reach,
    },
    /// Add the servers in the usual mcpServers JSON
    Import {
        /// The file, or - for standard input
        file: PathBuf,
        /// The name of a server that the JSON does not name
        #[arg(long)]
        name: Option<String>,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Change a server, or switch its tools for every agent
    Edit {
        name: String,
        #[arg(long, value_name = "TOOL")]
        on: Vec<String>,
        #[arg(long, value_name = "TOOL")]
        off: Vec<String>,
        #[command(flatten)]
        reach: Reach,
    },
    /// List servers, without starting any
    List {
        #[arg(long)]
        json: bool,
    },
    /// Show a server, without its secrets and without starting it
    Show(Named),
    /// Start a server, and list its tools
    Tools(Named),
    /// List a server's prompts
    Prompts(Named),
    /// List a server's resources, for `ask --resource`
    Resources(Named),
    /// Print one of a server's prompts
    Prompt {
        name: String,
        prompt: String,
        #[command(flatten)]
        values: Values,
    },
    /// Sign in to a server, in your browser
    Login {
        name: String,
        /// For a server that wants its clients registered beforehand
        #[arg(long, value_name = "ID")]
        client_id: Option<String>,
        /// Read that client's secret from standard input
        #[arg(long, requires = "client_id")]
        client_secret_stdin: bool,
    },
    /// Forget a server's sign-in
    Logout { name: String },
    /// Remove a server and its secrets. Agents lose its tools
    Remove { name: String },
}

#[derive(clap::Args)]
pub struct Named {
    name: String,
    #[arg(long)]
    json: bool,
}

fn first_line(text: &str) -> String {
    text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default().trim().into()
}

pub async fn perform(engine: &Engine, verb: Verb) -> Result<()> {
    match verb {
        Verb::Add { name, reach } => add(engine, reach.fill(connector::blank(name))?).await,
        Verb::Import { file, name, yes } => import(engine, &input::read_file(&file)?, name, yes).await,
        Verb::Edit { name, on, off, reach } => {
            let server = engine.server(&name).await?.config;
            let form = reach.fill(ConnectorForm::keeping(&server.name, &server.target, &server.secrets))?;
            for (tool, on) in on.iter().map(|tool| (tool, true)).chain(off.iter().map(|tool| (tool, false))) {
                engine.switch_server_tool(&name, tool, on).await?;
            }
            engine.save_server(form, false).await.map(drop)
        }
        Verb::List { json: true } => {
            output::json(&engine.servers().await?.into_iter().map(|server| server.config).collect::<Vec<_>>())
        }
        Verb::List { json: false } => {
            let rows =
                engine.servers().await?.into_iter().map(|server| [server.config.name, server.config.target.line()]);
            output::table(rows, "No MCP servers yet. See: bobbin mcp add --help")
        }
        Verb::Show(Named { name, json: true }) => output::json(&engine.server(&name).await?.config),
        Verb::Show(Named { name, json: false }) => show(engine.server(&name).await?),
        Verb::Tools(Named { name, json }) => {
            engine.start_server(&name).await?;
            let tools = engine.server(&name).await?.tools;
            let rows = tools.iter().map(|tool| {
                [tool.name.clone(), if tool.on { "on" } else { "off" }.into(), first_line(&tool.description)]
            });
            if json { output::json(&tools) } else { output::table(rows, "The server has no tools.") }
        }
        Verb::Prompts(Named { name, json }) => {
            let prompts = engine.offers(&name).await?.prompts;
            let rows = prompts.iter().map(|prompt| {
                let arguments: Vec<_> = prompt.arguments.iter().map(|field| format!("{}=", field.name)).collect();
                [prompt.name.clone(), arguments.join(" "), first_line(&prompt.description)]
            });
            if json { output::json(&prompts) } else { output::table(rows, "The server has no prompts.") }
        }
        Verb::Resources(Named { name, json }) => {
            let resources = engine.offers(&name).await?.resources;
            let rows = resources.iter().map(|resource| [resource.uri.clone(), resource.name.clone()]);
            if json { output::json(&resources) } else { output::table(rows, "The server has no resources.") }
        }
        Verb::Prompt { name, prompt, values } => output::line(engine.prompt_text(&name, &prompt, values.into()).await?),
        Verb::Login { name, client_id, client_secret_stdin } => {
            let secret = client_secret_stdin.then(|| input::read_secret("The client's secret")).transpose()?;
            let client = client_id.map(|id| OAuthClient { id, secret: secret.map(Into::into) });
            engine
                .sign_in(&name, client, |url| output::note(format_args!("Open this page to sign in:\n{url}")))
                .await?;
            output::note("Signed in.");
            Ok(())
        }
        Verb::Logout { name } => engine.sign_out(&name).await,
        Verb::Remove { name } => engine.remove_server(&name).await,
    }
}

async fn add(engine: &Engine, form: ConnectorForm) -> Result<()> {
    let server = engine.save_server(form, true).await?;
    let key = shell_words::quote(&server.key()).into_owned();
    output::note(format_args!("Saved the server {}. An agent gets its tools with --tool {key}.", server.name));
    Ok(())
}

async fn import(engine: &Engine, text: &str, unnamed: Option<String>, confirmed: bool) -> Result<()> {
    let mut forms = Vec::new();
    for PastedServer { name, target, secrets, remarks } in engine.read_pasted_servers(text)? {
        let name = Some(name).filter(|name| !name.is_empty()).or(unnamed.clone());
        let name = name.ok_or_else(|| Error::invalid("The JSON does not name its server. Give it one with --name."))?;
        let (TargetForm::Program { line: reached, .. } | TargetForm::Http { url: reached, .. }) = &target;
        output::line(format_args!("{name}: {reached}"))?;
        secrets.iter().try_for_each(|(name, _)| output::line(format_args!("  with {name}, kept in the keyring")))?;
        remarks.iter().try_for_each(|remark| output::line(format_args!("  {remark}")))?;
        let secrets =
            secrets.into_iter().map(|(name, value)| NamedKeyForm { name, value: KeyForm::Keyring(value.into()) });
        forms.push(ConnectorForm { name, target, secrets: secrets.collect() });
    }
    keyboard::confirm(confirmed, "A server's command runs with all your rights. Add these?", "Nothing was added.")
        .await?;
    let mut failed = 0;
    for form in forms {
        let name = form.name.clone();
        if engine.server(&name).await.is_ok_and(|server| server.target == form.target) {
            output::note(format_args!("Skipped {name}, which is already there."));
        } else if let Err(error) = add(engine, form).await {
            output::note(format_args!("error: {name} was not added. {error}"));
            failed += 1;
        }
    }
    let advice = "Import again once that is put right, or use `bobbin mcp add` with --env-from or another name.";
    if failed == 0 { Ok(()) } else { Err(Error::invalid(format!("Servers not added: {failed}. {advice}"))) }
}

fn show(ServerState { config, tools, .. }: ServerState) -> Result<()> {
    let on: Vec<_> = tools.iter().filter(|tool| tool.on).map(|tool| tool.name.as_str()).collect();
    let rest = [
        ("Sign-in", config.sign_in.as_ref().map(output::place)),
        ("Tools", Some(on.join(", "))),
        ("Off", Some(config.off.join(", "))),
    ];
    let name = [("Name", Some(config.name.clone()))];
    output::fields(name.into_iter().chain(connector::fields(&config.target, &config.secrets)).chain(rest))
}
