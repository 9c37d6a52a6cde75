//! Searching what Bobbin itself keeps: the files that were given, and the history.

use std::collections::HashMap;

use bobbin_domain::{
    AgentId, Approval, BranchKey, Grant, Holder, Offer, Preview, Proposal, ProposalId, Query, Result, Sieve, Source,
    Stage, Stretch, ThreadId, counted,
};
use bobbin_store::{Detail, Hit, Store};
use serde_json::json;

use super::{BuiltIn, Group, property};
use crate::{Access, Output, Plan, Request};

const MOST_PASSAGES: u32 = 6;
const MOST_MESSAGES: u32 = 8;
const EXCERPT_BYTES: usize = 1500;

pub static FILE_SEARCH: BuiltIn = BuiltIn {
    name: "file_search",
    group: Group::Reading,
    title: "Search the given files for",
    done: "Searched the given files for",
    subject: "query",
    default_approval: Approval::Allow,
    access: Access::None,
    description: "Searches the files that the user attached or gave you, and returns the best passages. Say which \
                  file and page you used.",
    required: &["query"],
    properties: || json!({ "query": property("string", "Words that the passage would contain, in its language.") }),
    plan: |request| Box::pin(plan_files(request)),
};

pub static SEARCH_HISTORY: BuiltIn = BuiltIn {
    name: "search_history",
    group: Group::History,
    title: "Search the history for",
    done: "Searched the history for",
    description: "Searches the earlier part of this conversation that you are no longer sent.",
    properties: || {
        json!({
            "query": property("string", "Words that the message would contain."),
            "other_threads": property("boolean", "Ask the user to search their other conversations too."),
        })
    },
    plan: |request| Box::pin(plan_history(request)),
    ..FILE_SEARCH
};

/// What one run may search, and keep.
#[derive(Clone)]
pub struct Recall {
    pub store: Store,
    pub holders: Vec<Holder>,
    pub branch: BranchKey,
    pub thread: ThreadId,
    pub agent: AgentId,
    /// The names of the agent's.
    pub skills: Vec<String>,
}

pub(super) fn recall_of(request: &Request) -> Result<Recall, String> {
    request.scene.recall.clone().ok_or_else(|| "This tool works only in a thread.".into())
}

async fn plan_files(request: Request) -> Result<Plan, String> {
    let (recall, query) = (recall_of(&request)?, request.text("query"));
    let work = Plan::run(async move |_| recall.passages(&query, MOST_PASSAGES).await.map_err(|error| error.message));
    Ok(work.unless_asking(request.leave_to("search the given files", FILE_SEARCH.name, "")))
}

async fn plan_history(request: Request) -> Result<Plan, String> {
    const EVERYWHERE: &str = "everywhere";
    let (recall, query) = (recall_of(&request)?, request.text("query"));
    // Allowing the tool does not open the other threads.
    let everywhere = request.scene.grants.contains(&Grant::History) || request.was_approved(EVERYWHERE);
    let proposal = match request.flag("other_threads") && !everywhere {
        false => request.leave_to("search the history", SEARCH_HISTORY.name, "").filter(|_| !everywhere),
        true => Some(Proposal {
            id: ProposalId::generate(),
            action: "search your other threads".into(),
            subject: String::new(),
            preview: Preview::Text { text: query.clone() },
            undo: None,
            cautions: vec!["What it finds there is sent to this thread's model.".into()],
            offers: vec![Offer::of("", [Grant::History])],
            seal: EVERYWHERE.into(),
        }),
    };
    let work = Plan::run(async move |_| recall.messages(&query, everywhere).await.map_err(|error| error.message));
    Ok(work.unless_asking(proposal))
}

fn found(entries: Vec<String>, what: &str) -> Output {
    let note = counted(entries.len(), what);
    Output::noted(
        if entries.is_empty() { "Nothing was found. Try other words.".into() } else { entries.join("\n\n") },
        note,
    )
}

impl Recall {
    pub async fn passages(&self, question: &str, most: u32) -> Result<Output> {
        let best = self.store.read().await?.best_passages(&self.holders, &Query::loosely(question), most).await?;
        let (mut entries, mut sources) = (Vec::new(), Vec::new());
        for (name, passage) in best {
            let title = format!("{name}, {}", passage.label);
            entries.push(format!("[{title}]\n{}", passage.text.trim()));
            sources.push(Source { url: passage.address(), title });
        }
        Ok(Output { sources, ..found(entries, "passage") })
    }

    async fn messages(&self, question: &str, everywhere: bool) -> Result<Output> {
        self.store.index_all().await?;
        let (query, mut reader) = (Query::loosely(question), self.store.read().await?);
        let cut = reader.context_view(self.branch).await?.map_or(0, |view| view.start);
        if cut == 0 && !everywhere {
            return Ok(Output::noted("You have been sent all of this conversation.", "nothing is left out"));
        }
        let (mut entries, mut has_plain_title) = (Vec::new(), HashMap::<ThreadId, bool>::new());
        for Hit { thread, title, mut message, .. } in
            reader.recall(&query, self.branch, cut, everywhere, MOST_MESSAGES).await?
        {
            if message.is_withheld() {
                continue;
            }
            let rules: Vec<_> = message.marks().map(|mark| mark.rule.clone()).collect();
            Sieve::new(&rules)?.sift_message(Stage::Input, &mut message);
            let is_plain = match has_plain_title.get(&thread) {
                Some(known) => *known,
                None => {
                    // A title begins as the first message's words.
                    let branch = reader.thread(&thread).await?.branch;
                    let opening = reader.messages(branch, 0..1, Detail::Neutral).await?;
                    opening.iter().all(|first| first.marks().next().is_none())
                }
            };
            has_plain_title.insert(thread, is_plain);
            let place = if is_plain { format!(", in \"{title}\"") } else { String::new() };
            let speaker = message.author.as_ref().map_or("User", |author| &author.agent);
            let excerpt = Stretch::joined(&query.snippet(&message.searchable(), EXCERPT_BYTES));
            entries.push(format!("[{speaker}, {}{place}]\n{excerpt}", message.created_at.local("%Y-%m-%d")));
        }
        Ok(found(entries, "message"))
    }
}
