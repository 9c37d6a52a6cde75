//! Requests on an open session. They are JSON here, so that one flawed item does not cost the whole answer.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CancelledNotificationParam, ClientRequest, CustomRequest, ProgressNotificationParam, RequestId, ServerPeerInfo,
};
use rmcp::service::PeerRequestOptions;
use rmcp::{Peer, RoleClient};
use serde_json::{Map, Value, json};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use crate::client::Client;
use crate::context::Context;
use crate::limits::{MOST_PAGES, MOST_ROUNDS};
use crate::remote::Remote;
use crate::tools::Listing;
use crate::trouble::Trouble;
use crate::{Caller, elicitation};

/// Revision 2025-11-25's way to send the user to a page before it serves a request.
const VISIT_REQUIRED: i32 = -32042;
const PAUSE_BETWEEN_POLLS: Duration = Duration::from_millis(250);

pub(crate) struct Connection {
    pub context: Arc<Context>,
    pub peer: Peer<RoleClient>,
    pub client: Client,
    pub server: Arc<ServerPeerInfo>,
    pub remote: Option<Remote>,
    pub listing: tokio::sync::Mutex<Option<Listing>>,
}

#[derive(Default)]
pub(crate) struct List {
    pub items: Vec<Value>,
    pub fresh_for: Option<Duration>,
}

impl Connection {
    /// Sends a request, and again with the user's answers for as long as the server wants more.
    pub async fn request(&self, method: &str, first: Value, caller: Option<&dyn Caller>) -> Result<Value, Trouble> {
        let mut params = first.clone();
        for _ in 0..MOST_ROUNDS {
            let result = match self.exchange(method, params.clone(), caller).await {
                Err(Trouble::Refused(error)) if error.code.0 == VISIT_REQUIRED && visit(&error.data, caller).await => {
                    continue;
                }
                other => other?,
            };
            if result["resultType"] != "input_required" {
                return Ok(result);
            }
            params = first.clone();
            if let Some(state) = result.get("requestState") {
                params["requestState"] = state.clone();
            }
            match result["inputRequests"].as_object().filter(|requests| !requests.is_empty()) {
                Some(requests) => params["inputResponses"] = answer_all(requests, caller).await?.into(),
                None if result["requestState"].is_string() => sleep(PAUSE_BETWEEN_POLLS).await,
                None => return Err(Trouble::Unusable("it wants input, but does not say what".into())),
            }
        }
        Err(Trouble::Unusable(format!("it still wants more input after {MOST_ROUNDS} rounds")))
    }

    /// The pages of `tools`, `resources` or `prompts`, as far as the limits allow.
    pub async fn list(&self, kind: &str, most: usize) -> Result<List, Trouble> {
        let pages = async {
            let (mut list, mut params) = (List::default(), json!({}));
            for _ in 0..MOST_PAGES {
                let mut page = self.request(&format!("{kind}/list"), params.clone(), None).await?;
                let Some(Value::Array(items)) = page.get_mut(kind).map(Value::take) else {
                    return Err(Trouble::Unusable(format!("its list of {kind} is missing")));
                };
                list.items.extend(items);
                let fresh_for = page["ttlMs"].as_u64().map(Duration::from_millis);
                list.fresh_for = list.fresh_for.into_iter().chain(fresh_for).min();
                match page["nextCursor"].as_str() {
                    _ if list.items.len() > most => break,
                    Some(cursor) if params["cursor"] != cursor => params = json!({ "cursor": cursor }),
                    _ => return Ok(list),
                }
            }
            list.items.truncate(most);
            self.context.log.note(&format!("The list of {kind} is too long. Bobbin keeps {}.", list.items.len()));
            Ok(list)
        };
        timeout(self.context.limits.list, pages).await.unwrap_or(Err(Trouble::Silent))
    }

    async fn exchange(&self, method: &str, params: Value, caller: Option<&dyn Caller>) -> Result<Value, Trouble> {
        // Both before the request leaves, or a quick server could be missed.
        let mut progress = self.client.progress.subscribe();
        let (desk, mut questions) = self.client.open_desk(caller.is_some());
        let request = ClientRequest::CustomRequest(CustomRequest::new(method, Some(params)));
        let mut sent = self.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await?;
        desk.request.get_or_init(|| sent.id.clone());
        let mut unanswered = Unanswered { peer: &self.peer, id: Some(sent.id.clone()) };
        let (mut heard, mut furthest, mut reported) = (Instant::now(), f64::MIN, 0);
        let response = loop {
            tokio::select! {
                response = &mut sent.rx => break response,
                Ok(report) = progress.recv() => {
                    if report.progress_token != sent.progress_token {
                        continue;
                    }
                    heard = Instant::now();
                    // rmcp hands each report to a task of its own, so they may overtake each other.
                    if let Some(caller) = caller && report.progress >= furthest && reported < crate::limits::MOST_PROGRESS_BYTES {
                        furthest = report.progress;
                        let line = self.context.log.fit_to_show(&describe(&report));
                        reported += line.len() + 1;
                        caller.progress(line);
                    }
                }
                Some((question, mut reply)) = questions.recv() => {
                    tokio::select! {
                        answer = elicitation::answer(&question, caller) => drop(reply.send(answer)),
                        () = reply.closed() => {}
                        response = &mut sent.rx => break response,
                    }
                    heard = Instant::now();
                }
                () = sleep_until(heard + self.context.limits.silence) => return Err(Trouble::Silent),
            }
        };
        unanswered.id = None;
        Ok(json!(response.map_err(|_| Trouble::Closed)??))
    }
}

/// Tells the server when we stop waiting.
struct Unanswered<'a> {
    peer: &'a Peer<RoleClient>,
    id: Option<RequestId>,
}

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        if let (Some(id), Ok(runtime)) = (self.id.take(), tokio::runtime::Handle::try_current()) {
            let peer = self.peer.clone();
            runtime.spawn(async move { peer.notify_cancelled(CancelledNotificationParam::new(Some(id), None)).await });
        }
    }
}

async fn answer_all(requests: &Map<String, Value>, caller: Option<&dyn Caller>) -> Result<Map<String, Value>, Trouble> {
    if let Some(other) = requests.values().find(|request| request["method"] != "elicitation/create") {
        return Err(Trouble::Unusable(format!("it needs {}, which Bobbin does not offer", other["method"])));
    }
    let mut answers = Map::new();
    for (key, request) in requests {
        answers.insert(key.clone(), elicitation::answer(&request["params"], caller).await);
    }
    Ok(answers)
}

/// Whether the user went to every page that the error names.
async fn visit(data: &Option<Value>, caller: Option<&dyn Caller>) -> bool {
    let Some(pages) = data.as_ref().and_then(|data| data["elicitations"].as_array()) else { return false };
    for page in pages {
        if elicitation::answer(page, caller).await["action"] != "accept" {
            return false;
        }
    }
    !pages.is_empty()
}

fn describe(report: &ProgressNotificationParam) -> String {
    let share = report.total.filter(|total| *total > 0.0).map(|total| (report.progress / total * 100.0).min(100.0));
    match (&report.message, share) {
        (Some(message), Some(share)) => format!("{message} ({share:.0}%)"),
        (Some(message), None) => message.clone(),
        (None, Some(share)) => format!("{share:.0}%"),
        (None, None) => format!("{} done", report.progress),
    }
}
