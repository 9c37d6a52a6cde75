//! Skills, and agents' notes.

use std::path::{Path, PathBuf};

use bobbin_domain::limits::{self, check_length};
use bobbin_domain::{AgentId, Attachment, Error, Holder, Note, Result, Skill, plain};
use bobbin_folder::Folder;

use crate::agents::agent_with_id;
use crate::blocking::off_thread;
use crate::names::find_named;
use crate::{Engine, Upload, front_matter};

const SKILL_FILE: &str = "SKILL.md";
const MOST_FILES: usize = 2000;
const MOST_BYTES: u64 = 50 << 20;
const DESCRIPTION_CHARS: usize = 1024;

/// Its files, the one with its instructions first. No link is followed, and hidden files stay behind.
fn read_skill(path: &Path) -> Result<Vec<Upload>, String> {
    let folder = Folder::open(if path.is_file() { path.with_file_name(".") } else { path.into() })?;
    let is_skill_file = |name: &String| name.eq_ignore_ascii_case(SKILL_FILE);
    let mut top = std::fs::read_dir(folder.path()).into_iter().flatten().flatten();
    if !top.any(|entry| is_skill_file(&entry.file_name().to_string_lossy().into_owned())) {
        return Err(format!("{} has no {SKILL_FILE}. Choose the folder of one skill.", folder.path().display()));
    }
    let mut names = folder.files()?;
    names.retain(|name| {
        !name.split('/').any(|step| step.starts_with('.') || step == "node_modules" || step == "__pycache__")
    });
    names.sort_by_key(|name| !is_skill_file(name));
    if names.len() > MOST_FILES || !names.first().is_some_and(is_skill_file) {
        return Err(format!("A skill has its own {SKILL_FILE}, which is not a link, and at most {MOST_FILES} files."));
    }
    let mut left = MOST_BYTES;
    let read = |name: String| {
        let bytes = folder.start(&name, left + 1)?;
        left =
            left.checked_sub(bytes.len() as u64).ok_or(format!("A skill can have at most {} MB.", MOST_BYTES >> 20))?;
        Ok(Upload { name, bytes })
    };
    names.into_iter().map(read).collect()
}

impl Engine {
    pub async fn skills(&self) -> Result<Vec<Skill>> {
        self.store.read().await?.skills(None).await
    }

    pub async fn skill_named(&self, name: &str) -> Result<Skill> {
        let name = name.trim().to_lowercase();
        let skills = self.store.read().await?.skills(Some(&name)).await?;
        find_named("skill", &name, skills, |skill| skill.name.as_str())
    }

    /// Copies the folder, in place of a skill with the same name. Its `allowed-tools` allow nothing.
    pub async fn add_skill(&self, folder: PathBuf) -> Result<Skill> {
        let mut files = off_thread(move || read_skill(&folder)).await?;
        let (fields, body) = front_matter::read(files.remove(0)).await?;
        let [name, description] = ["name", "description"].map(|key| fields.get(key).map(plain).unwrap_or_default());
        let skill = Skill {
            name: name.trim().to_lowercase(),
            description: description.split_whitespace().collect::<Vec<_>>().join(" "),
            body,
        };
        let is_word = |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_alphanumeric());
        if skill.name.len() > 64 || !skill.name.split('-').all(is_word) || skill.description.is_empty() {
            return Err(Error::invalid(format!(
                "{SKILL_FILE} needs a description, and a name of up to 64 letters, digits and hyphens."
            )));
        }
        check_length("A skill's description", &skill.description, DESCRIPTION_CHARS)?;
        check_length("A skill's instructions", &skill.body, limits::INSTRUCTIONS_CHARS)?;
        let mut writer = self.write().await?;
        writer.save_skill(&skill).await?;
        for Upload { name, bytes } in files {
            let (file, media_type) =
                (Some(writer.add_file(&bytes).await?), bobbin_documents::media_type(&name, &bytes).into());
            writer
                .add_document(
                    &Holder::Skill(skill.name.clone()),
                    &Attachment { name, file, media_type, bytes: bytes.len() as u64 },
                )
                .await?;
        }
        writer.drop_unused_files().await?;
        writer.commit().await.map(|()| skill)
    }

    /// Agents lose it.
    pub async fn remove_skill(&self, name: &str) -> Result<()> {
        let (name, mut writer) = (self.skill_named(name).await?.name, self.write().await?);
        writer.remove_skill(&name).await?;
        for mut agent in writer.agents().await?.into_iter().filter(|agent| agent.spec.skills.contains(&name)) {
            agent.spec.skills.retain(|other| *other != name);
            writer.save_agent(&agent.id, &agent.spec).await?;
        }
        writer.drop_unused_files().await?;
        writer.commit().await
    }

    pub async fn notes(&self, agent: &AgentId) -> Result<Vec<Note>> {
        self.store.read().await?.notes(Some(agent)).await
    }

    /// Without a number it is a new one.
    pub async fn save_note(&self, agent: &AgentId, number: Option<i64>, text: &str) -> Result<()> {
        let mut writer = self.write().await?;
        agent_with_id(&mut writer, agent).await?;
        match number {
            Some(number) => writer.change_note(agent, number, Some(text)).await?,
            None => _ = writer.add_note(agent, None, text).await?,
        }
        writer.commit().await
    }

    /// The one with that number, or else all.
    pub async fn erase_notes(&self, agent: &AgentId, number: Option<i64>) -> Result<()> {
        let mut writer = self.write().await?;
        let all = writer.notes(Some(agent)).await?.into_iter().map(|note| note.number);
        for number in number.map_or_else(|| all.collect(), |number| vec![number]) {
            writer.begin_erasing_note(agent, number).await?;
        }
        writer.commit().await?;
        self.finish_erasing().await
    }
}
