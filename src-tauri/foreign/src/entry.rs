//! One entry of an export's list, taken apart as it streams by. The fields that it has tell whose export it is.

use std::io::{self, Seek};
use std::path::Path;

use tempfile::SpooledTempFile;

use crate::json::{self, Json};
use crate::listener::Listener;
use crate::scan::Scanner;
use crate::spool::Spool;
use crate::{Origin, limits};

const FIELDS: &[&str] = &[
    "id",
    "uuid",
    "conversation_id",
    "title",
    "name",
    "create_time",
    "created_at",
    "timestamp",
    "update_time",
    "updated_at",
    "is_starred",
    "pinned",
    "pinned_time",
    "is_archived",
    "archived",
    "current_node",
    "currentId",
    "current_leaf_message_uuid",
    "default_model_slug",
    "model",
];

pub struct Entry<'a> {
    pub spool: Option<Spool<'a>>,
    /// Why it cannot be imported.
    pub fault: Option<String>,
    /// Each with how deep it lies: Open WebUI's wrapper overrules the chat inside it.
    fields: Vec<(usize, &'static str, Vec<u8>)>,
    /// Open WebUI's flat copy, unparsed, in case no history follows.
    flat: Option<SpooledTempFile>,
    scratch: &'a Path,
}

impl<'a> Entry<'a> {
    pub fn new(scratch: &'a Path) -> Self {
        Self { spool: None, fault: None, fields: Vec::new(), flat: None, scratch }
    }

    /// The first of these fields in which `read` finds something.
    pub fn get<T>(&self, names: &[&str], read: impl Fn(&Json) -> Option<T>) -> Option<T> {
        let named = |name| self.fields.iter().filter(move |field| field.1 == name);
        names.iter().copied().flat_map(named).find_map(|(_, _, raw)| json::with(raw, &read)?)
    }

    pub fn word(&self, names: &[&str]) -> Option<String> {
        self.get(names, |value| value.word())
    }

    pub fn id(&self) -> Option<String> {
        self.word(&["conversation_id", "uuid", "id"])
    }

    pub fn title(&self) -> Option<String> {
        self.word(&["title", "name"])
            .map(|title| title.split_whitespace().collect::<Vec<_>>().join(" "))
            .filter(|title| !title.is_empty())
    }

    /// Reads the value of `key`.
    pub fn field(&mut self, scanner: &mut Scanner, key: &str, depth: usize) -> io::Result<()> {
        let next = scanner.peek()?;
        match key {
            "mapping" => self.messages(scanner, Origin::ChatGpt),
            "chat_messages" => self.messages(scanner, Origin::Claude),
            "chat" | "history" if depth < 2 && scanner.eat(b'{')? => {
                self.spool_for(Origin::OpenWebUi);
                while let Some(inner) = scanner.key()? {
                    if key == "history" && inner == "messages" {
                        self.messages(scanner, Origin::OpenWebUi)?;
                    } else {
                        self.field(scanner, &inner, depth + 1)?;
                    }
                }
                Ok(())
            }
            "models" if next == Some(b'[') && self.flat.is_some() => {
                self.spool_for(Origin::OpenWebUi);
                scanner.skip()
            }
            "messages" if next == Some(b'[') && self.is_empty() => {
                if self.fields.iter().any(|field| field.1 == "models") {
                    self.spool_for(Origin::OpenWebUi);
                }
                scanner.copy(self.flat.insert(tempfile::spooled_tempfile_in(limits::HELD as usize, self.scratch)))
            }
            "models" => {
                self.keep(depth, "models", Vec::new());
                scanner.skip()
            }
            _ => match FIELDS.iter().find(|name| **name == key) {
                Some(name) if !matches!(next, Some(b'{' | b'[')) => {
                    let mut raw = Vec::new();
                    scanner.value(&mut raw)?;
                    self.keep(depth, name, raw);
                    Ok(())
                }
                _ => scanner.skip(),
            },
        }
    }

    fn keep(&mut self, depth: usize, name: &'static str, raw: Vec<u8>) {
        self.fields.retain(|field| (field.0, field.1) != (depth, name));
        self.fields.insert(self.fields.partition_point(|field| field.0 <= depth), (depth, name, raw));
    }

    /// Falls back on the flat copy.
    pub fn finish(&mut self, listener: &Listener) -> io::Result<()> {
        match self.flat.take() {
            Some(mut flat) if self.is_empty() && self.spool.as_ref().is_some_and(|s| s.origin == Origin::OpenWebUi) => {
                listener.expect(flat.seek(io::SeekFrom::End(0))?);
                flat.rewind()?;
                self.messages(&mut Scanner::new(listener.meter(flat)), Origin::OpenWebUi)
            }
            _ => Ok(()),
        }
    }

    fn is_empty(&self) -> bool {
        self.spool.as_ref().is_none_or(|spool| spool.nodes.is_empty())
    }

    fn spool_for(&mut self, origin: Origin) {
        if self.is_empty() {
            self.spool = Some(Spool::new(origin, self.scratch));
        }
    }

    /// Reads a list of messages, or an object that files them by id.
    fn messages(&mut self, scanner: &mut Scanner, origin: Origin) -> io::Result<()> {
        self.spool_for(origin);
        let Some(spool) = self.spool.as_mut().filter(|spool| spool.origin == origin) else { return scanner.skip() };
        let keyed = scanner.eat(b'{')?;
        if !keyed && !scanner.eat(b'[')? {
            if scanner.peek()? != Some(b'n') {
                self.fault = Some("Its messages are not in a form that Bobbin knows.".into());
            }
            return scanner.skip();
        }
        let mut raw = Vec::new();
        while let Some(key) = if keyed { scanner.key()? } else { (!scanner.eat(b']')?).then(String::new) } {
            if self.fault.is_some() {
                scanner.skip()?;
            } else if spool.nodes.len() == limits::MESSAGES {
                self.fault = Some(format!("It has more than {} million messages.", limits::MESSAGES / 1_000_000));
                scanner.skip()?;
            } else if !scanner.value(&mut raw)? {
                self.fault = Some(format!("One of its messages is larger than {} MB.", limits::VALUE / limits::MB));
            } else if !spool.push(&key, &raw)? {
                self.fault = Some(format!("Its message {} is not valid JSON.", spool.nodes.len() + 1));
            }
        }
        Ok(())
    }
}
