//! `bobbin run show`.

use bobbin_domain::{Message, PromptShares, Result, Run, RunId, ToolCall, word};
use bobbin_engine::{Engine, RunReport, Span};
use serde_json::{Value, json};

use crate::{consent, output, thread};

#[derive(clap::Args)]
pub struct Arguments {
    pub run: RunId,
    #[arg(long)]
    pub json: bool,
    /// Also show the exact body of each request to a model
    #[arg(long)]
    pub requests: bool,
    /// Also list its events
    #[arg(long)]
    pub events: bool,
}

pub async fn show(engine: &Engine, Arguments { run: id, json, requests, events }: Arguments) -> Result<()> {
    let sheet = engine.run_sheet(&id).await?;
    let events = if events { Some(engine.run_events(&id).await?.events) } else { None };
    if json {
        let mut shown = as_json(engine, &id, requests).await?;
        shown["timeline"] = json!(sheet.timeline);
        if let Some(events) = events {
            shown["events"] = events.iter().map(|(event, _)| json!(event)).collect();
        }
        return output::json(&shown);
    }
    print_facts(
        &sheet.run,
        sheet.timeline.iter().rfind(|span| span.level == 0 && span.prompt.is_some()).and_then(|span| span.prompt),
    )?;
    output::line("")?;
    output::table(sheet.timeline.iter().map(span_row), "No steps yet.")?;
    output::text(&consent::waiting_text(&engine.waiting_calls(&id).await?))?;
    if let Some(events) = events {
        output::line("")?;
        let rows = events.into_iter().map(|(event, glimpse)| {
            let kind = if event.count > 1 { format!("{} × {}", event.kind, event.count) } else { event.kind };
            [event.seq.to_string(), event.at.local("%H:%M:%S%.3f"), kind, event.about, glimpse.replace('\n', " ")]
        });
        output::table(rows, "No events yet.")?;
    }
    for step in sheet.timeline.iter().filter(|_| requests).flat_map(|span| &span.step) {
        engine.request_of(step).await?.iter().try_for_each(|body| output::line(format_args!("\n{body}")))?;
    }
    Ok(())
}

async fn as_json(engine: &Engine, id: &RunId, with_requests: bool) -> Result<Value> {
    let RunReport { run, steps, mut messages } = engine.run_report(id).await?;
    for result in messages.iter_mut().flat_map(Message::tool_calls_mut).filter_map(ToolCall::ended_mut) {
        result.output = engine.output_of(result).await?;
    }
    let mut shown = thread::run_json(&run);
    (shown["steps"], shown["messages"]) = (json!(steps), messages.iter().map(thread::message_json).collect());
    for (index, step) in steps.iter().enumerate().filter(|_| with_requests) {
        shown["steps"][index]["request"] = json!(engine.request_of(&step.id).await?);
    }
    Ok(shown)
}

fn print_facts(run: &Run, prompt: Option<PromptShares>) -> Result<()> {
    let history: Vec<_> =
        run.history.iter().map(|change| format!("{} {}", change.at.local("%H:%M:%S"), word(&change.status))).collect();
    let saw = |PromptShares { instructions, tools, tool_count, messages, message_count, left_out, has_summary }| {
        let cut = format!("; {left_out} earlier {}", if has_summary { "summarised" } else { "left out" });
        format!(
            "about {instructions} tokens of instructions, {tools} of tools ({tool_count}), {messages} of messages ({message_count}){}",
            if left_out > 0 { &cut } else { "" }
        )
    };
    let until = if run.overrides.handed_over { ", until the handoff" } else { "" };
    output::fields([
        ("Run", Some(run.id.to_string())),
        ("Thread", Some(run.thread_id.to_string())),
        ("Status", Some(word(&run.status))),
        ("Why", run.error.as_ref().map(|error| error.message.clone()).or(run.shortfall().map(String::from))),
        ("History", Some(history.join(", "))),
        ("Resumes", run.resumes.as_ref().map(RunId::to_string)),
        ("Consulted by", run.consulted_by.as_ref().map(RunId::to_string)),
        ("Agent", Some(format!("{} ({} at {})", run.author.agent, run.author.model, run.author.provider))),
        ("Chosen model", run.overrides.model.as_ref().map(|chosen| format!("{}{until}", chosen.model))),
        ("Effort", run.overrides.effort.as_ref().map(|effort| format!("{}{until}", word(effort)))),
        ("Extra instructions", Some(run.overrides.instructions.clone())),
        ("Used", Some(output::spend(&run.spend))),
        ("Last saw", prompt.map(saw)),
    ])
}

fn span_row(span: &Span) -> [String; 5] {
    let took = span.end.map_or_else(|| word(&span.state), |end| format!("{} ms", end.0 - span.start.0));
    let first_token = span.first_token_ms.map(|ms| format!("first token {ms} ms")).unwrap_or_default();
    let note =
        span.spend.map_or_else(|| span.note.clone(), |spend| format!("{}, {}", span.note, output::spend(&spend)));
    [span.start.local("%H:%M:%S"), "  ".repeat(span.level) + &span.title, took, first_token, note]
}
