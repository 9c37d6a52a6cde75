//! The lists that come with a ChatGPT export: the names of its files, and the files that the model made.

use std::collections::HashMap;
use std::io;

use bobbin_domain::Timestamp;

use crate::bundle::{Bundle, file_id};
use crate::json::{self, Json};
use crate::scan::Scanner;

#[derive(Default)]
pub struct Library {
    pub names: HashMap<String, String>,
    /// By conversation, oldest first. Newer exports mention these in no message.
    pub made: HashMap<String, Vec<Made>>,
}

pub struct Made {
    pub id: String,
    pub message: String,
    pub time: Option<Timestamp>,
}

impl Library {
    pub fn of(bundle: &Bundle) -> Self {
        let mut library = Self::default();
        for entry in bundle.named(|name| matches!(name, "library_files.json" | "conversation_asset_file_names.json")) {
            // The conversations are worth having even if these lists are damaged.
            let _ = bundle.with(entry, |reader| library.add(&mut crate::stream::scanner(reader)));
        }
        library.made.values_mut().for_each(|made| made.sort_by_key(|file| file.time));
        library
    }

    fn add(&mut self, scanner: &mut Scanner) -> io::Result<()> {
        let mut raw = Vec::new();
        if scanner.eat(b'{')? {
            while let Some(file) = scanner.key()? {
                scanner.value(&mut raw)?;
                self.names
                    .extend(json::with(&raw, |name| name.word()).flatten().map(|name| (file_id(&file).into(), name)));
            }
        } else if scanner.eat(b'[')? {
            while !scanner.eat(b']')? {
                scanner.value(&mut raw)?;
                json::with(&raw, |file| self.add_file(file));
            }
        }
        Ok(())
    }

    fn add_file(&mut self, file: &Json) {
        let Some(id) = file["file_id"].word() else { return };
        self.names.extend(file["file_name"].word().map(|name| (id.clone(), name)));
        if !file["image_gen_generation_id"].is_null() || file["library_artifact_type"].str() == "report" {
            let time = ["created_at", "record_creation_time"].iter().find_map(|key| file[key].time());
            let made = Made { id, message: file["origination_message_id"].str().into(), time };
            self.made.entry(file["origination_thread_id"].str().into()).or_default().push(made);
        }
    }
}
