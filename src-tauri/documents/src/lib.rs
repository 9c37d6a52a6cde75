//! Turns a user's file into text or a picture that a model can read.
//!
//! Inside this crate an error is the rest of a sentence that begins with the file's name.

mod document;
mod kind;
mod metadata;
mod passages;
mod pdf;
mod picture;
mod reader;
mod sheets;
mod text;
mod word;

use std::sync::Arc;

pub use document::{Document, Passage, Section};
use kind::Kind;
pub use kind::{media_type, needs_parser};
pub use picture::png_of;
pub use reader::serve_if_asked;

/// Larger files are refused.
pub const FILE_BYTES: u64 = 100 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Text(Document),
    /// An upright PNG or JPEG without metadata, of at most 2,000 pixels a side and 1,400,000 bytes.
    Picture {
        media_type: &'static str,
        bytes: Vec<u8>,
        /// The original's size, such as "4032 × 3024".
        note: String,
    },
}

/// The error is one or two sentences for the user, which start with `name`.
pub async fn read(name: &str, bytes: Arc<[u8]>) -> Result<Content, String> {
    let content = if bytes.len() as u64 > FILE_BYTES {
        Err(format!("is larger than {} MB. Split it, or take the part that matters.", FILE_BYTES >> 20))
    } else if kind::is_parsed(name, &bytes) {
        reader::ask(&bytes).await
    } else {
        off_thread(move || text::read(&bytes).map(Content::Text)).await
    };
    content.map_err(|cause| format!("{name} {cause}"))
}

/// Runs in the reader process only.
fn parse(bytes: Vec<u8>) -> Result<Content, String> {
    match Kind::of(&bytes) {
        // Only a PDF gets here without a signature at its very start.
        Some(Kind::Pdf) | None => pdf::read(bytes).map(Content::Text),
        Some(Kind::Docx) => word::read(&bytes).map(Content::Text),
        Some(kind @ (Kind::Xlsx | Kind::Xlsb | Kind::Xls | Kind::Ods)) => sheets::read(kind, &bytes).map(Content::Text),
        Some(Kind::Picture(format)) => picture::read(format, bytes),
        Some(Kind::Refused { cause, .. }) => Err(cause.into()),
    }
}

async fn off_thread(work: impl FnOnce() -> Result<Content, String> + Send + 'static) -> Result<Content, String> {
    tokio::task::spawn_blocking(work).await.map_err(|error| format!("could not be read: {error}."))?
}

fn damaged(what: &str) -> String {
    format!("is a damaged or incomplete {what}. Save or download it again.")
}
