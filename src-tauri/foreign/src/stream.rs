//! Goes through the JSON files of an export, entry by entry.

use std::io::{self, Read};
use std::path::Path;

use bobbin_domain::{Error, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::bundle::Bundle;
use crate::chatgpt::library::Library;
use crate::entry::Entry;
use crate::listener::Listener;
use crate::scan::Scanner;
use crate::tell::Teller;
use crate::{Item, limits, refusal};

pub fn decoded<'a>(reader: impl Read + 'a) -> impl Read + 'a {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

pub fn scanner<'a>(reader: impl Read + 'a) -> Scanner<'a> {
    Scanner::new(decoded(reader))
}

pub fn read(path: &Path, bundle: &Bundle, scratch: &Path, listener: &Listener) -> Result<()> {
    let files = bundle.conversations();
    files.iter().for_each(|file| listener.expect(file.size));
    let teller = Teller { bundle, library: Library::of(bundle), listener };
    let mut stream = Stream { teller, scratch, place: 0, unsure: Some(Vec::new()) };
    let mut damage = None;
    for file in &files {
        let Err(error) = bundle.with(file, |reader| stream.file(&mut scanner(listener.meter(reader)))) else {
            continue;
        };
        let error = match error.downcast::<Error>() {
            Ok(error) => return Err(error),
            Err(error) => error,
        };
        let why = format!("The rest of the file cannot be read: {error}. Download the export again.");
        damage.get_or_insert(error);
        if stream.report(Item::Failed { what: file.name.clone(), why }).is_err() {
            break;
        }
    }
    if stream.unsure.is_some() {
        let mut start = Vec::new();
        if let Some(file) = files.first() {
            // What could be read is enough to go by.
            let _ = bundle.with(file, |reader| decoded(reader).take(64 * 1024).read_to_end(&mut start));
        }
        return Err(refusal::no_export(path, bundle, &start, damage));
    }
    // Nothing is left to stop.
    let _ = listener.progress();
    Ok(())
}

struct Stream<'a, 'l> {
    teller: Teller<'a, 'l>,
    scratch: &'a Path,
    place: usize,
    /// Reports wait here until some entry proves this to be an export.
    unsure: Option<Vec<Item>>,
}

impl Stream<'_, '_> {
    fn file(&mut self, scanner: &mut Scanner) -> io::Result<()> {
        while let Some(next) = scanner.peek()? {
            match next {
                b'[' => self.list(scanner)?,
                b'{' => self.entry(scanner, true)?,
                _ => return Err(io::Error::other("it is not valid JSON")),
            }
        }
        Ok(())
    }

    fn list(&mut self, scanner: &mut Scanner) -> io::Result<()> {
        scanner.eat(b'[')?;
        while !scanner.eat(b']')? {
            self.entry(scanner, false)?;
        }
        Ok(())
    }

    fn entry(&mut self, scanner: &mut Scanner, outermost: bool) -> io::Result<()> {
        let mut entry = Entry::new(self.scratch);
        let mut wraps = false;
        if scanner.eat(b'{')? {
            while let Some(key) = scanner.key()? {
                if outermost && matches!(&*key, "conversations" | "chats" | "data") && scanner.peek()? == Some(b'[') {
                    wraps = true;
                    self.list(scanner)?;
                    continue;
                }
                let read = entry.field(scanner, &key, 0);
                if entry.spool.is_some() {
                    self.unsure.take().into_iter().flatten().try_for_each(|item| self.teller.listener.send(item))?;
                }
                read?;
            }
        } else {
            scanner.skip()?;
            entry.fault = Some("It is not a conversation.".into());
        }
        if wraps && entry.spool.is_none() {
            return Ok(());
        }
        entry.finish(self.teller.listener)?;
        self.place += 1;
        if let (None, Some(spool)) = (&entry.fault, entry.spool.take())
            && self.teller.tell(&entry, spool)?
        {
            return Ok(());
        }
        let what = entry.title().or_else(|| entry.id()).unwrap_or_else(|| format!("Conversation {}", self.place));
        self.report(match entry.fault {
            Some(why) => Item::Failed { what, why },
            None => Item::Skipped { what, why: "It has no messages.".into() },
        })
    }

    fn report(&mut self, item: Item) -> io::Result<()> {
        match &mut self.unsure {
            Some(waiting) if waiting.len() < limits::STRANGERS => waiting.push(item),
            Some(_) => return Err(io::ErrorKind::Unsupported.into()),
            None => self.teller.listener.send(item)?,
        }
        Ok(())
    }
}
