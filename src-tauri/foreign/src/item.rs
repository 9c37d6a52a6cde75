use bobbin_domain::{Part, Role, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    ChatGpt,
    Claude,
    OpenWebUi,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::ChatGpt => "ChatGPT",
            Self::Claude => "Claude",
            Self::OpenWebUi => "Open WebUI",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conversation {
    pub origin: Origin,
    /// The same in every export of this conversation, also a later, longer one. Never empty.
    pub key: String,
    /// May be empty.
    pub title: String,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub pinned: bool,
    pub archived: bool,
    /// The key of the message that ends the branch on show.
    pub current: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Said {
    /// Unique in its conversation, and stable across exports.
    pub key: String,
    /// A message that came earlier in the stream. There may be several roots.
    pub parent: Option<String>,
    pub role: Role,
    /// Falls back to its parent's, or the conversation's.
    pub created_at: Timestamp,
    pub model: Option<String>,
    /// With `files`, never both empty. A user's message has only text.
    pub parts: Vec<Part>,
    /// Uploads, and images that the model made.
    pub files: Vec<Upload>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    pub name: String,
    /// `None` if the export names it but does not hold it, or it is over 100 MB.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// Followed by all its messages, at least one: depth first, siblings oldest first.
    Conversation(Conversation),
    Message(Said),
    /// A conversation with nothing in it. `what` is its title, else its id or place.
    Skipped {
        what: String,
        why: String,
    },
    /// One that cannot be read; the rest go on. A file that is cut off yields all before the cut, then one of these.
    Failed {
        what: String,
        why: String,
    },
    /// Uncompressed bytes, about once a megabyte.
    Progress {
        done: u64,
        total: u64,
    },
}
