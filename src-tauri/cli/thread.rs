use std::io::{IsTerminal, stdout};
use std::path::PathBuf;

use bobbin_domain::{Error, Grant, Message, Part, Result, Run, Shelf, ThreadId, word};
use bobbin_engine::{Engine, ThreadChange, Transcript};
use serde_json::{Value, json};

use crate::{input, keyboard, output};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// List threads, newest first
    List {
        #[arg(long)]
        json: bool,
        /// List the trash instead
        #[arg(long)]
        trash: bool,
        /// At most this many
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Print a thread
    Show {
        id: String,
        #[arg(long)]
        json: bool,
    },
    /// Add a message without starting a run
    Add {
        id: String,
        /// The message, or - to read it from standard input
        text: String,
    },
    /// Change a thread's title or folder, or pin it
    #[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
    Edit {
        id: String,
        #[arg(long, value_name = "TEXT", group = "change")]
        title: Option<String>,
        #[arg(long, value_name = "true|false", group = "change")]
        pinned: Option<bool>,
        /// The folder that its tools work in
        #[arg(long, value_name = "DIR", group = "change")]
        folder: Option<String>,
        /// Go back to the thread's private folder
        #[arg(long, group = "change", conflicts_with = "folder")]
        private_folder: bool,
    },
    /// Print the folder that a thread's tools work in
    Folder { id: String },
    /// List what agents may do in a thread without asking
    Grants {
        id: String,
        #[arg(long)]
        json: bool,
    },
    /// Stop asking about one kind of call in a thread
    Allow { id: String, what: Allowance },
    /// Take back a grant, by the name that `grants` lists
    Revoke { id: String, grant: String },
    /// Write threads to a file
    #[command(after_help = "Example:\n  bobbin thread export --all --format md --out history.md")]
    Export {
        #[arg(required_unless_present = "all", conflicts_with = "all")]
        id: Option<String>,
        /// Every thread outside the trash, newest first
        #[arg(long)]
        all: bool,
        #[arg(long, value_enum, default_value = "md")]
        format: ExportFormat,
        /// The file, or - for standard output
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Move a thread to the trash, which is emptied after 30 days
    #[command(visible_alias = "remove")]
    Delete {
        id: String,
        /// Erase it now, beyond recovery
        #[arg(long)]
        forever: bool,
        /// Do not ask before erasing
        #[arg(long)]
        yes: bool,
    },
    /// Take a thread out of the trash
    Restore { id: String },
}

#[derive(Clone, clap::ValueEnum)]
pub enum ExportFormat {
    /// Markdown
    Md,
}

#[derive(Clone, clap::ValueEnum)]
pub enum Allowance {
    /// Changes to files in its folder
    Edits,
    /// Commands in the sandbox
    Commands,
    /// The network, for commands in the sandbox
    Network,
    /// Reading any public site
    Sites,
}

impl From<Allowance> for Grant {
    fn from(allowance: Allowance) -> Self {
        match allowance {
            Allowance::Edits => Self::Edits,
            Allowance::Commands => Self::Commands,
            Allowance::Network => Self::Network,
            Allowance::Sites => Self::PublicSites,
        }
    }
}

pub fn message_json(message: &Message) -> Value {
    let mut shown = json!(message);
    shown["text"] = message.text().into();
    shown
}

pub fn run_json(run: &Run) -> Value {
    let mut shown = json!(run);
    shown["usage"] = json!(run.spend.usage);
    shown
}

pub async fn perform(engine: &Engine, verb: Verb) -> Result<()> {
    match verb {
        Verb::List { json, trash, limit } => {
            let shelf = if trash { Shelf::Trash } else { Shelf::All };
            let threads = engine.threads(shelf, None, limit.unwrap_or(u32::MAX)).await?;
            if json {
                return output::json(&threads);
            }
            let rows = threads.into_iter().map(|thread| {
                let mark = thread.live.map(|status| format!(" ({})", word(&status))).unwrap_or_default();
                [thread.id.to_string(), thread.updated_at.local("%Y-%m-%d %H:%M"), thread.title + &mark]
            });
            output::table(
                rows,
                if trash { "The trash is empty." } else { "No threads yet. Start one with: bobbin chat" },
            )
        }
        Verb::Show { id, json } => show(engine.transcript(&id.into()).await?, json),
        Verb::Add { id, text } => output::line(engine.add_message(&id.into(), &input::text_or_stdin(text)?).await?),
        Verb::Edit { id, title, pinned, folder, private_folder } => {
            let id = ThreadId::from(id);
            let folder = (private_folder || folder.is_some()).then_some(ThreadChange::Folder(folder));
            for change in
                folder.into_iter().chain(title.map(ThreadChange::Title)).chain(pinned.map(ThreadChange::Pinned))
            {
                engine.change_thread(&id, change).await?;
            }
            Ok(())
        }
        Verb::Folder { id } => output::line(engine.folder_of(&id.into()).await?.display()),
        Verb::Grants { id, json } => {
            let grants = engine.thread(&id.into()).await?.grants;
            let rows = grants.iter().map(|grant| [grant.key(), grant.label()]);
            if json { output::json(&grants) } else { output::table(rows, "Nothing is allowed for this whole thread.") }
        }
        Verb::Allow { id, what } => engine.grant(&id.into(), what.into()).await,
        Verb::Revoke { id, grant } => engine.revoke(&id.into(), &grant).await,
        Verb::Export { id, format: ExportFormat::Md, out, .. } => export(engine, id.map(ThreadId::from), out).await,
        Verb::Delete { id, forever: true, yes } => erase(engine, &id.into(), yes).await,
        Verb::Delete { id, .. } => {
            engine.change_thread(&id.clone().into(), ThreadChange::Trashed(true)).await?;
            output::note(format_args!("Moved to the trash. Undo with: bobbin thread restore {id}"));
            Ok(())
        }
        Verb::Restore { id } => engine.change_thread(&id.into(), ThreadChange::Trashed(false)).await,
    }
}

fn show(Transcript { thread, messages, runs }: Transcript, as_json: bool) -> Result<()> {
    if as_json {
        let mut shown = json!(thread);
        shown["messages"] = messages.iter().map(message_json).collect();
        shown["runs"] = runs.iter().map(run_json).collect();
        return output::json(&shown);
    }
    let mut text = format!("{}\n", thread.title);
    for message in &messages {
        let speaker =
            message.author.as_ref().map_or("You".into(), |author| format!("{} ({})", author.agent, author.model));
        text += &format!("\n── {speaker}, {}\n", message.created_at.local("%Y-%m-%d %H:%M"));
        text.extend(message.texts().map(|words| format!("{}\n", words.trim_end())));
        for part in &message.parts {
            if let Part::Attachment(attachment) = part {
                text += &format!("(Attached: {})\n", attachment.name);
            }
        }
        for call in message.tool_calls() {
            let result = if call.has_ended() { call.result().into_owned().output } else { "(no result yet)".into() };
            text += &format!("→ {} {}\n← {result}\n", call.name, call.arguments);
        }
    }
    if let Some(run) = runs.last() {
        text += &format!("\nLast run: {} {}\nUsed: {}\n", run.id, word(&run.status), output::spend(&thread.spend));
    }
    output::text(&text)
}

async fn export(engine: &Engine, id: Option<ThreadId>, out: PathBuf) -> Result<()> {
    let threads = match id {
        Some(id) => vec![id],
        None => engine.threads(Shelf::All, None, u32::MAX).await?.into_iter().map(|thread| thread.id).collect(),
    };
    if threads.is_empty() {
        return Err(Error::invalid("There are no threads to export."));
    }
    if out.as_os_str() != "-" {
        return engine.export_markdown(&threads, &out).await;
    }
    if !stdout().is_terminal() {
        return engine.write_markdown(&threads, &mut stdout()).await;
    }
    let mut markdown = Vec::new();
    engine.write_markdown(&threads, &mut markdown).await?;
    output::text(&String::from_utf8_lossy(&markdown))
}

async fn erase(engine: &Engine, id: &ThreadId, confirmed: bool) -> Result<()> {
    let title = engine.thread(id).await?.title;
    let question = format!("Erase \"{title}\", all its messages and its private folder? This cannot be undone.");
    keyboard::confirm(confirmed, &question, "Nothing was erased.").await?;
    engine.erase_thread(id).await
}
