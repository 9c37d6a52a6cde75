//! A server's tools, and keeping the list of them fresh.

use std::time::Duration;

use rmcp::model::SubscriptionFilter;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::connection::Connection;
use crate::limits::MOST_TOOLS;
use crate::trouble::Trouble;

/// For a server that does not say.
const FRESH_FOR: Duration = Duration::from_secs(300);
const PAUSE_BETWEEN_REFRESHES: Duration = Duration::from_millis(250);
const LONGEST_PAUSE_IN_LISTENING: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema of an object.
    pub parameters: Value,
}

pub(crate) struct Listing {
    tools: Vec<Tool>,
    made: Instant,
    fresh_for: Duration,
    /// How many notices of change had come before it was asked for.
    changes: u64,
}

impl Tool {
    fn read(listed: &Value) -> Result<Self, &'static str> {
        let text = |value: &Value| value.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
        let name = text(&listed["name"]).ok_or("it has no name")?;
        let mut parameters = listed.get("inputSchema").filter(|schema| !schema.is_null()).cloned().unwrap_or(json!({}));
        let kind = parameters.as_object_mut().map(|schema| schema.entry("type").or_insert("object".into()));
        if kind.is_none_or(|kind| *kind != "object") {
            return Err("its parameters are not an object");
        }
        Ok(Self { name, description: text(&listed["description"]).unwrap_or_default(), parameters })
    }
}

impl Connection {
    pub async fn tools(&self) -> Result<Vec<Tool>, Trouble> {
        let asked = Instant::now();
        let mut listing = self.listing.lock().await;
        let changes = *self.client.tool_changes.borrow();
        // A list that arrived while we waited for the lock is as fresh as any.
        if let Some(kept) = &*listing
            && kept.changes == changes
            && asked.saturating_duration_since(kept.made) <= kept.fresh_for
        {
            return Ok(kept.tools.clone());
        }
        let list = match self.server.capabilities.tools {
            Some(_) => self.list("tools", MOST_TOOLS).await?,
            None => Default::default(),
        };
        let mut tools = Vec::<Tool>::new();
        for listed in &list.items {
            let skip = |why| self.context.log.note(&format!("The tool {} is left out: {why}.", listed["name"]));
            match Tool::read(listed) {
                Ok(tool) if tools.iter().any(|earlier| earlier.name == tool.name) => skip("another has its name"),
                Ok(tool) => tools.push(tool),
                Err(why) => skip(why),
            }
        }
        let fresh_for = list.fresh_for.unwrap_or(FRESH_FOR);
        *listing = Some(Listing { tools: tools.clone(), made: Instant::now(), fresh_for, changes });
        self.context.announce(&tools);
        Ok(tools)
    }

    /// Over HTTP, some arguments are repeated as headers, and rmcp learns which from the list.
    pub async fn prepare_to_call(&self) -> Result<(), Trouble> {
        let repeats_arguments = self.remote.is_some() && !self.server.protocol_version.has_initialize();
        if repeats_arguments && self.listing.lock().await.is_none() {
            self.tools().await?;
        }
        Ok(())
    }

    /// Never ends.
    pub async fn follow_tools(&self) {
        let mut changes = self.client.tool_changes.subscribe();
        let refresh = async {
            while changes.changed().await.is_ok() {
                let is_wanted = self.listing.lock().await.is_some();
                if is_wanted && self.tools().await.is_err() {
                    self.context.log.note("The tools have changed, but the new list did not come.");
                }
                sleep(PAUSE_BETWEEN_REFRESHES).await;
            }
        };
        tokio::join!(refresh, self.listen());
    }

    /// Older servers send their notices unasked.
    async fn listen(&self) {
        let announces = self.server.capabilities.tools.as_ref().is_some_and(|tools| tools.list_changed == Some(true));
        if !announces || self.server.protocol_version.has_initialize() {
            return;
        }
        let mut filter = SubscriptionFilter::default();
        filter.tools_list_changed = Some(true);
        let mut pause = Duration::from_secs(1);
        loop {
            if let Ok(mut notices) = self.peer.listen(filter.clone()).await {
                // Something may have changed while nobody listened.
                self.client.tools_changed();
                while let Ok(Some(_)) = notices.next().await {
                    self.client.tools_changed();
                }
            }
            sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE_IN_LISTENING);
        }
    }
}
