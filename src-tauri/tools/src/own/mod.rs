//! The tools that a user makes: a command or an HTTP request, whose arguments stay data.

mod command;
mod request;

use bobbin_domain::limits::check_length;
use bobbin_domain::{Error, OwnTool, Parameter, Preview, Proposal, SERVER_SEPARATOR, Target, ToolSpec, word};
use serde_json::{Map, json};

use crate::call::LASTING;
use crate::{Output, Plan, Request, built_in, definition_of};
use crate::{headers_for, program_for, telltale_values, without_secrets};

const MOST_PARAMETERS: usize = 64;
const DESCRIPTION_CHARS: usize = 4096;
const TIME_LIMIT: std::time::Duration = std::time::Duration::from_secs(120);
const OUTPUT_BYTES: usize = 8 << 20;

pub fn check_own_tool(tool: &OwnTool) -> Result<(), Error> {
    check_name("A tool's name", &tool.name)?;
    if tool.name.contains(SERVER_SEPARATOR) || built_in(&tool.name.to_lowercase()).is_some() {
        return Err(Error::invalid(format!(
            "The name {} is Bobbin's own, or looks like a server's tool. Choose another.",
            tool.name
        )));
    }
    if tool.description.trim().is_empty() {
        return Err(Error::invalid("Describe the tool: that is how a model knows when to use it."));
    }
    check_length("A tool's description", &tool.description, DESCRIPTION_CHARS)?;
    if tool.parameters.len() > MOST_PARAMETERS {
        return Err(Error::invalid(format!("A tool can have at most {MOST_PARAMETERS} parameters.")));
    }
    for (index, Parameter { name, description, .. }) in tool.parameters.iter().enumerate() {
        check_name("A parameter's name", name)?;
        check_length("A parameter's description", description, DESCRIPTION_CHARS)?;
        if tool.parameters[..index].iter().any(|earlier| earlier.name == *name) {
            return Err(Error::invalid(format!("The parameter {name} is named twice.")));
        }
    }
    match &tool.target {
        Target::Http { url, .. } => request::check_template(url, &tool.parameters),
        Target::Program { .. } => Ok(()),
    }
}

/// What every model service takes.
fn check_name(what: &str, name: &str) -> Result<(), Error> {
    let is_plain = name.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c));
    if is_plain && name.len() <= 64 && name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return Ok(());
    }
    Err(Error::invalid(format!("{what} must start with a letter, and can have up to 64 letters, digits, _ and -.")))
}

pub(crate) fn spec(tool: &OwnTool) -> ToolSpec {
    let property = |parameter: &Parameter| {
        let mut schema = json!({ "type": word(&parameter.kind) });
        if !parameter.description.is_empty() {
            schema["description"] = parameter.description.as_str().into();
        }
        (parameter.name.clone(), schema)
    };
    let properties: Map<_, _> = tool.parameters.iter().map(property).collect();
    let required: Vec<_> = tool.parameters.iter().filter(|p| p.required).map(|parameter| &parameter.name).collect();
    let parameters =
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
    ToolSpec { name: tool.name.clone(), description: tool.description.clone(), parameters }
}

pub(crate) async fn plan(tool: &OwnTool, request: Request) -> Result<Plan, String> {
    let http = match &tool.target {
        Target::Http { url, method } => Some(request::Filled::new(*method, url, &request.arguments)?),
        Target::Program { .. } => None,
    };
    if let Some(proposal) = request.leave_to("use", &tool.name, &definition_of(&spec(tool), &tool.target)) {
        let text = match &http {
            Some(http) => http.to_string(),
            None => format!("{}\n\n{:#}", tool.target.line(), request.arguments),
        };
        let caution = http.is_none().then(|| "This is a command of your own, so it runs outside the sandbox.".into());
        let (subject, preview, cautions) = (tool.name.clone(), Preview::Text { text }, Vec::from_iter(caution));
        return Ok(Plan::ask(Proposal { subject, preview, cautions, undo: Some(LASTING.into()), ..proposal }));
    }
    let (tool, Request { scene, arguments, .. }) = (tool.clone(), request);
    Ok(Plan::run(async move |_| {
        let mut values = headers_for(&tool.target, &tool.secrets, &scene.keys).await.map_err(|error| error.message)?;
        let secrets = telltale_values(&values);
        let output = match http {
            Some(http) => within_time(http.send(&scene.http, values)).await,
            None => {
                let folder = scene.folder_path()?;
                values.push(("BOBBIN_FOLDER".into(), folder.to_string_lossy().as_ref().into()));
                let program = program_for(&tool.target, values, folder).expect("a target is a request or a program");
                within_time(command::run(program, arguments)).await
            }
        };
        let output = output.unwrap_or_else(Output::failure);
        Ok(Output { text: without_secrets(output.text, &secrets), ..output })
    }))
}

async fn within_time(work: impl Future<Output = Result<Output, String>>) -> Result<Output, String> {
    let late = || format!("The tool was stopped after {} seconds. It may have taken effect.", TIME_LIMIT.as_secs());
    tokio::time::timeout(TIME_LIMIT, work).await.unwrap_or_else(|_| Err(late()))
}

fn too_much() -> String {
    format!("The tool was stopped because it returned more than {} MB.", OUTPUT_BYTES >> 20)
}
