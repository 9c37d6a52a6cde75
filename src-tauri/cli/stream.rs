//! Prints a run as it happens, as text or as JSON events.

use std::io::{IsTerminal, stderr, stdout};
use std::process::ExitCode;

use bobbin_domain::{CallState, Event, EventKind, MessageStatus, Result, RunId, RunStatus, ThreadId, Timestamp};
use bobbin_engine::{Decision, Engine, Notice, Notices, Outgoing, Sent};
use tokio::signal::ctrl_c;

use crate::{input, output};

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Format {
    /// Print the run's events, one JSON object a line
    #[arg(long)]
    pub json: bool,
    /// As --json, with the service's own payloads too
    #[arg(long)]
    pub raw: bool,
}

impl Format {
    pub fn is_json(self) -> bool {
        self.json || self.raw
    }
}

pub fn exit_code(status: RunStatus) -> ExitCode {
    ExitCode::from(match status {
        RunStatus::Completed => 0,
        RunStatus::Failed => 1,
        RunStatus::RequiresAction => 3,
        _ => 4,
    })
}

/// Which stream has a line that is not finished.
#[derive(Clone, Copy, PartialEq)]
enum OpenLine {
    Answer,
    Reasoning,
}

pub struct Terminal {
    pub engine: Engine,
    notices: Notices,
    format: Format,
    open_line: Option<OpenLine>,
}

impl Terminal {
    pub fn new(engine: Engine, notices: Notices, format: Format) -> Self {
        Self { engine, notices, format, open_line: None }
    }

    /// Sends the message, waiting for its turn if it has to, and follows its run.
    pub async fn send(&mut self, outgoing: Outgoing) -> Result<(ThreadId, RunStatus)> {
        let (thread, run) = match self.engine.send(outgoing).await? {
            Sent::Started { thread, run } => (thread, run),
            Sent::Queued { thread, message } => {
                output::note("Queued: waiting for the thread's current run to end.");
                tokio::select! {
                    run = self.engine.wait_for_turn(&thread, &message) => (thread, run?),
                    _ = ctrl_c() => {
                        self.engine.take_back(&thread, &message).await?;
                        output::note("Not sent. The message is kept as the thread's draft.");
                        return Ok((thread, RunStatus::Cancelled));
                    }
                }
            }
        };
        Ok((thread, self.follow(&run).await?))
    }

    /// Prints the run until it ends, or waits for an approval that nobody is here to give.
    pub async fn follow(&mut self, run: &RunId) -> Result<RunStatus> {
        loop {
            let status = self.print_until_rest(run).await?;
            if status != RunStatus::RequiresAction
                || self.format.is_json()
                || !input::can_prompt()
                || !self.ask_approval(run).await?
            {
                self.explain(run, status).await?;
                return Ok(status);
            }
        }
    }

    async fn print_until_rest(&mut self, run: &RunId) -> Result<RunStatus> {
        let mut interrupt = Box::pin(ctrl_c());
        loop {
            let notice = tokio::select! {
                notice = self.notices.recv() => notice,
                _ = &mut interrupt => {
                    interrupt = Box::pin(ctrl_c());
                    self.engine.stop(run).await?;
                    continue;
                }
            };
            let Some(Notice::Run(event)) =
                notice.filter(|notice| matches!(notice, Notice::Run(event) if event.run_id == *run))
            else {
                continue;
            };
            if self.format.is_json() {
                output::json(&event)?
            } else {
                self.print(&event)?
            }
            if let EventKind::RunStatus { status, .. } = event.kind
                && !status.has_owner()
            {
                return Ok(status);
            }
        }
    }

