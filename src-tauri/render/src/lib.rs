//! Markdown to safe HTML, whole or as it streams.
//!
//! comrak parses, and every tag is written here or by math-core: nothing from the source reaches the output
//! unescaped, so there is no sanitising pass to forget. Partial and finished answers share one writer.

mod excerpt;
mod highlight;
pub mod limits;
mod link;
mod live;
mod markup;
mod math;
mod source;
mod write;

pub use excerpt::{close_open_blocks, table_markdown};
pub use link::safe_link;
pub use live::{Live, Patch};

use comrak::Arena;
use source::Source;
use write::{Target, Writer};

/// The whole HTML of a message, for a container of class `markdown`.
pub fn html(markdown: &str) -> String {
    render(markdown, Target::Window, usize::MAX).html
}

/// HTML that can be shown without waiting for a lot of code to be highlighted.
#[derive(Debug)]
pub struct Preview {
    pub html: String,
    /// If false, some code lacks its colours: follow up with [`html`]. The text and its layout are the same.
    pub complete: bool,
}

/// As [`html`], but highlights only the first [`limits::PREVIEW_HIGHLIGHT_BYTES`] of code.
pub fn preview(markdown: &str) -> Preview {
    render(markdown, Target::Window, limits::PREVIEW_HIGHLIGHT_BYTES)
}

/// Semantic HTML that needs no style sheet or script, for the clipboard.
pub fn standalone(markdown: &str) -> String {
    render(markdown, Target::Clipboard, 0).html
}

fn render(markdown: &str, target: Target, highlight_budget: usize) -> Preview {
    let source = Source::new(markdown);
    let arena = Arena::new();
    let mut writer = Writer::new(&source, target, highlight_budget);
    writer.block(source.parse(&arena), 0);
    Preview { html: writer.html, complete: !writer.over_budget }
}
