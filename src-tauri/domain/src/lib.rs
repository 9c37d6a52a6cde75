//! Bobbin's nouns and the rules between them. Nothing here does I/O.

mod agent;
mod approval;
mod attachment;
mod change;
mod connector;
mod data_url;
mod error;
mod event;
mod form;
mod guardrail;
mod id;
mod keepsake;
pub mod limits;
mod mention;
mod message;
mod model;
mod part;
mod project;
mod provider;
mod query;
mod run;
mod search;
mod settings;
mod sieve;
mod step;
mod text;
mod thread;
mod time;
mod title;
mod tool;
mod trim;
mod usage;
pub mod words;

pub use agent::*;
pub use approval::*;
pub use attachment::*;
pub use change::*;
pub use connector::*;
pub use data_url::*;
pub use error::*;
pub use event::*;
pub use form::*;
pub use guardrail::*;
pub use id::*;
pub use keepsake::*;
pub use mention::*;
pub use message::*;
pub use model::*;
pub use part::*;
pub use project::*;
pub use provider::*;
pub use query::*;
pub use run::*;
pub use search::*;
pub use settings::*;
pub use sieve::*;
pub use step::*;
pub use text::*;
pub use thread::*;
pub use time::*;
pub use title::*;
pub use tool::*;
pub use trim::*;
pub use usage::*;

/// The word that stands for a plain enum's value in JSON, in the database and in the terminal.
pub fn word(value: &impl serde::Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::String(word)) => word,
        _ => unreachable!("only enums without fields are words"),
    }
}

/// Names are the same in any letter case.
pub fn same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

/// The reverse of [`word`].
pub fn from_word<T: serde::de::DeserializeOwned>(word: &str) -> Result<T, serde::de::value::Error> {
    T::deserialize(serde::de::value::StrDeserializer::new(word))
}
