//! Code blocks.

use std::mem;

use comrak::Node;
use comrak::nodes::NodeCodeBlock;

use super::{Between, Target, Writer};
use crate::highlight::Highlighter;
use crate::limits::CODE_GROUP_LINES;

const COPY_BUTTON: &str = r#"<button type="button" data-copy="code" aria-label="Copy code"></button>"#;

/// How far a code block has been written.
#[derive(Clone)]
pub struct Listing {
    lines: usize,
    highlighter: Option<Highlighter>,
}

impl<'t> Writer<'_, 't> {
    pub(super) fn code(&mut self, node: Node<'t>, code: &NodeCodeBlock) {
        // Models also write `rust,ignore`, `js:app.js` and `python{1,3}`.
        let language = code.info.split([' ', '\t', ',', ':', '{']).next().unwrap_or_default();
        if self.target == Target::Clipboard {
            return self.bare_code(language, &code.literal);
        }
        let mut listing = match mem::take(&mut self.resumes) {
            Between::CodeLines(listing) if self.is_reopened(node) => listing,
            other => {
                self.resumes = other;
                self.open_listing(language)
            }
        };

        let fence_line = node.data().sourcepos.start.line;
        let finished = self.source.finished_lines().saturating_sub(fence_line).min(code.literal.lines().count());
        for (count, line) in (1..).zip(code.literal.lines()) {
            self.code_line(&mut listing, line);
            if count == finished && code.fenced && self.takes_checkpoints {
                let next_line = self.source.line_start(fence_line + count + 1);
                self.checkpoint_at(next_line, node, Between::CodeLines(listing.clone()));
            }
        }
        self.tag("</span></code></pre></div>");
    }

    fn open_listing(&mut self, language: &str) -> Listing {
        self.tag("<div class=\"code\" dir=\"ltr\"><div><span>");
        self.text(language);
        self.html.extend(["</span>", COPY_BUTTON, "</div><pre tabindex=\"0\"><code><span>"]);
        Listing { lines: 0, highlighter: Highlighter::new(language) }
    }

    /// A line end is written with the line after it, so that copied code does not run when pasted into a shell.
    fn code_line(&mut self, listing: &mut Listing, line: &str) {
        if listing.lines > 0 {
            self.tag(if listing.lines.is_multiple_of(CODE_GROUP_LINES) { "\n</span><span>" } else { "\n" });
        }
        listing.lines += 1;
        if listing.highlighter.is_some() && self.highlight_budget == 0 {
            listing.highlighter = None;
            self.over_budget = true;
        }
        match &mut listing.highlighter {
            Some(highlighter) => {
                highlighter.line(&mut self.html, line);
                self.highlight_budget = self.highlight_budget.saturating_sub(line.len() + 1);
            }
            None => self.text(line),
        }
    }

    fn bare_code(&mut self, language: &str, code: &str) {
        self.tag("<pre dir=\"ltr\"><code");
        if !language.is_empty() {
            self.tag(" class=\"language-");
            self.text(language);
            self.tag("\"");
        }
        self.tag(">");
        self.text(code.strip_suffix('\n').unwrap_or(code));
        self.tag("</code></pre>");
    }
}
