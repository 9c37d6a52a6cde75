//! The tools that one agent has in one run.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bobbin_domain::{AgentSpec, Approval, CallState, Error, ErrorCode, McpServer, Result, ToolCall, ToolSpec};
use bobbin_domain::{SERVER_SEPARATOR, WebSearch, limits};
use bobbin_tools::{Access, Plan, Request, Scene, Tool};
use futures_util::future::join_all;

use super::partners::{Partner, partners_of};
use crate::Engine;

/// A server that takes longer goes on starting, and is there for a later message.
const SERVER_PATIENCE: Duration = Duration::from_secs(20);

/// Shared, so that each schema is compiled once.
static BUILT_IN: LazyLock<Vec<Arc<Tool>>> =
    LazyLock::new(|| bobbin_tools::built_ins().map(Tool::built_in).map(Arc::new).collect());

#[derive(Default)]
pub struct Toolbox {
    tools: Vec<(Arc<Tool>, Approval)>,
    pub search: Option<WebSearch>,
    /// What servers say of how to use their tools.
    pub instructions: String,
    /// Servers that have failed in this run, and are not waited for again.
    missing: HashSet<String>,
    has_overflowed: bool,
    /// The built-in ones that come with its files, its skills and its memory.
    pub implied: Vec<&'static str>,
    /// Whether it, or an agent through which it was reached, was imported and not looked over.
    pub always_asks: bool,
    /// The agents through which it was reached. None gains a permission by that.
    pub callers: Vec<AgentSpec>,
    partners: Vec<Partner>,
}

fn approval_for(spec: &AgentSpec, server: &McpServer, tool: &str) -> Option<Approval> {
    let grant = spec.grant(&server.tool_key(tool)).or_else(|| spec.grant(&server.key()));
    grant.map(|grant| grant.approval).filter(|_| !server.off.iter().any(|off| off == tool))
}

impl Toolbox {
    /// Brings it up to date, and returns what the user has not yet been told is missing.
    pub async fn gather(&mut self, engine: &Engine, spec: &AgentSpec) -> Result<Vec<Error>> {
        let granted = |tool: Arc<Tool>| spec.grant(&tool.spec.name).map(|grant| (tool, grant.approval));
        self.tools = BUILT_IN.iter().cloned().filter_map(granted).collect();
        let mut problems = Vec::new();
        if self.tools.len() < spec.tools.len() || spec.grant("web_search").is_some() {
            let mut reader = engine.store.read().await?;
            let (own, servers) = (reader.own_tools().await?, reader.servers().await?);
            self.search = reader.web_search().await?;
            drop(reader);
            self.tools.extend(own.into_iter().map(Tool::own).map(Arc::new).filter_map(granted));
            problems = self.add_servers(engine, spec, servers.into_iter().map(|server| server.config)).await;
        }
        self.tools.retain(|(_, approval)| *approval != Approval::Off);
        let is_implied = |tool: &&Arc<Tool>| {
            self.implied.contains(&tool.spec.name.as_str()) && spec.grant(&tool.spec.name).is_none()
        };
        self.tools.splice(..0, BUILT_IN.iter().filter(is_implied).map(|tool| (tool.clone(), Approval::Allow)));
        self.partners.clear();
        if !spec.handoffs.is_empty() || !spec.consults.is_empty() {
            self.partners = partners_of(spec, &engine.agents().await?);
        }
        let most = limits::TOOLS_PER_AGENT - self.partners.len();
        if self.tools.len() > most && !std::mem::replace(&mut self.has_overflowed, true) {
            let count = self.tools.len();
            problems.push(Error::invalid(format!(
                "This agent has {count} tools, and gets the first {most}. Switch some off."
            )));
        }
        self.tools.truncate(most);
        Ok(problems)
    }