    fn print(&mut self, event: &Event) -> Result<()> {
        let note = match &event.kind {
            EventKind::TextDelta { text, .. } => {
                self.write_on(Some(OpenLine::Answer))?;
                self.open_line = Some(OpenLine::Answer).filter(|_| !text.ends_with('\n'));
                return output::text(text);
            }
            EventKind::ReasoningDelta { text, .. } if stderr().is_terminal() && stdout().is_terminal() => {
                self.write_on(Some(OpenLine::Reasoning))?;
                output::aside(text, true);
                return Ok(());
            }
            EventKind::MessageOutput { status: MessageStatus::Abandoned, .. } => {
                "(The attempt above is abandoned.)".into()
            }
            EventKind::MessageOutput { .. } => return self.write_on(None),
            EventKind::ToolCall { name, arguments, raw_arguments, .. } => {
                format!("→ {name} {}", raw_arguments.clone().unwrap_or_else(|| arguments.to_string()))
            }
            EventKind::ToolOutput { output, is_error, .. } => format!("{} {output}", if *is_error { "✗" } else { "←" }),
            EventKind::HostedToolEnded { summary, .. } => format!("→ the service looked up: {summary}"),
            EventKind::Citation { url, title, .. } => {
                // Without ending the answer's line: citations come in mid-sentence.
                if !stdout().is_terminal() {
                    output::note(format_args!("source: {title} {url}"));
                }
                return Ok(());
            }
            EventKind::Image { .. } => "(An image was saved in the thread. The window and an export show it.)".into(),
            EventKind::Retrying { attempt, retries, at, error } => {
                let seconds = (at.0 - Timestamp::now().0).max(0) as f64 / 1000.0;
                format!("{error}\nRetry {attempt} of {retries} in {seconds:.1} s.")
            }
            EventKind::Summarising => "Summarising the earlier messages.".into(),
            EventKind::BudgetWarning { spent, budget } => {
                format!("warning: This month has cost ${spent:.2}, which is past your monthly amount of ${budget:.2}.")
            }
            EventKind::RunStatus { error: Some(error), .. } => {
                self.write_on(None)?;
                output::note(format_args!("error: {error}"));
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.write_on(None)?;
        output::aside(&format!("{note}\n"), true);
        Ok(())
    }

    /// Finishes the line of any other stream.
    fn write_on(&mut self, line: Option<OpenLine>) -> Result<()> {
        match std::mem::replace(&mut self.open_line, line).filter(|open| Some(*open) != line) {
            Some(OpenLine::Answer) => output::text("\n")?,
            Some(OpenLine::Reasoning) => output::note(""),
            None => {}
        }
        Ok(())
    }

    /// Puts the next waiting call to the person. Returns false if they leave it unanswered.
    async fn ask_approval(&mut self, run: &RunId) -> Result<bool> {
        let report = self.engine.run_report(run).await?;
        let mut calls = report.messages.iter().flat_map(|message| message.tool_calls());
        let Some(call) = calls.find(|call| call.state == CallState::AwaitingApproval) else { return Ok(false) };
        let question = format!("Allow {} {}? [y, or n and a reason] ", call.name, call.arguments);
        let Some(answer) = input::prompt(&question).await? else { return Ok(false) };
        let reason =
            answer.split_once(' ').filter(|(first, _)| ["n", "no"].contains(first)).map_or("", |(_, rest)| rest);
        let decision =
            if input::is_yes(&answer) { Decision::Approve } else { Decision::Decline { reason: reason.into() } };
        self.engine.decide(run, Some(&call.id), &decision).await.map(|_| true)
    }

    async fn explain(&self, id: &RunId, status: RunStatus) -> Result<()> {
        if self.format.is_json() || (status == RunStatus::Completed && !stdout().is_terminal()) {
            return Ok(());
        }
        let report = self.engine.run_report(id).await?;
        match status {
            RunStatus::Completed => crate::run::note_sources(&report.messages),
            RunStatus::Failed => {
                output::note(format_args!("Your message is kept. Try again with: bobbin run resume {id}"))
            }
            RunStatus::RequiresAction => {
                output::note(format_args!("Waiting for approval. Answer with: bobbin run approve {id} (or decline)"));
            }
            _ => output::note(format_args!(
                "{} Go on with: bobbin run resume {id}",
                report.run.shortfall().unwrap_or_default()
            )),
        }
        Ok(())
    }
}
