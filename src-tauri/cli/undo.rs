use bobbin_domain::{ChangeKind, Error, Result, RunId};
use bobbin_engine::{Conflicts, Engine, Reversal, Undone};
use serde_json::json;

use crate::consent::diff_text;
use crate::{keyboard, output};

#[derive(clap::Args)]
pub struct Arguments {
    run: String,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
    /// Also restore files that were edited after the run
    #[arg(long, conflicts_with = "keep_edited")]
    force: bool,
    /// Leave the files that were edited after the run, and restore the rest
    #[arg(long)]
    keep_edited: bool,
    /// Do not ask first
    #[arg(long)]
    yes: bool,
    #[arg(long)]
    json: bool,
}

fn describe(Reversal { path, kind, diff, conflict, lost }: &Reversal) -> String {
    let step = match kind {
        _ if *lost => "No copy was kept of",
        ChangeKind::Created => "Remove",
        ChangeKind::Changed => "Restore",
        ChangeKind::Deleted => "Bring back",
    };
    format!("{step} {path}{}\n{}", if *conflict { ", which was edited after the run" } else { "" }, diff_text(diff))
}

pub async fn perform(engine: &Engine, arguments: Arguments) -> Result<()> {
    let run = RunId::from(arguments.run);
    let preview = engine.undo_preview(&run).await?;
    let shown: String = preview.iter().map(describe).collect();
    match (arguments.dry_run, arguments.json) {
        (true, true) => return output::json(&json!({ "files": preview })),
        (true, false) => return output::text(&shown),
        (false, false) => output::aside(&shown, false),
        (false, true) => {}
    }
    let edited: Vec<_> =
        preview.iter().filter(|file| file.conflict && !file.lost).map(|file| file.path.as_str()).collect();
    let conflicts = match (arguments.force, arguments.keep_edited) {
        (true, _) => Conflicts::Overwrite,
        (_, true) => Conflicts::Keep,
        _ if edited.is_empty() => Conflicts::Refuse,
        _ => {
            let choice = "Add --keep-edited to undo the rest, or --force to undo those edits too.";
            return Err(Error::invalid(format!(
                "Nothing was undone. Edited after the run: {}. {choice}",
                edited.join(", ")
            )));
        }
    };
    keyboard::confirm(arguments.yes || !keyboard::is_present(), "Undo this?", "Nothing was undone.").await?;
    let Undone { done, replaced } = engine.undo(&run, conflicts).await?;
    if arguments.json {
        return output::json(
            &json!({ "files": preview, "restored": done.restored, "left": done.left, "replaced": replaced }),
        );
    }
    replaced.iter().for_each(|folder| output::note(format_args!("The files as they were until now are in {folder}")));
    done.restored.iter().try_for_each(|path| output::line(format_args!("Undone: {path}")))?;
    done.left.iter().try_for_each(|path| output::line(format_args!("Left as it is: {path}")))
}
