//! Reads the exports of ChatGPT, Claude and Open WebUI as one stream of neutral items.
//!
//! A file is split into single messages (`scan`, `entry`), each becomes a `Draft` (`chatgpt`, `claude`, `webui`) and
//! waits in a `Spool` until its conversation is complete. Then `tree` orders them and `tell` hands them out.

mod bundle;
mod chatgpt;
mod claude;
mod details;
mod documents;
mod draft;
mod entry;
mod item;
mod json;
mod limits;
mod listener;
mod refusal;
mod repair;
mod scan;
mod shared_file;
mod spool;
mod stream;
mod tell;
mod tree;
mod turn;
mod webui;

use std::ops::ControlFlow;
use std::path::Path;

use bobbin_domain::Result;
pub use item::*;

/// Reads the export at `path`: a ZIP, a JSON file or an unpacked folder. It finds the format by itself.
///
/// A file that is no export is an error, before any conversation. `scratch` is a folder for unnamed temporary files.
/// When `take` breaks, reading stops and the result is `Ok`.
pub fn read(path: &Path, scratch: &Path, take: &mut dyn FnMut(Item) -> ControlFlow<()>) -> Result<()> {
    let listener = listener::Listener::new(take);
    let result = bundle::Bundle::open(path, scratch, &listener)
        .and_then(|bundle| stream::read(path, &bundle, scratch, &listener));
    if listener.stopped() { Ok(()) } else { result }
}
