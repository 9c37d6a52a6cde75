//! Writing a Bobbin archive, as a stream. The same history gives the same bytes.

use std::collections::BTreeSet;
use std::io::{BufWriter, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bobbin_domain::{Error, ErrorCode, Result, ThreadId};
use bobbin_folder::Folder;
use bobbin_store::Detail;
use serde::Serialize;
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use crate::backup::{Backup, unsent_of};
use crate::destination::unwritten;
use crate::format::*;
use crate::setup::{Setup, Wanted};
use crate::{Scope, Tally, Transfer};

struct Packer<'a, W: Write> {
    transfer: &'a Transfer,
    is_backup: bool,
    zip: BufWriter<ZipWriter<StreamWriter<W>>>,
    wanted: Wanted,
    files: BTreeSet<String>,
}

/// Without a scope it is a backup.
pub async fn write(
    transfer: &Transfer,
    scope: Option<&Scope>,
    mut threads: Vec<ThreadId>,
    out: impl Write,
) -> Result<()> {
    threads.sort();
    threads.dedup();
    let (zip, is_backup) = (BufWriter::with_capacity(1 << 16, ZipWriter::new_stream(out)), scope.is_none());
    let mut packer = Packer { transfer, is_backup, zip, wanted: Wanted::default(), files: BTreeSet::new() };
    let mut tally = Tally::of(transfer, &threads).await?;
    packer.document(MANIFEST, &Manifest { format: FORMAT.into(), version: VERSION, threads: threads.len() })?;
    packer.begin(HISTORY, 0o644)?;
    for thread in &threads {
        packer.thread(thread, &mut tally).await?;
    }
    let setup = Setup::read(&mut transfer.store.read().await?, &packer.wanted, scope).await?;
    packer.files.extend(setup.files());
    packer.document(SETUP, &setup)?;
    if is_backup {
        let backup = Backup::read(transfer).await?;
        packer.files.extend(backup.files());
        packer.document(BACKUP, &backup)?;
        threads.iter().try_for_each(|thread| packer.private_folder(thread))?;
    }
    for hash in std::mem::take(&mut packer.files) {
        if transfer.store.read().await?.file_size(&hash).await?.is_some() {
            packer.begin(&format!("{FILES}{hash}"), 0o644)?;
            transfer.each_piece(&hash, |piece| packer.zip.write_all(piece)).await?;
        }
    }
    packer.zip.into_inner().map_err(unwritten)?.finish().map(drop).map_err(unwritten)
}

impl<W: Write> Packer<'_, W> {
    fn begin(&mut self, name: &str, mode: u32) -> Result<()> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        let options = options.compression_level(Some(2)).last_modified_time(zip::DateTime::default());
        let options = options.large_file(name == HISTORY || name.starts_with(PRIVATE)).unix_permissions(mode);
        self.zip.flush().map_err(unwritten)?;
        self.zip.get_mut().start_file(name, options).map_err(unwritten)
    }

    fn document(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        self.begin(name, 0o644)?;
        serde_json::to_writer_pretty(&mut self.zip, value).map_err(unwritten)
    }

    fn line(&mut self, record: &Record) -> Result<()> {
        serde_json::to_writer(&mut self.zip, record).map_err(unwritten)?;
        self.zip.write_all(b"\n").map_err(unwritten)
    }

    async fn thread(&mut self, id: &ThreadId, tally: &mut Tally<'_>) -> Result<()> {
        let store = &self.transfer.store;
        let mut reader = store.read().await?;
        let (mut thread, branches) = (reader.thread(id).await?, reader.branches(id).await?);
        let unsent = if self.is_backup { unsent_of(&mut reader, Some(id)).await? } else { Vec::new() };
        drop(reader);
        (thread.unread, thread.live, thread.temporary) = (false, None, false);
        self.wanted.agents.extend(thread.recipient.agent.clone());
        self.wanted.projects.extend(thread.project.clone());
        self.files.extend(unsent.iter().flat_map(|one| &one.attachments).filter_map(|file| file.file.clone()));
        let current = branches.iter().max_by_key(|branch| branch.shown).map(|branch| branch.last.clone());
        let record = ThreadRecord { thread, current, unsent };
        self.line(&Record::Thread(Box::new(if self.is_backup { record } else { record.shared() })))?;
        for mut branch in branches {
            self.line(&Record::Branch { after: branch.after, shown: branch.shown, context: branch.context })?;
            while !branch.depths.is_empty() {
                let messages =
                    store.read().await?.next_messages(branch.key, &mut branch.depths, Detail::WithNative).await?;
                tally.add(messages.len())?;
                for message in messages {
                    self.files.extend(message.files());
                    let record = MessageRecord::at_rest(message);
                    self.line(&Record::Message(Box::new(if self.is_backup { record } else { record.shared() })))?;
                }
            }
        }
        self.runs(id).await?;
        if self.is_backup { self.requests(id).await } else { Ok(()) }
    }

    async fn runs(&mut self, thread: &ThreadId) -> Result<()> {
        let (store, mut last) = (&self.transfer.store, None);
        loop {
            let mut reader = store.read().await?;
            let mut records = Vec::new();
            for run in reader.runs_after(thread, last.as_ref()).await? {
                let mut steps = Vec::new();
                for step in reader.steps(&run.id).await? {
                    let request = if self.is_backup { reader.request_root(&step.id).await? } else { None };
                    steps.push(StepRecord { step, request });
                }
                self.wanted.revisions.insert(run.author.revision.clone());
                let events = if self.is_backup { reader.events(&run.id).await? } else { Vec::new() };
                records.push(RunRecord { run, steps, events }.at_rest());
            }
            drop(reader);
            let Some(newest) = records.last() else { return self.transfer.check() };
            last = Some(newest.run.id.clone());
            records.into_iter().try_for_each(|record| self.line(&Record::Run(Box::new(record))))?;
        }
    }

    async fn requests(&mut self, thread: &ThreadId) -> Result<()> {
        let mut last = 0;
        loop {
            let pieces = self.transfer.store.read().await?.request_pieces(thread, last).await?;
            let Some((newest, _)) = pieces.last() else { return Ok(()) };
            last = *newest;
            pieces.iter().try_for_each(|(_, bytes)| self.line(&Record::Piece(BASE64_STANDARD.encode(bytes))))?;
            self.transfer.check()?;
        }
    }

    fn private_folder(&mut self, thread: &ThreadId) -> Result<()> {
        let path = (self.transfer.private_folder)(thread);
        if !path.exists() {
            return Ok(());
        }
        let unread = |why| Error::new(ErrorCode::Storage, format!("{} cannot be backed up. {why}", path.display()));
        let folder = Folder::open(&path).map_err(unread)?;
        for name in folder.files().map_err(unread)? {
            let (mut file, is_program) = folder.source(&name).map_err(unread)?;
            self.begin(&format!("{PRIVATE}{thread}/{name}"), if is_program { 0o755 } else { 0o644 })?;
            std::io::copy(&mut file, &mut self.zip).map_err(unwritten)?;
            self.transfer.check()?;
        }
        Ok(())
    }
}
