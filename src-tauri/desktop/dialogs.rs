//! The system's own dialogs. The page never names a file to write: the user does.

use std::path::PathBuf;

use bobbin_domain::{Error, ErrorCode, Result};
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};

type Chosen<T> = Box<dyn FnOnce(Option<T>) + Send>;

async fn choose<T: Send + 'static>(
    app: &AppHandle,
    title: &str,
    show: impl FnOnce(FileDialogBuilder<Wry>, Chosen<T>),
) -> Option<T> {
    let (chosen, choice) = tokio::sync::oneshot::channel();
    let mut dialog = app.dialog().file().set_title(title);
    if let Some(window) = app.get_webview_window(crate::window::LABEL) {
        dialog = dialog.set_parent(&window);
    }
    if let Ok(folder) = app.path().home_dir() {
        dialog = dialog.set_directory(folder);
    }
    show(dialog, Box::new(|path| drop(chosen.send(path))));
    choice.await.ok().flatten()
}

pub async fn folder(app: &AppHandle) -> Option<PathBuf> {
    choose(app, "Choose a folder", |dialog, chosen| dialog.pick_folder(chosen)).await.and_then(path)
}

pub async fn file(app: &AppHandle, title: &str) -> Option<PathBuf> {
    choose(app, title, |dialog, chosen| dialog.pick_file(chosen)).await.and_then(path)
}

pub async fn files(app: &AppHandle) -> Vec<PathBuf> {
    choose(app, "Choose files", |dialog, chosen| dialog.pick_files(chosen))
        .await
        .into_iter()
        .flatten()
        .filter_map(path)
        .collect()
}

fn path(chosen: FilePath) -> Option<PathBuf> {
    chosen.into_path().ok()
}

/// Asks where to save, has `write` do it, and returns the path unless the user gave up.
pub async fn save<F>(
    app: &AppHandle,
    title: &str,
    name: &str,
    write: impl FnOnce(PathBuf) -> F,
) -> Result<Option<String>>
where
    F: Future<Output = Result<()>>,
{
    let show = |dialog: FileDialogBuilder<Wry>, chosen| match app.path().download_dir() {
        Ok(downloads) => dialog.set_directory(downloads).set_file_name(name).save_file(chosen),
        Err(_) => dialog.set_file_name(name).save_file(chosen),
    };
    let Some(file) = choose(app, title, show).await.and_then(path) else { return Ok(None) };
    write(file.clone()).await.map(|()| Some(file.display().to_string()))
}

pub async fn save_copy(app: &AppHandle, original: PathBuf) -> Result<Option<String>> {
    let name = original.file_name().unwrap_or_default().to_string_lossy().into_owned();
    save(app, "Save as", &name, async move |copy| {
        // Copying a file onto itself would empty it.
        if copy.canonicalize().ok() == original.canonicalize().ok() {
            return Ok(());
        }
        std::fs::copy(original, copy).map(drop).map_err(unsaved)
    })
    .await
}

pub fn unsaved(error: std::io::Error) -> Error {
    Error::new(ErrorCode::Storage, "The file cannot be saved there. Choose another place.").with_detail(error)
}
