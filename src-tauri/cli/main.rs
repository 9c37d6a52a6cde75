//! The terminal: arguments and printing, over the same engine as the window.

mod agent;
mod agent_fields;
mod ask;
mod chat;
mod connector;
mod consent;
mod files;
mod find;
mod first_run;
mod guardrail;
mod input;
mod keepsakes;
mod keyboard;
mod mcp;
mod message;
mod model;
mod output;
mod printer;
mod progress;
mod project;
mod provider;
mod recover;
mod run;
mod run_sheet;
mod search;
mod settings;
mod storage;
mod stream;
mod thread;
mod tool;
mod transfer;
mod undo;
mod usage;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use bobbin_domain::{Error, ErrorCode, Result};
use bobbin_engine::{Engine, Home, Host};
use clap::{CommandFactory, Parser, Subcommand};

use crate::stream::{Format, Terminal};

const AFTER_HELP: &str = "\
Examples:
  bobbin provider add ollama --protocol chat --url http://localhost:11434/v1
  bobbin agent add Helper --provider ollama --model llama3.2 --tool current_time
  bobbin ask 'What day is it?'
  git diff | bobbin ask --agent Helper -

Exit status: 0 completed, 1 failed, 2 wrong usage, 3 waiting for approval, 4 incomplete or cancelled.
BOBBIN_HOME names the folder that Bobbin keeps its data in.";

/// Chat with your agents. Without a command, opens the window.
#[derive(Parser)]
#[command(name = "bobbin", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Noun>,
}

