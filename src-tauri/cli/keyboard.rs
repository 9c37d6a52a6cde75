//! The person at the terminal: lines that they type, and Ctrl-C.

use std::io::{IsTerminal, stderr, stdin, stdout};
use std::time::Duration;

use bobbin_domain::{Error, Result, RunId};
use bobbin_engine::Engine;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};
use tokio::signal;
use tokio::task::JoinHandle;

use crate::input::unreadable;
use crate::output;

/// Wrappers such as `timeout` deliver one Ctrl-C twice, which must not count as insisting.
const ECHO: Duration = Duration::from_secs(1);

pub enum Reply {
    Line(String),
    Interrupted,
    End,
}

/// Whether there is a person to ask.
pub fn is_present() -> bool {
    stdin().is_terminal() && stderr().is_terminal()
}

pub fn is_yes(answer: &str) -> bool {
    matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

/// Fails with `otherwise` unless `confirmed` or the person agrees.
pub async fn confirm(confirmed: bool, question: &str, otherwise: &str) -> Result<()> {
    if confirmed {
        return Ok(());
    }
    if !is_present() {
        return Err(Error::invalid(format!("{question} Add --yes to confirm it. {otherwise}")));
    }
    match prompt(&format!("{question} [y/N] "), &[]).await? {
        Reply::Line(answer) if is_yes(&answer) => Ok(()),
        _ => Err(Error::invalid(otherwise)),
    }
}

/// One line, with editing. The arrow keys bring back the `earlier` ones.
pub async fn prompt(question: &str, earlier: &[String]) -> Result<Reply> {
    // Redirected output holds only answers.
    let behavior = if stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
    let mut editor = DefaultEditor::with_config(Config::builder().behavior(behavior).build()).map_err(unreadable)?;
    earlier.iter().try_for_each(|line| editor.add_history_entry(line).map(drop)).map_err(unreadable)?;
    let question = output::without_controls(question);
    // The editor would keep only the first of the lines typed during an answer, and would miss a Ctrl-D.
    if has_typed_ahead().await {
        return next_line().await;
    }
    match editor.readline(&*question) {
        Ok(line) => Ok(Reply::Line(line)),
        Err(ReadlineError::Interrupted) => Ok(Reply::Interrupted),
        Err(ReadlineError::Eof) => Ok(Reply::End),
        Err(error) => Err(unreadable(error)),
    }
}

/// One line of standard input as it comes, without a prompt.
pub async fn next_line() -> Result<Reply> {
    let reading = tokio::task::spawn_blocking(|| stdin().lines().next().transpose());
    tokio::select! {
        line = reading => Ok(line.map_err(unreadable)?.map_err(unreadable)?.map_or(Reply::End, Reply::Line)),
        _ = signal::ctrl_c() => Ok(Reply::Interrupted),
    }
}

#[cfg(unix)]
async fn has_typed_ahead() -> bool {
    use std::os::fd::AsFd;
    // Only asked whether it is readable, so it need not be a pipe.
    let watched =
        stdin().as_fd().try_clone_to_owned().and_then(tokio::net::unix::pipe::Receiver::from_owned_fd_unchecked);
    let Ok(terminal) = watched else { return false };
    tokio::time::timeout(Duration::from_millis(1), terminal.readable()).await.is_ok()
}

/// A console keeps key events, which the editor reads one by one.
#[cfg(windows)]
async fn has_typed_ahead() -> bool {
    false
}

/// From now until the task is aborted, Ctrl-C stops the run. Another gives up waiting for that.
pub fn stop_on_interrupt(engine: Engine, run: RunId) -> Result<JoinHandle<()>> {
    #[cfg(unix)]
    let mut interrupts = signal::unix::signal(signal::unix::SignalKind::interrupt()).map_err(unreadable)?;
    #[cfg(windows)]
    let mut interrupts = signal::windows::ctrl_c().map_err(unreadable)?;
    Ok(tokio::spawn(async move {
        interrupts.recv().await;
        let insisting = async {
            tokio::time::sleep(ECHO).await;
            if signal::ctrl_c().await.is_ok() {
                std::process::exit(crate::stream::STOPPED_SHORT.into());
            }
        };
        let (_a_run_that_cannot_be_saved_ends_by_itself, ()) = tokio::join!(engine.stop_group(&run), insisting);
    }))
}

/// Being told to end is no crash: runs wind up, and their last events are printed. A hang-up is left as it is, since
/// a handler would undo `nohup`.
#[cfg(unix)]
pub async fn wind_up_on_signal(engine: Engine) -> std::io::Result<()> {
    use signal::unix::{SignalKind, signal};
    signal(SignalKind::terminate())?.recv().await;
    let _a_stuck_run_is_settled_at_the_next_start =
        tokio::time::timeout(Duration::from_secs(6), engine.interrupt()).await;
    // A program that was following a run ends by itself meanwhile.
    tokio::time::sleep(ECHO).await;
    std::process::exit(crate::stream::STOPPED_SHORT.into())
}
