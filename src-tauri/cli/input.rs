use std::fs::File;
use std::io::{IsTerminal, Read, stdin};
use std::path::Path;

use bobbin_domain::{Error, Result, from_word, limits};
use bobbin_engine::{KeyForm, NamedKeyForm};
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

fn read_stdin() -> Result<String> {
    read_text(stdin())
}

/// The file's text, or standard input's if that is `-`.
pub fn read_file(path: &Path) -> Result<String> {
    let unopened = |error| Error::invalid(format!("The file {} cannot be read.", path.display())).with_detail(error);
    if path == "-" { read_stdin() } else { read_text(File::open(path).map_err(unopened)?) }
}

pub fn read_secret(what: &str) -> Result<String> {
    match stdin().is_terminal() {
        true => rpassword::prompt_password(format!("{what} (not shown): ")).map_err(unreadable),
        false => read_stdin(),
    }
}

fn read_text(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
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

pub fn pair(text: &str, separator: char) -> Result<(String, String), String> {
    let (name, value) = text.split_once(separator).ok_or(format!("expected a name, `{separator}` and a value"))?;
    Ok((name.trim().into(), value.trim().into()))
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Key {
    /// Read the key from standard input, and keep it in the keyring
    #[arg(long)]
    key_stdin: bool,
    /// Take the key from this environment variable whenever it is needed
    #[arg(long, value_name = "VAR")]
    key_env: Option<String>,
}

impl Key {
    pub fn form(self) -> Result<Option<KeyForm>> {
        let typed = self.key_stdin.then(|| read_secret("Key")).transpose()?;
        Ok(typed.map(|key| KeyForm::Keyring(key.into())).or(self.key_env.map(KeyForm::Environment)))
    }
}

/// Sets headers or variables: `kept` ones to a value for the keyring, and `passed` ones to a variable's name.
pub fn set_secrets(
    secrets: &mut Vec<NamedKeyForm>,
    kept: impl IntoIterator<Item = (String, String)>,
    passed: impl IntoIterator<Item = (String, String)>,
) {
    let kept = kept.into_iter().map(|(name, value)| (name, KeyForm::Keyring(value.into())));
    let passed = passed.into_iter().map(|(name, variable)| (name, KeyForm::Environment(variable)));
    for (name, value) in kept.chain(passed) {
        secrets.retain(|secret| !secret.name.eq_ignore_ascii_case(&name));
        secrets.push(NamedKeyForm { name, value });
    }
}
