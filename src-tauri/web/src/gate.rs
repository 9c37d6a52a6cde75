//! The address rule: whether one request may be made, and to where.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use hyper_util::client::proxy::matcher::Matcher;
use url::{Host, Url};

use crate::Site;
use crate::address::is_public;
use crate::site::host;

pub type Allowed<'a> = dyn Fn(&Site) -> bool + Sync + 'a;

pub trait Network {
    async fn resolve(&self, name: &str) -> io::Result<Vec<IpAddr>>;
    fn has_proxy_for(&self, url: &Url) -> bool;
}

pub struct System;

impl Network for System {
    async fn resolve(&self, name: &str) -> io::Result<Vec<IpAddr>> {
        Ok(tokio::net::lookup_host((name, 0)).await?.map(|found| found.ip()).collect())
    }

    fn has_proxy_for(&self, url: &Url) -> bool {
        let origin = url.origin().ascii_serialization();
        origin.parse().is_ok_and(|origin| Matcher::from_system().intercept(&origin).is_some())
    }
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Go(Route),
    Ask(Site),
}

#[derive(Debug, PartialEq)]
pub struct Route {
    /// The only ones that the name may stand for.
    pub addresses: Vec<IpAddr>,
    pub is_proxied: bool,
}

pub async fn check(url: &Url, allowed: &Allowed<'_>, network: &impl Network) -> Result<Verdict, String> {
    let (written, private) = (Site::of(url)?, Site::private(url));
    // Even a look-up tells the owner of a domain whatever is spelt in the name.
    if !allowed(&written) && !allowed(&private) {
        return Ok(Verdict::Ask(written));
    }
    let has_proxy = !written.private && network.has_proxy_for(url);
    let addresses = match url.host() {
        Some(Host::Ipv4(address)) => vec![address.into()],
        Some(Host::Ipv6(address)) => vec![address.into()],
        _ if host(url).rsplit('.').next() == Some("localhost") => {
            vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
        }
        _ => network.resolve(url.host_str().unwrap_or_default()).await.unwrap_or_default(),
    };
    if addresses.is_empty() && !has_proxy {
        return Err(format!("{} cannot be found. Check its spelling, and the network connection.", host(url)));
    }
    // A name that only the proxy can resolve may lead anywhere, so it counts as private.
    let has_private = addresses.iter().any(|address| !is_public(*address));
    let site = if has_private || addresses.is_empty() { private } else { written };
    Ok(if allowed(&site) {
        Verdict::Go(Route { addresses, is_proxied: has_proxy && !has_private })
    } else {
        Verdict::Ask(site)
    })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    struct Scripted {
        addresses: Vec<IpAddr>,
        has_proxy: bool,
        look_ups: Cell<usize>,
    }

    impl Network for Scripted {
        async fn resolve(&self, _: &str) -> io::Result<Vec<IpAddr>> {
            self.look_ups.update(|count| count + 1);
            Ok(self.addresses.clone())
        }

        fn has_proxy_for(&self, _: &Url) -> bool {
            self.has_proxy
        }
    }

    #[tokio::test]
    async fn a_name_is_resolved_after_approval_and_judged_by_every_address() {
        let (public, private) = ("a.test", "www.a.test:443");
        for (approved, addresses, has_proxy, expected, look_ups) in [
            ("", "11.0.0.1", false, "ask a.test", 0),
            ("www.a.test:80", "10.0.0.1", false, "ask a.test", 0),
            (public, "11.0.0.1", false, "direct", 1),
            (public, "11.0.0.1 10.0.0.1", false, "ask www.a.test:443", 1),
            (private, "10.0.0.1", false, "direct", 1),
            (private, "11.0.0.1", false, "ask a.test", 1),
            (public, "", false, "not found", 1),
            (public, "11.0.0.1", true, "proxy", 1),
            (public, "10.0.0.1", true, "ask www.a.test:443", 1),
            (private, "10.0.0.1", true, "direct", 1),
            (public, "", true, "ask www.a.test:443", 1),
            (private, "", true, "proxy", 1),
        ] {
            let addresses = addresses.split_whitespace().map(|address| address.parse().unwrap()).collect();
            let network = Scripted { addresses, has_proxy, look_ups: Cell::new(0) };
            let url = "https://www.a.test/".parse().unwrap();
            let outcome = match check(&url, &|site| site.name == approved, &network).await {
                Ok(Verdict::Ask(site)) => format!("ask {}", site.name),
                Ok(Verdict::Go(route)) => {
                    assert_eq!(route.addresses, network.addresses);
                    (if route.is_proxied { "proxy" } else { "direct" }).into()
                }
                Err(_) => "not found".into(),
            };
            assert_eq!((outcome.as_str(), network.look_ups.get()), (expected, look_ups), "{approved}");
        }
    }
}
