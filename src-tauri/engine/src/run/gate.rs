//! The one gate that every tool call passes: validate, approve, record the dispatch, run, trim, record the result.

use std::sync::Arc;

use bobbin_domain::{CallState, Message, Result, Step, StepKind, StepStatus, Timestamp, ToolCall, UndoState};
use bobbin_store::{Durability, Writer};
use bobbin_tools::{Access, Done, Output, Plan, Scene};

use super::working::{News, Working};
use super::{Ending, Runner};

fn is_undecided(call: &ToolCall) -> bool {
    matches!(call.state, CallState::Requested | CallState::Approved(_))
}

fn nth_call(message: &mut Message, index: usize) -> &mut ToolCall {
    message.tool_calls_mut().nth(index).expect("the index came from this message")
}

impl Runner {
    /// Runs the message's calls side by side, but for those that need the folder in turn. Returns an ending if the
    /// run cannot go on to the model.
    pub(super) async fn pass_gate(&mut self, mut message: Message) -> Result<Option<Ending>> {
        let mut step = self.step_for(&message).await?;
        let mut working = Working::new(&self.stop);
        let mut is_first = true;
        loop {
            if message.tool_calls().any(is_undecided) && !self.stop.is_cancelled() {
                self.admit(&mut message, &mut step, &mut working, std::mem::take(&mut is_first)).await?;
            }
            let mut has_freed_the_folder = false;
            while !has_freed_the_folder {
                let Some(news) = working.news().await else {
                    let is_done = message.tool_calls().all(ToolCall::has_ended);
                    let waiting = (!is_done).then_some(Ending::Waiting);
                    return Ok(if self.stop.is_cancelled() { Some(self.stopped()) } else { waiting });
                };
                has_freed_the_folder = !news.done.is_empty();
                self.record(news, &mut message, &mut step).await?;
            }
        }
    }

    /// After an approval, the step that was waiting goes on.
    async fn step_for(&self, message: &Message) -> Result<Step> {
        let run = &self.journal.run;
        let resumed = message.tool_calls().any(|call| call.state != CallState::Requested);
        let waiting = if resumed { self.engine.store.read().await?.steps(&run.id).await?.pop() } else { None };
        let step = waiting.unwrap_or_else(|| Step::begin(StepKind::ToolCalls, run));
        Ok(Step { message_id: Some(message.id.clone()), ..step })
    }

    /// Ends, puts to the user or starts each call that can be decided now.
    async fn admit(
        &mut self,
        message: &mut Message,
        step: &mut Step,
        working: &mut Working,
        ask_ahead: bool,
    ) -> Result<()> {
        let scene = self.set_scene().await?;
        let Some(plans) = self.stop.run_until_cancelled(self.plan(message, &scene, ask_ahead)).await else {
            return Ok(());
        };
        if plans.is_empty() {
            return Ok(());
        }
        let mut writer = self.engine.store.write(Durability::Disk).await?;
        if self.journal.is_asked_to_stop(&mut writer).await? {
            self.stop.cancel();
            return Ok(());
        }
        let mut started = Vec::new();
        for (index, plan) in plans {
            let call = nth_call(message, index);
            match plan {
                Err(problem) => self.end_call(&mut writer, call, Output::failure(problem), 0).await?,
                Ok(Plan::Ask(proposal)) => self.journal.ask_approval(call, proposal),
                Ok(Plan::Run(work)) => {
                    call.state = CallState::Dispatched { at: Timestamp::now(), output: String::new() };
                    started.push((index, self.toolbox.access(call), work));
                }
            }
        }
        self.save(writer, message, step).await?;
        started.into_iter().for_each(|(index, access, work)| working.start(index, access, work));
        Ok(())
    }

    /// What the user allows is read afresh, so that taking a grant or a tool away stops the very next call.
    async fn set_scene(&mut self) -> Result<Arc<Scene>> {
        let (mut reader, run) = (self.engine.store.read().await?, &self.journal.run);
        let (thread, latest) = (reader.thread(&run.thread_id).await?, reader.agent(&self.agent).await?);
        drop(reader);
        if let Some(latest) = &latest {
            self.toolbox.always_asks = !latest.is_trusted;
        }
        if let Some(latest) = latest.filter(|latest| latest.spec.tools != self.spec.tools) {
            self.spec.tools = latest.spec.tools;
            self.gather_tools().await?;
        }
        self.folder.clone_from(&thread.folder);
        let (search, recall) = (self.toolbox.search.clone(), self.library.recall.clone());
        let scene = Scene { search, recall, ..self.engine.scene(&self.journal.run.id, thread) };
        if self.toolbox.uses_folder() {
            self.engine.lay_out(std::mem::take(&mut self.library.to_lay_out), scene.private()).await?;
        }
        Ok(Arc::new(scene))
    }

    /// A call that has to wait for an earlier one is left out, unless it can be put to the user along with that.
    async fn plan(&self, message: &Message, scene: &Arc<Scene>, ask_ahead: bool) -> Vec<(usize, Result<Plan, String>)> {
        let (mut plans, mut before) = (Vec::new(), Vec::<(Access, bool)>::new());
        for (index, call) in message.tool_calls().enumerate().filter(|(_, call)| !call.has_ended()) {
            let access = self.toolbox.access(call);
            let has_to_wait = before.iter().any(|&(earlier, is_held)| access.waits_for(earlier, is_held));
            let is_due = is_undecided(call) && (!has_to_wait || ask_ahead && call.state == CallState::Requested);
            let plan = if is_due { Some(self.toolbox.plan(call, scene).await) } else { None };
            let plan = plan.filter(|plan| !has_to_wait || matches!(plan, Ok(Plan::Ask(_))));
            if !matches!(plan, Some(Err(_))) {
                let is_held = plan.as_ref().map_or(!matches!(call.state, CallState::Dispatched { .. }), |plan| {
                    !matches!(plan, Ok(Plan::Run(_)))
                });
                before.push((access, is_held));
            }
            plans.extend(plan.map(|plan| (index, plan)));
        }
        plans
    }

    async fn record(&mut self, news: News, message: &mut Message, step: &mut Step) -> Result<()> {
        let mut writer = self.engine.store.write(Durability::Process).await?;
        self.journal.add_output(&mut writer, message, news.written).await?;
        for (index, question, asker) in news.questions {
            self.journal.ask_question(nth_call(message, index), question, asker);
        }
        if news.done.is_empty() {
            return self.journal.commit(writer).await;
        }
        for (index, done, took) in news.done {
            let call = nth_call(message, index);
            match done {
                Done::Ask(proposal) => self.journal.ask_approval(call, proposal),
                Done::Output(output) => self.end_call(&mut writer, call, *output, took.as_millis() as u64).await?,
            }
        }
        self.save(writer, message, step).await
    }

    async fn end_call(&mut self, writer: &mut Writer, call: &mut ToolCall, output: Output, took_ms: u64) -> Result<()> {
        if !output.changes.is_empty() {
            writer.save_undo(&self.journal.run.id, UndoState::Possible).await?;
        }
        let result = super::results::keep(writer, &self.journal.run.thread_id, &self.folder, output, took_ms).await?;
        self.journal.end_call(call, result);
        Ok(())
    }

    async fn save(&mut self, mut writer: Writer, message: &mut Message, step: &mut Step) -> Result<()> {
        if message.tool_calls().all(ToolCall::has_ended) {
            step.end(StepStatus::Completed);
        }
        self.journal.save_calls(&mut writer, message).await?;
        writer.save_step(&self.journal.run.id, step).await?;
        self.journal.commit(writer).await
    }
}
