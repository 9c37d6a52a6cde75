//! From a stored target and its secrets to something that can be started or sent.

use std::path::PathBuf;

use bobbin_access::{Keys, origin};
use bobbin_domain::{NamedSecret, Result, Target};
use bobbin_sandbox::Program;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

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

/// The values that must not be shown if a tool repeats them. Others, such as paths and modes, are part of its work.
pub fn telltale_values(values: &[(String, SecretString)]) -> Vec<SecretString> {
    let secrets = values.iter().flat_map(|(name, value)| telltale_parts(name, value.expose_secret()));
    secrets.filter(|secret| secret.len() >= SHORTEST_SECRET).map(SecretString::from).collect()
}

fn telltale_parts(name: &str, value: &str) -> Vec<String> {
    let is_named_so = SECRET_WORDS.iter().any(|word| name.to_lowercase().contains(word));
    let looks_random = value.len() >= 2 * SHORTEST_SECRET && value.contains(|c: char| c.is_ascii_digit());
    match Url::parse(value).ok().filter(Url::has_host) {
        Some(url) if !is_named_so => url.password().map(String::from).into_iter().collect(),
        // The token of "Bearer …" is often quoted alone.
        _ if is_named_so || looks_random && !value.starts_with(['/', '~', '.']) && !value.contains('\\') => {
            [value, value.rsplit(' ').next().unwrap_or(value)].map(String::from).into()
        }
        _ => Vec::new(),
    }
}

pub fn without_secrets(text: String, secrets: &[SecretString]) -> String {
    secrets.iter().fold(text, |text, secret| text.replace(secret.expose_secret(), "[hidden]"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_passwords_are_hidden_and_settings_are_not() {
        let values = [
            ("GITHUB_PAT", "ghp_abcdefgh12345678"),
            ("DATABASE_URL", "postgres://ada:hunter2hunter2@db/shop"),
            ("API_KEY", "plainwords"),
            ("MODE", "production"),
            ("ROOT", "/srv/notes/2027/january"),
        ];
        let secrets = telltale_values(&values.map(|(name, value)| (name.into(), value.into())));
        assert_eq!(
            without_secrets(values.map(|(_, value)| value).join(" "), &secrets),
            "[hidden] postgres://ada:[hidden]@db/shop [hidden] production /srv/notes/2027/january"
        );
    }
}
