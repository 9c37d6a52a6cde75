use bobbin_domain::{Message, Result, Run, title_from, title_in};
use bobbin_store::{Detail, Durability, ThreadChange};

use crate::model::Model;
use crate::{Engine, Notice};

/// Enough of a first message to tell its subject.
const EXCERPT_CHARS: usize = 1000;
/// Leaves a reasoning model room to think first.
const ANSWER_TOKENS: u32 = 512;
const INSTRUCTIONS: &str = "Write a title of two to six words for a conversation that starts with the user's message. \
                            Use the message's language. Reply with the title alone, and do not answer the message.";

impl Engine {
    /// After the answer, so that it never keeps the user waiting on a local model. One call, no retry.
    pub(crate) async fn improve_title(self, run: Run, window: Option<u32>) -> Result<()> {
        let mut reader = self.store.read().await?;
        let opening = reader.messages(run.branch, 0..1, Detail::Neutral).await?.first().map(Message::searchable);
        let (Some(opening), true) = (opening, reader.settings().await?.model_titles) else { return Ok(()) };
        let cut_title = title_from(&opening);
        if reader.thread(&run.thread_id).await?.title != cut_title {
            return Ok(());
        }
        drop(reader);

        let model = Model::open(&self, &run.model, window).await?;
        let excerpt: String = opening.chars().take(EXCERPT_CHARS).collect();
        let request = model.short_request(INSTRUCTIONS, &excerpt, ANSWER_TOKENS);
        let (answer, spend) = model.short_answer(&request).await.map_err(|failure| failure.error)?;

        let mut writer = self.store.write(Durability::Process).await?;
        writer.add_spend(&run.thread_id, &run.author, &spend).await?;
        let renamed_meanwhile = writer.thread(&run.thread_id).await?.title != cut_title;
        if let (Some(title), false) = (title_in(&answer), renamed_meanwhile) {
            writer.change_thread(&run.thread_id, &ThreadChange::Title(title)).await?;
        }
        writer.commit().await?;
        self.notify(Notice::Thread(run.thread_id));
        Ok(())
    }
}
