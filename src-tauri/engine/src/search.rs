//! Searching all threads.

use bobbin_domain::{MessageId, Query, Result, Stretch, ThreadId, Timestamp};
use bobbin_store::{Detail, Hit, SearchCursor, SearchFilter};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Engine;

const SNIPPET_BYTES: usize = 180;
const TITLE_BYTES: usize = 1024;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Search {
    pub text: String,
    /// An agent's name.
    pub agent: Option<String>,
    /// The first and the last day, such as `2027-01-31`.
    pub since: Option<String>,
    pub until: Option<String>,
    pub after: Option<SearchCursor>,
    pub most_titles: u32,
    pub most_messages: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Found {
    pub titles: Vec<TitleHit>,
    pub messages: Vec<MessageHit>,
    /// Where the next page begins, if there may be one.
    pub next: Option<SearchCursor>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TitleHit {
    pub thread_id: ThreadId,
    /// Its first.
    pub message_id: Option<MessageId>,
    pub title: Vec<Stretch>,
    pub at: Timestamp,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MessageHit {
    pub thread_id: ThreadId,
    pub message_id: MessageId,
    pub title: String,
    /// `None` for the user.
    pub agent: Option<String>,
    pub at: Timestamp,
    pub snippet: Vec<Stretch>,
}

impl Engine {
    pub async fn search(&self, search: &Search) -> Result<Found> {
        let day = |day: &Option<String>, later| day.as_deref().map(|day| Timestamp::of_day(day, later)).transpose();
        let filter =
            SearchFilter { agent: search.agent.clone(), since: day(&search.since, 0)?, before: day(&search.until, 1)? };
        let _a_full_disk_still_has_the_rest = self.store.index_all().await;
        let (query, mut reader) = (Query::parse(&search.text), self.store.read().await?);
        let mut titles = Vec::new();
        if search.after.is_none() {
            for thread in reader.search_titles(&query, &filter, search.most_titles).await? {
                let message_id =
                    reader.messages(thread.branch, 0..1, Detail::Neutral).await?.pop().map(|first| first.id);
                let title = query.snippet(&thread.title, TITLE_BYTES);
                titles.push(TitleHit { thread_id: thread.id, message_id, title, at: thread.updated_at });
            }
        }
        let hits = reader.search(&query, &filter, search.after, search.most_messages).await?;
        drop(reader);
        let next = hits.last().map(|last| last.cursor).filter(|_| hits.len() == search.most_messages);
        let shown = |Hit { thread, title, message, .. }| MessageHit {
            snippet: query.snippet(&message.searchable(), SNIPPET_BYTES),
            thread_id: thread,
            message_id: message.id,
            title,
            agent: message.author.map(|author| author.agent),
            at: message.created_at,
        };
        Ok(Found { titles, messages: hits.into_iter().map(shown).collect(), next })
    }

    /// Keeps the index from falling far behind in a home that no window opens.
    pub async fn index_some(&self) -> Result<()> {
        self.store.index_some().await
    }
}
