//! The agents and projects that go with an archive's threads.

use std::collections::{BTreeSet, HashMap};

use bobbin_domain::*;
use bobbin_store::{Reader, Writer};
use serde::{Deserialize, Serialize};

use crate::Scope;

/// What the exported threads refer to.
#[derive(Default)]
pub struct Wanted {
    pub agents: BTreeSet<AgentId>,
    pub revisions: BTreeSet<RevisionId>,
    pub projects: BTreeSet<ProjectId>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    agents: Vec<AgentRecord>,
    /// The agents as they were in the runs.
    pub revisions: Vec<Revision>,
    projects: Vec<ProjectRecord>,
}

#[derive(Serialize, Deserialize)]
struct AgentRecord {
    #[serde(flatten)]
    revision: Revision,
    is_default: bool,
    /// Only ever true in a backup.
    is_trusted: bool,
    files: Vec<Attachment>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Revision {
    pub revision: RevisionId,
    pub agent: AgentId,
    pub spec: AgentSpec,
}

#[derive(Serialize, Deserialize)]
struct ProjectRecord {
    #[serde(flatten)]
    project: Project,
    files: Vec<Attachment>,
}

/// The agents that stand in here for those of the archive, because they have the same names.
pub type Namesakes = HashMap<AgentId, AgentId>;

/// `name`, or else the first of "name (imported)", "name (imported 2)" and so on that is free.
pub fn free_name<'a>(name: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let mut names = (0..).map(|count| match count {
        0 => name.to_owned(),
        1 => format!("{name} (imported)"),
        _ => format!("{name} (imported {count})"),
    });
    names.find(|name| !taken.clone().any(|other| same_name(other, name))).unwrap_or_default()
}

async fn files_of(reader: &mut Reader, holder: Holder, is_wanted: bool) -> Result<Vec<Attachment>> {
    let documents = if is_wanted { reader.documents(&[holder]).await? } else { Vec::new() };
    Ok(documents.into_iter().map(|document| document.attachment).collect())
}

impl Setup {
    /// Single threads are often exported to be passed on, so they go without their agents' and projects' files.
    pub async fn read(reader: &mut Reader, wanted: &Wanted, scope: Option<&Scope>) -> Result<Self> {
        let (mut setup, is_whole) = (Self::default(), scope.is_none_or(|scope| *scope == Scope::All));
        for revision in &wanted.revisions {
            let (agent, spec) = reader.revision(revision).await?;
            setup.revisions.push(Revision { revision: revision.clone(), agent, spec });
        }
        for Agent { id, revision, is_default, is_trusted, spec } in reader.agents().await? {
            if is_whole || wanted.agents.contains(&id) || setup.revisions.iter().any(|used| used.agent == id) {
                let files = files_of(reader, Holder::Agent(id.clone()), is_whole).await?;
                let (revision, is_default) = (Revision { revision, agent: id, spec }, is_default && is_whole);
                setup.agents.push(AgentRecord {
                    revision,
                    is_default,
                    is_trusted: is_trusted && scope.is_none(),
                    files,
                });
            }
        }
        for project in reader.projects().await?.into_iter().filter(|one| is_whole || wanted.projects.contains(&one.id))
        {
            let with_files = !matches!(scope, Some(Scope::Threads(_)));
            let files = files_of(reader, Holder::Project(project.id.clone()), with_files).await?;
            let folder = project.folder.clone().filter(|_| scope.is_none());
            setup.projects.push(ProjectRecord { project: Project { folder, ..project }, files });
        }
        Ok(setup)
    }

    pub fn agent_count(&self) -> usize {
        self.agents.len()
    }

    pub fn files(&self) -> impl Iterator<Item = String> {
        let all =
            self.agents.iter().flat_map(|agent| &agent.files).chain(self.projects.iter().flat_map(|one| &one.files));
        all.filter_map(|file| file.file.clone())
    }

    /// Adds what is missing, and changes nothing that is here. Returns the files that are still to be given.
    pub async fn add(&self, writer: &mut Writer, is_restoring: bool) -> Result<(Namesakes, Vec<(Holder, Attachment)>)> {
        let (mut namesakes, mut files) = (Namesakes::default(), Vec::new());
        let before = writer.agents().await?;
        let twin_of = |AgentRecord { revision: Revision { agent, spec, .. }, files, .. }: &AgentRecord| {
            let is_twin = |here: &&Agent| {
                same_name(&here.spec.name, &spec.name)
                    && (&here.spec.instructions, &here.spec.tools) == (&spec.instructions, &spec.tools)
            };
            let is_plain = !is_restoring && files.is_empty() && before.iter().all(|here| here.id != *agent);
            before.iter().find(is_twin).filter(|_| is_plain).map(|twin| (agent.clone(), twin.id.clone()))
        };
        let twins: Namesakes = self.agents.iter().filter_map(twin_of).collect();
        for AgentRecord { revision: Revision { revision, agent: id, spec }, is_default, is_trusted, files: own } in
            &self.agents
        {
            let here = writer.agents().await?;
            if !here.iter().any(|agent| agent.id == *id) {
                let namesake = here.iter().find(|agent| same_name(&agent.spec.name, &spec.name));
                // Its model is one that works here.
                namesakes.extend(namesake.filter(|_| !is_restoring).map(|agent| (id.clone(), agent.id.clone())));
                if twins.contains_key(id) {
                    continue;
                }
                let name = free_name(&spec.name, here.iter().map(|agent| agent.spec.name.as_str()));
                let mut adapted = AgentSpec { name, ..spec.clone() };
                for partner in adapted.handoffs.iter_mut().chain(&mut adapted.consults) {
                    *partner = twins.get(partner).unwrap_or(partner).clone();
                }
                let revision = if adapted == *spec { revision.clone() } else { RevisionId::generate() };
                let (spec, is_trusted) = (adapted.checked()?, *is_trusted && is_restoring);
                writer.add_agent(&Agent { id: id.clone(), revision, is_default: false, is_trusted, spec }).await?;
                if *is_default && (before.is_empty() || is_restoring) {
                    writer.set_default_agent(id).await?;
                }
            } else if !is_restoring {
                continue;
            }
            files.extend(own.iter().map(|file| (Holder::Agent(id.clone()), file.clone())));
        }
        for ProjectRecord { project, files: own } in &self.projects {
            let here = writer.projects().await?;
            if !here.iter().any(|other| other.id == project.id) {
                let name = free_name(&project.name, here.iter().map(|other| other.name.as_str()));
                let agent = project.agent.as_ref().map(|agent| namesakes.get(agent).unwrap_or(agent).clone());
                let folder = project.folder.clone().filter(|_| is_restoring);
                writer.save_project(&Project { name, agent, folder, ..project.clone() }.checked()?).await?;
            }
            files.extend(own.iter().map(|file| (Holder::Project(project.id.clone()), file.clone())));
        }
        Ok((namesakes, files))
    }
}
