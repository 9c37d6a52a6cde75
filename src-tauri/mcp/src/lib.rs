//! The MCP client: one [`Server`] for each that the user has set up, and a reader of pasted configuration.

mod client;
mod connection;
mod context;
mod elicitation;
mod handshake;
mod host;
mod life;
mod limits;
mod log;
mod oauth;
mod offers;
mod output;
mod pasted;
mod pipes;
mod remote;
mod server;
mod status;
mod tools;
mod trouble;

pub use futures_util::future::BoxFuture;
pub use host::{Caller, Host, Link};
pub use limits::Limits;
pub use oauth::{OAuthClient, REDIRECT_URL};
pub use offers::{Prompt, Resource};
pub use output::Output;
pub use pasted::{Pasted, Transport, read_pasted};
pub use server::Server;
pub use status::Status;
pub use tools::Tool;

/// No lock in this crate guards anything that a panic could leave half done.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
