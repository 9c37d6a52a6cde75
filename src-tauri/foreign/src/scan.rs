//! Finds where JSON values start and end in a stream, without parsing them or holding more than one.

use std::io::{self, BufRead, BufReader, Read, Write};

use crate::limits;

pub struct Scanner<'a>(BufReader<Box<dyn Read + 'a>>);

fn cut_off() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "it ends too early")
}

fn broken() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "it is not valid JSON")
}

impl<'a> Scanner<'a> {
    pub fn new(reader: impl Read + 'a) -> Self {
        Self(BufReader::with_capacity(64 * 1024, Box::new(reader)))
    }

    /// The first byte of what comes next. Commas count as space.
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            let buffer = self.0.fill_buf()?;
            let space = buffer.iter().take_while(|byte| byte.is_ascii_whitespace() || **byte == b',').count();
            let next = buffer.get(space).copied();
            self.0.consume(space);
            if next.is_some() || space == 0 {
                return Ok(next);
            }
        }
    }

    /// Steps over `byte`, if it comes next.
    pub fn eat(&mut self, byte: u8) -> io::Result<bool> {
        let found = self.peek()?.ok_or_else(cut_off)? == byte;
        self.0.consume(found.into());
        Ok(found)
    }

    /// The next key of the open object, or `None` at its end.
    pub fn key(&mut self) -> io::Result<Option<String>> {
        if self.eat(b'}')? {
            return Ok(None);
        }
        let mut raw = Vec::new();
        if self.peek()? != Some(b'"') || !self.value(&mut raw)? || !self.eat(b':')? {
            return Err(broken());
        }
        Ok(Some(serde_json::from_slice(&raw).unwrap_or_else(|_| String::from_utf8_lossy(&raw).into_owned())))
    }

    /// Puts the next value in `raw`. False if it was too large, and was passed over.
    pub fn value(&mut self, raw: &mut Vec<u8>) -> io::Result<bool> {
        raw.clear();
        let mut size = 0;
        self.pass(|bytes| {
            size += bytes.len() as u64;
            if size <= limits::VALUE {
                raw.extend_from_slice(bytes);
            }
            Ok(())
        })?;
        Ok(size <= limits::VALUE)
    }

    pub fn skip(&mut self) -> io::Result<()> {
        self.pass(|_| Ok(()))
    }

    pub fn copy(&mut self, to: &mut impl Write) -> io::Result<()> {
        self.pass(|bytes| to.write_all(bytes).map_err(crate::refusal::no_room))
    }

    fn pass(&mut self, mut sink: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let bare = match self.peek()?.ok_or_else(cut_off)? {
            b'{' | b'[' | b'"' => false,
            b'}' | b']' | b':' => return Err(broken()),
            _ => true,
        };
        let mut place = Place::default();
        loop {
            let buffer = self.0.fill_buf()?;
            if buffer.is_empty() {
                return Err(cut_off());
            }
            let end = if bare {
                buffer.iter().position(|byte| byte.is_ascii_whitespace() || b",]}".contains(byte))
            } else {
                place.end_in(buffer)
            };
            let count = end.unwrap_or(buffer.len());
            sink(&buffer[..count])?;
            self.0.consume(count);
            if end.is_some() {
                return Ok(());
            }
        }
    }
}

/// How far into a string, list or object the scan has come.
#[derive(Default)]
struct Place {
    depth: u64,
    quoted: bool,
    escaped: bool,
}

impl Place {
    fn end_in(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < bytes.len() {
            if self.escaped {
                self.escaped = false;
            } else if self.quoted {
                at += memchr::memchr2(b'"', b'\\', &bytes[at..])?;
                self.escaped = bytes[at] == b'\\';
                self.quoted = self.escaped;
            } else {
                match bytes[at] {
                    b'"' => self.quoted = true,
                    b'{' | b'[' => self.depth += 1,
                    b'}' | b']' => self.depth -= 1,
                    _ => {}
                }
            }
            at += 1;
            if self.depth == 0 && !self.quoted {
                return Some(at);
            }
        }
        None
    }
}
