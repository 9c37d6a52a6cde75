//! Which messages a model is sent. Only as much history is read as can fit.

use bobbin_domain::{BranchKey, Message, Result, Role};
use bobbin_store::{Detail, Reader};

use super::estimate;
use super::view::{Shares, as_sent};

/// A cut fills this share of the room beside the opening, so the next is many turns away and caches stay warm.
const FILL_AFTER_CUT: f64 = 0.6;
const FIRST_PAGE: u32 = 256;

pub struct Bounds {
    /// In estimated tokens.
    pub room: u64,
    /// Where the last prompt began. A cut only moves forward.
    pub floor: u32,
    pub most_messages: Option<usize>,
    pub inline_bytes: u64,
}

#[derive(Debug, PartialEq)]
pub struct Selection {
    /// The thread's first message, if it is kept from before the cut.
    pub opening: Option<Message>,
    /// The user's last message, if a long run has pushed it before the cut.
    pub question: Option<Message>,
    /// Everything from the cut on.
    pub recent: Vec<Message>,
    /// The depth of the cut.
    pub start: u32,
}

impl Selection {
    /// Whether no cut could make it shorter.
    pub fn is_least(&self) -> bool {
        self.opening.is_none() && self.recent.len() <= 1
    }

    /// The messages that every cut keeps.
    pub fn indispensable(&self) -> impl Iterator<Item = &Message> {
        self.question.iter().chain(self.recent.last())
    }

    pub fn left_out(&self) -> u32 {
        self.start.saturating_sub(self.opening.iter().chain(&self.question).count() as u32)
    }

    pub fn keeps_opening(&self) -> bool {
        self.opening.iter().chain(&self.question).any(|kept| kept.depth == 0)
    }
}

/// Walks back from `end` to `floor`, handing each message of the conversation to `take` until it declines.
pub async fn walk_back(
    reader: &mut Reader,
    branch: BranchKey,
    depths: std::ops::Range<u32>,
    shares: Shares,
    mut take: impl FnMut(Message) -> bool,
) -> Result<()> {
    let (mut end, mut page) = (depths.end, FIRST_PAGE);
    while end > depths.start {
        let start = end.saturating_sub(page).max(depths.start);
        let messages = reader.messages(branch, start..end, Detail::WithNative).await?;
        for message in messages.into_iter().rev().filter(Message::counts) {
            if !take(as_sent(reader, message, shares).await?) {
                return Ok(());
            }
        }
        (end, page) = (start, (page * 2).min(2048));
    }
    Ok(())
}

pub async fn select(reader: &mut Reader, branch: BranchKey, length: u32, bounds: &Bounds) -> Result<Selection> {
    let shares = Shares { room: bounds.room, inline_bytes: bounds.inline_bytes };
    let (mut recent, mut tokens, mut is_whole) = (Vec::new(), 0, true);
    walk_back(reader, branch, bounds.floor.min(length.saturating_sub(1))..length, shares, |message| {
        is_whole = tokens <= bounds.room && bounds.most_messages.is_none_or(|most| recent.len() < most);
        if is_whole {
            tokens += estimate::message(&message);
            recent.push(message);
        }
        is_whole
    })
    .await?;
    recent.reverse();
    let first_depth = |recent: &[Message]| recent.first().map_or(length, |first| first.depth);
    if is_whole && bounds.floor == 0 && tokens <= bounds.room {
        return Ok(Selection { opening: None, question: None, recent, start: 0 });
    }

    let mut question = recent.iter().rfind(|message| message.role == Role::User).cloned();
    if question.is_none() {
        walk_back(reader, branch, 0..first_depth(&recent), shares, |message| {
            question = Some(message).filter(|message| message.role == Role::User);
            question.is_none()
        })
        .await?;
    }
    let first = match bounds.most_messages {
        None => reader.messages(branch, 0..1, Detail::Neutral).await?.pop(),
        Some(_) => None,
    };
    let opening = match first.filter(Message::counts) {
        Some(first) => Some(as_sent(reader, first, shares).await?),
        None => None,
    };
    Ok(cut(opening, question, recent, bounds.room))
}

/// Drops the oldest of `recent` until it fits beside the two messages that are kept from before it.
fn cut(opening: Option<Message>, question: Option<Message>, mut recent: Vec<Message>, room: u64) -> Selection {
    let question_depth = question.as_ref().map(|question| question.depth);
    let opening =
        opening.filter(|opening| Some(opening.depth) != question_depth && estimate::message(opening) <= room / 2);
    let before = |kept: &Option<Message>, start: u32| {
        kept.as_ref().filter(|kept| kept.depth < start).map_or(0, estimate::message)
    };
    // The tokens of the whole prompt, for a cut at each message.
    let mut totals: Vec<u64> = (recent.iter().rev())
        .scan(0, |tail, message| {
            *tail += estimate::message(message);
            Some(*tail + before(&opening, message.depth) + before(&question, message.depth))
        })
        .collect();
    totals.reverse();

    let mut first = 0;
    if totals.first().is_some_and(|total| *total > room) {
        let taken = opening.as_ref().map_or(0, estimate::message);
        let fill = taken + ((room - taken) as f64 * FILL_AFTER_CUT) as u64;
        first = totals.iter().position(|total| *total <= fill).unwrap_or(totals.len() - 1);
    }
    // An answer without its question would only confuse.
    first += recent[first..].iter().position(|message| message.role == Role::User).unwrap_or(0);
    let overflows = totals.get(first).is_some_and(|total| *total > room);
    recent.drain(..first);
    let start = recent.first().map_or(0, |first| first.depth);
    let opening = opening.filter(|opening| opening.depth < start && !overflows);
    Selection { opening, question: question.filter(|question| question.depth < start), recent, start }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `u` for the user and `a` for the agent, 104 tokens each.
    fn cut_of(roles: &str, room: u64) -> Vec<u32> {
        let message = |(depth, role)| Message {
            depth: depth as u32,
            ..Message::new(if role == 'u' { Role::User } else { Role::Assistant }, "x".repeat(360))
        };
        let all: Vec<Message> = roles.chars().enumerate().map(message).collect();
        let question = all.iter().rfind(|message| message.role == Role::User).cloned();
        let Selection { opening, question, recent, .. } = cut(all.first().cloned(), question, all, room);
        opening.iter().chain(&question).chain(&recent).map(|message| message.depth).collect()
    }

    #[test]
    fn a_cut_keeps_the_opening_leaves_room_and_starts_at_a_question() {
        assert_eq!(cut_of("uauauauauau", 1100), [0, 6, 7, 8, 9, 10]);
        assert_eq!(cut_of("uauauauauau", 950), [0, 8, 9, 10]);
    }

    #[test]
    fn a_long_run_keeps_the_question_that_it_is_answering() {
        assert_eq!(cut_of("uauaaaaaaaaa", 900), [0, 2, 9, 10, 11]);
        assert_eq!(cut_of("uaaaaaaaaaaa", 900), [0, 8, 9, 10, 11]);
    }

    #[test]
    fn the_newest_message_is_always_kept() {
        assert_eq!(cut_of("uauau", 50), [4]);
    }
}
