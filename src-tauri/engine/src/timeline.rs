//! A run's model calls and tool calls as stretches of time.

use bobbin_domain::*;
use bobbin_store::Reader;
use serde::Serialize;
use ts_rs::TS;

use crate::Engine;
use crate::report::{RunReport, by_id, report_of};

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
        title: crate::shown_call::title_of(call),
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
    let by_id = by_id(&messages);
    for step in &steps {
        if step.kind != StepKind::ToolCalls {
            timeline.push(model_span(step, follows_failure, level));
            if step.kind == StepKind::MessageCreation {
                follows_failure = step.status == StepStatus::Failed;
            }
            continue;
        }
        for call in step.message_id.iter().filter_map(|id| by_id.get(id)).flat_map(|message| message.tool_calls()) {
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
    pub async fn run_sheet(&self, id: &RunId) -> Result<RunSheet> {
        let mut reader = self.store.read().await?;
        Ok(RunSheet { run: reader.run(id).await?, timeline: timeline_of(&mut reader, id, 0).await? })
    }
}
