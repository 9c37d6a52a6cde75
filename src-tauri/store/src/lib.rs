//! History in one SQLite file, which the window and any number of terminals share.

mod agents;
mod columns;
mod connection;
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

pub use connection::{Durability, Reader, Store, Writer};
pub use messages::Detail;
pub use providers::{KnownModel, Learned};
pub use queue::DueMessage;
pub use threads::ThreadChange;
