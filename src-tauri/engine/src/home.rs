use std::fs::DirBuilder;
use std::path::{Path, PathBuf};

use bobbin_domain::{Error, ErrorCode, Result};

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

    pub(crate) fn owners(&self) -> PathBuf {
        self.0.join("owners")
    }

    pub(crate) fn unwritable(&self, error: &std::io::Error) -> Error {
        let advice = format!("Bobbin cannot write to {}. Check its permissions and free space.", self.0.display());
        Error::new(ErrorCode::Storage, advice).with_detail(error)
    }
}
