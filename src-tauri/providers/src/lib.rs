//! Model services' wire protocols as one stream of events.
//!
//! A call goes `prompt` (any history, made valid) -> a protocol's `request` -> `reply` (bytes into payloads) ->
//! that protocol's `stream` (payloads into events). `failure` explains whatever goes wrong on the way.

mod anthropic;
mod catalogue;
mod chat;
mod connection;
mod endpoint;
mod event;
mod failure;
mod gemini;
mod json;
mod models;
mod ollama;
mod preset;
mod prompt;
mod reply;
mod responses;
mod server;

pub use catalogue::describe;
pub use connection::{Connection, Request};
pub use endpoint::{Endpoint, endpoint};
pub use event::{Finish, ModelError, ModelEvent, Remedy};
pub use models::ModelList;
pub use preset::{Preset, presets};
pub use prompt::{Images, Prompt};
