//! A run's events as text: the answer on standard output, and all else on standard error.

use std::collections::HashMap;
use std::io::{IsTerminal, stderr, stdout};

use bobbin_domain::{Event, EventKind, MessageStatus, Result, RunId, Timestamp, trimmed, word};

use crate::output;

/// Of a call's arguments or output. `run show --json` has the whole.
const GLIMPSE_BYTES: usize = 1200;

/// Which stream has a line that is not finished.
#[derive(Clone, Copy, PartialEq)]
enum OpenLine {
    Answer,
    /// Reasoning, or a tool's output.
    Aside,
}

#[derive(Default)]
pub struct Printer {
    open_line: Option<OpenLine>,
    speaker: Option<(RunId, String)>,
    /// What each working call has had printed.
    streamed: HashMap<String, String>,
}

impl Printer {
    pub fn print(&mut self, event: &Event) -> Result<()> {
        let is_inner = event.consulted_by.is_some();
        let note = match &event.kind {
            // Its answer comes as the result of the call that consulted it.
            EventKind::TextDelta { .. }
            | EventKind::ReasoningDelta { .. }
            | EventKind::MessageOutput { .. }
            | EventKind::RunStatus { .. }
            | EventKind::AgentUpdated { .. }
                if is_inner =>
            {
                return Ok(());
            }
            EventKind::AgentUpdated { agent } => match self.speaker.replace((event.run_id.clone(), agent.clone())) {
                Some((run, before)) if run == event.run_id && before != *agent => format!("Handed over to {agent}."),
                _ => return Ok(()),
            },
            EventKind::Guardrail { rule, stage, action } => {
                format!("Guardrail “{rule}”: {} on {}.", word(action), word(stage))
            }
            EventKind::TextDelta { text, .. } => {
                self.write_on(Some(OpenLine::Answer))?;
                self.open_line = Some(OpenLine::Answer).filter(|_| !text.ends_with('\n'));
                return output::text(text);
            }
            EventKind::ReasoningDelta { text, .. } if stderr().is_terminal() && stdout().is_terminal() => {
                self.write_on(Some(OpenLine::Aside))?;
                output::aside(text, true);
                return Ok(());
            }
            EventKind::MessageOutput { status: MessageStatus::Abandoned, .. } => {
                "(The attempt above is abandoned.)".into()
            }
            EventKind::MessageOutput { .. } => return self.write_on(None),
            EventKind::ToolCall { name, arguments, raw_arguments, .. } => {
                format!(
                    "→ {name} {}",
                    trimmed(&raw_arguments.clone().unwrap_or_else(|| arguments.to_string()), GLIMPSE_BYTES)
                )
            }
            EventKind::ToolOutputDelta { call_id, text } => {
                self.write_on(Some(OpenLine::Aside))?;
                self.open_line = Some(OpenLine::Aside).filter(|_| !text.ends_with('\n'));
                self.streamed.entry(call_id.clone()).or_default().push_str(text);
                output::aside(text, true);
                return Ok(());
            }
            EventKind::ToolOutput { call_id, output, is_error, changes } => {
                self.write_on(self.open_line.filter(|line| *line == OpenLine::Answer))?;
                let streamed = self.streamed.remove(call_id).unwrap_or_default();
                let rest = trimmed(output.strip_prefix(streamed.trim_end()).unwrap_or(output).trim(), GLIMPSE_BYTES);
                let changes: String =
                    changes.iter().map(|file| format!("\n  {} {}", word(&file.kind), file.path)).collect();
                format!("{} {rest}{changes}", if *is_error { "✗" } else { "←" })
            }
            EventKind::ToolsUnavailable { error } | EventKind::ImagesUnseen { error } => format!("warning: {error}"),
            EventKind::HostedToolEnded { summary, .. } => format!("→ the service looked up: {summary}"),
            EventKind::Image { .. } => "(An image was saved in the thread. The window and an export show it.)".into(),
            EventKind::Retrying { attempt, retries, at, error } => {
                let seconds = (at.0 - Timestamp::now().0).max(0) as f64 / 1000.0;
                format!("{error}\nRetry {attempt} of {retries} in {seconds:.1} s.")
            }
            EventKind::Summarising => "Summarising the earlier messages.".into(),
            EventKind::BudgetWarning { spent, budget } => {
                format!("warning: This month has cost ${spent:.2}, which is past your monthly amount of ${budget:.2}.")
            }
            EventKind::RunStatus { error: Some(error), .. } => {
                self.write_on(None)?;
                output::note(format_args!("error: {error}"));
                return Ok(());
            }
            _ => return Ok(()),
        };
        // In a pipe, a message's text stays exactly as the model wrote it.
        if stdout().is_terminal() {
            self.write_on(None)?;
        }
        output::aside(&format!("{}{note}\n", if is_inner { "  " } else { "" }), true);
        Ok(())
    }

    /// Finishes the line of any other stream.
    fn write_on(&mut self, line: Option<OpenLine>) -> Result<()> {
        match std::mem::replace(&mut self.open_line, line).filter(|open| Some(*open) != line) {
            Some(OpenLine::Answer) => output::text("\n")?,
            Some(OpenLine::Aside) => output::note(""),
            None => {}
        }
        Ok(())
    }
}
