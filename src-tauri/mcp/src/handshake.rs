//! Opening a session with a server of either lifecycle.

use bobbin_domain::Result;
use rmcp::RoleClient;
use rmcp::model::ProtocolVersion;
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RunningService};
use secrecy::ExposeSecret;
use tokio::time::timeout;

use crate::Link;
use crate::client::Client;
use crate::context::Context;
use crate::pipes::Program;
use crate::remote::Remote;
use crate::trouble::Trouble;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Lifecycle {
    /// Tries `server/discover`, then `initialize`.
    #[default]
    Unknown,
    Current,
    Earlier,
}

pub(crate) struct Session {
    pub service: RunningService<RoleClient, Client>,
    pub program: Option<Program>,
    pub remote: Option<Remote>,
}

struct Setback {
    trouble: Trouble,
    remote: Option<Remote>,
    answered_late: bool,
}

/// `lifecycle` is left as what to try first the next time.
pub(crate) async fn open(context: &Context, lifecycle: &mut Lifecycle) -> Result<Session> {
    let mut trying = std::mem::take(lifecycle);
    loop {
        let setback = match attempt(context, trying).await? {
            Ok(session) => {
                *lifecycle = trying;
                return Ok(session);
            }
            Err(setback) => setback,
        };
        let may_be_the_probe = matches!(setback.trouble, Trouble::Closed | Trouble::Refused(_) | Trouble::Unusable(_));
        if trying != Lifecycle::Unknown || !may_be_the_probe {
            return Err(setback.trouble.report(context, setback.remote.as_ref(), true).await);
        }
        // Some older servers exit on a request that they do not know, or answer it with nonsense.
        trying = if setback.answered_late { Lifecycle::Current } else { Lifecycle::Earlier };
        context.log.note("Starting again with the other handshake.");
    }
}

async fn attempt(context: &Context, lifecycle: Lifecycle) -> Result<Result<Session, Setback>> {
    let link = context.host.connect().await?;
    context.host.secrets().iter().for_each(|secret| context.log.hide(secret.expose_secret()));
    context.log.forget_evidence();
    let client = Client::new(context.log.clone());
    let preferred_versions = vec![ProtocolVersion::LATEST];
    let mode = match lifecycle {
        Lifecycle::Unknown => ClientLifecycleMode::Auto { preferred_versions, legacy_version: None },
        Lifecycle::Current => ClientLifecycleMode::Discover { preferred_versions },
        Lifecycle::Earlier => ClientLifecycleMode::Initialize,
    };
    let limit = context.limits.start;
    let (outcome, program, remote) = match link {
        Link::Pipes { stdin, stdout, stderr, guard } => {
            let probing = lifecycle == Lifecycle::Unknown;
            let (program, pipes) = Program::attach((stdin, stdout, stderr), guard, context.log.clone(), probing);
            (timeout(limit, client.serve_with_lifecycle(pipes, mode)).await, Some(program), None)
        }
        Link::Http { url, headers } => {
            let remote = Remote::new(context, url, headers)?;
            let transport = remote.transport(context).await?;
            (timeout(limit, client.serve_with_lifecycle(transport, mode)).await, None, Some(remote))
        }
    };
    let trouble = match outcome {
        Ok(Ok(service)) => return Ok(Ok(Session { service, program, remote })),
        Ok(Err(error)) => error.into(),
        Err(_) => Trouble::Silent,
    };
    Ok(Err(Setback { trouble, remote, answered_late: program.is_some_and(|program| program.answered_late()) }))
}
