//! Making the automatic backup, and going back to one.

use std::time::Duration;

use bobbin_domain::{Error, Result, size_in_words};
use bobbin_engine::{Engine, Home};

use crate::{keyboard, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// Which backup, where 1 is the newest
    #[arg(default_value = "1")]
    number: std::num::NonZeroUsize,
    /// Only list the backups
    #[arg(long, conflicts_with_all = ["number", "empty", "yes"])]
    list: bool,
    /// Start with an empty history
    #[arg(long, conflicts_with = "number")]
    empty: bool,
    /// Do not ask
    #[arg(long)]
    yes: bool,
}

const TIME: &str = "%Y-%m-%d %H:%M";

pub async fn perform(home: &Home, Arguments { number, list, empty, yes }: Arguments) -> Result<()> {
    let backups = home.automatic_backups();
    if list {
        let rows = (1..)
            .zip(backups)
            .map(|(number, backup)| [format!("{number}"), backup.made_at.local(TIME), size_in_words(backup.bytes)]);
        return output::table(rows, "There is no automatic backup yet.");
    }
    let from = backups.get(number.get() - 1).filter(|_| !empty).map(|backup| backup.made_at);
    let question = match from {
        Some(time) => format!("Go back to the history as it was on {}?", time.local(TIME)),
        None if empty => "Start with an empty history?".into(),
        None => {
            let advice = format!("There is no automatic backup {number}. --list shows them, and --empty needs none.");
            return Err(Error::invalid(advice));
        }
    };
    keyboard::confirm(yes, &format!("{question} The present one is kept aside."), "Nothing was changed.").await?;
    let aside = home.recover(from).await?;
    output::line(format_args!("The earlier database is in {}. Erasing does not reach it there.", aside.display()))
}

pub async fn back_up_if_due(engine: &Engine) {
    let mut backing_up = std::pin::pin!(engine.back_up_if_due());
    let done = match tokio::time::timeout(Duration::from_secs(2), &mut backing_up).await {
        Ok(done) => done,
        Err(_) => {
            output::note("Making the day's backup…");
            backing_up.await
        }
    };
    if let Err(error) = done {
        output::note(format_args!("warning: {error}"));
    }
}
