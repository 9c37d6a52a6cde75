//! A thread's folder: files that tools cannot leave, and undo. Everything here blocks.

mod carry;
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
pub use read::page_of;
pub use undo::{Conflicts, Restored, Reversal, Undo, Watch, hash_of};
