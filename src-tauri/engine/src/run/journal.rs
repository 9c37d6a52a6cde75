//! Save, then show: a run's events wait here until the transaction that they describe has committed.

use bobbin_domain::{CallState, Error, Event, EventKind, IncompleteReason, Message, MessageId, MessageStatus, Result};
use bobbin_domain::{LoggedEvent, Run, RunStatus, Spend, StepStatus, ToolCall, UndoState};
use bobbin_store::{ThreadChange, Writer};
use tokio_util::sync::CancellationToken;

use crate::{Engine, Host, Notice, Spending};

/// How a process's work on a run ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Completed,
    Incomplete(IncompleteReason),
    Failed(Error),
    Cancelled,
    Expired,
    /// Not the run's end: it waits in the database for the user.
    Waiting,
}

impl Ending {
    pub const INTERRUPTED: Self = Self::Incomplete(IncompleteReason::Interrupted);
}

pub struct Journal {
    pub engine: Engine,
    pub run: Run,
    untold: Vec<EventKind>,
    silent: bool,
    /// What has yet to be saved of its events, and the last that is in there or saved.
    log: Vec<LoggedEvent>,
    logged: u64,
    /// What the run and those below it have cost since this process took it up.
    pub spent: Spend,
    /// The message that was said to have started, and not yet to have ended.
    open_message: Option<MessageId>,
}

fn may_have_changed_files(call: &ToolCall) -> bool {
    matches!(call.state, CallState::Dispatched { .. })
        && bobbin_tools::built_in(&call.name).is_some_and(|tool| tool.access.changes_files())
}

impl Journal {
    pub fn new(engine: &Engine, run: Run) -> Self {
        Self {
            engine: engine.clone(),
            logged: run.seq,
            log: Vec::new(),
            spent: Spend::default(),
            run,
            untold: Vec::new(),
            silent: false,
            open_message: None,
        }
    }

    /// For a run whose process is gone, and with it the count of its events.
    pub fn silent(engine: &Engine, run: Run) -> Self {
        Self { silent: true, ..Self::new(engine, run) }
    }

    pub fn tell(&mut self, event: EventKind) {
        self.untold.push(event);
    }

    pub fn tell_status(&mut self) {
        let run = &self.run;
        self.untold.push(EventKind::RunStatus {
            status: run.status,
            usage: run.spend.usage,
            cost: run.spend.cost.filter(|_| run.spend.unpriced_calls == 0),
            error: run.error.clone(),
            incomplete_reason: run.incomplete_reason,
        });
    }

    /// A host that picks a run up hears its status before anything else.
    pub fn tell_status_first(&mut self) {
        self.tell_status();
        self.untold.rotate_right(1);
    }

    pub fn advance(&mut self, status: RunStatus) -> Result<()> {
        self.run.advance(status)?;
        self.tell_status();
        Ok(())
    }

    pub fn add_spend(&mut self, spend: &Spend) {
        self.run.spend.add(spend);
        self.spent.add(spend);
    }

    pub fn end_message(&mut self, message: &mut Message, status: MessageStatus) {
        message.status = status;
        self.tell(EventKind::MessageOutput { message_id: message.id.clone(), status, text: message.text() });
    }

    /// Saves the run's counts, and learns on the way whether another process has asked it to stop.
    pub async fn is_asked_to_stop(&mut self, writer: &mut Writer) -> Result<bool> {
        Ok(writer.save_run_progress(&self.run).await? == RunStatus::Cancelling)
    }

    pub async fn commit(&mut self, writer: Writer) -> Result<()> {
        writer.commit().await?;
        self.show();
        Ok(())
    }

    /// Commits with the run's status. The caller has seen the stored status in this transaction.
    pub async fn commit_status(&mut self, mut writer: Writer) -> Result<()> {
        self.save_status(&mut writer).await?;
        writer.commit().await.map(|()| self.show_status())
    }

    pub async fn save_status(&mut self, writer: &mut Writer) -> Result<()> {
        let seq = self.run.seq + self.untold.len() as u64;
        writer.save_run_status(&Run { seq, ..self.run.clone() }).await?;
        // The first events wait for a later transaction, so that no answer waits for them.
        if matches!(self.run.status, RunStatus::Queued | RunStatus::InProgress) {
            Ok(())
        } else {
            self.save_log(writer).await
        }
    }

    pub fn show_status(&mut self) {
        self.show();
        self.engine.notify(Notice::Thread(self.run.thread_id.clone()));
    }

    pub async fn save_log(&mut self, writer: &mut Writer) -> Result<()> {
        if self.silent {
            let last = writer.events(&self.run.id).await?.pop().map_or(0, |last| last.seq + u64::from(last.count) - 1);
            self.run.seq = self.run.seq.max(last);
        }
        self.note_untold();
        writer.log_events(&self.run.id, &std::mem::take(&mut self.log)).await
    }

    fn note_untold(&mut self) {
        for (seq, event) in (self.run.seq + 1..).zip(&self.untold).filter(|(seq, _)| *seq > self.logged) {
            event.log(seq, &mut self.log);
        }
        self.logged = self.run.seq + self.untold.len() as u64;
    }

