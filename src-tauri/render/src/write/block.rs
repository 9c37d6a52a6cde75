//! Headings, lists, quotes and the other blocks that take little work.

use std::mem;

use comrak::Node;
use comrak::nodes::{ListType, NodeList, NodeValue};

use super::paragraph::task_state;
use super::{Between, Target, Writer, direction};
use crate::limits::{GROUP_BLOCKS, MAX_DEPTH};

impl<'t> Writer<'_, 't> {
    pub fn block(&mut self, node: Node<'t>, depth: usize) {
        if depth > MAX_DEPTH {
            self.tag("<p>");
            self.plain(node);
            return self.tag("</p>");
        }
        let dir = direction(depth);
        match &node.data().value {
            NodeValue::Paragraph => self.paragraph(node, depth),
            NodeValue::Heading(heading) if self.is_reopened(node) => {
                // An underline comes too late for a paragraph that is partly settled. The others are placeholders.
                if heading.setext {
                    self.paragraph(node, depth);
                }
            }
            NodeValue::Heading(heading) => {
                self.tag(&format!("<h{}{dir}>", heading.level));
                self.inlines(node, depth);
                self.tag(&format!("</h{}>", heading.level));
            }
            NodeValue::BlockQuote => {
                if !self.is_reopened(node) {
                    self.html.extend(["<blockquote", dir, ">"]);
                }
                self.blocks(node, depth);
                self.tag("</blockquote>");
            }
            NodeValue::List(list) => self.list(node, list, depth),
            NodeValue::Table(table) => self.table(node, table, depth),
            NodeValue::CodeBlock(code) if code.info == "math" => self.math_block(&code.literal, code.closed),
            NodeValue::CodeBlock(code) => self.code(node, code),
            NodeValue::MathBlock(math) => self.math_block(&math.literal, math.closed),
            NodeValue::ThematicBreak(_) => self.tag("<hr>"),
            NodeValue::HtmlBlock(block) => {
                self.html.extend(["<p", dir, ">"]);
                self.lines(block.literal.trim_end());
                self.tag("</p>");
            }
            NodeValue::FootnoteDefinition(footnote) => {
                // Matched to its mark by name alone: ids would clash between messages, and a link would navigate.
                self.html.extend(["<aside", dir, "><sup>"]);
                self.text(&footnote.name);
                self.tag("</sup>");
                let takes_checkpoints = mem::take(&mut self.takes_checkpoints);
                self.blocks(node, depth);
                self.takes_checkpoints = takes_checkpoints;
                self.tag("</aside>");
            }
            _ => self.blocks(node, depth),
        }
    }

    fn blocks(&mut self, parent: Node<'t>, depth: usize) {
        for child in parent.children() {
            if child.previous_sibling().is_some_and(|previous| !is_split_from(child, previous)) {
                self.checkpoint_before(child, parent, Between::Blocks);
            }
            if depth == 0 && self.target == Target::Window && !self.is_reopened(child) {
                self.begin_outer_block();
            }
            self.block(child, depth + 1);
        }
        if depth == 0 && self.outer_blocks > GROUP_BLOCKS {
            self.tag("</div>");
        }
    }

    /// The first group needs no element of its own.
    fn begin_outer_block(&mut self) {
        if self.outer_blocks > 0 && self.outer_blocks.is_multiple_of(GROUP_BLOCKS) {
            if self.outer_blocks > GROUP_BLOCKS {
                self.tag("</div>");
            }
            self.tag("<div class=\"blocks\">");
        }
        self.outer_blocks += 1;
    }

    fn list(&mut self, node: Node<'t>, list: &NodeList, depth: usize) {
        let name = if list.list_type == ListType::Ordered { "ol" } else { "ul" };
        if !self.is_reopened(node) {
            self.html.extend(["<", name, direction(depth)]);
            if list.list_type == ListType::Ordered && list.start != 1 {
                self.tag(&format!(" start=\"{}\"", list.start));
                self.tag(if list.start >= 100 { " class=\"high\"" } else { "" });
            }
            self.tag(">");
        }
        for item in node.children() {
            if !self.is_reopened(item) {
                let is_task = item.first_child().and_then(task_state).is_some();
                self.tag(if is_task { "<li class=\"task\">" } else { "<li>" });
            }
            self.blocks(item, depth + 1);
            // An empty item ends sooner than the placeholder that would reopen it.
            if let Some(next) = item.next_sibling().filter(|_| item.first_child().is_some()) {
                self.checkpoint_before(next, item, Between::Blocks);
            }
            self.tag("</li>");
        }
        self.html.extend(["</", name, ">"]);
    }

    fn math_block(&mut self, latex: &str, closed: bool) {
        self.tag("<p dir=\"ltr\">");
        if closed {
            self.math(latex.trim(), true);
        } else {
            // Half a formula is valid and invalid by turns, which would flicker.
            self.math_source(latex.trim());
        }
        self.tag("</p>");
    }
}

/// Whether the first line of `block` was read as part of a paragraph, and might be read otherwise on its own.
fn is_split_from(block: Node, previous: Node) -> bool {
    matches!((&previous.data().value, &block.data().value), (NodeValue::Paragraph, NodeValue::Table(_)))
}
