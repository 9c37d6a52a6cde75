//! Puts the secrets of a form where they belong, and takes out those that nothing names any more.

use bobbin_access::clean_key;
use bobbin_domain::{Error, ErrorCode, NamedSecret, Result, Secret, SecretPlace, same_name};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use ts_rs::TS;

use crate::Engine;

const MOST_NAMED: usize = 64;

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum KeyForm {
    /// The one that is already saved.
    Keep,
    Keyring(#[ts(type = "string")] SecretString),
    /// Until this process quits.
    Memory(#[ts(type = "string")] SecretString),
    /// The name of a variable.
    Environment(String),
}

/// A header or a variable.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct NamedKeyForm {
    pub name: String,
    pub value: KeyForm,
}

impl NamedKeyForm {
    pub fn keeping(saved: &[NamedSecret]) -> Vec<Self> {
        saved.iter().map(|saved| Self { name: saved.name.clone(), value: KeyForm::Keep }).collect()
    }
}

pub(crate) fn values(named: &[NamedSecret]) -> impl Iterator<Item = &Secret> {
    named.iter().map(|named| &named.value)
}

/// A header has to be one clean line. A program's variable is taken as it is.
fn cleaned(value: &SecretString, origin: &str) -> Result<SecretString> {
    if origin.starts_with("http") { clean_key(value.expose_secret()) } else { Ok(value.clone()) }
}

impl Engine {
    /// Adds to `placed` as it goes, so that the caller can take back what a failure leaves.
    pub(crate) async fn place_named(
        &self,
        forms: &[NamedKeyForm],
        origin: &str,
        saved: &[NamedSecret],
        placed: &mut Vec<NamedSecret>,
    ) -> Result<()> {
        let is_token =
            |name: &str| !name.is_empty() && name.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_.".contains(&c));
        if forms.len() > MOST_NAMED {
            return Err(Error::invalid(format!("There can be at most {MOST_NAMED} headers or variables.")));
        }
        if !forms.iter().all(|form| is_token(form.name.trim())) {
            let advice =
                "A header's or a variable's name can only hold letters, digits, hyphens, dots and underscores.";
            return Err(Error::invalid(advice));
        }
        for form in forms {
            let name = form.name.trim().to_owned();
            let saved = saved.iter().find(|saved| same_name(&saved.name, &name)).map(|saved| &saved.value);
            placed.push(NamedSecret { value: self.place(&form.value, origin, saved).await?, name });
        }
        Ok(())
    }

    pub(crate) async fn place(&self, key: &KeyForm, origin: &str, saved: Option<&Secret>) -> Result<Secret> {
        match (key, saved) {
            (KeyForm::Keep, Some(saved)) if saved.origin == origin => Ok(saved.clone()),
            (KeyForm::Keep, Some(saved)) => Err(Error::new(
                ErrorCode::KeyMissing,
                format!(
                    "The saved key is for {}, and is never sent to {origin}. Enter it again, or remove it.",
                    saved.origin
                ),
            )),
            (KeyForm::Keep, None) => Err(Error::new(ErrorCode::KeyMissing, "No key or value is saved yet. Enter one.")),
            (KeyForm::Keyring(value), _) => self.keys.store(origin, cleaned(value, origin)?).await,
            (KeyForm::Memory(value), _) => Ok(self.keys.hold(origin, cleaned(value, origin)?)),
            (KeyForm::Environment(variable), _) => {
                let variable = variable.trim().trim_start_matches('$').to_owned();
                // A key pasted here by mistake would end up in the database, so it is not repeated either.
                if variable.is_empty() || !variable.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_') {
                    return Err(Error::invalid("Give the variable's name, such as OPENAI_API_KEY, and not its value."));
                }
                Ok(Secret { origin: origin.to_owned(), place: SecretPlace::Environment { variable } })
            }
        }
    }

    pub(crate) async fn forget_secrets(&self, of: Vec<&Secret>, kept: Vec<&Secret>) -> Result<()> {
        for secret in of.into_iter().filter(|secret| !kept.contains(secret)) {
            self.keys.forget(secret).await.map_err(|error| {
                let advice = "That is done, but the old key could not be taken out of the keyring. Remove it there.";
                Error::new(ErrorCode::KeyringUnavailable, advice).with_detail(error)
            })?;
        }
        Ok(())
    }

    /// After a save, forgets the secrets that were replaced. After a failed one, those that were placed for it.
    pub(crate) async fn settle_secrets(&self, saved: Result<()>, new: Vec<&Secret>, old: Vec<&Secret>) -> Result<()> {
        if saved.is_ok() {
            return self.forget_secrets(old, new).await;
        }
        let _the_first_error_matters_more = self.forget_secrets(new, old).await;
        saved
    }
}
