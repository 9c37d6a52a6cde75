//! Real servers on loopback, through the public API.

mod fetching;
mod pages;
mod searching;

use std::sync::{Arc, Mutex};

use bobbin_web::{Fetched, Url, fetch};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

/// Gives its answers in turn, and the last from then on.
struct Server {
    url: Url,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    async fn start(answers: Vec<Vec<u8>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap()).parse().unwrap();
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = requests.clone();
        tokio::spawn(async move {
            for answer in answers.iter().chain(std::iter::repeat(answers.last().unwrap())) {
                let mut socket = BufReader::new(listener.accept().await.unwrap().0);
                let mut request = String::new();
                while socket.read_line(&mut request).await.unwrap() > 2 {}
                let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
                (&mut socket).take(length.unwrap_or(0)).read_to_string(&mut request).await.unwrap();
                seen.lock().unwrap().push(request);
                // A client may hang up once it has had enough.
                let _ = socket.write_all(answer).await;
            }
        });
        Self { url, requests }
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn answer(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let headers: String = headers.lines().map(|line| format!("{line}\r\n")).collect();
    [format!("HTTP/1.1 {status} \r\nconnection: close\r\n{headers}\r\n").as_bytes(), body.as_ref()].concat()
}

/// The Markdown of a page that is served so, with its server's address as `SITE/`.
async fn read(headers: &str, body: impl AsRef<[u8]>) -> Result<String, String> {
    let server = Server::start(vec![answer(200, headers, body)]).await;
    match fetch(server.url.join("docs/page").unwrap(), &|_| true).await? {
        Fetched::Page { markdown, .. } => Ok(markdown.replace(server.url.as_str(), "SITE/")),
        asked => panic!("{asked:?}"),
    }
}
