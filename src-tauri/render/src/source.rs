//! The dialect of Markdown, and positions in its text.

use std::borrow::Cow;

use comrak::{Arena, Node, Options, nodes::LineColumn};

use crate::limits::MAX_TABLE_COLUMNS;

pub struct Source<'a> {
    pub text: Cow<'a, str>,
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(markdown: &'a str) -> Self {
        let text = normalize(markdown);
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, line_starts }
    }

    pub fn parse<'t>(&self, arena: &'t Arena<'t>) -> Node<'t> {
        let mut options = Options::default();
        let extension = &mut options.extension;
        extension.autolink = true;
        extension.cjk_friendly_emphasis = true;
        extension.footnotes = true;
        extension.math_dollars = true;
        extension.math_dollars_block = true;
        extension.math_latex = true;
        extension.math_latex_block = true;
        extension.strikethrough = true;
        extension.table = !self.text.lines().any(opens_oversized_table);
        options.parse.leave_footnote_definitions = true;
        comrak::parse_document(arena, &self.text, &options)
    }

    /// How many lines have their line end. More text can still change what the line after them means.
    pub fn finished_lines(&self) -> usize {
        self.line_starts.len() - 1
    }

    /// Lines count from one, as in comrak.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    pub fn offset(&self, position: LineColumn) -> usize {
        self.line_start(position.line) + position.column.saturating_sub(1)
    }

    pub fn rest_of_line(&self, position: LineColumn) -> &str {
        self.text.get(self.offset(position)..self.line_start(position.line + 1)).unwrap_or_default().trim_end()
    }
}

/// Makes the replacements that the parsers of Markdown and HTML would make, so that offsets agree with both.
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| matches!(byte, b'\r' | 0)) {
        text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{fffd}").into()
    } else {
        text.into()
    }
}

fn opens_oversized_table(line: &str) -> bool {
    line.bytes().all(|byte| b"|-:> \t\x0b\x0c".contains(&byte))
        && line.split('|').filter(|cell| cell.contains('-')).count() > MAX_TABLE_COLUMNS
}
