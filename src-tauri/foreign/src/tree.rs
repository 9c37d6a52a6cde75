//! Turns the links of an export, which may dangle, repeat or loop, into a forest of the messages that were on show.

use std::collections::HashMap;

use crate::draft::Kind;
use crate::limits::STEPS;
use crate::spool::{Link, Node, PREVIOUS, ROOT};

/// In place of a node's index.
pub const NONE: u32 = u32::MAX;

/// The links as the export has them.
pub struct Links {
    by_id: Vec<u32>,
    pub parents: Vec<u32>,
}

impl Links {
    pub fn of(nodes: &[Node]) -> Self {
        let mut by_id: Vec<u32> = (0..nodes.len() as u32).collect();
        by_id.sort_unstable_by_key(|&node| (nodes[node as usize].id, node));
        let mut links = Self { by_id, parents: Vec::new() };
        let parent = |(place, node): (usize, &Node)| match node.parent {
            ROOT => NONE,
            PREVIOUS => place.checked_sub(1).map_or(NONE, |previous| previous as u32),
            id if place > 0 && nodes[place - 1].id == id => place as u32 - 1,
            id => links.find(nodes, id).unwrap_or(NONE),
        };
        links.parents = nodes.iter().enumerate().map(parent).collect();
        links
    }

    pub fn find(&self, nodes: &[Node], id: Link) -> Option<u32> {
        let place = self.by_id.partition_point(|&node| nodes[node as usize].id < id);
        self.by_id.get(place).copied().filter(|&node| nodes[node as usize].id == id)
    }

    /// For each node whose id an earlier one has, how many do.
    pub fn repeats(&self, nodes: &[Node]) -> HashMap<u32, u32> {
        let same = self.by_id.chunk_by(|&a, &b| nodes[a as usize].id == nodes[b as usize].id);
        same.flat_map(|same| same.iter().copied().zip(0..).skip(1)).collect()
    }
}

pub struct Tree {
    /// The nearest shown ancestor.
    parents: Vec<u32>,
    /// The shown nodes by parent, then by age.
    sorted: Vec<u32>,
    /// Where each node's children start in `sorted`.
    firsts: Vec<u32>,
    /// How many nodes before this one belong to the same message.
    steps: Vec<u16>,
}

impl Tree {
    /// Also hides the outputs that follow no step.
    pub fn grow(nodes: &mut [Node], mut parents: Vec<u32>) -> Self {
        let mut sorted = parents_first(nodes, &mut parents);
        for &node in &sorted {
            let node = node as usize;
            let kind_of = |node: u32| nodes.get(node as usize).map(|node| node.kind);
            if kind_of(parents[node]) == Some(Kind::Hidden) {
                parents[node] = parents[parents[node] as usize];
            }
            if nodes[node].kind == Kind::Output && !matches!(kind_of(parents[node]), Some(Kind::Step | Kind::Output)) {
                nodes[node].kind = Kind::Hidden;
            }
        }
        sorted.retain(|&node| nodes[node as usize].kind != Kind::Hidden);
        let descending = sorted.clone();
        sorted.sort_unstable_by_key(|&node| (parents[node as usize], nodes[node as usize].time, node));
        let mut firsts = vec![NONE; nodes.len()];
        for (place, &node) in sorted.iter().enumerate().rev() {
            if let Some(first) = firsts.get_mut(parents[node as usize] as usize) {
                *first = place as u32;
            }
        }
        let mut tree = Self { parents, sorted, firsts, steps: vec![0; nodes.len()] };
        for node in descending {
            if matches!(nodes[node as usize].kind, Kind::Step | Kind::Output)
                && let &[child] = tree.children(node)
                && nodes[child as usize].kind != Kind::User
            {
                tree.steps[child as usize] = (tree.steps[node as usize] + 1) % STEPS;
            }
        }
        tree
    }

    /// Oldest first. The children of `NONE` are the roots.
    pub fn children(&self, parent: u32) -> &[u32] {
        let is_child = |node: &u32| self.parents[*node as usize] == parent;
        let Some(&first) = self.firsts.get(parent as usize) else {
            return &self.sorted[self.sorted.partition_point(|node| !is_child(node))..];
        };
        let rest = self.sorted.get(first as usize..).unwrap_or_default();
        &rest[..rest.iter().take_while(|node| is_child(node)).count()]
    }

    /// The node in which the same message goes on.
    pub fn sequel(&self, node: u32) -> Option<u32> {
        self.children(node).first().copied().filter(|&child| self.steps[child as usize] > 0)
    }

    /// The first node of the message that ends the branch through `named`, or else through the newest node.
    pub fn current(&self, nodes: &[Node], named: Option<u32>) -> Option<u32> {
        let shown =
            |node: u32| if nodes[node as usize].kind == Kind::Hidden { self.parents[node as usize] } else { node };
        let newest = || self.sorted.iter().copied().max_by_key(|&node| (nodes[node as usize].time, node));
        let mut node = named.map(shown).filter(|&node| node != NONE).or_else(newest)?;
        while let Some(&child) = self.children(node).last() {
            node = child;
        }
        while self.steps[node as usize] > 0 {
            node = self.parents[node as usize];
        }
        Some(node)
    }
}

/// Every node after its parent. A cycle is cut above its oldest node.
fn parents_first(nodes: &[Node], parents: &mut [u32]) -> Vec<u32> {
    let mut order = Vec::with_capacity(nodes.len());
    let mut reached_from = vec![NONE; nodes.len()];
    for start in 0..nodes.len() as u32 {
        let (from, mut node) = (order.len(), start);
        while node != NONE && reached_from[node as usize] == NONE {
            reached_from[node as usize] = start;
            order.push(node);
            node = parents[node as usize];
        }
        if node != NONE && reached_from[node as usize] == start {
            let entered = from + order[from..].iter().take_while(|&&passed| passed != node).count();
            let cycle = &mut order[entered..];
            let oldest = (0..cycle.len()).min_by_key(|&at| (nodes[cycle[at] as usize].time, cycle[at])).unwrap_or(0);
            parents[cycle[oldest] as usize] = NONE;
            cycle.rotate_left(oldest + 1);
        }
        order[from..].reverse();
    }
    order
}
