use std::process::ExitCode;

use bobbin_domain::{Message, Result, RunId, Step, ToolCall, word};
use bobbin_engine::{Decision, Engine, RunReport};
use serde_json::{Value, json};

use crate::stream::{Format, Terminal, exit_code};
use crate::{consent, output, thread, undo};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Show a run's status, steps and cost
    Show {
        run: String,
        #[arg(long)]
        json: bool,
        /// Also show the exact body of each request to the model
        #[arg(long)]
        requests: bool,
    },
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
            Self::Show { .. } | Self::Cancel { .. } | Self::Undo(_) => Format::default(),
        }
    }
}

pub async fn perform(terminal: &mut Terminal, verb: Verb) -> Result<ExitCode> {
    let engine = terminal.engine.clone();
    let (answer, decision) = match verb {
        Verb::Show { run, json, requests } => return show(&engine, &run.into(), json, requests).await,
        Verb::Cancel { run, json } => return show(&engine, &engine.cancel(&run.into()).await?.id, json, false).await,
        Verb::Resume { run, .. } => return terminal.follow(&engine.resume(&run.into()).await?).await.map(exit_code),
        Verb::Undo(arguments) => return undo::perform(&engine, arguments).await.map(|()| ExitCode::SUCCESS),
        Verb::Approve { answer, in_thread: false } => (answer, Decision::Approve),
        Verb::Approve { answer, in_thread: true } => (answer, Decision::ApproveInThread { offer: 0 }),
        Verb::Decline { answer, reason } => (answer, Decision::Decline { reason }),
    };
    let run = RunId::from(answer.run);
    engine.decide(&run, answer.call.as_deref(), &decision).await?;
    terminal.follow(&run).await.map(exit_code)
}

async fn show(engine: &Engine, id: &RunId, as_json: bool, with_requests: bool) -> Result<ExitCode> {
    let RunReport { run, steps, mut messages } = engine.run_report(id).await?;
    for result in messages.iter_mut().flat_map(Message::tool_calls_mut).filter_map(ToolCall::ended_mut) {
        result.output = engine.output_of(result).await?;
    }
    let mut requests = Vec::new();
    for step in &steps {
        let body = if with_requests { engine.request_of(&step.id).await? } else { None };
        requests.push(body.map(|body| String::from_utf8_lossy(&body).into_owned()));
    }
    if as_json {
        let mut shown = thread::run_json(&run);
        let step_json = |(step, request): (&Step, Option<String>)| {
            let mut step = json!(step);
            if with_requests {
                step["request"] = json!(request);
            }
            step
        };
        shown["steps"] = steps.iter().zip(requests).map(step_json).collect();
        shown["messages"] = messages.iter().map(thread::message_json).collect::<Value>();
        return output::json(&shown).map(|()| ExitCode::SUCCESS);
    }
    output::fields([
        ("Run", Some(run.id.to_string())),
        ("Thread", Some(run.thread_id.to_string())),
        ("Status", Some(word(&run.status))),
        ("Why", run.error.as_ref().map(|error| error.message.clone()).or(run.shortfall().map(String::from))),
        ("Resumes", run.resumes.as_ref().map(RunId::to_string)),
        ("Agent", Some(format!("{} ({} at {})", run.author.agent, run.author.model, run.author.provider))),
        ("Used", Some(output::spend(&run.spend))),
    ])?;
    output::line("")?;
    output::table(steps.iter().map(|step| step_row(step, &messages)), "No steps yet.")?;
    output::text(&consent::waiting_text(&messages))?;
    requests
        .into_iter()
        .flatten()
        .try_for_each(|body| output::line(format_args!("\n{body}")))
        .map(|()| ExitCode::SUCCESS)
}

fn step_row(step: &Step, messages: &[Message]) -> [String; 5] {
    let message = messages.iter().filter(|message| Some(&message.id) == step.message_id.as_ref());
    let detail = match (&step.error, &step.spend) {
        (Some(error), _) => error.message.clone(),
        (None, Some(spend)) => output::spend(spend),
        (None, None) => {
            let calls = message.flat_map(Message::tool_calls).map(|call| format!("{} ({})", call.name, call.id));
            calls.collect::<Vec<_>>().join(", ")
        }
    };
    let took = step.ended_at.map(|end| format!("{} ms", end.0 - step.started_at.0)).unwrap_or_default();
    [step.started_at.local("%H:%M:%S"), word(&step.kind), word(&step.status), took, detail]
}
