use std::path::Path;

use bobbin_domain::{ModelRef, Result, size_in_words};
use bobbin_engine::BuiltinModels;

use crate::stream::Terminal;
use crate::{keyboard, output};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Download a model, or add a GGUF file of your own. Then use --provider builtin
    #[command(after_help = "Example:\n  bobbin model pull HuggingFaceTB/SmolLM2-1.7B-Instruct", visible_alias = "add")]
    Pull {
        /// Its name at Hugging Face, or the file
        name: String,
        /// Do not ask after showing the size
        #[arg(long)]
        yes: bool,
    },
    /// List the models that are here, and some to choose from
    List {
        #[arg(long)]
        json: bool,
    },
    /// Delete a download. A file of your own is only forgotten
    Remove { name: String },
}

pub async fn perform(terminal: &mut Terminal, verb: Verb) -> Result<()> {
    match verb {
        Verb::Pull { name, yes } => {
            let ModelRef { model, .. } = pull(terminal, &name, yes).await?;
            output::note(format_args!("Ready. Use it with: --provider builtin --model {model}"));
            Ok(())
        }
        Verb::List { json: true } => output::json(&terminal.engine.builtin_models()),
        Verb::List { json: false } => {
            let BuiltinModels { installed, mut suggestions } = terminal.engine.builtin_models();
            suggestions.retain(|suggestion| installed.iter().all(|model| model.name != suggestion.name));
            let here = installed.into_iter().map(|model| {
                [
                    model.name,
                    size_in_words(model.bytes),
                    if model.is_complete { "ready" } else { "not finished; pull it again" }.into(),
                ]
            });
            let others = suggestions.into_iter().map(|model| {
                let advice = if model.recommended {
                    "Recommended. "
                } else if model.fits {
                    ""
                } else {
                    "Too large for this computer. "
                };
                [model.name, size_in_words(model.download_bytes), format!("{advice}{}", model.note)]
            });
            output::table(here.chain(others), "")
        }
        Verb::Remove { name } => terminal.engine.remove_model(&name).await,
    }
}

pub async fn pull(terminal: &mut Terminal, name: &str, yes: bool) -> Result<ModelRef> {
    let engine = terminal.engine.clone();
    if names_a_file(name) {
        return engine.link_model(name.as_ref()).await;
    }
    let quote = engine.quote_model(name).await?;
    let [download, disk, memory] = [quote.download_bytes, quote.disk_bytes, quote.memory_bytes].map(size_in_words);
    output::note(format_args!(
        "{}: {download} to download, {disk} of disk once ready, about {memory} of memory.",
        quote.name
    ));
    quote.caution.iter().for_each(output::note);
    keyboard::confirm(yes || !keyboard::is_present(), "Download it?", "Nothing was downloaded.").await?;
    crate::progress::attend(terminal, async |job| engine.pull_model(job, name).await).await
}

/// Also one that is missing. A repository's name can end in `.gguf` too, so the ending alone does not tell.
fn names_a_file(name: &str) -> bool {
    let path = Path::new(name);
    let is_gguf = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gguf"));
    let has_folder = path.parent().is_some_and(|folder| folder.as_os_str().is_empty() || folder.is_dir());
    path.is_file() || path.has_root() || name.starts_with(['.', '~']) || is_gguf && has_folder
}
