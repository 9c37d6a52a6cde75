use std::process::ExitCode;

use bobbin_domain::{MessageId, Result};

use crate::ask::Answerer;
use crate::stream::{Format, Terminal, exit_code};
use crate::{input, keyboard, output};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Write it anew, as another branch. Your own message is answered again
    Edit {
        /// Its id, from `thread show` or `thread search`
        message: String,
        /// The new text, or - to read it from standard input
        text: String,
        #[command(flatten)]
        format: Format,
    },
    /// Have it answered again, as another branch
    Regenerate {
        message: String,
        #[command(flatten)]
        answerer: Answerer,
        #[command(flatten)]
        format: Format,
    },
    /// Put its branch on show, or another of those that part there
    Branch {
        message: String,
        /// Counted from 1, oldest first
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        number: Option<u32>,
    },
    /// Copy its thread up to here into a new one, and print that one's id
    Fork { message: String },
    /// Erase it, beyond recovery. Later messages stay
    #[command(visible_alias = "remove")]
    Delete {
        message: String,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
}

impl Verb {
    pub fn format(&self) -> Format {
        match self {
            Self::Edit { format, .. } | Self::Regenerate { format, .. } => *format,
            _ => Format::default(),
        }
    }
}

pub async fn perform(terminal: &mut Terminal, verb: Verb) -> Result<ExitCode> {
    let engine = terminal.engine.clone();
    let runs = match verb {
        Verb::Edit { message, text, .. } => engine.edit_message(&message.into(), input::text_or_stdin(text)?).await?,
        Verb::Regenerate { message, answerer, .. } => {
            let message = MessageId::from(message);
            let recipient = answerer.recipient(&engine, Some(&engine.reveal(&message).await?.thread)).await?;
            engine.regenerate(&message, recipient).await?
        }
        Verb::Branch { message, number } => {
            let spot = engine.reveal(&message.into()).await?;
            if let Some(number) = number {
                engine.take_way(&spot.thread, spot.depth, number as usize - 1).await?;
            }
            Vec::new()
        }
        Verb::Fork { message } => output::line(engine.fork_thread(&message.into()).await?).map(|()| Vec::new())?,
        Verb::Delete { message, yes } => {
            keyboard::confirm(
                yes,
                "Erase this message and its attachments? This cannot be undone.",
                "Nothing was erased.",
            )
            .await?;
            engine.delete_message(&message.into()).await.map(|()| Vec::new())?
        }
    };
    terminal.follow_all(&runs).await.map(exit_code)
}
