use bobbin_access::is_local;
use url::{Host, ParseError, Url};

use crate::address::is_public;

/// What the user approves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The host without `www.`, in punycode so that look-alikes show. For a private site, `host:port`.
    pub name: String,
    pub private: bool,
}

impl Site {
    /// As far as the address alone tells. Fails for one that is never fetched.
    pub(crate) fn of(url: &Url) -> Result<Self, String> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err(format!("Only http and https addresses can be fetched, not {}.", url.scheme()));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err("The address holds a user name or a password. Give it without them.".into());
        }
        let is_private = match url.host() {
            Some(Host::Ipv4(address)) => !is_public(address.into()),
            Some(Host::Ipv6(address)) => !is_public(address.into()),
            _ => is_local(url),
        };
        if is_private {
            return Ok(Self::private(url));
        }
        let name = host(url).strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(host(url));
        Ok(Self { name: name.into(), private: false })
    }

    /// With the port, since each port of one's own machine is another program.
    pub(crate) fn private(url: &Url) -> Self {
        Self { name: format!("{}:{}", host(url), url.port_or_known_default().unwrap_or_default()), private: true }
    }
}

pub fn host(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_end_matches('.')
}

/// Reads an address as a model or a person writes it. Makes no request and resolves no name.
pub fn parse(url: &str) -> Result<(Url, Site), String> {
    let text = url.trim();
    let text = text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or(text);
    let invalid = |error| format!("That is not a web address ({error}). Give one like https://example.com/page.");
    let url = if has_scheme(text) {
        Url::parse(text).map_err(invalid)?
    } else if text.starts_with(['/', '.']) && !text.starts_with("//") {
        return Err(invalid(ParseError::RelativeUrlWithoutBase));
    } else {
        let secure = Url::parse(&format!("https://{text}")).map_err(invalid)?;
        // A server on one's own network seldom has a certificate.
        let is_plain = Site::of(&secure)?.private;
        if is_plain { Url::parse(&format!("http://{text}")).map_err(invalid)? } else { secure }
    };
    Site::of(&url).map(|site| (url, site))
}

/// To a URL parser, `localhost:3000` has the scheme `localhost`.
fn has_scheme(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let is_port = rest.split(['/', '?', '#']).next().is_some_and(|port| port.parse::<u16>().is_ok());
    !is_port && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_however_it_is_written() {
        for (text, url, name, private) in [
            (" <HTTPS://WWW.Example.com./a?b> ", "https://www.example.com./a?b", "example.com", false),
            ("example.com:8443/a", "https://example.com:8443/a", "example.com", false),
            ("example.com/wiki/Help:Me", "https://example.com/wiki/Help:Me", "example.com", false),
            ("//bücher.example", "https://xn--bcher-kva.example/", "xn--bcher-kva.example", false),
            ("localhost.example.com", "https://localhost.example.com/", "localhost.example.com", false),
            ("localhost:3000", "http://localhost:3000/", "localhost:3000", true),
            ("https://app.localhost.", "https://app.localhost./", "app.localhost:443", true),
            ("http://2130706433", "http://127.0.0.1/", "127.0.0.1:80", true),
            ("0x7f.1:81", "http://127.0.0.1:81/", "127.0.0.1:81", true),
            ("[::ffff:127.0.0.1]", "http://[::ffff:7f00:1]/", "[::ffff:7f00:1]:80", true),
        ] {
            assert_eq!(parse(text), Ok((url.parse().unwrap(), Site { name: name.into(), private })));
        }
    }

    #[test]
    fn what_is_not_a_plain_web_address_is_refused() {
        for text in ["", "two words", "/a/b", "file:///a", "data:,a", "https://me:secret@example.com", "a@example.com"]
        {
            assert!(!parse(text).unwrap_err().contains("secret"), "{text}");
        }
    }
}
