//! What goes inside a paragraph, heading or cell.

use comrak::Node;
use comrak::nodes::{NodeLink, NodeValue};

use super::{Target, Writer};
use crate::limits::MAX_DEPTH;
use crate::{link, math};

impl<'t> Writer<'_, 't> {
    pub(super) fn inlines(&mut self, parent: Node<'t>, depth: usize) {
        for child in parent.children() {
            self.inline(child, depth + 1);
        }
    }

    pub(super) fn inline(&mut self, node: Node<'t>, depth: usize) {
        if depth > MAX_DEPTH {
            return self.plain(node);
        }
        match &node.data().value {
            NodeValue::Text(text) => self.text(text),
            // In a chat, a new line is meant as one.
            NodeValue::SoftBreak | NodeValue::LineBreak => self.tag("<br>"),
            NodeValue::HtmlInline(html) if is_break(html) => self.tag("<br>"),
            NodeValue::HtmlInline(html) => self.lines(html),
            NodeValue::Code(code) => {
                self.tag("<code dir=\"ltr\">");
                self.text(&code.literal);
                self.tag("</code>");
            }
            NodeValue::Emph(_) => self.wrap("em", node, depth),
            NodeValue::Strong(_) => self.wrap("strong", node, depth),
            NodeValue::Strikethrough(_) if self.starts_with(node, "~~") => self.wrap("del", node, depth),
            NodeValue::Strikethrough(_) => {
                // Single tildes mark ranges and estimates (`3~5天，6~8天`) far more often than deletions.
                self.text("~");
                self.inlines(node, depth);
                self.text("~");
            }
            // An image is only ever a link: loading it would send its address out without a click.
            NodeValue::Link(link) | NodeValue::Image(link) => self.link(node, link, depth),
            NodeValue::Math(math) => self.math(&math.literal, math.display_math),
            NodeValue::FootnoteReference(footnote) => {
                self.tag("<sup>");
                self.text(&footnote.name);
                self.tag("</sup>");
            }
            _ => self.inlines(node, depth),
        }
    }

    fn starts_with(&self, node: Node, prefix: &str) -> bool {
        let start = self.source.offset(node.data().sourcepos.start);
        self.source.text.get(start..).is_some_and(|text| text.starts_with(prefix))
    }

    fn wrap(&mut self, name: &str, node: Node<'t>, depth: usize) {
        self.html.extend(["<", name, ">"]);
        self.inlines(node, depth);
        self.html.extend(["</", name, ">"]);
    }

    fn link(&mut self, node: Node<'t>, link: &NodeLink, depth: usize) {
        let url = if self.in_link { None } else { link::parse(&link.url) };
        if let Some(url) = &url {
            // The author's own title is dropped, since it could pose as the address.
            for attribute in ["<a href=\"", "\" title=\""] {
                self.tag(attribute);
                self.text(url.as_str());
            }
            self.tag("\">");
            self.in_link = true;
        }
        match node.first_child() {
            Some(_) => self.inlines(node, depth),
            None => self.text(&link.url),
        }
        if url.is_some() {
            self.in_link = false;
            self.tag("</a>");
        }
    }

    pub(super) fn math(&mut self, latex: &str, display: bool) {
        match math::mathml(latex, display) {
            Some(mathml) if display && self.target == Target::Window => {
                self.html.extend(["<span class=\"formula\" dir=\"ltr\">", &mathml, "</span>"]);
            }
            Some(mathml) => self.tag(&mathml),
            None => self.math_source(latex),
        }
    }

    pub(super) fn math_source(&mut self, latex: &str) {
        self.tag("<code class=\"latex\" dir=\"ltr\">");
        self.text(latex);
        self.tag("</code>");
    }

    /// Raw HTML, as text.
    pub(super) fn lines(&mut self, text: &str) {
        for (index, line) in text.lines().enumerate() {
            if index > 0 {
                self.tag("<br>");
            }
            if !is_break(line.trim()) {
                self.text(line);
            }
        }
    }

    /// The text of a subtree that is too deep to recurse into.
    pub(super) fn plain(&mut self, node: Node<'t>) {
        for node in node.descendants() {
            match &node.data().value {
                NodeValue::Text(text) => self.text(text),
                NodeValue::HtmlInline(html) => self.text(html),
                NodeValue::Code(code) => self.text(&code.literal),
                NodeValue::Math(math) => self.text(&math.literal),
                NodeValue::CodeBlock(code) => self.text(&code.literal),
                NodeValue::MathBlock(math) => self.text(&math.literal),
                NodeValue::HtmlBlock(block) => self.text(&block.literal),
                NodeValue::SoftBreak | NodeValue::LineBreak | NodeValue::Paragraph | NodeValue::TableCell => {
                    self.text(" ");
                }
                _ => {}
            }
        }
    }
}

fn is_break(html: &str) -> bool {
    ["<br>", "<br/>", "<br />"].iter().any(|tag| html.eq_ignore_ascii_case(tag))
}
