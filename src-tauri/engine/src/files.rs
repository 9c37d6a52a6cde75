//! The user's files: taking them in, reading them once, and giving them to agents and projects.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use bobbin_documents::{Content, FILE_BYTES};
use bobbin_domain::limits::{self, clean_name};
use bobbin_domain::{Attachment, Error, ErrorCode, Holder, Passage, Reading, Result};
use bobbin_store::{Document, Durability, Reader};
use serde::Serialize;
use ts_rs::TS;

use crate::Engine;
use crate::agents::agent_with_id;
use crate::blocking::off_thread;
use crate::names::unknown_name;

/// About 20 ms of indexing.
const PASSAGES_A_STEP: usize = 100;

pub struct Upload {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ShownPassage {
    pub passage: Passage,
    /// How many its file has.
    pub count: u32,
}

impl Upload {
    pub async fn of_file(path: &Path) -> Result<Self> {
        let (path, name) = (path.to_owned(), path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        off_thread(move || {
            if path.is_dir() {
                return Err(format!(
                    "{} is a folder. Choose its files, or make it the thread's folder.",
                    path.display()
                ));
            }
            let mut bytes = Vec::new();
            let read = File::open(&path).and_then(|file| file.take(FILE_BYTES + 1).read_to_end(&mut bytes));
            read.map(|_| Self { name, bytes }).map_err(|error| format!("{} cannot be read: {error}.", path.display()))
        })
        .await
    }

    pub async fn of_pixels(name: String, width: u32, height: u32, rgba: Vec<u8>) -> Result<Self> {
        off_thread(move || Ok(Self { name, bytes: bobbin_documents::png_of(rgba, width, height)? })).await
    }
}

/// A file that nothing uses yet goes with any erase that comes between.
pub(crate) async fn check_stored(reader: &mut Reader, attachments: &[Attachment]) -> Result<()> {
    for Attachment { name, file, .. } in attachments {
        if reader.file_size(file.as_deref().unwrap_or_default()).await?.is_none() {
            return Err(Error::new(ErrorCode::NotFound, format!("{name} is no longer stored. Attach it again.")));
        }
    }
    Ok(())
}

impl Engine {
    /// Stores and indexes a file, or says why no model could read it.
    pub async fn take_file(&self, Upload { name, bytes }: Upload) -> Result<Attachment> {
        let (name, bytes) = (clean_name("A file's name", &name)?, Arc::<[u8]>::from(bytes));
        let content = bobbin_documents::read(&name, bytes.clone()).await.map_err(Error::invalid)?;
        if matches!(&content, Content::Text(document) if document.sections.iter().all(|section| section.text.trim().is_empty()))
        {
            return Err(Error::invalid(format!("{name} is empty.")));
        }
        let mut writer = self.store.write(Durability::Process).await?;
        let hash = writer.add_file(&bytes).await?;
        let is_read = writer.reading(&hash).await?.is_some_and(|reading| reading.problem.is_none());
        writer.commit().await?;
        if !is_read {
            self.save_reading(&hash, Ok(content)).await?;
        }
        let media_type = bobbin_documents::media_type(&name, &bytes).into();
        Ok(Attachment { name, file: Some(hash), media_type, bytes: bytes.len() as u64 })
    }

    /// For a file that an import brought, which is not read until it is needed.
    pub(crate) async fn read_stored(&self, attachment: &Attachment) -> Result<Reading> {
        let hash = attachment.file.as_deref().unwrap_or_default();
        if let Some(reading) = self.store.read().await?.reading(hash).await? {
            return Ok(reading);
        }
        self.save_reading(hash, bobbin_documents::read(&attachment.name, self.file(hash).await?.into()).await).await
    }

