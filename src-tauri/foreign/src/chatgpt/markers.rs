//! What ChatGPT writes into its text for its own window to draw.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::draft::Draft;
use crate::json::{self, Json};

static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = "( ?)(\u{E200}[^\u{E200}\u{E201}\n]*\u{E201}?|【[^【】\n]*†[^【】\n]*】)|[\u{E201}-\u{E206}]";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Turns markers into the link or name that they stood for, or removes them.
pub fn resolve(text: &str, metadata: &Json) -> String {
    let text = unwrap_writing(text);
    if !text.contains('†') && memchr::memmem::find(text.as_bytes(), b"\xEE\x88").is_none() {
        return text;
    }
    let references = metadata["content_references"].list().iter();
    let drawn: HashMap<_, _> = references.map(|known| (known["matched_text"].str(), known["alt"].str())).collect();
    let replace = |found: &Captures| {
        let Some(marker) = found.get(2).map(|marker| marker.as_str()) else { return String::new() };
        let shown = drawn.get(marker).filter(|alt| !alt.trim().is_empty()).map(|alt| alt.to_string());
        shown.or_else(|| label(marker)).map(|shown| format!("{}{shown}", &found[1])).unwrap_or_default()
    };
    MARKER.replace_all(&text, replace).into_owned()
}

/// Some markers stand in the sentence, in place of a name.
fn label(marker: &str) -> Option<String> {
    let mut fields = marker.trim_matches(['\u{E200}', '\u{E201}']).split('\u{E202}');
    match (fields.next()?, fields.next()?) {
        ("entity" | "product_entity", list) => json::with(list.as_bytes(), |list| list.list().get(1)?.word())?,
        ("link_title" | "url" | "video", title) => Some(title.into()),
        _ => None,
    }
}

/// Keeps the text of `:::writing{…}` blocks, and an email's subject.
fn unwrap_writing(text: &str) -> String {
    if !text.contains(":::writing") {
        return text.into();
    }
    let (mut kept, mut open) = (String::new(), false);
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with(":::writing") {
            open = true;
            if let Some((subject, _)) = line.split_once("subject=\"").and_then(|(_, rest)| rest.split_once('"')) {
                kept.push_str(&format!("\n**{subject}**\n"));
            }
            kept.push('\n');
        } else if open && line.trim() == ":::" {
            open = false;
            kept.push('\n');
        } else {
            kept.push_str(line);
        }
    }
    kept
}

pub fn cite(draft: &mut Draft, metadata: &Json) {
    for reference in metadata["content_references"].list() {
        draft.cite_page(reference);
        for page in ["items", "fallback_items", "sources"].iter().flat_map(|key| reference[key].list()) {
            draft.cite_page(page);
            page["supporting_websites"].list().iter().for_each(|page| draft.cite_page(page));
        }
    }
    metadata["citations"].list().iter().for_each(|citation| draft.cite_page(&citation["metadata"]));
}
