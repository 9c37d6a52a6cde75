use std::io::{Read, stdin};

use bobbin_domain::{Error, Result, from_word, limits};
use encoding_rs::UTF_8;
use serde::de::DeserializeOwned;

/// Four bytes a character: no longer input can be a message.
const MOST_BYTES: u64 = 4 * limits::MESSAGE_CHARS as u64;

/// `text`, or standard input if that is `-`.
pub fn text_or_stdin(text: String) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    // A command that failed further up the pipe must not wipe an agent's instructions.
    Some(read_stdin()?).filter(|text| !text.is_empty()).ok_or_else(|| Error::invalid("The input is empty."))
}

pub fn read_stdin() -> Result<String> {
    let mut bytes = Vec::new();
    stdin().take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(Error::invalid(format!("The input is too long: at most {} characters.", limits::MESSAGE_CHARS)));
    }
    match UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.trim_end().replace("\r\n", "\n").replace('\r', "\n")),
        _ => Err(Error::invalid("The input is not UTF-8 text, nor UTF-16 with a byte order mark. Save it as UTF-8.")),
    }
}

pub fn unreadable(error: impl ToString) -> Error {
    Error::invalid("The input cannot be read.").with_detail(error)
}

/// Parses a flag's value as one of a domain enum's words.
pub fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    from_word(&text.to_lowercase()).map_err(|error| error.to_string().replace("variant", "value"))
}
