//! The client against real servers: the two reference ones, and the scripted one in `tests/mcp`.

mod failures;
mod pasted;
mod protocol;
mod reference;
mod sign_in;
mod support;
