//! Tool names and call ids that services accept.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use bobbin_domain::ToolSpec;

const NAME_BYTES: usize = 64;
const KEPT_START: usize = 16;
const SHORT_ID_BYTES: usize = 9;

/// The call ids that a service takes, besides those that it gave itself.
#[derive(Clone, Copy)]
pub enum IdRule {
    /// Letters, digits, `_` and `-`, up to OpenAI's 40.
    Common,
    /// Exactly nine letters or digits.
    Mistral,
}

impl IdRule {
    pub fn allows(self, id: &str) -> bool {
        match self {
            Self::Common => (1..=40).contains(&id.len()) && id.chars().all(is_plain),
            Self::Mistral => id.len() == SHORT_ID_BYTES && id.bytes().all(|byte| byte.is_ascii_alphanumeric()),
        }
    }
}

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// An id that every service takes. The same seed gives the same id, which keeps prompt caches warm.
pub fn short_id(seed: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    format!("{:016x}", hasher.finish())[..SHORT_ID_BYTES].into()
}

/// `name` if every service takes it, or else a name like it that stands for no other.
pub fn tool_name(name: &str) -> Cow<'_, str> {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if starts_well && name.len() <= NAME_BYTES && name.chars().all(is_plain) {
        return name.into();
    }
    let plain = name.chars().map(|c| if is_plain(c) { c } else { '_' });
    let mut stem: String = (!starts_well).then_some('_').into_iter().chain(plain).collect();
    // Both ends stay: the start names a server, and the end its tool.
    let excess = stem.len().saturating_sub(NAME_BYTES - SHORT_ID_BYTES - 1);
    if excess > 0 {
        stem.drain(KEPT_START..KEPT_START + excess);
    }
    format!("{stem}_{}", short_id(name)).into()
}

pub fn renamed_tools(tools: &[ToolSpec]) -> Vec<(String, String)> {
    let renamed = tools.iter().filter_map(|tool| match tool_name(&tool.name) {
        Cow::Owned(name) => Some((name, tool.name.clone())),
        Cow::Borrowed(_) => None,
    });
    renamed.collect()
}
