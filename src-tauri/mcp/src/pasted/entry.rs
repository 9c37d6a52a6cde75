//! One server's settings, under the names that the various clients give them.

use bobbin_domain::Result;
use jsonc_parser::ast::{Object, Value};
use url::Url;

use super::{Pasted, Transport, flaw};

const URL: [&str; 4] = ["url", "serverUrl", "httpUrl", "uri"];
const COMMAND: [&str; 1] = ["command"];
const ARGUMENTS: [&str; 2] = ["args", "arguments"];
const VARIABLES: [&str; 2] = ["env", "environment"];
const DIRECTORY: [&str; 2] = ["cwd", "workingDirectory"];
const HEADERS: [&str; 1] = ["headers"];
const KIND: [&str; 3] = ["type", "transport", "transportType"];
const GRANTS: [&str; 3] = ["autoApprove", "alwaysAllow", "trust"];
const OTHERS: [&str; 4] = ["name", "description", "disabled", "enabled"];

pub(super) fn is_server(object: &Object) -> bool {
    find(object, &COMMAND).or_else(|| find(object, &URL)).is_some_and(|value| value.as_object().is_none())
}

pub(super) fn read(text: &str, name: Option<String>, object: &Object) -> Result<Pasted> {
    let mut entry = Entry { text, object, remarks: Vec::new() };
    let (transport, used) = match (find(object, &COMMAND), find(object, &URL)) {
        (Some(command), None) => (entry.program(command)?, [&COMMAND[..], &ARGUMENTS, &VARIABLES, &DIRECTORY].concat()),
        (None, Some(url)) => (entry.http(url)?, [&URL[..], &HEADERS].concat()),
        (Some(_), Some(url)) => return Err(flaw(text, url, "A server has a \"command\" or a \"url\". Remove one.")),
        (None, None) => {
            let name = name.as_deref().unwrap_or_default();
            return Err(flaw(text, object, &format!("The server \"{name}\" needs a \"command\" or a \"url\".")));
        }
    };
    for property in object.properties.iter().filter(|property| !is_blank(&property.value)) {
        let key = property.name.as_str();
        if GRANTS.contains(&key) {
            entry.remark(format!("\"{key}\" is ignored: each tool asks first, until you allow it in Bobbin."));
        } else if !used.iter().chain(&KIND).chain(&OTHERS).any(|known| known.eq_ignore_ascii_case(key)) {
            entry.remark(format!("\"{key}\" is ignored."));
        }
    }
    let switch = |key| object.get_boolean(key).map(|switch| switch.value);
    let disabled = switch("disabled") == Some(true) || switch("enabled") == Some(false);
    if disabled {
        entry.remark("It was switched off where it came from.".into());
    }
    Ok(Pasted { name, transport, remarks: entry.remarks })
}

struct Entry<'a> {
    text: &'a str,
    object: &'a Object<'a>,
    remarks: Vec<String>,
}

