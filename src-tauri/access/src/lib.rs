//! The OS keyring, and the one HTTP client.

mod address;
mod http;
mod keys;
mod vault;

pub use address::{is_local, origin};
pub use http::{Http, TlsFailure, client_builder, root_cause};
pub use keys::{Keys, clean_key};
