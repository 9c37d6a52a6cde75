use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{KeyId, ProviderId};

pub const DEFAULT_RETRIES: u32 = 3;
pub const BUILTIN: &str = "builtin";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Protocol {
    Chat,
    Responses,
    Anthropic,
    Gemini,
}

/// A model service. It says where its secrets are, and never holds one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Provider {
    pub id: ProviderId,
    pub name: String,
    pub protocol: Protocol,
    /// The base URL, normalised.
    pub url: String,
    /// The preset that it was made from or recognised as, which selects a dialect.
    pub preset: Option<String>,
    pub key: Option<Secret>,
    pub headers: Vec<NamedSecret>,
    /// A PEM file of authorities to trust besides the system's.
    pub ca_file: Option<String>,
    pub retries: u32,
}

/// A header or a variable. Any may hold a key, so every value is kept as a key is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct NamedSecret {
    pub name: String,
    pub value: Secret,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Secret {
    /// The scheme, host and port, or else the program, that it was given for. It is sent nowhere else.
    pub origin: String,
    pub place: SecretPlace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SecretPlace {
    Keyring {
        entry: KeyId,
    },
    Environment {
        variable: String,
    },
    /// In one process's memory, until it quits.
    Memory {
        entry: KeyId,
    },
}

impl Provider {
    /// The one that stands for the models which Bobbin runs itself. Its address is only known while one runs.
    pub fn builtin() -> Self {
        let (id, name) = (BUILTIN.to_owned().into(), BUILTIN.into());
        Self {
            id,
            name,
            protocol: Protocol::Chat,
            url: String::new(),
            preset: None,
            key: None,
            headers: Vec::new(),
            ca_file: None,
            retries: 1,
        }
    }

    pub fn is_builtin(&self) -> bool {
        self.id.as_str() == BUILTIN
    }

    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        self.key.iter().chain(self.headers.iter().map(|header| &header.value))
    }
}
