//! The one gate that every tool call passes: validate, approve, record, time out, record the result.

use std::time::{Duration, Instant};

use bobbin_domain::{Approval, CallState, EventKind, Message, Outcome, Result, Step, StepKind, StepStatus};
use bobbin_domain::{Timestamp, ToolCall, ToolResult};
use bobbin_store::Durability;
use bobbin_tools::Work;
use tokio::task::JoinSet;

use super::{Ending, Runner};

const TOOL_TIMEOUT: Duration = Duration::from_secs(120);

async fn finish(work: Work) -> ToolResult {
    use futures_util::FutureExt;
    let started = Instant::now();
    let guarded = std::panic::AssertUnwindSafe(work).catch_unwind();
    let (outcome, output) = match tokio::time::timeout(TOOL_TIMEOUT, guarded).await {
        Ok(Ok(Ok(output))) => (Outcome::Succeeded, output),
        Ok(Ok(Err(problem))) => (Outcome::Failed, problem),
        Ok(Err(_)) => (Outcome::Failed, "The tool crashed.".into()),
        Err(_) => (Outcome::Failed, format!("The tool was stopped after {} seconds.", TOOL_TIMEOUT.as_secs())),
    };
    ToolResult { outcome, output, duration_ms: started.elapsed().as_millis() as u64 }
}

impl Runner {
    /// Runs the message's calls side by side. Returns an ending if the run cannot go on to the model.
    pub(super) async fn pass_gate(&mut self, mut message: Message) -> Result<Option<Ending>> {
        let run = self.journal.run.id.clone();
        let mut writer = self.engine.store.write(Durability::Disk).await?;
        if self.stop.is_cancelled() || self.journal.is_asked_to_stop(&mut writer).await? {
            return Ok(Some(self.stopped()));
        }
        // After an approval, the step that was waiting goes on.
        let resumed = message.tool_calls().any(|call| call.state != CallState::Requested);
        let waiting_step = if resumed { writer.steps(&run).await?.pop() } else { None };
        let mut step = waiting_step.unwrap_or_else(|| Step::begin(StepKind::ToolCalls, &self.journal.run));
        step.message_id = Some(message.id.clone());
        let admitted =
            message.tool_calls_mut().enumerate().filter_map(|(index, call)| Some((index, self.admit(call)?)));
        let admitted: Vec<(usize, Work)> = admitted.collect();
        let is_done = |message: &Message| message.tool_calls().all(ToolCall::has_ended);
        if is_done(&message) {
            step.end(StepStatus::Completed);
        }
        writer.save_message(&message).await?;
        writer.save_step(&run, &step).await?;
        self.journal.commit(writer).await?;

        let mut working: JoinSet<_> =
            admitted.into_iter().map(|(index, work)| async move { (index, finish(work).await) }).collect();
        while !working.is_empty() {
            let Some(first) = self.stop.run_until_cancelled(working.join_next()).await else {
                return Ok(Some(self.stopped()));
            };
            for (index, result) in first.into_iter().chain(std::iter::from_fn(|| working.try_join_next())).flatten() {
                if let Some(call) = message.tool_calls_mut().nth(index) {
                    self.journal.end_call(call, result);
                }
            }
            let mut writer = self.engine.store.write(Durability::Process).await?;
            writer.save_message(&message).await?;
            if is_done(&message) {
                step.end(StepStatus::Completed);
                writer.save_step(&run, &step).await?;
            }
            self.journal.commit(writer).await?;
        }
        Ok((!is_done(&message)).then_some(Ending::Waiting))
    }

    /// Decides what becomes of a call, and returns its work if it is to run now.
    fn admit(&mut self, call: &mut ToolCall) -> Option<Work> {
        if !matches!(call.state, CallState::Requested | CallState::Approved) {
            return None;
        }
        let prepared = match self.spec.grant(&call.name).zip(bobbin_tools::find(&call.name)) {
            Some((grant, tool)) => tool.prepare(call).map(|work| (work, grant.approval)),
            None => {
                let names: Vec<_> = self.spec.tools.iter().map(|grant| grant.tool.as_str()).collect();
                let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
                Err(format!("There is no tool named {}. Your tools: {names}.", call.name))
            }
        };
        match prepared {
            Err(problem) => self.journal.end_call(call, ToolResult::new(Outcome::Failed, problem)),
            Ok((_, Approval::Ask)) if call.state != CallState::Approved => {
                call.state = CallState::AwaitingApproval;
                let (call_id, name) = (call.id.clone(), call.name.clone());
                let arguments = call.parsed_arguments().unwrap_or_default();
                self.journal.tell(EventKind::ApprovalRequired { call_id, name, arguments });
            }
            Ok((work, _)) => {
                call.state = CallState::Dispatched { at: Timestamp::now() };
                return Some(work);
            }
        }
        None
    }
}
