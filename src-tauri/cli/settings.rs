use bobbin_domain::{Result, Settings};
use bobbin_engine::Engine;
use serde_json::json;

use crate::{input, keyboard, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// Whether the window asks the model for a new thread's title
    #[arg(long, value_name = "true|false")]
    model_titles: Option<bool>,
    /// Warn when a month has cost more than this many US dollars
    #[arg(long, value_name = "DOLLARS", conflicts_with = "no_monthly_budget")]
    monthly_budget: Option<f64>,
    /// Do not warn of cost
    #[arg(long)]
    no_monthly_budget: bool,
    /// Move unpinned threads to the trash once nobody has touched them for this long
    #[arg(long, value_name = "DAYS", conflicts_with = "no_retention")]
    retention_days: Option<u32>,
    /// Instructions for every agent, or - to read them from standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    about_me: Option<String>,
    /// Keep threads for good
    #[arg(long)]
    no_retention: bool,
    /// Do not ask before retention first moves threads
    #[arg(long)]
    yes: bool,
    #[arg(long)]
    json: bool,
}

pub async fn perform(engine: &Engine, arguments: Arguments) -> Result<()> {
    let before = engine.settings().await?;
    let settings = Settings {
        model_titles: arguments.model_titles.unwrap_or(before.model_titles),
        monthly_budget: arguments.monthly_budget.or(before.monthly_budget).filter(|_| !arguments.no_monthly_budget),
        retention_days: arguments.retention_days.or(before.retention_days).filter(|_| !arguments.no_retention),
        about_me: arguments.about_me.map(input::text_or_stdin).transpose()?.unwrap_or_else(|| before.about_me.clone()),
        ..before.clone()
    };
    if let Some(days @ 1..) = arguments.retention_days {
        let stale = engine.stale_threads(days).await?;
        stale
            .iter()
            .for_each(|thread| output::note(format_args!("{}  {}", thread.updated_at.local("%Y-%m-%d"), thread.title)));
        let question = format!("Move these threads, {} in all, to the trash now?", stale.len());
        keyboard::confirm(arguments.yes || stale.is_empty(), &question, "Nothing was changed.").await?;
    }
    if settings != before {
        engine.save_settings(&settings).await?;
    }
    let month = engine.spending().await?.month;
    if arguments.json {
        let mut shown = json!(settings);
        shown["this_month"] = json!(month);
        return output::json(&shown);
    }
    output::fields([
        ("Data folder", Some(engine.home().path().display().to_string())),
        ("Model titles", Some(settings.model_titles.to_string())),
        ("Monthly budget", settings.monthly_budget.map(|amount| format!("${amount:.2}"))),
        ("Retention", Some(settings.retention_days.map_or("off".into(), |days| format!("{days} days")))),
        ("About me", Some(settings.about_me)),
        ("This month", Some(output::spend(&month))),
    ])
}
