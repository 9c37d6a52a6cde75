//! Puts approvals and a tool's questions to the person at the terminal.

use bobbin_domain::{Diff, FormField, LineKind, OpenQuestion, Preview, Response, Result, plain};
use bobbin_engine::{Decision, WaitingCall};
use serde_json::Map;

use crate::keyboard::{self, Reply};
use crate::output;

pub enum Asked<T> {
    Answered(T),
    Interrupted,
    Left,
}

pub fn diff_text(diff: &Diff) -> String {
    let lines = diff.lines.iter().map(|line| match line.kind {
        LineKind::Same => format!("  {}\n", line.text),
        LineKind::Removed => format!("- {}\n", line.text),
        LineKind::Added => format!("+ {}\n", line.text),
        LineKind::Gap => format!("@ {}\n", line.text),
    });
    lines.chain(diff.remark.iter().map(|remark| format!("({remark})\n"))).collect()
}

fn proposal_text(WaitingCall { agent, proposal, .. }: &WaitingCall) -> String {
    let undo = proposal.undo.as_ref().map(|undo| format!(" ({undo})")).unwrap_or_default();
    let preview = match &proposal.preview {
        Preview::Diff(diff) => diff_text(diff),
        Preview::Text { text } | Preview::Address { url: text, .. } => {
            text.lines().map(|line| format!("  {line}\n")).collect()
        }
    };
    let wish = format!("{} {}", proposal.action, proposal.subject);
    let cautions: String = proposal.cautions.iter().map(|caution| format!("! {caution}\n")).collect();
    format!("{agent} wants to {}{undo}:\n{preview}{cautions}", wish.trim_end())
}

/// Every call that waits, with the id by which it can be answered.
pub fn waiting_text(calls: &[WaitingCall]) -> String {
    let is_unique = |call: &WaitingCall| calls.iter().filter(|other| other.call_id == call.call_id).count() == 1;
    let id = |call: &WaitingCall| if is_unique(call) { call.call_id.clone() } else { call.proposal.id.to_string() };
    calls.iter().map(|call| format!("\nCall {}. {}", id(call), proposal_text(call))).collect()
}

pub async fn ask_approval(call: &WaitingCall) -> Result<Asked<Decision>> {
    output::aside(&proposal_text(call), false);
    let proposal = &call.proposal;
    let offers = proposal.offers.iter().zip(1..).map(|(offer, number)| format!("  {number}: {}\n", offer.label));
    output::aside(&offers.collect::<String>(), false);
    let number = if proposal.offers.is_empty() { "" } else { " a number," };
    loop {
        let answer = match keyboard::ask(&format!("Allow? [y,{number} or n and a reason] ")).await? {
            Reply::End => return Ok(Asked::Left),
            Reply::Interrupted => return Ok(Asked::Interrupted),
            Reply::Line(answer) => answer,
        };
        let (first, reason) = answer.trim().split_once([' ', ',']).unwrap_or((answer.trim(), ""));
        return Ok(Asked::Answered(match answer.trim().parse::<usize>() {
            _ if keyboard::is_yes(&answer) => Decision::Approve,
            _ if ["n", "no"].contains(&first.to_lowercase().as_str()) => Decision::Decline { reason: reason.into() },
            Ok(number @ 1..) if number <= proposal.offers.len() => Decision::ApproveInThread { offer: number - 1 },
            _ => continue,
        }));
    }
}

pub async fn ask_question(question: &OpenQuestion) -> Result<Response> {
    output::note(format_args!("{} asks: {}", question.title, question.message));
    question.url.iter().for_each(output::note);
    let invitation = if question.url.is_some() { "Will you open that page? [y/N] " } else { "Answer? [y/N] " };
    match keyboard::ask(invitation).await? {
        Reply::Line(answer) if keyboard::is_yes(&answer) => {}
        Reply::Line(_) => return Ok(Response::Decline),
        _ => return Ok(Response::Cancel),
    }
    let mut values = Map::new();
    for field in &question.fields {
        let Reply::Line(typed) = keyboard::prompt(&label(field), &[]).await? else { return Ok(Response::Cancel) };
        let default = field.default.clone().filter(|_| typed.is_empty());
        values.insert(field.name.clone(), default.unwrap_or(typed.into()));
    }
    Ok(Response::Accept { values })
}

fn label(field: &FormField) -> String {
    let mut hints = vec![match field.choices.iter().map(|choice| plain(&choice.value)).collect::<Vec<_>>() {
        choices if choices.is_empty() => bobbin_domain::word(&field.kind),
        choices => choices.join(" | "),
    }];
    hints.extend(field.default.as_ref().map(|default| format!("default {}", plain(default))));
    hints.extend((!field.required).then(|| "optional".into()));
    format!("{} ({}): ", field.title, hints.join(", "))
}
