//! The one gate that every tool call passes: validate, approve, record the dispatch, run, trim, record the result.

use std::sync::Arc;

use bobbin_domain::{
    AgentSpec, CallState, Message, Result, RunStatus, Stage, Step, StepKind, StepStatus, Timestamp, ToolCall, UndoState,
};
use bobbin_store::{Durability, Writer};
use bobbin_tools::{Access, Done, Output, Plan, Scene};

use super::partners::Partner;
use super::working::{Finished, News, Working};
use super::{Ending, Runner};

enum Move {
    Tool(Result<Plan, String>),
    Delegate(Box<Partner>),
}

fn is_undecided(call: &ToolCall) -> bool {
    matches!(call.state, CallState::Requested | CallState::Approved(_))
}

pub fn nth_call(message: &mut Message, index: usize) -> &mut ToolCall {
    message.tool_calls_mut().nth(index).expect("the index came from this message")
}

impl Runner {
    /// Runs the message's calls side by side, but for those that need the folder in turn. Returns an ending if the
    /// run cannot go on to the model.
    pub(super) async fn pass_gate(&mut self, message: &mut Message) -> Result<Option<Ending>> {
        let mut step = self.step_for(message).await?;
        let mut working = Working::new(&self.stop);
        let mut is_first = true;
        self.rejoin_consultations(message, &mut working).await?;
        loop {
            if message.tool_calls().any(is_undecided) && !self.stop.is_cancelled() {
                self.admit(message, &mut step, &mut working, std::mem::take(&mut is_first)).await?;
            }
            let mut has_freed_the_folder = false;
            while !has_freed_the_folder {
                let Some(news) = working.news().await else {
                    let is_done = message.tool_calls().all(ToolCall::has_ended);
                    let waiting = (!is_done).then_some(Ending::Waiting);
                    return Ok(if self.stop.is_cancelled() { Some(self.stopped()) } else { waiting });
                };
                has_freed_the_folder = !news.done.is_empty();
                self.record(news, message, &mut step).await?;
            }
        }
    }

    /// After an approval, the step that was waiting goes on.
    async fn step_for(&self, message: &Message) -> Result<Step> {
        let run = &self.journal.run;
        let resumed = message.tool_calls().any(|call| call.state != CallState::Requested);
        let waiting = if resumed { self.engine.store.read().await?.steps(&run.id).await? } else { Vec::new() };
        let waiting = waiting.into_iter().rfind(|step| step.kind == StepKind::ToolCalls);
        let step = waiting.unwrap_or_else(|| Step::begin(StepKind::ToolCalls, run));
        Ok(Step { message_id: Some(message.id.clone()), ..step })
    }

    async fn rejoin_consultations(&self, message: &Message, working: &mut Working) -> Result<()> {
        for (index, call) in message.tool_calls().enumerate() {
            if let CallState::Consulting { run } = &call.state {
                let mut writer = self.engine.write().await?;
                let inner = self.rejoin(&mut writer, run).await?;
                writer.commit().await.map(|()| working.consult(index, inner))?;
            }
        }
        Ok(())
    }

    /// Before a call is planned, so that the user is asked about it as it will run.
    async fn guard_calls(&mut self, message: &mut Message, step: &mut Step) -> Result<()> {
        for index in 0..message.tool_calls().count() {
            let (call, mut marks) = (nth_call(message, index), Vec::new());
            if call.state != CallState::Requested {
                continue;
            }
            let checked = self.check_call(call, &mut marks).await;
            if checked.is_ok() && marks.is_empty() {
                continue;
            }
            message.native = None;
            marks.into_iter().for_each(|mark| self.add_mark(message, mark));
            let mut writer = self.engine.store.write_lazily(Durability::Process).await?;
            if let Err(refusal) = checked {
                self.end_call(&mut writer, nth_call(message, index), Output::failure(refusal), 0).await?;
            }
            self.save(writer, message, step).await?;
        }
        Ok(())
    }

    /// Ends, puts to the user or starts each call that can be decided now.
    async fn admit(
        &mut self,
        message: &mut Message,
        step: &mut Step,
        working: &mut Working,
        ask_ahead: bool,
    ) -> Result<()> {
        if self.sieve.checks(Stage::Tools) {
            self.guard_calls(message, step).await?;
        }
        let scene = self.set_scene().await?;
        let Some(plans) = self.stop.run_until_cancelled(self.plan(message, &scene, ask_ahead)).await else {
            return Ok(());
        };
        if plans.is_empty() {
            return Ok(());
        }
        let mut writer = self.engine.store.write_lazily(Durability::Disk).await?;
        if self.journal.is_asked_to_stop(&mut writer).await? {
            self.stop.cancel();
            return Ok(());
        }
        let (mut started, mut consulted) = (Vec::new(), Vec::new());
        for (index, plan) in plans {
            let call = nth_call(message, index);
            match plan {
                Move::Delegate(partner) => consulted
                    .extend(self.delegate(&mut writer, message, index, *partner).await?.map(|inner| (index, inner))),
                Move::Tool(Err(problem)) => self.end_call(&mut writer, call, Output::failure(problem), 0).await?,
                Move::Tool(Ok(Plan::Ask(proposal))) => self.journal.ask_approval(call, proposal),
                Move::Tool(Ok(Plan::Run(work))) => {
                    call.state = CallState::Dispatched { at: Timestamp::now(), output: String::new() };
                    started.push((index, self.toolbox.access(call), work));
                }
            }
        }
        self.save(writer, message, step).await?;
        started.into_iter().for_each(|(index, access, work)| working.start(index, access, work));
        consulted.into_iter().for_each(|(index, inner)| working.consult(index, inner));
        Ok(())
    }

