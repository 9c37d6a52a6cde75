use bobbin_domain::{Error, ErrorCode, Result};
use bobbin_engine::Clip;
use serde::Deserialize;
use tauri::AppHandle;
use tauri_plugin_clipboard_manager::ClipboardExt;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ClipFormat {
    Markdown,
    /// With the Markdown beside it, for programs that take only plain text.
    RichText,
}

pub fn copy(app: &AppHandle, clip: Clip, format: ClipFormat) -> Result<()> {
    match format {
        ClipFormat::Markdown => copy_text(app, clip.markdown),
        ClipFormat::RichText => app.clipboard().write_html(clip.html, Some(clip.markdown)).map_err(refused),
    }
}

pub fn copy_text(app: &AppHandle, text: String) -> Result<()> {
    app.clipboard().write_text(text).map_err(refused)
}

fn refused(error: tauri_plugin_clipboard_manager::Error) -> Error {
    Error::new(ErrorCode::Internal, "The clipboard did not take the text. Try again.").with_detail(error)
}
