use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Secret;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SearchService {
    Searxng,
    Brave,
    Tavily,
}

/// Where `web_search` looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct WebSearch {
    pub service: SearchService,
    pub url: String,
    pub key: Option<Secret>,
}
