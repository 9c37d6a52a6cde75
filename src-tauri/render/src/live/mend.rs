//! Completes or holds back half-written syntax at the end of a stream, so that it does not flash up as punctuation.

use std::iter;

use comrak::Node;
use comrak::nodes::NodeValue;

use crate::limits::LIVE_SPAN_BYTES;
use crate::source::Source;

/// An opener further back than this probably never meant to be one.
const REACH: usize = LIVE_SPAN_BYTES / 2;
const MAX_MARKER_DIGITS: usize = 4;

/// The text to show in place of `source`. Only the unfinished line changes, and a table header that awaits its
/// delimiter row.
pub fn mend(source: &Source, document: Node) -> String {
    let finished = source.finished_lines();
    let (done, line) = source.text.split_at(source.line_start(finished + 1));
    let leaf = last_leaf(document).data();
    let first_line = leaf.sourcepos.start.line;

    let may_be_header = match &leaf.value {
        NodeValue::CodeBlock(code) if code.fenced && !code.closed => {
            let in_fence = first_line > finished || content(line).bytes().all(|byte| byte == code.fence_char);
            return if in_fence { done } else { &source.text }.to_owned();
        }
        NodeValue::CodeBlock(_) | NodeValue::MathBlock(_) | NodeValue::HtmlBlock(_) => return source.text.to_string(),
        NodeValue::Table(_) => first_line >= finished,
        NodeValue::Paragraph => true,
        _ => false,
    };
    let awaits_delimiters = |line: &str| may_be_header && line.len() <= REACH && content(line).starts_with('|');
    if !is_only_markers(line) && !awaits_delimiters(line) {
        return done.to_owned() + &close_spans(line);
    }
    let (earlier, previous) = done.split_at(source.line_start(finished));
    if first_line <= finished && awaits_delimiters(previous) { earlier } else { done }.to_owned()
}

fn last_leaf(document: Node) -> Node {
    let is_container = |node: &Node| {
        matches!(
            node.data().value,
            NodeValue::Document | NodeValue::BlockQuote | NodeValue::List(_) | NodeValue::Item(_)
        )
    };
    iter::successors(Some(document), |node| node.last_child()).find(|node| !is_container(node)).unwrap_or(document)
}

fn content(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>'])
}

/// A lone `-`, for one, would make a heading of the line above before it became a bullet.
fn is_only_markers(line: &str) -> bool {
    let line = content(line);
    let number = line.trim_end_matches(['.', ')', ' ']);
    (number.len() <= MAX_MARKER_DIGITS && number.bytes().all(|byte| byte.is_ascii_digit()))
        || (line.len() <= REACH && line.bytes().all(|byte| b"-+*_=#`~|:$\\[] ".contains(&byte)))
}

/// Closes open emphasis and code, and leaves out an unfinished formula or link address.
fn close_spans(line: &str) -> String {
    let bytes = line.as_bytes();
    let is_near = |at: usize| line.len() - at <= REACH;
    let mut open: Vec<(usize, &str)> = Vec::new();
    let mut bracket = None;
    let mut shown = None;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let mut next = at + 1;
        match (byte, bytes.get(next)) {
            (b'\\', None) => shown = Some(line[..at].to_owned()),
            (b'\\', Some(b'(' | b'[')) | (b'$', Some(b'$')) if is_near(at) => {
                let closer = match bytes[next] {
                    b'(' => r"\)",
                    b'[' => r"\]",
                    _ => "$$",
                };
                match line[at + 2..].find(closer) {
                    Some(length) => next = at + 2 + length + closer.len(),
                    None => shown = Some(line[..at].to_owned()),
                }
            }
            (b'\\', Some(_)) => next += 1,
            (b'[', _) => bracket = Some(at),
            (b']', Some(b'(')) if is_near(at) && !line[at..].contains(')') => {
                shown = bracket.map(|start| [&line[..start], &line[start + 1..at]].concat());
            }
            (b'`' | b'*' | b'~', _) => {
                next = at + bytes[at..].iter().take_while(|&&other| other == byte).count();
                let (before, run, after) = (&line[..at], &line[at..next], &line[next..]);
                if byte != b'`' && open.last().is_some_and(|(_, opener)| *opener == run) && !before.ends_with(' ') {
                    open.pop();
                } else if after.is_empty() {
                    shown = Some(before.to_owned());
                } else if byte == b'`' {
                    match after.find(run) {
                        Some(length) => next += length + run.len(),
                        None => {
                            open.push((at, run));
                            shown = Some(line.trim_end_matches('`').to_owned());
                        }
                    }
                } else if run != "~" && !after.starts_with(' ') && !before.ends_with(is_operand) {
                    open.push((at, run));
                } else if !before.ends_with(' ') {
                    // It closes several at once, or part of one. Whichever it is, guessing further would show.
                    open.clear();
                }
            }
            _ => {}
        }
        if shown.is_some() {
            break;
        }
        at = next;
    }

    let mut shown = shown.unwrap_or_else(|| line.to_owned());
    for (_, opener) in open.iter().rev().take_while(|(at, _)| is_near(*at)) {
        shown.truncate(shown.trim_end().len());
        match shown.strip_suffix(opener) {
            Some(empty) => shown.truncate(empty.len()),
            None => shown.push_str(opener),
        }
    }
    shown
}

/// As in `2*3` or `(a+b)**2`.
fn is_operand(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == ')'
}
