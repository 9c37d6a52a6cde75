//! A thread's folder: files that tools cannot leave, and undo.
