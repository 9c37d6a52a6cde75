//! Markdown that begins with YAML, as agents' files and skills do.

use bobbin_documents::Content;
use bobbin_domain::{Error, Result};
use serde_json::{Map, Value};

use crate::Upload;

const MOST_BYTES: usize = 4 << 20;

/// The fields, with their names in lower case and `_` for `-`, and the text below them.
pub fn split(name: &str, text: &str) -> Result<(Map<String, Value>, String)> {
    let mut lines = text.trim_start().lines();
    let is_fence = |line: &str| line.trim_end() == "---";
    if !lines.next().is_some_and(is_fence) || !lines.clone().any(is_fence) {
        return Err(Error::invalid(format!(
            "{name} does not begin with front matter: fields such as name, between two lines of ---."
        )));
    }
    // With the lines before it left blank, so that an error has the file's own line number.
    let mut yaml = "\n".repeat(text[..text.len() - text.trim_start().len()].matches('\n').count());
    lines.by_ref().take_while(|line| !is_fence(line)).for_each(|line| yaml.extend(["\n", line]));
    if yaml.trim().is_empty() {
        return Err(Error::invalid(format!(
            "{name} has no fields between its first two lines of ---. Is one of them doubled?"
        )));
    }
    // Text that was copied from a web page has them, and they look like any other.
    let hint = match yaml.lines().position(|line| line.contains('\u{a0}')) {
        Some(index) => format!(" Line {} has a no-break space, which YAML does not take for a space.", index + 1),
        None => String::new(),
    };
    // Or an agent named No would be false.
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let fields: Map<String, Value> = serde_saphyr::from_str_with_options(&yaml, options).map_err(|error| {
        Error::invalid(format!("The front matter of {name} is not valid YAML.{hint}")).with_detail(error)
    })?;
    let fields = fields.into_iter().map(|(key, value)| (key.trim().to_lowercase().replace('-', "_"), value));
    Ok((fields.filter(|(_, value)| !value.is_null()).collect(), lines.collect::<Vec<_>>().join("\n").trim().into()))
}

pub async fn read(Upload { name, bytes }: Upload) -> Result<(Map<String, Value>, String)> {
    if bytes.len() > MOST_BYTES {
        return Err(Error::invalid(format!("{name} is larger than {} MB.", MOST_BYTES >> 20)));
    }
    match bobbin_documents::read(&name, bytes.into()).await.map_err(Error::invalid)? {
        Content::Text(document) => split(&name, &document.text()),
        Content::Picture { .. } => Err(Error::invalid(format!("{name} is an image."))),
    }
}

pub fn join(fields: &Map<String, Value>, body: &str) -> String {
    format!("---\n{}---\n\n{body}\n", serde_saphyr::to_string(fields).expect("JSON is YAML"))
}
