use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bobbin_access::{Http, Keys};
use bobbin_domain::{ChangeKind, FileChange, Grant, RunId, WebSearch};
use bobbin_folder::{Folder, Undo, Watch};

use crate::{Output, Recall};

const FILE_TIME_LIMIT: Duration = Duration::from_secs(120);
const MOST_PICTURES: usize = 8;
const PICTURE_BYTES: u64 = 10 << 20;
const PICTURE_TYPES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

/// Where one run's tools work, and what its thread allows them.
pub struct Scene {
    pub run: RunId,
    /// The folder that the user picked, if they did.
    pub picked: Option<PathBuf>,
    /// Where Bobbin keeps the thread's own files: its private folder, and what commands and undo need.
    pub own: PathBuf,
    /// Bobbin's home.
    pub data: PathBuf,
    pub grants: Vec<Grant>,
    pub search: Option<WebSearch>,
    /// `None` outside a thread.
    pub recall: Option<Recall>,
    pub http: Arc<Http>,
    pub keys: Arc<Keys>,
}

impl Scene {
    /// A picked folder is checked on every use: a link on its path may lead elsewhere by now.
    pub fn folder_path(&self) -> Result<PathBuf, String> {
        if let Some(picked) = &self.picked {
            return bobbin_folder::check_choice(picked, &self.data);
        }
        let private = self.private();
        std::fs::create_dir_all(&private).map_err(|error| format!("The thread's folder cannot be made: {error}"))?;
        Ok(private)
    }

    /// The folder that the thread has until the user picks one. Its attachments are there either way.
    pub fn private(&self) -> PathBuf {
        self.own.join("files")
    }

    /// `folder`, unless only the attachments have that path.
    pub(crate) fn holder_of(&self, path: &str, folder: Folder) -> Folder {
        let elsewhere = (self.picked.is_some() && !folder.has(path)).then(|| Folder::open(self.private()).ok());
        elsewhere.flatten().filter(|attachments| attachments.has(path)).unwrap_or(folder)
    }

    pub fn undo(&self) -> Undo {
        Undo::open(&self.own.join("undo"))
    }

    /// Works with the folder, off the threads that carry the streams.
    pub async fn in_folder<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self, Folder) -> Result<T, String> + Send + 'static,
    ) -> Result<T, String> {
        let scene = self.clone();
        let working = tokio::task::spawn_blocking(move || work(&scene, Folder::open(&scene.folder_path()?)?));
        match tokio::time::timeout(FILE_TIME_LIMIT, working).await {
            Ok(done) => done.unwrap_or_else(|_| Err("The tool crashed.".into())),
            Err(_) => Err(format!("The folder did not answer within {} seconds.", FILE_TIME_LIMIT.as_secs())),
        }
    }

    /// Adds what `work` does to the folder to its output, and makes that undoable.
    pub(crate) async fn watching(
        self: &Arc<Self>,
        work: impl Future<Output = Result<Output, String>>,
    ) -> Result<Output, String> {
        let watch = self.in_folder(|scene, folder| scene.undo().watch(&folder, scene.run.as_str())).await?;
        let mut output = work.await.unwrap_or_else(Output::failure);
        let finishing = self.in_folder(|_, folder| {
            let changes = Watch::finish(watch)?;
            Ok((pictures(&folder, &changes), changes))
        });
        match finishing.await {
            Ok(found) => (output.pictures, output.changes) = found,
            Err(problem) => output.text += &format!("\n[What this changed could not be found out. {problem}]"),
        }
        Ok(output)
    }
}

pub(crate) fn pictures(folder: &Folder, changes: &[FileChange]) -> Vec<(String, Vec<u8>)> {
    let picture = |change: &FileChange| {
        let (_, extension) = change.path.rsplit_once('.')?;
        let (_, media_type) = PICTURE_TYPES.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))?;
        Some(((*media_type).into(), folder.bytes(&change.path, PICTURE_BYTES).ok()?))
    };
    changes.iter().filter(|change| change.kind != ChangeKind::Deleted).filter_map(picture).take(MOST_PICTURES).collect()
}
