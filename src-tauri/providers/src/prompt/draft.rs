use std::borrow::Cow;
use std::collections::BTreeMap;

use bobbin_domain::{Effort, Protocol, ToolChoice};
use serde::Serialize;
use serde_json::{Value, json};

use super::names::tool_name;
use super::{Parameter, Prompt, Turn, schema};
use crate::preset::Service;
use crate::server::Server;

const EFFORTS: &[Effort] =
    &[Effort::None, Effort::Minimal, Effort::Low, Effort::Medium, Effort::High, Effort::Xhigh, Effort::Max];

/// A request in the making. It decides what is sent, and each protocol how that is spelt.
pub struct Draft<'a> {
    pub server: &'a Server,
    pub prompt: Prompt<'a>,
    pub sent: Vec<Parameter>,
    /// One that only this request needs.
    pub header: Option<(&'static str, &'static str)>,
}

pub struct Tool<'a> {
    pub name: Cow<'a, str>,
    pub description: &'a str,
    pub parameters: Value,
}

/// A tool choice other than the model's own.
#[derive(PartialEq)]
pub enum Choice<'a> {
    None,
    Required,
    Tool(Cow<'a, str>),
}

impl Tool<'_> {
    /// The declaration, with the schema under `key`.
    pub fn declare(self, key: &str) -> Value {
        let mut declaration = json!({ "name": self.name });
        if !self.description.is_empty() {
            declaration["description"] = self.description.into();
        }
        declaration[key] = self.parameters;
        declaration
    }

    /// The declaration as Chat Completions wraps it.
    pub fn into_function(self) -> Value {
        Value::from_iter([("type", "function".into()), ("function", self.declare("parameters"))])
    }
}

impl<'a> Draft<'a> {
    pub fn new(server: &'a Server, prompt: &Prompt<'a>) -> Self {
        Self { server, prompt: *prompt, sent: Vec::new(), header: None }
    }

    pub fn omits(&self, parameter: Parameter) -> bool {
        !self.prompt.omit.is_empty() && self.prompt.omit.contains(&parameter.name())
    }

    /// Whether `parameter` may be sent. Ask last, because a yes is recorded as sent.
    pub fn sends(&mut self, parameter: Parameter) -> bool {
        let allowed = !self.omits(parameter);
        self.sent.extend(allowed.then_some(parameter));
        allowed
    }

    fn offer<T>(&mut self, parameter: Parameter, value: Option<T>) -> Option<T> {
        value.filter(|_| self.sends(parameter))
    }

