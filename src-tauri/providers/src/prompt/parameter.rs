use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bobbin_domain::{Effort, word};
use serde::Serialize;

/// Something in a request that a service may refuse, and that a request can do without.
/// Its name is what [`Remedy::Omit`](crate::Remedy::Omit) carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Parameter {
    Temperature,
    TopP,
    /// Without it, `max_completion_tokens` is tried, and the reverse.
    MaxTokens,
    MaxCompletionTokens,
    StreamOptions,
    Effort,
    /// Without it, the nearest other effort is tried.
    EffortOf(Effort),
    /// Without it, reasoning is switched off while there are tools.
    EffortWithTools,
    /// Without it, the effort becomes a budget of tokens.
    ThinkingLevel,
    /// Anthropic's leave to drop thinking that no longer fits the prompt.
    ThinkingBinding,
    ReasoningSummary,
    EncryptedReasoning,
    /// Earlier reasoning and signatures.
    ReasoningEcho,
    /// Without it, earlier calls and their results are told as text.
    Tools,
    ToolChoice,
    /// Without it, the instructions ask for the schema.
    OutputSchema,
    WebSearch,
    WebSearchWithTools,
    Caching,
    Store,
    /// Without it, the instructions open the first message.
    SystemRole,
    /// Two messages in a row from one side.
    RepeatedRoles,
    /// Without it, the model is told that there are images which it cannot see.
    Images,
    /// Without it, only the newest image is sent.
    SeveralImages,
    /// Without it, images follow the results in a message from the user.
    ImagesInResults,
    /// One image, so that a bad one does not cost a model its sight.
    Image(u64),
}

impl Parameter {
    pub fn image(file: &str) -> Self {
        Self::Image(BuildHasherDefault::<DefaultHasher>::new().hash_one(file))
    }

    pub fn name(self) -> String {
        match self {
            Self::EffortOf(effort) => format!("effort_{}", word(&effort)),
            Self::Image(id) => format!("image_{id:x}"),
            plain => word(&plain),
        }
    }
}