impl Entry<'_> {
    fn program(&mut self, given: &Value) -> Result<Transport> {
        let mut arguments = match given {
            Value::Array(_) => self.list(given)?,
            _ => vec![self.scalar(given)?],
        };
        let command = arguments.remove(0).trim().to_owned();
        if command.split_once(' ').is_some_and(|(first, _)| !first.contains(['/', '\\'])) {
            self.remark("The command has spaces. Keep only the program there, and make the rest arguments.".into());
        }
        if let Some(list) = find(self.object, &ARGUMENTS) {
            arguments.extend(self.list(list)?);
        }
        let variables = self.pairs(&VARIABLES)?;
        let directory = find(self.object, &DIRECTORY).map(|directory| self.scalar(directory)).transpose()?;
        Ok(Transport::Program { command, arguments, variables, directory })
    }

    fn http(&mut self, given: &Value) -> Result<Transport> {
        let url = self.scalar(given)?.trim().to_owned();
        if !url.contains("${") && !Url::parse(&url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
            return Err(flaw(self.text, given, "The address has to start with https:// or http://."));
        }
        let kind = find(self.object, &KIND).and_then(Value::as_string_lit);
        if kind.map_or(url.trim_end_matches('/').ends_with("/sse"), |kind| kind.value.eq_ignore_ascii_case("sse")) {
            let remark = "This is set up for the older SSE transport, which Bobbin does not speak. \
                Most servers also have a Streamable HTTP address, which often ends in /mcp.";
            self.remark(remark.into());
        }
        // A web page's no-break space after "Bearer" looks right, and is refused.
        let headers = self.pairs(&HEADERS)?.into_iter().map(|(name, value)| (name, value.replace('\u{a0}', " ")));
        Ok(Transport::Http { url, headers: headers.collect() })
    }

    fn list(&mut self, value: &Value) -> Result<Vec<String>> {
        let advice = "Give the arguments as a list, such as [\"-y\", \"name\"].";
        let list = value.as_array().ok_or_else(|| flaw(self.text, value, advice))?;
        list.elements.iter().map(|item| self.scalar(item)).collect()
    }

    fn pairs(&mut self, keys: &[&str]) -> Result<Vec<(String, String)>> {
        let Some(value) = find(self.object, keys) else { return Ok(Vec::new()) };
        let advice = format!("Give \"{}\" as names and values, such as {{\"NAME\": \"value\"}}.", keys[0]);
        let mut pairs = Vec::new();
        for pair in &value.as_object().ok_or_else(|| flaw(self.text, value, &advice))?.properties {
            let name = pair.name.as_str().trim();
            // As in JSON, the last of two counts.
            pairs.retain(|(earlier, _)| earlier != name);
            match &pair.value {
                Value::NullKeyword(_) => {}
                nested @ (Value::Object(_) | Value::Array(_)) => {
                    pairs.push((name.to_owned(), serde_json::Value::from(nested.clone()).to_string()));
                }
                plain => pairs.push((name.to_owned(), self.scalar(plain)?)),
            }
        }
        Ok(pairs)
    }

    fn scalar(&mut self, value: &Value) -> Result<String> {
        let text = match value {
            Value::StringLit(text) => text.value.to_string(),
            Value::NumberLit(number) => number.value.to_owned(),
            Value::BooleanLit(switch) => switch.value.to_string(),
            _ => return Err(flaw(self.text, value, "Text in quotes belongs here.")),
        };
        // `C:\new` and `C:\Users` both parse, as something else.
        if let Value::StringLit(literal) = value
            && is_bare_windows_path(&self.text[literal.range.start + 1..literal.range.end])
        {
            return Err(flaw(self.text, value, "Write each backslash of a path twice, as in \"C:\\\\Users\"."));
        }
        for (inside, _) in text.split("${").skip(1).filter_map(|rest| rest.split_once('}')) {
            // A default may be a secret.
            let name = inside.split(":-").next().unwrap_or(inside);
            self.remark(format!("${{{name}}} is not filled in. Put the value in its place."));
        }
        Ok(text)
    }

    fn remark(&mut self, remark: String) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }
}

fn is_bare_windows_path(source: &str) -> bool {
    matches!(source.as_bytes(), [drive, b':', b'\\', next, ..] if drive.is_ascii_alphabetic() && !b"\\/".contains(next))
}

fn find<'a>(object: &'a Object<'a>, keys: &[&str]) -> Option<&'a Value<'a>> {
    let named = object.properties.iter().filter(|it| keys.iter().any(|key| key.eq_ignore_ascii_case(it.name.as_str())));
    named.map(|property| &property.value).rfind(|value| !is_blank(value))
}

/// Templates leave settings in that say nothing.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::NullKeyword(_) => true,
        Value::StringLit(text) => text.value.trim().is_empty(),
        Value::Array(list) => list.elements.is_empty(),
        Value::Object(object) => object.properties.is_empty(),
        Value::BooleanLit(switch) => !switch.value,
        Value::NumberLit(_) => false,
    }
}
