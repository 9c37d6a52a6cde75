//! The run loop: call the model, run the tools it asks for, and go round again.

mod answer;
mod attempt;
mod calls;
mod context;
mod gate;
mod guard;
mod journal;
mod judge;
mod library;
mod lineage;
mod partners;
mod recording;
mod results;
mod toolbox;
mod working;

use std::panic::AssertUnwindSafe;

use bobbin_domain::{
    AgentId, AgentSpec, Error, ErrorCode, EventKind, IncompleteReason, Mark, Message, Result, Run, RunStatus, Sieve,
    Spend, Stage,
};
use bobbin_store::{Durability, Writer};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, try_join};
use tokio_util::sync::CancellationToken;

pub use self::journal::{Ending, Journal};
use self::library::Library;
use self::lineage::Lineage;
use self::toolbox::Toolbox;
pub use self::working::finish;
use crate::Engine;
use crate::engine::ActiveRun;
use crate::model::Model;

/// How one answer of the model leaves the run.
enum Turn {
    CallTools(Box<Message>),
    /// The service broke off its own work, and goes on when it is sent its answer back.
    Paused,
    End(Ending),
}

pub struct Runner {
    engine: Engine,
    journal: Journal,
    agent: AgentId,
    spec: AgentSpec,
    lineage: Lineage,
    toolbox: Toolbox,
    library: Library,
    sieve: Sieve,
    /// As the input rules left them.
    extra_instructions: String,
    /// The rules that acted on text which is no message. The next answer carries them.
    marks_aside: Vec<Mark>,
    /// The message whose tool calls are to be seen to next.
    pub calls: Option<Message>,
    /// An answer that missed its schema, and the word that the model is sent on it.
    correction: Option<[Message; 2]>,
    /// The folder that the user had picked when the last call was admitted.
    folder: Option<String>,
    stop: CancellationToken,
}

impl Drop for Runner {
    fn drop(&mut self) {
        let (mut local, id) = (self.engine.local(), &self.journal.run.id);
        // After a pause, an approval may already have given the run to a new runner.
        if local.runs.get(id).is_some_and(|active| active.stop == self.stop) {
            local.runs.remove(id);
        }
        self.engine.changes.send_replace(());
    }
}

impl Runner {
    /// For the journal's queued run.
    pub fn new(journal: Journal, agent: AgentId, spec: AgentSpec) -> Self {
        let closing = journal.engine.closing.clone();
        Self::below(journal, agent, spec, Lineage::default(), &closing)
    }

    fn below(
        mut journal: Journal,
        agent: AgentId,
        spec: AgentSpec,
        lineage: Lineage,
        stop: &CancellationToken,
    ) -> Self {
        let (engine, stop, lineage) = (journal.engine.clone(), stop.child_token(), lineage.with_run(&journal.run));
        journal.tell_status_first();
        // Before the run is committed, or the watch could take it for one that was left behind.
        engine.local().runs.insert(journal.run.id.clone(), ActiveRun { stop: stop.clone(), delay: None });
        let (toolbox, library, sieve) = Default::default();
        Self {
            engine,
            journal,
            agent,
            spec,
            lineage,
            toolbox,
            library,
            sieve,
            extra_instructions: String::new(),
            marks_aside: Vec::new(),
            calls: None,
            correction: None,
            folder: None,
            stop,
        }
    }

    /// Commits `writer` with the runs, and sets them going. `inner` have events that follow their first.
    pub async fn launch(mut runners: Vec<Self>, mut writer: Writer, mut inner: Vec<Journal>) -> Result<()> {
        let tasks = runners[0].engine.tasks.clone();
        // In a task of its own, so that a caller who gives up cannot leave a run without a runner.
        let launching = tasks.clone().spawn(async move {
            for runner in &mut runners {
                if inner.is_empty() {
                    runner.begin()?;
                }
                runner.journal.save_status(&mut writer).await?;
            }
            writer.commit().await?;
            runners.iter_mut().for_each(|runner| runner.journal.show_status());
            inner.iter_mut().for_each(Journal::show);
            runners.into_iter().for_each(|runner| drop(tasks.spawn(runner.live())));
            Ok(())
        });
        launching.await.unwrap_or_else(|_| Err(crashed()))
    }

