//! The only ways out of the window.

use std::path::Path;

use bobbin_domain::{Error, ErrorCode, Result};
use bobbin_engine::{is_safe_to_open, safe_link};

fn unopened(advice: &'static str) -> impl FnOnce(tauri_plugin_opener::Error) -> Error {
    move |error| Error::new(ErrorCode::Internal, advice).with_detail(error)
}

pub fn link(url: &str) -> Result<()> {
    if !safe_link(url) {
        return Err(Error::invalid("Bobbin only opens web and mail addresses."));
    }
    tauri_plugin_opener::open_url(url, None::<&str>)
        .map_err(unopened("No program could open the link. Copy its address instead."))
}

pub fn file(path: &Path) -> Result<()> {
    if !is_safe_to_open(path) {
        return Err(Error::invalid("Opening this kind of file could run it. Show it in its folder instead."));
    }
    tauri_plugin_opener::open_path(path, None::<&str>).map_err(unopened("No program could open the file."))
}

pub fn folder(path: &Path) -> Result<()> {
    tauri_plugin_opener::open_path(path, None::<&str>).map_err(unopened("No program could open the folder."))
}

/// Not every Linux desktop can point at a file.
pub async fn in_folder(path: &Path) -> Result<()> {
    let file = path.to_owned();
    match tokio::task::spawn_blocking(|| tauri_plugin_opener::reveal_item_in_dir(file)).await {
        Ok(Ok(())) => Ok(()),
        _ => folder(path.parent().unwrap_or(path)),
    }
}
