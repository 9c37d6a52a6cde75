//! The built-in model: downloading it, and running it in a child process.
//!
//! Weights are parsed and run only in that child, a second copy of our program, so that no model can take the window
//! down. It answers on a loopback port in the Chat Completions protocol, like any other provider.

mod child;
mod convert;
mod hub;
mod memory;
mod model;
mod models;
mod pull;
mod server;
mod shelf;
mod suggestion;

pub use child::{Endpoint, serve_if_asked};
pub use models::Models;
pub use pull::{Quote, Stage};
pub use shelf::Installed;
pub use suggestion::{Suggestion, suggestions};

/// Fails with a clause for [`unusable`], such as "it has no chat template".
type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn unusable(name: &str, why: impl std::fmt::Display) -> bobbin_domain::Error {
    bobbin_domain::Error::invalid(format!("Bobbin cannot run {name}: {why}. Choose another model."))
}
