//! When a server runs. One task sees each run through, from start to end, whatever becomes of its callers.

use std::sync::Arc;
use std::time::Duration;

use bobbin_domain::{Error, ErrorCode, Result};
use tokio::sync::{Mutex, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::Status;
use crate::connection::Connection;
use crate::context::Context;
use crate::handshake::{self, Lifecycle, Session};

const SHORTEST_REST: Duration = Duration::from_secs(2);
const TIME_TO_CLOSE: Duration = Duration::from_secs(2);

/// Dropping it stops the server.
pub(crate) struct Life(Arc<Shared>);

struct Shared {
    context: Arc<Context>,
    state: watch::Sender<State>,
    /// Held for the whole of a run, so that the next cannot overlap it.
    turn: Mutex<Lifecycle>,
}

#[derive(Default)]
struct State {
    phase: Phase,
    run: Option<(DropGuard, JoinHandle<()>)>,
}

#[derive(Default)]
enum Phase {
    #[default]
    Stopped,
    Starting,
    Connected {
        connection: Arc<Connection>,
        lacks_scope: bool,
    },
    Failed {
        error: Error,
        rests_until: Instant,
    },
}

impl Life {
    pub fn new(context: Arc<Context>) -> Self {
        Self(Arc::new(Shared { context, state: watch::Sender::default(), turn: Mutex::default() }))
    }

    pub fn status(&self) -> Status {
        match &self.0.state.borrow().phase {
            Phase::Stopped => Status::Stopped,
            Phase::Starting => Status::Starting,
            Phase::Connected { lacks_scope: true, .. } => Status::NeedsSignIn,
            Phase::Connected { connection, .. } => {
                let about = connection.server.server_info.as_ref();
                let (name, version) =
                    about.map(|about| (about.name.clone(), about.version.clone())).unwrap_or_default();
                Status::Connected { name, version, protocol: connection.server.protocol_version.to_string() }
            }
            Phase::Failed { error, .. } if error.code == ErrorCode::SignInNeeded => Status::NeedsSignIn,
            Phase::Failed { error, .. } => Status::Failed { error: error.clone() },
        }
    }

    pub fn current(&self) -> Option<Arc<Connection>> {
        match &self.0.state.borrow().phase {
            Phase::Connected { connection, .. } => Some(connection.clone()),
            _ => None,
        }
    }

    pub async fn connect(&self) -> Result<Arc<Connection>> {
        self.0.change(|state| {
            let is_due = match &state.phase {
                Phase::Stopped => true,
                Phase::Starting => false,
                Phase::Connected { connection, .. } => connection.peer.is_transport_closed(),
                Phase::Failed { rests_until, .. } => *rests_until <= Instant::now(),
            };
            if is_due {
                let stop = CancellationToken::new();
                let task = tokio::spawn(self.0.clone().run(stop.clone()));
                *state = State { phase: Phase::Starting, run: Some((stop.drop_guard(), task)) };
            }
            is_due
        });
        let mut states = self.0.state.subscribe();
        let settled = states.wait_for(|state| !matches!(state.phase, Phase::Starting)).await;
        match settled.as_deref().map(|state| &state.phase) {
            Ok(Phase::Connected { connection, .. }) => Ok(connection.clone()),
            Ok(Phase::Failed { error, .. }) => Err(error.clone()),
            _ => Err(self.0.context.error("was stopped while it started. Try again.", "")),
        }
    }

    /// Ends `broken`, unless another has taken its place, so that the next use starts afresh.
    pub fn give_up(&self, broken: &Arc<Connection>, error: Error) {
        self.0.change(|state| match &state.phase {
            Phase::Connected { connection, .. } if Arc::ptr_eq(connection, broken) => {
                if let Some((stop, _)) = &state.run {
                    stop.token().cancel();
                }
                state.phase = Phase::Failed { error, rests_until: Instant::now() };
                true
            }
            _ => false,
        });
    }

    /// The connection stays, for what the narrower scope still allows.
    pub fn set_lacks_scope(&self, lacks: bool) {
        self.0.change(|state| match &mut state.phase {
            Phase::Connected { lacks_scope, .. } => std::mem::replace(lacks_scope, lacks) != lacks,
            _ => false,
        });
    }

    pub async fn stop(&self) {
        let mut task = None;
        self.0.change(|state| {
            task = state.run.take().map(|(_stop, task)| task);
            !matches!(std::mem::take(&mut state.phase), Phase::Stopped)
        });
        if let Some(task) = task {
            let _ = task.await;
            self.0.context.log.note("Stopped.");
        }
    }
}

impl Drop for Life {
    fn drop(&mut self) {
        self.0.state.send_replace(State::default());
    }
}

impl Shared {
    fn change(&self, change: impl FnOnce(&mut State) -> bool) {
        if self.state.send_if_modified(change) {
            self.context.host.status_changed();
        }
    }

    /// A run that was told to stop no longer speaks for the server.
    fn enter(&self, phase: Phase, stop: &CancellationToken) {
        self.change(|state| {
            let speaks = !stop.is_cancelled();
            if speaks {
                state.phase = phase;
            }
            speaks
        });
    }

    async fn run(self: Arc<Self>, stop: CancellationToken) {
        let context = &self.context;
        let mut lifecycle = self.turn.lock().await;
        let began = Instant::now();
        context.log.note("Starting.");
        let Some(opened) = stop.run_until_cancelled(handshake::open(context, &mut lifecycle)).await else { return };
        let (error, rest) = match opened {
            Ok(session) => {
                self.serve(session, &stop).await;
                (context.error("has ended. It starts again when it is next used.", &context.log.tail()), Duration::ZERO)
            }
            // The dearer a failure, the longer until it is risked again.
            Err(error) => (error, SHORTEST_REST.max(began.elapsed() * 2)),
        };
        if !stop.is_cancelled() {
            context.log.note(&error.advice);
        }
        self.enter(Phase::Failed { error, rests_until: Instant::now() + rest }, &stop);
    }

    async fn serve(&self, Session { service, program, remote }: Session, stop: &CancellationToken) {
        let Some(server) = service.peer_info() else { return };
        self.context.log.note(&format!("Connected, by revision {} of the protocol.", server.protocol_version));
        let (context, peer, client) = (self.context.clone(), service.peer().clone(), service.service().clone());
        let connection = Arc::new(Connection { context, peer, client, server, remote, listing: Mutex::default() });
        self.enter(Phase::Connected { connection: connection.clone(), lacks_scope: false }, stop);
        let closer = service.cancellation_token();
        let mut ended = std::pin::pin!(service.waiting());
        tokio::select! {
            _ = &mut ended => return,
            () = connection.follow_tools() => {}
            () = stop.cancelled() => {}
        }
        closer.cancel();
        let _ = timeout(TIME_TO_CLOSE, ended).await;
        if let Some(program) = program {
            program.let_exit().await;
        }
    }
}
