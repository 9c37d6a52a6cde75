use bobbin_access::{clean_key, origin};
use bobbin_domain::limits::clean_name;
use bobbin_domain::{DEFAULT_RETRIES, Error, ErrorCode, Header, Protocol, Provider, ProviderId, Result};
use bobbin_domain::{Secret, SecretPlace};
use bobbin_store::Reader;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use ts_rs::TS;

use crate::Engine;
use crate::agents::{name_taken, same_name, unknown_name};

const MOST_RETRIES: u32 = 20;
const MOST_HEADERS: usize = 16;

/// A provider as a user describes it.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct ProviderForm {
    pub name: String,
    pub protocol: Protocol,
    pub url: String,
    pub preset: Option<String>,
    pub key: Option<KeyForm>,
    pub headers: Vec<HeaderForm>,
    pub ca_file: Option<String>,
    pub retries: Option<u32>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct HeaderForm {
    pub name: String,
    pub value: KeyForm,
}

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

impl From<&Provider> for ProviderForm {
    fn from(provider: &Provider) -> Self {
        let keep = |header: &Header| HeaderForm { name: header.name.clone(), value: KeyForm::Keep };
        Self {
            name: provider.name.clone(),
            protocol: provider.protocol,
            url: provider.url.clone(),
            preset: provider.preset.clone(),
            key: provider.key.as_ref().map(|_| KeyForm::Keep),
            headers: provider.headers.iter().map(keep).collect(),
            ca_file: provider.ca_file.clone(),
            retries: Some(provider.retries),
        }
    }
}

impl ProviderForm {
    pub fn named(name: String) -> Self {
        let (protocol, url, headers) = (Protocol::Chat, String::new(), Vec::new());
        Self { name, protocol, url, preset: None, key: None, headers, ca_file: None, retries: None }
    }

    pub fn with_preset(self, id: &str) -> Result<Self> {
        let presets = bobbin_providers::presets();
        let preset = presets.iter().find(|preset| same_name(preset.id, id));
        let preset = preset.ok_or_else(|| unknown_name("preset", id, presets.iter().map(|preset| preset.id)))?;
        let url = if preset.url_is_example { self.url } else { preset.url.into() };
        Ok(Self { protocol: preset.protocol, url, preset: Some(preset.id.into()), ..self })
    }

    /// The provider without its secrets.
    fn checked(&self, before: Option<&Provider>) -> Result<Provider> {
        let endpoint = bobbin_providers::endpoint(self.protocol, &self.url)?;
        let retries = self.retries.unwrap_or(DEFAULT_RETRIES);
        if retries > MOST_RETRIES || self.headers.len() > MOST_HEADERS {
            let advice = format!("A provider can have at most {MOST_RETRIES} retries and {MOST_HEADERS} headers.");
            return Err(Error::invalid(advice));
        }
        let is_token =
            |name: &str| !name.is_empty() && name.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_.".contains(&c));
        if !self.headers.iter().all(|header| is_token(header.name.trim())) {
            return Err(Error::invalid(
                "A header's name can only hold letters, digits, hyphens, dots and underscores.",
            ));
        }
        let ca_file = self.ca_file.as_deref().map(str::trim).filter(|path| !path.is_empty()).map(|path| {
            let advice = format!("The certificate file {path} cannot be found. Check its path.");
            std::fs::canonicalize(path).map_err(|error| Error::invalid(advice).with_detail(error))
        });
        // A dialect belongs to a server, so it does not move with the provider to another address.
        let moved = before.is_some_and(|before| before.url != endpoint.url && before.preset == self.preset);
        Ok(Provider {
            id: before.map_or_else(ProviderId::generate, |before| before.id.clone()),
            name: clean_name("A provider's name", &self.name)?,
            protocol: self.protocol,
            url: endpoint.url,
            preset: self.preset.clone().filter(|_| !moved).or(endpoint.preset),
            key: None,
            headers: Vec::new(),
            ca_file: ca_file.transpose()?.map(|path| path.to_string_lossy().into_owned()),
            retries,
        })
    }
}

pub(crate) async fn provider_with_id(reader: &mut Reader, id: &ProviderId) -> Result<Provider> {
    let provider = reader.providers().await?.into_iter().find(|provider| provider.id == *id);
    provider.ok_or_else(|| Error::new(ErrorCode::NotSetUp, "This model's provider was removed. Choose another model."))
}

impl Engine {
    pub async fn providers(&self) -> Result<Vec<Provider>> {
        self.store.read().await?.providers().await
    }