    /// Tells what is waiting. Called directly only for events that describe nothing stored.
    pub fn show(&mut self) {
        self.note_untold();
        for kind in std::mem::take(&mut self.untold).into_iter().filter(|_| !self.silent) {
            match &kind {
                EventKind::MessageStarted { message_id } => self.open_message = Some(message_id.clone()),
                EventKind::MessageOutput { .. } => self.open_message = None,
                _ => {}
            }
            if let Some(active) = self.engine.local().runs.get_mut(&self.run.id) {
                active.delay =
                    matches!(kind, EventKind::Retrying { .. } | EventKind::Summarising).then(|| kind.clone());
            }
            self.run.seq += 1;
            let (thread_id, run_id) = (self.run.thread_id.clone(), self.run.id.clone());
            let consulted_by = self.run.consulted_by.clone();
            self.engine.notify(Notice::Run(Event { kind, thread_id, run_id, seq: self.run.seq, consulted_by }));
        }
    }

    /// Ends this process's work on the run. Hosts hear of it even if it cannot be saved.
    pub async fn end(&mut self, ending: Ending, stop: &CancellationToken) {
        // These describe a transaction that failed.
        self.untold.clear();
        self.log.retain(|event| event.seq <= self.run.seq);
        self.logged = self.run.seq;
        let saving = async {
            let mut writer = self.engine.write().await?;
            let stopped_here = stop.is_cancelled() && !self.engine.closing.is_cancelled();
            let ending = match (self.is_asked_to_stop(&mut writer).await? || stopped_here, ending) {
                (true, Ending::Completed) => self.advance(RunStatus::Cancelling).map(|()| Ending::Completed)?,
                (true, _) => Ending::Cancelled,
                (false, ending) => ending,
            };
            let is_outermost = self.run.consulted_by.is_none();
            if self.engine.host == Host::Window && ending != Ending::Cancelled && is_outermost {
                writer.change_thread(&self.run.thread_id, &ThreadChange::Unread(true)).await?;
            }
            let Spending { month, budget, over_budget } = Spending::read(&mut writer).await?;
            if let (true, Some(spent), Some(budget)) = (over_budget && is_outermost, month.cost, budget) {
                self.tell(EventKind::BudgetWarning { spent, budget });
            }
            self.end_with(writer, ending).await
        };
        if let Err(error) = saving.await {
            // The watch settles the stored run as interrupted, once the disk takes writes again.
            self.untold.clear();
            if let Some(message_id) = self.open_message.clone() {
                let saved = async { self.engine.store.read().await?.message(&message_id).await };
                let text = saved.await.map(|message| message.text()).unwrap_or_default();
                self.tell(EventKind::MessageOutput { message_id, status: MessageStatus::Incomplete, text });
            }
            // The stored run cannot say it.
            self.engine.notify(Notice::Trouble(error.clone()));
            (self.run.status, self.run.error, self.run.incomplete_reason) = (RunStatus::Failed, Some(error), None);
            self.tell_status();
            self.show();
        }
    }

    /// Closes whatever the run left open, so that its thread can go on, and commits its last status.
    pub async fn end_with(&mut self, mut writer: Writer, ending: Ending) -> Result<()> {
        let mut below = Vec::new();
        if ending != Ending::Waiting {
            for run in writer.consultations(&self.run.id).await?.into_iter().filter(|run| run.status.is_live()) {
                let ending = match run.status {
                    RunStatus::RequiresAction if ending == Ending::Expired => Ending::Expired,
                    RunStatus::Queued | RunStatus::InProgress if ending == Ending::INTERRUPTED => Ending::INTERRUPTED,
                    _ => Ending::Cancelled,
                };
                let mut inner = Self { silent: self.silent || run.status.has_owner(), ..Self::new(&self.engine, run) };
                inner.close(&mut writer, ending).await?;
                inner.save_status(&mut writer).await?;
                below.push(inner);
            }
        }
        self.close(&mut writer, ending).await?;
        self.save_status(&mut writer).await?;
        writer.commit().await?;
        below.iter_mut().for_each(Self::show);
        self.show_status();
        Ok(())
    }

    async fn close(&mut self, writer: &mut Writer, ending: Ending) -> Result<()> {
        let (status, steps) = match ending {
            Ending::Waiting => return self.advance(RunStatus::RequiresAction),
            Ending::Completed => (RunStatus::Completed, StepStatus::Completed),
            Ending::Cancelled => (RunStatus::Cancelled, StepStatus::Cancelled),
            Ending::Expired => (RunStatus::Expired, StepStatus::Expired),
            Ending::Incomplete(reason) => {
                self.run.incomplete_reason = Some(reason);
                (RunStatus::Incomplete, StepStatus::Cancelled)
            }
            Ending::Failed(error) if self.run.status == RunStatus::Queued => return Err(error),
            Ending::Failed(error) => {
                self.run.error = Some(error);
                (RunStatus::Failed, StepStatus::Failed)
            }
        };
        if status == RunStatus::Cancelled && self.run.status != RunStatus::Cancelling {
            self.advance(RunStatus::Cancelling)?;
        }
        if let Some(mut last) = writer.last_message(self.run.branch).await? {
            let was_open = last.status == MessageStatus::InProgress;
            if was_open {
                self.end_message(&mut last, MessageStatus::Incomplete);
            }
            if last.tool_calls().any(may_have_changed_files) {
                writer.save_undo(self.run.outermost(), UndoState::Possible).await?;
            }
            if self.end_open_calls(&mut last) || was_open {
                self.save_calls(writer, &mut last).await?;
            }
            self.run.anchor = Some(last.id);
        }
        writer.end_open_steps(&self.run.id, steps).await?;
        self.advance(status)
    }
}
