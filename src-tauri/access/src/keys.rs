use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bobbin_domain::{Error, ErrorCode, KeyId, Result, Secret, SecretPlace};
use secrecy::{ExposeSecret, SecretString};

use crate::{origin, vault};

/// Servers refuse headers well before this size.
const KEY_BYTES: usize = 16 << 10;

/// Every secret, wherever it is kept. Nothing here writes a file.
#[derive(Default)]
pub struct Keys {
    /// Keys held until the process ends, and those already read from the keyring.
    memory: Mutex<HashMap<KeyId, SecretString>>,
}

impl Keys {
    /// Saves `value` in the OS keyring.
    pub async fn store(&self, origin: &str, value: SecretString) -> Result<Secret> {
        let entry = KeyId::generate();
        vault::write(&entry, value.clone()).await?;
        self.memory().insert(entry.clone(), value);
        Ok(Secret { origin: origin.into(), place: SecretPlace::Keyring { entry } })
    }

    /// Keeps `value` until this process ends.
    pub fn hold(&self, origin: &str, value: SecretString) -> Secret {
        let entry = KeyId::generate();
        self.memory().insert(entry.clone(), value);
        Secret { origin: origin.into(), place: SecretPlace::Memory { entry } }
    }

    /// The secret's value, if it may be sent to `url`.
    pub async fn read(&self, secret: &Secret, url: &str) -> Result<SecretString> {
        clean_key(self.read_for(secret, &origin(url)?).await?.expose_secret())
    }

    /// The secret's value exactly as it is, if it was given for `wanted`.
    pub async fn read_for(&self, secret: &Secret, wanted: &str) -> Result<SecretString> {
        if wanted != secret.origin {
            let saved = &secret.origin;
            return Err(missing(format!(
                "The key was given for {saved}, so it is not sent to {wanted}. Enter it again."
            )));
        }
        Ok(match &secret.place {
            SecretPlace::Environment { variable } => from_environment(variable)?,
            SecretPlace::Memory { entry } => self
                .remembered(entry)
                .ok_or_else(|| missing("The key was kept only until Bobbin quit. Enter it again."))?,
            SecretPlace::Keyring { entry } => self.saved(entry).await?,
        })
    }

    /// Removes the secret from memory and from the keyring. One that is gone already is no error.
    pub async fn forget(&self, secret: &Secret) -> Result<()> {
        if let SecretPlace::Keyring { entry } | SecretPlace::Memory { entry } = &secret.place {
            self.memory().remove(entry);
        }
        match &secret.place {
            SecretPlace::Keyring { entry } => vault::delete(entry).await,
            _ => Ok(()),
        }
    }

    async fn saved(&self, entry: &KeyId) -> Result<SecretString> {
        if let Some(value) = self.remembered(entry) {
            return Ok(value);
        }
        let gone = || missing("The key is no longer in the system's keyring. Enter it again.");
        let value = vault::read(entry).await?.ok_or_else(gone)?;
        self.memory().insert(entry.clone(), value.clone());
        Ok(value)
    }

    fn remembered(&self, entry: &KeyId) -> Option<SecretString> {
        self.memory().get(entry).cloned()
    }

    fn memory(&self) -> MutexGuard<'_, HashMap<KeyId, SecretString>> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn from_environment(variable: &str) -> Result<SecretString> {
    let value = std::env::var(variable).ok().filter(|value| !value.trim().is_empty());
    value.map(SecretString::from).ok_or_else(|| {
        missing(format!("The environment variable {variable} is not set. Set it to the key before you start Bobbin."))
    })
}

fn missing(advice: impl Into<String>) -> Error {
    Error::new(ErrorCode::KeyMissing, advice)
}

/// A pasted key without what came along with it. An error never quotes it.
pub fn clean_key(pasted: &str) -> Result<SecretString> {
    let is_stray = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}');
    let trimmed = pasted.trim_matches(is_stray);
    let quotes = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
    let unquoted = quotes.iter().find_map(|&(open, close)| trimmed.strip_prefix(open)?.strip_suffix(close));
    let key = unquoted.unwrap_or(trimmed).trim_matches(is_stray);
    if key.is_empty() {
        Err(Error::invalid("The key is empty. Paste the whole key."))
    } else if key.len() > KEY_BYTES {
        Err(Error::invalid(format!("A key can hold at most {KEY_BYTES} characters. Paste only the key.")))
    } else if key.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
        Ok(key.into())
    } else {
        Err(Error::invalid("The key holds a line break or a character that no key has. Copy it again."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_key_loses_what_came_with_it() {
        for pasted in ["sk-1", " sk-1\r\n", "\u{feff}sk-1\u{200b}", "\"sk-1\"\n", "“ sk-1 ”", "\u{a0}'sk-1'"] {
            assert_eq!(clean_key(pasted).unwrap().expose_secret(), "sk-1", "{pasted:?}");
        }
        assert_eq!(clean_key("Basic abc=").unwrap().expose_secret(), "Basic abc=");
    }

    #[test]
    fn what_cannot_be_a_header_is_refused_without_being_quoted() {
        for pasted in ["sk-one\nsk-two", "sk-one…", "sk-one\0", " \"\" ", &"sk-one".repeat(3000)] {
            assert!(!clean_key(pasted).unwrap_err().message.contains("sk-one"));
        }
    }

    #[tokio::test]
    async fn a_key_is_read_only_for_its_origin_and_until_it_is_forgotten() {
        let keys = Keys::default();
        let secret = keys.hold("https://example.com", " sk-1\n".into());
        assert_eq!(keys.read(&secret, "https://example.com/v1").await.unwrap().expose_secret(), "sk-1");
        for other in ["http://example.com/v1", "https://example.com:8443", "https://api.example.com"] {
            assert_eq!(keys.read(&secret, other).await.unwrap_err().code, ErrorCode::KeyMissing);
        }
        keys.forget(&secret).await.unwrap();
        assert_eq!(keys.read(&secret, "https://example.com").await.unwrap_err().code, ErrorCode::KeyMissing);
    }

    #[tokio::test]
    async fn an_unset_variable_is_named() {
        let place = SecretPlace::Environment { variable: "BOBBIN_UNSET_KEY".into() };
        let secret = Secret { origin: "https://example.com".into(), place };
        let error = Keys::default().read(&secret, "https://example.com").await.unwrap_err();
        assert_eq!(error.code, ErrorCode::KeyMissing);
        assert!(error.advice.contains("BOBBIN_UNSET_KEY"));
    }
}
