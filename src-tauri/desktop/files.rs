//! The ways in which files come in. The page never names a file to read: the user does.

use std::path::PathBuf;

use bobbin_domain::{Error, Result, Timestamp};
use bobbin_engine::Upload;
use serde::Deserialize;
use tauri::{AppHandle, Manager};
use ts_rs::TS;

use crate::dialogs;
use crate::shell::Shell;

#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileSource {
    Picker,
    /// Those that were last dropped on the window.
    Drop,
    Clipboard,
}

/// Hands over each file in turn. Returns why some could not be taken.
pub async fn take<T, F: Future<Output = Result<T>>>(
    app: &AppHandle,
    source: FileSource,
    take: impl Fn(Upload) -> F,
) -> Vec<Error> {
    let paths = match source {
        FileSource::Picker => dialogs::files(app).await,
        FileSource::Drop => app.state::<Shell>().take_dropped(),
        FileSource::Clipboard => match tokio::task::spawn_blocking(pasted).await.ok().flatten() {
            Some(Pasted::Files(paths)) => paths,
            Some(Pasted::Image(image)) => {
                let name = Timestamp::now().local("Pasted %Y-%m-%d %H.%M.%S.png");
                let upload = Upload::of_pixels(name, image.width as u32, image.height as u32, image.bytes.into_owned());
                return Vec::from_iter(async { take(upload.await?).await }.await.err());
            }
            None => Vec::new(),
        },
    };
    let mut failures = Vec::new();
    for path in paths {
        failures.extend(async { take(Upload::of_file(&path).await?).await }.await.err());
    }
    failures
}

enum Pasted {
    Files(Vec<PathBuf>),
    Image(arboard::ImageData<'static>),
}

fn pasted() -> Option<Pasted> {
    let mut clipboard = arboard::Clipboard::new().ok()?;
    let files = clipboard.get().file_list().ok().filter(|files| !files.is_empty());
    files.map(Pasted::Files).or_else(|| clipboard.get_image().ok().map(Pasted::Image))
}
