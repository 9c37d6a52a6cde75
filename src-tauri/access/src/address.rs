use std::net::IpAddr;

use bobbin_domain::{Error, Result};
use url::{Host, Url};

/// The scheme, host and port of `url`: what a key is tied to.
pub fn origin(url: &str) -> Result<String> {
    let parsed = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let advice = "That is not a web address. Give one that starts with http:// or https://.";
    parsed.map(|url| url.origin().ascii_serialization()).ok_or_else(|| Error::invalid(advice))
}

/// Whether `url` names this computer or its private network. No name is resolved.
pub fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => is_private(address.into()),
        Some(Host::Ipv6(address)) => is_private(address.to_canonical()),
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            let suffixes = [".localhost", ".local", ".lan", ".home.arpa", ".docker.internal"];
            name == "localhost" || suffixes.iter().any(|suffix| name.ends_with(suffix))
        }
        None => false,
    }
}

fn is_private(address: IpAddr) -> bool {
    let on_a_private_network = match address {
        // 100.64.0.0/10 is where mesh VPNs put one's own machines.
        IpAddr::V4(v4) => v4.is_private() || v4.is_link_local() || matches!(v4.octets(), [100, 64..128, ..]),
        IpAddr::V6(v6) => v6.is_unique_local() || v6.is_unicast_link_local(),
    };
    on_a_private_network || address.is_loopback() || address.is_unspecified()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_scheme_host_and_port() {
        assert_eq!(origin("HTTPS://Example.com:443/v1?a=b").unwrap(), "https://example.com");
        assert_eq!(origin("http://[::1]:81/v1").unwrap(), "http://[::1]:81");
        assert!(origin("file:///tmp/a").is_err() && origin("example.com").is_err());
    }

    #[test]
    fn only_this_computer_and_its_network_are_local() {
        let local = |host: &str| is_local(&Url::parse(&format!("http://{host}/")).unwrap());
        for host in ["localhost", "127.0.0.2", "[::1]", "[::ffff:127.0.0.1]", "192.168.1.9", "100.70.0.1", "a.local"] {
            assert!(local(host), "{host}");
        }
        for host in ["example.com", "localhost.example.com", "203.0.113.5", "100.128.0.1", "[2001:db8::1]"] {
            assert!(!local(host), "{host}");
        }
    }
}
