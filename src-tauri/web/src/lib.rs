//! Reading web pages, and searching the web.

mod address;
mod content;
mod dom;
mod fetch;
mod gate;
mod markdown;
mod search;
mod service;
mod site;
mod tidy;
mod transfer;

pub use fetch::{Fetched, fetch};
pub use search::{Hit, search};
pub use service::default_base;
pub use site::{Site, parse};
pub use url::Url;
