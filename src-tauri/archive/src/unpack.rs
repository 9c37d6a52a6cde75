//! Reading a Bobbin archive, which may have come from anyone.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bobbin_domain::{Error, ErrorCode, Result, RevisionId, Shelf};
use bobbin_folder::Folder;
use bobbin_store::{Durability, Stem};
use serde::Serialize;
use ts_rs::TS;

use crate::backup::Backup;
use crate::container::{Container, damaged};
use crate::format::*;
use crate::intake::{Entry, Intake};
use crate::setup::{Namesakes, Revision, Setup};
use crate::{Report, Transfer};

/// Well above the longest answer with its native items.
const LINE_BYTES: u64 = 64 << 20;

pub struct Archive {
    path: PathBuf,
    container: Container,
    manifest: Manifest,
}

/// What the user agrees to in restoring.
#[derive(Clone, Debug, Serialize, TS)]
pub struct BackupContents {
    pub threads: usize,
    pub agents: usize,
    /// What it would let Bobbin reach, start and read.
    pub powers: Vec<String>,
}

pub fn inspect(path: &Path) -> Result<BackupContents> {
    let Archive { mut container, manifest, .. } = Archive::open_backup(path)?;
    let (agents, powers) = (container.json::<Setup>(SETUP)?.agent_count(), container.json::<Backup>(BACKUP)?.powers());
    Ok(BackupContents { threads: manifest.threads, agents, powers })
}

/// What the history's records need on their way in.
struct Context {
    is_restoring: bool,
    namesakes: Namesakes,
    revisions: HashMap<RevisionId, Revision>,
    /// What the next message grows from.
    stem: Stem,
}

