//! One call of a tool: what it is given, what it plans, and what comes of it.

use std::sync::Arc;

use bobbin_domain::{
    Approval, Diff, FileChange, Grant, Offer, Preview, Proposal, ProposalId, Question, Response, Source,
};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use crate::Scene;

pub(crate) const UNDOABLE: &str = "can be undone";
pub(crate) const PARTLY_UNDOABLE: &str = "can partly be undone";
pub(crate) const LASTING: &str = "cannot be undone";

pub struct Request {
    pub arguments: Value,
    pub scene: Arc<Scene>,
    /// The agent's setting for the tool.
    pub approval: Approval,
    /// What the user has agreed to for this call.
    pub approved: Option<Proposal>,
}

impl Request {
    /// Empty if it was left out.
    pub(crate) fn text(&self, name: &str) -> String {
        self.arguments[name].as_str().unwrap_or_default().into()
    }

    pub(crate) fn flag(&self, name: &str) -> bool {
        self.arguments[name] == true
    }

    pub(crate) fn count(&self, name: &str) -> Option<usize> {
        self.arguments[name].as_f64().map(|count| count as usize)
    }

    pub(crate) fn may(&self, grant: &Grant) -> bool {
        self.approval == Approval::Allow || self.scene.grants.contains(grant)
    }

    pub(crate) fn was_approved(&self, seal: &str) -> bool {
        self.approved.as_ref().is_some_and(|approved| approved.seal == seal)
    }

    /// For a tool that has nothing better to show than its arguments. `None` if it need not ask.
    pub(crate) fn leave_to(&self, action: &str, name: &str, definition: &str) -> Option<Proposal> {
        let grant = Grant::Tool { name: name.into(), definition: definition.into() };
        (!self.may(&grant) && !self.was_approved(definition)).then(|| Proposal {
            id: ProposalId::generate(),
            action: action.into(),
            subject: String::new(),
            preview: Preview::Text { text: format!("{name} {:#}", self.arguments) },
            undo: None,
            cautions: Vec::new(),
            offers: vec![Offer::of("", [grant])],
            seal: definition.into(),
        })
    }
}

/// An error goes to the model as the call's result.
pub type Work = Box<dyn FnOnce(Line) -> BoxFuture<'static, Result<Done, String>> + Send>;

pub enum Plan {
    Ask(Box<Proposal>),
    Run(Work),
}

impl Plan {
    pub(crate) fn run<D: Into<Done>, F>(work: impl FnOnce(Line) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<D, String>> + Send + 'static,
    {
        Self::Run(Box::new(|line| work(line).map(|done| done.map(Into::into)).boxed()))
    }

    pub(crate) fn ask(proposal: Proposal) -> Self {
        Self::Ask(Box::new(proposal.unmasked()))
    }

    pub(crate) fn unless_asking(self, proposal: Option<Proposal>) -> Self {
        proposal.map_or(self, Self::ask)
    }
}

pub enum Done {
    Output(Box<Output>),
    /// It got as far as it had leave to, without any effect, and needs more.
    Ask(Box<Proposal>),
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    pub is_error: bool,
    pub note: Option<String>,
    /// For the model: media types and bytes.
    pub images: Vec<(String, Vec<u8>)>,
    pub sources: Vec<Source>,
    pub changes: Vec<FileChange>,
    pub diff: Option<Diff>,
    /// For the user: the images among the changed files.
    pub pictures: Vec<(String, Vec<u8>)>,
}

impl Output {
    pub(crate) fn noted(text: impl Into<String>, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..Self::from(text.into()) }
    }

    pub(crate) fn picture(media_type: &str, bytes: Vec<u8>, size: String) -> Self {
        Self { images: vec![(media_type.into(), bytes)], ..Self::noted(format!("An image of {size} pixels."), size) }
    }

    pub fn failure(text: String) -> Self {
        Self { is_error: true, ..text.into() }
    }
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<Output> for Done {
    fn from(output: Output) -> Self {
        Self::Output(Box::new(output))
    }
}

/// What a tool has to tell before it is done.
pub enum Signal {
    Wrote(String),
    Asks(Question, oneshot::Sender<Response>),
}

/// A working tool's way to the user.
#[derive(Clone)]
pub struct Line {
    pub signal: Arc<dyn Fn(Signal) + Send + Sync>,
    /// A tool that changes files gets a moment to wind up after this. Any other is dropped.
    pub stop: CancellationToken,
}

impl Line {
    pub(crate) fn write(&self, text: &str) {
        (self.signal)(Signal::Wrote(text.into()));
    }
}
