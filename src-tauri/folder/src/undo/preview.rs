//! What undoing a run would do.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use bobbin_domain::{ChangeKind, Diff, size_in_words};
use serde::Serialize;
use ts_rs::TS;

use super::plan::{Plan, Step};
use super::state::State;
use super::store::{self, Store};
use super::{Undo, cannot_undo};
use crate::diff::{self, Room};
use crate::{disk, text};

const ALL_FILES: Room = Room { lines: 10_000, bytes: 4_000_000 };
const LARGEST_COMPARED: u64 = 10_000_000;
const TIME_LIMIT: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Reversal {
    pub path: String,
    /// What the run did.
    pub kind: ChangeKind,
    /// What undoing will do.
    pub diff: Diff,
    /// Someone else has changed it too, or may have.
    pub conflict: bool,
    /// No copy was kept, so it stays as it is.
    pub lost: bool,
}

impl Undo {
    /// The files of a run that are not as it found them.
    pub fn preview(&self, run: &str) -> Result<Vec<Reversal>, String> {
        let Some(store) = Store::open(self).map_err(cannot_undo)? else { return Ok(Vec::new()) };
        let Some(plan) = Plan::new(&store, &store::key(run)).map_err(cannot_undo)? else { return Ok(Vec::new()) };
        let (mut room, deadline) = (ALL_FILES, Instant::now() + TIME_LIMIT);
        let reversals = plan.steps.iter().filter_map(|step| {
            let kind = step.kind?;
            let diff = if step.lost {
                diff::remark("No copy was kept, so this cannot be put back.")
            } else if room.lines == 0 || Instant::now() > deadline {
                diff::remark("Not shown, because so much else has changed.")
            } else {
                plan.diff(step, room)
            };
            room.lines -= diff.lines.len();
            room.bytes -= diff.lines.iter().map(|line| line.text.len()).sum::<usize>();
            Some(Reversal { path: step.path(), kind, diff, conflict: step.conflict, lost: step.lost })
        });
        Ok(reversals.collect())
    }
}

impl Plan {
    fn diff(&self, step: &Step, room: Room) -> Diff {
        let Step { name, before, now, .. } = step;
        let modes = now.mode().zip(before.mode()).filter(|(now, old)| now != old);
        let modes = modes.map(|(now, old)| format!("Its permissions go from {now:o} back to {old:o}."));
        if now.has_content_of(before) {
            return Diff { lines: Vec::new(), remark: modes };
        }
        let current = text_of(now, |bytes| {
            disk::open_file(&self.folder.dir, name)?.take(LARGEST_COMPARED).read_to_end(bytes).map(drop)
        });
        let old = text_of(before, |bytes| self.packs.copy(&before.hash().unwrap_or_default(), bytes));
        let room = Room { lines: room.lines.min(Room::ONE_FILE.lines), bytes: room.bytes.min(Room::ONE_FILE.bytes) };
        let diff = current.zip(old).map(|(current, old)| diff::between(&current, &old, room).diff);
        let mut diff = diff.filter(|diff| *diff != Diff::default()).unwrap_or_else(|| {
            diff::remark(match (now, before) {
                (_, State::Absent) => format!("Removes {}.", described(now)),
                (State::Absent, _) => format!("Puts back {}.", described(before)),
                _ => format!("Replaces {} with {}.", described(now), described(before)),
            })
        });
        diff.remark = diff.remark.into_iter().chain(modes).reduce(|first, second| format!("{first} {second}"));
        diff
    }
}

fn text_of(state: &State, read: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Option<String> {
    let mut bytes = Vec::new();
    match state {
        State::Absent => {}
        State::File { .. } if state.size() <= LARGEST_COMPARED => read(&mut bytes).ok()?,
        _ => return None,
    }
    text::decode(&bytes).map(|(text, _)| text)
}

fn described(state: &State) -> String {
    match state {
        State::File { .. } => format!("a file of {}", size_in_words(state.size())),
        State::Link { target } => format!("a link to {}", target.display()),
        State::Folder { .. } => "a folder".into(),
        State::Absent | State::Special => "something that cannot be read".into(),
    }
}
