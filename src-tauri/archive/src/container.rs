//! The ZIP file around an archive. No entry yields more than it declares, and all together are bounded.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use bobbin_documents::FILE_BYTES;
use bobbin_domain::{Error, Result};
use serde::de::DeserializeOwned;
use zip::ZipArchive;

use crate::format::FILES;

/// An archive may expand to this many bytes, or to that many times its size if that is more.
const EXPANSION: (u128, u128) = (2 << 30, 100);

pub struct Container {
    zip: ZipArchive<BufReader<File>>,
    size: u64,
}

pub fn damaged(why: impl ToString) -> Error {
    Error::invalid("The archive is damaged. Export it again.").with_detail(why)
}

impl Container {
    pub fn open(path: &Path) -> Option<Self> {
        let mut file = File::open(path).ok().filter(|_| path.is_file())?;
        // Looking for a ZIP's directory would read all of a large file that has none.
        let mut start = [0; 2];
        file.read_exact(&mut start).ok().filter(|()| start == *b"PK")?;
        Some(Self { size: file.metadata().ok()?.len(), zip: ZipArchive::new(BufReader::new(file)).ok()? })
    }

    pub fn check_expansion(&mut self) -> Result<()> {
        let mut whole = 0;
        for index in 0..self.zip.len() {
            whole += u128::from(self.zip.by_index_raw(index).map_err(damaged)?.size());
        }
        if whole > EXPANSION.0.max(EXPANSION.1 * u128::from(self.size)) {
            let advice = format!("This archive would expand to {} MB, which no history of its size does.", whole >> 20);
            return Err(Error::invalid(advice));
        }
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    pub fn names(&self, start: &str) -> Vec<String> {
        self.zip
            .file_names()
            .flatten()
            .filter(|name| name.starts_with(start) && !name.ends_with('/'))
            .map(Into::into)
            .collect()
    }

    pub fn is_program(&mut self, name: &str) -> bool {
        self.zip.by_name(name).is_ok_and(|entry| entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0))
    }

    /// With its size.
    pub fn entry(&mut self, name: &str) -> Result<(impl Read, u64)> {
        let entry = self.zip.by_name(name).map_err(|error| damaged(format!("{name}: {error}")))?;
        // One more, since its checksum is only checked by a read past its end.
        Ok((entry.size().saturating_add(1), entry)).map(|(most, entry)| (entry.take(most), most - 1))
    }

    fn bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        let (mut entry, size) = self.entry(name)?;
        if size > FILE_BYTES {
            return Err(damaged(format!("{name} is over {} MB", FILE_BYTES >> 20)));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        entry.read_to_end(&mut bytes).map(|_| bytes).map_err(|error| damaged(format!("{name}: {error}")))
    }

    pub fn json<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        serde_json::from_slice(&self.bytes(name)?).map_err(|error| damaged(format!("{name}: {error}")))
    }

    /// The stored file with that hash, if it is there.
    pub fn file(&mut self, hash: &str) -> Result<Option<Vec<u8>>> {
        let name = format!("{FILES}{hash}");
        self.has(&name).then(|| self.bytes(&name)).transpose()
    }
}
