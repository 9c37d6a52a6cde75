//! To a model every answer in a thread looks like its own. Those of other agents are given their names.

use bobbin_domain::{Author, Message, Part, Result};

use crate::run::Runner;

impl Runner {
    /// Returns the instructions, with a word on this if it was needed.
    pub(super) async fn tell_voices_apart(&self, instructions: String, messages: &mut [Message]) -> Result<String> {
        let own = &self.journal.run.author;
        // An imported answer has no revision, and whoever goes on with its thread stands in for its author.
        let may_be_other = |author: &Author| author.agent != own.agent && !author.revision.as_str().is_empty();
        if !messages.iter().flat_map(|message| &message.author).any(may_be_other) {
            return Ok(instructions);
        }
        let (renamed, mut has_others) = (self.engine.store.read().await?.revisions_of(&self.agent).await?, false);
        for message in messages {
            if let Some(other) =
                message.author.as_ref().filter(|author| may_be_other(author) && !renamed.contains(&author.revision))
            {
                message.parts.insert(0, Part::Text { text: format!("[{}]: ", other.agent) });
                (message.native, has_others) = (None, true);
            }
        }
        let word = "Other agents wrote the answers that begin with a name in brackets. Never begin yours so.";
        Ok(if has_others { format!("{instructions}\n\nYou are {}. {word}", own.agent) } else { instructions })
    }
}
