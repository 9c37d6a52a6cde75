//! What is known of models without asking their server. `scripts/refresh-catalogue` writes the data.

use bobbin_access::is_local;
use bobbin_domain::{ModelInfo, Price, Provider};
use memchr::memmem;
use url::Url;

use crate::preset::Service;

/// A line for each model: service, name and facts as JSON. Only the line that is asked for is parsed.
const CATALOGUE: &str = include_str!("../catalogue/models.tsv");

/// The services that make models, under whose names gateways offer them.
const MAKERS: [Service; 6] =
    [Service::OpenAi, Service::Anthropic, Service::Gemini, Service::Xai, Service::Mistral, Service::DeepSeek];

const FREE: Price = Price { input: 0.0, output: 0.0, cache_read: None, cache_write: None };

/// What the server listed of `model`, filled in from the bundled catalogue.
pub fn describe(provider: &Provider, model: &str, listed: Option<ModelInfo>) -> ModelInfo {
    let service = Service::of(provider);
    let known = if service.preset().local {
        // Its window is whatever the server was started with, which no catalogue knows.
        let runs_here = Url::parse(&provider.url).is_ok_and(|url| is_local(&url)) && !is_ollama_cloud(model);
        Some(ModelInfo { price: runs_here.then_some(FREE), ..ModelInfo::default() })
    } else {
        find(service, model).or_else(|| at_its_maker(model))
    };
    ModelInfo { id: model.into(), ..listed.unwrap_or_default() }.or(known.unwrap_or_default())
}

/// A local Ollama passes these on to its maker's paid service.
pub fn is_ollama_cloud(model: &str) -> bool {
    model.ends_with(":cloud") || model.ends_with("-cloud")
}

/// A reseller's model has its maker's limits, but not always its price.
fn at_its_maker(model: &str) -> Option<ModelInfo> {
    let name = model.rsplit('/').next()?;
    MAKERS.iter().find_map(|&maker| find(maker, name)).map(|info| ModelInfo { price: None, ..info })
}

fn find(service: Service, model: &str) -> Option<ModelInfo> {
    let line = |name: &str| {
        let key = format!("\n{}\t{name}\t", service.preset().id);
        let start = memmem::find(CATALOGUE.as_bytes(), key.as_bytes())? + key.len();
        serde_json::from_str(CATALOGUE[start..].lines().next()?).ok()
    };
    let model = model.strip_prefix("models/").unwrap_or(model);
    line(model).or_else(|| line(without_date(model)?))
}

/// `name` for a snapshot `name-2026-01-31` or `name-20260131`.
fn without_date(model: &str) -> Option<&str> {
    let (name, date) = model.rsplit_once("-20")?;
    (matches!(date.len(), 6 | 8) && date.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_can_be_found_and_read() {
        let lines = CATALOGUE.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>();
        assert!(lines.len() > 100);
        for line in lines {
            let [service, _, facts] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
            assert!(crate::presets().iter().any(|preset| preset.service.preset().id == service), "{line}");
            assert!(serde_json::from_str::<ModelInfo>(facts).is_ok(), "{line}");
        }
    }
}
