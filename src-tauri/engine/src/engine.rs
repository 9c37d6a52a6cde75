use std::collections::{HashMap, HashSet};
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bobbin_access::{Http, Keys};
use bobbin_domain::{Error, Event, EventKind, JobId, OwnerId, Result, RunId, ThreadId};
use bobbin_inference::{Models, Stage};
use bobbin_store::{Durability, Store, Writer};
use tokio::sync::{mpsc, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::Home;
use crate::owner::Owner;
use crate::questions::Pending;
use crate::report::RawPayloads;
use crate::tools::Connection;

/// The program around the engine, as far as it changes what the engine does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// Gets better titles for new threads, and marks answers unread.
    Window,
    Terminal {
        /// Whether it wants the services' own payloads as events.
        raw: bool,
        /// Whether shown text is out of reach, as in a pipe, so that an attempt cannot be made again.
        text_is_final: bool,
    },
}

/// What a host is told, always after it was saved.
#[derive(Clone, Debug)]
pub enum Notice {
    Run(Event),
    /// Something about the thread changed, or it is gone.
    Thread(ThreadId),
    /// A tool or an MCP server changed, or a server's status did.
    Tools,
    /// How far an export or an import is.
    Progress {
        job: JobId,
        done: u64,
        total: u64,
    },
    Pulling {
        job: JobId,
        stage: Stage,
        done: u64,
        total: u64,
    },
    /// Work that nobody asked for has met something that the user has to hear of.
    Trouble(Error),
    /// Anything may have changed, for example because another process wrote.
    Everything,
}

pub type Notices = mpsc::UnboundedReceiver<Notice>;

#[derive(Clone)]
pub struct Engine(Arc<Shared>);

pub struct Shared {
    pub(crate) home: Home,
    pub(crate) host: Host,
    pub(crate) store: Store,
    pub(crate) builtin: Models,
    pub(crate) keys: Arc<Keys>,
    pub(crate) http: Arc<Http>,
    pub(crate) tasks: TaskTracker,
    pub(crate) closing: CancellationToken,
    /// Ticks whenever a run or a queue may have changed, here or in another process.
    pub(crate) changes: watch::Sender<()>,

    notices: mpsc::UnboundedSender<Notice>,
    local: Mutex<Local>,
}

/// What only this process knows. None of it is needed after a crash.
#[derive(Default)]
pub(crate) struct Local {
    pub owner: Option<Owner>,
    pub runs: HashMap<RunId, ActiveRun>,
    /// New threads that still have the title cut from their first message.
    pub untitled: HashSet<ThreadId>,
    pub servers: HashMap<String, Connection>,
    pub questions: Vec<Pending>,
    pub raw: RawPayloads,
    /// Ends the search within a thread that is under way.
    pub finding: CancellationToken,
    pub jobs: HashMap<JobId, CancellationToken>,
}

pub(crate) struct ActiveRun {
    pub stop: CancellationToken,
    /// The event that says what it is waiting for, so that a reloaded window can show it too.
    pub delay: Option<EventKind>,
}

impl Deref for Engine {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Engine {
    pub async fn open(home: Home, host: Host) -> Result<(Self, Notices)> {
        home.create()?;
        let (notices, receiver) = mpsc::unbounded_channel();
        let engine = Self(Arc::new(Shared {
            store: Store::open(&home.database()).await?,
            builtin: Models::new(home.models()),
            home,
            host,
            keys: Arc::default(),
            http: Arc::default(),
            tasks: TaskTracker::new(),
            closing: CancellationToken::new(),
            changes: watch::Sender::new(()),

            notices,
            local: Mutex::default(),
        }));
        engine.start_watching().await?;
        Ok((engine, receiver))
    }

    /// Ends this process's runs as interrupted, with all they wrote. It takes no more messages.
    pub async fn interrupt(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// Interrupts, ends the MCP servers, erases its temporary threads, and closes the database.
    pub async fn close(&self) {
        self.interrupt().await;
        let servers = std::mem::take(&mut self.local().servers);
        futures_util::future::join_all(servers.values().map(|connection| connection.server.stop())).await;
        self.builtin.stop().await;
        let _the_next_start_finishes_it = self.erase_own_temporary_threads().await;
        self.store.close().await;
        if let Some(owner) = self.local().owner.take() {
            owner.release();
        }
    }

    /// Whether closing would cut a run, an export or a download short.
    pub fn is_at_work(&self) -> bool {
        let local = self.local();
        !local.runs.is_empty() || !local.jobs.is_empty()
    }

    pub fn home(&self) -> &Home {
        &self.0.home
    }

    pub(crate) fn local(&self) -> MutexGuard<'_, Local> {
        self.local.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// This process as an owner of runs. One that only reads never becomes one.
    pub(crate) fn owner(&self) -> Result<OwnerId> {
        let mut local = self.local();
        let owner = match &mut local.owner {
            Some(owner) => owner,
            none => none.insert(Owner::claim(&self.0.home)?),
        };
        Ok(owner.id.clone())
    }

    pub(crate) fn notify(&self, notice: Notice) {
        if !matches!(notice, Notice::Run(_) | Notice::Tools | Notice::Progress { .. } | Notice::Pulling { .. }) {
            self.changes.send_replace(());
        }
        if let Notice::Run(event) = &notice {
            self.home.log_event(event);
        }
        // A host that has stopped listening is on its way out.
        let _ = self.notices.send(notice);
    }

    /// For what the user wrote or decided, which has to survive a power cut.
    pub(crate) async fn write(&self) -> Result<Writer> {
        self.store.write(Durability::Disk).await
    }

    /// Work that nobody waits for, and that is dropped when the engine closes.
    pub(crate) fn in_background(&self, work: impl Future<Output: Send> + Send + 'static) {
        let closing = self.closing.clone();
        self.tasks.spawn(async move { drop(closing.run_until_cancelled(work).await) });
    }
}
