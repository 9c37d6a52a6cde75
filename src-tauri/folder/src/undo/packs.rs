//! Copies of file contents, found by their hash.
//!
//! A pack is contents end to end, then a table of their hashes and lengths, then the table's length. It is written
//! once, so 50,000 copies cost one file and one sync.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};

use cap_std::fs::Dir;
use cap_tempfile::TempFile;

use super::state::Hash;
use crate::disk;

const SMALL_PACK: u64 = 1_000_000;
const MOST_SMALL_PACKS: usize = 32;

type Table = Vec<(Hash, u64)>;

pub struct Packs {
    dir: Dir,
    /// The name and the size of each.
    packs: Vec<(String, u64)>,
    places: HashMap<Hash, Place>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    pack: usize,
    offset: u64,
    length: u64,
}

pub struct PackWriter<'p> {
    packs: &'p Packs,
    file: BufWriter<TempFile<'p>>,
    table: Table,
    added: HashSet<Hash>,
    end: u64,
}

impl Packs {
    pub fn open(dir: Dir) -> io::Result<Self> {
        let (mut packs, mut places) = (Vec::new(), HashMap::new());
        for entry in dir.entries()? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            // What a crash left half written, or the disk damaged, holds nothing and goes at the next tidying.
            let table = match read_table(&dir, &name) {
                Err(error) if error.kind() == ErrorKind::InvalidData => Table::new(),
                table => table?,
            };
            let mut offset = 0;
            for (hash, length) in table {
                places.insert(hash, Place { pack: packs.len(), offset, length });
                offset = offset.saturating_add(length);
            }
            packs.push((name, offset));
        }
        Ok(Self { dir, packs, places })
    }

    pub fn has(&self, hash: &Hash) -> bool {
        self.places.contains_key(hash)
    }

    /// Fails, after writing it, if the copy is not what was saved.
    pub fn copy(&self, hash: &Hash, to: &mut dyn Write) -> io::Result<()> {
        let (found, _) = copy_hashing(self.content(*self.places.get(hash).ok_or(ErrorKind::NotFound)?)?, to)?;
        if found == *hash { Ok(()) } else { Err(io::Error::new(ErrorKind::InvalidData, "its copy is damaged")) }
    }

    pub fn writer(&self) -> io::Result<PackWriter<'_>> {
        let file = BufWriter::with_capacity(1 << 18, TempFile::new(&self.dir)?);
        Ok(PackWriter { packs: self, file, table: Table::new(), added: HashSet::new(), end: 0 })
    }

    /// Rewrites the packs of which at most half is `needed`, and the small ones once they are many.
    pub fn tidy(self, needed: &HashSet<Hash>) -> io::Result<()> {
        let kept = self.places_of(|hash| needed.contains(hash));
        let mut used = vec![0; self.packs.len()];
        // An empty file's copy is needed too.
        kept.iter().for_each(|place| used[place.pack] += place.length.max(1));
        let merges = self.packs.iter().filter(|(_, size)| *size < SMALL_PACK).count() > MOST_SMALL_PACKS;
        let goes = |pack: usize| used[pack] * 2 <= self.packs[pack].1 || (merges && self.packs[pack].1 < SMALL_PACK);
        self.rewrite(kept, goes)
    }

    /// Rewrites the pack that has this copy, without it.
    pub fn forget(self, unwanted: &Hash) -> io::Result<()> {
        let holder = self.places.get(unwanted).map(|place| place.pack);
        self.rewrite(self.places_of(|hash| hash != unwanted), |pack| Some(pack) == holder)
    }

    fn places_of(&self, is_wanted: impl Fn(&Hash) -> bool) -> Vec<Place> {
        self.places.iter().filter(|(hash, _)| is_wanted(hash)).map(|(_, place)| *place).collect()
    }

    fn rewrite(&self, mut kept: Vec<Place>, goes: impl Fn(usize) -> bool) -> io::Result<()> {
        kept.retain(|place| goes(place.pack));
        kept.sort();
        let mut writer = self.writer()?;
        for place in kept {
            writer.append(self.content(place)?, |_| false)?;
        }
        writer.finish()?;
        (0..self.packs.len()).filter(|pack| goes(*pack)).try_for_each(|pack| self.dir.remove_file(&self.packs[pack].0))
    }

    fn content(&self, place: Place) -> io::Result<impl Read + use<>> {
        let mut file = self.dir.open(&self.packs[place.pack].0)?;
        file.seek(SeekFrom::Start(place.offset))?;
        Ok(file.take(place.length))
    }
}

impl PackWriter<'_> {
    pub fn has(&self, hash: &Hash) -> bool {
        self.packs.has(hash) || self.added.contains(hash)
    }

    pub fn add(&mut self, content: impl Read) -> io::Result<Hash> {
        let packs = self.packs;
        self.append(content, |hash| packs.has(hash))
    }

    /// Hashes as it copies, so that the hash is of the copy even if the file is being written.
    fn append(&mut self, content: impl Read, is_elsewhere: impl Fn(&Hash) -> bool) -> io::Result<Hash> {
        let (hash, length) = copy_hashing(content, &mut self.file)?;
        if !is_elsewhere(&hash) && self.added.insert(hash) {
            self.table.push((hash, length));
            self.end += length;
        } else {
            self.file.seek(SeekFrom::Start(self.end))?;
        }
        Ok(hash)
    }

    /// Whether there was anything to save.
    pub fn finish(mut self) -> io::Result<bool> {
        if self.table.is_empty() {
            return Ok(false);
        }
        let table = postcard::to_stdvec(&self.table).map_err(io::Error::other)?;
        self.file.write_all(&table)?;
        self.file.write_all(&(table.len() as u64).to_le_bytes())?;
        let mut pack = self.file.into_inner().map_err(|error| error.into_error())?;
        let length = pack.stream_position()?;
        pack.as_file().set_len(length)?;
        pack.as_file().sync_all()?;
        let last = self.packs.packs.iter().filter_map(|(name, _)| name.parse::<u64>().ok()).max();
        pack.replace(last.map_or(0, |last| last + 1).to_string())?;
        disk::sync(&self.packs.dir);
        Ok(true)
    }
}

fn read_table(dir: &Dir, name: &str) -> io::Result<Table> {
    name.parse::<u64>().map_err(|_| ErrorKind::InvalidData)?;
    let mut file = dir.open(name)?;
    let mut length = [0; 8];
    let end = file.metadata()?.len().checked_sub(8).ok_or(ErrorKind::InvalidData)?;
    file.seek(SeekFrom::Start(end))?;
    file.read_exact(&mut length)?;
    let start = end.checked_sub(u64::from_le_bytes(length)).ok_or(ErrorKind::InvalidData)?;
    let mut table = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(end - start).read_to_end(&mut table)?;
    postcard::from_bytes(&table).map_err(|_| ErrorKind::InvalidData.into())
}

fn copy_hashing(mut content: impl Read, to: &mut dyn Write) -> io::Result<(Hash, u64)> {
    let mut both = Hashing { hasher: blake3::Hasher::new(), to };
    let length = io::copy(&mut content, &mut both)?;
    Ok((both.hasher.finalize().into(), length))
}

struct Hashing<'w> {
    hasher: blake3::Hasher,
    to: &'w mut dyn Write,
}

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hasher.update(bytes);
        self.to.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.to.flush()
    }
}