    pub async fn provider_named(&self, name: &str) -> Result<Provider> {
        let mut providers = self.providers().await?;
        match providers.iter().position(|provider| same_name(&provider.name, name) || provider.id.as_str() == name) {
            Some(index) => Ok(providers.swap_remove(index)),
            None => Err(unknown_name("provider", name, providers.iter().map(|provider| provider.name.as_str()))),
        }
    }

    /// Adds a provider or, given an id, changes that one. It makes no request.
    pub async fn save_provider(&self, id: Option<&ProviderId>, form: ProviderForm) -> Result<Provider> {
        let before = self.provider_before(id).await?;
        let mut provider = form.checked(before.as_ref())?;
        let saving = async {
            self.place_secrets(&mut provider, &form, before.as_ref()).await?;
            let mut writer = self.write().await?;
            let taken = |other: &Provider| other.id != provider.id && same_name(&other.name, &provider.name);
            if writer.providers().await?.iter().any(taken) {
                return Err(name_taken("a provider", &provider.name));
            }
            writer.save_provider(&provider).await?;
            writer.forget_learned(&provider.id).await?;
            if before.as_ref().is_some_and(|before| before.url != provider.url) {
                writer.save_model_list(&provider.id, &[]).await?;
            }
            writer.commit().await
        };
        if let Err(error) = saving.await {
            let _the_first_error_matters_more = self.forget_secrets(&provider, before.as_ref()).await;
            return Err(error);
        }
        if let Some(before) = &before {
            self.forget_secrets(before, Some(&provider)).await?;
        }
        Ok(provider)
    }

    /// Asks the service for its models with the form's address and key, and saves nothing.
    /// Returns how many it has.
    pub async fn test_provider(&self, id: Option<&ProviderId>, mut form: ProviderForm) -> Result<usize> {
        for key in form.key.iter_mut().chain(form.headers.iter_mut().map(|header| &mut header.value)) {
            if let KeyForm::Keyring(value) = key {
                *key = KeyForm::Memory(value.clone());
            }
        }
        let before = self.provider_before(id).await?;
        let mut provider = form.checked(before.as_ref())?;
        let testing = async {
            self.place_secrets(&mut provider, &form, before.as_ref()).await?;
            self.connect(&provider).await?.models().await
        };
        let list = testing.await;
        self.forget_secrets(&provider, before.as_ref()).await?;
        Ok(list?.models.len())
    }

    /// Its key goes too. Agents that used it need another model.
    pub async fn remove_provider(&self, id: &ProviderId) -> Result<()> {
        let mut writer = self.write().await?;
        let provider = provider_with_id(&mut writer, id).await?;
        writer.remove_provider(id).await?;
        writer.commit().await?;
        self.forget_secrets(&provider, None).await
    }

    async fn provider_before(&self, id: Option<&ProviderId>) -> Result<Option<Provider>> {
        match id {
            Some(id) => provider_with_id(&mut self.store.read().await?, id).await.map(Some),
            None => Ok(None),
        }
    }

    async fn place_secrets(
        &self,
        provider: &mut Provider,
        form: &ProviderForm,
        before: Option<&Provider>,
    ) -> Result<()> {
        let origin = origin(&provider.url)?;
        if let Some(key) = &form.key {
            provider.key = Some(self.place(key, &origin, before.and_then(|before| before.key.as_ref())).await?);
        }
        for header in &form.headers {
            let name = header.name.trim().to_owned();
            let saved = before.and_then(|before| before.headers.iter().find(|saved| same_name(&saved.name, &name)));
            let value = self.place(&header.value, &origin, saved.map(|saved| &saved.value)).await?;
            provider.headers.push(Header { name, value });
        }
        Ok(())
    }

    async fn place(&self, key: &KeyForm, origin: &str, saved: Option<&Secret>) -> Result<Secret> {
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
            (KeyForm::Keyring(value), _) => self.keys.store(origin, clean_key(value.expose_secret())?).await,
            (KeyForm::Memory(value), _) => Ok(self.keys.hold(origin, clean_key(value.expose_secret())?)),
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

    async fn forget_secrets(&self, of: &Provider, except_of: Option<&Provider>) -> Result<()> {
        let kept: Vec<&Secret> = except_of.into_iter().flat_map(Provider::secrets).collect();
        let unused: Vec<&Secret> = of.secrets().filter(|secret| !kept.contains(secret)).collect();
        for secret in unused {
            self.keys.forget(secret).await.map_err(|error| {
                let advice = "That is done, but the old key could not be taken out of the keyring. Remove it there.";
                Error::new(ErrorCode::KeyringUnavailable, advice).with_detail(error)
            })?;
        }
        Ok(())
    }
}
