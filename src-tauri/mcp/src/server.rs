use std::sync::Arc;

use bobbin_access::Http;
use bobbin_domain::{ErrorCode, Result};
use serde_json::{Map, Value, json};
use url::Url;

use crate::connection::Connection;
use crate::context::Context;
use crate::life::Life;
use crate::limits::MOST_OFFERS;
use crate::remote::Remote;
use crate::trouble::Trouble;
use crate::{Caller, Host, Limits, Link, OAuthClient, Output, Prompt, Resource, Status, Tool, oauth};

/// One MCP server. It starts on first use, and again on the next use after it has ended.
/// Clones share it, and dropping the last one stops it.
#[derive(Clone)]
pub struct Server {
    context: Arc<Context>,
    life: Arc<Life>,
}

impl Server {
    pub fn new(name: impl Into<String>, host: Arc<dyn Host>, http: Arc<Http>) -> Self {
        Self::with_limits(name, host, http, Limits::default())
    }

    pub fn with_limits(name: impl Into<String>, host: Arc<dyn Host>, http: Arc<Http>, limits: Limits) -> Self {
        let context = Arc::new(Context::new(name.into(), host, http, limits));
        Self { life: Arc::new(Life::new(context.clone())), context }
    }

    pub fn status(&self) -> Status {
        self.life.status()
    }

    /// Its latest lines, oldest first: what the program printed, what the server logged, and what Bobbin did.
    pub fn log(&self) -> Vec<String> {
        self.context.log.lines()
    }

    /// What the server would have a model know. There are none until it is connected.
    pub fn instructions(&self) -> Option<String> {
        self.life.current()?.server.instructions.clone().filter(|text| !text.trim().is_empty())
    }

    /// Also forgets a failure, so that the next use tries again at once.
    pub async fn stop(&self) {
        self.life.stop().await;
    }

    pub async fn tools(&self) -> Result<Vec<Tool>> {
        let connection = self.life.connect().await?;
        self.settle(&connection, connection.tools().await).await
    }

    /// Dropping the future cancels the call. One that may have reached the server is never repeated.
    pub async fn call(&self, tool: &str, arguments: Map<String, Value>, caller: Arc<dyn Caller>) -> Result<Output> {
        let connection = self.life.connect().await?;
        self.settle(&connection, connection.prepare_to_call().await).await?;
        let result = connection.request("tools/call", json!({ "name": tool, "arguments": arguments }), Some(&*caller));
        let result = self.settle(&connection, result.await).await?;
        self.life.set_lacks_scope(false);
        Ok(Output::of_call(&result))
    }

    pub async fn resources(&self) -> Result<Vec<Resource>> {
        let listed = self.offers("resources", |connection| connection.server.capabilities.resources.is_some()).await?;
        Ok(listed.iter().filter_map(Resource::read).collect())
    }

    pub async fn read_resource(&self, uri: &str) -> Result<Output> {
        Ok(Output::of_resource(&self.request("resources/read", json!({ "uri": uri })).await?))
    }

    pub async fn prompts(&self) -> Result<Vec<Prompt>> {
        let listed = self.offers("prompts", |connection| connection.server.capabilities.prompts.is_some()).await?;
        Ok(listed.iter().filter_map(Prompt::read).collect())
    }

    pub async fn prompt(&self, name: &str, mut arguments: Map<String, Value>) -> Result<Output> {
        // A prompt takes only text.
        arguments.retain(|_, value| !value.is_null());
        arguments.values_mut().filter(|value| !value.is_string()).for_each(|value| *value = value.to_string().into());
        Ok(Output::of_prompt(&self.request("prompts/get", json!({ "name": name, "arguments": arguments })).await?))
    }

    /// Has `open` show the user a page, and waits for them to come back from it. Dropping the future gives up.
    ///
    /// Without a `client`, Bobbin uses the one it was last given for this server, or registers itself.
    pub async fn sign_in(&self, client: Option<OAuthClient>, open: impl FnOnce(Url) + Send) -> Result<()> {
        if self.context.sign_in.challenge().is_none() {
            // The refusal says where to sign in, and for what.
            let _ = self.tools().await;
        }
        let remote = match self.life.current() {
            Some(connection) => connection.remote.clone(),
            None => match self.context.host.connect().await? {
                Link::Http { url, headers } => Some(Remote::new(&self.context, url, headers)?),
                Link::Pipes { .. } => None,
            },
        };
        let remote = remote.ok_or_else(|| self.context.error("is a program, and has nothing to sign in to.", ""))?;
        oauth::sign_in(&self.context, &remote, client, open).await?;
        self.stop().await;
        Ok(())
    }

    pub async fn sign_out(&self) -> Result<()> {
        // First, while there is still a token to end the session with.
        self.stop().await;
        self.context.sign_in.erase().await
    }

    async fn offers(&self, kind: &str, has_any: fn(&Connection) -> bool) -> Result<Vec<Value>> {
        let connection = self.life.connect().await?;
        if !has_any(&connection) {
            return Ok(Vec::new());
        }
        Ok(self.settle(&connection, connection.list(kind, MOST_OFFERS).await).await?.items)
    }

    async fn request(&self, method: &str, params: Value) -> Result<Value> {
        let connection = self.life.connect().await?;
        self.settle(&connection, connection.request(method, params, None).await).await
    }

    /// Puts a failure into words, and lets go of a connection that it shows to be useless.
    async fn settle<T>(&self, connection: &Arc<Connection>, outcome: Result<T, Trouble>) -> Result<T> {
        let trouble = match outcome {
            Ok(value) => return Ok(value),
            Err(trouble) => trouble,
        };
        let remote = connection.remote.as_ref();
        let error = trouble.report(&self.context, remote, false).await;
        self.context.log.note(if remote.is_some() { &error.message } else { &error.advice });
        let is_useless = match trouble {
            Trouble::Unauthorized(_) | Trouble::Unreachable(_) | Trouble::Untrusted(_) => true,
            // Over HTTP, each request has a stream of its own.
            Trouble::Closed => remote.is_none(),
            Trouble::Silent => connection.client.is_idle(),
            // After a restart, many servers answer 400 to the old session where they should answer 404.
            Trouble::Refused(refusal) => {
                remote.is_some() && refusal.code.0 == -32000 && refusal.message.to_lowercase().contains("session")
            }
            Trouble::ScopeLacking(_) | Trouble::Unusable(_) => false,
        };
        if is_useless {
            self.life.give_up(connection, error.clone());
        } else if error.code == ErrorCode::SignInNeeded {
            self.life.set_lacks_scope(true);
        }
        Err(error)
    }
}
