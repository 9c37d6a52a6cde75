//! Starting, resuming, stopping and looking at runs. `run` is the loop inside one.

use std::time::Duration;

use bobbin_domain::{
    Agent, Author, Error, ErrorCode, Message, MessageStatus, Recipient, Result, Run, RunId, RunStatus,
};
use bobbin_domain::{
    AgentId, AgentSpec, Attachment, Budget, ModelRef, Overrides, Stage, Thread, limits, mentioned, word,
};
use bobbin_providers::describe;
use bobbin_store::{Reader, ThreadChange, Writer};

use crate::providers::provider_with_id;
use crate::queue::{idle_thread, open_thread};
use crate::run::{Ending, Journal, Runner};
use crate::{Engine, Notice, Outgoing};

/// How long a stop waits for a run in another process, which may be suspended.
const STOP_PATIENCE: Duration = Duration::from_secs(10);

pub(crate) enum Cause<'a> {
    Question(&'a Message),
    /// The ended run that it goes on from.
    Resumes(RunId),
}

/// The agent as it would answer, on `model` or else its own.
pub(crate) async fn author_of(
    reader: &mut Reader,
    agent: &Agent,
    model: Option<ModelRef>,
) -> Result<(Author, ModelRef)> {
    let Agent { revision, spec, .. } = agent;
    let unset = || Error::new(ErrorCode::NotSetUp, format!("{} has no model yet. Choose one.", spec.name));
    let model = model.or_else(|| spec.model.clone()).ok_or_else(unset)?;
    let provider = provider_with_id(reader, &model.provider).await?.name;
    Ok((
        Author {
            revision: revision.clone(),
            agent: spec.name.clone(),
            colour: spec.colour,
            provider,
            model: model.model.clone(),
        },
        model,
    ))
}

async fn check_sight(reader: &mut Reader, spec: &AgentSpec, model: &ModelRef) -> Result<()> {
    let info = describe(
        &provider_with_id(reader, &model.provider).await?,
        &model.model,
        reader.known_model(model).await?.listed,
    );
    // A command can work on an image that its model cannot see.
    if info.sees_images == Some(false) && spec.grant("run_command").is_none() {
        return Err(Error::invalid(format!(
            "{} cannot see images. Choose a model that can, or take the image off.",
            model.model
        )));
    }
    Ok(())
}

fn agent_for(agents: &[Agent], recipient: &Recipient) -> Result<Agent> {
    let chosen = agents.iter().find(|agent| Some(&agent.id) == recipient.agent.as_ref());
    let advice = "There is no agent to ask yet. Set one up in the window, or with `bobbin chat`.";
    let agent = chosen.or_else(|| agents.iter().find(|agent| agent.is_default));
    agent.cloned().ok_or_else(|| Error::new(ErrorCode::NotSetUp, advice))
}

