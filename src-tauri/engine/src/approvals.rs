//! The user's answers to waiting calls, and what they have allowed for a whole thread.

use bobbin_domain::{CallState, Error, ErrorCode, Grant, Outcome, Proposal, Result, RunId, RunStatus, ThreadId};
use bobbin_domain::{Message, Run, ToolCall, ToolResult, word};
use bobbin_store::{Reader, Writer};
use serde::Deserialize;
use ts_rs::TS;

use crate::run::{Journal, Runner};
use crate::{Engine, Notice};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Decision {
    Approve,
    /// Approves, and takes the proposal's offer at this index.
    ApproveInThread {
        offer: usize,
    },
    /// The reason goes to the model.
    Decline {
        reason: String,
    },
}

pub struct WaitingCall {
    pub agent: String,
    pub call_id: String,
    pub proposal: Proposal,
}

/// If the outermost run waits: that, and then its waiting consultations, each with the message of its calls.
async fn waiting_in(reader: &mut Reader, id: &RunId) -> Result<Vec<(Run, Message)>> {
    let id = reader.run(id).await?.outermost().clone();
    let (outermost, mut waiting) = (reader.run(&id).await?, Vec::new());
    if outermost.status == RunStatus::RequiresAction {
        for run in [outermost].into_iter().chain(reader.consultations(&id).await?).filter(|run| run.status.is_live()) {
            waiting.extend(reader.last_message(run.branch).await?.map(|message| (run, message)));
        }
    }
    Ok(waiting)
}

fn add_grant(grants: &mut Vec<Grant>, grant: Grant) {
    grants.retain(|other| other.key() != grant.key());
    grants.push(grant);
}

/// Approving a server's tool accepts its definition as it is now.
async fn approve(writer: &mut Writer, call: &mut ToolCall, proposal: Proposal) -> Result<()> {
    for mut server in writer.servers().await? {
        if let Some(accepted) = server.accepted.get_mut(&call.name).filter(|accepted| **accepted != proposal.seal) {
            accepted.clone_from(&proposal.seal);
            writer.save_server_tools(&server).await?;
        }
    }
    call.state = CallState::Approved(Box::new(proposal));
    Ok(())
}

impl Engine {
    /// The calls that wait for the user, in the run and in its consultations.
    pub async fn waiting_calls(&self, id: &RunId) -> Result<Vec<WaitingCall>> {
        let waiting = waiting_in(&mut self.store.read().await?, id).await?;
        let calls = waiting.iter().flat_map(|(run, message)| message.tool_calls().map(move |call| (run, call)));
        let shown = |(run, call): (&Run, &ToolCall)| {
            Some(WaitingCall {
                agent: run.author.agent.clone(),
                call_id: call.id.clone(),
                proposal: call.awaited()?.clone(),
            })
        };
        Ok(calls.filter_map(shown).collect())
    }

