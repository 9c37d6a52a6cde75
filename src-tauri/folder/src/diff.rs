use std::hash::Hash;
use std::time::{Duration, Instant};

use bobbin_domain::{Diff, DiffLine, LineKind};
use similar::{Algorithm, DiffOp, DiffTag};

use crate::words;

const CONTEXT: usize = 3;
/// After this the diff is still right, but no longer the shortest.
const TIME_LIMIT: Duration = Duration::from_millis(500);

/// How much a diff may show.
#[derive(Clone, Copy)]
pub struct Room {
    pub lines: usize,
    pub bytes: usize,
}

impl Room {
    pub const ONE_FILE: Self = Self { lines: 2_000, bytes: 1_000_000 };
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub diff: Diff,
    pub added: usize,
    pub removed: usize,
}

pub fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

pub fn compare<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + TIME_LIMIT))
}

pub fn remark(sentence: impl Into<String>) -> Diff {
    Diff { lines: Vec::new(), remark: Some(sentence.into()) }
}

pub fn between(old_text: &str, new_text: &str, room: Room) -> Comparison {
    let (old, new) = (lines(old_text), lines(new_text));
    let (mut shown, mut bytes, mut left_out, mut added, mut removed) = (Vec::new(), 0, 0, 0, 0);
    let mut show = |kind, line: &str| {
        bytes += line.len();
        added += usize::from(kind == LineKind::Added);
        removed += usize::from(kind == LineKind::Removed);
        if shown.len() < room.lines && bytes <= room.bytes {
            shown.push(DiffLine { kind, text: line.lines().next().unwrap_or_default().to_owned() });
        } else {
            left_out += usize::from(matches!(kind, LineKind::Added | LineKind::Removed));
        }
    };
    for group in similar::group_diff_ops(compare(&old, &new), CONTEXT) {
        if let Some(start) = group.first().map(|step| step.new_range().start).filter(|start| *start > 0) {
            show(LineKind::Gap, &format!("line {}", start + 1));
        }
        for (tag, from, to) in group.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                old[from].iter().for_each(|line| show(LineKind::Same, line));
            } else {
                old[from].iter().for_each(|line| show(LineKind::Removed, line));
                new[to].iter().for_each(|line| show(LineKind::Added, line));
            }
        }
    }
    let remark = if left_out > 0 {
        Some(format!("{} not shown.", words::count(left_out, "more changed line is", "more changed lines are")))
    } else {
        (old_text != new_text && old_text.lines().eq(new_text.lines())).then(|| "Only line endings differ.".into())
    };
    Comparison { diff: Diff { lines: shown, remark }, added, removed }
}
