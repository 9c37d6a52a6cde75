//! The files of an export, whether they lie in a ZIP, in ZIPs inside it, in a folder, or alone.
//! Names are only ever compared: nothing is written under one.

use std::cell::Cell;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};

use bobbin_domain::Result;
use zip::ZipArchive;

use crate::limits::{ENTRY, FILES, HARMLESS, INNER_ZIPS, RATIO, TOTAL, ZIP_NESTING};
use crate::listener::Listener;
use crate::refusal::{self, bad_zip, no_room, too_much};
use crate::shared_file::SharedFile;

#[derive(Default)]
pub struct Bundle {
    /// False for a lone JSON file.
    pub is_collection: bool,
    members: Vec<Member>,
    archives: Vec<ZipArchive<SharedFile>>,
    assets: HashMap<String, usize>,
    /// How much more may be unpacked.
    allowance: Cell<u64>,
}

#[derive(Clone)]
pub struct Member {
    /// Without its folder.
    pub name: String,
    pub size: u64,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    Zip { archive: usize, index: usize, packed: u64 },
}

/// `file-abc` of `file-abc-photo.png` and of `file-abc.dat`; of any other name, its stem.
pub fn file_id(name: &str) -> &str {
    let end = match name.strip_prefix("file-").or(name.strip_prefix("file_")) {
        Some(rest) => rest.find(|c: char| !c.is_ascii_alphanumeric()).map(|end| end + 5),
        None => name.find('.'),
    };
    &name[..end.unwrap_or(name.len())]
}

fn holds_conversations(name: &str) -> bool {
    name.ends_with(".json") && (name.starts_with("conversations") || name.starts_with("chat-export"))
}

impl Bundle {
    pub fn open(path: &Path, scratch: &Path, listener: &Listener) -> Result<Self> {
        let mut bundle = Self::default();
        bundle.list(path, scratch, listener).map_err(|error| refusal::unreadable(path, error))?;
        let ids = bundle.members.iter().enumerate().map(|(place, member)| (file_id(&member.name).to_owned(), place));
        bundle.assets = ids.filter(|(id, _)| !id.is_empty()).collect();
        Ok(bundle)
    }

    fn list(&mut self, path: &Path, scratch: &Path, listener: &Listener) -> io::Result<()> {
        let (mut size, mut start) = (path.metadata()?.len(), Vec::new());
        if path.is_file() {
            File::open(path)?.take(2).read_to_end(&mut start)?;
        }
        self.is_collection = start == b"PK" || path.is_dir();
        if start == b"PK" {
            self.add_zip(File::open(path)?)?;
        } else {
            for found in walkdir::WalkDir::new(path).max_depth(5).into_iter().flatten() {
                if found.file_type().is_file() || (found.depth() == 0 && path.is_file()) {
                    let length = found.path().metadata()?.len();
                    size = size.saturating_add(length);
                    self.add(&found.file_name().to_string_lossy(), length, Place::Disk(found.path().into()))?;
                }
            }
        }
        self.allowance.set(size.saturating_mul(RATIO).clamp(HARMLESS, TOTAL));
        // Beside conversations, a ZIP is something that the user uploaded.
        let mut opened = 0;
        for _ in 0..ZIP_NESTING {
            if !self.is_collection || !self.named(holds_conversations).is_empty() {
                break;
            }
            let is_zip = |member: &&Member| member.name.to_lowercase().ends_with(".zip");
            let inner: Vec<_> = self.members[opened..].iter().filter(is_zip).cloned().collect();
            opened = self.members.len();
            if self.archives.len() + inner.len() > INNER_ZIPS {
                return Err(too_much(&format!("It holds more than {INNER_ZIPS} ZIP files")));
            }
            inner.iter().for_each(|member| listener.expect(member.size));
            for member in &inner {
                self.add_zip(self.unpack(member, scratch, listener)?)?;
            }
        }
        Ok(())
    }

    fn unpack(&self, member: &Member, scratch: &Path, listener: &Listener) -> io::Result<File> {
        let mut copy = BufWriter::with_capacity(1 << 18, tempfile::tempfile_in(scratch).map_err(no_room)?);
        self.with(member, |reader| io::copy(&mut listener.meter(reader), &mut copy))?;
        copy.into_inner().map_err(|error| no_room(error.into()))
    }

    fn add_zip(&mut self, file: File) -> io::Result<()> {
        let mut zip = ZipArchive::new(SharedFile::new(file)?).map_err(bad_zip)?;
        for index in 0..zip.len() {
            let Ok(file) = zip.by_index_raw(index) else { continue };
            let place = Place::Zip { archive: self.archives.len(), index, packed: file.compressed_size() };
            self.add(&file.name().unwrap_or_default(), file.size(), place)?;
        }
        self.archives.push(zip);
        Ok(())
    }

    fn add(&mut self, path: &str, size: u64, place: Place) -> io::Result<()> {
        if self.members.len() == FILES {
            return Err(too_much("It holds more than 500,000 files"));
        }
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        if !name.is_empty() && !name.starts_with("._") && !path.contains("__MACOSX") {
            self.members.push(Member { name: name.into(), size, place });
        }
        Ok(())
    }

    /// `wanted` is given names in lower case.
    pub fn named(&self, wanted: impl Fn(&str) -> bool) -> Vec<&Member> {
        let mut found: Vec<_> = self.members.iter().filter(|member| wanted(&member.name.to_lowercase())).collect();
        found.sort_by_key(|member| (member.name.len(), &member.name));
        found
    }

    pub fn conversations(&self) -> Vec<&Member> {
        let usual = self.named(holds_conversations);
        if usual.is_empty() { self.named(|name| !self.is_collection || name.ends_with(".json")) } else { usual }
    }

    pub fn asset(&self, id: &str) -> Option<&Member> {
        self.assets.get(id).filter(|_| self.is_collection).map(|&place| &self.members[place])
    }

    pub fn bytes(&self, member: &Member) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(member.size as usize);
        self.with(member, |reader| reader.read_to_end(&mut bytes)).ok()?;
        Some(bytes)
    }

    pub fn with<T>(&self, member: &Member, read: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> io::Result<T> {
        let (archive, index, packed) = match &member.place {
            Place::Disk(path) => return read(&mut File::open(path)?),
            &Place::Zip { archive, index, packed } => (archive, index, packed),
        };
        if member.size > packed.saturating_mul(RATIO).clamp(HARMLESS, ENTRY).min(self.allowance.get()) {
            return Err(too_much(&format!("{} would unpack to {} MB", member.name, member.size >> 20)));
        }
        self.allowance.set(self.allowance.get() - member.size);
        let mut archive = self.archives[archive].clone();
        // One more than it claims to have, so that its end is reached and its checksum compared.
        read(&mut archive.by_index(index)?.take(member.size + 1))
    }
}
