use std::fs::{self, DirBuilder};
use std::path::{Path, PathBuf};

use bobbin_domain::{Error, ErrorCode, Result, ThreadId};

/// The folder that holds everything Bobbin writes, keys aside.
#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    /// `BOBBIN_HOME`, else the system's place for application data.
    pub fn locate() -> Result<Self> {
        let path = match std::env::var_os("BOBBIN_HOME").filter(|path| !path.is_empty()) {
            Some(path) => std::path::absolute(path).ok(),
            None => directories::BaseDirs::new().map(|folders| folders.data_local_dir().join("bobbin")),
        };
        let advice = "Bobbin cannot tell where to keep its data. Set BOBBIN_HOME to a folder.";
        path.map(Self).ok_or_else(|| Error::new(ErrorCode::Storage, advice))
    }

    /// Makes the folder if it is missing, for this user's eyes only.
    pub fn create(&self) -> Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(self.owners()).map_err(|error| self.unwritable(&error))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.0.join("bobbin.db")
    }

    /// For databases that a backup has replaced.
    pub(crate) fn set_aside(&self) -> PathBuf {
        self.0.join("set-aside")
    }

    pub(crate) fn owners(&self) -> PathBuf {
        self.0.join("owners")
    }

    /// For what the window and its webview write.
    pub fn window(&self) -> PathBuf {
        self.0.join("window")
    }

    pub(crate) fn models(&self) -> PathBuf {
        self.0.join("models")
    }

    pub(crate) fn threads(&self) -> PathBuf {
        self.0.join("threads")
    }

    /// For a thread's private folder, and what commands and undo keep for it.
    pub(crate) fn thread(&self, id: &ThreadId) -> PathBuf {
        self.threads().join(id.as_str())
    }

    pub(crate) async fn remove(&self, folder: PathBuf) -> Result<()> {
        let removed = tokio::task::spawn_blocking(move || remove_all(&folder)).await;
        removed.unwrap_or_else(|error| Err(error.into())).map_err(|error| self.unwritable(&error))
    }

    pub(crate) fn unwritable(&self, error: &std::io::Error) -> Error {
        let advice = format!("Bobbin cannot write to {}. Check its permissions and free space.", self.0.display());
        Error::new(ErrorCode::Storage, advice).with_detail(error)
    }
}

/// Commands leave read-only folders behind, as Go's module cache does. No link is followed.
fn remove_all(folder: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    {
        let mut folders = vec![folder.to_owned()];
        while let Some(folder) = folders.pop() {
            let _removing_will_tell = fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            folders.extend(
                entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()),
            );
        }
    }
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}
