//! Starting, resuming, stopping and looking at runs. `run` is the loop inside one.

use std::time::Duration;

use bobbin_domain::{
    Agent, Author, Error, ErrorCode, Message, MessageStatus, Recipient, Result, Run, RunId, RunStatus,
};
use bobbin_domain::{Attachment, Step, StepId, Thread, word};
use bobbin_providers::describe;
use bobbin_store::{Reader, ThreadChange, Writer};

use crate::providers::provider_with_id;
use crate::queue::{idle_thread, open_thread};
use crate::run::{Ending, Journal, Runner};
use crate::{Engine, Notice, Outgoing};

/// How long a stop waits for a run in another process, which may be suspended.
const STOP_PATIENCE: Duration = Duration::from_secs(10);

pub struct RunReport {
    pub run: Run,
    pub steps: Vec<Step>,
    /// What it wrote, abandoned attempts included.
    pub messages: Vec<Message>,
}

pub(crate) enum Cause<'a> {
    Question(&'a Message),
    /// The ended run that it goes on from.
    Resumes(RunId),
}

async fn agent_for(reader: &mut Reader, recipient: &Recipient) -> Result<Agent> {
    let agents = reader.agents().await?;
    let chosen = agents.iter().find(|agent| Some(&agent.id) == recipient.agent.as_ref());
    let advice = "There is no agent to ask yet. Add a provider and an agent first.";
    let agent = chosen.or_else(|| agents.iter().find(|agent| agent.is_default));
    agent.cloned().ok_or_else(|| Error::new(ErrorCode::NotSetUp, advice))
}

impl Engine {
    /// The agent that would answer the message.
    pub async fn agent_for(&self, outgoing: &Outgoing) -> Result<Agent> {
        let mut reader = self.store.read().await?;
        let mut recipient = match (&outgoing.recipient, &outgoing.thread) {
            (None, Some(thread)) => open_thread(&mut reader, thread).await?.recipient,
            (recipient, _) => recipient.clone().unwrap_or_default(),
        };
        if let (None, Some(project)) = (&recipient.agent, &outgoing.project) {
            recipient.agent = reader.project(project).await?.agent;
        }
        agent_for(&mut reader, &recipient).await
    }

    /// Commits `writer` together with a new run on the thread, for the thread's recipient.
    pub(crate) async fn start_run(&self, mut writer: Writer, thread: Thread, cause: Cause<'_>) -> Result<RunId> {
        let Thread { id: thread, recipient, branch, .. } = thread;
        let Agent { id, revision, spec, .. } = agent_for(&mut writer, &recipient).await?;
        let Some(model) = recipient.model.clone().or_else(|| spec.model.clone()) else {
            return Err(Error::new(ErrorCode::NotSetUp, format!("{} has no model yet. Choose one.", spec.name)));
        };
        if recipient.agent.as_ref() != Some(&id) {
            let sticks = Recipient { agent: Some(id.clone()), ..recipient };
            writer.change_thread(&thread, &ThreadChange::Recipient(sticks)).await?;
        }
        let provider = provider_with_id(&mut writer, &model.provider).await?;
        // A command can work on an image that its model cannot see.
        if let Cause::Question(question) = &cause
            && question.attachments().any(Attachment::is_image)
            && spec.grant("run_command").is_none()
            && describe(&provider, &model.model, writer.known_model(&model).await?.listed).sees_images == Some(false)
        {
            return Err(Error::invalid(format!(
                "{} cannot see images. Choose a model that can, or take the image off.",
                model.model
            )));
        }
        let (provider, resumes) = (provider.name, if let Cause::Resumes(run) = cause { Some(run) } else { None });
        let author =
            Author { revision, agent: spec.name.clone(), colour: spec.colour, provider, model: model.model.clone() };
        let run = Run { resumes, ..Run::queued(thread, branch, author, model, self.owner()?) };
        writer.create_run(&run).await?;
        Runner::launch(Journal::new(self, run), writer, id, spec, None).await
    }

