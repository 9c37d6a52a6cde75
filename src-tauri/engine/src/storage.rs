//! What takes the space in the home, and giving it back.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bobbin_domain::{Error, ErrorCode, Result, Shelf, Thread, ThreadId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use walkdir::WalkDir;

use crate::blocking::off_thread;
use crate::{Engine, Notice};

const LARGEST: usize = 10;
const NAMED_FILES: usize = 8;

/// What can go without any message or file of the present history being lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Clutter {
    Requests,
    Undo,
    Caches,
    Unused,
    Backups,
    SetAside,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Storage {
    pub total: u64,
    /// They add up to the total.
    pub shares: Vec<Share>,
    pub in_trash: u64,
    pub largest: Vec<(Thread, u64)>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "StorageShare")]
pub struct Share {
    pub title: &'static str,
    pub bytes: u64,
    /// With what is lost by clearing it.
    pub clutter: Option<(Clutter, &'static str)>,
}

fn files_in(folder: &Path) -> impl Iterator<Item = walkdir::DirEntry> {
    WalkDir::new(folder).into_iter().flatten().filter(|entry| !entry.file_type().is_dir())
}

fn size_of(folder: &Path) -> u64 {
    files_in(folder).filter_map(|entry| Some(entry.metadata().ok()?.len())).sum()
}

fn folders_in(folder: &Path) -> Vec<(ThreadId, PathBuf)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| (entry.file_name().to_string_lossy().into_owned().into(), entry.path())).collect()
}

impl Engine {
    pub async fn storage(&self) -> Result<Storage> {
        let mut reader = self.store.read().await?;
        let (sizes, mut by_thread) = (reader.sizes().await?, HashMap::<_, _>::from_iter(reader.thread_sizes().await?));
        let trash = reader.threads(Shelf::Trash, None, u32::MAX).await?;
        drop(reader);
        let home = self.home().clone();
        let measuring = off_thread(move || {
            let own = |(id, folder): (ThreadId, PathBuf)| {
                (id, ["files", "undo", "scratch"].map(|name| size_of(&folder.join(name))))
            };
            let own: Vec<_> = folders_in(&home.threads()).into_iter().map(own).collect();
            let others = [home.path().join("python"), home.window(), home.models(), home.set_aside()];
            Ok((own, others.map(|folder| size_of(&folder))))
        });
        let (own, [python, window, models, set_aside]) = measuring.await?;
        let backups = self.home().automatic_backups().iter().map(|backup| backup.bytes).sum();
        let [private, undo, scratch] = [0, 1, 2].map(|kind| own.iter().map(|(_, sizes)| sizes[kind]).sum::<u64>());
        own.into_iter().for_each(|(id, sizes)| *by_thread.entry(id).or_default() += sizes.iter().sum::<u64>());

        let shares = [
            ("Messages", sizes.messages, None),
            ("Attachments and images", sizes.files, None),
            ("Search index", sizes.index, None),
            ("Private thread folders", private, None),
            ("The window's own files", window, None),
            ("Built-in models", models, None),
            ("Exact requests", sizes.requests, Some((Clutter::Requests, "Past runs no longer show what was sent."))),
            (
                "Copies for undo",
                undo,
                Some((
                    Clutter::Undo,
                    "Past changes to files can no longer be undone, and the files that an undo replaced go.",
                )),
            ),
            ("Python packages and caches", python + scratch, Some((Clutter::Caches, "Commands download them again."))),
            (
                "Automatic backups",
                backups,
                Some((Clutter::Backups, "Until the next is made, a damaged history cannot be recovered.")),
            ),
            (
                "Replaced databases",
                set_aside,
                Some((Clutter::SetAside, "What they hold beyond the backup that replaced them is lost.")),
            ),
            ("Unused room", sizes.unused, Some((Clutter::Unused, "Nothing is lost."))),
        ];
        let shares = Vec::from(shares.map(|(title, bytes, clutter)| Share { title, bytes, clutter }));
        let in_trash = trash.iter().filter_map(|thread| by_thread.remove(&thread.id)).sum();
        let (mut ranked, mut largest) = (Vec::from_iter(by_thread), Vec::new());
        ranked.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
        for (id, bytes) in ranked.into_iter().take(LARGEST) {
            largest
                .extend(self.thread(&id).await.ok().filter(|thread| !thread.temporary).map(|thread| (thread, bytes)));
        }
        Ok(Storage { total: shares.iter().map(|share| share.bytes).sum(), shares, in_trash, largest })
    }

    pub async fn clear(&self, clutter: Clutter) -> Result<()> {
        let (mut writer, mut folders) = (self.write().await?, Vec::new());
        if matches!(clutter, Clutter::Requests | Clutter::Undo | Clutter::Caches)
            && !writer.live_runs().await?.is_empty()
        {
            return Err(Error::new(
                ErrorCode::ThreadBusy,
                "An agent is at work, and may need this. Wait for it, or stop it.",
            ));
        }
        for (id, folder) in folders_in(&self.home().threads()) {
            match clutter {
                Clutter::Undo => writer.forget_undo(&id).await.map(|()| folders.push(folder.join("undo")))?,
                Clutter::Caches => folders.push(folder.join("scratch")),
                _ => {}
            }
        }
        match clutter {
            Clutter::Requests => writer.drop_requests().await?,
            Clutter::Unused => writer.drop_unused_files().await?,
            Clutter::Caches => folders.push(self.home().path().join("python")),
            Clutter::SetAside => folders.push(self.home().set_aside()),
            Clutter::Undo | Clutter::Backups => {}
        }
        writer.commit().await?;
        for folder in folders {
            self.home().remove(folder).await?;
        }
        self.notify(Notice::Everything);
        match clutter {
            Clutter::Requests | Clutter::Unused => self.store.compact().await,
            Clutter::Backups => self.store.backups().clear().await,
            _ => Ok(()),
        }
    }

    /// A sentence that names the files which are erased with these threads, or else with the trash. It may be empty.
    pub async fn private_files(&self, threads: Option<Vec<ThreadId>>) -> Result<String> {
        let threads = match threads {
            Some(threads) => threads,
            None => self.threads(Shelf::Trash, None, u32::MAX).await?.into_iter().map(|thread| thread.id).collect(),
        };
        let folders: Vec<_> = threads.iter().map(|thread| self.private_folder(thread)).collect();
        off_thread(move || {
            let mut files = folders.iter().flat_map(|folder| files_in(folder));
            let named: Vec<_> =
                files.by_ref().take(NAMED_FILES).map(|file| file.file_name().to_string_lossy().into_owned()).collect();
            Ok(match (named.join(", "), files.count()) {
                (names, _) if names.is_empty() => names,
                (names, 0) => format!("These private files go too: {names}."),
                (names, more) => format!("These private files go too: {names} and {more} more."),
            })
        })
        .await
    }
}
