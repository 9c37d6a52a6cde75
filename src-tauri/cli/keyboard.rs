//! The person at the terminal: lines that they type, and Ctrl-C.

use std::collections::VecDeque;
use std::io::{IsTerminal, stderr, stdin, stdout};
use std::sync::{Mutex, MutexGuard, PoisonError};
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

/// Lines that were typed before a question was put. They are messages, not its answer.
static SET_ASIDE: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());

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
    match ask(&format!("{question} [y/N] ")).await? {
        Reply::Line(answer) if is_yes(&answer) => Ok(()),
        _ => Err(Error::invalid(otherwise)),
    }
}

/// For consent, which only a line typed after the question can give.
pub async fn ask(question: &str) -> Result<Reply> {
    while has_typed_ahead() {
        match next_line().await? {
            Reply::Line(line) => set_aside().push_back(line),
            other => return Ok(other),
        }
    }
    drop_half_typed();
    edit(question, &[])
}

/// As Ctrl-C does with the lines that are still in the terminal.
fn drop_set_aside() {
    set_aside().clear();
}

/// The next message of a chat, which may have been typed during the last answer.
pub async fn message(earlier: &[String]) -> Result<Reply> {
    let waiting = set_aside().pop_front();
    match waiting {
        Some(line) => Ok(Reply::Line(line)),
        None => prompt("> ", earlier).await,
    }
}

fn set_aside() -> MutexGuard<'static, VecDeque<String>> {
    SET_ASIDE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One line, with editing. The arrow keys bring back the `earlier` ones.
pub async fn prompt(question: &str, earlier: &[String]) -> Result<Reply> {
    // The editor would keep only the first of the lines typed during an answer, and would miss a Ctrl-D.
    if has_typed_ahead() { next_line().await } else { edit(question, earlier) }
}

fn edit(question: &str, earlier: &[String]) -> Result<Reply> {
    // Redirected output holds only answers.
    let behavior = if stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
    let mut editor = DefaultEditor::with_config(Config::builder().behavior(behavior).build()).map_err(unreadable)?;
    earlier.iter().try_for_each(|line| editor.add_history_entry(line).map(drop)).map_err(unreadable)?;
    let question = output::without_controls(question);

    match editor.readline(&*question) {
        Ok(line) => Ok(Reply::Line(line)),
        Err(ReadlineError::Interrupted) => {
            drop_set_aside();
            Ok(Reply::Interrupted)
        }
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

/// Whether a whole line, or the end, is waiting.
#[cfg(unix)]
fn has_typed_ahead() -> bool {
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    use std::os::fd::AsFd;
    poll(&mut [PollFd::new(stdin().as_fd(), PollFlags::POLLIN)], PollTimeout::ZERO).is_ok_and(|ready| ready > 0)
}

#[cfg(unix)]
fn drop_half_typed() {
    let _only_a_terminal_has_any = nix::sys::termios::tcflush(stdin(), nix::sys::termios::FlushArg::TCIFLUSH);
}

/// A console keeps key events, which the editor reads one by one.
#[cfg(windows)]
fn has_typed_ahead() -> bool {
    false
}

#[cfg(windows)]
fn drop_half_typed() {}

/// From now until the task is aborted, Ctrl-C stops the run. Another gives up waiting for that.
pub fn stop_on_interrupt(engine: Engine, run: RunId) -> Result<JoinHandle<()>> {
    #[cfg(unix)]
    let mut interrupts = signal::unix::signal(signal::unix::SignalKind::interrupt()).map_err(unreadable)?;
    #[cfg(windows)]
    let mut interrupts = signal::windows::ctrl_c().map_err(unreadable)?;
    Ok(tokio::spawn(async move {
        interrupts.recv().await;
        drop_set_aside();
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
