//! Our end of the protocol: what a server may ask of us, and tell us.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use rmcp::model::{
    ClientConfig, ClientResult, CustomResult, ErrorCode, Implementation, ProgressNotificationParam, ProtocolVersion,
    RequestId, ServerNotification, ServerRequest,
};
use rmcp::service::{InboundStreamOrigin, NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleClient};
use serde_json::{Value, json};
use tokio::sync::{broadcast, mpsc, oneshot, watch};

use crate::lock;
use crate::log::Log;

#[derive(Clone)]
pub(crate) struct Client {
    log: Arc<Log>,
    desks: Arc<Mutex<Vec<Weak<Desk>>>>,
    pub progress: broadcast::Sender<ProgressNotificationParam>,
    /// Counts the notices that the tools have changed.
    pub tool_changes: watch::Sender<u64>,
}

/// Where a request under way takes the questions that an older server sends on the side.
pub(crate) struct Desk {
    pub request: OnceLock<RequestId>,
    questions: Option<mpsc::Sender<Asked>>,
}

/// The parameters of `elicitation/create`, and the way back for its result.
pub(crate) type Asked = (Value, oneshot::Sender<Value>);

impl Client {
    pub fn new(log: Arc<Log>) -> Self {
        Self { log, desks: Arc::default(), progress: broadcast::Sender::new(64), tool_changes: watch::Sender::new(0) }
    }

    pub fn open_desk(&self, attended: bool) -> (Arc<Desk>, mpsc::Receiver<Asked>) {
        let (questions, asked) = mpsc::channel(8);
        let desk = Arc::new(Desk { request: OnceLock::new(), questions: attended.then_some(questions) });
        let mut desks = lock(&self.desks);
        desks.retain(|desk| desk.strong_count() > 0);
        desks.push(Arc::downgrade(&desk));
        (desk, asked)
    }

    pub fn is_idle(&self) -> bool {
        lock(&self.desks).iter().all(|desk| desk.strong_count() == 0)
    }

    pub fn tools_changed(&self) {
        self.tool_changes.send_modify(|count| *count += 1);
    }

    /// Only HTTP tells which request a question belongs to. Otherwise the newest is the likeliest.
    fn desk_for(&self, origin: Option<&InboundStreamOrigin>) -> Option<mpsc::Sender<Asked>> {
        let is_meant = |desk: &Arc<Desk>| match (origin, desk.request.get()) {
            (Some(InboundStreamOrigin::OutboundRequest(origin)), Some(request)) => origin == request,
            _ => true,
        };
        lock(&self.desks)
            .iter()
            .rev()
            .filter_map(Weak::upgrade)
            .filter(is_meant)
            .find_map(|desk| desk.questions.clone())
    }

    async fn elicit(&self, question: Value, context: &RequestContext<RoleClient>) -> Option<Value> {
        let (reply, answer) = oneshot::channel();
        self.desk_for(context.extensions.get())?.try_send((question, reply)).ok()?;
        context.ct.run_until_cancelled(answer).await?.ok()
    }
}

impl rmcp::Service<RoleClient> for Client {
    async fn handle_request(
        &self,
        request: ServerRequest,
        context: RequestContext<RoleClient>,
    ) -> Result<ClientResult, ErrorData> {
        // As JSON, so that a form which rmcp finds irregular is still shown.
        let mut request = json!(request);
        let result = match request["method"].as_str() {
            Some("ping") => json!({}),
            Some("elicitation/create") => {
                self.elicit(request["params"].take(), &context).await.unwrap_or_else(|| json!({ "action": "cancel" }))
            }
            _ => return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "Bobbin does not offer this.", None)),
        };
        Ok(ClientResult::CustomResult(CustomResult(result)))
    }

    async fn handle_notification(
        &self,
        notification: ServerNotification,
        _: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        match notification {
            ServerNotification::ProgressNotification(progress) => drop(self.progress.send(progress.params)),
            ServerNotification::ToolListChangedNotification(_) => self.tools_changed(),
            ServerNotification::LoggingMessageNotification(entry) => {
                let entry = json!(entry.params);
                let text = bobbin_domain::plain;
                self.log.note(&format!("{}: {}", text(&entry["level"]), text(&entry["data"])));
            }
            _ => {}
        }
        Ok(())
    }

    fn get_info(&self) -> ClientConfig {
        let capabilities = serde_json::from_value(json!({ "elicitation": { "form": {}, "url": {} } }));
        ClientConfig::new(capabilities.unwrap_or_default(), Implementation::new("Bobbin", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }
}
