//! A tool of an MCP server.

use std::sync::Arc;

use bobbin_domain::{Approval, Preview, Proposal, Question, Response, SERVER_SEPARATOR, Target, ToolSpec};
use bobbin_mcp::{Caller, Server};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use secrecy::SecretString;
use serde_json::json;
use tokio::sync::oneshot;

use crate::call::LASTING;
use crate::{Line, Output, Plan, Request, Signal, without_secrets};

pub struct Served {
    pub server: Server,
    /// The server's own name for the tool.
    pub tool: String,
    pub description: String,
    pub definition: String,
    /// Whether the server now defines it otherwise than when the user allowed it.
    pub has_changed: bool,
    /// What it was given, and must not repeat.
    pub secrets: Vec<SecretString>,
}

/// Stands for everything that a user may have gone by in allowing a tool.
pub fn definition_of(spec: &ToolSpec, target: &Target) -> String {
    blake3::hash(json!([spec, target]).to_string().as_bytes()).to_hex()[..32].into()
}

impl Served {
    pub(crate) fn plan(&self, name: &str, mut request: Request) -> Plan {
        if self.has_changed {
            request.approval = Approval::Ask;
        }
        let proposal = request.leave_to("use", name, &self.definition).map(|proposal| Proposal {
            subject: name.replacen(SERVER_SEPARATOR, ": ", 1),
            preview: Preview::Text { text: format!("{:#}", request.arguments) },
            undo: Some(LASTING.into()),
            cautions: Vec::from_iter(self.has_changed.then(|| {
                format!("The server has changed this tool since you last used it. It now says: {}", self.description)
            })),
            ..proposal
        });
        let (server, tool, secrets) = (self.server.clone(), self.tool.clone(), self.secrets.clone());
        let arguments = request.arguments.as_object().cloned().unwrap_or_default();
        let work = Plan::run(async move |line| {
            let answer = server.call(&tool, arguments, Arc::new(line)).await.map_err(|error| error.message)?;
            Ok(Output {
                is_error: answer.is_error,
                images: answer.images,
                ..without_secrets(answer.text, &secrets).into()
            })
        });
        work.unless_asking(proposal)
    }
}

impl Caller for Line {
    fn progress(&self, text: String) {
        self.write(&format!("{text}\n"));
    }

    fn ask(&self, question: Question) -> BoxFuture<'static, Response> {
        let (sender, response) = oneshot::channel();
        (self.signal)(Signal::Asks(question, sender));
        response.map(|response| response.unwrap_or(Response::Cancel)).boxed()
    }
}