    async fn save_reading(&self, hash: &str, content: Result<Content, String>) -> Result<Reading> {
        let (reading, picture) = match content {
            Err(problem) => (Reading { problem: Some(problem), ..Reading::default() }, None),
            Ok(Content::Picture { bytes, note, .. }) => (Reading { note, ..Reading::default() }, Some(bytes)),
            Ok(Content::Text(document)) => {
                let note = document.note.clone();
                let numbered = |(place, bobbin_documents::Passage { label, text })| Passage {
                    file: hash.into(),
                    place,
                    label,
                    text,
                };
                let passages: Vec<_> =
                    (0..).zip(off_thread(move || Ok(document.passages())).await?).map(numbered).collect();
                for step in passages.chunks(PASSAGES_A_STEP) {
                    let mut writer = self.store.write(Durability::Process).await?;
                    writer.add_passages(step).await?;
                    writer.commit().await?;
                    self.store.give_way().await;
                }
                let length = passages.iter().map(|passage| passage.text.len() as u64).sum();
                (Reading { note, length, passages: passages.len() as u32, problem: None }, None)
            }
        };
        let mut writer = self.store.write(Durability::Process).await?;
        writer.save_reading(hash, &reading, picture.as_deref()).await?;
        writer.commit().await.map(|()| reading)
    }

    /// `name` is the file's, for saying why it cannot be read.
    pub async fn passage(&self, name: String, hash: String, place: u32) -> Result<ShownPassage> {
        let gone = || Error::new(ErrorCode::NotFound, "This file has been removed since.");
        self.store.read().await?.file_size(&hash).await?.ok_or_else(gone)?;
        let reading = self
            .read_stored(&Attachment { name, file: Some(hash.clone()), media_type: String::new(), bytes: 0 })
            .await?;
        let passage = self.store.read().await?.passages(&hash, place..place.saturating_add(1)).await?.pop();
        let unread = || Error::invalid(reading.problem.unwrap_or_else(|| "This file has no text.".into()));
        Ok(ShownPassage { passage: passage.ok_or_else(unread)?, count: reading.passages })
    }

    pub async fn held_files(&self, holder: Holder) -> Result<Vec<Document>> {
        self.store.read().await?.documents(&[holder]).await
    }

    /// It takes the place of a file with the same name.
    pub async fn give_file(&self, holder: &Holder, upload: Upload) -> Result<()> {
        if bobbin_documents::media_type(&upload.name, &upload.bytes).starts_with("image/") {
            return Err(Error::invalid(format!(
                "{} is an image, and only text is searched. Attach it to a message.",
                upload.name
            )));
        }
        let attachment = self.take_file(upload).await?;
        let mut writer = self.write().await?;
        match holder {
            Holder::Agent(id) => drop(agent_with_id(&mut writer, id).await?),
            Holder::Project(id) => drop(writer.project(id).await?),
            Holder::Thread(_) | Holder::Skill(_) => {
                return Err(Error::invalid("Only agents and projects are given files."));
            }
        }
        check_stored(&mut writer, std::slice::from_ref(&attachment)).await?;
        let replaces = writer.remove_documents(holder, Some(&attachment.name)).await?;
        if writer.count_documents(holder).await? >= limits::FILES_PER_HOLDER {
            return Err(Error::invalid(format!(
                "An agent or a project can have at most {} files.",
                limits::FILES_PER_HOLDER
            )));
        }
        writer.add_document(holder, &attachment).await?;
        if replaces {
            writer.drop_unused_files().await?;
        }
        writer.commit().await
    }

    pub async fn remove_file(&self, holder: &Holder, name: &str) -> Result<()> {
        let mut writer = self.write().await?;
        if !writer.remove_documents(holder, Some(name)).await? {
            let held = writer.documents(std::slice::from_ref(holder)).await?;
            return Err(unknown_name("file", name, held.iter().map(|document| document.attachment.name.as_str())));
        }
        writer.drop_unused_files().await?;
        writer.commit().await
    }

    pub(crate) async fn drop_unused_files(&self) -> Result<()> {
        let mut writer = self.store.write(Durability::Process).await?;
        writer.drop_unused_files().await?;
        writer.commit().await
    }
}
