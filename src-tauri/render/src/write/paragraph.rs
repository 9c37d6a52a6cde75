//! Paragraphs. A very long one is written in pieces, each of which can be settled and laid out alone.

use comrak::Node;
use comrak::nodes::NodeValue;

use super::{Between, PARAGRAPH_STAND_IN, Target, Writer, direction};
use crate::limits::{LIVE_SPAN_BYTES, PARAGRAPH_PIECE_BYTES};

const TASK_MARKER_BYTES: usize = "[x] ".len();

struct Piece<'t> {
    paragraph: Node<'t>,
    html_start: usize,
    /// The first piece needs no element of its own.
    wrapped: bool,
}

impl<'t> Writer<'_, 't> {
    pub(super) fn paragraph(&mut self, node: Node<'t>, depth: usize) {
        // In the window every item has paragraphs, or one blank line would rebuild a whole streaming list.
        let bare = self.target == Target::Clipboard && is_in_tight_list(node);
        let reopened = self.is_reopened(node);
        let mut children = node.children();
        let mut skip = 0;
        if reopened {
            match self.resumes {
                Between::Pieces { mid_line: true } => skip = PARAGRAPH_STAND_IN.len() + 1,
                _ => _ = children.nth(1),
            }
        } else {
            if !bare {
                self.html.extend(["<p", direction(depth), ">"]);
            }
            if let Some(done) = task_state(node) {
                self.checkbox(done);
                skip = TASK_MARKER_BYTES;
            }
        }

        let mut piece = Piece { paragraph: node, html_start: self.html.len(), wrapped: reopened };
        for child in children {
            match &child.data().value {
                NodeValue::Text(text) if self.target == Target::Window => self.prose(&mut piece, child, text, skip),
                NodeValue::Text(text) => self.text(text.get(skip..).unwrap_or_default()),
                NodeValue::SoftBreak | NodeValue::LineBreak => self.line_break(&mut piece, child),
                _ => self.inline(child, depth + 1),
            }
            skip = 0;
        }
        if piece.wrapped {
            self.tag("</span>");
        }
        if !bare {
            self.tag("</p>");
        }
    }

    fn checkbox(&mut self, done: bool) {
        self.tag(match (self.target, done) {
            (Target::Window, true) => r#"<input type="checkbox" aria-label="Done" disabled checked>"#,
            (Target::Window, false) => r#"<input type="checkbox" aria-label="To do" disabled>"#,
            (Target::Clipboard, true) => "☑ ",
            (Target::Clipboard, false) => "☐ ",
        });
    }

    fn line_break(&mut self, piece: &mut Piece<'t>, node: Node<'t>) {
        self.tag("<br>");
        if self.target == Target::Window && self.html.len() - piece.html_start >= PARAGRAPH_PIECE_BYTES {
            self.next_piece(piece);
            let next_line = self.source.line_start(node.data().sourcepos.start.line + 1);
            self.checkpoint_in(piece, next_line, false);
        }
    }

    fn prose(&mut self, piece: &mut Piece<'t>, node: Node<'t>, text: &str, skip: usize) {
        let mut written = text.floor_char_boundary(skip);
        let mut located = (0, self.source.offset(node.data().sourcepos.start));
        while let Some(length) = piece_end(&text[written..], self.html.len() - piece.html_start) {
            self.text(&text[written..written + length]);
            written += length;
            self.next_piece(piece);
            if self.takes_checkpoints
                && let Some(source_offset) = self.end_in_source(&text[located.0..written], located.1)
            {
                located = (written, source_offset);
                self.checkpoint_in(piece, source_offset, true);
            }
        }
        self.text(&text[written..]);
    }

    fn next_piece(&mut self, piece: &mut Piece) {
        self.tag(if piece.wrapped { "</span><span class=\"piece\">" } else { "<span class=\"piece\">" });
        piece.wrapped = true;
        piece.html_start = self.html.len();
    }

    /// Holds back while a span that starts before the piece could still be closed.
    fn checkpoint_in(&mut self, piece: &Piece<'t>, source_offset: usize, mid_line: bool) {
        if self.source.text.len() - source_offset >= LIVE_SPAN_BYTES {
            self.checkpoint_at(source_offset, piece.paragraph, Between::Pieces { mid_line });
        }
    }

    /// Where `text`, which was parsed from `start` on, ends in the source. Escapes and entities make the lengths
    /// differ, so this counts occurrences of the last character instead.
    fn end_in_source(&self, text: &str, start: usize) -> Option<usize> {
        let last = text.chars().next_back()?;
        let source = self.source.text.get(start..)?;
        if source.starts_with(text) {
            return Some(start + text.len());
        }
        if last.is_ascii() && last != ' ' {
            return None;
        }
        let (at, _) = source.match_indices(last).nth(text.matches(last).count() - 1)?;
        Some(start + at + last.len_utf8())
    }
}

/// Where in `text` a piece that already holds `used` bytes ends: after a sentence if one ends soon enough, else after
/// a word, else anywhere.
fn piece_end(text: &str, used: usize) -> Option<usize> {
    let from = text.ceil_char_boundary(PARAGRAPH_PIECE_BYTES.saturating_sub(used));
    let mut ends = text[from..].char_indices().skip(1).map(|(at, _)| from + at);
    ends.find(|&end| {
        let (before, size) = (&text[..end], used + end);
        [". ", "! ", "? ", "؟ ", "। ", "。", "！", "？"].iter().any(|stop| before.ends_with(stop))
            || (size >= PARAGRAPH_PIECE_BYTES * 3 / 2 && before.ends_with(' '))
            || size >= PARAGRAPH_PIECE_BYTES * 2
    })
}

/// Whether the task that `block` opens is done. comrak's own task items forget their indent, which streaming needs.
pub fn task_state(block: Node) -> Option<bool> {
    let opens_item = block.previous_sibling().is_none() && matches!(block.parent()?.data().value, NodeValue::Item(_));
    if !opens_item || !matches!(block.data().value, NodeValue::Paragraph) {
        return None;
    }
    let NodeValue::Text(text) = &block.first_child()?.data().value else { return None };
    match text.get(..TASK_MARKER_BYTES)? {
        "[ ] " => Some(false),
        "[x] " | "[X] " => Some(true),
        _ => None,
    }
}

fn is_in_tight_list(paragraph: Node) -> bool {
    let list = paragraph.parent().and_then(|item| item.parent());
    list.is_some_and(|list| matches!(&list.data().value, NodeValue::List(list) if list.tight))
}
