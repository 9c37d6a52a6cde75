use bobbin_domain::{Result, Stretch};
use bobbin_engine::{Engine, Search};
use serde_json::json;

use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  bobbin thread search '\"harbour dues\" 1871' --since 2026-01-01")]
pub struct Arguments {
    /// All have to be there. A word may be only begun; words in double quotes are a phrase
    #[arg(required = true, allow_hyphen_values = true, num_args = 1)]
    words: String,
    /// More words
    #[arg(hide = true)]
    more: Vec<String>,
    /// Only this agent's answers, and your messages to it
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The first day, such as 2027-01-31
    #[arg(long, value_name = "DAY")]
    since: Option<String>,
    /// The last day
    #[arg(long, value_name = "DAY")]
    until: Option<String>,
    /// At most this many
    #[arg(long, value_name = "N", default_value_t = 200)]
    limit: u32,
    #[arg(long)]
    json: bool,
}

pub async fn perform(engine: &Engine, arguments: Arguments) -> Result<()> {
    let Arguments { words, more, agent, since, until, limit, json } = arguments;
    // The name of an agent that is gone, or of another program, still stands in its answers.
    let agent = match agent {
        Some(name) => Some(engine.agent_named(&name).await.map_or(name, |agent| agent.spec.name)),
        None => None,
    };
    let text = format!("{words} {}", more.join(" "));
    let search = Search { text, agent, since, until, after: None, most_titles: limit, most_messages: limit as usize };
    let found = engine.search(&search).await?;
    let only_by_title =
        found.titles.iter().filter(|title| found.messages.iter().all(|hit| hit.thread_id != title.thread_id));
    let titles = only_by_title.map(|hit| {
        let title = Stretch::joined(&hit.title);
        (&hit.thread_id, hit.message_id.as_ref(), hit.at, title.clone(), title)
    });
    let messages = found
        .messages
        .iter()
        .map(|hit| (&hit.thread_id, Some(&hit.message_id), hit.at, hit.title.clone(), Stretch::joined(&hit.snippet)));
    let hits: Vec<_> = titles.chain(messages).take(limit as usize).collect();
    if found.next.is_some() || hits.len() == limit as usize {
        output::note(format_args!("These are the newest {limit}. Raise --limit for more."));
    }
    if json {
        let shown = |(thread, message, at, title, snippet)| json!({ "thread_id": thread, "message_id": message, "snippet": snippet, "title": title, "created_at": at });
        return output::json(&hits.into_iter().map(shown).collect::<Vec<_>>());
    }
    if hits.is_empty() {
        output::note("Nothing was found.");
    }
    hits.into_iter().try_for_each(|(thread, message, at, title, snippet)| {
        let message = message.map(ToString::to_string).unwrap_or_default();
        output::line(format_args!("{title}, {}\n  {snippet}\n  {thread} {message}\n", at.local("%Y-%m-%d")))
    })
}
