//! Results as a model can take them: text and images.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value;

/// What every provider accepts, and none can carry a script.
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    pub text: String,
    /// Each with its media type: PNG, JPEG, GIF or WebP.
    pub images: Vec<(String, Vec<u8>)>,
    /// The tool ran and reports a failure, which `text` explains.
    pub is_error: bool,
}

impl Output {
    pub(crate) fn of_call(result: &Value) -> Self {
        let mut output = Self { is_error: result["isError"] == true, ..Self::default() };
        let blocks = items(&result["content"]);
        // Where there is text, it says the same.
        let has_text = blocks.iter().any(|block| block["text"].as_str().is_some_and(|text| !text.is_empty()));
        if !has_text && !result["structuredContent"].is_null() {
            output.add_text(&result["structuredContent"].to_string());
        }
        blocks.iter().for_each(|block| output.add_block(block));
        output
    }

    pub(crate) fn of_resource(result: &Value) -> Self {
        let mut output = Self::default();
        items(&result["contents"]).iter().for_each(|contents| output.add_contents(contents));
        output
    }

    pub(crate) fn of_prompt(result: &Value) -> Self {
        let mut output = Self::default();
        let messages = items(&result["messages"]);
        let is_dialogue = messages.iter().any(|message| message["role"] == "assistant");
        for message in messages {
            if is_dialogue {
                output.add_text(if message["role"] == "assistant" { "Assistant:" } else { "User:" });
            }
            output.add_block(&message["content"]);
        }
        output
    }

    fn add_block(&mut self, block: &Value) {
        match text(&block["type"]) {
            "text" => self.add_text(text(&block["text"])),
            "image" | "audio" => self.add_binary(text(&block["mimeType"]), text(&block["data"])),
            "resource" => {
                self.add_text(&format!("[Resource {}]", text(&block["resource"]["uri"])));
                self.add_contents(&block["resource"]);
            }
            "resource_link" => {
                let [name, uri, description] = ["name", "uri", "description"].map(|key| text(&block[key]));
                self.add_text(format!("[{name}]({uri}) {description}").trim_end());
            }
            other => self.add_text(&format!("[Content of the unknown type \"{other}\" is left out]")),
        }
    }

    fn add_contents(&mut self, contents: &Value) {
        match contents["text"].as_str() {
            Some(text) => self.add_text(text),
            None => self.add_binary(text(&contents["mimeType"]), text(&contents["blob"])),
        }
    }

    fn add_binary(&mut self, media_type: &str, base64: &str) {
        let media_type = media_type.to_ascii_lowercase().replace("image/jpg", "image/jpeg");
        let digits: Vec<u8> = base64.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
        let label = if media_type.is_empty() { "binary data" } else { &media_type };
        match STANDARD_NO_PAD.decode(digits) {
            Ok(bytes) if IMAGE_TYPES.contains(&label) && !bytes.is_empty() => self.images.push((media_type, bytes)),
            Ok(bytes) => match str::from_utf8(&bytes) {
                Ok(text) if label.starts_with("text/") || label.ends_with("json") => self.add_text(text),
                _ => self.add_text(&format!("[{} bytes of {label} are left out]", bytes.len())),
            },
            Err(_) => self.add_text(&format!("[Damaged {label} is left out]")),
        }
    }

    fn add_text(&mut self, text: &str) {
        if !self.text.is_empty() && !text.is_empty() {
            self.text.push_str("\n\n");
        }
        self.text.push_str(text);
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
