//! What every protocol's request is made from.

mod draft;
mod history;
mod names;
mod parameter;
mod picture;
mod results;
pub mod schema;
mod sight;

use bobbin_domain::{Generation, Message, ModelInfo, ToolSpec};

pub use draft::{Choice, Draft, Tool, thinking_budget};
pub use history::{IMAGE, Reply, Turn, UNSIGNED, alternate, carry_on};
pub use names::{IdRule, renamed_tools, short_id};
pub use parameter::Parameter;
pub use picture::{Content, Picture};
pub use results::{Call, images_after_results};
pub use sight::Images;

/// What a model is to be asked.
#[derive(Clone, Copy, Debug)]
pub struct Prompt<'a> {
    pub model: &'a ModelInfo,
    pub instructions: &'a str,
    /// Any history. What a service would refuse is repaired in the request.
    pub messages: &'a [Message],
    /// Of the images that the user and tools gave in `messages`, those that may be sent. The model is told of the others.
    pub images: &'a Images,
    pub tools: &'a [ToolSpec],
    pub generation: &'a Generation,
    /// Names from earlier [`Remedy::Omit`](crate::Remedy::Omit)s for this model.
    pub omit: &'a [String],
    /// The same for calls that share a prefix, so that they reach the same cache.
    pub cache_key: &'a str,
}
