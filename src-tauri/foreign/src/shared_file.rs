use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::rc::Rc;

/// A file whose clones each keep their own position, so that an upload can be read from a ZIP while its
/// conversations are. Opening it twice would not do: an inner ZIP has no name.
#[derive(Clone)]
pub struct SharedFile {
    /// With its true position.
    file: Rc<RefCell<(BufReader<File>, u64)>>,
    size: u64,
    at: u64,
}

impl SharedFile {
    pub fn new(mut file: File) -> io::Result<Self> {
        let size = file.seek(SeekFrom::End(0))?;
        Ok(Self { file: Rc::new(RefCell::new((BufReader::new(file), size))), size, at: 0 })
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.at >= self.size {
            return Ok(0);
        }
        let (file, at) = &mut *self.file.borrow_mut();
        file.seek_relative(self.at as i64 - *at as i64)?;
        *at = self.at;
        let count = file.read(buffer)?;
        *at += count as u64;
        self.at = *at;
        Ok(count)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(by) => self.size.checked_add_signed(by),
            SeekFrom::Current(by) => self.at.checked_add_signed(by),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}
