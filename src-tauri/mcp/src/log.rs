//! A server's recent lines, without secrets.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Mutex;

use secrecy::{ExposeSecret, SecretString};

use crate::lock;

const MOST_LINES: usize = 500;
const MOST_CHARACTERS: usize = 2000;
const TAIL_LINES: usize = 12;
/// Blanking out `1` or `true` would garble the log and protect nothing.
const SHORTEST_SECRET: usize = 6;

#[derive(Default)]
pub(crate) struct Log {
    lines: Mutex<VecDeque<String>>,
    tail: Mutex<VecDeque<String>>,
    secrets: Mutex<Vec<SecretString>>,
}

impl Log {
    pub fn hide(&self, secret: &str) {
        let mut secrets = lock(&self.secrets);
        // Output is read by the line, so a key of several lines would never be seen whole.
        for line in secret.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_SECRET) {
            if !secrets.iter().any(|known| known.expose_secret() == line) {
                secrets.push(line.into());
            }
        }
        // One secret may contain another.
        secrets.sort_by_key(|secret| Reverse(secret.expose_secret().len()));
    }

    pub fn fit_to_show(&self, text: &str) -> String {
        let blank_out = |text: String, secret: &SecretString| text.replace(secret.expose_secret(), "[hidden]");
        let text = lock(&self.secrets).iter().fold(text.trim_end().to_owned(), blank_out);
        text.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).take(MOST_CHARACTERS).collect()
    }

    /// An event of the protocol's, or of our own.
    pub fn note(&self, line: &str) {
        push(&self.lines, self.fit_to_show(line), MOST_LINES);
    }

    /// A line that may explain why the program failed.
    pub fn evidence(&self, line: &str) {
        let line = self.fit_to_show(line);
        // A stack trace would push out the message above it.
        if !line.is_empty() && !line.starts_with("    at ") {
            push(&self.tail, line.clone(), TAIL_LINES);
        }
        push(&self.lines, line, MOST_LINES);
    }

    pub fn forget_evidence(&self) {
        lock(&self.tail).clear();
    }

    /// As much of the latest evidence as fits in an error.
    pub fn tail(&self) -> String {
        let tail = Vec::from(lock(&self.tail).clone()).join("\n");
        tail[tail.ceil_char_boundary(tail.len().saturating_sub(MOST_CHARACTERS))..].to_owned()
    }

    pub fn lines(&self) -> Vec<String> {
        lock(&self.lines).clone().into()
    }
}

fn push(lines: &Mutex<VecDeque<String>>, line: String, most: usize) {
    let mut lines = lock(lines);
    if lines.len() == most {
        lines.pop_front();
    }
    lines.push_back(line);
}
