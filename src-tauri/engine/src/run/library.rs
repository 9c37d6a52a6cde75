//! What a run is given besides its thread: its project's instructions, and files.

use bobbin_domain::{AgentId, Attachment, Holder, Result, Run, limits};
use bobbin_store::Document;
use bobbin_tools::Recall;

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
    /// Whether there is text that the model is not sent.
    pub is_searched: bool,
    /// The attachments that the thread's folder may still lack.
    pub to_lay_out: Vec<Attachment>,
    has_attachments: bool,
    has_picked_folder: bool,
    project_instructions: String,
    knowledge: Vec<String>,
}

fn length(document: &Document) -> u64 {
    document.reading.as_ref().map_or(0, |reading| reading.length)
}

impl Library {
    pub async fn open(engine: &Engine, run: &Run, agent: &AgentId, model: &Model) -> Result<Self> {
        let mut reader = engine.store.read().await?;
        let thread = reader.thread(&run.thread_id).await?;
        let mut holders = vec![Holder::Thread(thread.id), Holder::Agent(agent.clone())];
        let mut project_instructions = String::new();
        if let Some(project) = thread.project {
            project_instructions = reader.project(&project).await?.instructions;
            holders.push(Holder::Project(project));
        }
        let (mut attached, mut given) =
            (reader.documents(&holders[..1]).await?, reader.documents(&holders[1..]).await?);
        drop(reader);
        for document in attached.iter_mut().chain(&mut given).filter(|document| document.reading.is_none()) {
            document.reading = Some(engine.read_stored(&document.attachment).await?);
        }
        given.retain(|document| length(document) > 0);
        // About two fifths of the window.
        let inline_bytes =
            model.window().map_or(u64::MAX, |tokens| u64::from(tokens) * 3 / 2).min(limits::INLINE_BYTES);
        Ok(Self {
            recall: Some(Recall { store: engine.store.clone(), holders, branch: run.branch }),
            inline_bytes,
            is_searched: !given.is_empty() || attached.iter().map(length).sum::<u64>() > inline_bytes,
            has_attachments: !attached.is_empty(),
            to_lay_out: attached.into_iter().map(|document| document.attachment).collect(),
            has_picked_folder: thread.folder.is_some(),
            project_instructions,
            knowledge: given.into_iter().map(|document| document.attachment.name).collect(),
        })
    }

    /// What follows the agent's own instructions.
    pub fn instructions(&self, model: &Model, uses_folder: bool) -> String {
        let mut paragraphs = vec![self.project_instructions.trim().to_owned()];
        if !self.knowledge.is_empty() && model.calls_tools() {
            let names = &self.knowledge[..self.knowledge.len().min(NAMED_FILES)];
            let count = self.knowledge.len();
            paragraphs.push(format!("You were given files, {count} in all, which file_search looks in: {names:?}."));
        }
        paragraphs.extend((self.has_attachments && uses_folder).then(|| match self.has_picked_folder {
            true => "read_file finds an attachment by its name. For commands they are in $ATTACHMENTS.".into(),
            false => "The attachments are also files in the conversation's folder.".into(),
        }));
        paragraphs.iter().filter(|text| !text.is_empty()).map(|text| format!("\n\n{text}")).collect()
    }

    /// How many passages a model that cannot search is sent with each question.
    pub fn unasked_passages(&self, model: &Model) -> u32 {
        if self.is_searched && !model.calls_tools() {
            (self.inline_bytes / 2 / PASSAGE_BYTES).clamp(1, MOST_PASSAGES) as u32
        } else {
            0
        }
    }
}
