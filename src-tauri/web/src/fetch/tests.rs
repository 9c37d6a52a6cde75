//! With a scripted resolver. No real one knows these names, so only the intended server can answer.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::process::Command;
use std::{env, thread};

use super::*;

struct Resolver(Option<IpAddr>);

impl Network for Resolver {
    async fn resolve(&self, _: &str) -> io::Result<Vec<IpAddr>> {
        Ok(self.0.into_iter().collect())
    }

    fn has_proxy_for(&self, url: &Url) -> bool {
        System.has_proxy_for(url)
    }
}

/// The port of a server that answers with its name and the first line of the request.
fn echo(name: &'static str) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for mut socket in listener.incoming().map(Result::unwrap) {
            let head: Vec<_> =
                BufReader::new(&socket).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            write!(socket, "HTTP/1.1 200 OK\r\n\r\n{name}: {}", head[0]).unwrap();
        }
    });
    port
}

fn page(url: &Url, markdown: &str) -> Result<Fetched, String> {
    Ok(Fetched::Page { url: url.clone(), title: None, markdown: markdown.into() })
}

#[tokio::test]
async fn the_connection_goes_to_the_address_that_was_checked() {
    let url: Url = format!("http://pinned.invalid.:{}/", echo("site")).parse().unwrap();
    let network = Resolver(Some(Ipv4Addr::LOCALHOST.into()));
    let asked = follow(url.clone(), &|site| !site.private, &network).await;
    assert_eq!(asked, Ok(Fetched::NeedsApproval { url: url.clone(), site: Site::private(&url) }));
    assert_eq!(follow(url.clone(), &|site| site.private, &network).await, page(&url, "site: GET / HTTP/1.1"));
}

/// Runs itself as a child, whose environment can name a proxy.
#[tokio::test]
async fn a_proxy_is_used_except_for_a_private_address() {
    if env::var_os("BOBBIN_BEHIND_TEST_PROXY").is_none() {
        let mut child = Command::new(env::current_exe().unwrap());
        let proxy = format!("http://127.0.0.1:{}", echo("proxy"));
        child.arg("a_proxy_is_used").envs([("BOBBIN_BEHIND_TEST_PROXY", "1"), ("HTTP_PROXY", &proxy)]);
        let output = child.env_remove("NO_PROXY").env_remove("no_proxy").output().unwrap();
        return assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    }
    let url: Url = format!("http://behind.invalid:{}/", echo("site")).parse().unwrap();
    let unknown = follow(url.clone(), &|site| site.private, &Resolver(None)).await;
    assert_eq!(unknown, page(&url, &format!("proxy: GET {url} HTTP/1.1")));
    let private = follow(url.clone(), &|site| site.private, &Resolver(Some(Ipv4Addr::LOCALHOST.into()))).await;
    assert_eq!(private, page(&url, "site: GET / HTTP/1.1"));
}
