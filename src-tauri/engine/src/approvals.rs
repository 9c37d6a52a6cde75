//! The user's answers to waiting calls, and what they have allowed for a whole thread.

use bobbin_domain::{CallState, Error, ErrorCode, Grant, Outcome, Proposal, Result, RunId, RunStatus, ThreadId};
use bobbin_domain::{ToolCall, ToolResult, word};
use bobbin_store::Writer;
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
    /// Answers the waiting call with that id or that proposal, or else all. Whoever answers the last one gets the run,
    /// and `true`.
    pub async fn decide(&self, id: &RunId, call_id: Option<&str>, decision: &Decision) -> Result<bool> {
        let mut writer = self.write().await?;
        let run = writer.run(id).await?;
        let last = writer.last_message(run.branch).await?;
        let Some(mut message) = last.filter(|_| run.status == RunStatus::RequiresAction) else {
            let advice = format!("The run is {}, and is not waiting for an approval.", word(&run.status));
            return Err(Error::new(ErrorCode::WrongStatus, advice));
        };
        let is_meant = |call: &ToolCall| {
            call.awaited().is_some_and(|proposal| call_id.is_none_or(|id| id == call.id || id == proposal.id.as_str()))
        };
        if !message.tool_calls().any(is_meant) {
            let advice = format!(
                "The run has no waiting call with the id {}. It may have been answered, or changed.",
                call_id.unwrap_or_default()
            );
            return Err(Error::new(ErrorCode::NotFound, advice));
        }
        let mut grants = writer.thread(&run.thread_id).await?.grants;
        if let Decision::ApproveInThread { offer } = decision {
            for (call, proposal) in message
                .tool_calls()
                .filter(|call| is_meant(call))
                .flat_map(|call| call.awaited().map(|proposal| (call, proposal)))
            {
                let advice =
                    format!("The call {} cannot be allowed for the whole thread. Answer it by itself first.", call.id);
                let offer = proposal.offers.get(*offer).ok_or_else(|| Error::invalid(advice))?;
                offer.grants.iter().for_each(|grant| add_grant(&mut grants, grant.clone()));
            }
            writer.save_grants(&run.thread_id, &grants).await?;
        }
        let mut journal = Journal::new(self, run);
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
        journal.save_calls(&mut writer, &mut message).await?;
        if message.tool_calls().any(|call| call.awaited().is_some()) {
            // A declined call has an output, and a run's events start and end with its status.
            if let Decision::Decline { .. } = decision {
                journal.tell_status_first();
            }
            journal.tell_status();
            return journal.commit_status(writer).await.map(|()| false);
        }
        journal.run.advance(RunStatus::Queued)?;
        journal.run.owner = Some(self.owner()?);
        let (agent, spec) = writer.revision(&journal.run.author.revision).await?;
        Runner::launch(journal, writer, agent, spec, Some(message)).await.map(|_| true)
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
