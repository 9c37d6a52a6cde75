//! The numbers of list items, which Word does not store but counts. A contract refers to its clauses by them.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::{attribute, child, children, value};

const DEPTHS: usize = 9;

pub struct Lists<'a> {
    lists: HashMap<&'a str, Node<'a, 'a>>,
    definitions: HashMap<&'a str, Node<'a, 'a>>,
    /// Lists with one definition count on from each other, unless one says where it starts.
    counts: HashMap<&'a str, [Option<u32>; DEPTHS]>,
    begun: HashSet<(&'a str, usize)>,
}

impl<'a> Lists<'a> {
    pub fn of(root: Node<'a, 'a>) -> Self {
        let by = |name, id| children(root, name).filter_map(|node| Some((attribute(node, id)?, node))).collect();
        let (lists, definitions) = (by("num", "numId"), by("abstractNum", "abstractNumId"));
        Self { lists, definitions, counts: HashMap::new(), begun: HashSet::new() }
    }

    /// Counts an item, and gives its mark, such as "-" or "2.1(a)".
    pub fn next(&mut self, id: &'a str, depth: usize) -> Option<String> {
        let list = *self.lists.get(id).filter(|_| depth < DEPTHS)?;
        let definition_id = value(list, &["abstractNumId"])?;
        let definition = *self.definitions.get(definition_id)?;
        let at = |parent, name, depth: usize| {
            children(parent, name).find(|node| attribute(*node, "ilvl").and_then(|it| it.parse().ok()) == Some(depth))
        };
        let property = |depth, name| {
            let own = at(list, "lvlOverride", depth).and_then(|node| child(node, &["lvl"]));
            value(own.or_else(|| at(definition, "lvl", depth))?, &[name])
        };
        let start = |depth| property(depth, "start").and_then(|start| start.parse().ok()).unwrap_or(1);
        let restart = at(list, "lvlOverride", depth).and_then(|node| value(node, &["startOverride"])?.parse().ok());
        let is_first = self.begun.insert((id, depth));

        let counts = self.counts.entry(definition_id).or_default();
        let following = counts[depth].map_or(start(depth), |count| count.saturating_add(1));
        counts[depth] = Some(restart.filter(|_| is_first).unwrap_or(following));
        counts[depth + 1..].fill(None);
        if property(depth, "numFmt") == Some("bullet") {
            return Some("-".into());
        }
        let mut mark = property(depth, "lvlText")?.to_owned();
        for (outer, count) in counts.iter_mut().enumerate().take(depth + 1) {
            let number = numeral(*count.get_or_insert(start(outer)), property(outer, "numFmt").unwrap_or_default());
            mark = mark.replace(&format!("%{}", outer + 1), &number);
        }
        Some(mark).filter(|mark| !mark.is_empty())
    }
}

fn numeral(count: u32, format: &str) -> String {
    let lower = match (format, count as usize) {
        ("none", _) => String::new(),
        ("decimalZero", _) => format!("{count:02}"),
        ("lowerLetter" | "upperLetter", count @ 1..=780) => {
            char::from(b'a' + ((count - 1) % 26) as u8).to_string().repeat(count.div_ceil(26))
        }
        ("lowerRoman" | "upperRoman", count @ 1..400) => {
            let tens = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"][count / 10 % 10];
            let ones = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"][count % 10];
            "c".repeat(count / 100) + tens + ones
        }
        _ => count.to_string(),
    };
    if format.starts_with("upper") { lower.to_uppercase() } else { lower }
}
