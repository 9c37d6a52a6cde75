//! Servers from the JSON that their READMEs give, as people paste it. Nothing is expanded or started.

mod entry;
mod repair;

use bobbin_domain::{Error, Result};
use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseError;

/// Where Claude and Cursor, VS Code, and Zed keep their servers.
const SECTIONS: [&str; 5] = ["mcpServers", "mcp_servers", "mcp", "servers", "context_servers"];

#[derive(Clone, Debug, PartialEq)]
pub struct Pasted {
    pub name: Option<String>,
    pub transport: Transport,
    /// Sentences for the user: what was left out, and what is still to fill in.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Transport {
    Program { command: String, arguments: Vec<String>, variables: Vec<(String, String)>, directory: Option<String> },
    Http { url: String, headers: Vec<(String, String)> },
}

/// At least one server, or an error that names the line.
pub fn read_pasted(text: &str) -> Result<Vec<Pasted>> {
    let text = repair::unfence(text);
    // Curly quotes may be meant, inside a string, so they are straightened only if nothing else helps.
    let readings = [repair::enclose(&text), repair::enclose(&repair::straighten(&text))];
    let (text, root) = match parse(&readings[0]) {
        Ok(root) => (&readings[0], root),
        Err(_) => (&readings[1], parse(&readings[1]).map_err(not_json)?),
    };
    let mut servers = Vec::new();
    if let Some(root) = &root {
        collect(text, root, &mut servers)?;
    }
    if servers.is_empty() {
        return Err(Error::invalid("There is no server in this. Paste JSON that has a \"command\" or a \"url\"."));
    }
    Ok(servers)
}

fn parse(text: &str) -> Result<Option<Value<'_>>, ParseError> {
    // The default options allow comments, trailing commas and the rest of JSON5.
    Ok(jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())?.value)
}

fn not_json(error: ParseError) -> Error {
    let advice = format!("Line {} is not valid JSON. Check its quotes and brackets.", error.line_display());
    Error::invalid(advice).with_detail(error.kind())
}

fn collect(text: &str, value: &Value, servers: &mut Vec<Pasted>) -> Result<()> {
    let object = match value {
        Value::Array(list) => return list.elements.iter().try_for_each(|item| collect(text, item, servers)),
        Value::Object(object) => object,
        _ => return Ok(()),
    };
    if entry::is_server(object) {
        servers.push(read(text, object.get_string("name").map(|name| &*name.value), object)?);
        return Ok(());
    }
    // A server may itself be called "mcp".
    let is_section = |name, value: &Value| SECTIONS.contains(&name) && !value.as_object().is_some_and(entry::is_server);
    let mut sections = object.properties.iter().filter(|it| is_section(it.name.as_str(), &it.value)).peekable();
    if sections.peek().is_some() {
        return sections.try_for_each(|section| collect(text, &section.value, servers));
    }
    for property in &object.properties {
        let (name, Some(server)) = (property.name.as_str(), property.value.as_object()) else { continue };
        if servers.iter().any(|earlier| earlier.name.as_deref() == Some(name.trim())) {
            return Err(flaw(text, server, &format!("A second server is called \"{name}\". Rename one of them.")));
        }
        servers.push(read(text, Some(name), server)?);
    }
    Ok(())
}

fn read(text: &str, name: Option<&str>, server: &Object) -> Result<Pasted> {
    let name = name.map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned);
    entry::read(text, name, server)
}

fn flaw(text: &str, at: &impl Ranged, advice: &str) -> Error {
    Error::invalid(format!("Line {}: {advice}", text[..at.start()].matches('\n').count() + 1))
}
