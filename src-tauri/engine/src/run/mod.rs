//! The run loop: call the model, run the tools it asks for, and go round again.

mod answer;
mod attempt;
mod calls;
mod context;
mod gate;
mod journal;
mod library;
mod recording;
mod results;
mod toolbox;
mod working;

use std::panic::AssertUnwindSafe;

use bobbin_domain::{
    AgentId, AgentSpec, Error, ErrorCode, EventKind, IncompleteReason, Message, Result, RunId, RunStatus, Usage,
};
use bobbin_store::{Durability, Writer};
use futures_util::FutureExt;
use tokio_util::sync::CancellationToken;

pub use self::journal::{Ending, Journal};
use self::library::Library;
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
    toolbox: Toolbox,
    library: Library,
    /// The folder that the user had picked when the last call was admitted.
    folder: Option<String>,
    stop: CancellationToken,
    /// Counts against the run's budgets. Estimated where a service does not say.
    used: Usage,
}

impl Runner {
    /// Commits `writer` with the journal's queued run, and sets the run going. `calls` is the message
    /// whose tool calls it had stopped at.
    pub async fn launch(
        mut journal: Journal,
        writer: Writer,
        agent: AgentId,
        spec: AgentSpec,
        calls: Option<Message>,
    ) -> Result<RunId> {
        let (engine, id) = (journal.engine.clone(), journal.run.id.clone());
        let stop = engine.closing.child_token();
        journal.tell_status_first();
        let used = journal.run.spend.usage.unwrap_or_default();
        // Before the commit, or the watch could take the run for one that was left behind.
        engine.local().runs.insert(id.clone(), ActiveRun { stop: stop.clone(), delay: None });
        let runner = Self {
            engine: engine.clone(),
            journal,
            agent,
            spec,
            toolbox: Toolbox::default(),
            library: Library::default(),
            folder: None,
            stop,
            used,
        };
        // In a task of its own, so that a caller who gives up cannot leave a run without a runner.
        let (started, has_started) = tokio::sync::oneshot::channel();
        engine.tasks.spawn(runner.live(writer, calls, started));
        has_started.await.unwrap_or_else(|_| Err(crashed())).map(|()| id)
    }

    async fn live(mut self, writer: Writer, calls: Option<Message>, started: tokio::sync::oneshot::Sender<Result<()>>) {
        let start = self.journal.commit_status(writer).await;
        let _ = started.send(start.clone());
        if start.is_ok() {
            let worked = AssertUnwindSafe(self.work(calls)).catch_unwind().await;
            let ending = worked.unwrap_or_else(|_| Err(crashed())).unwrap_or_else(Ending::Failed);
            self.journal.end(ending, &self.stop).await;
        }
        let run = self.journal.run;
        let mut local = self.engine.local();
        // After a pause, an approval may already have given the run to a new runner.
        if local.runs.get(&run.id).is_some_and(|active| active.stop == self.stop) {
            local.runs.remove(&run.id);
        }
        if run.status == RunStatus::Completed && local.untitled.remove(&run.thread_id) {
            self.engine.in_background(self.engine.clone().improve_title(run, self.spec.limits.context_window));
        }
        self.engine.changes.send_replace(());
    }

    async fn work(&mut self, mut calls: Option<Message>) -> Result<Ending> {
        let mut writer = self.engine.store.write(Durability::Process).await?;
        if self.journal.is_asked_to_stop(&mut writer).await? {
            return Ok(Ending::Cancelled);
        }
        self.journal.advance(RunStatus::InProgress)?;
        self.journal.tell(EventKind::AgentUpdated { agent: self.spec.name.clone() });
        self.journal.commit_status(writer).await?;

        // The keyring can take its time, and Stop must not wait for it.
        let opening = async {
            let model = Model::open(&self.engine, &self.journal.run.model, self.spec.limits.context_window).await?;
            Ok((Library::open(&self.engine, &self.journal.run, &self.agent, &model).await?, model))
        };
        let Some((library, mut model)) = self.stop.run_until_cancelled(opening).await.transpose()? else {
            return Ok(self.stopped());
        };
        (self.toolbox.searches_files, self.library) = (library.is_searched, library);
        self.gather_tools().await?;
        self.toolbox.warm_up();
        let mut paused = false;
        loop {
            if let Some(message) = calls.take() {
                if let Some(ending) = self.pass_gate(message).await? {
                    return Ok(ending);
                }
                self.gather_tools().await?;
            }
            if self.journal.run.turns >= self.spec.limits.max_turns {
                return Ok(Ending::Incomplete(IncompleteReason::MaxTurns));
            }
            match self.answer(&mut model, paused).await? {
                Turn::CallTools(message) => (calls, paused) = (Some(*message), false),
                Turn::Paused => paused = true,
                Turn::End(ending) => return Ok(ending),
            }
        }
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

fn crashed() -> Error {
    Error::new(ErrorCode::Internal, "Bobbin ran into a fault of its own. What was shown is saved; try again.")
}
