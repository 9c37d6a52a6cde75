//! The many ways to say that a prompt is too long.

use super::Report;
use crate::Remedy;
use crate::json::Fields;

const PHRASES: &[&str] = &[
    "context_length_exceeded",
    "context length exceeded",
    "exceed_context_size",
    "context size has been exceeded",
    "exceeds the context",
    "exceed context limit",
    "exceeds the available context",
    "than the context length",
    "context window exceeds",
    "maximum context length",
    "maximum model length",
    "maximum prompt length",
    "prompt is too long",
    "prompt too long",
    "input is too long",
    "exceeds the maximum number of tokens",
    "reduce the length of the messages",
    "too large for model",
    "exceeded model token limit",
    "context length of only",
    // Larger than a whole minute's allowance, which no wait can help.
    "request too large",
];

/// What stands before the window, the most telling first.
const BEFORE_WINDOW: &[&str] = &[
    "maximum context length is ",
    "maximum prompt length is ",
    "maximum model length of ",
    "context size (",
    "context length (",
    "context length of only ",
    "tokens allowed (",
    "tokens allowed ",
    "for model with ",
    "n_ctx: ",
    "limit of ",
    "limit ",
    " > ",
];

const BEFORE_PROMPT: &[&str] = &[
    "tokens (",
    "too long: ",
    "context limit: ",
    "token count (",
    "resulted in ",
    "request has ",
    "contains ",
    "request (",
    "requested about ",
    "requested ",
];

pub fn remedy(report: &Report, status: u16) -> Option<Remedy> {
    if status != 413 && !report.says(PHRASES) {
        return None;
    }
    let after = |markers: &[&str]| markers.iter().find_map(|marker| number_after(&report.clues, marker));
    Some(Remedy::Shorten {
        window: report.error["n_ctx"].tokens().or_else(|| after(BEFORE_WINDOW)),
        prompt_tokens: report.error["n_prompt_tokens"].tokens().or_else(|| after(BEFORE_PROMPT)),
    })
}

fn number_after(text: &str, marker: &str) -> Option<u32> {
    text.split(marker).skip(1).find_map(|rest| {
        let digits = rest.split(|c: char| !c.is_ascii_digit() && c != ',').next()?;
        digits.replace(',', "").parse().ok().filter(|&number| number > 0)
    })
}
