//! Child processes that end with Bobbin, and the sandbox for commands.
//!
//! Whatever is started is first described as a `Plan`, and a [`Tree`] carries it out. On Unix that is done by a
//! supervisor, a second copy of our program, which outlives a crash for long enough to end the child's descendants.

mod blocked;
mod command;
mod confine;
mod environment;
mod output;
mod path;
mod program;
mod python;
mod scratch;
mod toolchains;
mod tree;

pub use blocked::{Blocked, looks_blocked};
pub use command::Command;
pub use confine::{Confinement, confinement};
pub use output::{Ended, OUTPUT_LIMIT};
pub use program::{Child, Program};
pub use python::{check_package, install_packages};
pub use tree::{Tree, supervise_if_asked};
