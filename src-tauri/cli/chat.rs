use std::process::ExitCode;

use bobbin_domain::{ErrorCode, Result, RunStatus};
use bobbin_engine::Outgoing;

use crate::ask::Addressee;
use crate::keyboard::{self, Reply};
use crate::output;
use crate::stream::{Terminal, exit_code};

/// A script gets the exit status of its last run. A person has seen how each ended.
pub async fn perform(terminal: &mut Terminal, addressee: Addressee) -> Result<ExitCode> {
    let interactive = keyboard::is_present();
    if interactive {
        crate::first_run::offer(terminal).await?;
    }
    let mut next = addressee.outgoing(&terminal.engine, String::new()).await?;
    let agent = terminal.engine.agent_for(&next).await?;
    if interactive {
        output::aside(&format!("Talking to {}. Ctrl-C stops an answer, Ctrl-D leaves.\n", agent.spec.name), true);
    }
    let (mut sent, mut status) = (Vec::new(), RunStatus::Completed);
    // A thread that waits for an approval takes no more messages.
    while status != RunStatus::RequiresAction {
        let text = match if interactive { keyboard::message(&sent).await? } else { keyboard::next_line().await? } {
            Reply::Line(text) if text.trim().is_empty() => continue,
            Reply::Line(text) if ["exit", "quit"].contains(&text.trim()) => break,
            Reply::Line(text) => text,
            Reply::Interrupted if interactive => continue,
            Reply::Interrupted => return Ok(exit_code(RunStatus::Cancelled)),
            Reply::End => break,
        };
        sent.push(text.clone());
        match terminal.send(Outgoing { text, ..next.clone() }).await {
            Ok((thread, ended)) => {
                (next.thread, next.recipient, next.attachments, status) = (Some(thread), None, Vec::new(), ended)
            }
            // The line is still in the editor's history.
            Err(error) if interactive && !matches!(error.code, ErrorCode::Storage | ErrorCode::DamagedData) => {
                output::note(format_args!("error: {error}"))
            }
            Err(error) => return Err(error),
        }
    }
    if let Some(thread) = next.thread.filter(|_| interactive && !next.temporary) {
        output::aside(&format!("Come back with: bobbin chat --thread {thread}\n"), true);
    }
    Ok(if interactive && status != RunStatus::RequiresAction { ExitCode::SUCCESS } else { exit_code(status) })
}
