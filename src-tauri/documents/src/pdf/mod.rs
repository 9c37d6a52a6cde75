//! A PDF's text, page by page.

mod glyphs;
mod hyphens;
mod layout;

use bobbin_domain::counted;
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use crate::kind::LOCKED;
use crate::{Document, Section, damaged};

/// A scanner's stamp or a page number is no longer than this.
const STAMP_CHARS: usize = 40;

pub fn read(bytes: Vec<u8>) -> Result<Document, String> {
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => LOCKED.into(),
        LoadPdfError::Decryption(_) => "is locked in a way that Bobbin cannot open. Print it to a new PDF.".into(),
        LoadPdfError::Invalid => damaged("PDF"),
    })?;
    let cache = InterpreterCache::new();
    let (mut sections, mut scanned, mut garbled) = (Vec::new(), Vec::new(), Vec::new());
    for (page, number) in pdf.pages().iter().zip(1..) {
        let drawn = glyphs::of(page, &cache);
        let mut text = layout::text(&drawn.glyphs);
        let letters = text.chars().filter(|letter| !letter.is_whitespace()).count();
        if text.matches(char::REPLACEMENT_CHARACTER).count() * 2 > letters {
            garbled.push(number);
            text.clear();
        } else if letters == 0 && drawn.pictured > 0.0 || letters <= STAMP_CHARS && drawn.pictured > 0.7 {
            scanned.push(number);
        }
        sections.push(Section { label: format!("page {number}"), text });
    }
    if sections.iter().all(|page| page.text.is_empty()) {
        return Err(match () {
            _ if sections.is_empty() => damaged("PDF"),
            _ if !garbled.is_empty() => "has fonts that do not say which letters they draw. Run it through OCR.".into(),
            _ if scanned.is_empty() => "has no text: its pages are blank or hold only drawings.".into(),
            _ => "is a scanned PDF with no text in it. Run it through OCR, or use its pages as images.".into(),
        });
    }
    hyphens::mend(&mut sections);
    let mut note = counted(sections.len(), "page");
    for (pages, state, remark) in [
        (scanned, "scanned", "[This page is scanned or a picture. Any text in the image was not read.]\n"),
        (garbled, "unreadable", "[This page was not read: its fonts do not say which letters they draw.]\n"),
    ] {
        pages.iter().for_each(|number| sections[number - 1].text += remark);
        if !pages.is_empty() {
            note += &format!(", {} {state}", listed(&pages));
        }
    }
    Ok(Document { sections, note })
}

/// Such as "pages 2, 5–7", or just how many if the list would be long.
fn listed(pages: &[usize]) -> String {
    let runs = pages.chunk_by(|page, next| page + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    });
    match runs.collect::<Vec<_>>() {
        runs if runs.len() > 6 => format!("{} of them", pages.len()),
        runs => format!("{} {}", if pages.len() == 1 { "page" } else { "pages" }, runs.join(", ")),
    }
}
