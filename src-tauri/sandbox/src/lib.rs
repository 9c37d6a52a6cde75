//! Child processes that end with Bobbin, and the sandbox for commands.
