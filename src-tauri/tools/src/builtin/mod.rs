mod command;
mod current_time;
mod edit;
mod keepsakes;
mod read;
mod recall;
mod web;

pub use current_time::CURRENT_TIME;
pub use keepsakes::{FORGET, REMEMBER, USE_SKILL};
pub use recall::{FILE_SEARCH, Recall};

use bobbin_domain::{Approval, ToolSpec};
use futures_util::future::BoxFuture;
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use crate::{Access, Plan, Request};

/// Tools that a user thinks of as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ToolKind")]
pub enum Group {
    Reading,
    Editing,
    Commands,
    Pages,
    Search,
    History,
    Time,
    /// Those that come with an agent's skills or its memory.
    Implied,
    Own,
    Server,
}

impl Group {
    /// Its title and a note, for the built-in ones.
    pub const BUILT_IN: [(Self, &str, &str); 7] = [
        (Self::Reading, "Read files", "in the thread's folder"),
        (Self::Editing, "Change files", "changes can be undone"),
        (Self::Commands, "Run commands", "in a sandbox, without network"),
        (Self::Pages, "Read web pages", "asks before each new site"),
        (Self::Search, "Search the web", "through the service set under Tools"),
        (Self::History, "Search the history", "what no longer fits; asks before other threads"),
        (Self::Time, "Check the time", "today's date and time, in any time zone"),
    ];
}

pub struct BuiltIn {
    pub name: &'static str,
    pub group: Group,
    /// An imperative, such as "Read".
    pub title: &'static str,
    /// What a call of it did, such as "Ran".
    pub done: &'static str,
    /// The argument that follows either.
    pub subject: &'static str,
    pub default_approval: Approval,
    pub access: Access,
    description: &'static str,
    required: &'static [&'static str],
    properties: fn() -> Value,
    pub(crate) plan: fn(Request) -> BoxFuture<'static, Result<Plan, String>>,
}

static ALL: [&BuiltIn; 14] = [
    &read::LIST_FILES,
    &read::READ_FILE,
    &read::SEARCH_FILES,
    &edit::WRITE_FILE,
    &edit::EDIT_FILE,
    &command::RUN_COMMAND,
    &web::FETCH_URL,
    &web::WEB_SEARCH,
    &USE_SKILL,
    &REMEMBER,
    &FORGET,
    &FILE_SEARCH,
    &recall::SEARCH_HISTORY,
    &CURRENT_TIME,
];

pub fn built_ins() -> impl Iterator<Item = &'static BuiltIn> {
    ALL.into_iter()
}

pub fn built_in(name: &str) -> Option<&'static BuiltIn> {
    built_ins().find(|tool| tool.name == name)
}

impl BuiltIn {
    pub(crate) fn spec(&self) -> ToolSpec {
        let mut parameters = json!({ "type": "object", "properties": (self.properties)() });
        if !self.required.is_empty() {
            parameters["required"] = json!(self.required);
        }
        ToolSpec { name: self.name.into(), description: self.description.into(), parameters }
    }
}

fn property(kind: &str, description: &str) -> Value {
    json!({ "type": kind, "description": description })
}
