use bobbin_domain::{CallState, Error, ErrorCode, Outcome, Result, RunId, RunStatus, ToolResult, word};
use serde::Deserialize;
use ts_rs::TS;

use crate::Engine;
use crate::run::{Journal, Runner};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Decision {
    Approve,
    /// The reason goes to the model.
    Decline {
        reason: String,
    },
}

impl Engine {
    /// Answers one waiting call, or all of them. Whoever answers the last one gets the run, and `true`.
    pub async fn decide(&self, id: &RunId, call_id: Option<&str>, decision: &Decision) -> Result<bool> {
        let mut writer = self.write().await?;
        let run = writer.run(id).await?;
        let last = writer.last_message(&run.thread_id).await?;
        let Some(mut message) = last.filter(|_| run.status == RunStatus::RequiresAction) else {
            let advice = format!("The run is {}, and is not waiting for an approval.", word(&run.status));
            return Err(Error::new(ErrorCode::WrongStatus, advice));
        };
        let mut journal = Journal::new(self, run);
        let (mut answered, mut waiting) = (0, 0);
        for call in message.tool_calls_mut().filter(|call| call.state == CallState::AwaitingApproval) {
            if call_id.is_some_and(|id| id != call.id) {
                waiting += 1;
                continue;
            }
            answered += 1;
            match decision {
                Decision::Approve => call.state = CallState::Approved,
                Decision::Decline { reason } => {
                    let output = format!("The user declined this call. {}", reason.trim());
                    journal.end_call(call, ToolResult::new(Outcome::Declined, output.trim_end()));
                }
            }
        }
        if answered == 0 {
            let advice = format!("The run has no waiting call with the id {}.", call_id.unwrap_or_default());
            return Err(Error::new(ErrorCode::NotFound, advice));
        }
        writer.save_message(&message).await?;
        if waiting > 0 {
            // A declined call has an output, and a run's events start and end with its status.
            if let Decision::Decline { .. } = decision {
                journal.tell_status_first();
            }
            journal.tell_status();
            return journal.commit_status(writer).await.map(|()| false);
        }
        journal.run.advance(RunStatus::Queued)?;
        journal.run.owner = Some(self.owner()?);
        let spec = writer.revision(&journal.run.author.revision).await?;
        Runner::launch(journal, writer, spec, Some(message)).await.map(|_| true)
    }
}