    pub fn model(&self) -> &'a str {
        &self.prompt.model.id
    }

    pub fn model_is(&self, families: &[&str]) -> bool {
        let model = self.model().to_lowercase();
        families.iter().any(|family| model.contains(family))
    }

    /// Sets the temperature and the top P, which is spelt `top_p`, where they are to be sent.
    pub fn set_sampling(&mut self, settings: &mut Value, top_p: &str) {
        for (key, value) in [("temperature", self.temperature()), (top_p, self.top_p())] {
            if let Some(value) = value {
                settings[key] = value.into();
            }
        }
    }

    pub fn temperature(&mut self) -> Option<f64> {
        self.sampling(Parameter::Temperature, self.prompt.generation.temperature)
    }

    pub fn top_p(&mut self) -> Option<f64> {
        self.sampling(Parameter::TopP, self.prompt.generation.top_p)
    }

    fn sampling(&mut self, parameter: Parameter, value: Option<f64>) -> Option<f64> {
        let reasons_at_openai = self.server.service.is_openai()
            && self.prompt.model.reasons == Some(true)
            && self.nearest_effort().is_some_and(|effort| effort != Effort::None);
        let is_taken = self.prompt.model.takes_sampling != Some(false) && !reasons_at_openai;
        self.offer(parameter, value.filter(|_| is_taken))
    }

    /// The agent's limit, within the model's.
    pub fn max_output(&self) -> Option<u32> {
        Some(self.prompt.generation.max_output_tokens?.min(self.prompt.model.max_output.unwrap_or(u32::MAX)))
    }

    pub fn effort(&mut self) -> Option<Effort> {
        let effort = self.offer(Parameter::Effort, self.nearest_effort());
        self.sent.extend(effort.map(Parameter::EffortOf));
        effort
    }

    fn nearest_effort(&self) -> Option<Effort> {
        let wanted = self.prompt.generation.effort.filter(|_| self.prompt.model.reasons != Some(false))?;
        let offered = self.prompt.model.efforts.as_deref().unwrap_or(EFFORTS).iter().copied();
        let offered = offered.filter(|&effort| !self.omits(Parameter::EffortOf(effort)));
        // A little reasoning is never rounded to none.
        let usable = offered.filter(|&effort| effort != Effort::None || wanted == Effort::None);
        usable.min_by_key(|&effort| (effort as u8).abs_diff(wanted as u8))
    }

    pub fn can_call_tools(&self) -> bool {
        self.prompt.model.calls_tools != Some(false) && !self.omits(Parameter::Tools)
    }

    /// The tools to declare, with `adapt` applied to each schema.
    pub fn tools(&mut self, adapt: fn(&mut Value)) -> Vec<Tool<'a>> {
        if self.prompt.tools.is_empty() || !self.can_call_tools() {
            return Vec::new();
        }
        self.sent.push(Parameter::Tools);
        let tools = self.prompt.tools.iter().map(|tool| {
            let mut parameters = schema::for_tool(&tool.parameters);
            adapt(&mut parameters);
            Tool { name: tool_name(&tool.name), description: &tool.description, parameters }
        });
        tools.collect()
    }

    /// Ask after [`Self::tools`].
    pub fn tool_choice(&mut self) -> Option<Choice<'a>> {
        let choice = match &self.prompt.generation.tool_choice {
            _ if !self.sent.contains(&Parameter::Tools) => None,
            ToolChoice::None => Some(Choice::None),
            ToolChoice::Required => Some(Choice::Required),
            ToolChoice::Tool(name) if self.prompt.tools.iter().any(|tool| tool.name == *name) => {
                Some(Choice::Tool(tool_name(name)))
            }
            _ => None,
        };
        self.offer(Parameter::ToolChoice, choice)
    }

    pub fn output_schema(&mut self) -> Option<Value> {
        // In its other protocols llama.cpp ignores a schema without a word.
        let is_read = self.server.service != Service::LlamaCpp || self.server.protocol == Protocol::Chat;
        self.offer(Parameter::OutputSchema, self.prompt.generation.output_schema.clone().filter(|_| is_read))
    }

    pub fn searches(&mut self) -> bool {
        self.prompt.generation.web_search && self.sends(Parameter::WebSearch)
    }

    pub fn cache_key(&mut self) -> Option<&'a str> {
        let key = self.prompt.cache_key;
        self.offer(Parameter::Caching, (!key.is_empty()).then(|| &key[..key.floor_char_boundary(64)]))
    }

    /// Claude caches only when asked, also through OpenRouter.
    pub fn mark_for_openrouter_cache(&mut self, body: &mut Value) {
        if self.server.service == Service::OpenRouter
            && self.model_is(&["anthropic/"])
            && self.sends(Parameter::Caching)
        {
            body["cache_control"] = json!({ "type": "ephemeral" });
        }
    }

    /// The instructions, unless the model has no system role. They then open the first of `turns`.
    pub fn system_message(&mut self, turns: &mut [Turn]) -> Option<Cow<'a, str>> {
        let instructions = self.instructions()?;
        if let (false, [Turn::User(first, _), ..]) = (self.sends(Parameter::SystemRole), turns) {
            *first = format!("{instructions}\n\n{first}").into();
            return None;
        }
        Some(instructions)
    }

    /// Ask after [`Self::output_schema`]: a schema that is not sent as such is asked for here.
    pub fn instructions(&self) -> Option<Cow<'a, str>> {
        let instructions = self.prompt.instructions;
        match &self.prompt.generation.output_schema {
            Some(schema) if !self.sent.contains(&Parameter::OutputSchema) => {
                let all = format!("{instructions}\n\nAnswer with nothing but JSON that follows this schema:\n{schema}");
                Some(all.trim_start().to_owned().into())
            }
            _ => (!instructions.trim_start().is_empty()).then(|| instructions.into()),
        }
    }

    /// The body: `settings`, and `history` under `key`. The history is written without being copied first.
    pub fn body(settings: &Value, key: &str, history: &impl Serialize) -> Vec<u8> {
        #[derive(Serialize)]
        struct Body<'b, H> {
            #[serde(flatten)]
            settings: &'b Value,
            #[serde(flatten)]
            history: BTreeMap<&'b str, &'b H>,
        }
        serde_json::to_vec(&Body { settings, history: [(key, history)].into() })
            .expect("a request has only string keys")
    }
}

/// The tokens of reasoning that stand for an effort, within what every model with a budget takes.
pub fn thinking_budget(effort: Effort) -> u32 {
    match effort {
        Effort::None => 0,
        Effort::Minimal => 1024,
        Effort::Low => 2048,
        Effort::Medium => 8192,
        Effort::High => 16384,
        Effort::Xhigh | Effort::Max => 24576,
    }
}
