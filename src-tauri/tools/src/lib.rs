//! The tools that agents can call. Whether a call may run is the engine's decision.

mod current_time;

use std::pin::Pin;
use std::sync::LazyLock;

use bobbin_domain::{Approval, ToolCall, ToolSpec};
use jsonschema::Validator;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

/// A tool at work. Either text goes to the model, the second as an error.
pub type Work = Pin<Box<dyn Future<Output = Result<String, String>> + Send>>;

/// A tool as the user is told of it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ToolInfo {
    pub name: &'static str,
    /// An imperative, such as "Check the time".
    pub title: &'static str,
    pub note: &'static str,
    /// What a call of it did, such as "Checked the time".
    pub done: &'static str,
    pub default_approval: Approval,
}

pub struct Tool {
    pub info: ToolInfo,
    description: &'static str,
    parameters: fn() -> Value,
    validator: LazyLock<Validator>,
    start: fn(Value) -> Work,
}

static TOOLS: [&Tool; 1] = [&current_time::TOOL];

pub fn all() -> impl Iterator<Item = &'static Tool> {
    TOOLS.into_iter()
}

pub fn find(name: &str) -> Option<&'static Tool> {
    all().find(|tool| tool.info.name == name)
}

fn validator(parameters: &Value) -> Validator {
    jsonschema::validator_for(parameters).expect("built-in schemas are valid")
}

impl Tool {
    pub fn spec(&self) -> ToolSpec {
        ToolSpec { name: self.info.name.into(), description: self.description.into(), parameters: (self.parameters)() }
    }

    /// Compiles the schema ahead of the first call: that takes longer than all the rest of a round trip.
    pub fn warm_up(&self) {
        LazyLock::force(&self.validator);
    }

    /// Work that does nothing until it is polled, or what the model has to correct.
    pub fn prepare(&self, call: &ToolCall) -> Result<Work, String> {
        let arguments =
            call.parsed_arguments().map_err(|error| format!("The arguments are not valid JSON: {error}"))?;
        self.validator.validate(&arguments).map_err(|error| format!("The arguments are not valid: {error}"))?;
        Ok((self.start)(arguments))
    }
}