impl Archive {
    /// `None` for a file that is not one.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let Some(mut container) = Container::open(path).filter(|container| container.has(HISTORY)) else {
            return Ok(None);
        };
        let manifest: Manifest = container.json(MANIFEST)?;
        if manifest.format != FORMAT {
            return Ok(None);
        }
        if manifest.version > VERSION {
            let advice = "This archive was made by a newer Bobbin. Update Bobbin to import it.";
            return Err(
                Error::new(ErrorCode::NewerData, advice).with_detail(format!("archive version {}", manifest.version))
            );
        }
        container.check_expansion()?;
        Ok(Some(Self { path: path.into(), container, manifest }))
    }

    pub fn open_backup(path: &Path) -> Result<Self> {
        File::open(path)
            .map_err(|error| Error::invalid(format!("{} cannot be read.", path.display())).with_detail(error))?;
        let advice = format!("{} is not a whole Bobbin backup. If it is an export, import it instead.", path.display());
        Self::open(path)?.filter(|archive| archive.container.has(BACKUP)).ok_or_else(|| Error::invalid(advice))
    }

    pub async fn take_in(mut self, transfer: &Transfer, is_restoring: bool) -> Result<Report> {
        let setup: Setup = self.container.json(SETUP)?;
        let mut intake = Intake::new(transfer);
        let mut writer = transfer.store.write(Durability::Disk).await?;
        if is_restoring {
            let backup: Backup = self.container.json(BACKUP)?;
            for hash in backup.files() {
                writer.add_file(&self.container.file(&hash)?.unwrap_or_default()).await?;
            }
            intake.report.reconnect = backup.add(&mut writer, &transfer.preferences).await?;
        }
        let (namesakes, files) = setup.add(&mut writer, is_restoring).await?;
        writer.commit().await?;
        for (holder, file) in files {
            let Some(bytes) = self.container.file(file.file.as_deref().unwrap_or_default())? else { continue };
            let mut writer = transfer.store.write(Durability::Process).await?;
            writer.add_file(&bytes).await?;
            writer.add_document(&holder, &file).await?;
            writer.commit().await?;
        }
        let revisions = setup.revisions.into_iter().map(|one| (one.revision.clone(), one)).collect();
        let context = Context { is_restoring, namesakes, revisions, stem: Stem::default() };
        let reading = self.history(transfer, &mut intake, context).await;
        let mut report = intake.finish(reading, !is_restoring || self.manifest.threads > 0).await?;
        report.source = "Bobbin".into();
        if is_restoring && !report.cancelled {
            self.private_folders(transfer, &mut report).await?;
            report.reconnect.extend(absent_folders(transfer).await?);
        } else if self.container.has(BACKUP) && !is_restoring {
            report.remarks.push("This is a backup. Restore it to get its providers, tools and settings too.".into());
        }
        Ok(report)
    }

    async fn history(&mut self, transfer: &Transfer, intake: &mut Intake<'_>, mut context: Context) -> Result<()> {
        // A second handle, since files are read while the history is.
        let mut container = Container::open(&self.path).ok_or_else(|| damaged("it is gone"))?;
        let (history, total) = container.entry(HISTORY)?;
        let (mut history, mut line, mut done) = (BufReader::with_capacity(1 << 16, history), Vec::new(), 0);
        for number in 1_u64.. {
            line.clear();
            let length = match history.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line) {
                Ok(0) => break,
                Ok(length) if length as u64 == LINE_BYTES => Err(damaged("one of its records is over 64 MB")),
                length => length.map_err(damaged),
            };
            let Ok(length) = length.inspect_err(|error| intake.report.fail("The rest of the archive", &error.message))
            else {
                break;
            };
            done += length as u64;
            transfer.advance(done, total)?;
            if line.trim_ascii().is_empty() {
                continue;
            }
            let record = serde_json::from_slice(&line).map_err(|error| damaged(format!("line {number}: {error}")));
            match async { self.entry(transfer, record?, &mut context).await }.await {
                Ok(Some((entry, files))) => intake.take(entry, length + files).await?,
                Ok(None) => {}
                Err(error) if line.starts_with(br#"{"thread""#) => {
                    intake.report.fail(&format!("The thread at line {number}"), &error.message);
                    intake.take(Entry::End, 0).await?;
                }
                Err(error) => intake.take(Entry::Broken(error.message), length).await?,
            }
        }
        Ok(())
    }

    /// With the size of its files.
    async fn entry(
        &mut self,
        transfer: &Transfer,
        record: Record,
        context: &mut Context,
    ) -> Result<Option<(Entry, usize)>> {
        let size = |files: &[Vec<u8>]| files.iter().map(Vec::len).sum::<usize>();
        Ok(match record {
            Record::Thread(record) => {
                let mut record = if context.is_restoring { *record } else { record.shared() };
                let recipient = &mut record.thread.recipient;
                if let Some(namesake) = recipient.agent.as_ref().and_then(|agent| context.namesakes.get(agent)) {
                    *recipient = recipient.clone().with_agent(namesake.clone());
                }
                context.stem = Stem::default();
                let hashes = record.unsent.iter().flat_map(|one| &one.attachments).filter_map(|file| file.file.clone());
                let files = self.missing_files(transfer, hashes.collect()).await?;
                Some(size(&files)).map(|size| (Entry::Thread(Box::new(record), files), size))
            }
            Record::Branch { after, shown, context: view } => {
                context.stem = Stem { after, branch: Some((shown.clamp(-1, u32::MAX.into()), view)) };
                None
            }
            Record::Message(record) => {
                let message = record.into_message();

                let stem = std::mem::replace(&mut context.stem, Stem { after: Some(message.id.clone()), branch: None });
                let files = self.missing_files(transfer, message.files()).await?;
                Some(size(&files)).map(|size| (Entry::Line(stem, vec![message], files), size))
            }
            Record::Run(record) => {
                let revision =
                    context.revisions.get(&record.run.author.revision).ok_or_else(|| damaged("an agent is missing"))?;
                Some((
                    Entry::Run(Box::new(record.at_rest()), Box::new(revision.clone())),
                    revision.spec.instructions.len(),
                ))
            }
            Record::Piece(text) => Some((Entry::Piece(BASE64_STANDARD.decode(text).map_err(damaged)?), 0)),
        })
    }

    async fn missing_files(&mut self, transfer: &Transfer, hashes: Vec<String>) -> Result<Vec<Vec<u8>>> {
        let mut files = Vec::new();
        for hash in BTreeSet::from_iter(hashes) {
            if transfer.store.read().await?.file_size(&hash).await?.is_none() {
                files.extend(self.container.file(&hash)?);
            }
        }
        Ok(files)
    }

    async fn private_folders(&mut self, transfer: &Transfer, report: &mut Report) -> Result<()> {
        for name in self.container.names(PRIVATE) {
            let Some((thread, path)) = name[PRIVATE.len()..].split_once('/') else { continue };
            let thread = thread.to_owned().into();
            if transfer.store.read().await?.thread(&thread).await.is_err() {
                continue;
            }
            let (place, is_program) = ((transfer.private_folder)(&thread), self.container.is_program(&name));
            let made = std::fs::create_dir_all(&place).map_err(|error| error.to_string());
            let (bytes, _) = self.container.entry(&name)?;
            if let Err(why) = made.and_then(|()| Folder::open(&place)?.add(path, bytes, is_program)) {
                report.fail(&name, &why);
            }
            report.cancelled = transfer.stop.is_cancelled();
            if report.cancelled {
                break;
            }
        }
        Ok(())
    }
}

async fn absent_folders(transfer: &Transfer) -> Result<impl Iterator<Item = String>> {
    let mut reader = transfer.store.read().await?;
    let threads = reader.threads(Shelf::All, None, u32::MAX).await?.into_iter().filter_map(|thread| thread.folder);
    let folders: BTreeSet<_> =
        threads.chain(reader.projects().await?.into_iter().filter_map(|one| one.folder)).collect();
    Ok(folders.into_iter().filter(|folder| !Path::new(folder).exists()).map(|folder| format!("The folder {folder}")))
}
