//! What a paragraph is, by its own properties or those of its style.

use std::collections::HashMap;

use roxmltree::Node;

use super::{attribute, children, value};

pub struct Styles<'a>(HashMap<&'a str, Node<'a, 'a>>);

impl<'a> Styles<'a> {
    pub fn of(root: Node<'a, 'a>) -> Self {
        Self(children(root, "style").filter_map(|style| Some((attribute(style, "styleId")?, style))).collect())
    }

    /// The paragraph, its style, and those that this is based on. They may form a loop.
    fn lineage(&self, paragraph: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
        let parent = |node: &Node<'a, 'a>| {
            self.0.get(value(*node, &["pPr", "pStyle"]).or_else(|| value(*node, &["basedOn"]))?).copied()
        };
        std::iter::successors(Some(paragraph), parent).take(16)
    }

    /// From 1 to 9. A style's id is in the user's language, but a built-in style's name is always English.
    pub fn heading(&self, paragraph: Node<'a, 'a>) -> Option<usize> {
        let level = self.lineage(paragraph).find_map(|node| {
            let outline = value(node, &["pPr", "outlineLvl"]).and_then(|level| level.parse::<u8>().ok());
            outline.map(|level| usize::from(level) + 1).or_else(|| match value(node, &["name"])?.to_lowercase() {
                name if name == "title" => Some(1),
                name => name.strip_prefix("heading ")?.parse().ok(),
            })
        });
        level.filter(|level| (1..=9).contains(level))
    }

    /// The paragraph's list, and its depth there from 0.
    pub fn list(&self, paragraph: Node<'a, 'a>) -> Option<(&'a str, usize)> {
        let find = |name| self.lineage(paragraph).find_map(|node| value(node, &["pPr", "numPr", name]));
        Some((find("numId")?, find("ilvl").and_then(|depth| depth.parse().ok()).unwrap_or(0)))
    }
}
