use bobbin_domain::{Grant, Message, Part, Result, Run, Shelf, ThreadId, word};
use bobbin_engine::{Engine, ThreadChange, Transcript};
use serde_json::{Value, json};

use crate::stream::Terminal;
use crate::{find, input, keyboard, output, project, transfer};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// List threads, newest first
    List {
        #[arg(long)]
        json: bool,
        /// List the trash instead
        #[arg(long)]
        trash: bool,
        /// Only the archived
        #[arg(long, conflicts_with = "trash")]
        archived: bool,
        /// Only those of this project
        #[arg(long, value_name = "NAME", conflicts_with_all = ["trash", "archived"])]
        project: Option<String>,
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
    /// Rename, pin, archive or move threads, or change their folder
    #[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
    Edit {
        #[arg(value_name = "ID", required = true)]
        ids: Vec<ThreadId>,
        #[arg(long, value_name = "TEXT", group = "change")]
        title: Option<String>,
        #[arg(long, value_name = "true|false", group = "change")]
        pinned: Option<bool>,
        #[arg(long, value_name = "true|false", group = "change")]
        archived: Option<bool>,
        #[arg(long, value_name = "NAME", group = "change")]
        project: Option<String>,
        /// Take it out of its project
        #[arg(long, group = "change", conflicts_with = "project")]
        no_project: bool,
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
    /// Search all messages and titles
    Search(find::Arguments),
    /// Write threads to a file
    Export(transfer::Export),
    /// Add the threads of an export. What is here already is not added twice
    Import(transfer::Import),
    /// Move threads to the trash, which is emptied after 30 days
    #[command(visible_alias = "remove")]
    Delete {
        #[arg(value_name = "ID", required = true)]
        ids: Vec<ThreadId>,
        /// Erase it now, beyond recovery
        #[arg(long)]
        forever: bool,
        /// Do not ask before erasing
        #[arg(long)]
        yes: bool,
    },
    /// Take threads out of the trash
    Restore {
        #[arg(value_name = "ID", required = true)]
        ids: Vec<ThreadId>,
    },
    /// Erase every thread in the trash, beyond recovery
    EmptyTrash {
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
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
    /// Searching your other threads
    History,
}

impl From<Allowance> for Grant {
    fn from(allowance: Allowance) -> Self {
        match allowance {
            Allowance::Edits => Self::Edits,
            Allowance::Commands => Self::Commands,
            Allowance::Network => Self::Network,
            Allowance::Sites => Self::PublicSites,
            Allowance::History => Self::History,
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

pub async fn perform(terminal: &mut Terminal, verb: Verb) -> Result<()> {
    let engine = &terminal.engine.clone();
    match verb {
        Verb::List { json, trash, archived, project, limit } => {
            let shelf = match project::id_of(engine, project).await? {
                Some(project) => Shelf::Project(project),
                None if trash => Shelf::Trash,
                None if archived => Shelf::Archived,
                None => Shelf::All,
            };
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
        Verb::Edit { ids, title, pinned, archived, project, no_project, folder, private_folder } => {
            let project = project::id_of(engine, project).await?;
            let changes = [
                (private_folder || folder.is_some()).then_some(ThreadChange::Folder(folder)),
                (no_project || project.is_some()).then_some(ThreadChange::Project(project)),
                title.map(ThreadChange::Title),
                pinned.map(ThreadChange::Pinned),
                archived.map(ThreadChange::Archived),
            ];
            for change in changes.into_iter().flatten() {
                engine.change_threads(&ids, change).await?;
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
        Verb::Search(arguments) => find::perform(engine, arguments).await,
        Verb::Export(arguments) => transfer::export(terminal, arguments).await,
        Verb::Import(arguments) => transfer::import(terminal, arguments).await,
        Verb::Delete { ids, forever: true, yes } => erase(engine, Some(ids), yes).await,
        Verb::Delete { ids, .. } => {
            engine.change_threads(&ids, ThreadChange::Trashed(true)).await?;
            let ids: Vec<_> = ids.iter().map(ThreadId::as_str).collect();
            output::note(format_args!("Moved to the trash. Undo with: bobbin thread restore {}", ids.join(" ")));
            Ok(())
        }
        Verb::Restore { ids } => engine.change_threads(&ids, ThreadChange::Trashed(false)).await,
        Verb::EmptyTrash { yes } => erase(engine, None, yes).await,
    }
}

fn show(Transcript { thread, messages, runs, forks }: Transcript, as_json: bool) -> Result<()> {
    if as_json {
        let mut shown = json!(thread);
        shown["messages"] = messages.iter().map(message_json).collect();
        shown["runs"] = runs.iter().map(run_json).collect();
        shown["forks"] = json!(forks);
        return output::json(&shown);
    }
    let mut text = format!("{}\n", thread.title);
    for message in &messages {
        let speaker =
            message.author.as_ref().map_or("You".into(), |author| format!("{} ({})", author.agent, author.model));
        let fork = forks.binary_search_by_key(&message.depth, |fork| fork.depth).map(|at| forks[at]);
        let fork = fork.map(|fork| format!(", branch {} of {}", fork.index + 1, fork.count)).unwrap_or_default();
        text += &format!("\n── {speaker}, {}, {}{fork}\n", message.created_at.local("%Y-%m-%d %H:%M"), message.id);
        text.extend(message.texts().map(|words| format!("{}\n", words.trim_end())));
        for part in &message.parts {
            match part {
                Part::Attachment(attachment) => text += &format!("(Attached: {})\n", attachment.name),
                Part::Guarded(mark) => text += &format!("({})\n", mark.sentence),
                _ => {}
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

/// These threads, or else the trash.
async fn erase(engine: &Engine, ids: Option<Vec<ThreadId>>, confirmed: bool) -> Result<()> {
    let what = match ids.as_deref() {
        Some([only]) => format!("\"{}\"", engine.thread(only).await?.title),
        Some(many) => format!("{} threads", many.len()),
        None => "every thread in the trash".into(),
    };
    let question =
        format!("Erase {what}, with all messages? This cannot be undone. {}", engine.private_files(ids.clone()).await?);
    keyboard::confirm(confirmed, question.trim_end(), "Nothing was erased.").await?;
    match ids {
        Some(ids) => engine.erase_threads(&ids).await,
        None => engine.empty_trash().await,
    }
}
