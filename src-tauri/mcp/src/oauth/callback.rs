//! The page on loopback that the browser comes back to.

use std::net::Ipv4Addr;
use std::time::Duration;

use bobbin_domain::{Error, ErrorCode, Result};
use futures_util::{StreamExt, stream};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use url::Url;

use super::parameter;

/// What to enter when registering a client by hand. If the port is taken, another is used, as RFC 8252 allows.
pub const REDIRECT_URL: &str = "http://127.0.0.1:26224/callback";
const USUAL_PORT: u16 = 26224;
const TIME_TO_SIGN_IN: Duration = Duration::from_secs(600);
const TIME_TO_ASK: Duration = Duration::from_secs(10);
const MOST_VISITORS: usize = 32;
const MOST_REQUEST_BYTES: u64 = 64 << 10;

pub(super) struct Callback {
    listener: TcpListener,
    pub url: String,
}

impl Callback {
    pub async fn listen(on_usual_port: bool) -> Result<Self> {
        let addresses = [if on_usual_port { USUAL_PORT } else { 0 }, 0].map(|port| (Ipv4Addr::LOCALHOST, port).into());
        let advice = "Bobbin cannot wait for the browser to come back. Check that a firewall lets it listen.";
        let failed = |error| Error::new(ErrorCode::ToolServer, advice).with_detail(error);
        let listener = TcpListener::bind(&addresses[..]).await.map_err(failed)?;
        Ok(Self { url: format!("http://{}/callback", listener.local_addr().map_err(failed)?), listener })
    }

    /// The address that the browser came back to with `state`, unless the time ran out. Other visits are turned away.
    pub async fn wait(self, state: &str) -> Option<Url> {
        let visitors =
            stream::unfold(&self.listener, |listener| async move { Some((listener.accept().await, listener)) });
        // Side by side, because browsers open spare connections and leave them silent.
        let visits =
            visitors.map(|visitor| async move { timeout(TIME_TO_ASK, greet(visitor.ok()?.0, state)).await.ok()? });
        let mut visits = visits.buffer_unordered(MOST_VISITORS).filter_map(std::future::ready).boxed();
        timeout(TIME_TO_SIGN_IN, visits.next()).await.ok()?
    }
}

async fn greet(mut visitor: TcpStream, state: &str) -> Option<Url> {
    let mut lines = BufReader::new((&mut visitor).take(MOST_REQUEST_BYTES)).lines();
    let request = lines.next_line().await.ok()??;
    // Closing with headers unread would reset the connection before the page is shown.
    while !lines.next_line().await.ok()??.is_empty() {}
    let target = request.strip_prefix("GET ").and_then(|rest| rest.split(' ').next()).unwrap_or_default();
    let url = Url::parse(&format!("http://127.0.0.1{target}")).ok();
    let url = url.filter(|url| url.path() == "/callback" && parameter(url, "state").as_deref() == Some(state));
    let (status, words) = match url {
        Some(_) => ("200 OK", "You can close this tab and go back to Bobbin."),
        None => ("404 Not Found", "This is not the sign-in that Bobbin is waiting for."),
    };
    let headers = "Content-Type: text/plain; charset=utf-8\r\nCache-Control: no-store\r\nConnection: close";
    let page = format!("HTTP/1.1 {status}\r\n{headers}\r\nContent-Length: {}\r\n\r\n{words}", words.len());
    let _ = visitor.write_all(page.as_bytes()).await;
    url
}
