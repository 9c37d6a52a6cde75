//! History in one SQLite file, which the window and any number of terminals share.

mod agents;
mod attachments;
mod columns;
mod connection;
mod connectors;
mod erase;
mod files;
mod messages;
mod migrate;
mod providers;
mod queue;
mod requests;
mod runs;
mod settings;
mod spending;
mod steps;
#[cfg(test)]
mod tests;
mod threads;

pub use attachments::Unsent;
pub use connection::{Durability, Reader, Store, Writer};
pub use connectors::StoredServer;
pub use messages::Detail;
pub use providers::{KnownModel, Learned};
pub use queue::DueMessage;
pub use threads::ThreadChange;
