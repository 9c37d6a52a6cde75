use bobbin_domain::{Result, size_in_words, word};
use bobbin_engine::{Clutter, Engine};

use crate::{input, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// First give back the space of requests, undo, caches, unused, backups or set_aside
    #[arg(long, value_name = "WHAT", value_parser = input::word::<Clutter>)]
    clear: Vec<Clutter>,
    #[arg(long)]
    json: bool,
}

pub async fn perform(engine: &Engine, arguments: Arguments) -> Result<()> {
    for clutter in arguments.clear {
        engine.clear(clutter).await?;
    }
    let storage = engine.storage().await?;
    if arguments.json {
        return output::json(&storage);
    }
    let shares = storage.shares.iter().map(|share| {
        let remedy = share.clutter.map(|(clutter, loss)| format!("--clear {}: {loss}", word(&clutter)));
        [share.title.into(), size_in_words(share.bytes), remedy.unwrap_or_default()]
    });
    let totals =
        [("In all", storage.total, ""), ("Of that in the trash", storage.in_trash, "bobbin thread empty-trash")];
    output::table(
        shares.chain(totals.map(|(title, bytes, remedy)| [title.into(), size_in_words(bytes), remedy.into()])),
        "",
    )?;
    output::line("\nThe largest threads:")?;
    let largest =
        storage.largest.into_iter().map(|(thread, bytes)| [thread.id.to_string(), size_in_words(bytes), thread.title]);
    output::table(largest, "None yet.")
}
