//! Skills, notes and saved prompts.

use std::path::PathBuf;

use bobbin_domain::{Holder, Result, SavedPrompt, same_name};
use bobbin_engine::Engine;

use crate::{files, input, output};

#[derive(clap::Subcommand)]
pub enum SkillVerb {
    /// Copy a folder with a SKILL.md into Bobbin. Give it to an agent with --skill
    Add { folder: PathBuf },
    /// List skills
    List {
        #[arg(long)]
        json: bool,
    },
    /// Show a skill's instructions and files
    Show { name: String },
    /// Remove a skill. Agents lose it
    Remove { name: String },
}

#[derive(clap::Subcommand)]
pub enum MemoryVerb {
    /// List an agent's notes
    List {
        agent: String,
        #[arg(long)]
        json: bool,
    },
    /// Add a note
    Add { agent: String, text: String },
    /// Reword a note
    Edit { agent: String, number: i64, text: String },
    /// Erase a note, or all
    Remove {
        agent: String,
        #[arg(required_unless_present = "all", conflicts_with = "all")]
        number: Option<i64>,
        #[arg(long)]
        all: bool,
    },
}

#[derive(clap::Subcommand)]
pub enum PromptVerb {
    /// Save a prompt, in place of one with that name
    #[command(visible_alias = "edit")]
    Add {
        name: String,
        /// The text, or - to read it from standard input
        text: String,
    },
    /// List prompts
    List {
        #[arg(long)]
        json: bool,
    },
    /// Print a prompt
    Show { name: String },
    /// Remove a prompt
    Remove { name: String },
}

pub async fn skill(engine: &Engine, verb: SkillVerb) -> Result<()> {
    match verb {
        SkillVerb::Add { folder } => {
            engine.add_skill(folder).await.map(|skill| output::note(format_args!("Saved the skill {}.", skill.name)))
        }
        SkillVerb::List { json: true } => output::json(&engine.skills().await?),
        SkillVerb::List { json: false } => output::table(
            engine.skills().await?.into_iter().map(|skill| [skill.name, skill.description]),
            "No skills yet.",
        ),
        SkillVerb::Show { name } => {
            let skill = engine.skill_named(&name).await?;
            let files = files::names(engine, Holder::Skill(skill.name)).await?.join(", ");
            output::fields([("Description", Some(skill.description)), ("Files", Some(files))])?;
            output::line(format_args!("\n{}", skill.body))
        }
        SkillVerb::Remove { name } => engine.remove_skill(&name).await,
    }
}

pub async fn memory(engine: &Engine, verb: MemoryVerb) -> Result<()> {
    use MemoryVerb::*;
    let (List { agent, .. } | Add { agent, .. } | Edit { agent, .. } | Remove { agent, .. }) = &verb;
    let agent = &engine.agent_named(agent).await?.id;
    match verb {
        List { json: true, .. } => output::json(&engine.notes(agent).await?),
        List { .. } => output::table(
            engine.notes(agent).await?.into_iter().map(|note| [note.number.to_string(), note.text]),
            "No notes.",
        ),
        Add { text, .. } => engine.save_note(agent, None, &text).await,
        Edit { number, text, .. } => engine.save_note(agent, Some(number), &text).await,
        Remove { number, .. } => engine.erase_notes(agent, number).await,
    }
}

pub async fn prompt(engine: &Engine, verb: PromptVerb) -> Result<()> {
    let mut settings = engine.settings().await?;
    let (name, text) = match verb {
        PromptVerb::List { json: true } => return output::json(&settings.prompts),
        PromptVerb::List { json: false } => {
            let rows = settings
                .prompts
                .into_iter()
                .map(|prompt| [prompt.name, prompt.text.lines().next().unwrap_or_default().into()]);
            return output::table(rows, "No prompts yet.");
        }
        PromptVerb::Show { name } => return output::line(engine.saved_prompt(&name).await?.text),
        PromptVerb::Add { name, text } => (name, Some(input::text_or_stdin(text)?)),
        PromptVerb::Remove { name } => (engine.saved_prompt(&name).await?.name, None),
    };
    settings.prompts.retain(|prompt| !same_name(&prompt.name, &name));
    settings.prompts.extend(text.map(|text| SavedPrompt { name, text }));
    engine.save_settings(&settings).await
}
