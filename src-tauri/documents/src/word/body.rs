//! Paragraphs, tables and notes, as they read with every tracked change accepted.

use std::collections::HashMap;

use roxmltree::Node;

use super::lists::Lists;
use super::styles::Styles;
use super::{attribute, child, children, value};

pub struct Writer<'a> {
    styles: Styles<'a>,
    lists: Lists<'a>,
    /// The footnotes and endnotes that the text has referred to, by kind and id.
    cited: Vec<(&'a str, &'a str)>,
}

impl<'a> Writer<'a> {
    pub fn new(styles: Styles<'a>, lists: Lists<'a>) -> Self {
        Self { styles, lists, cited: Vec::new() }
    }

    pub fn document(&mut self, root: Node<'a, 'a>, notes: [Node<'a, 'a>; 2]) -> String {
        let mut blocks = self.blocks(root);
        let notes = notes.iter().flat_map(Node::children);
        let notes: HashMap<_, _> =
            notes.filter_map(|note| Some(((note.tag_name().name(), attribute(note, "id")?), note))).collect();
        for (key, number) in self.cited.clone().iter().zip(1..) {
            if let Some(note) = notes.get(key) {
                blocks.push(format!("[^{number}]: {}", self.blocks(*note).join(" ")));
            }
        }
        blocks.join("\n\n")
    }

    fn blocks(&mut self, parent: Node<'a, 'a>) -> Vec<String> {
        let blocks = within(parent, &["p", "tbl"]).into_iter();
        let blocks =
            blocks.map(|node| if node.tag_name().name() == "p" { self.paragraph(node) } else { self.table(node) });
        blocks.filter(|text| !text.is_empty()).collect()
    }

    fn paragraph(&mut self, paragraph: Node<'a, 'a>) -> String {
        let mut text = String::new();
        for node in within(paragraph, &INLINE) {
            match node.tag_name().name() {
                "t" => text += node.text().unwrap_or_default(),
                "tab" | "ptab" => text.push('\t'),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                "txbxContent" => text += &format!("\n{}\n", self.blocks(node).join("\n")),
                reference => {
                    let kind = reference.trim_end_matches("Reference");
                    self.cited.push((kind, attribute(node, "id").unwrap_or_default()));
                    text += &format!("[^{}]", self.cited.len());
                }
            }
        }
        let text = text.trim();
        // An empty item takes a number, and a deleted one does not.
        let is_deleted = ["del", "moveFrom"].iter().any(|change| child(paragraph, &["pPr", "rPr", change]).is_some());
        let list = self.styles.list(paragraph).filter(|_| !(is_deleted && text.is_empty()));
        let item = list.and_then(|(list, depth)| Some((self.lists.next(list, depth)?, depth)));
        match (self.styles.heading(paragraph), item) {
            _ if text.is_empty() => String::new(),
            (Some(level), Some((mark, _))) => format!("{} {mark} {text}", "#".repeat(level)),
            (Some(level), None) => format!("{} {text}", "#".repeat(level)),
            (None, Some((mark, depth))) => format!("{}{mark} {text}", "  ".repeat(depth)),
            (None, None) => text.into(),
        }
    }

    fn table(&mut self, table: Node<'a, 'a>) -> String {
        let columns = |node, path: &[&str]| value(node, path).and_then(|count| count.parse::<u8>().ok());
        let mut lines = Vec::new();
        for row in within(table, &["tr"]) {
            let mut line = "|".to_owned() + &" |".repeat(columns(row, &["trPr", "gridBefore"]).unwrap_or(0).into());
            for cell in within(row, &["tc"]) {
                line += &format!(" {}", self.blocks(cell).join(" ").replace('\n', " ").replace('|', "\\|"));
                line += &" |".repeat(columns(cell, &["tcPr", "gridSpan"]).unwrap_or(1).max(1).into());
            }
            lines.push(line);
        }
        lines.join("\n")
    }
}

const INLINE: [&str; 9] =
    ["t", "tab", "ptab", "br", "cr", "noBreakHyphen", "txbxContent", "footnoteReference", "endnoteReference"];

/// The outermost visible elements with these names, through whatever wraps them: links, fields, insertions.
fn within<'a>(parent: Node<'a, 'a>, names: &[&str]) -> Vec<Node<'a, 'a>> {
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(parent.children().rev());
    while let Some(node) = pending.pop() {
        match node.tag_name().name() {
            _ if is_unseen(node) => {}
            name if names.contains(&name) => found.push(node),
            _ => pending.extend(node.children().rev()),
        }
    }
    found
}

fn is_unseen(node: Node) -> bool {
    match node.tag_name().name() {
        // A fallback repeats a text box for older programs, and a paragraph's properties list its tab stops.
        "del" | "moveFrom" | "Fallback" | "pPr" => true,
        "tr" => child(node, &["trPr", "del"]).is_some(),
        "r" => children(node, "rPr")
            .flat_map(|properties| children(properties, "vanish"))
            .any(|hidden| !matches!(attribute(hidden, "val"), Some("0" | "false" | "off"))),
        _ => false,
    }
}
