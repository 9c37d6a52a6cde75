//! What the journal records of tool calls.

use bobbin_domain::{
    CallState, Delta, EventKind, Message, Proposal, Question, Response, Result, Timestamp, ToolCall, ToolResult,
};
use bobbin_store::Writer;
use tokio::sync::oneshot;

use super::{Journal, results};

impl Journal {
    pub fn tell_call(&mut self, call: &ToolCall) {
        let arguments = call.parsed_arguments().ok();
        let raw_arguments = arguments.is_none().then(|| call.arguments.clone());
        let (call_id, name, arguments) = (call.id.clone(), call.name.clone(), arguments.unwrap_or_default());
        self.tell(EventKind::ToolCall { call_id, name, arguments, raw_arguments });
    }

    pub fn ask_approval(&mut self, call: &mut ToolCall, proposal: Box<Proposal>) {
        call.state = CallState::AwaitingApproval(proposal.clone());
        let (call_id, name) = (call.id.clone(), call.name.clone());
        let arguments = call.parsed_arguments().unwrap_or_default();
        self.tell(EventKind::ApprovalRequired { call_id, name, arguments, proposal });
    }

    pub fn ask_question(&mut self, call: &ToolCall, question: Question, asker: oneshot::Sender<Response>) {
        let question = self.engine.pose(&self.run, call, question, asker);
        self.tell(EventKind::Question(Box::new(question)));
    }

    /// Appends what the calls at these indexes have written, without rewriting their message.
    pub async fn add_output(
        &mut self,
        writer: &mut Writer,
        message: &mut Message,
        written: Vec<(usize, String)>,
    ) -> Result<()> {
        for (index, text) in written {
            let Some(call_id) = message.tool_calls().nth(index).map(|call| call.id.clone()) else { continue };
            let delta = Delta::CallOutput { id: call_id.clone(), text: text.clone() };
            if delta.apply(&mut message.parts).is_some() {
                writer.append_deltas(&message.id, &[delta]).await?;
                self.tell(EventKind::ToolOutputDelta { call_id, text });
            }
        }
        Ok(())
    }

    pub fn end_call(&mut self, call: &mut ToolCall, result: ToolResult) {
        let result = ToolResult { ended_at: Some(Timestamp::now()), ..result };
        let (output, is_error) = (result.output.clone(), result.is_error());
        let changes = result.changes.iter().flat_map(|changes| changes.files.clone()).collect();
        self.tell(EventKind::ToolOutput { call_id: call.id.clone(), output, is_error, changes });
        call.state = CallState::Ended(Box::new(result));
    }

    /// Gives every call that has no result one. Returns whether there was such a call.
    pub fn end_open_calls(&mut self, message: &mut Message) -> bool {
        let open: Vec<_> = message.tool_calls_mut().filter(|call| !call.has_ended()).collect();
        let any = !open.is_empty();
        open.into_iter().for_each(|call| self.end_call(call, call.result().into_owned()));
        any
    }

    /// Saves the message, with its long outputs kept beside it.
    pub async fn save_calls(&self, writer: &mut Writer, message: &mut Message) -> Result<()> {
        for result in message.tool_calls_mut().filter_map(ToolCall::ended_mut).collect::<Vec<_>>() {
            results::trim(writer, &self.run.thread_id, result).await?;
        }
        writer.save_message(message).await
    }
}
