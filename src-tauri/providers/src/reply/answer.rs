use std::collections::{HashSet, VecDeque};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use bobbin_domain::{Delta, MessageId, Native, Source, Usage};
use serde_json::Value;

use crate::failure::Fault;
use crate::json::Fields;
use crate::prompt::short_id;
use crate::{Finish, ModelEvent};

/// What decoders write to. It keeps the promises that [`ModelEvent`] makes, whatever a service sends.
#[derive(Default)]
pub struct Answer {
    pub events: VecDeque<ModelEvent>,
    /// Set by the service's terminal signal. From then on the body may end.
    pub reason: Option<Finish>,
    /// Nothing follows, so there is no need to wait for the end of the body.
    pub is_closed: bool,
    /// A payload was in the expected protocol.
    pub has_begun: bool,
    cost: Option<f64>,
    usage: Option<Usage>,
    has_calls: bool,
    ids: HashSet<String>,
    cited: HashSet<String>,
    renamed_tools: Vec<(String, String)>,
}

impl Answer {
    pub fn new(renamed_tools: Vec<(String, String)>) -> Self {
        Self { renamed_tools, ..Self::default() }
    }

    fn push(&mut self, delta: Delta) {
        self.events.push_back(ModelEvent::Delta(delta));
    }

    fn push_text(&mut self, text: String, delta: impl FnOnce(String) -> Delta) {
        if !text.is_empty() {
            self.push(delta(text));
        }
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.push_text(text.into(), Delta::Text);
    }

    pub fn reasoning(&mut self, text: impl Into<String>) {
        self.push_text(text.into(), Delta::Reasoning);
    }

    /// Returns the id that the call goes by.
    pub fn start_call(&mut self, id: &str, name: &str) -> String {
        let id = self.unique(id);
        let name = self.renamed_tools.iter().find(|(told, _)| told == name).map_or(name, |(_, own)| own).into();
        self.has_calls = true;
        self.push(Delta::CallStarted { id: id.clone(), name });
        id
    }

    pub fn arguments(&mut self, id: &str, text: impl Into<String>) {
        self.push_text(text.into(), |text| Delta::CallArguments { id: id.into(), text });
    }

    /// Returns the id that the call goes by.
    pub fn start_hosted(&mut self, id: &str, name: &str) -> String {
        let id = self.unique(id);
        self.push(Delta::HostedStarted { id: id.clone(), name: name.into() });
        id
    }

    pub fn end_hosted(&mut self, id: String, summary: &str) {
        self.push(Delta::HostedEnded { id, summary: summary.into() });
    }

    fn unique(&mut self, given: &str) -> String {
        let mut id = given.to_owned();
        while id.is_empty() || !self.ids.insert(id.clone()) {
            id = short_id(MessageId::generate());
        }
        id
    }

    /// Cites a web page, given as a URL or as an object with a URL and a title.
    pub fn cite(&mut self, page: &Value) {
        let Some(url) = [page, &page["url"], &page["uri"]].into_iter().find_map(Value::as_str) else { return };
        if (url.starts_with("https://") || url.starts_with("http://")) && self.cited.insert(url.into()) {
            let title = page["title"].some_text().unwrap_or(url).into();
            self.push(Delta::Source(Source { url: url.into(), title }));
        }
    }

    pub fn image(&mut self, media_type: &str, base64: &str) -> Result<(), Fault> {
        if media_type.starts_with("image/") && !base64.is_empty() {
            let bytes = STANDARD_NO_PAD.decode(base64.trim_end_matches('='));
            let bytes = bytes.map_err(|error| Fault::Garbled(format!("an image is not base64: {error}")))?;
            self.events.push_back(ModelEvent::Image { media_type: media_type.into(), bytes });
        }
        Ok(())
    }

    pub fn usage(&mut self, usage: Usage) {
        if self.usage.replace(usage) != Some(usage) {
            self.events.push_back(ModelEvent::Usage(usage));
        }
    }

    /// Takes the cost from a `usage` object, as OpenRouter, Perplexity and xAI state it.
    pub fn cost(&mut self, usage: &Value) {
        // With the user's own key at the model's maker, OpenRouter's figure is only its fee.
        let upstream = usage["cost_details"]["upstream_inference_cost"].as_f64().filter(|_| usage["is_byok"] == true);
        let stated = usage["cost"].as_f64().map(|cost| cost + upstream.unwrap_or_default());
        // Azure passes on xAI's field with a zero that is not its price.
        let ticks = usage["cost_in_usd_ticks"].as_f64().filter(|&ticks| ticks > 0.0);
        let cost = stated.or(usage["cost"]["total_cost"].as_f64()).or(ticks.map(|ticks| ticks / 1e10));
        self.cost = cost.filter(|&cost| cost >= 0.0).or(self.cost);
    }

    pub fn close(&mut self, reason: Finish) {
        (self.reason, self.is_closed) = (Some(reason), true);
    }

    pub fn finish(&mut self, reason: Finish, native: Option<Native>) {
        let reason = match reason {
            Finish::Stop | Finish::ToolCalls | Finish::Paused if self.has_calls => Finish::ToolCalls,
            Finish::ToolCalls => Finish::Stop,
            other => other,
        };
        self.events.push_back(ModelEvent::Finished { reason, native, cost: self.cost });
    }
}
