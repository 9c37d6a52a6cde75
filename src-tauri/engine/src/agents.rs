use bobbin_domain::{
    Agent, AgentId, AgentSpec, Colour, Error, ErrorCode, Holder, ModelRef, Result, RevisionId, same_name,
};
use bobbin_store::Reader;

use crate::Engine;
use crate::names::{name_taken, unknown_name};
use crate::providers::provider_with_id;

pub(crate) async fn agent_with_id(reader: &mut Reader, id: &AgentId) -> Result<Agent> {
    reader.agent(id).await?.ok_or_else(|| Error::new(ErrorCode::NotFound, "This agent has been deleted."))
}

impl Engine {
    pub async fn agents(&self) -> Result<Vec<Agent>> {
        self.store.read().await?.agents().await
    }

    pub async fn agent_named(&self, name: &str) -> Result<Agent> {
        let mut agents = self.agents().await?;
        match agents.iter().position(|agent| same_name(&agent.spec.name, name) || agent.id.as_str() == name) {
            Some(index) => Ok(agents.swap_remove(index)),
            None => Err(unknown_name("agent", name, agents.iter().map(|agent| agent.spec.name.as_str()))),
        }
    }

    /// Adds an agent or, given an id, changes that one. Threads keep showing it as it was when it answered.
    pub async fn save_agent(&self, id: Option<AgentId>, spec: AgentSpec) -> Result<Agent> {
        let spec = spec.checked()?;
        if let Some(Err(problem)) = spec.generation.output_schema.as_ref().map(bobbin_tools::check_schema) {
            return Err(Error::invalid(problem));
        }
        // A server may have dropped a tool that the agent still names.
        for key in spec.tools.iter().filter_map(|grant| grant.tool.split('/').next()) {
            if bobbin_tools::built_in(key).is_none() {
                self.tool_named(key).await?;
            }
        }
        let mut writer = self.write().await?;
        let before = match &id {
            Some(id) => Some(agent_with_id(&mut writer, id).await?.spec),
            None => None,
        };
        // An agent whose provider was removed can still be edited.
        if let Some(model) = spec.model.as_ref().filter(|_| before.is_none_or(|before| before.model != spec.model)) {
            provider_with_id(&mut writer, &model.provider).await?;
        }
        let id = id.unwrap_or_else(AgentId::generate);
        if writer.agents().await?.iter().any(|other| other.id != id && same_name(&other.spec.name, &spec.name)) {
            return Err(name_taken("an agent", &spec.name));
        }
        writer.save_agent(&id, &spec).await?;
        let agent = agent_with_id(&mut writer, &id).await?;
        writer.commit().await?;
        Ok(agent)
    }

    /// A starting point with a free name and the least used colour, on `model` or else the default agent's.
    pub async fn new_agent_spec(&self, model: Option<ModelRef>) -> Result<AgentSpec> {
        let agents = self.agents().await?;
        let mut names = (1..).map(|count| match (agents.is_empty(), count) {
            (true, _) => "Assistant".to_owned(),
            (false, 1) => "New agent".to_owned(),
            (false, _) => format!("New agent {count}"),
        });
        let uses = |colour: &Colour| agents.iter().filter(|agent| agent.spec.colour == *colour).count();
        Ok(AgentSpec {
            name: names.find(|name| !agents.iter().any(|agent| same_name(&agent.spec.name, name))).unwrap_or_default(),
            colour: Colour::ALL.into_iter().min_by_key(uses).unwrap_or_default(),
            model: model.or_else(|| agents.iter().find(|agent| agent.is_default)?.spec.model.clone()),
            ..AgentSpec::default()
        })
    }

    /// With its files, and without its notes.
    pub async fn duplicate_agent(&self, id: &AgentId) -> Result<Agent> {
        let original = agent_with_id(&mut self.store.read().await?, id).await?;
        let copy = self.add_agent_like(original.spec, original.is_trusted).await?;
        let mut writer = self.write().await?;
        for document in writer.documents(&[Holder::Agent(original.id)]).await? {
            writer.add_document(&Holder::Agent(copy.id.clone()), &document.attachment).await?;
        }
        writer.commit().await.map(|()| copy)
    }

    /// Under the first name like its own that is free.
    pub async fn add_agent_like(&self, spec: AgentSpec, is_trusted: bool) -> Result<Agent> {
        let (spec, mut writer) = (spec.checked()?, self.write().await?);
        let agents = writer.agents().await?;
        let mut names =
            (1..).map(|count| if count == 1 { spec.name.clone() } else { format!("{} {count}", spec.name) });
        let name = names.find(|name| !agents.iter().any(|agent| same_name(&agent.spec.name, name))).unwrap_or_default();
        let (id, revision, spec) = (AgentId::generate(), RevisionId::generate(), AgentSpec { name, ..spec }.checked()?);
        let agent = Agent { id, revision, is_default: agents.is_empty(), is_trusted, spec };
        writer.add_agent(&agent).await?;
        writer.commit().await.map(|()| agent)
    }

    pub async fn remove_agent(&self, id: &AgentId) -> Result<()> {
        let mut writer = self.write().await?;
        writer.remove_agent(id).await?;
        writer.commit().await
    }

    /// From now on an imported agent's tools ask only where it says so.
    pub async fn trust_agent(&self, id: &AgentId) -> Result<()> {
        let mut writer = self.write().await?;
        writer.trust_agent(id).await?;
        writer.commit().await
    }

    pub async fn set_default_agent(&self, id: &AgentId) -> Result<()> {
        let mut writer = self.write().await?;
        writer.set_default_agent(id).await?;
        writer.commit().await
    }
}
