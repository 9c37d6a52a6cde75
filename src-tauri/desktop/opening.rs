//! The only ways out of the window.

use std::path::Path;

use bobbin_domain::{Error, ErrorCode, Result};
use bobbin_engine::{Engine, OAuthClient, is_safe_to_open, safe_link};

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

/// It ends at once if no browser opens.
pub async fn sign_in(engine: &Engine, name: &str, id: String, secret: String) -> Result<()> {
    let secret = Some(secret.trim()).filter(|secret| !secret.is_empty()).map(Into::into);
    let client = Some(OAuthClient { id: id.trim().into(), secret }).filter(|client| !client.id.is_empty());
    let (opened, has_opened) = tokio::sync::oneshot::channel();
    let signing_in = engine.sign_in(name, client, |url| drop(opened.send(link(url.as_str()))));
    tokio::try_join!(signing_in, async { has_opened.await.unwrap_or(Ok(())) }).map(drop)
}
