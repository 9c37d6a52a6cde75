use std::process::ExitCode;

use bobbin_domain::{Result, RunId};
use bobbin_engine::Decision;

use crate::stream::{Format, Terminal, exit_code};
use crate::{run_sheet, undo};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Show a run's history, timeline and cost, and what the model saw
    Show(run_sheet::Arguments),
    /// Of answers that stand side by side, go on from this one
    Pick { run: String },
    /// Stop a run, in whichever program it is going on
    Cancel {
        run: String,
        #[arg(long)]
        json: bool,
    },
    /// Continue a run that was cut short, or retry one that failed
    Resume {
        run: String,
        #[command(flatten)]
        format: Format,
    },
    /// Let the waiting tool calls run, and follow the rest of the run
    Approve {
        #[command(flatten)]
        answer: Answer,
        /// Also allow their like for the rest of the thread
        #[arg(long)]
        in_thread: bool,
    },
    /// Refuse the waiting tool calls, and follow the rest of the run
    Decline {
        #[command(flatten)]
        answer: Answer,
        /// What the model is told
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Put back the files that a run changed, after showing the difference
    Undo(undo::Arguments),
}

#[derive(clap::Args)]
pub struct Answer {
    run: String,
    /// Only this call, by its own id or its proposal's
    #[arg(long, value_name = "ID")]
    call: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl Verb {
    pub fn format(&self) -> Format {
        match self {
            Self::Resume { format, .. } => *format,
            Self::Approve { answer, .. } | Self::Decline { answer, .. } => answer.format,
            Self::Show(_) | Self::Pick { .. } | Self::Cancel { .. } | Self::Undo(_) => Format::default(),
        }
    }
}

pub async fn perform(terminal: &mut Terminal, verb: Verb) -> Result<ExitCode> {
    let engine = terminal.engine.clone();
    let (answer, decision) = match verb {
        Verb::Show(arguments) => return run_sheet::show(&engine, arguments).await.map(|()| ExitCode::SUCCESS),
        Verb::Pick { run } => return engine.pick(&run.into()).await.map(|()| ExitCode::SUCCESS),
        Verb::Cancel { run, json } => {
            let run = engine.cancel(&run.into()).await?.id;
            return run_sheet::show(&engine, run_sheet::Arguments { run, json, requests: false, events: false })
                .await
                .map(|()| ExitCode::SUCCESS);
        }
        Verb::Resume { run, .. } => return terminal.follow(&engine.resume(&run.into()).await?).await.map(exit_code),
        Verb::Undo(arguments) => return undo::perform(&engine, arguments).await.map(|()| ExitCode::SUCCESS),
        Verb::Approve { answer, in_thread: false } => (answer, Decision::Approve),
        Verb::Approve { answer, in_thread: true } => (answer, Decision::ApproveInThread { offer: 0 }),
        Verb::Decline { answer, reason } => (answer, Decision::Decline { reason }),
    };
    let run = engine.decide(&RunId::from(answer.run), answer.call.as_deref(), &decision).await?;
    terminal.follow(&run).await.map(exit_code)
}
