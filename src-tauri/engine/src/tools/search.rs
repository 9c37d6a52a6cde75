use bobbin_access::origin;
use bobbin_domain::{Error, Result, SearchService, WebSearch};
use serde::Deserialize;
use ts_rs::TS;

use crate::{Engine, KeyForm, Notice};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct SearchForm {
    pub service: SearchService,
    /// Empty for the service's own.
    pub url: String,
    pub key: Option<KeyForm>,
}

impl Engine {
    pub async fn web_search(&self) -> Result<Option<WebSearch>> {
        self.store.read().await?.web_search().await
    }

    /// It makes no request. `None` leaves `web_search` without a service.
    pub async fn save_web_search(&self, form: Option<SearchForm>) -> Result<()> {
        let saved = self.web_search().await?.and_then(|before| before.key);
        let search = match form {
            Some(SearchForm { service, url, key }) => {
                let url = Some(url.trim()).filter(|url| !url.is_empty()).or(bobbin_web::default_base(service));
                let url = url.ok_or_else(|| Error::invalid("Give the address of your SearXNG server."))?;
                let origin = origin(url)?;
                let key = match key {
                    Some(key) => Some(self.place(&key, &origin, saved.as_ref()).await?),
                    None if service == SearchService::Searxng => None,
                    None => return Err(Error::invalid("This service needs a key. Enter one.")),
                };
                Some(WebSearch { service, url: url.into(), key })
            }
            None => None,
        };
        let saving = async {
            let mut writer = self.write().await?;
            writer.save_web_search(search.as_ref()).await?;
            writer.commit().await
        };
        let placed = search.iter().flat_map(|search| &search.key).collect();
        self.settle_secrets(saving.await, placed, saved.iter().collect()).await?;
        self.notify(Notice::Tools);
        Ok(())
    }
}