    /// Yields the run as it left it, and what it cost meanwhile. Boxed, since a run can consult another.
    fn live(mut self) -> BoxFuture<'static, (Run, Spend)> {
        Box::pin(async move {
            let ending = match AssertUnwindSafe(self.work()).catch_unwind().await.unwrap_or_else(|_| Err(crashed())) {
                Err(error) if error.code == ErrorCode::Cancelled => self.stopped(),
                ending => ending.unwrap_or_else(Ending::Failed),
            };
            self.journal.end(ending, &self.stop).await;
            let run = self.journal.run.clone();
            if run.status == RunStatus::Completed
                && run.consulted_by.is_none()
                && self.engine.local().untitled.remove(&run.thread_id)
                && !self.sieve.checks(Stage::Input)
            {
                self.engine
                    .in_background(self.engine.clone().improve_title(run.clone(), self.spec.limits.context_window));
            }
            (run, self.journal.spent)
        })
    }

    fn begin(&mut self) -> Result<()> {
        self.journal.advance(RunStatus::InProgress)?;
        self.journal.tell(EventKind::AgentUpdated { agent: self.spec.name.clone() });
        Ok(())
    }

    async fn work(&mut self) -> Result<Ending> {
        if self.journal.run.status == RunStatus::Queued {
            let mut writer = self.engine.store.write(Durability::Process).await?;
            if self.journal.is_asked_to_stop(&mut writer).await? {
                return Ok(Ending::Cancelled);
            }
            self.begin()?;
            self.journal.commit_status(writer).await?;
        }

        let (mut model, mut paused) = (self.take_up().await?, false);
        loop {
            if let Some(mut message) = self.calls.take() {
                if let Some(ending) = self.pass_gate(&mut message).await? {
                    return Ok(ending);
                }
                match partners::handoff_in(&message) {
                    Some(handoff) => {
                        self.hand_over(handoff).await?;
                        model = self.take_up().await?;
                    }
                    None => self.gather_tools().await?,
                }
            }
            if self.journal.run.turns >= self.journal.run.budget.turns {
                return Ok(Ending::Incomplete(IncompleteReason::MaxTurns));
            }
            match self.answer(&mut model, paused).await? {
                Turn::CallTools(message) => (self.calls, self.correction, paused) = (Some(*message), None, false),
                Turn::Paused => paused = true,
                Turn::End(ending) => return Ok(ending),
            }
        }
    }

    /// Readies all that the agent works with, and returns its model.
    async fn take_up(&mut self) -> Result<Model> {
        self.sieve = self.gather_rules().await?;
        let opening = try_join(
            Model::open(&self.engine, &self.journal.run.model, self.spec.limits.context_window),
            Library::open(&self.engine, &self.journal.run, &self.agent, &self.spec),
        );
        // The keyring can take its time, and Stop must not wait for it.
        let (model, library) = self.stop.run_until_cancelled(opening).await.unwrap_or_else(|| Err(cancelled()))?;
        let library = library.for_model(&model);
        (self.toolbox.implied, self.library) = (library.tools(), library);
        self.gather_tools().await?;
        self.toolbox.warm_up();
        self.extra_instructions = self.screen_extra_instructions().await?;
        Ok(model)
    }

    /// Before each model call, since a server's tools can change. Stop does not wait for it.
    async fn gather_tools(&mut self) -> Result<()> {
        let problems =
            self.stop.run_until_cancelled(self.toolbox.gather(&self.engine, &self.spec)).await.transpose()?;
        problems.into_iter().flatten().for_each(|error| self.journal.tell(EventKind::ToolsUnavailable { error }));
        self.journal.show();
        Ok(())
    }

    fn stopped(&self) -> Ending {
        if self.engine.closing.is_cancelled() { Ending::INTERRUPTED } else { Ending::Cancelled }
    }
}

fn cancelled() -> Error {
    Error::new(ErrorCode::Cancelled, "The run was stopped.")
}

fn crashed() -> Error {
    Error::new(ErrorCode::Internal, "Bobbin ran into a fault of its own. What was shown is saved; try again.")
}
