use secrecy::{ExposeSecret, SecretString};

const MARK: &str = "[redacted]";
/// A piece of a key this long is no ordinary word.
const TELLING_BYTES: usize = 8;

/// `text` without the secrets, and without the parts of them that services quote, such as `sk-ab***wxyz`.
pub fn redact(text: &str, secrets: &[SecretString]) -> String {
    let is_boundary = |c: char| !(c.is_ascii_alphanumeric() || "-_*".contains(c));
    secrets.iter().map(ExposeSecret::expose_secret).fold(text.to_owned(), |text, secret| {
        let text = if secret.len() >= TELLING_BYTES { text.replace(secret, MARK) } else { text };
        let pieces = text.split_inclusive(is_boundary).flat_map(|piece| {
            let word = piece.trim_end_matches(is_boundary);
            [if gives_away(word, secret) { MARK } else { word }, &piece[word.len()..]]
        });
        pieces.collect()
    })
}

fn gives_away(word: &str, secret: &str) -> bool {
    if let (Some((start, _)), Some((_, end))) = (word.split_once("**"), word.rsplit_once('*')) {
        return start.len() + end.len() >= 4 && secret.starts_with(start) && secret.ends_with(end);
    }
    // A placeholder key such as "none" or "not-needed" must not take ordinary words with it.
    let is_word = word.bytes().all(|byte| byte.is_ascii_lowercase());
    word == secret && word.len() >= 4 && !is_word || word.len() >= TELLING_BYTES && !is_word && secret.contains(word)
}
