//! What a run did: its steps, messages and events.

use std::collections::{HashMap, VecDeque};

use bobbin_domain::*;
use bobbin_store::{Detail, Reader};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::Engine;

/// The window keeps the service's own payloads of this many runs, in memory, and this much of each.
const RAW_RUNS: usize = 8;
const RAW_BYTES: usize = 512 << 10;
const GLIMPSE_BYTES: usize = 300;

pub struct RunReport {
    pub run: Run,
    pub steps: Vec<Step>,
    /// What it wrote, abandoned attempts included.
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunEvents {
    /// Each with a glimpse of what it refers to.
    pub events: Vec<(LoggedEvent, String)>,
    /// The service's own payloads, one a line, if they are still held.
    pub raw: Option<String>,
}

#[derive(Default)]
pub(crate) struct RawPayloads(VecDeque<(RunId, String)>);

pub(crate) async fn report_of(reader: &mut Reader, id: &RunId) -> Result<RunReport> {
    let (run, steps) = (reader.run(id).await?, reader.steps(id).await?);
    let mut messages: Vec<Message> = Vec::new();
    for id in steps.iter().filter_map(|step| step.message_id.as_ref()) {
        if messages.last().is_none_or(|last| last.id != *id) {
            messages.push(reader.message(id).await?);
        }
    }
    Ok(RunReport { run, steps, messages })
}

/// All of a consultation's messages, its input first.
pub(crate) async fn conversation_of(reader: &mut Reader, id: &RunId) -> Result<Vec<Message>> {
    let Some(last) = reader.run(id).await?.anchor else { return Ok(Vec::new()) };
    let branch = reader.place(&last).await?.segment;
    reader.messages(branch, 0..u32::MAX, Detail::Neutral).await
}

pub(crate) fn by_id(messages: &[Message]) -> HashMap<&MessageId, &Message> {
    messages.iter().map(|message| (&message.id, message)).collect()
}

impl Engine {
    pub async fn run_report(&self, id: &RunId) -> Result<RunReport> {
        report_of(&mut self.store.read().await?, id).await
    }

    pub async fn run_events(&self, id: &RunId) -> Result<RunEvents> {
        let mut reader = self.store.read().await?;
        let (log, messages) = (reader.events(id).await?, report_of(&mut reader, id).await?.messages);
        let (mut current, mut events, by_id) = (None::<&Message>, Vec::new(), by_id(&messages));
        for event in log {
            current = event.message_id.as_ref().map_or(current, |id| by_id.get(id).copied());
            let call = current.and_then(|message| message.tool_calls().find(|call| call.id == event.about));
            let glimpse = match (event.kind.as_str(), call) {
                ("message_output", _) => current.map(Message::text).unwrap_or_default(),
                ("tool_call", Some(call)) => format!("{} {}", call.name, call.arguments),
                ("tool_output", Some(call)) => call.result().output.clone(),
                (_, call) => call.map(|call| call.name.clone()).unwrap_or_default(),
            };
            events.push((event, trimmed(&glimpse, GLIMPSE_BYTES).into_owned()));
        }
        let raw = self.local().raw.0.iter().find(|(run, _)| run == id).map(|(_, raw)| raw.clone());
        Ok(RunEvents {
            events,
            raw: raw.filter(|_| messages.iter().all(|message| message.status != MessageStatus::Deleted)),
        })
    }

    /// The exact body that a step sent to the model, if it sent one and that is still kept.
    pub async fn request_of(&self, step: &StepId) -> Result<Option<String>> {
        Ok(self.store.read().await?.request(step).await?.map(|body| String::from_utf8_lossy(&body).into_owned()))
    }

    pub(crate) fn keep_raw(&self, run: &RunId, payloads: impl Iterator<Item = Value>) {
        let RawPayloads(runs) = &mut self.local().raw;
        let index = runs.iter().position(|(other, _)| other == run).unwrap_or_else(|| {
            runs.truncate(RAW_RUNS - 1);
            runs.push_front((run.clone(), String::new()));
            0
        });
        let text = &mut runs[index].1;
        for payload in payloads {
            if text.len() < RAW_BYTES {
                *text += &format!("{payload}\n");
                *text += if text.len() < RAW_BYTES { "" } else { "(The rest is not kept.)" };
            }
        }
    }
}
