//! Markdown that brings a fresh parser to the state it had at a checkpoint.

use comrak::nodes::{ListDelimType, ListType, NodeList, NodeValue};

use crate::excerpt::delimiter_row;
use crate::write::{Between, Checkpoint, PARAGRAPH_STAND_IN};

/// An empty heading: it keeps its container open, and no later line can continue it.
const PLACEHOLDER: &str = "#\n";
const MAX_NUMBER_DIGITS: usize = 9;

pub fn lines(checkpoint: &Checkpoint) -> String {
    let innermost_first: Vec<_> = checkpoint.inside.ancestors().collect();
    // Also keeps the next character from being taken for a byte order mark.
    let mut lines = PLACEHOLDER.to_owned();
    let mut indent = String::new();
    for block in innermost_first.iter().rev() {
        match &block.data().value {
            NodeValue::BlockQuote => {
                indent.push_str("> ");
                lines.extend([&indent, PLACEHOLDER]);
            }
            NodeValue::Item(item) => {
                lines.extend([&indent, &marker(item), PLACEHOLDER]);
                indent.push_str(&" ".repeat(item.marker_offset + item.padding));
            }
            NodeValue::CodeBlock(code) => {
                let fence = char::from(code.fence_char).to_string().repeat(code.fence_length);
                lines.extend([&indent, &" ".repeat(code.fence_offset), &fence, "\n"]);
            }
            NodeValue::Table(table) => {
                lines.extend([&indent, &"|h".repeat(table.num_columns), "|\n"]);
                lines.extend([&indent, &delimiter_row(&table.alignments), "\n"]);
            }
            NodeValue::Paragraph | NodeValue::Heading(_) => {
                let mid_line = matches!(checkpoint.between, Between::Pieces { mid_line: true });
                lines.extend([indent.as_str(), PARAGRAPH_STAND_IN, if mid_line { " " } else { "\n" }]);
            }
            _ => {}
        }
    }
    lines
}

/// A marker of the same kind and width as the item's.
fn marker(item: &NodeList) -> String {
    let symbol = match item.list_type {
        ListType::Bullet => char::from(item.bullet_char).to_string(),
        ListType::Ordered => {
            let number = "1".repeat(item.padding.saturating_sub(2).clamp(1, MAX_NUMBER_DIGITS));
            number + if item.delimiter == ListDelimType::Period { "." } else { ")" }
        }
    };
    format!("{}{symbol:<width$}", " ".repeat(item.marker_offset), width = item.padding)
}