    /// Answers the waiting call with that id or that proposal, or else all. Whoever answers the last one gets the run.
    /// Returns the outermost run, whose events follow.
    pub async fn decide(&self, id: &RunId, call_id: Option<&str>, decision: &Decision) -> Result<RunId> {
        let mut writer = self.write().await?;
        let mut waiting = waiting_in(&mut writer, id).await?;
        let Some(outermost) = waiting.first().map(|(run, _)| run.clone()) else {
            let advice =
                format!("The run is {}, and is not waiting for an approval.", word(&writer.run(id).await?.status));
            return Err(Error::new(ErrorCode::WrongStatus, advice));
        };
        let is_meant = |call: &ToolCall| {
            call.awaited().is_some_and(|proposal| call_id.is_none_or(|id| id == call.id || id == proposal.id.as_str()))
        };
        let meant: Vec<_> =
            waiting.iter().flat_map(|(_, message)| message.tool_calls()).filter(|call| is_meant(call)).collect();
        match (meant.len(), call_id) {
            (0, id) => {
                let advice = format!(
                    "The run has no waiting call with the id {}. It may have been answered, or changed.",
                    id.unwrap_or_default()
                );
                return Err(Error::new(ErrorCode::NotFound, advice));
            }
            (2.., Some(id)) => {
                return Err(Error::invalid(format!("Several agents have a call {id}. Name its proposal instead.")));
            }
            _ => {}
        }
        let mut grants = writer.thread(&outermost.thread_id).await?.grants;
        if let Decision::ApproveInThread { offer } = decision {
            for call in meant {
                let advice =
                    format!("The call {} cannot be allowed for the whole thread. Answer it by itself first.", call.id);
                let offer = call
                    .awaited()
                    .and_then(|proposal| proposal.offers.get(*offer))
                    .ok_or_else(|| Error::invalid(advice))?;
                offer.grants.iter().for_each(|grant| add_grant(&mut grants, grant.clone()));
            }
            writer.save_grants(&outermost.thread_id, &grants).await?;
        }
        let mut journals = Vec::new();
        for (run, message) in &mut waiting {
            let mut journal = Journal::new(self, run.clone());
            for call in message.tool_calls_mut() {
                let Some(proposal) = call.awaited().cloned() else { continue };
                match (decision, is_meant(call)) {
                    (Decision::Decline { reason }, true) => {
                        let output = format!("The user declined this call. {}", reason.trim());
                        journal.end_call(call, ToolResult::new(Outcome::Declined, output.trim_end()));
                    }
                    (_, true) => approve(&mut writer, call, proposal).await?,
                    // The grant, and not this approval, lets it through, so revoking that still stops it.
                    _ if proposal.is_covered_by(&grants) => call.state = CallState::Requested,
                    _ => {}
                }
            }
            journal.save_calls(&mut writer, message).await?;
            if run.consulted_by.is_some() {
                journal.save_status(&mut writer).await?;
            }
            journals.push(journal);
        }
        let mut journal = journals.remove(0);
        if waiting.iter().flat_map(|(_, message)| message.tool_calls()).any(|call| call.awaited().is_some()) {
            // A declined call has an output, and a run's events start and end with its status.
            if let Decision::Decline { .. } = decision {
                journal.tell_status_first();
            }
            journal.tell_status();
            journal.save_status(&mut writer).await?;
            writer.commit().await?;
            journals.iter_mut().for_each(Journal::show);
            journal.show_status();
            return Ok(outermost.id);
        }
        journal.run.advance(RunStatus::Queued)?;
        journal.run.owner = Some(self.owner()?);
        let (agent, spec) = writer.revision(&outermost.author.revision).await?;
        let mut runner = Runner::new(journal, agent, spec);
        runner.calls = Some(waiting.swap_remove(0).1);
        Runner::launch(vec![runner], writer, journals).await.map(|()| outermost.id)
    }

    pub async fn grant(&self, thread: &ThreadId, grant: Grant) -> Result<()> {
        self.change_grants(thread, |grants| {
            add_grant(grants, grant);
            Ok(())
        })
        .await
    }

    /// It holds from the next call on, also in a live run.
    pub async fn revoke(&self, thread: &ThreadId, key: &str) -> Result<()> {
        self.change_grants(thread, |grants| match grants.iter().position(|grant| grant.key() == key) {
            Some(index) => Ok(_ = grants.remove(index)),
            None => Err(Error::new(ErrorCode::NotFound, format!("This thread has no grant {key}."))),
        })
        .await
    }

    async fn change_grants(&self, thread: &ThreadId, change: impl FnOnce(&mut Vec<Grant>) -> Result<()>) -> Result<()> {
        let mut writer = self.write().await?;
        let mut grants = writer.thread(thread).await?.grants;
        change(&mut grants)?;
        writer.save_grants(thread, &grants).await?;
        writer.commit().await?;
        self.notify(Notice::Thread(thread.clone()));
        Ok(())
    }
}
