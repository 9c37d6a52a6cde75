//! What this crate needs from outside.

use bobbin_domain::{Question, Response, Result};
use futures_util::future::BoxFuture;
use secrecy::SecretString;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use url::Url;

use crate::Tool;

/// The surroundings of one configured server.
pub trait Host: Send + Sync + 'static {
    /// Starts the program, or says where the server is. An earlier link has been dropped by then.
    fn connect(&self) -> BoxFuture<'_, Result<Link>>;

    /// Values to blank out of the log and of errors. Read after each `connect`; headers need not be among them.
    fn secrets(&self) -> Vec<SecretString>;

    /// What `save_sign_in` was last given, by any process.
    fn load_sign_in(&self) -> BoxFuture<'_, Result<Option<SecretString>>>;

    fn save_sign_in(&self, sign_in: Option<SecretString>) -> BoxFuture<'_, Result<()>>;

    /// The first list of tools has arrived, or one that differs from the last.
    fn tools_changed(&self, tools: &[Tool]);

    fn status_changed(&self);
}

pub enum Link {
    Pipes {
        stdin: ChildStdin,
        stdout: ChildStdout,
        stderr: ChildStderr,
        /// Dropping it ends the process tree.
        guard: Box<dyn Send + Sync>,
    },
    Http {
        url: Url,
        headers: Vec<(String, SecretString)>,
    },
}

/// Whoever waits for a tool.
pub trait Caller: Send + Sync {
    fn progress(&self, text: String);

    /// The future is dropped if the server withdraws the question, or the call ends.
    fn ask(&self, question: Question) -> BoxFuture<'_, Response>;
}
