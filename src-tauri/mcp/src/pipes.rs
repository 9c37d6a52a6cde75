//! Messages to and from a program, one a line.
//!
//! rmcp's own transport would drop stray output, which often says why a server does not work, and would wait
//! ten seconds on a server that ignores `server/discover`.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage, ServerResult,
};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::mpsc::{self, error::TrySendError};
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::limits::MOST_MESSAGE_BYTES;
use crate::log::Log;

const PROBE_PATIENCE: Duration = Duration::from_millis(1500);
const LAST_WORDS: Duration = Duration::from_millis(300);
const TIME_TO_EXIT: Duration = Duration::from_secs(1);
const MOST_UNREAD_MESSAGES: usize = 4096;
const MOST_STRAY_LINES: usize = 10_000;
const MOST_STDERR_LINE_BYTES: usize = 16 << 10;

/// A running program. Dropping it ends the program at once.
pub(crate) struct Program {
    _guard: Box<dyn Send + Sync>,
    _writer: AbortOnDropHandle<()>,
    reader: AbortOnDropHandle<()>,
    answered_late: Arc<AtomicBool>,
}

pub(crate) struct Pipes {
    outgoing: Option<mpsc::Sender<ClientJsonRpcMessage>>,
    incoming: mpsc::Receiver<ServerJsonRpcMessage>,
    probe: Probe,
    log: Arc<Log>,
    answered_late: Arc<AtomicBool>,
}

enum Probe {
    Due,
    Sent(RequestId),
    GivenUp(RequestId),
    Over,
}

impl Program {
    /// If it is `probing`, a short silence after `server/discover` counts as a refusal.
    pub fn attach(
        (stdin, stdout, stderr): (ChildStdin, ChildStdout, ChildStderr),
        guard: Box<dyn Send + Sync>,
        log: Arc<Log>,
        probing: bool,
    ) -> (Self, Pipes) {
        let (outgoing, to_write) = mpsc::channel(MOST_UNREAD_MESSAGES);
        let (was_read, incoming) = mpsc::channel(16);
        let (stderr, own_log) = (spawn(read_stderr(stderr, log.clone())), log.clone());
        let reader = spawn(async move {
            read_stdout(stdout, &was_read, &log).await;
            // The end is reported when `was_read` drops, and the error should quote all that the program said.
            let _ = timeout(LAST_WORDS, stderr).await;
        });
        let answered_late = Arc::<AtomicBool>::default();
        let probe = if probing { Probe::Due } else { Probe::Over };
        let pipes =
            Pipes { outgoing: Some(outgoing), incoming, probe, log: own_log, answered_late: answered_late.clone() };
        (Self { _guard: guard, _writer: spawn(write(stdin, to_write)), reader, answered_late }, pipes)
    }

    /// Whether the program knew `server/discover` after all, and was only slow to start.
    pub fn answered_late(&self) -> bool {
        self.answered_late.load(Ordering::Relaxed)
    }

    /// Once its input is closed, a program gets a moment to tidy up.
    pub async fn let_exit(mut self) {
        let _ = timeout(TIME_TO_EXIT, &mut self.reader).await;
    }
}

impl rmcp::transport::Transport<RoleClient> for Pipes {
    type Error = Infallible;

    /// A program that cannot be written to has ended, which `receive` reports with better reasons.
    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = Result<(), Infallible>> + 'static {
        if let (Probe::Due, JsonRpcMessage::Request(sent)) = (&self.probe, &message)
            && matches!(sent.request, ClientRequest::DiscoverRequest(_))
        {
            self.probe = Probe::Sent(sent.id.clone());
        }
        if let Some(outgoing) = &self.outgoing
            && let Err(TrySendError::Full(_)) = outgoing.try_send(message)
        {
            self.log.evidence("Bobbin ended it for not reading its input.");
            self.outgoing = None;
            self.incoming.close();
        }
        std::future::ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        if let Probe::Sent(id) = &self.probe {
            let id = id.clone();
            let Ok(message) = timeout(PROBE_PATIENCE, self.incoming.recv()).await else {
                self.probe = Probe::GivenUp(id.clone());
                return Some(JsonRpcMessage::error(ErrorData::invalid_request("no answer", None), Some(id)));
            };
            if matches!(message, Some(JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_))) {
                self.probe = Probe::Over;
            }
            return message;
        }
        loop {
            match (&self.probe, self.incoming.recv().await?) {
                (Probe::GivenUp(id), JsonRpcMessage::Response(late)) if late.id == *id => {
                    self.answered_late.store(matches!(late.result, ServerResult::DiscoverResult(_)), Ordering::Relaxed);
                }
                (Probe::GivenUp(id), JsonRpcMessage::Error(late)) if late.id.as_ref().is_none_or(|to| to == id) => {}
                (_, message) => return Some(message),
            }
        }
    }

    async fn close(&mut self) -> Result<(), Infallible> {
        self.outgoing = None;
        Ok(())
    }
}

fn spawn(task: impl Future<Output = ()> + Send + 'static) -> AbortOnDropHandle<()> {
    AbortOnDropHandle::new(tokio::spawn(task))
}

async fn write(mut stdin: ChildStdin, mut messages: mpsc::Receiver<ClientJsonRpcMessage>) {
    while let Some(message) = messages.recv().await {
        let Ok(line) = serde_json::to_string(&message) else { continue };
        if stdin.write_all((line + "\n").as_bytes()).await.is_err() || stdin.flush().await.is_err() {
            return;
        }
    }
}

async fn read_stdout(stdout: ChildStdout, messages: &mpsc::Sender<ServerJsonRpcMessage>, log: &Log) {
    let mut stdout = BufReader::with_capacity(64 << 10, stdout);
    let mut stray = 0;
    while let Some(line) = read_line(&mut stdout, MOST_MESSAGE_BYTES).await {
        if line.len() >= MOST_MESSAGE_BYTES {
            return log.evidence(&format!("Bobbin ended it for a message over {} MiB.", MOST_MESSAGE_BYTES >> 20));
        }
        match serde_json::from_str(line.trim_start_matches('\u{feff}')) {
            Ok(message) => {
                stray = 0;
                let _ = messages.send(message).await;
            }
            Err(_) if stray == MOST_STRAY_LINES => {
                return log.evidence("Bobbin ended it for flooding its output with lines that are not MCP.");
            }
            Err(_) => {
                stray += 1;
                log.evidence(&line);
            }
        }
    }
}

async fn read_stderr(stderr: ChildStderr, log: Arc<Log>) {
    let mut stderr = BufReader::new(stderr);
    let mut unpaused = 0;
    while let Some(line) = read_line(&mut stderr, MOST_STDERR_LINE_BYTES).await {
        log.evidence(&line);
        unpaused += line.len();
        // A flood then holds up the program, not a core of ours.
        if unpaused > MOST_STDERR_LINE_BYTES {
            unpaused = 0;
            sleep(Duration::from_millis(5)).await;
        }
    }
}

/// A longer line comes in pieces.
async fn read_line(from: &mut (impl AsyncBufRead + Unpin), most_bytes: usize) -> Option<String> {
    let mut line = Vec::new();
    let read = from.take(most_bytes as u64).read_until(b'\n', &mut line).await.ok()?;
    (read > 0).then(|| String::from_utf8_lossy(&line).into_owned())
}
