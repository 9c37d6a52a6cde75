//! The tags in which Open WebUI keeps reasoning and tool calls inside an answer's text.

use html_escape::decode_html_entities;

use crate::draft::Draft;
use crate::json;

pub fn read(draft: &mut Draft, mut text: &str) {
    if let Some(rest) = text.trim_start().strip_prefix("<think>") {
        let (thought, after) = rest.split_once("</think>").unwrap_or((rest, ""));
        draft.think(thought);
        text = after;
    }
    let mut from = 0;
    while let Some(start) = text[from..].find("<details ").map(|at| from + at)
        && let Some((tag, rest)) = text[start..].split_once('>')
    {
        from = start + tag.len();
        let kind = attribute(tag, "type");
        // Any other is the model's own HTML.
        if !matches!(kind.as_str(), "reasoning" | "tool_calls" | "code_interpreter") {
            continue;
        }
        draft.say(&text[..start]);
        let (body, after) = rest.split_once("</details>").unwrap_or((rest, ""));
        let body = decode_html_entities(body.split_once("</summary>").map_or(body, |(_, body)| body).trim());
        match kind.as_str() {
            "reasoning" => draft.think(&body.lines().map(unquote).collect::<Vec<_>>().join("\n")),
            "tool_calls" => {
                draft.call("", &attribute(tag, "name"), unwrap(&attribute(tag, "arguments")));
                if attribute(tag, "done") != "false" {
                    let result = attribute(tag, "result");
                    draft.output("", "", unwrap(if result.is_empty() { &body } else { &result }), false);
                }
            }
            _ => {
                let code = body.strip_prefix("```").and_then(|code| code.split_once('\n')?.1.strip_suffix("```"));
                draft.call("", &kind, code.unwrap_or(&body).trim_end().into());
                draft.output("", "", unwrap(&attribute(tag, "output")), false);
            }
        }
        (text, from) = (after, 0);
    }
    draft.say(text);
}

fn unquote(line: &str) -> &str {
    line.strip_prefix("> ").or(line.strip_prefix('>')).unwrap_or(line)
}

/// Values are written as JSON, even those that are JSON text already.
fn unwrap(text: &str) -> String {
    json::with(text.as_bytes(), |value| value.written()).unwrap_or_else(|| text.into())
}

pub fn attribute(tag: &str, name: &str) -> String {
    let mut fields = tag.split('"');
    while let (Some(before), Some(value)) = (fields.next(), fields.next()) {
        if before.split_whitespace().next_back().and_then(|word| word.strip_suffix('=')) == Some(name) {
            return decode_html_entities(value).into_owned();
        }
    }
    String::new()
}
