//! Follows a run from the terminal, until it ends or waits.

use std::process::ExitCode;

use bobbin_domain::{ErrorCode, Event, EventKind, Message, Part, Result, RunId, RunStatus};
use bobbin_domain::{OpenQuestion, Response, ThreadId, UndoState};
use bobbin_engine::{Engine, Notice, Notices, Outgoing, Sent};
use tokio::signal::ctrl_c;

use crate::consent::{self, Asked};
use crate::printer::Printer;
use crate::{keyboard, output};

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

/// The exit status of a run that is incomplete or cancelled.
pub const STOPPED_SHORT: u8 = 4;

pub fn exit_code(status: RunStatus) -> ExitCode {
    ExitCode::from(match status {
        RunStatus::Completed => 0,
        RunStatus::Failed => 1,
        RunStatus::RequiresAction => 3,
        _ => STOPPED_SHORT,
    })
}

pub struct Terminal {
    pub engine: Engine,
    pub notices: Notices,
    format: Format,
    printer: Printer,
    /// Events of the runs beside the one that is being printed.
    for_later: Vec<Event>,
}

impl Terminal {
    pub fn new(engine: Engine, notices: Notices, format: Format) -> Self {
        Self { engine, notices, format, printer: Printer::default(), for_later: Vec::new() }
    }

    /// Sends the message, waiting for its turn if it has to, and follows its runs.
    pub async fn send(&mut self, outgoing: Outgoing) -> Result<(ThreadId, RunStatus)> {
        let (thread, runs) = match self.engine.send(outgoing).await? {
            Sent::Started { thread, runs } => (thread, runs),
            Sent::Queued { thread, message } => {
                output::note("Queued: waiting for the thread's current run to end.");
                tokio::select! {
                 runs = self.engine.wait_for_turn(&thread, &message) => (thread, runs?),
                 _ = ctrl_c() => {
                  self.engine.take_back(&thread, &message).await?;
                  output::note("Not sent. The message is kept as the thread's draft.");
                  return Ok((thread, RunStatus::Cancelled));
                 }
                }
            }
        };
        Ok((thread, self.follow_all(&runs).await?))
    }

    /// Runs that work side by side are printed one after the other. Returns the first status that is not completed.
    pub async fn follow_all(&mut self, runs: &[RunId]) -> Result<RunStatus> {
        let (mut worst, is_headed) = (RunStatus::Completed, runs.len() > 1 && !self.format.is_json());
        for run in runs {
            if is_headed {
                output::line(format_args!("── {}", self.engine.run_report(run).await?.run.author.agent))?;
            }
            let status = self.follow(run).await?;
            worst = if worst == RunStatus::Completed { status } else { worst };
            if is_headed {
                output::aside(&format!("Go on from this one with: bobbin run pick {run}\n"), true);
            }
        }
        Ok(worst)
    }

    /// Prints the run until it ends, or waits for an approval that nobody is here to give.
    pub async fn follow(&mut self, run: &RunId) -> Result<RunStatus> {
        let mut status = self.watch(run).await?;
        while status == RunStatus::RequiresAction && !self.format.is_json() && keyboard::is_present() {
            status = match self.ask_approval(run).await? {
                Asked::Answered(()) => self.watch(run).await?,
                Asked::Interrupted => self.engine.cancel(run).await?.status,
                Asked::Left => break,
            };
        }
        self.explain(run, status).await?;
        Ok(status)
    }

    async fn watch(&mut self, run: &RunId) -> Result<RunStatus> {
        let stopper = keyboard::stop_on_interrupt(self.engine.clone(), run.clone())?;
        let status = self.print_until_rest(run).await;
        stopper.abort();
        status
    }

    /// Until no process works on the run, and all that it has told is printed.
    async fn print_until_rest(&mut self, run: &RunId) -> Result<RunStatus> {
        let (mut status, mut earlier) = (RunStatus::Queued, std::mem::take(&mut self.for_later).into_iter());
        while status.has_owner() || earlier.len() > 0 || !self.notices.is_empty() {
            let event = match earlier.next() {
                Some(event) => event,
                None => match self.notices.recv().await {
                    Some(Notice::Run(event)) => event,
                    _ => continue,
                },
            };
            if event.consulted_by.as_ref().unwrap_or(&event.run_id) != run {
                self.for_later.push(event);
                continue;
            }
            if self.format.is_json() {
                output::json(&event)?
            } else {
                self.printer.print(&event)?
            }
            match event.kind {
                EventKind::RunStatus { status: latest, .. } if event.run_id == *run => status = latest,
                EventKind::Question(question) => self.answer(&question).await?,
                _ => {}
            }
        }
        Ok(status)
    }

    /// Puts the next waiting call to the person.
    async fn ask_approval(&mut self, run: &RunId) -> Result<Asked<()>> {
        let Some(call) = self.engine.waiting_calls(run).await?.into_iter().next() else {
            return Ok(Asked::Left);
        };
        Ok(match consent::ask_approval(&call).await? {
            Asked::Answered(decision) => {
                Asked::Answered(_ = self.engine.decide(run, Some(call.proposal.id.as_str()), &decision).await?)
            }
            Asked::Interrupted => Asked::Interrupted,
            Asked::Left => Asked::Left,
        })
    }

    /// With nobody to ask, the tool hears that nobody chose.
    async fn answer(&self, question: &OpenQuestion) -> Result<()> {
        loop {
            let is_asking = keyboard::is_present() && !self.format.is_json();
            let response = if is_asking { consent::ask_question(question).await? } else { Response::Cancel };
            match self.engine.respond(&question.question_id, response) {
                Err(error) if error.code == ErrorCode::InvalidInput => output::note(error),
                _ => return Ok(()),
            }
        }
    }

    async fn explain(&self, id: &RunId, status: RunStatus) -> Result<()> {
        if self.format.is_json() {
            return Ok(());
        }
        let report = self.engine.run_report(id).await?;
        note_sources(&report.messages);
        if report.run.undo == Some(UndoState::Possible) && !status.is_live() {
            let folder = self.engine.folder_of(&report.run.thread_id).await.unwrap_or_default();
            output::aside(&format!("Files changed in {}. Undo with: bobbin run undo {id}\n", folder.display()), true);
        }
        match status {
            RunStatus::Completed => {}
            RunStatus::Failed => {
                output::note(format_args!("Your message is kept. Try again with: bobbin run resume {id}"))
            }
            RunStatus::RequiresAction => {
                if !keyboard::is_present() {
                    output::aside(&consent::waiting_text(&self.engine.waiting_calls(id).await?), false);
                }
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

/// After the answer, because citations come in mid-sentence.
fn note_sources(messages: &[Message]) {
    for part in messages.iter().filter(|message| message.counts()).flat_map(|message| &message.parts) {
        let Part::Sources { sources } = part else { continue };
        for source in sources {
            output::aside(&format!("source: {} {}\n", source.title, source.url), true);
        }
    }
}
