//! The flags that say where a tool's or an MCP server's calls go, and with which secrets.

use std::path::Path;

use bobbin_domain::{Error, Method, NamedSecret, Result, Target};
use bobbin_engine::{ConnectorForm, TargetForm, Trial};
use serde_json::{Map, Value};

use crate::input::{self, pair};
use crate::output;

#[derive(clap::Args)]
pub struct Reach {
    /// The address to call, instead of a command
    #[arg(long, value_name = "URL", conflicts_with_all = ["command", "directory", "env", "env_from"])]
    url: Option<String>,
    /// Send this header; its value is kept in the keyring
    #[arg(long, value_name = "NAME:VALUE", value_parser = |text: &str| pair(text, ':'), conflicts_with = "command")]
    header: Vec<(String, String)>,
    /// Send this header, with its value from an environment variable
    #[arg(long, value_name = "NAME=VAR", value_parser = |text: &str| pair(text, '='), conflicts_with = "command")]
    header_env: Vec<(String, String)>,
    /// Give the command this variable; its value is kept in the keyring
    #[arg(long, value_name = "NAME=VALUE", value_parser = |text: &str| pair(text, '='))]
    env: Vec<(String, String)>,
    /// Pass this variable of Bobbin's on to the command
    #[arg(long, value_name = "NAME")]
    env_from: Vec<String>,
    /// As --env or --header, with the value read from standard input
    #[arg(long, value_name = "NAME")]
    secret_stdin: Option<String>,
    /// Forget this variable or header
    #[arg(long, value_name = "NAME")]
    no_secret: Vec<String>,
    /// Where the command starts [default: here, if it names a file here]
    #[arg(long, value_name = "DIR")]
    directory: Option<String>,
    /// The program and its arguments, after --
    #[arg(last = true)]
    command: Vec<String>,
}

/// One of the two is needed to add.
pub fn target_group() -> clap::ArgGroup {
    clap::ArgGroup::new("target").args(["url", "command"]).required(true)
}

pub fn blank(name: String) -> ConnectorForm {
    ConnectorForm { name, target: TargetForm::Http { url: String::new(), method: Method::Post }, secrets: Vec::new() }
}

impl Reach {
    pub fn fill(self, mut form: ConnectorForm) -> Result<ConnectorForm> {
        let names_a_file_here = self.command.iter().map(Path::new).any(|word| word.is_relative() && word.exists());
        let chosen = self.directory.or(names_a_file_here.then(|| ".".into()));
        let chosen = chosen.map(|path| std::fs::canonicalize(&path).map_or(path, |path| path.to_string_lossy().into()));
        form.target = match (self.url, form.target) {
            (Some(url), TargetForm::Http { method, .. }) => TargetForm::Http { url, method },
            (Some(url), _) => TargetForm::Http { url, method: Method::Post },
            _ if !self.command.is_empty() => {
                TargetForm::Program { line: shell_words::join(self.command), directory: chosen }
            }
            (None, TargetForm::Program { line, directory }) => {
                TargetForm::Program { line, directory: chosen.or(directory) }
            }
            (None, target) => target,
        };
        let typed = self.secret_stdin.map(|name| input::read_secret(&name).map(|value| (name, value))).transpose()?;
        let kept = self.header.into_iter().chain(self.env).chain(typed);
        let passed = self.header_env.into_iter().chain(self.env_from.into_iter().map(|name| (name.clone(), name)));
        form.secrets.retain(|secret| !self.no_secret.iter().any(|name| name.eq_ignore_ascii_case(&secret.name)));
        input::set_secrets(&mut form.secrets, kept, passed);
        Ok(form)
    }
}

pub fn fields(target: &Target, secrets: &[NamedSecret]) -> Vec<(&'static str, Option<String>)> {
    let (mut fields, secret) = match target {
        Target::Program { directory, .. } => {
            (vec![("Command", Some(target.line())), ("Starts in", directory.clone())], "Variable")
        }
        Target::Http { url, .. } => (vec![("Address", Some(url.clone()))], "Header"),
    };
    fields
        .extend(secrets.iter().map(|named| (secret, Some(format!("{}, {}", named.name, output::place(&named.value))))));
    fields
}

#[derive(clap::Args)]
pub struct Values {
    /// The arguments
    #[arg(value_name = "NAME=VALUE", value_parser = |text: &str| pair(text, '='))]
    values: Vec<(String, String)>,
}

impl From<Values> for Map<String, Value> {
    fn from(Values { values }: Values) -> Self {
        values.into_iter().map(|(name, value)| (name, value.into())).collect()
    }
}

pub fn print_trial(trial: Trial) -> Result<()> {
    if trial.is_error {
        return Err(Error::invalid(trial.output));
    }
    if !trial.images.is_empty() {
        output::note(format_args!("Images, which the window shows: {}", trial.images.len()));
    }
    output::line(trial.output)
}