    async fn add_servers(
        &mut self,
        engine: &Engine,
        spec: &AgentSpec,
        all: impl Iterator<Item = McpServer>,
    ) -> Vec<Error> {
        let wanted: Vec<_> = all.filter(|server| spec.uses(server) && !self.missing.contains(&server.name)).collect();
        let listing = async |server: &McpServer| {
            let (engine, name) = (engine.clone(), server.name.clone());
            let listing = tokio::spawn(async move { engine.served_tools(&name).await });
            let late = || Error::new(ErrorCode::ToolServer, "It is still starting.");
            tokio::time::timeout(SERVER_PATIENCE, listing)
                .await
                .ok()
                .and_then(Result::ok)
                .unwrap_or_else(|| Err(late()))
        };
        self.instructions.clear();
        let mut problems = Vec::new();
        for (server, listed) in wanted.iter().zip(join_all(wanted.iter().map(listing)).await) {
            match listed {
                Ok((tools, instructions)) => {
                    let granted =
                        |(name, tool): (String, Tool)| Some((Arc::new(tool), approval_for(spec, server, &name)?));
                    self.tools.extend(tools.into_iter().filter_map(granted));
                    let note = |text| format!("\n\nThe server {} says of its tools:\n{text}", server.name);
                    self.instructions.extend(instructions.map(note));
                }
                Err(error) => {
                    self.missing.insert(server.name.clone());
                    let advice = format!("The agent goes on without the tools of {}. {}", server.name, error.advice);
                    problems.push(Error::new(error.code, advice).with_detail(error.detail.unwrap_or_default()));
                }
            }
        }
        problems
    }

    /// The first schema to be compiled pays for the validator's own set-up, which can happen while the model writes.
    pub fn warm_up(&self) {
        if let Some((tool, _)) = self.tools.first().cloned() {
            tokio::task::spawn_blocking(move || _ = tool.warm_up());
        }
    }

    pub fn uses_folder(&self) -> bool {
        self.tools.iter().any(|(tool, _)| tool.access() != Access::None)
    }

    pub fn specs(&self) -> Vec<ToolSpec> {
        self.tools
            .iter()
            .map(|(tool, _)| &tool.spec)
            .chain(self.partners.iter().map(|partner| &partner.tool))
            .cloned()
            .collect()
    }

    pub fn partner(&self, call: &ToolCall) -> Option<Partner> {
        self.partners.iter().find(|partner| partner.tool.name == call.name).cloned()
    }

    /// A tool asks unless every caller may use it too. The clock, and the agent's own files, skills and notes, are free.
    fn is_beyond_a_caller(&self, tool: &Tool) -> bool {
        let name = &tool.spec.name;
        let keys = name
            .split_once(SERVER_SEPARATOR)
            .map_or(vec![name.clone()], |(server, tool)| vec![format!("mcp:{server}/{tool}"), format!("mcp:{server}")]);
        self.callers.iter().any(|caller| match keys.iter().find_map(|key| caller.grant(key)) {
            Some(grant) => grant.approval != Approval::Allow,
            None => name != bobbin_tools::CURRENT_TIME.name && !self.implied.contains(&name.as_str()),
        })
    }

    fn find(&self, call: &ToolCall) -> Option<&(Arc<Tool>, Approval)> {
        self.tools.iter().find(|(tool, _)| tool.spec.name == call.name)
    }

    pub fn access(&self, call: &ToolCall) -> Access {
        self.find(call).map_or(Access::None, |(tool, _)| tool.access())
    }

    pub async fn plan(&self, call: &ToolCall, scene: &Arc<Scene>) -> Result<Plan, String> {
        let Some((tool, approval)) = self.find(call) else {
            let names: Vec<_> = self.specs().into_iter().map(|spec| spec.name).collect();
            let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(format!("There is no tool named {}. Your tools: {names}.", call.name));
        };
        let arguments =
            call.parsed_arguments().map_err(|error| format!("The arguments are not valid JSON: {error}"))?;
        let approved = if let CallState::Approved(proposal) = &call.state { Some((**proposal).clone()) } else { None };
        let approval = if self.always_asks || self.is_beyond_a_caller(tool) { Approval::Ask } else { *approval };
        tool.plan(Request { arguments, scene: scene.clone(), approval, approved }).await
    }
}
