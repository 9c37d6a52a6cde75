//! Real folders, through the public API.

#[cfg(unix)]
mod confinement;
mod editing;
mod reading;
#[cfg(unix)]
mod round_trip;
mod undoing;

use std::fs;
use std::path::PathBuf;

use bobbin_folder::{Folder, Undo};

/// A thread's folder `work`, with its undo history beside it.
struct Scene {
    temp: tempfile::TempDir,
    folder: Folder,
    undo: Undo,
}

impl Scene {
    fn with(files: &[(&str, &str)]) -> Self {
        let temp = tempfile::tempdir().unwrap();
        fs::create_dir(temp.path().join("work")).unwrap();
        let (folder, undo) = (Folder::open(temp.path().join("work")).unwrap(), Undo::open(&temp.path().join("undo")));
        let scene = Self { temp, folder, undo };
        files.iter().for_each(|(path, content)| scene.put(path, content));
        scene
    }

    fn at(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), content).unwrap();
    }

    fn get(&self, path: &str) -> String {
        fs::read_to_string(self.at(path)).unwrap()
    }

    fn write(&self, path: &str, content: &str) {
        self.undo.apply(&self.folder, "run", self.folder.plan_write(path, content).unwrap()).unwrap();
    }

    fn edit(&self, path: &str, old: &str, new: &str) {
        self.undo.apply(&self.folder, "run", self.folder.plan_edit(path, old, new, false).unwrap()).unwrap();
    }

    /// The paths that `act` is found to change.
    fn command(&self, act: impl FnOnce()) -> Vec<String> {
        let watch = self.undo.watch(&self.folder, "run").unwrap();
        act();
        watch.finish().unwrap().into_iter().map(|change| change.path).collect()
    }
}

/// One text as different programs save it.
fn spellings(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        text.into(),
        text.replace('\n', "\r").into(),
        encoding_rs::WINDOWS_1252.encode(&windows).0.into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        windows.into(),
    ]
}
