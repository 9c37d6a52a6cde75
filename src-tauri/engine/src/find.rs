//! Finding within one thread, and marking what was found.

use bobbin_domain::{Message, Query, Result, Role, ThreadId, words};
use bobbin_store::Detail;
use futures_util::{StreamExt, TryStreamExt};
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use crate::Engine;
use crate::blocking::off_thread;

const FIND_PAGE: u32 = 500;

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Occurrences {
    pub depth: u32,
    pub count: usize,
}

/// What is highlighted in a thread.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum Marking {
    /// As the search of all threads matches.
    Words(String),
    /// As finding within a thread does.
    Letters(String),
}

impl Marking {
    /// Where it matches, in UTF-16 units as a page counts them.
    pub fn places(&self, text: &str) -> Vec<(usize, usize)> {
        let places = match self {
            Self::Words(typed) => Query::parse(typed).places(text),
            Self::Letters(typed) => words::occurrences(text, &words::folded(typed)),
        };
        let (mut byte, mut unit) = (0, 0);
        let mut unit_at = |at: usize| {
            unit += text[byte..at.max(byte)].encode_utf16().count();
            byte = at.max(byte);
            unit
        };
        places.into_iter().map(|place| (unit_at(place.start), unit_at(place.end))).collect()
    }
}

/// An answer is stored as Markdown. Rendering each would be slow, so it is only done where markup may matter.
fn count_on_show(message: &Message, needle: &str) -> usize {
    let source = words::folded(&message.searchable());
    let count = source.matches(needle).count();
    if message.role == Role::User {
        return count;
    }
    let bare = without_markup(needle);
    if (count == 0 || bare == needle) && (bare.is_empty() || without_markup(&source).matches(&bare).count() == count) {
        return count;
    }
    let shown = message.texts().map(|text| text_of(&bobbin_render::standalone(text)));
    let names = message.attachments().map(|attachment| attachment.name.clone());
    shown.chain(names).map(|text| words::folded(&text).matches(needle).count()).sum()
}

/// Without all that might be emphasis, or a link's address.
fn without_markup(markdown: &str) -> String {
    let mut pieces = markdown.split("](");
    let first = pieces.next();
    let after_addresses = pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, rest)| rest));
    first.into_iter().chain(after_addresses).flat_map(|piece| piece.split(['*', '_', '`', '~', '[', '\\'])).collect()
}

/// For the renderer's own HTML, in which every `<` begins a tag.
fn text_of(html: &str) -> String {
    let mut text = String::new();
    for (tag, after) in html.split('<').filter_map(|piece| piece.split_once('>')) {
        let name = tag.trim_start_matches('/').split(' ').next().unwrap_or_default();
        text.extend([if ["a", "code", "del", "em", "span", "strong"].contains(&name) { "" } else { "\n" }, after]);
    }
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

impl Engine {
    /// The messages of the branch on show that have these letters, also inside a word, and with their punctuation.
    /// A later call ends an earlier one, which then finds nothing.
    pub async fn find(&self, id: &ThreadId, typed: &str) -> Result<Vec<Occurrences>> {
        let stop = CancellationToken::new();
        std::mem::replace(&mut self.local().finding, stop.clone()).cancel();
        let (needle, branch) = (words::folded(typed), self.thread(id).await?.branch);
        let length = if needle.is_empty() { 0 } else { self.store.read().await?.length(branch).await? };
        let in_page = |start: u32| {
            let needle = needle.clone();
            async move {
                let depths = start..start.saturating_add(FIND_PAGE);
                let messages = self.store.read().await?.messages(branch, depths, Detail::Neutral).await?;
                let count = move |message: Message| Occurrences {
                    depth: message.depth,
                    count: count_on_show(&message, &needle),
                };
                let counts = messages.into_iter().filter(Message::counts).map(count);
                off_thread(move || Ok(counts.filter(|found| found.count > 0).collect::<Vec<_>>())).await
            }
        };
        let pages = futures_util::stream::iter((0..length).step_by(FIND_PAGE as usize)).map(in_page).buffered(2);
        stop.run_until_cancelled(pages.try_concat()).await.unwrap_or(Ok(Vec::new()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finding_counts_what_is_on_show() {
        let text = "The red **fox**, [a site](https://example.com/fox), `a_b<c>` and\n\n```\n2 * fox\n```";
        let count = |role, needle| count_on_show(&Message::new(role, text), needle);
        for (needle, times) in [("red fox", 1), ("fox", 2), ("example", 0), ("**", 0), ("a_b<c> and", 1), ("2 * f", 1)]
        {
            assert_eq!(count(Role::Assistant, needle), times, "{needle}");
        }
        assert_eq!([count(Role::User, "red fox"), count(Role::User, "fox")], [0, 3]);
    }
}
