//! A tool call in plain words.

use bobbin_domain::{CallState, Outcome, RunId, SERVER_SEPARATOR, ToolCall, trimmed};
use serde::Serialize;
use ts_rs::TS;

use crate::is_safe_to_open;

/// Of what a tool is writing. The whole is there when it ends.
const LIVE_BYTES: usize = 8000;
const ARGUMENTS_BYTES: usize = 30_000;
const SUBJECT_BYTES: usize = 200;

#[derive(Clone, Debug, Serialize, TS)]
pub struct ShownCall {
    /// With its arguments laid out for reading.
    pub call: ToolCall,
    /// Such as "Read", or "Ran" once it has.
    pub verb: String,
    /// Such as the file or the command.
    pub subject: String,
    /// Those of its changed files that may be handed to another program.
    pub openable: Vec<String>,
    pub consultation: Option<RunId>,
}

/// A server's tool as `server: tool`.
pub(crate) fn title_of(call: &ToolCall) -> String {
    call.name.replacen(SERVER_SEPARATOR, ": ", 1)
}

impl From<ToolCall> for ShownCall {
    fn from(mut call: ToolCall) -> Self {
        let arguments = call.parsed_arguments().ok();
        let succeeded = call.ended_mut().is_some_and(|result| result.outcome == Outcome::Succeeded);
        let (verb, subject) = match bobbin_tools::built_in(&call.name) {
            Some(tool) => {
                let subject =
                    arguments.as_ref().and_then(|arguments| arguments[tool.subject].as_str()).unwrap_or_default();
                let subject = subject[..subject.floor_char_boundary(SUBJECT_BYTES)].trim();
                (if succeeded { tool.done } else { tool.title }, if subject == "." { "" } else { subject }.into())
            }
            None if call.consultation().is_some() => {
                let input = arguments.as_ref().and_then(|arguments| arguments["input"].as_str()).unwrap_or_default();
                let partner = call.name.trim_start_matches("ask_").replace('_', " ");
                (
                    if succeeded { "Asked" } else { "Ask" },
                    format!("{partner}: {}", &input[..input.floor_char_boundary(SUBJECT_BYTES)]),
                )
            }
            None => (if succeeded { "Used" } else { "Use" }, title_of(&call)),
        };
        let laid_out = arguments.map_or(call.arguments, |arguments| format!("{arguments:#}"));
        call.arguments = trimmed(&laid_out, ARGUMENTS_BYTES).into();
        if let CallState::Dispatched { output, .. } = &mut call.state {
            output.drain(..output.ceil_char_boundary(output.len().saturating_sub(LIVE_BYTES)));
        }
        let files = call.ended_mut().into_iter().flat_map(|result| &result.changes).flat_map(|changes| &changes.files);
        let openable = files.map(|file| file.path.clone()).filter(|path| is_safe_to_open(path.as_ref())).collect();
        Self { consultation: call.consultation().cloned(), call, verb: verb.into(), subject, openable }
    }
}
