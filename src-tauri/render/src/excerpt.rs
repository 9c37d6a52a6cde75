//! Markdown for use outside the message that it came from.

use std::borrow::Cow;

use comrak::nodes::{NodeHtmlBlock, NodeValue, TableAlignment};
use comrak::{Arena, Node};

use crate::limits::MAX_DEPTH;
use crate::source::Source;

/// The table at `index` among the `<table>` elements of [`html`](crate::html), free of any list or quote around it.
pub fn table_markdown(markdown: &str, index: usize) -> Option<String> {
    let source = Source::new(markdown);
    let arena = Arena::new();
    let is_shown_table =
        |node: &Node| matches!(node.data().value, NodeValue::Table(_)) && node.ancestors().nth(MAX_DEPTH + 1).is_none();
    let node = source.parse(&arena).descendants().filter(is_shown_table).nth(index)?;
    let NodeValue::Table(table) = &node.data().value else { return None };

    let delimiters = delimiter_row(&table.alignments);
    let mut rows = node.children().map(|row| source.rest_of_line(row.data().sourcepos.start));
    let head = [rows.next()?, &delimiters];
    Some(head.into_iter().chain(rows).flat_map(|row| [row, "\n"]).collect())
}

pub(crate) fn delimiter_row(alignments: &[TableAlignment]) -> String {
    let cells = alignments.iter().map(|alignment| match alignment {
        TableAlignment::None => " --- |",
        TableAlignment::Left => " :-- |",
        TableAlignment::Center => " :-: |",
        TableAlignment::Right => " --: |",
    });
    ["|"].into_iter().chain(cells).collect()
}

/// Closes a block that was cut off and would otherwise swallow whatever is written after it.
pub fn close_open_blocks(markdown: &str) -> Cow<'_, str> {
    let arena = Arena::new();
    // A block in a list or a quote needs nothing: it ends with its container, at the next unindented line.
    let last = Source::new(markdown).parse(&arena).last_child();
    let closer = last.and_then(|node| match &node.data().value {
        NodeValue::CodeBlock(code) if code.fenced && !code.closed => {
            Some(char::from(code.fence_char).to_string().repeat(code.fence_length))
        }
        NodeValue::MathBlock(math) if !math.closed => Some(if math.latex { r"\]" } else { "$$" }.to_owned()),
        NodeValue::HtmlBlock(block) => missing_html_end(block).map(str::to_owned),
        _ => None,
    });
    match closer {
        Some(closer) if markdown.ends_with('\n') => format!("{markdown}{closer}").into(),
        Some(closer) => format!("{markdown}\n{closer}").into(),
        None => markdown.into(),
    }
}

/// For the kinds of HTML block that a blank line does not end, numbered as in CommonMark.
fn missing_html_end(block: &NodeHtmlBlock) -> Option<&'static str> {
    let text = block.literal.trim_start().to_ascii_lowercase();
    let end = match block.block_type {
        1 => ["</script>", "</pre>", "</style>", "</textarea>"]
            .into_iter()
            .find(|end| text.get(1..4) == end.get(2..5))?,
        2 => "-->",
        3 => "?>",
        4 => ">",
        5 => "]]>",
        _ => return None,
    };
    (!text.contains(end)).then_some(end)
}
