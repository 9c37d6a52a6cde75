use bobbin_domain::{Error, ErrorCode, Protocol, Provider, Result, word};
use bobbin_engine::{Engine, ModelOption, ProviderForm, presets};

use crate::input::{self, Key, pair};
use crate::output;

const ADD_EXAMPLES: &str = "\
Examples:
  bobbin provider add ollama --protocol chat --url http://localhost:11434/v1
  bobbin provider add OpenAI --preset openai --key-stdin
  bobbin provider add work --protocol anthropic --url https://gateway.example.com --key-env WORK_KEY";

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Add a model service. It makes no request
    #[command(after_help = ADD_EXAMPLES, group = clap::ArgGroup::new("service").args(["preset", "url"]).required(true).multiple(true))]
    Add {
        name: String,
        #[command(flatten)]
        fields: Fields,
    },
    /// Change a provider
    Edit {
        name: String,
        #[arg(long, value_name = "NAME")]
        rename: Option<String>,
        #[command(flatten)]
        fields: Fields,
        /// Forget its key
        #[arg(long, conflicts_with = "Key")]
        no_key: bool,
        /// Forget this header
        #[arg(long, value_name = "NAME")]
        no_header: Vec<String>,
    },
    /// List providers
    List {
        #[arg(long)]
        json: bool,
    },
    /// Show a provider, without its key
    Show {
        name: String,
        #[arg(long)]
        json: bool,
    },
    /// Ask a provider for its models
    Models {
        name: String,
        #[arg(long)]
        json: bool,
    },
    /// Check that a provider answers and accepts its key
    Test { name: String },
    /// List the services that need only a key
    Presets {
        #[arg(long)]
        json: bool,
    },
    /// Remove a provider and its key
    Remove { name: String },
}

#[derive(clap::Args)]
pub struct Fields {
    /// A known service, from `bobbin provider presets`
    #[arg(long, value_name = "ID")]
    preset: Option<String>,
    /// [default: the preset's, else chat]
    #[arg(long, value_name = "chat|responses|anthropic|gemini", value_parser = input::word::<Protocol>)]
    protocol: Option<Protocol>,
    /// The base address
    #[arg(long, value_name = "BASE")]
    url: Option<String>,
    #[command(flatten)]
    key: Key,
    /// Send this header; its value is kept in the keyring
    #[arg(long, value_name = "NAME:VALUE", value_parser = |text: &str| pair(text, ':'))]
    header: Vec<(String, String)>,
    /// Send this header, with its value from an environment variable
    #[arg(long, value_name = "NAME=VAR", value_parser = |text: &str| pair(text, '='))]
    header_env: Vec<(String, String)>,
    /// Also trust the authorities in this PEM file
    #[arg(long, value_name = "FILE")]
    ca_file: Option<String>,
    /// How often a failed call is made again [default: 3]
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
}

impl Fields {
    fn fill(self, mut form: ProviderForm) -> Result<ProviderForm> {
        if let Some(preset) = &self.preset {
            form = form.with_preset(preset)?;
        }
        form.protocol = self.protocol.unwrap_or(form.protocol);
        form.url = self.url.unwrap_or(form.url);
        form.ca_file = self.ca_file.or(form.ca_file);
        form.retries = self.retries.or(form.retries);
        form.key = self.key.form()?.or(form.key);
        input::set_secrets(&mut form.headers, self.header, self.header_env);
        Ok(form)
    }
}

pub async fn perform(engine: &Engine, verb: Verb) -> Result<()> {
    match verb {
        Verb::Add { name, fields } => save(engine, None, fields.fill(ProviderForm::named(name))?).await,
        Verb::Edit { name, rename, fields, no_key, no_header } => {
            let provider = engine.provider_named(&name).await?;
            let mut form = fields.fill(ProviderForm::from(&provider))?;
            form.name = rename.unwrap_or(form.name);
            form.key = form.key.filter(|_| !no_key);
            form.headers.retain(|header| !no_header.iter().any(|name| name.eq_ignore_ascii_case(&header.name)));
            save(engine, Some(&provider), form).await
        }
        Verb::List { json: true } => output::json(&engine.providers().await?),
        Verb::List { json: false } => {
            let rows = engine
                .providers()
                .await?
                .into_iter()
                .map(|provider| [provider.name, word(&provider.protocol), provider.url]);
            output::table(rows, "No providers yet. See: bobbin provider add --help")
        }
        Verb::Show { name, json: true } => output::json(&engine.provider_named(&name).await?),
        Verb::Show { name, json: false } => show(engine.provider_named(&name).await?),
        Verb::Models { name, json } => {
            let models = engine.refresh_models(&engine.provider_named(&name).await?.id).await?;
            if json {
                output::json(&models)
            } else {
                output::table(models.into_iter().map(model_row), "It lists no models.")
            }
        }
        Verb::Test { name } => {
            let provider = engine.provider_named(&name).await?;
            let count = engine.refresh_models(&provider.id).await?.len();
            output::line(format_args!("{} answers. Models listed: {count}.", provider.name))
        }
        Verb::Presets { json: true } => output::json(&presets()),
        Verb::Presets { json: false } => {
            let rows =
                presets().iter().map(|preset| [preset.id.to_string(), preset.name.to_string(), preset.url.to_string()]);
            output::table(rows, "")
        }
        Verb::Remove { name } => engine.remove_provider(&engine.provider_named(&name).await?.id).await,
    }
}

async fn save(engine: &Engine, before: Option<&Provider>, form: ProviderForm) -> Result<()> {
    let provider =
        engine.save_provider(before.map(|before| &before.id), form).await.map_err(|error| match error.code {
            ErrorCode::KeyringUnavailable => {
                Error { message: format!("{error} For a variable, use --key-env VAR."), ..error }
            }
            _ => error,
        })?;
    output::note(format_args!("Saved the provider {} at {}.", provider.name, provider.url));
    Ok(())
}

fn show(provider: Provider) -> Result<()> {
    let headers = provider
        .headers
        .iter()
        .map(|header| ("Header", Some(format!("{}, {}", header.name, output::place(&header.value)))));
    let fields = [
        ("Name", Some(provider.name)),
        ("Protocol", Some(word(&provider.protocol))),
        ("Address", Some(provider.url)),
        ("Preset", provider.preset),
        ("Key", Some(provider.key.as_ref().map_or("none".into(), output::place))),
        ("CA file", provider.ca_file),
        ("Retries", Some(provider.retries.to_string())),
    ];
    output::fields(fields.into_iter().chain(headers))
}

fn model_row(ModelOption { info, .. }: ModelOption) -> [String; 3] {
    let window = info.context_window.map(|tokens| format!("{tokens} tokens"));
    let price = info.price.map(|price| format!("${} in, ${} out per million", price.input, price.output));
    [info.id, window.unwrap_or_default(), price.unwrap_or_default()]
}
