//! What a working tool asks the user. Unlike an approval, a question lasts only as long as its call.

use bobbin_domain::ToolCall;
use bobbin_domain::{Error, ErrorCode, FormField, OpenQuestion, Question, QuestionId, Response, Result, Run, ThreadId};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::{Engine, Notice};

pub(crate) struct Pending {
    thread: ThreadId,
    shown: OpenQuestion,
    schema: Option<Value>,
    asker: oneshot::Sender<Response>,
}

impl Engine {
    pub(crate) fn pose(
        &self,
        run: &Run,
        call: &ToolCall,
        question: Question,
        asker: oneshot::Sender<Response>,
    ) -> OpenQuestion {
        let (message, schema, url) = match question {
            Question::Form { message, schema } => (message, Some(schema), None),
            Question::Link { message, url } => (message, None, Some(url)),
        };
        let fields = schema.as_ref().map(FormField::all_of).unwrap_or_default();
        let (call_id, name) = (call.id.clone(), call.name.clone());
        let shown = OpenQuestion { question_id: QuestionId::generate(), call_id, name, message, fields, url };
        let pending = &mut self.local().questions;
        pending.retain(|pending| !pending.asker.is_closed());
        pending.push(Pending { thread: run.thread_id.clone(), shown: shown.clone(), schema, asker });
        shown
    }

    pub(crate) fn open_questions(&self, thread: &ThreadId) -> Vec<OpenQuestion> {
        let is_open = |pending: &&Pending| pending.thread == *thread && !pending.asker.is_closed();
        self.local().questions.iter().filter(is_open).map(|pending| pending.shown.clone()).collect()
    }

    /// Values that do not fit the form are refused, and the question stays open.
    pub fn respond(&self, id: &QuestionId, mut response: Response) -> Result<()> {
        let mut local = self.local();
        let found =
            local.questions.iter().position(|pending| pending.shown.question_id == *id && !pending.asker.is_closed());
        let index =
            found.ok_or_else(|| Error::new(ErrorCode::NotFound, "The tool is no longer waiting for this answer."))?;
        if let (Response::Accept { values }, Pending { schema: Some(schema), shown, .. }) =
            (&mut response, &local.questions[index])
        {
            *values = FormField::read(&shown.fields, std::mem::take(values))?;
            bobbin_tools::check_form(schema, values).map_err(Error::invalid)?;
        }
        let Pending { thread, asker, .. } = local.questions.remove(index);
        drop(local);
        let _its_call_may_just_have_ended = asker.send(response);
        self.notify(Notice::Thread(thread));
        Ok(())
    }
}
