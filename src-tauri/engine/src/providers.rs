use bobbin_access::origin;
use bobbin_domain::limits::clean_name;
use bobbin_domain::{BUILTIN, DEFAULT_RETRIES, Error, ErrorCode, Protocol, Provider, ProviderId, Result, same_name};
use bobbin_store::Reader;
use serde::Deserialize;
use ts_rs::TS;

use crate::names::{find_named, name_taken, unknown_name};
use crate::{Engine, KeyForm, NamedKeyForm};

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
    pub headers: Vec<NamedKeyForm>,
    pub ca_file: Option<String>,
    pub retries: Option<u32>,
}

impl From<&Provider> for ProviderForm {
    fn from(provider: &Provider) -> Self {
        Self {
            name: provider.name.clone(),
            protocol: provider.protocol,
            url: provider.url.clone(),
            preset: provider.preset.clone(),
            key: provider.key.as_ref().map(|_| KeyForm::Keep),
            headers: NamedKeyForm::keeping(&provider.headers),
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
        let preset = find_named("preset", id, bobbin_providers::presets().to_vec(), |preset| preset.id)?;
        let url = if preset.url_is_example { self.url } else { preset.url.into() };
        Ok(Self { protocol: preset.protocol, url, preset: Some(preset.id.into()), ..self })
    }

    /// The provider without its secrets.
    fn checked(&self, before: Option<&Provider>) -> Result<Provider> {
        if same_name(&self.name, BUILTIN) || before.is_some_and(Provider::is_builtin) {
            return Err(Error::invalid(
                "The provider builtin is Bobbin's own, and has no settings. See: bobbin model --help",
            ));
        }
        let endpoint = bobbin_providers::endpoint(self.protocol, &self.url)?;
        let retries = self.retries.unwrap_or(DEFAULT_RETRIES);
        if retries > MOST_RETRIES || self.headers.len() > MOST_HEADERS {
            let advice = format!("A provider can have at most {MOST_RETRIES} retries and {MOST_HEADERS} headers.");
            return Err(Error::invalid(advice));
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
            None if same_name(name, BUILTIN) => self.list_builtin().await,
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
        let outcome = saving.await;
        self.settle_secrets(outcome, provider.secrets().collect(), before.iter().flat_map(Provider::secrets).collect())
            .await?;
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
        self.forget_secrets(provider.secrets().collect(), before.iter().flat_map(Provider::secrets).collect()).await?;
        Ok(list?.models.len())
    }

    /// Its key goes too. Agents that used it need another model.
    pub async fn remove_provider(&self, id: &ProviderId) -> Result<()> {
        let mut writer = self.write().await?;
        let provider = provider_with_id(&mut writer, id).await?;
        writer.remove_provider(id).await?;
        writer.commit().await?;
        self.forget_secrets(provider.secrets().collect(), Vec::new()).await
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
        let saved = before.map_or(&[][..], |before| &before.headers);
        self.place_named(&form.headers, &origin, saved, &mut provider.headers).await
    }
}
