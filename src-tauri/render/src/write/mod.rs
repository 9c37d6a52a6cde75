//! Writes a parsed document as HTML.

mod block;
mod code;
mod inline;
mod paragraph;
mod table;

use comrak::Node;

use crate::markup::escape;
use crate::source::Source;
use code::Listing;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Window,
    Clipboard,
}

/// What a [`Checkpoint`] lies between.
#[derive(Clone, Default)]
pub enum Between {
    #[default]
    Blocks,
    Rows,
    CodeLines(Listing),
    Pieces {
        mid_line: bool,
    },
}

/// A place before which no further text can change the HTML.
pub struct Checkpoint<'t> {
    /// The innermost block that is open there.
    pub inside: Node<'t>,
    pub between: Between,
    /// How many of the outermost blocks have begun.
    pub outer_blocks: usize,
    pub source_offset: usize,
    pub html_offset: usize,
}

/// The text that stands in for the settled part of a paragraph.
pub const PARAGRAPH_STAND_IN: &str = "x";

pub struct Writer<'s, 't> {
    pub html: String,
    /// Whether some code was left plain for lack of budget.
    pub over_budget: bool,
    /// The last one passed, when streaming.
    pub checkpoint: Option<Checkpoint<'t>>,
    source: &'s Source<'s>,
    target: Target,
    highlight_budget: usize,
    takes_checkpoints: bool,
    /// Blocks that start on these first lines stand in for ones whose start is already written.
    reopened_lines: usize,
    resumes: Between,
    outer_blocks: usize,
    in_link: bool,
}

impl<'s, 't> Writer<'s, 't> {
    pub fn new(source: &'s Source<'s>, target: Target, highlight_budget: usize) -> Self {
        Self {
            html: String::with_capacity(source.text.len() * 2),
            over_budget: false,
            checkpoint: None,
            source,
            target,
            highlight_budget,
            takes_checkpoints: false,
            reopened_lines: 0,
            resumes: Between::Blocks,
            outer_blocks: 0,
            in_link: false,
        }
    }

    /// A writer that goes on from a checkpoint, whose open blocks the first lines of `source` reopen.
    pub fn resuming(source: &'s Source<'s>, reopened_lines: usize, resumes: Between, outer_blocks: usize) -> Self {
        let fresh = Self::new(source, Target::Window, usize::MAX);
        Self { takes_checkpoints: true, reopened_lines, resumes, outer_blocks, ..fresh }
    }

    fn is_reopened(&self, node: Node) -> bool {
        node.data().sourcepos.start.line <= self.reopened_lines
    }

    /// Takes a checkpoint before `next` once its first line is finished, and so cannot turn out to continue a block.
    fn checkpoint_before(&mut self, next: Node, inside: Node<'t>, between: Between) {
        let line = next.data().sourcepos.start.line;
        if line > self.reopened_lines && line <= self.source.finished_lines() {
            self.checkpoint_at(self.source.line_start(line), inside, between);
        }
    }

    fn checkpoint_at(&mut self, source_offset: usize, inside: Node<'t>, between: Between) {
        if self.takes_checkpoints {
            let (outer_blocks, html_offset) = (self.outer_blocks, self.html.len());
            self.checkpoint = Some(Checkpoint { inside, between, outer_blocks, source_offset, html_offset });
        }
    }

    fn tag(&mut self, markup: &str) {
        self.html.push_str(markup);
    }

    fn text(&mut self, text: &str) {
        escape(&mut self.html, text);
    }
}

/// `dir="auto"` ignores the text of descendants that have their own, so only outermost blocks get it.
fn direction(depth: usize) -> &'static str {
    if depth == 1 { " dir=\"auto\"" } else { "" }
}
