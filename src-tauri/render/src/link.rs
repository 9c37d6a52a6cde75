//! Which addresses may be opened.

use url::Url;

/// Whether `url` is an absolute http, https or mailto address.
pub fn safe_link(url: &str) -> bool {
    parse(url).is_some()
}

/// The address as a browser would read it, which shows a look-alike host name as punycode.
pub(crate) fn parse(url: &str) -> Option<Url> {
    // The URL parser skips these, but a program that is handed the original text may not.
    if url.starts_with(' ') || url.contains(char::is_control) {
        return None;
    }
    Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))
}