impl Engine {
    /// The agents that the text names.
    pub async fn addressees(&self, text: &str) -> Result<Vec<AgentId>> {
        Ok(mentioned(text, &self.agents().await?).into_iter().map(|agent| agent.id.clone()).collect())
    }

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
        agent_for(&reader.agents().await?, &recipient)
    }

    /// Commits `writer` together with new runs: one for each agent that the question names, or else for the thread's.
    pub(crate) async fn start_runs(
        &self,
        mut writer: Writer,
        thread: Thread,
        cause: Cause<'_>,
        overrides: Overrides,
    ) -> Result<Vec<RunId>> {
        let (question, resumes) = match cause {
            Cause::Question(question) => (Some(question), None),
            Cause::Resumes(run) => (None, Some(run)),
        };
        let agents = writer.agents().await?;
        let usual = agent_for(&agents, &thread.recipient)?;
        if thread.recipient.agent.as_ref() != Some(&usual.id) {
            let sticks = Recipient { agent: Some(usual.id.clone()), ..thread.recipient.clone() };
            writer.change_thread(&thread.id, &ThreadChange::Recipient(sticks)).await?;
        }
        let addressed = match agents.iter().find(|agent| Some(&agent.id) == overrides.agent.as_ref()) {
            Some(agent) => vec![agent],
            None => mentioned(&question.map(Message::text).unwrap_or_default(), &agents),
        };
        if addressed.len() > limits::SIDE_BY_SIDE {
            return Err(Error::invalid(format!(
                "A message can ask at most {} agents side by side.",
                limits::SIDE_BY_SIDE
            )));
        }
        let (mut runners, mut ids) = (Vec::new(), Vec::<RunId>::new());
        for agent in addressed.iter().copied().chain(addressed.is_empty().then_some(&usual)) {
            let threads_model = thread.recipient.model.clone().filter(|_| agent.id == usual.id);
            let (author, model) = author_of(&mut writer, agent, overrides.model.clone().or(threads_model)).await?;
            if question.is_some_and(|question| question.attachments().any(Attachment::is_image)) {
                check_sight(&mut writer, &agent.spec, &model).await?;
            }
            let mut branch = thread.branch;
            if !ids.is_empty() {
                let length = writer.length(branch).await?;
                branch = writer.fork(branch, length).await?;
            }
            let mut run = Run::queued(thread.id.clone(), branch, author, model, self.owner()?);
            (run.resumes, run.budget) = (resumes.clone(), Budget::of(&agent.spec.limits));
            run.overrides = Overrides { agent: (!addressed.is_empty()).then(|| agent.id.clone()), ..overrides.clone() };
            ids.push(run.id.clone());
            run.group = ids[0].clone();
            writer.create_run(&run).await?;
            // The call for a title would pass by its rules.
            if agent.spec.guardrails.iter().any(|rule| rule.stages.contains(&Stage::Input)) {
                self.local().untitled.remove(&thread.id);
            }
            runners.push(Runner::new(Journal::new(self, run), agent.id.clone(), agent.spec.clone()));
        }
        if ids.len() > 1 || thread.comparing.is_some() {
            writer.save_comparing(&thread.id, ids.first().filter(|_| ids.len() > 1)).await?;
        }
        Runner::launch(runners, writer, Vec::new()).await.map(|()| ids)
    }

    /// Of answers that stand side by side, the thread goes on from this one, with its agent. The others are stopped.
    pub async fn pick(&self, id: &RunId) -> Result<()> {
        let mut writer = self.write().await?;
        let run = writer.run(id).await?;
        if open_thread(&mut writer, &run.thread_id).await?.comparing.as_ref() != Some(&run.group)
            || run.consulted_by.is_some()
        {
            return Err(Error::new(ErrorCode::WrongStatus, "That answer does not stand beside others any more."));
        }
        let recipient =
            writer.thread(&run.thread_id).await?.recipient.with_agent(writer.revision(&run.author.revision).await?.0);
        writer.change_thread(&run.thread_id, &ThreadChange::Recipient(recipient)).await?;
        writer.show_branch(run.branch).await?;
        let group = writer.group(&run.group).await?;
        writer.commit().await?;
        self.notify(Notice::Thread(run.thread_id));
        for other in group.iter().filter(|other| other.id != run.id) {
            self.stop(&other.id).await?;
        }
        Ok(())
    }

    /// Stops the run, and those that answer beside it.
    pub async fn stop_group(&self, id: &RunId) -> Result<()> {
        let mut reader = self.store.read().await?;
        let first = reader.run(id).await?.group;
        let group = reader.group(&first).await?;
        drop(reader);
        for run in group {
            self.stop(&run.id).await?;
        }
        Ok(())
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
        Ok(self.start_runs(writer, thread, Cause::Resumes(run.id), run.overrides.in_force()).await?.remove(0))
    }

    /// Stops a run, whichever process has it, and returns it once it has ended.
    pub async fn cancel(&self, id: &RunId) -> Result<Run> {
        let status = self.store.read().await?.run(id).await?.status;
        if !status.is_live() {
            return Err(Error::new(ErrorCode::WrongStatus, format!("The run has already ended as {}.", word(&status))));
        }
        self.stop_and_wait(id).await
    }

    /// Asks a run to stop, without waiting. It does nothing to one that has ended. A consultation
    /// stops with the run that it is part of.
    pub async fn stop(&self, id: &RunId) -> Result<()> {
        let id = &self.store.read().await?.run(id).await?.outermost().clone();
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
}
