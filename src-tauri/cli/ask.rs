use std::process::ExitCode;

use bobbin_domain::{Recipient, Result, ThreadId};
use bobbin_engine::{Engine, Outgoing};

use crate::input;
use crate::stream::{Format, Terminal, exit_code};

#[derive(clap::Args)]
pub struct Addressee {
    /// Who answers [default: the thread's agent, else the default agent]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Go on in this thread, instead of starting one
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
    /// Answer with this model instead of the agent's, from now on in this thread
    #[arg(long, value_name = "ID", requires = "provider")]
    model: Option<String>,
    /// The provider of --model
    #[arg(long, value_name = "NAME", requires = "model")]
    provider: Option<String>,
}

impl Addressee {
    pub async fn outgoing(self, engine: &Engine, text: String) -> Result<Outgoing> {
        let thread = self.thread.map(ThreadId::from);
        let before = match &thread {
            Some(id) => engine.thread(id).await?.recipient,
            None => Recipient::default(),
        };
        let mut recipient = match &self.agent {
            Some(name) => before.clone().with_agent(engine.agent_named(name).await?.id),
            None => before.clone(),
        };
        if let (Some(provider), Some(model)) = (&self.provider, self.model) {
            recipient.model =
                Some(bobbin_domain::ModelRef { provider: engine.provider_named(provider).await?.id, model });
        }
        Ok(Outgoing { thread, recipient: (recipient != before).then_some(recipient), text })
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bobbin ask 'What is a bobbin?'\n  bobbin ask --json --agent Editor - < draft.txt")]
pub struct Arguments {
    #[command(flatten)]
    addressee: Addressee,
    #[command(flatten)]
    pub format: Format,
    /// The message, or - to read it from standard input
    text: String,
}

pub async fn perform(terminal: &mut Terminal, arguments: Arguments) -> Result<ExitCode> {
    let outgoing = arguments.addressee.outgoing(&terminal.engine, input::text_or_stdin(arguments.text)?).await?;
    terminal.send(outgoing).await.map(|(_, status)| exit_code(status))
}
