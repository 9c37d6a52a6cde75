use bobbin_domain::{ErrorCode, Result};
use bobbin_engine::Outgoing;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use crate::ask::Addressee;
use crate::stream::Terminal;
use crate::{input, output};

pub async fn perform(terminal: &mut Terminal, addressee: Addressee) -> Result<()> {
    let mut next = addressee.outgoing(&terminal.engine, String::new()).await?;
    let agent = terminal.engine.agent_for(&next).await?;
    let interactive = input::can_prompt();
    if interactive {
        output::aside(&format!("Talking to {}. Ctrl-C stops an answer, Ctrl-D leaves.\n", agent.spec.name), true);
    }
    // The prompt goes to the terminal itself, so that redirected output holds only answers.
    let behavior = if interactive { Behavior::PreferTerm } else { Behavior::Stdio };
    let config = Config::builder().auto_add_history(true).behavior(behavior).build();
    let mut editor = DefaultEditor::with_config(config).map_err(input::unreadable)?;
    loop {
        let reading =
            tokio::task::spawn_blocking(move || (editor.readline(if interactive { "> " } else { "" }), editor));
        let line;
        (line, editor) = reading.await.map_err(input::unreadable)?;
        let text = match line {
            Ok(text) if text.trim().is_empty() => continue,
            Ok(text) if ["exit", "quit"].contains(&text.trim()) => break,
            Ok(text) => text,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => break,
            Err(error) => return Err(input::unreadable(error)),
        };
        match terminal.send(Outgoing { text, ..next.clone() }).await {
            Ok((thread, _)) => (next.thread, next.recipient) = (Some(thread), None),
            // The line is still in the editor's history.
            Err(error) if interactive && error.code != ErrorCode::Storage => {
                output::note(format_args!("error: {error}"))
            }
            Err(error) => return Err(error),
        }
    }
    if let Some(thread) = next.thread.filter(|_| interactive) {
        output::aside(&format!("Come back with: bobbin chat --thread {thread}\n"), true);
    }
    Ok(())
}
