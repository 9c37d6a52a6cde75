//! What a working tool asks the user. Unlike an approval, a question lasts only as long as its call.

use bobbin_domain::{Error, ErrorCode, FormField, OpenQuestion, Question, QuestionId, Response, Result, Run, ThreadId};
use bobbin_domain::{RunStatus, Thread, ToolCall};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::shown_call::title_of;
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
        let (call_id, name, title) = (call.id.clone(), call.name.clone(), title_of(call));
        let shown = OpenQuestion { question_id: QuestionId::generate(), call_id, name, title, message, fields, url };

        self.local().questions.push(Pending { thread: run.thread_id.clone(), shown: shown.clone(), schema, asker });
        self.notify(Notice::Thread(run.thread_id.clone()));
        shown
    }

    /// For when calls have ended.
    pub(crate) fn drop_lapsed_questions(&self) {
        let lapsed: Vec<_> = self.local().questions.extract_if(.., |pending| pending.asker.is_closed()).collect();
        lapsed.into_iter().for_each(|pending| self.notify(Notice::Thread(pending.thread)));
    }

    /// In a list, a thread with an open question waits for the user as one with an approval does.
    pub fn as_listed(&self, thread: Thread) -> Thread {
        let is_asking = thread.live.is_some() && !self.open_questions(&thread.id).is_empty();
        Thread { live: if is_asking { Some(RunStatus::RequiresAction) } else { thread.live }, ..thread }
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
