//! Cuts a body into payloads.
//!
//! Servers answer with server-sent events, with lines of JSON, or with one JSON document, whatever their content type
//! says, and some switch to bare JSON for an error in mid-stream. SSE libraries give up on those and on bad UTF-8.

use std::borrow::Cow;
use std::collections::VecDeque;

use memchr::memchr2;
use serde_json::value::RawValue;

use crate::failure::Fault;
use crate::json::is_json;

/// Room for a large image in base64.
const PAYLOAD_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Frame {
    pub payload: String,
    pub is_error: bool,
}

#[derive(Default)]
pub struct Frames {
    ready: VecDeque<Frame>,
    unfinished_line: Vec<u8>,
    follows_carriage_return: bool,
    event: Frame,
    /// Lines that are not SSE, since the last event.
    stray: String,
}

impl Frames {
    pub fn next(&mut self) -> Option<Frame> {
        self.ready.pop_front()
    }

    pub fn push(&mut self, mut bytes: &[u8]) -> Result<(), Fault> {
        while let Some(end) = memchr2(b'\n', b'\r', bytes) {
            let ends_same_line = end == 0 && bytes[0] == b'\n' && self.follows_carriage_return;
            if !ends_same_line {
                self.end_line(&bytes[..end]);
            }
            self.follows_carriage_return = bytes[end] == b'\r';
            bytes = &bytes[end + 1..];
        }
        self.follows_carriage_return &= bytes.is_empty();
        self.unfinished_line.extend_from_slice(bytes);
        let held = self.unfinished_line.len() + self.event.payload.len() + self.stray.len();
        if held > PAYLOAD_BYTES { Err(Fault::TooLarge) } else { Ok(()) }
    }

    /// Takes what the end of the body left unterminated, if it is whole.
    pub fn end(&mut self) {
        if !self.unfinished_line.is_empty() {
            self.end_line(b"");
        }
        if self.event.is_error || self.event.payload == "[DONE]" || is_json(&self.event.payload) {
            self.dispatch();
        }
        let documents = match serde_json::from_str::<Vec<&RawValue>>(&self.stray) {
            Ok(list) => list,
            Err(_) => serde_json::from_str(&self.stray).into_iter().collect(),
        };
        let objects = documents.iter().map(|document| document.get()).filter(|json| json.starts_with('{'));
        self.ready.extend(objects.map(|json| Frame { payload: json.into(), is_error: false }));
    }

    /// What the body held in place of payloads, such as a web page. JSON that was cut off does not count.
    pub fn stray_text(&mut self) -> String {
        let is_cut_off =
            self.stray.starts_with(['{', '[']) && !is_json(&self.stray) || "data:".starts_with(self.stray.trim());
        if is_cut_off { String::new() } else { std::mem::take(&mut self.stray) }
    }

    fn end_line(&mut self, rest: &[u8]) {
        if self.unfinished_line.is_empty() {
            return self.read_line(&decode(rest));
        }
        let mut line = std::mem::take(&mut self.unfinished_line);
        line.extend_from_slice(rest);
        self.read_line(&decode(&line));
    }

    fn read_line(&mut self, line: &str) {
        let line = line.trim_start_matches('\u{feff}');
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        match field {
            _ if line.is_empty() => self.dispatch(),
            "data" | "error" | "event" => {
                // Some servers leave out the blank line between events.
                if !self.event.payload.is_empty() && !self.event.payload.contains('\n') && is_json(&self.event.payload)
                {
                    self.dispatch();
                }
                let value = value.trim();
                self.event.is_error |= field == "error" || field == "event" && value == "error";
                if field != "event" {
                    let between = if self.event.payload.is_empty() { "" } else { "\n" };
                    self.event.payload.reserve(value.len() + 1);
                    self.event.payload.extend([between, value]);
                }
            }
            "" | "id" | "retry" => {}
            _ if self.stray.is_empty() && line.starts_with('{') && is_json(line) => {
                self.ready.push_back(Frame { payload: line.into(), is_error: false });
            }
            _ => self.stray.extend([line, "\n"]),
        }
    }

    fn dispatch(&mut self) {
        let event = std::mem::take(&mut self.event);
        // Anything else is a server's way to keep the line open.
        if event.payload.starts_with('{') || event.payload == "[DONE]" || event.is_error && !event.payload.is_empty() {
            self.stray.clear();
            self.ready.push_back(event);
        }
    }
}

/// Valid text, which is nearly all, is checked several times faster than the lossy call does it.
fn decode(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::from)
}

/// Replaces `\ud83d` and its like when the other half is missing, as when a server cuts a token inside an emoji.
pub fn without_lone_surrogates(json: &str) -> Option<String> {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut repaired, mut rest) = (String::new(), json);
    while let Some(start) = rest.find('\\') {
        repaired += &rest[..start];
        rest = &rest[start..];
        let (length, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (12, None),
            (Some(0xD800..0xE000), _) => (6, Some("\u{fffd}")),
            _ => (rest.ceil_char_boundary(2), None),
        };
        repaired += replacement.unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    Some(repaired + rest).filter(|repaired| repaired != json)
}
