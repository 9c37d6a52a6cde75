use bobbin_domain::Error;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "McpStatus")]
pub enum Status {
    Stopped,
    Starting,
    /// `name` and `version` are the server's own words, and may be empty.
    Connected {
        name: String,
        version: String,
        protocol: String,
    },
    NeedsSignIn,
    Failed {
        error: Error,
    },
}
