//! A language model in memory. Only the child process gets here.

mod attention;
mod cache;
mod file;
mod linear;
mod network;
#[cfg(test)]
mod reference;
mod rotation;
mod sampler;
mod shape;
mod vocabulary;

pub use cache::{Cache, Caches};
pub use file::{File, STOPS_KEY, TEMPLATE_KEY, TOKENIZER_KEY};
pub use network::Network;
pub use sampler::Sampler;
pub use shape::{Family, Matrix, Shape};
pub use vocabulary::Vocabulary;
