//! The tools that come with skills, and with memory.

use std::sync::Arc;

use bobbin_documents::Content;
use bobbin_domain::{Approval, Error, Holder, Result};
use bobbin_folder::Folder;
use bobbin_store::Durability;
use serde_json::json;

use super::recall::recall_of;
use super::{BuiltIn, Group, property};
use crate::{Access, Output, Plan, Recall, Request, Scene};

const NAMED_FILES: usize = 100;

pub static USE_SKILL: BuiltIn = BuiltIn {
    name: "use_skill",
    group: Group::Implied,
    title: "Load the skill",
    done: "Loaded the skill",
    subject: "name",
    default_approval: Approval::Allow,
    access: Access::None,
    description: "Returns a skill's instructions, or one of its files.",
    required: &["name"],
    properties: || json!({ "name": property("string", "The skill."), "file": property("string", "A file that its instructions name.") }),
    plan: |request| Box::pin(plan(request, "load a skill", &USE_SKILL)),
};

pub static REMEMBER: BuiltIn = BuiltIn {
    name: "remember",
    title: "Remember",
    done: "Remembered",
    subject: "note",
    description: "Keeps a short note for your later conversations: a lasting fact or preference that the user told you.",
    required: &["note"],
    properties: || json!({ "note": property("string", "One sentence that stands by itself.") }),
    plan: |request| Box::pin(plan(request, "keep a note", &REMEMBER)),
    ..USE_SKILL
};

pub static FORGET: BuiltIn = BuiltIn {
    name: "forget",
    title: "Forget a note",
    done: "Forgot a note",
    description: "Removes one of your notes that is wrong or out of date.",
    required: &["number"],
    properties: || json!({ "number": property("integer", "The note's.") }),
    plan: |request| Box::pin(plan(request, "remove a note", &FORGET)),
    ..USE_SKILL
};

async fn plan(request: Request, action: &str, tool: &'static BuiltIn) -> Result<Plan, String> {
    let (recall, proposal) = (recall_of(&request)?, request.leave_to(action, tool.name, ""));
    let work = Plan::run(async move |_| {
        let done = match tool.name {
            "use_skill" => recall.skill(&request.scene, request.text("name"), request.text("file")).await,
            "remember" => recall.remember(&request.text("note")).await,
            _ => recall.forget(request.count("number").unwrap_or(0) as i64).await,
        };
        done.map_err(|error| error.message)
    });
    Ok(work.unless_asking(proposal))
}

impl Recall {
    async fn remember(&self, text: &str) -> Result<Output> {
        let mut writer = self.store.write(Durability::Disk).await?;
        let number = writer.add_note(&self.agent, Some(&self.thread), text).await?;
        writer.commit().await.map(|()| format!("Kept as note {number}.").into())
    }

    async fn forget(&self, number: i64) -> Result<Output> {
        let mut writer = self.store.write(Durability::Disk).await?;
        let note = writer.notes(Some(&self.agent)).await?.into_iter().find(|note| note.number == number);
        writer.change_note(&self.agent, number, None).await?;
        // So that the thread shows what went.
        writer.commit().await.map(|()| format!("Removed: {}", note.map(|note| note.text).unwrap_or_default()).into())
    }

    async fn skill(&self, scene: &Arc<Scene>, name: String, path: String) -> Result<Output> {
        let mut reader = self.store.read().await?;
        let skill = reader
            .skills(Some(&name))
            .await?
            .into_iter()
            .find(|skill| skill.name == name && self.skills.contains(&name));
        let skill = skill
            .ok_or_else(|| Error::invalid(format!("You have no skill {name}. Yours: {}.", self.skills.join(", "))))?;
        let files: Vec<_> =
            reader.documents(&[Holder::Skill(name.clone())]).await?.into_iter().map(|file| file.attachment).collect();
        drop(reader);
        if !path.is_empty() && path != "SKILL.md" {
            let hash = files
                .iter()
                .find(|file| file.name == path.trim_start_matches("./"))
                .and_then(|file| file.file.as_ref());
            let hash = hash.ok_or_else(|| Error::invalid(format!("The skill has no file {path}.")))?;
            let bytes = self.store.read().await?.file(hash).await?;
            return Ok(match bobbin_documents::read(&path, bytes.into()).await.map_err(Error::invalid)? {
                Content::Text(document) => Output::noted(document.text(), path),
                Content::Picture { media_type, bytes, note } => Output::picture(media_type, bytes, note),
            });
        }
        // In the private folder, which commands can read whichever folder they work in.
        for file in &files {
            let bytes = self.store.read().await?.file(file.file.as_deref().unwrap_or_default()).await?;
            let place = format!(".skills/{name}/{}", file.name);
            let laying_out = scene.in_folder(move |scene, _| {
                std::fs::create_dir_all(scene.private()).map_err(|error| error.to_string())?;
                Folder::open(scene.private())?.add(&place, &bytes[..], bytes.starts_with(b"#!"))
            });
            laying_out.await.map_err(Error::invalid)?;
        }
        let names: Vec<_> = files.iter().take(NAMED_FILES).map(|file| file.name.as_str()).collect();
        let note =
            format!("\n\n[Its files: {}. For commands they are in $ATTACHMENTS/.skills/{name}.]", names.join(", "));
        Ok((skill.body + if names.is_empty() { "" } else { &note }).into())
    }
}
