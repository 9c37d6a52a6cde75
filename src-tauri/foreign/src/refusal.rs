//! What the user is told when nothing can be imported.

use std::io;
use std::path::Path;

use bobbin_domain::{Error, ErrorCode};

use crate::bundle::Bundle;

const ADVICE: &str = "Choose the ZIP or the JSON file that ChatGPT, Claude or Open WebUI exported.";

fn name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// An error that ends the whole import, on its way through code that only knows `io::Error`.
pub fn fatal(error: Error) -> io::Error {
    io::Error::other(error)
}

pub fn no_room(cause: io::Error) -> io::Error {
    let advice = "The import cannot use its temporary file. Check that the disk has room, and try again.";
    fatal(Error::new(ErrorCode::Storage, advice).with_detail(cause))
}

pub fn too_much(what: &str) -> io::Error {
    fatal(Error::invalid(format!("{what}, which no real export does. {ADVICE}")))
}

pub fn bad_zip(cause: zip::result::ZipError) -> io::Error {
    let advice = "The ZIP is damaged or was not downloaded to its end. Download the export again.";
    fatal(Error::invalid(advice).with_detail(cause))
}

pub fn unreadable(path: &Path, cause: io::Error) -> Error {
    cause.downcast().unwrap_or_else(|cause| {
        let code = if cause.kind() == io::ErrorKind::NotFound { ErrorCode::NotFound } else { ErrorCode::InvalidInput };
        Error::new(code, format!("{} cannot be opened. {ADVICE}", name(path))).with_detail(cause)
    })
}

/// `start` is how the likeliest file in the bundle begins.
pub fn no_export(path: &Path, bundle: &Bundle, start: &[u8], damage: Option<io::Error>) -> Error {
    let name = name(path);
    let text = String::from_utf8_lossy(start).to_lowercase();
    let bare: String = text.split_whitespace().collect();
    let is_json = bare.starts_with(['{', '[']);
    let holds = |file: &str| !bundle.named(|name| name == file).is_empty();
    let links_zips = text.contains("http") && text.contains("conversations") && text.contains(".zip");
    if is_json && (links_zips || name.to_lowercase().starts_with("manifest-")) {
        return Error::invalid(format!(
            "{name} is the list of downloads that Claude sends, and holds no conversations. \
             Open it in a text editor, download the ZIP whose name starts with \"conversations\", and import that."
        ));
    }
    let kind = match bare.as_bytes() {
        b"[]" | b"{\"conversations\":[]}" => "holds an empty list, with no conversations",
        _ if holds("[content_types].xml") => "looks like an Office document",
        _ if bundle.is_collection => "holds no conversations.json that Bobbin can read",
        [] => "is empty",
        [b'<', ..] => "looks like a web page",
        _ if bare.starts_with("%pdf") => "looks like a PDF",
        _ if bare.starts_with("sqliteformat") => "looks like a database",
        _ if is_json && damage.as_ref().is_some_and(|error| error.kind() != io::ErrorKind::Unsupported) => {
            "is cut off or damaged before its first conversation"
        }
        _ if is_json => "is JSON, but holds no conversations in a form that Bobbin knows",
        _ if start.contains(&0) => "is neither a ZIP nor JSON",
        _ => "looks like plain text",
    };
    let detail = damage.filter(|error| bundle.is_collection && error.kind() != io::ErrorKind::Unsupported);
    Error::invalid(format!("{name} {kind}. {ADVICE}")).with_detail(detail.map(|e| e.to_string()).unwrap_or_default())
}
