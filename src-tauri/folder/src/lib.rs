//! A thread's folder: files that tools cannot leave, and undo. Everything here blocks.

mod choice;
mod diff;
mod disk;
mod edit;
mod endings;
mod folder;
mod list;
mod read;
mod search;
mod text;
mod undo;
mod words;

pub use choice::check_choice;
pub use edit::Edit;
pub use folder::{Folder, Reading};
pub use undo::{Conflicts, Restored, Reversal, Undo, Watch};
