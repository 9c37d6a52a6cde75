use serde::{Deserialize, Serialize};
use ts_rs::TS;
use uuid::Uuid;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        pub struct $name(String);

        impl $name {
            /// Unique across machines, and ordered by time so that indexes grow at their end.
            pub fn generate() -> Self {
                Self(format!(concat!($prefix, "_{}"), Uuid::now_v7().simple()))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.0)
            }
        }
    )*};
}

ids! {
    AgentId "agent",
    RevisionId "rev",
    ProviderId "provider",
    ProjectId "project",
    ThreadId "thread",
    MessageId "msg",
    RunId "run",
    StepId "step",
    /// One putting of a call to the user.
    ProposalId "proposal",
    QuestionId "question",
    JobId "job",
    /// Names a keyring entry. Random, so that two homes never share one.
    KeyId "key",
    /// One running Bobbin process.
    OwnerId "owner",
}
