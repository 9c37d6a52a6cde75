//! The crate from outside, against real HTTP servers on loopback.

mod addresses;
mod anthropic;
mod chat;
mod client;
mod failures;
mod fuzz;
mod gemini;
mod histories;
mod images;
mod mock;
mod models;
mod network;
mod ollama;
mod recordings;
mod responses;
mod schemas;
mod settings;
mod streams;
