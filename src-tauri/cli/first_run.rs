//! The window's first-run choices, for `bobbin chat` in an empty home.

use bobbin_domain::{Error, ErrorCode, ModelRef, Provider, Result, size_in_words};
use bobbin_engine::{Engine, KeyForm, ProviderForm, presets};
use clap::Parser;

use crate::keyboard::{self, Reply};
use crate::stream::Terminal;
use crate::{input, model, output, transfer};

const WAYS: [&str; 5] = [
    "Use an API key",
    "Run a model in Bobbin: no account, one download",
    "Use another server",
    "Import your threads from ChatGPT, Claude or Open WebUI",
    "Restore a backup",
];
const LISTED_MODELS: usize = 20;

async fn ask(question: &str) -> Result<String> {
    match keyboard::prompt(question, &[]).await? {
        Reply::Line(line) => Ok(line.trim().into()),
        _ => Err(Error::new(ErrorCode::Cancelled, "No agent was set up.")),
    }
}

/// The index of a choice, the first for an empty line, or else what was typed.
async fn choose(question: &str, choices: impl Iterator<Item = String>) -> Result<Result<usize, String>> {
    let count =
        choices.zip(1..).map(|(choice, number): (_, u32)| output::note(format_args!("{number:3}. {choice}"))).count();
    let typed = ask(&format!("{question} [1] ")).await?;
    let number = if typed.is_empty() { Some(1) } else { typed.parse::<usize>().ok() };
    Ok(number.filter(|number| (1..=count).contains(number)).map(|number| number - 1).ok_or(typed))
}

fn unknown(typed: String) -> Error {
    Error::invalid(format!("{typed} is not one of the numbers."))
}

/// Returns once an agent can answer.
pub async fn offer(terminal: &mut Terminal) -> Result<()> {
    while terminal.engine.needs_set_up().await? {
        match try_a_way(terminal).await {
            Err(error) if error.code != ErrorCode::Cancelled => output::note(format_args!("error: {error}\n")),
            done => done?,
        }
    }
    Ok(())
}

async fn try_a_way(terminal: &mut Terminal) -> Result<()> {
    let engine = terminal.engine.clone();
    let findings = engine.discover().await;
    output::note("Choose a model to talk to. Your threads stay on this computer.");
    let ways = findings.iter().map(|found| format!("{}: {}", found.title, found.note)).chain(WAYS.map(String::from));
    let way = choose("Which way?", ways).await?.map_err(unknown)?;
    let model = match way.checked_sub(findings.len()) {
        None => model_of(&engine, engine.adopt(&findings[way].preset).await?).await?,
        Some(0) => model_of(&engine, connect(&engine, hosted().await?).await?).await?,
        Some(1) => builtin(terminal).await?,
        Some(2) => {
            let form = ProviderForm { url: ask("Its address: ").await?, ..ProviderForm::named("Custom".into()) };
            model_of(&engine, connect(&engine, form).await?).await?
        }
        Some(3) => return transfer::import(terminal, flags_for_file().await?).await,
        Some(_) => return transfer::restore(terminal, flags_for_file().await?).await,
    };
    engine.add_assistant(model).await.map(drop)
}

/// As if the file had been named on the command line.
async fn flags_for_file<A: clap::Args>() -> Result<A> {
    #[derive(Parser)]
    struct Only<A: clap::Args> {
        #[command(flatten)]
        flags: A,
    }
    Only::try_parse_from(["", "--", &ask("The file: ").await?]).map(|only| only.flags).map_err(input::unreadable)
}

async fn hosted() -> Result<ProviderForm> {
    let services: Vec<_> = presets().iter().filter(|preset| preset.needs_key).collect();
    let preset =
        services[choose("Which service?", services.iter().map(|preset| preset.name.into())).await?.map_err(unknown)?];
    let form = ProviderForm::named(preset.name.into()).with_preset(preset.id)?;
    Ok(if preset.url_is_example { ProviderForm { url: ask("Its address: ").await?, ..form } } else { form })
}

async fn connect(engine: &Engine, form: ProviderForm) -> Result<Provider> {
    let key = Some(input::read_secret("Its key, if it has one")?).filter(|key| !key.trim().is_empty());
    let form = ProviderForm { key: key.map(|key| KeyForm::Keyring(key.into())), ..form };
    engine.test_provider(None, form.clone()).await?;
    let before = engine.provider_named(&form.name).await.ok().map(|provider| provider.id);
    engine.save_provider(before.as_ref(), form).await
}

async fn model_of(engine: &Engine, provider: Provider) -> Result<ModelRef> {
    let models = engine.refresh_models(&provider.id).await?;
    let names = models.iter().take(LISTED_MODELS).map(|model| model.info.id.clone());
    let model = choose("Which model? A number, or its name", names)
        .await?
        .map_or_else(|typed| typed, |index| models[index].info.id.clone());
    Ok(ModelRef { provider: provider.id, model })
}

async fn builtin(terminal: &mut Terminal) -> Result<ModelRef> {
    let mut models = terminal.engine.builtin_models().suggestions;
    models.retain(|model| model.fits);
    models.sort_by_key(|model| !model.recommended);
    output::note("Models this small are weak: they know few facts, and often err.");
    let choices =
        models.iter().map(|model| format!("{}, {}. {}", model.title, size_in_words(model.download_bytes), model.note));
    let name = choose("Which model? A number, a name at Hugging Face, or a GGUF file", choices).await?;
    model::pull(terminal, &name.map_or_else(|typed| typed, |index| models[index].name.clone()), false).await
}
