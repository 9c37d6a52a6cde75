//! From a stored target and its secrets to something that can be started or sent.

use std::path::PathBuf;

use bobbin_access::{Keys, origin};
use bobbin_domain::{NamedSecret, Result, Target};
use bobbin_sandbox::Program;
use secrecy::{ExposeSecret, SecretString};

const SECRET_WORDS: [&str; 7] = ["key", "token", "secret", "pass", "auth", "credential", "cookie"];
/// A shorter value could be an ordinary word.
const SHORTEST_SECRET: usize = 8;

/// What the target's secrets are tied to.
pub fn origin_of(target: &Target) -> Result<String> {
    match target {
        Target::Program { command, .. } => Ok(format!("the program {command}")),
        Target::Http { url, .. } => origin(url),
    }
}

/// The values of its headers, or of its variables.
pub async fn headers_for(target: &Target, secrets: &[NamedSecret], keys: &Keys) -> Result<Vec<(String, SecretString)>> {
    let origin = origin_of(target)?;
    let mut values = Vec::new();
    for NamedSecret { name, value } in secrets {
        values.push((name.clone(), keys.read_for(value, &origin).await?));
    }
    Ok(values)
}

/// `None` unless the target is a program. It starts in `otherwise` if it has no folder of its own.
pub fn program_for(target: &Target, variables: Vec<(String, SecretString)>, otherwise: PathBuf) -> Option<Program> {
    let Target::Program { command, arguments, directory } = target.clone() else { return None };
    Some(Program { command, arguments, variables, directory: directory.map_or(otherwise, PathBuf::from) })
}

/// The values that must not be shown if a tool repeats them. Others, such as paths, are part of its work.
pub fn telltale_values(values: &[(String, SecretString)]) -> Vec<SecretString> {
    let is_secret = |name: &str| SECRET_WORDS.iter().any(|word| name.to_lowercase().contains(word));
    let secrets = values.iter().filter(|(name, _)| is_secret(name)).map(|(_, value)| value.expose_secret());
    // The token of "Bearer …" is often quoted alone.
    let forms = secrets.flat_map(|value| [Some(value), value.rsplit(' ').next()]).flatten();
    forms.filter(|form| form.len() >= SHORTEST_SECRET).map(SecretString::from).collect()
}

pub fn without_secrets(text: String, secrets: &[SecretString]) -> String {
    secrets.iter().fold(text, |text, secret| text.replace(secret.expose_secret(), "[hidden]"))
}
