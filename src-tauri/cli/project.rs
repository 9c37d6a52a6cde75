use bobbin_domain::{Holder, Project, ProjectId, Result};
use bobbin_engine::Engine;
use serde_json::json;

use crate::files::{self, Files};
use crate::{input, output};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Add a project
    #[command(after_help = "Example:\n  bobbin project add Thesis --instructions 'Cite in APA.' --file outline.pdf")]
    Add {
        name: String,
        #[command(flatten)]
        fields: Fields,
    },
    /// Change a project
    Edit {
        name: String,
        #[arg(long, value_name = "NAME")]
        rename: Option<String>,
        #[command(flatten)]
        fields: Fields,
    },
    /// List projects
    List {
        #[arg(long)]
        json: bool,
    },
    /// Show a project
    Show {
        name: String,
        #[arg(long)]
        json: bool,
    },
    /// Remove a project with its instructions and files. Its threads stay
    Remove { name: String },
}

#[derive(clap::Args)]
pub struct Fields {
    /// Who answers in its new threads, or "" for the default agent
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// What follows the agent's own, or - to read that from standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    instructions: Option<String>,
    /// Where the tools of its new threads work, or "" for private folders
    #[arg(long, value_name = "DIR")]
    folder: Option<String>,
    #[command(flatten)]
    files: Files,
}

impl Fields {
    async fn save(self, engine: &Engine, mut project: Project, is_new: bool) -> Result<()> {
        project.agent = match self.agent.as_deref() {
            None => project.agent,
            Some("") => None,
            Some(name) => Some(engine.agent_named(name).await?.id),
        };
        project.instructions = self.instructions.map(input::text_or_stdin).transpose()?.unwrap_or(project.instructions);
        project.folder = self.folder.or(project.folder).filter(|folder| !folder.is_empty());
        let project = engine.save_project(project, is_new).await?;
        output::note(format_args!("Saved the project {}.", project.name));
        self.files.give(engine, Holder::Project(project.id)).await
    }
}

pub async fn id_of(engine: &Engine, name: Option<String>) -> Result<Option<ProjectId>> {
    let Some(name) = name else { return Ok(None) };
    Ok(Some(engine.project_named(&name).await?.id))
}

pub async fn perform(engine: &Engine, verb: Verb) -> Result<()> {
    match verb {
        Verb::Add { name, fields } => fields.save(engine, Project::named(name), true).await,
        Verb::Edit { name, rename, fields } => {
            let project = engine.project_named(&name).await?;
            fields.save(engine, Project { name: rename.unwrap_or(project.name), ..project }, false).await
        }
        Verb::List { json: true } => output::json(&engine.projects().await?),
        Verb::List { json: false } => {
            let rows =
                engine.projects().await?.into_iter().map(|project| [project.name, project.folder.unwrap_or_default()]);
            output::table(rows, "No projects yet. See: bobbin project add --help")
        }
        Verb::Show { name, json } => show(engine, engine.project_named(&name).await?, json).await,
        Verb::Remove { name } => engine.remove_project(&engine.project_named(&name).await?.id).await,
    }
}

async fn show(engine: &Engine, project: Project, as_json: bool) -> Result<()> {
    let files = files::names(engine, Holder::Project(project.id.clone())).await?;
    if as_json {
        let mut shown = json!(project);
        shown["files"] = json!(files);
        return output::json(&shown);
    }
    let agent = engine.agents().await?.into_iter().find(|agent| Some(&agent.id) == project.agent.as_ref());
    output::fields([
        ("Name", Some(project.name)),
        ("Agent", agent.map(|agent| agent.spec.name)),
        ("Folder", project.folder),
        ("Files", Some(files.join(", "))),
        ("Instructions", Some(project.instructions)),
    ])
}
