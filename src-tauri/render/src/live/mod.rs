//! Rendering an answer as it streams, at a cost that does not grow with its length.
//!
//! The writer reports a checkpoint before which the HTML is final: between two blocks, items, rows, lines of code or
//! pieces of a paragraph. The source before it is dropped, and replaced by a few lines that reopen the blocks around
//! it. So each push parses only a short stretch, and compares only the end of the HTML.
//!
//! What reaches across a checkpoint (link reference definitions, footnotes, a very long span) is left to the whole
//! render that follows the answer.

mod mend;
mod patch;
mod reopen;

pub use patch::Patch;

use comrak::Arena;

use crate::limits::LIVE_OPEN_BYTES;
use crate::source::{Source, normalize};
use crate::write::{Between, Writer};
use patch::Cursor;

#[derive(Default)]
pub struct Live {
    /// The lines that reopen blocks, then the source after the checkpoint.
    open_source: String,
    reopened_lines: usize,
    resumes: Between,
    outer_blocks: usize,
    settled_html: String,
    open_html: String,
    /// Where `settled_html` ends in the DOM.
    cursor: Cursor,
    /// How long `open_source` must be before it is worth parsing again.
    redraw_at: usize,
    after_carriage_return: bool,
}

impl Live {
    /// Appends Markdown, and returns what turns the DOM so far into the new one. The DOM starts empty.
    pub fn push(&mut self, text: &str) -> Vec<Patch> {
        if text.is_empty() {
            return Vec::new();
        }
        let unseen = text.strip_prefix('\n').filter(|_| self.after_carriage_return).unwrap_or(text);
        self.after_carriage_return = text.ends_with('\r');
        self.open_source.push_str(&normalize(unseen));
        if self.open_source.len() < self.redraw_at {
            return Vec::new();
        }

        let patches = self.redraw();
        // Waiting for growth in proportion keeps the total work linear.
        let open = self.open_source.len();
        self.redraw_at = if open > LIVE_OPEN_BYTES { open + open / 32 } else { 0 };
        patches
    }

    /// The HTML that the patches so far add up to. Half-written syntax at its end is completed or held back.
    pub fn html(&self) -> String {
        [self.settled_html.as_str(), &self.open_html].concat()
    }

    fn redraw(&mut self) -> Vec<Patch> {
        let arena = Arena::new();
        let mut source = Source::new(&self.open_source);
        let mut document = source.parse(&arena);
        let mended = mend::mend(&source, document);
        if mended != source.text {
            source = Source::new(&mended);
            document = source.parse(&arena);
        }

        let mut writer = Writer::resuming(&source, self.reopened_lines, self.resumes.clone(), self.outer_blocks);
        writer.block(document, 0);
        let Writer { mut html, checkpoint, .. } = writer;
        let patches = patch::diff(&self.cursor, &self.open_html, &html);

        if let Some(checkpoint) = checkpoint
            && let Some(rest) = self.open_source.get(checkpoint.source_offset..)
        {
            let reopening = reopen::lines(&checkpoint);
            self.reopened_lines = reopening.lines().count();
            self.open_source = reopening + rest;
            self.resumes = checkpoint.between;
            self.outer_blocks = checkpoint.outer_blocks;
            let (settled, open) = html.split_at(checkpoint.html_offset);
            self.cursor.advance(settled);
            self.settled_html.push_str(settled);
            html = open.to_owned();
        }
        self.open_html = html;
        patches
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::{LIVE_SPAN_BYTES, PARAGRAPH_PIECE_BYTES};

    #[test]
    fn the_source_to_parse_again_stays_short() {
        for (start, unit) in [
            ("", "# a\n\nb\n\n"),
            ("- a\n  ```\n", "  code\n"),
            ("|a|\n|-|\n", "|b|\n"),
            ("> 1. a\n", ">    - b\n"),
            ("", "a **b** &amp; c. "),
            ("> ", "字"),
            ("", "a line\n"),
        ] {
            let mut live = Live::default();
            live.push(start);
            for _ in 0..20 {
                live.push(&unit.repeat(1_000 / unit.len()));
                assert!(live.open_source.len() < 2 * (PARAGRAPH_PIECE_BYTES + LIVE_SPAN_BYTES), "for {unit:?}");
            }
        }
    }

    #[test]
    fn a_block_that_cannot_settle_is_redrawn_less_often() {
        let mut live = Live::default();
        live.push(&format!("```\n{}", "x".repeat(2 * LIVE_OPEN_BYTES)));
        assert_eq!((0..1_000).filter(|_| !live.push("xxxxx").is_empty()).count(), 2);
    }

    #[test]
    fn it_can_move_between_threads() {
        let mut live = Live::default();
        live.push("```json\n[\n");
        let html = std::thread::spawn(move || live.push("true\n").remove(0).html).join().unwrap();
        assert!(html.contains("<span class=\"n\">true"), "{html}");
    }
}
