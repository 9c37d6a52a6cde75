//! What a user is asked before a tool acts, and what they can allow for good.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Diff, ProposalId};

/// Something that agents may do in one thread without asking again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Grant {
    Edits,
    /// Only those in a sandbox.
    Commands,
    /// For commands in a sandbox.
    Network,
    PublicSites,
    /// Searching the other threads.
    History,
    Site {
        name: String,
    },
    /// A host and port on this computer or its network. No wider grant covers one.
    PrivateSite {
        name: String,
    },
    /// `definition` is a hash, so that the grant lapses when the tool changes.
    Tool {
        name: String,
        definition: String,
    },
}

impl Grant {
    /// Those that can be given before any call has asked for them.
    pub const BROAD: [Self; 5] = [Self::Edits, Self::Commands, Self::Network, Self::PublicSites, Self::History];

    /// Its name in the terminal.
    pub fn key(&self) -> String {
        match self {
            Self::Edits => "edits".into(),
            Self::Commands => "commands".into(),
            Self::Network => "network".into(),
            Self::PublicSites => "sites".into(),
            Self::History => "history".into(),
            Self::Site { name } => format!("site:{name}"),
            Self::PrivateSite { name } => format!("private:{name}"),
            Self::Tool { name, .. } => format!("tool:{name}"),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Edits => "Change files in the folder".into(),
            Self::Commands => "Run commands in the sandbox".into(),
            Self::Network => "Use the network from the sandbox".into(),
            Self::PublicSites => "Read any public site".into(),
            Self::History => "Search your other threads".into(),
            Self::Site { name } => format!("Read {name}"),
            Self::PrivateSite { name } => format!("Read the private address {name}"),
            Self::Tool { name, .. } => format!("Use {name}"),
        }
    }
}

/// Exactly what a call will do, as the user is shown it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Proposal {
    /// New each time, unlike a call's id, so that an answer can name exactly what was shown.
    pub id: ProposalId,
    /// Completes "The agent wants to …", together with `subject`.
    pub action: String,
    pub subject: String,
    pub preview: Preview,
    /// Whether it can be undone, in words. `None` where there is nothing to undo.
    pub undo: Option<String>,
    /// Sentences that the user should read first.
    pub cautions: Vec<String>,
    /// Ways to allow this and its like for the rest of the thread, the narrowest first.
    pub offers: Vec<Offer>,
    /// Stands for all that was shown. An approval holds only while the call would still have the same.
    pub seal: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Preview {
    Diff(Diff),
    /// A command, a request or arguments.
    Text {
        text: String,
    },
    Address {
        url: String,
        site: String,
        private: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Offer {
    /// A button's words.
    pub label: String,
    pub grants: Vec<Grant>,
}

impl Offer {
    pub fn of(what: &str, grants: impl Into<Vec<Grant>>) -> Self {
        let label =
            if what.is_empty() { "Allow in this thread".into() } else { format!("Allow {what} in this thread") };
        Self { label, grants: grants.into() }
    }
}

impl Proposal {
    pub fn is_covered_by(&self, grants: &[Grant]) -> bool {
        self.offers.iter().any(|offer| offer.grants.iter().all(|grant| grants.contains(grant)))
    }

    /// Spells out the characters that would hide or reorder what the user is approving.
    pub fn unmasked(mut self) -> Self {
        unmask(&mut self.subject);
        match &mut self.preview {
            Preview::Diff(diff) => diff.lines.iter_mut().for_each(|line| unmask(&mut line.text)),
            Preview::Text { text } => unmask(text),
            Preview::Address { .. } => {}
        }
        self
    }
}

fn unmask(text: &mut String) {
    let masks = |c: char| {
        c.is_control() && c != '\n' && c != '\t'
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
    };
    if text.contains(masks) {
        *text = text.chars().map(|c| if masks(c) { format!("<U+{:04X}>", u32::from(c)) } else { c.into() }).collect();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_would_reorder_or_overwrite_a_command_is_spelled_out() {
        let mut command = "echo \u{202e}שלום\rrm x\n\tdone".to_owned();
        super::unmask(&mut command);
        assert_eq!(command, "echo <U+202E>שלום<U+000D>rm x\n\tdone");
    }
}
