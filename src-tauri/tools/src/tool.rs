use std::sync::OnceLock;

use bobbin_domain::{OwnTool, ToolSpec};
use jsonschema::Validator;
use serde_json::Value;

use crate::{BuiltIn, Plan, Request, Served, own};

/// What a tool does with the thread's folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    None,
    Read,
    Edit,
    Command,
}

impl Access {
    /// Whether a call has to let an earlier one of its turn finish first. None overtakes one that is held back.
    pub fn waits_for(self, earlier: Self, is_held: bool) -> bool {
        let can_share = self == earlier && (self == Self::Read || self == Self::Command && !is_held);
        self != Self::None && earlier != Self::None && !can_share
    }

    pub fn changes_files(self) -> bool {
        matches!(self, Self::Edit | Self::Command)
    }
}

pub struct Tool {
    pub spec: ToolSpec,
    kind: Kind,
    /// `None` for a schema that does not compile, whose server is left to check the arguments.
    validator: OnceLock<Option<Validator>>,
}

enum Kind {
    BuiltIn(&'static BuiltIn),
    Own(OwnTool),
    Served(Served),
}

impl Tool {
    fn new(spec: ToolSpec, kind: Kind) -> Self {
        Self { spec, kind, validator: OnceLock::new() }
    }

    pub fn built_in(tool: &'static BuiltIn) -> Self {
        Self::new(tool.spec(), Kind::BuiltIn(tool))
    }

    pub fn own(tool: OwnTool) -> Self {
        Self::new(own::spec(&tool), Kind::Own(tool))
    }

    pub fn served(spec: ToolSpec, served: Served) -> Self {
        Self::new(spec, Kind::Served(served))
    }

    pub fn access(&self) -> Access {
        match &self.kind {
            Kind::BuiltIn(tool) => tool.access,
            Kind::Own(_) | Kind::Served(_) => Access::None,
        }
    }

    /// Compiles the schema, once.
    pub fn warm_up(&self) -> Option<&Validator> {
        self.validator.get_or_init(|| jsonschema::validator_for(&self.spec.parameters).ok()).as_ref()
    }

    /// Changes nothing yet. An error is what the model has to correct.
    pub async fn plan(&self, mut request: Request) -> Result<Plan, String> {
        let Value::Object(arguments) = &mut request.arguments else {
            return Err("The arguments are not valid: they must be a JSON object.".into());
        };
        // Many models write null for what they mean to leave out. To a server, null may mean something.
        if !matches!(self.kind, Kind::Served(_)) {
            arguments.retain(|_, value| !value.is_null());
        }
        if let Some(Err(error)) = self.warm_up().map(|validator| validator.validate(&request.arguments)) {
            return Err(format!("The arguments are not valid: {error}"));
        }
        match &self.kind {
            Kind::BuiltIn(tool) => (tool.plan)(request).await,
            Kind::Own(tool) => own::plan(tool, request).await,
            Kind::Served(served) => Ok(served.plan(&self.spec.name, request)),
        }
    }
}

/// Whether what a user entered fits a server's form. The error names the field.
pub fn check_form(schema: &Value, values: &serde_json::Map<String, Value>) -> Result<(), String> {
    let Ok(validator) = jsonschema::options().should_validate_formats(true).build(schema) else { return Ok(()) };
    validator.validate(&values.clone().into()).map_err(|error| {
        let name = error.instance_path().as_str().split('/').nth(1).unwrap_or_default();
        format!("{}: {error}.", schema["properties"][name]["title"].as_str().unwrap_or(name))
    })
}

pub fn check_schema(schema: &Value) -> Result<Validator, String> {
    jsonschema::validator_for(schema).map_err(|error| format!("The output schema is not valid: {error}."))
}

/// Whether a model's answer is JSON that follows the schema. The error says where it does not.
pub fn check_answer(schema: &Value, answer: &str) -> Result<(), String> {
    let validator = check_schema(schema)?;
    let answer = serde_json::from_str(answer).map_err(|error| format!("It is not JSON: {error}"))?;
    // Masked, since an error is stored before any guardrail has seen it.
    validator.validate(&answer).map_err(|error| format!("At \"{}\": {}", error.instance_path(), error.masked()))
}
