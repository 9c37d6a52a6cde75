use bobbin_domain::{Result, Settings};
use bobbin_engine::Engine;
use serde_json::json;

use crate::output;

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
    #[arg(long)]
    json: bool,
}

pub async fn perform(engine: &Engine, arguments: Arguments) -> Result<()> {
    let before = engine.settings().await?;
    let settings = Settings {
        model_titles: arguments.model_titles.unwrap_or(before.model_titles),
        monthly_budget: arguments.monthly_budget.or(before.monthly_budget).filter(|_| !arguments.no_monthly_budget),
        ..before.clone()
    };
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
        ("This month", Some(output::spend(&month))),
    ])
}
