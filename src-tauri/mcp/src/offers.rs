//! What a server offers the user, as its tools are offered to the model.

use bobbin_domain::{FieldKind, FormField};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "McpResource")]
pub struct Resource {
    pub uri: String,
    pub name: String,
    pub description: String,
    pub media_type: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "McpPrompt")]
pub struct Prompt {
    pub name: String,
    pub title: Option<String>,
    pub description: String,
    pub arguments: Vec<FormField>,
}

impl Resource {
    pub(crate) fn read(listed: &Value) -> Option<Self> {
        let uri = text(listed, "uri")?;
        Some(Self {
            name: text(listed, "title").or_else(|| text(listed, "name")).unwrap_or_else(|| uri.clone()),
            uri,
            description: text(listed, "description").unwrap_or_default(),
            media_type: text(listed, "mimeType"),
        })
    }
}

impl Prompt {
    pub(crate) fn read(listed: &Value) -> Option<Self> {
        Some(Self {
            name: text(listed, "name")?,
            title: text(listed, "title"),
            description: text(listed, "description").unwrap_or_default(),
            arguments: listed["arguments"].as_array().into_iter().flatten().filter_map(read_argument).collect(),
        })
    }
}

fn read_argument(listed: &Value) -> Option<FormField> {
    let name = text(listed, "name")?;
    Some(FormField {
        title: text(listed, "title").unwrap_or_else(|| name.clone()),
        name,
        description: text(listed, "description").unwrap_or_default(),
        kind: FieldKind::String,
        required: listed["required"] == true,
        default: None,
        choices: Vec::new(),
    })
}

fn text(listed: &Value, key: &str) -> Option<String> {
    listed[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}
