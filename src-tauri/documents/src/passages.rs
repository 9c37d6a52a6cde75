//! Cuts a section into passages, and says where each lies.

use crate::{Passage, sheets};

const LEAST: usize = 750;
const USUAL: usize = 1500;
const MOST: usize = 3000;
/// Where to cut, best first: after a paragraph, a line, a sentence, a word.
const BREAKS: [&[&str]; 4] = [&["\n\n"], &["\n"], &[". ", "? ", "! ", "。", "？", "！"], &[" ", "\t"]];

/// `text` includes the line with the section's label, if it has one.
pub fn of(section: &str, mut text: &str) -> impl Iterator<Item = Passage> {
    let is_sheet = section.starts_with(sheets::LABEL);
    let mut line = usize::from(!is_sheet);
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let piece;
        (piece, text) = text.split_at(cut(text));
        let label = match section {
            "" => span("line", piece, &mut line, |_| None),
            _ if is_sheet => match span("row", piece, &mut line, sheets::skips_to) {
                rows if rows.is_empty() => section.into(),
                rows => format!("{section}, {rows}"),
            },
            _ => section.into(),
        };
        Some(Passage { label, text: piece.into() })
    })
}

/// The length in bytes of the first passage.
fn cut(text: &str) -> usize {
    let [least, usual, most] = [LEAST, USUAL, MOST].map(|count| length_of(text, count));
    // A short tail stays with what precedes it.
    let takes_tail = |end: usize| most == text.len() && text[end..].trim().chars().nth(LEAST / 2).is_none();
    if takes_tail(usual) {
        return text.len();
    }
    let nearest = |marks: &&[&str]| {
        let ends = marks.iter().flat_map(|mark| text[least..most].match_indices(mark));
        ends.map(|(at, mark)| least + at + mark.len()).min_by_key(|end| end.abs_diff(usual))
    };
    let end = BREAKS.iter().find_map(nearest).unwrap_or(usual);
    if takes_tail(end) { text.len() } else { end }
}

/// The bytes that the first `count` characters take.
fn length_of(text: &str, count: usize) -> usize {
    let mut rest = text.chars();
    rest.nth(count - 1);
    text.len() - rest.as_str().len()
}

/// Such as "lines 4–9", for a piece that starts on `line`. Moves `line` to where the next piece starts.
fn span(unit: &str, piece: &str, line: &mut usize, skips_to: impl Fn(&str) -> Option<usize>) -> String {
    let start = *line;
    let mut filled = None;
    for text in piece.split_inclusive('\n') {
        if let Some(next) = skips_to(text) {
            *line = next;
            continue;
        }
        // Line 0 is a sheet's label.
        if *line > 0 && !text.trim().is_empty() {
            filled = Some((filled.map_or(*line, |(first, _)| first), *line));
        }
        *line += usize::from(text.ends_with('\n'));
    }
    match filled.unwrap_or((start, start)) {
        (0, _) => String::new(),
        (first, last) if first == last => format!("{unit} {first}"),
        (first, last) => format!("{unit}s {first}–{last}"),
    }
}