    /// What the user allows is read afresh, so that taking a grant or a tool away stops the very next call.
    async fn set_scene(&mut self) -> Result<Arc<Scene>> {
        let (mut reader, run) = (self.engine.store.read().await?, &self.journal.run);
        let (thread, latest) = (reader.thread(&run.thread_id).await?, reader.agent(&self.agent).await?);
        let mut callers = Vec::new();
        for caller in &self.lineage.callers {
            callers.push(reader.agent(caller).await?);
        }
        drop(reader);
        // Removing an agent must not be a way of trusting it.
        self.toolbox.always_asks =
            callers.iter().chain([&latest]).any(|agent| agent.as_ref().is_none_or(|agent| !agent.is_trusted));
        self.toolbox.callers =
            callers.into_iter().map(|caller| caller.map(|caller| caller.spec).unwrap_or_default()).collect();
        let reach = |spec: &AgentSpec| (spec.tools.clone(), spec.handoffs.clone(), spec.consults.clone());
        if let Some(latest) = latest.map(|latest| reach(&latest.spec)).filter(|latest| *latest != reach(&self.spec)) {
            (self.spec.tools, self.spec.handoffs, self.spec.consults) = latest;
            self.gather_tools().await?;
        }
        self.folder.clone_from(&thread.folder);
        let (search, recall) = (self.toolbox.search.clone(), self.library.recall.clone());
        let scene = Scene { search, recall, ..self.engine.scene(self.journal.run.outermost(), thread) };
        if self.toolbox.uses_folder() {
            self.engine.lay_out(std::mem::take(&mut self.library.to_lay_out), scene.private()).await?;
        }
        Ok(Arc::new(scene))
    }

    /// A call that has to wait for an earlier one is left out, unless it can be put to the user along with that.
    async fn plan(&self, message: &Message, scene: &Arc<Scene>, ask_ahead: bool) -> Vec<(usize, Move)> {
        let (mut plans, mut before) = (Vec::new(), Vec::<(Access, bool)>::new());
        for (index, call) in message.tool_calls().enumerate().filter(|(_, call)| !call.has_ended()) {
            if let Some(partner) = self.toolbox.partner(call).filter(|_| is_undecided(call)) {
                // Or an imported agent could act through one that is trusted.
                let refusal = "The user has to trust this imported agent before it can hand over.";
                let is_refused = partner.takes_over && self.toolbox.always_asks;
                plans.push((
                    index,
                    if is_refused { Move::Tool(Err(refusal.into())) } else { Move::Delegate(partner.into()) },
                ));
                continue;
            }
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
            plans.extend(plan.map(|plan| (index, Move::Tool(plan))));
        }
        plans
    }

    async fn record(&mut self, mut news: News, message: &mut Message, step: &mut Step) -> Result<()> {
        let (is_guarded, has_endings, mut ended) = (self.sieve.checks(Stage::Tools), !news.done.is_empty(), Vec::new());
        // Before the write lock is taken: a check may ask a model.
        for (index, finished, took) in news.done {
            let (mut done, consulted) = match finished {
                Finished::Tool(done) => (done, None),
                Finished::Consultation(inner, spent) => {
                    self.journal.add_spend(&spent);
                    if inner.status == RunStatus::RequiresAction {
                        continue;
                    }
                    (self.answer_of(&inner).await?.into(), Some(inner.id))
                }
            };
            let mut marks = Vec::new();
            if let (Done::Output(output), true) = (&mut done, is_guarded)
                && !self.check_result(&mut output.text, &mut marks).await
            {
                (output.is_error, output.images, output.sources) = (true, Vec::new(), Vec::new());
            }
            ended.push((index, done, took.as_millis() as u64, consulted, marks));
        }
        news.written.retain(|_| !is_guarded);
        let mut writer = self.engine.store.write_lazily(Durability::Process).await?;
        self.journal.add_output(&mut writer, message, news.written).await?;
        for (index, question, asker) in news.questions {
            self.journal.ask_question(nth_call(message, index), question, asker);
        }
        if !has_endings {
            return self.journal.commit(writer).await;
        }
        self.engine.drop_lapsed_questions();
        for (index, done, took_ms, consulted, marks) in ended {
            marks.into_iter().for_each(|mark| self.add_mark(message, mark));
            let call = nth_call(message, index);
            match done {
                Done::Ask(proposal) => self.journal.ask_approval(call, proposal),
                Done::Output(output) => self.end_call(&mut writer, call, *output, took_ms).await?,
            }
            if let Some(result) = call.ended_mut() {
                result.consulted = consulted;
            }
        }
        self.save(writer, message, step).await
    }

    async fn end_call(&mut self, writer: &mut Writer, call: &mut ToolCall, output: Output, took_ms: u64) -> Result<()> {
        if !output.changes.is_empty() {
            writer.save_undo(self.journal.run.outermost(), UndoState::Possible).await?;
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
