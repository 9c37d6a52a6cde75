//! Redirects, private authorities and proxies.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::{env, thread};

use bobbin_domain::Protocol::{Anthropic, Chat};
use bobbin_domain::{ErrorCode, NamedSecret};
use bobbin_providers::{Connection, Remedy};
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::client::{Client, greeting, refusal};
use crate::mock::{Mock, Reply};

/// A server whose certificate is signed by a new authority, `ca.pem` in `folder`.
fn private_server(folder: &Path) -> Mock {
    let new = "req -x509 -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    let leaf = "-addext subjectAltName=IP:127.0.0.1,DNS:model.test -addext basicConstraints=CA:FALSE";
    for arguments in [
        format!("{new} -subj /CN=Authority -keyout ca.key -out ca.pem"),
        format!("{new} -subj /CN=Server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key {leaf}"),
    ] {
        let made = Command::new("openssl").args(arguments.split(' ')).current_dir(folder).output().expect("openssl");
        assert!(made.status.success(), "{made:?}");
    }
    let chain = vec![CertificateDer::from_pem_file(folder.join("server.pem")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(folder.join("server.key")).unwrap();
    #[expect(deprecated, reason = "it takes the one provider that is built in")]
    let builder = ServerConfig::builder();
    let config = builder.with_no_client_auth().with_single_cert(chain, key).unwrap();
    Mock::with_tls([greeting(Chat)], Some(Arc::new(config)))
}

#[tokio::test]
async fn a_redirect_is_followed_only_within_the_origin() {
    let elsewhere = Mock::start([greeting(Anthropic)]);
    let to = |location: &str| Reply::new(307, "").header("location", location);
    let client = Client::new(Anthropic, [to("/v2/messages"), greeting(Anthropic), to("/v3"), to(&elsewhere.origin)]);
    assert_eq!(client.ask().await.text(), "Hi");
    let error = client.ask().await.failure().error;
    assert!(error.code == ErrorCode::WrongUrl && error.advice.contains(&elsewhere.origin));
    assert!(elsewhere.seen().is_empty());
}

#[tokio::test]
async fn headers_are_kept_as_keys_are() {
    let mut client = Client::new(Chat, [refusal(401, "Token gate-0123456789 is wrong")]);
    let value = client.keys.hold(&client.mock.origin, "Bearer gate-0123456789".into());
    client.provider.headers.push(NamedSecret { name: "X-Gate".into(), value });
    assert_eq!(client.ask().await.failure().error.detail.unwrap(), "Token [redacted] is wrong");
    assert_eq!(client.mock.seen()[0].headers["x-gate"], "Bearer gate-0123456789");

    client.provider.url = Mock::start([]).origin;
    let error = Connection::open(&client.keys, &client.http, &client.provider).await.err().unwrap();
    assert!(error.code == ErrorCode::KeyMissing && error.advice.contains("Acme"));
}

#[tokio::test]
async fn a_private_authority_is_trusted_only_with_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| Some(folder.path().join(name).display().to_string());
    let mut client = Client::of(Chat, private_server(folder.path()));
    let failure = client.ask().await.failure();
    assert_eq!((failure.error.code, failure.remedy), (ErrorCode::Certificate, Remedy::Person));

    for unusable in ["absent.pem", "ca.key"] {
        client.provider.ca_file = file(unusable);
        let error = Connection::open(&client.keys, &client.http, &client.provider).await.err().unwrap();
        assert!(error.code == ErrorCode::Certificate && error.advice.contains(unusable));
    }
    client.provider.ca_file = file("ca.pem");
    assert_eq!(client.ask().await.text(), "Hi");
}

#[tokio::test]
async fn https_to_a_plain_server_says_so() {
    let client = Client::new(Chat, []);
    let url = client.provider.url.replace("http:", "https:");
    assert!(client.at(&url).ask().await.failure().error.advice.contains("does not speak HTTPS"));
}

/// Passes each connection to loopback, at the port that it asks for, and reports its first line.
fn proxy(lines: mpsc::Sender<String>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut near in listener.incoming().flatten() {
            let mut reader = BufReader::new(near.try_clone().unwrap());
            let head: Vec<_> =
                (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            lines.send(head[0].clone()).unwrap();
            let port = head[0].rsplit(':').next().unwrap().split(['/', ' ']).next().unwrap();
            let mut far = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
            match head[0].starts_with("CONNECT") {
                true => write!(near, "HTTP/1.1 200 OK\r\n\r\n").unwrap(),
                false => write!(far, "{}\r\n\r\n", head.join("\r\n")).unwrap(),
            }
            let mut back = far.try_clone().unwrap();
            thread::spawn(move || io::copy(&mut reader, &mut far));
            thread::spawn(move || io::copy(&mut back, &mut near));
        }
    });
    url
}

/// Runs itself again as a child, since a process cannot safely change its own environment.
#[tokio::test]
async fn the_environments_proxy_carries_all_but_local_requests() {
    if env::var_os("BOBBIN_TEST_BEHIND_PROXY").is_some() {
        let folder = tempfile::tempdir().unwrap();
        for host in ["model.test", "127.0.0.1"] {
            for mock in [Mock::start([greeting(Chat)]), private_server(folder.path())] {
                let url = mock.origin.replace("127.0.0.1", host);
                let mut client = Client::of(Chat, mock).at(&url);
                client.provider.ca_file = Some(folder.path().join("ca.pem").display().to_string());
                assert_eq!(client.ask().await.text(), "Hi");
            }
        }
        return;
    }
    let (sender, lines) = mpsc::channel();
    let url = proxy(sender);
    let mut child = Command::new(env::current_exe().unwrap());
    child
        .arg("the_environments_proxy")
        .env("BOBBIN_TEST_BEHIND_PROXY", "1")
        .env_remove("NO_PROXY")
        .env_remove("no_proxy");
    let output = child.env("HTTP_PROXY", &url).env("HTTPS_PROXY", &url).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let [plain, tunnelled] = &lines.try_iter().collect::<Vec<_>>()[..] else { panic!("expected two requests") };
    assert!(plain.starts_with("POST http://model.test:") && tunnelled.starts_with("CONNECT model.test:"));
}
