use std::path::PathBuf;
use std::process::ExitCode;

use bobbin_domain::{Effort, ModelRef, Overrides, Recipient, Result, ThreadId};
use bobbin_engine::{Engine, Outgoing, Upload};

use crate::stream::{Format, Terminal, exit_code};
use crate::{input, project};

#[derive(clap::Args)]
pub struct Answerer {
    /// Who answers [default: the thread's agent, else the default agent]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Answer with this model instead of the agent's, from now on in this thread
    #[arg(long, value_name = "ID", requires = "provider")]
    model: Option<String>,
    /// The provider of --model
    #[arg(long, value_name = "NAME", requires = "model")]
    provider: Option<String>,
}

impl Answerer {
    /// `None` if the thread's stays.
    pub async fn recipient(self, engine: &Engine, thread: Option<&ThreadId>) -> Result<Option<Recipient>> {
        let before = match thread {
            Some(id) => engine.thread(id).await?.recipient,
            None => Recipient::default(),
        };
        let mut recipient = match &self.agent {
            Some(name) => before.clone().with_agent(engine.agent_named(name).await?.id),
            None => before.clone(),
        };
        if let (Some(provider), Some(model)) = (&self.provider, self.model) {
            recipient.model = Some(ModelRef { provider: engine.provider_named(provider).await?.id, model });
        }
        Ok((recipient != before).then_some(recipient))
    }
}

#[derive(clap::Args)]
pub struct Addressee {
    #[command(flatten)]
    answerer: Answerer,
    /// Go on in this thread, instead of starting one
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
    /// The folder that tools work in, from now on in this thread [default: a private one]
    #[arg(long, value_name = "DIR")]
    folder: Option<String>,
    /// Send a text file, PDF, Word document, spreadsheet or image along
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    /// Start the thread in this project
    #[arg(long, value_name = "NAME", conflicts_with = "thread")]
    project: Option<String>,
    /// Erase the thread when this command ends
    #[arg(long, conflicts_with = "thread")]
    temporary: bool,
    /// Use --agent and --model only for what this command sends, and leave the thread's as they are
    #[arg(long)]
    once: bool,
    /// Reason this hard, for what this command sends
    #[arg(long, value_parser = input::word::<Effort>)]
    effort: Option<Effort>,
    /// Add to the agent's instructions, for what this command sends
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    instructions: String,
}

impl Addressee {
    pub async fn outgoing(self, engine: &Engine, text: String) -> Result<Outgoing> {
        let thread = self.thread.map(ThreadId::from);
        let mut recipient = self.answerer.recipient(engine, thread.as_ref()).await?;
        let Recipient { agent, model } = recipient.take_if(|_| self.once).unwrap_or_default();
        let mut outgoing = Outgoing {
            recipient,
            overrides: Overrides {
                agent,
                model,
                effort: self.effort,
                instructions: self.instructions,
                handed_over: false,
            },
            folder: self.folder.map(|folder| engine.check_folder(folder.as_ref())).transpose()?,
            project: project::id_of(engine, self.project).await?,
            temporary: self.temporary,
            thread,
            text,
            attachments: Vec::new(),
        };
        for file in &self.attach {
            outgoing.attachments.push(engine.take_file(Upload::of_file(file).await?).await?);
        }
        Ok(outgoing)
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bobbin ask 'What is a bobbin?'\n  bobbin ask --attach report.pdf 'Summarise this'\n  bobbin ask '@Editor @Critic Is this title any good?'\n  bobbin ask --json --agent Editor - < draft.txt"
)]
pub struct Arguments {
    #[command(flatten)]
    addressee: Addressee,
    #[command(flatten)]
    pub format: Format,
    /// Attach a resource of an MCP server
    #[arg(long, value_name = "SERVER=URI", value_parser = |text: &str| input::pair(text, '='))]
    resource: Vec<(String, String)>,
    /// Put this saved prompt before the message
    #[arg(long, value_name = "NAME")]
    prompt: Option<String>,
    /// The message, or - to read it from standard input
    text: String,
}

pub async fn perform(terminal: &mut Terminal, arguments: Arguments) -> Result<ExitCode> {
    let mut text = input::text_or_stdin(arguments.text)?;
    if let Some(name) = &arguments.prompt {
        text = format!("{}\n\n{text}", terminal.engine.saved_prompt(name).await?.text).trim_end().into();
    }
    let mut outgoing = arguments.addressee.outgoing(&terminal.engine, text).await?;
    for (server, uri) in &arguments.resource {
        outgoing.attachments.push(terminal.engine.take_file(terminal.engine.resource(server, uri).await?).await?);
    }
    terminal.send(outgoing).await.map(|(_, status)| exit_code(status))
}
