//! Parses any HTML in bounded time, memory and depth.

use std::iter::successors;
use std::time::{Duration, Instant};

use bobbin_domain::single_spaced;
use dom_query::{Document, NodeRef};
use html5ever::tendril::TendrilSink;
use html5ever::{ParseOpts, parse_document};

const CHUNK: usize = 1 << 10;
const MOST_NODES: usize = 500_000;
/// The parser's time grows with the square of the depth.
const DEEPEST_PARSED: usize = 1_000;
/// What comes after the parser recurses.
const DEEPEST_KEPT: usize = 100;
const MOST_ATTRIBUTE_BYTES: usize = 10_000_000;
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// The document, and whether the parser gave up before its end.
pub fn parse(mut html: &str) -> (Document, bool) {
    let mut options = ParseOpts::default();
    // Some sites put their whole text in `<noscript>`, for readers like this one.
    options.tree_builder.scripting_enabled = false;
    let (mut parser, deadline) = (parse_document(Document::default(), options), Instant::now() + TIME_LIMIT);
    while !html.is_empty() {
        let so_far = &parser.tokenizer.sink.sink;
        let is_too_deep = successors(Some(so_far.root()), NodeRef::last_child).nth(DEEPEST_PARSED).is_some();
        if is_too_deep || so_far.tree.len() > MOST_NODES || Instant::now() > deadline {
            break;
        }
        let (chunk, rest) = html.split_at(html.ceil_char_boundary(CHUNK));
        parser.process(chunk.into());
        html = rest;
    }
    let document = parser.finish();
    document.select("script, style, template").remove();
    flatten(&document);
    bound_attributes(&document);
    (document, !html.is_empty())
}

/// Keeps only the text of what lies too deep.
fn flatten(document: &Document) {
    let mut level = vec![document.root()];
    for _ in 0..DEEPEST_KEPT {
        level = level.iter().flat_map(NodeRef::element_children).collect();
    }
    for node in level {
        let texts: Vec<_> =
            node.descendants_it().filter(NodeRef::is_text).map(|text| text.text().to_string()).collect();
        node.set_text(texts.join(" "));
    }
}

/// The parser repeats an unclosed tag, attributes and all, in each paragraph that follows.
fn bound_attributes(document: &Document) {
    let mut bytes = 0;
    for node in document.root().descendants() {
        bytes += node.attrs().iter().map(|attribute| attribute.name.local.len() + attribute.value.len()).sum::<usize>();
        if bytes > MOST_ATTRIBUTE_BYTES {
            node.remove_all_attrs();
        }
    }
}

pub fn one_line(text: &str, most: usize) -> String {
    let line = single_spaced(text);
    line.char_indices().nth(most).map(|(end, _)| format!("{}…", &line[..end])).unwrap_or(line)
}
