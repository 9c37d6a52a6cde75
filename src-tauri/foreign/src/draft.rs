use bobbin_domain::{Outcome, Source, Timestamp};

use crate::documents::Edit;
use crate::json::{self, Json};
use crate::{Origin, chatgpt, claude, webui};

/// One message of an export, read without regard to the others.
#[derive(Default)]
pub struct Draft {
    pub id: String,
    pub parent: Parent,
    pub kind: Kind,
    pub time: Option<Timestamp>,
    pub model: Option<String>,
    pub pieces: Vec<Piece>,
    pub sources: Vec<Source>,
    pub files: Vec<File>,
}

#[derive(Default)]
pub enum Parent {
    #[default]
    None,
    /// The export has no links, only an order.
    Previous,
    Id(String),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Hidden,
    User,
    Answer,
    /// Part of an answer that goes on in the next message.
    Step,
    /// What a tool returned. It is shown only after a step.
    Output,
}

pub enum Piece {
    Text(String),
    Reasoning(String),
    Call {
        id: String,
        name: String,
        arguments: String,
    },
    /// Belongs to the call with this id or, without one, to the latest.
    Output {
        id: String,
        name: String,
        text: String,
        outcome: Outcome,
    },
    Edit(Edit),
}

#[derive(Default)]
pub struct File {
    pub name: String,
    /// Under which the export may hold it as a file of its own.
    pub id: String,
    pub bytes: Option<Vec<u8>>,
}

impl Draft {
    /// `None` if `raw` is not JSON. An id that the message lacks is left empty.
    pub fn parse(origin: Origin, raw: &[u8]) -> Option<Self> {
        let mut draft = json::with(raw, |json| match origin {
            Origin::ChatGpt => chatgpt::draft(json),
            Origin::Claude => claude::draft(json),
            Origin::OpenWebUi => webui::draft(json),
        })?;
        if draft.kind == Kind::User {
            draft.pieces.retain(|piece| matches!(piece, Piece::Text(_)));
            draft.sources.clear();
        }
        if draft.pieces.is_empty() && draft.files.is_empty() {
            draft.kind = Kind::Hidden;
        }
        Some(draft)
    }

    pub fn say(&mut self, text: &str) {
        // Leading space may be the indent of code, but a single one is left over from tokenising.
        let text = text.strip_prefix(' ').filter(|rest| !rest.starts_with(' ')).unwrap_or(text);
        let text = text.trim_start_matches(['\r', '\n']).trim_end();
        if !text.is_empty() {
            self.pieces.push(Piece::Text(text.to_owned()));
        }
    }

    pub fn think(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.pieces.push(Piece::Reasoning(text.trim().to_owned()));
        }
    }

    pub fn call(&mut self, id: &str, name: &str, arguments: String) {
        self.pieces.push(Piece::Call { id: id.into(), name: name.into(), arguments });
    }

    pub fn output(&mut self, id: &str, name: &str, text: String, failed: bool) {
        let outcome = if failed { Outcome::Failed } else { Outcome::Succeeded };
        self.pieces.push(Piece::Output { id: id.into(), name: name.into(), text, outcome });
    }

    pub fn cite(&mut self, url: &str, title: &str) {
        if is_web(url) {
            self.sources.push(Source { url: url.into(), title: if title.is_empty() { url } else { title }.into() });
        }
    }

    /// Cites an object with a `url` and a `title`.
    pub fn cite_page(&mut self, page: &Json) {
        self.cite(page["url"].str(), page.first(&["title", "name", "attribution"]));
    }
}

pub fn role(written: &str) -> String {
    written.trim_matches(|c: char| !c.is_alphabetic()).to_ascii_lowercase()
}

fn is_web(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

/// The name for the text that a service took from a file, which must not pass for the PDF or workbook itself.
pub fn extract_name(name: &str) -> String {
    match name.rsplit('.').next().unwrap_or("").to_ascii_lowercase().as_str() {
        "" => "Pasted text.txt".into(),
        "pdf" | "doc" | "docx" | "odt" | "rtf" | "epub" | "xls" | "xlsx" | "pptx" => format!("{name}.txt"),
        _ => name.into(),
    }
}