#[derive(Subcommand)]
enum Noun {
    /// Ask one question, and print the answer as it is written
    Ask(ask::Arguments),
    /// Have a conversation
    Chat(ask::Addressee),
    /// Model services and their keys
    #[command(subcommand)]
    Provider(provider::Verb),
    /// Models that run inside Bobbin
    #[command(subcommand)]
    Model(model::Verb),
    /// Agents: a model with instructions and tools
    #[command(subcommand)]
    Agent(Box<agent::Verb>),
    /// Rules that block or redact an agent's input, output and tool calls
    #[command(subcommand)]
    Guardrail(guardrail::Verb),
    /// Agent Skills: instructions and files that load on demand
    #[command(subcommand)]
    Skill(keepsakes::SkillVerb),
    /// The notes that an agent keeps
    #[command(subcommand)]
    Memory(keepsakes::MemoryVerb),
    /// Saved prompts
    #[command(subcommand)]
    Prompt(keepsakes::PromptVerb),
    /// Tools, and making your own
    #[command(subcommand)]
    Tool(Box<tool::Verb>),
    /// MCP servers
    #[command(subcommand)]
    Mcp(Box<mcp::Verb>),
    /// The service behind the tool web_search
    #[command(subcommand)]
    Search(search::Verb),
    /// Conversations
    #[command(subcommand)]
    Thread(thread::Verb),
    /// Editing, regenerating, forking and deleting, at one message
    #[command(subcommand)]
    Message(message::Verb),
    /// Groups of threads, with instructions and files of their own
    #[command(subcommand)]
    Project(project::Verb),
    /// An agent's work on one message
    #[command(subcommand)]
    Run(run::Verb),
    /// Show or change settings, and see this month's cost
    Settings(settings::Arguments),
    /// Write everything but keys to one file, for a new computer
    Backup {
        /// The file, or - for standard output
        file: PathBuf,
    },
    /// Add all that a backup holds, and list what to reconnect
    Restore(transfer::Restore),
    /// Go back to an automatic backup, when the history is damaged
    Recover(recover::Arguments),
    /// Show what takes the space, and give some back
    Storage(storage::Arguments),
    /// Show tokens and cost by day, agent and model
    Usage(usage::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    bobbin_engine::serve_if_asked();
    let outcome = match Arguments::parse().command {
        None => open_window(),
        Some(noun) => {
            // Runs get a thread apart from the one that prints: a pager that stops reading must not hold the
            // database's write lock.
            let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
            let runtime = runtime.expect("the system has room for one event loop");
            let outcome = runtime.block_on(perform(noun));
            // A prompt or a name lookup that is still waiting must not keep the program alive.
            runtime.shutdown_background();
            outcome
        }
    };
    outcome.unwrap_or_else(|error| {
        output::note(format_args!("error: {error}"));
        if error.code == ErrorCode::Cancelled { stream::STOPPED_SHORT.into() } else { ExitCode::FAILURE }
    })
}

async fn perform(noun: Noun) -> Result<ExitCode> {
    let format = match &noun {
        Noun::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "bobbin", &mut script);
            return output::bytes(&script).map(|()| ExitCode::SUCCESS);
        }
        Noun::Ask(arguments) => arguments.format,
        Noun::Run(verb) => verb.format(),
        Noun::Message(verb) => verb.format(),
        _ => Format::default(),
    };
    let text_is_final = !format.is_json() && !std::io::stdout().is_terminal();
    let home = Home::locate()?;
    home.log_panics();
    if let Noun::Recover(arguments) = noun {
        return recover::perform(&home, arguments).await.map(|()| ExitCode::SUCCESS);
    }
    let (engine, notices) = Engine::open(home, Host::Terminal { raw: format.raw, text_is_final }).await?;
    #[cfg(unix)]
    tokio::spawn(keyboard::wind_up_on_signal(engine.clone()));
    let mut terminal = Terminal::new(engine.clone(), notices, format);
    let has_chatted = matches!(noun, Noun::Ask(_) | Noun::Chat(_));
    let done = |()| ExitCode::SUCCESS;
    let outcome = match noun {
        Noun::Ask(arguments) => ask::perform(&mut terminal, arguments).await,
        Noun::Chat(addressee) => chat::perform(&mut terminal, addressee).await,
        Noun::Run(verb) => run::perform(&mut terminal, verb).await,
        Noun::Provider(verb) => provider::perform(&engine, verb).await.map(done),
        Noun::Agent(verb) => agent::perform(&engine, *verb).await.map(done),
        Noun::Guardrail(verb) => guardrail::perform(&engine, verb).await.map(done),
        Noun::Skill(verb) => keepsakes::skill(&engine, verb).await.map(done),
        Noun::Memory(verb) => keepsakes::memory(&engine, verb).await.map(done),
        Noun::Prompt(verb) => keepsakes::prompt(&engine, verb).await.map(done),
        Noun::Usage(arguments) => usage::perform(&engine, arguments).await.map(done),
        Noun::Model(verb) => model::perform(&mut terminal, verb).await.map(done),
        Noun::Tool(verb) => tool::perform(&engine, *verb).await.map(done),
        Noun::Mcp(verb) => mcp::perform(&engine, *verb).await.map(done),
        Noun::Search(verb) => search::perform(&engine, verb).await.map(done),
        Noun::Thread(verb) => thread::perform(&mut terminal, verb).await.map(done),
        Noun::Message(verb) => message::perform(&mut terminal, verb).await,
        Noun::Project(verb) => project::perform(&engine, verb).await.map(done),
        Noun::Backup { file } => transfer::back_up(&mut terminal, file).await.map(done),
        Noun::Restore(arguments) => transfer::restore(&mut terminal, arguments).await.map(done),
        Noun::Storage(arguments) => storage::perform(&engine, arguments).await.map(done),
        Noun::Settings(arguments) => settings::perform(&engine, arguments).await.map(done),
        Noun::Completions { .. } | Noun::Recover(_) => unreachable!("these need no engine"),
    };
    // Last, so that it never delays an answer.
    if has_chatted {
        let _otherwise_the_next_search_catches_up = engine.index_some().await;
        if outcome.is_ok() {
            recover::back_up_if_due(&engine).await;
        }
    }
    if let (Ok(_), Err(error)) = (&outcome, engine.take_out_trash().await) {
        output::note(format_args!("warning: {error}"));
    }
    engine.close().await;
    outcome
}

/// The window is a program of its own, so that this one starts without loading a browser engine.
fn open_window() -> Result<ExitCode> {
    let name = format!("bobbin-desktop{}", std::env::consts::EXE_SUFFIX);
    let status = std::env::current_exe().and_then(|own| Command::new(own.with_file_name(&name)).status());
    let advice = format!("The window cannot be started. {name} has to be in the same folder as this program.");
    let status = status.map_err(|error| Error::new(ErrorCode::NotFound, advice).with_detail(error))?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
