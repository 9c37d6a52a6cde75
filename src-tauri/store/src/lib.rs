//! History in one SQLite file, which the window and any number of terminals share.

mod agents;
mod attachments;
mod branches;
mod columns;
mod connection;
mod connectors;
mod documents;
mod erase;
mod events;
mod files;
mod graft;
mod index;
mod keepsakes;
mod messages;
mod migrate;
mod projects;
mod providers;
mod queue;
mod requests;
mod runs;
mod search;
mod settings;
mod sizes;
mod spending;
mod steps;
#[cfg(test)]
mod tests;
mod threads;
mod verdicts;

pub use attachments::Unsent;
pub use branches::Branch;
pub use connection::{Durability, Reader, Store, Writer};
pub use connectors::StoredServer;
pub use documents::Document;
pub use graft::Stem;
pub use messages::{Detail, Place};
pub use providers::{KnownModel, Learned};
pub use queue::DueMessage;
pub use search::{Hit, SearchCursor, SearchFilter};
pub use sizes::Sizes;
pub use spending::DaySpend;
pub use threads::ThreadChange;
