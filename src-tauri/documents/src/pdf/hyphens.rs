//! Joins words that were broken at the end of a line.

use std::collections::HashSet;

use crate::Section;

/// A hyphen goes only if the document has the whole word elsewhere, so that "well-known" keeps its own.
pub fn mend(pages: &mut [Section]) {
    let is_break = |letter: char| !letter.is_alphabetic();
    let words: HashSet<_> = pages.iter().flat_map(|page| page.text.split(is_break)).collect();
    let words: HashSet<_> = words.into_iter().map(str::to_lowercase).collect();
    for page in pages {
        let text = page.text.replace("\u{ad}\n", "-\n");
        let mut pieces = text.split("-\n");
        page.text = pieces.next().unwrap_or_default().into();
        for piece in pieces {
            let head = page.text.rsplit(is_break).next().unwrap_or_default();
            let tail = piece.split(is_break).next().unwrap_or_default();
            if head.is_empty() || tail.is_empty() || !words.contains(&format!("{head}{tail}").to_lowercase()) {
                page.text += "-\n";
            }
            page.text += piece;
        }
    }
}
