//! Sorts what a model writes into reasoning, text and tool calls, as it arrives.

use serde_json::Value;

const THINK: &str = "<think>";
const THINK_END: &str = "</think>";
pub const CALL: &str = "<tool_call>";
const CALL_END: &str = "</tool_call>";

#[derive(Debug, PartialEq)]
pub enum Piece {
    Reasoning(String),
    Text(String),
    Call { name: String, arguments: String },
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Reasoning can begin only here.
    Start,
    Reasoning,
    Text,
    Call,
}

pub struct Splitter {
    state: State,
    held: String,
    /// White space after a tag is dropped.
    follows_tag: bool,
    has_tools: bool,
}

impl Splitter {
    pub fn new(has_tools: bool) -> Self {
        Self { state: State::Start, held: String::new(), follows_tag: false, has_tools }
    }

    pub fn push(&mut self, text: &str) -> Vec<Piece> {
        self.held += text;
        let mut pieces = Vec::new();
        while self.advance(&mut pieces) {}
        pieces
    }

    pub fn finish(mut self) -> Vec<Piece> {
        match self.state {
            State::Call => calls(&self.held, ""),
            _ => self.release(self.held.len()).into_iter().collect(),
        }
    }

    /// Returns whether the state changed.
    fn advance(&mut self, pieces: &mut Vec<Piece>) -> bool {
        let (tag, next) = match self.state {
            State::Start if self.held.trim_start().starts_with(THINK) => (THINK, State::Reasoning),
            State::Start if THINK.starts_with(self.held.trim_start()) => return false,
            State::Start => {
                self.state = State::Text;
                return true;
            }
            State::Reasoning => (THINK_END, State::Text),
            State::Text if self.has_tools => (CALL, State::Call),
            State::Text => {
                pieces.extend(self.release(self.held.len()));
                return false;
            }
            State::Call => (CALL_END, State::Text),
        };
        let Some(place) = self.held.find(tag) else {
            if self.state != State::Call {
                // What may turn out to be the tag waits, with the white space before it.
                let doubtful = (1..tag.len()).rfind(|&length| self.held.ends_with(&tag[..length])).unwrap_or(0);
                pieces.extend(self.release(self.held[..self.held.len() - doubtful].trim_end().len()));
            }
            return false;
        };
        let rest = self.held.split_off(place + tag.len());
        match self.state {
            State::Call => pieces.extend(calls(&self.held[..place], CALL_END)),
            _ => pieces.extend(self.release(self.held[..place].trim_end().len())),
        }
        (self.held, self.state, self.follows_tag) = (rest, next, true);
        true
    }

    fn release(&mut self, length: usize) -> Option<Piece> {
        let text: String = self.held.drain(..length).collect();
        let text = if self.follows_tag { text.trim_start().into() } else { text };
        self.follows_tag &= text.is_empty();
        let piece = if self.state == State::Reasoning { Piece::Reasoning } else { Piece::Text };
        (!text.is_empty()).then(|| piece(text))
    }
}

/// One call, or a list of them. Anything else is shown as it was written.
fn calls(written: &str, end: &str) -> Vec<Piece> {
    let call = |call: &Value| {
        let arguments = match call.get("arguments").or(call.get("parameters")) {
            Some(Value::String(text)) => text.clone(),
            None | Some(Value::Null) => "{}".into(),
            Some(arguments) => arguments.to_string(),
        };
        Some(Piece::Call { name: call["name"].as_str()?.into(), arguments })
    };
    let calls = match serde_json::from_str(written) {
        Ok(Value::Array(list)) => list.iter().map(call).collect(),
        Ok(one) => call(&one).map(|call| vec![call]),
        Err(_) => None,
    };
    calls.unwrap_or_else(|| vec![Piece::Text(format!("{CALL}{written}{end}"))])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reasoning, text and calls, which have to be the same wherever the tokens end.
    fn split(written: &str, has_tools: bool) -> [String; 3] {
        let characters: Vec<char> = written.chars().collect();
        let in_steps = |step| {
            let mut splitter = Splitter::new(has_tools);
            let mut pieces: Vec<_> =
                characters.chunks(step).flat_map(|chunk| splitter.push(&String::from_iter(chunk))).collect();
            pieces.extend(splitter.finish());
            let mut sorted = <[String; 3]>::default();
            for piece in pieces {
                match piece {
                    Piece::Reasoning(text) => sorted[0] += &text,
                    Piece::Text(text) => sorted[1] += &text,
                    Piece::Call { name, arguments } => sorted[2] += &(name + &arguments),
                }
            }
            sorted
        };
        (2..=characters.len()).for_each(|step| assert_eq!(in_steps(step), in_steps(1)));
        in_steps(1)
    }

    #[test]
    fn reasoning_text_and_calls_are_told_apart() {
        let written = "<think>\n1 < 2, né?\n</think>\n\nSo <b>.\n<tool_call>\n{\"name\": \"a\", \"arguments\": {\"x\": 1}}\n\
            </tool_call>\n<tool_call>[{\"name\": \"b\"}]";
        assert_eq!(split(written, true), ["1 < 2, né?", "So <b>.", "a{\"x\":1}b{}"]);
        assert_eq!(split("<think>cut off </th", true), ["cut off </th", "", ""]);
    }

    #[test]
    fn what_only_looks_like_a_tag_stays_text() {
        for text in ["<thin", "Write <think> first. <tool", "<tool_call>{\"name\": 1}</tool_call>", "<tool_call>{\"na"]
        {
            assert_eq!(split(text, true), ["", text, ""]);
        }
        let call = "<tool_call>{\"name\": \"a\"}</tool_call>";
        assert_eq!(split(call, false), ["", call, ""]);
    }
}
