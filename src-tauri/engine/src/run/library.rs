//! What a run is given besides its thread: what the user and the project say, files, skills and notes.

use bobbin_domain::{AgentId, AgentSpec, Attachment, Holder, Note, Result, Run, Skill, limits};
use bobbin_store::Document;
use bobbin_tools::{FILE_SEARCH, FORGET, REMEMBER, Recall, USE_SKILL};

use crate::Engine;
use crate::model::Model;

const NAMED_FILES: usize = 40;
/// Of a usual passage.
const PASSAGE_BYTES: u64 = 1600;
const MOST_PASSAGES: u64 = 6;

#[derive(Default)]
pub struct Library {
    pub recall: Option<Recall>,
    /// How much of a message's attachments is sent whole.
    pub inline_bytes: u64,
    /// Whether the agent's or the project's files hold any.
    has_given_text: bool,
    attached_bytes: u64,
    /// The attachments that the thread's folder may still lack.
    pub to_lay_out: Vec<Attachment>,
    has_attachments: bool,
    has_picked_folder: bool,
    project_instructions: String,
    knowledge: Vec<String>,
    about_me: String,
    skills: Vec<Skill>,
    notes: Vec<Note>,
    keeps_notes: bool,
}

fn length(document: &Document) -> u64 {
    document.reading.as_ref().map_or(0, |reading| reading.length)
}

impl Library {
    /// Decides how much the model is sent whole.
    pub fn for_model(self, model: &Model) -> Self {
        // About two fifths of the window.
        let inline_bytes =
            model.window().map_or(u64::MAX, |tokens| u64::from(tokens) * 3 / 2).min(limits::INLINE_BYTES);
        Self { inline_bytes, ..self }
    }

    /// Whether there is text that the model is not sent.
    fn is_searched(&self) -> bool {
        self.has_given_text || self.attached_bytes > self.inline_bytes
    }

    pub async fn open(engine: &Engine, run: &Run, agent: &AgentId, spec: &AgentSpec) -> Result<Self> {
        let mut reader = engine.store.read().await?;
        let thread = reader.thread(&run.thread_id).await?;
        let mut holders = vec![Holder::Thread(thread.id.clone()), Holder::Agent(agent.clone())];
        let mut project_instructions = String::new();
        // A consulted agent is told nothing of the thread, though its tools work in the same folder.
        let is_consulted = run.consulted_by.is_some();
        if let Some(project) = thread.project.filter(|_| !is_consulted) {
            project_instructions = reader.project(&project).await?.instructions;
            holders.push(Holder::Project(project));
        }
        let (mut attached, mut given) =
            (reader.documents(&holders[..1]).await?, reader.documents(&holders[1..]).await?);
        let about_me = reader.settings().await?.about_me;
        let mut skills = if spec.skills.is_empty() { Vec::new() } else { reader.skills(None).await? };
        skills.retain(|skill| spec.skills.contains(&skill.name));
        let notes = if spec.memory { reader.notes(Some(agent)).await? } else { Vec::new() };
        drop(reader);
        let to_lay_out = attached.iter().map(|document| document.attachment.clone()).collect();
        if is_consulted {
            attached.clear();
            holders.remove(0);
        }
        for document in attached.iter_mut().chain(&mut given).filter(|document| document.reading.is_none()) {
            document.reading = Some(engine.read_stored(&document.attachment).await?);
        }
        given.retain(|document| length(document) > 0);

        Ok(Self {
            recall: Some(Recall {
                store: engine.store.clone(),
                holders,
                branch: run.branch,
                thread: thread.id,
                agent: agent.clone(),
                skills: spec.skills.clone(),
            }),
            inline_bytes: 0,
            has_given_text: !given.is_empty(),
            attached_bytes: attached.iter().map(length).sum(),
            has_attachments: !attached.is_empty(),
            to_lay_out,
            about_me,
            notes,
            keeps_notes: spec.memory && !thread.temporary,
            skills,
            has_picked_folder: thread.folder.is_some(),
            project_instructions,
            knowledge: given.into_iter().map(|document| document.attachment.name).collect(),
        })
    }

    pub fn tools(&self) -> Vec<&'static str> {
        let needs = [
            (&FILE_SEARCH, self.is_searched()),
            (&USE_SKILL, !self.skills.is_empty()),
            (&REMEMBER, self.keeps_notes),
            (&FORGET, self.keeps_notes),
        ];
        needs.into_iter().filter_map(|(tool, is_needed)| is_needed.then_some(tool.name)).collect()
    }

    /// What follows the agent's own instructions.
    pub fn paragraphs(&self, model: &Model, uses_folder: bool) -> Vec<String> {
        let section =
            |title: &str, body: String| if body.trim().is_empty() { body } else { format!("{title}\n{body}") };
        let skills = self
            .skills
            .iter()
            .filter(|_| model.calls_tools())
            .map(|skill| format!("- {}: {}\n", skill.name, skill.description));
        let notes = self.notes.iter().map(|note| format!("{}. {}\n", note.number, note.text));
        let mut paragraphs = vec![
            section("From the user, for all their agents:", self.about_me.clone()),
            self.project_instructions.clone(),
            section("Your skills. When one fits the task, load it with use_skill first.", skills.collect()),
            section("Your notes from earlier conversations:", notes.collect()),
        ];
        if !self.knowledge.is_empty() && model.calls_tools() {
            let names = &self.knowledge[..self.knowledge.len().min(NAMED_FILES)];
            let count = self.knowledge.len();
            paragraphs.push(format!("You were given files, {count} in all, which file_search looks in: {names:?}."));
        }
        paragraphs.extend((self.has_attachments && uses_folder).then(|| match self.has_picked_folder {
            true => "read_file finds an attachment by its name. For commands they are in $ATTACHMENTS.".into(),
            false => "The attachments are also files in the conversation's folder.".into(),
        }));
        paragraphs
    }

    /// How many passages a model that cannot search is sent with each question.
    pub fn unasked_passages(&self, model: &Model) -> u32 {
        if self.is_searched() && !model.calls_tools() {
            (self.inline_bytes / 2 / PASSAGE_BYTES).clamp(1, MOST_PASSAGES) as u32
        } else {
            0
        }
    }
}
