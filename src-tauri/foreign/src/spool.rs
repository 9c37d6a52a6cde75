//! The messages of one conversation, kept until the last is known.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use crate::draft::{Draft, Kind, Parent};
use crate::refusal::no_room;
use crate::{Origin, limits};

/// Stands for a time that the export does not give.
pub const UNDATED: i64 = i64::MIN;

/// All that stays in memory of every message.
pub struct Node {
    pub id: u64,
    pub parent: Link,
    pub time: i64,
    pub kind: Kind,
}

/// The hash of an id, or one of the two below.
pub type Link = u64;
pub const ROOT: Link = 0;
pub const PREVIOUS: Link = 1;

pub fn link(id: &str) -> Link {
    let mut hasher = DefaultHasher::new();
    hasher.write(id.as_bytes());
    hasher.finish().max(PREVIOUS + 1)
}

pub struct Spool<'a> {
    pub origin: Origin,
    pub nodes: Vec<Node>,
    /// The files that some message mentions.
    pub mentioned: HashSet<Link>,
    scratch: &'a Path,
    size: u64,
    /// The first few megabytes, so that an ordinary conversation is parsed once and never touches the disk.
    held: Vec<Draft>,
    /// Where each of the others starts on disk.
    starts: Vec<u64>,
    writer: Option<BufWriter<File>>,
    reader: Option<BufReader<File>>,
    at: u64,
    added: HashMap<usize, Draft>,
}

impl<'a> Spool<'a> {
    pub fn new(origin: Origin, scratch: &'a Path) -> Self {
        let (nodes, mentioned, held, starts, added) = Default::default();
        Self { origin, nodes, mentioned, scratch, size: 0, held, starts, writer: None, reader: None, at: 0, added }
    }

    /// `key` is what the message is filed under, if anything. False if `raw` is not JSON.
    pub fn push(&mut self, key: &str, raw: &[u8]) -> io::Result<bool> {
        let Some(draft) = self.parse(self.nodes.len(), key, raw) else { return Ok(false) };
        self.index(&draft);
        // A draft takes some room, however short its JSON.
        self.size += raw.len() as u64 + 256;
        if self.size <= limits::HELD {
            self.held.push(draft);
        } else {
            self.write(key, raw).map_err(no_room)?;
        }
        Ok(true)
    }

    /// Adds a message that the export lacks, after the last `push`.
    pub fn add(&mut self, draft: Draft) {
        self.index(&draft);
        self.added.insert(self.nodes.len() - 1, draft);
    }

    fn parse(&self, place: usize, key: &str, raw: &[u8]) -> Option<Draft> {
        let mut draft = Draft::parse(self.origin, raw)?;
        if !key.is_empty() {
            key.clone_into(&mut draft.id);
        } else if draft.id.is_empty() {
            draft.id = format!("#{place}");
        }
        Some(draft)
    }

    fn index(&mut self, draft: &Draft) {
        let parent = match &draft.parent {
            Parent::None => ROOT,
            Parent::Previous => PREVIOUS,
            Parent::Id(id) => link(id),
        };
        if draft.kind != Kind::Hidden {
            self.mentioned.extend(draft.files.iter().map(|file| link(&file.id)));
        }
        let time = draft.time.map_or(UNDATED, |time| time.0);
        self.nodes.push(Node { id: link(&draft.id), parent, time, kind: draft.kind });
    }

    fn write(&mut self, key: &str, raw: &[u8]) -> io::Result<()> {
        let writer = match &mut self.writer {
            Some(writer) => writer,
            none => none.insert(BufWriter::with_capacity(1 << 18, tempfile::tempfile_in(self.scratch)?)),
        };
        self.starts.push(self.at);
        for field in [key.as_bytes(), raw] {
            writer.write_all(&(field.len() as u32).to_le_bytes())?;
            writer.write_all(field)?;
            self.at += 4 + field.len() as u64;
        }
        Ok(())
    }

    pub fn id(&mut self, place: usize) -> io::Result<String> {
        match self.held.get(place).or(self.added.get(&place)) {
            Some(draft) => Ok(draft.id.clone()),
            None => Ok(self.take(place)?.id),
        }
    }

    /// Each message can be taken once.
    pub fn take(&mut self, place: usize) -> io::Result<Draft> {
        match self.held.get_mut(place).or(self.added.get_mut(&place)) {
            Some(draft) => Ok(std::mem::take(draft)),
            None => self.read(place).map_err(no_room),
        }
    }

    fn read(&mut self, place: usize) -> io::Result<Draft> {
        if let Some(writer) = self.writer.take() {
            let mut file = writer.into_inner()?;
            file.rewind()?;
            (self.reader, self.at) = (Some(BufReader::with_capacity(1 << 14, file)), 0);
        }
        let reader = self.reader.as_mut().ok_or(io::ErrorKind::NotFound)?;
        let start = self.starts[place - self.held.len()];
        reader.seek_relative(start as i64 - self.at as i64)?;
        let mut field = || {
            let mut length = [0; 4];
            reader.read_exact(&mut length)?;
            let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
            reader.read_exact(&mut bytes).map(|()| bytes)
        };
        let (key, raw) = (field()?, field()?);
        self.at = start + (8 + key.len() + raw.len()) as u64;
        Ok(self.parse(place, &String::from_utf8_lossy(&key), &raw).ok_or(io::ErrorKind::InvalidData)?)
    }
}
