//! What a run did: its steps and messages, as a timeline, and its events.

use std::collections::VecDeque;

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

/// A stretch of a run's time.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Span {
    pub kind: SpanKind,
    pub title: String,
    /// How it ended, or why it failed.
    pub note: String,
    pub state: SpanState,
    /// How many consultations deep it is.
    pub level: usize,
    pub start: Timestamp,
    pub end: Option<Timestamp>,
    pub first_token_ms: Option<i64>,
    pub spend: Option<Spend>,
    /// Of a model call.
    pub step: Option<StepId>,
    pub prompt: Option<PromptShares>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SpanKind {
    Model,
    Retry,
    Summary,
    Guardrail,
    Tool,
    Consultation,
    Handoff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SpanState {
    Working,
    Waiting,
    Done,
    Failed,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunSheet {
    pub run: Run,
    pub timeline: Vec<Span>,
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

fn model_span(step: &Step, follows_failure: bool, level: usize) -> Span {
    let (kind, what) = match step.kind {
        StepKind::Summary => (SpanKind::Summary, "summary"),
        StepKind::Guardrail => (SpanKind::Guardrail, "guardrail"),
        _ if follows_failure => (SpanKind::Retry, "retry"),
        _ => (SpanKind::Model, "model"),
    };
    let state = match step.status {
        StepStatus::InProgress => SpanState::Working,
        StepStatus::Completed => SpanState::Done,
        _ => SpanState::Failed,
    };
    let Author { agent, model, provider, .. } = &step.author;
    Span {
        kind,
        title: format!("{agent} · {what}"),
        note: step.error.as_ref().map_or_else(|| format!("{model} at {provider}"), |error| error.message.clone()),
        state,
        level,
        start: step.started_at,
        end: step.ended_at,
        first_token_ms: step.first_token_at.map(|at| at.0 - step.started_at.0),
        spend: step.spend,
        step: Some(step.id.clone()),
        prompt: step.prompt,
    }
}

fn call_span(call: &ToolCall, step: &Step, level: usize) -> Span {
    let mut kind = if call.consultation().is_some() { SpanKind::Consultation } else { SpanKind::Tool };
    let (state, note, start, end) = match &call.state {
        CallState::Ended(result) => {
            kind = if result.handoff.is_some() { SpanKind::Handoff } else { kind };
            let (state, end) = (
                if result.is_error() { SpanState::Failed } else { SpanState::Done },
                result.ended_at.unwrap_or(step.started_at),
            );
            (state, word(&result.outcome).replace('_', " "), Timestamp(end.0 - result.duration_ms as i64), Some(end))
        }
        CallState::Dispatched { at, .. } => (SpanState::Working, String::new(), *at, None),
        CallState::Consulting { .. } => (SpanState::Working, String::new(), step.started_at, None),
        _ => (SpanState::Waiting, String::new(), step.started_at, None),
    };
    Span {
        kind,
        title: call.name.clone(),
        note,
        state,
        level,
        start,
        end,
        first_token_ms: None,
        spend: None,
        step: None,
        prompt: None,
    }
}

async fn timeline_of(reader: &mut Reader, id: &RunId, level: usize) -> Result<Vec<Span>> {
    let RunReport { steps, messages, .. } = report_of(reader, id).await?;
    let (mut timeline, mut follows_failure) = (Vec::new(), false);
    for step in &steps {
        if step.kind != StepKind::ToolCalls {
            timeline.push(model_span(step, follows_failure, level));
            if step.kind == StepKind::MessageCreation {
                follows_failure = step.status == StepStatus::Failed;
            }
            continue;
        }
        for call in messages
            .iter()
            .filter(|message| Some(&message.id) == step.message_id.as_ref())
            .flat_map(Message::tool_calls)
        {
            timeline.push(call_span(call, step, level));
            // An archive could hold runs that consult each other.
            if let Some(inner) = call.consultation().filter(|_| level < limits::CONSULTATION_DEPTH) {
                timeline.extend(Box::pin(timeline_of(reader, inner, level + 1)).await.unwrap_or_default());
            }
        }
    }
    Ok(timeline)
}

impl Engine {
    pub async fn run_report(&self, id: &RunId) -> Result<RunReport> {
        report_of(&mut self.store.read().await?, id).await
    }

    pub async fn run_sheet(&self, id: &RunId) -> Result<RunSheet> {
        let mut reader = self.store.read().await?;
        Ok(RunSheet { run: reader.run(id).await?, timeline: timeline_of(&mut reader, id, 0).await? })
    }

    pub async fn run_events(&self, id: &RunId) -> Result<RunEvents> {
        let mut reader = self.store.read().await?;
        let (log, messages) = (reader.events(id).await?, report_of(&mut reader, id).await?.messages);
        let (mut current, mut events) = (None::<&Message>, Vec::new());
        for event in log {
            current = event.message_id.as_ref().map_or(current, |id| messages.iter().find(|message| message.id == *id));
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
