//! The difference between two endings of the same HTML, as changes to its DOM.

use serde::Serialize;
use ts_rs::TS;

use crate::markup::{Token, dom_length, tokens};

/// Gives one element a new ending: from the place named on, its content becomes `html`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Patch {
    /// The index among `childNodes` at each step from the container down to the element.
    pub path: Vec<usize>,
    /// How many of its child nodes stay as they are.
    pub keep: usize,
    /// How many UTF-16 units of the text node after those stay too.
    pub text: usize,
    pub html: String,
}

/// A place in the DOM, in the terms of [`Patch`].
#[derive(Clone, Default)]
pub struct Cursor {
    path: Vec<usize>,
    keep: usize,
    text: usize,
}

impl Cursor {
    pub fn advance(&mut self, html: &str) {
        for (token, source) in tokens(html) {
            let index = self.keep + usize::from(self.text > 0);
            (self.keep, self.text) = match token {
                Token::Text => (self.keep, self.text + dom_length(source)),
                Token::Whole => (index + 1, 0),
                Token::Open => {
                    self.path.push(index);
                    (0, 0)
                }
                Token::Close => (self.path.pop().map_or(0, |closed| closed + 1), 0),
            };
        }
    }
}

/// Both `old` and `new` go on from `start`, and close every element that is open there.
pub fn diff(start: &Cursor, old: &str, new: &str) -> Vec<Patch> {
    let shared = shared_prefix(old, new);
    let mut cursor = start.clone();
    cursor.advance(&new[..shared]);

    let mut patches = Vec::new();
    for (old, new) in endings(&old[shared..]).into_iter().zip(endings(&new[shared..])) {
        if old != new {
            let Cursor { path, keep, text } = cursor.clone();
            patches.push(Patch { path, keep, text, html: new.to_owned() });
        }
        cursor.advance("</>");
    }
    patches
}

/// In bytes, and never ending inside a tag, a formula, an entity or a character.
fn shared_prefix(old: &str, new: &str) -> usize {
    let mut shared = 0;
    for pair in tokens(old).zip(tokens(new)) {
        match pair {
            (old, new) if old == new => shared += old.1.len(),
            ((Token::Text, old), (Token::Text, new)) => {
                let same = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
                let same = &old[..old.floor_char_boundary(same)];
                let split_entity = same.rfind('&').filter(|&at| !same[at..].contains(';'));
                return shared + split_entity.unwrap_or(same.len());
            }
            _ => break,
        }
    }
    shared
}

/// What `html` adds to each element that is open at its start, innermost first, and last to the container.
fn endings(html: &str) -> Vec<&str> {
    let mut endings = Vec::new();
    let (mut start, mut at, mut depth) = (0, 0, 0_usize);
    for (token, source) in tokens(html) {
        match token {
            Token::Open => depth += 1,
            Token::Close if depth > 0 => depth -= 1,
            Token::Close => {
                endings.push(&html[start..at]);
                start = at + source.len();
            }
            Token::Whole | Token::Text => {}
        }
        at += source.len();
    }
    endings.push(&html[start..]);
    endings
}
