use bobbin_domain::Result;
use bobbin_engine::Engine;

use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// Today and the days before it
    #[arg(long, value_name = "N", default_value_t = 30)]
    days: u32,
    #[arg(long)]
    json: bool,
}

pub async fn perform(engine: &Engine, Arguments { days, json }: Arguments) -> Result<()> {
    let usage = engine.usage(days).await?;
    if json {
        return output::json(&usage);
    }
    for rows in [usage.days, usage.agents, usage.models].iter().filter(|_| usage.total.usage.is_some()) {
        let used = rows.iter().filter(|(_, spend)| spend.usage.is_some());
        output::table(used.map(|(name, spend)| [name.clone(), output::spend(spend)]), "")?;
        output::line("")?;
    }
    output::line(format_args!("In {days} days: {}", output::spend(&usage.total)))
}
