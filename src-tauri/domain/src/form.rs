//! Forms made from JSON Schemas: a tool's arguments, or what an MCP server asks the user.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FormField {
    pub name: String,
    pub title: String,
    pub description: String,
    pub kind: FieldKind,
    pub required: bool,
    pub default: Option<Value>,
    /// If there are any, the value is one of them or, for a list, some of them.
    pub choices: Vec<FieldChoice>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    #[default]
    String,
    Number,
    Integer,
    Boolean,
    Array,
    Object,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FieldChoice {
    pub value: Value,
    pub title: String,
}

/// What a tool asks the user while it works.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// `schema` is a JSON Schema of an object.
    Form { message: String, schema: Value },
    /// The user is asked to do something on a page, which is https or on loopback.
    Link { message: String, url: String },
}

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Response {
    Accept {
        values: Map<String, Value>,
    },
    Decline,
    /// Nobody chose.
    Cancel,
}