    /// Starts a linked run that goes on from one which ended short: Continue, or Retry after a failure.
    pub async fn resume(&self, id: &RunId) -> Result<RunId> {
        let mut writer = self.write().await?;
        let run = writer.run(id).await?;
        if run.shortfall().is_none() {
            let advice = format!("The run is {}. Only one that ended short can be resumed.", word(&run.status));
            return Err(Error::new(ErrorCode::WrongStatus, advice));
        }
        let thread = idle_thread(&mut writer, &run.thread_id).await?;
        let last = writer.last_message(thread.branch).await?;
        let ended_here = writer.runs_of_note(&Vec::from_iter(last.as_ref().map(|last| &last.id))).await?;
        if ended_here.last().is_none_or(|latest| latest.id != run.id) {
            let advice = "The thread has gone on since that run. Resume its latest run, or send a message.";
            return Err(Error::new(ErrorCode::WrongStatus, advice));
        }
        // Retry replaces the attempt that failed; Continue builds on what is there.
        let failed = |last: &Message| last.run_id.as_ref() == Some(id) && last.status == MessageStatus::Incomplete;
        if let Some(last) = last.filter(|last| run.status == RunStatus::Failed && failed(last)) {
            writer.save_message(&Message { status: MessageStatus::Abandoned, ..last }).await?;
        }
        self.start_run(writer, thread, Cause::Resumes(run.id)).await
    }

    /// Stops a run, whichever process has it, and returns it once it has ended.
    pub async fn cancel(&self, id: &RunId) -> Result<Run> {
        let status = self.store.read().await?.run(id).await?.status;
        if !status.is_live() {
            return Err(Error::new(ErrorCode::WrongStatus, format!("The run has already ended as {}.", word(&status))));
        }
        self.stop_and_wait(id).await
    }

    /// Asks a run to stop, without waiting. It does nothing to one that has ended.
    pub async fn stop(&self, id: &RunId) -> Result<()> {
        if let Some(active) = self.local().runs.get(id) {
            active.stop.cancel();
            return Ok(());
        }
        let mut writer = self.write().await?;
        let mut run = writer.run(id).await?;
        match run.status {
            RunStatus::RequiresAction => Journal::new(self, run).end_with(writer, Ending::Cancelled).await,
            RunStatus::Queued | RunStatus::InProgress => {
                run.advance(RunStatus::Cancelling)?;
                writer.save_run_status(&run).await?;
                writer.commit().await?;
                self.notify(Notice::Thread(run.thread_id));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub(crate) async fn stop_and_wait(&self, id: &RunId) -> Result<Run> {
        let mut changes = self.changes.subscribe();
        let ending = async {
            loop {
                self.stop(id).await?;
                let run = self.store.read().await?.run(id).await?;
                if !run.status.is_live() {
                    return Ok(run);
                }
                let _the_engine_holds_the_sender = changes.changed().await;
            }
        };
        tokio::time::timeout(STOP_PATIENCE, ending).await.unwrap_or_else(|_| {
            let advice = "The run was asked to stop, but the process that has it does not respond. Wake or end it.";
            Err(Error::new(ErrorCode::ThreadBusy, advice))
        })
    }

    pub async fn run_report(&self, id: &RunId) -> Result<RunReport> {
        let mut reader = self.store.read().await?;
        let (run, steps) = (reader.run(id).await?, reader.steps(id).await?);
        let mut messages: Vec<Message> = Vec::new();
        for id in steps.iter().filter_map(|step| step.message_id.as_ref()) {
            if messages.last().is_none_or(|last| last.id != *id) {
                messages.push(reader.message(id).await?);
            }
        }
        Ok(RunReport { run, steps, messages })
    }

    /// The exact body that a step sent to the model, if it sent one.
    pub async fn request_of(&self, step: &StepId) -> Result<Option<Vec<u8>>> {
        self.store.read().await?.request(step).await
    }
}
