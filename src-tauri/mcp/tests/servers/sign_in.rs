use std::sync::Arc;

use bobbin_access::Http;
use bobbin_domain::{ErrorCode, Result};
use bobbin_mcp::{OAuthClient, Server, Status};
use futures_util::future::join_all;
use secrecy::ExposeSecret;
use serde_json::json;
use tokio::net::TcpStream;
use tokio::process::Child;
use tokio::sync::oneshot;
use url::Url;

use crate::support::*;

async fn guarded() -> (Url, Child) {
    listen(&mut node(&[SCRIPTED, "--http", "--oauth"])).await
}

async fn get(url: Url) -> reqwest::Response {
    Http::default().client(&url, None).await.unwrap().get(url).send().await.unwrap()
}

/// Where the authority sends the browser.
async fn consent(page: Url) -> Url {
    get(page).await.headers()["location"].to_str().unwrap().parse().unwrap()
}

async fn sign_in_by(server: &Server, client: Option<OAuthClient>, browser: impl AsyncFnOnce(Url)) -> Result<()> {
    let (open, opened) = oneshot::channel();
    let browse = async { browser(opened.await.unwrap()).await };
    tokio::join!(server.sign_in(client, |page| open.send(page).unwrap()), browse).0
}

async fn sign_in(server: &Server) {
    sign_in_by(server, None, async |page| drop(get(consent(page).await).await)).await.unwrap();
}

/// Another process of Bobbin's, with the same keyring.
fn beside(computer: &Computer, url: &Url) -> Server {
    Arc::new(Computer { url: Some(url.clone()), keyring: computer.keyring.clone(), ..Computer::default() }).server()
}

#[tokio::test]
async fn a_sign_in_is_asked_for_kept_and_erased() {
    let (url, _server) = guarded().await;
    let computer = Computer::reaching(&url);
    let server = computer.server();
    assert_eq!(server.tools().await.unwrap_err().code, ErrorCode::SignInNeeded);
    assert_eq!(server.status(), Status::NeedsSignIn);

    let browser = async |page| {
        let back = consent(page).await;
        let _spare = TcpStream::connect(("127.0.0.1", back.port().unwrap())).await.unwrap();
        assert_eq!(get(back.join("?code=a&state=stale").unwrap()).await.status(), 404);
        assert!(get(back).await.text().await.unwrap().contains("close this tab"));
    };
    sign_in_by(&server, None, browser).await.unwrap();
    assert!(!server.tools().await.unwrap().is_empty());
    assert!(beside(&computer, &url).tools().await.is_ok());

    server.sign_out().await.unwrap();
    assert!(computer.keyring.lock().unwrap().is_none());
    assert_eq!(server.tools().await.unwrap_err().code, ErrorCode::SignInNeeded);
}

#[tokio::test]
async fn two_processes_share_a_refresh_token_that_works_once() {
    // An earlier server, because `/expire` would race with a subscription's requests.
    let (url, _server) = listen(&mut node(&[SCRIPTED, "--http", "--oauth", "--earlier"])).await;
    let computer = Computer::reaching(&url);
    let servers = [computer.server(), beside(&computer, &url)];
    sign_in(&servers[0]).await;
    for _ in 0..3 {
        get(url.join("/expire").unwrap()).await;
        let pids = join_all(servers.iter().cycle().take(6).map(|server| text(server, "pid"))).await;
        assert!(pids.iter().all(|pid| *pid == pids[0]));
    }
}

#[tokio::test]
async fn a_wider_scope_is_asked_for_by_whichever_process_signs_in() {
    let (url, _server) = guarded().await;
    let computer = Computer::reaching(&url);
    let server = computer.server();
    sign_in(&server).await;
    assert_eq!(call(&server, "write", json!({})).await.unwrap_err().code, ErrorCode::SignInNeeded);
    assert_eq!(server.status(), Status::NeedsSignIn);

    sign_in(&beside(&computer, &url)).await;
    assert_eq!(text(&server, "write").await, "Written.");
    assert!(server.tools().await.is_ok() && matches!(server.status(), Status::Connected { .. }));
}

#[tokio::test]
async fn a_token_does_not_follow_an_edited_address() {
    let (url, _server) = guarded().await;
    let computer = Computer::reaching(&url);
    sign_in(&computer.server()).await;
    // The same server, which would accept the token, under another origin.
    let mut edited = url.clone();
    edited.set_host(Some("localhost")).unwrap();
    assert_eq!(beside(&computer, &edited).tools().await.unwrap_err().code, ErrorCode::SignInNeeded);
}

#[tokio::test]
async fn a_given_client_is_remembered_and_a_refusal_saves_nothing() {
    let (url, _server) = guarded().await;
    let computer = Computer::reaching(&url);
    let server = computer.server();
    let client = OAuthClient { id: "by-hand".into(), secret: None };
    sign_in_by(&server, Some(client), async |page| drop(get(consent(page).await).await)).await.unwrap();
    let saved = || computer.keyring.lock().unwrap().as_ref().unwrap().expose_secret().to_owned();
    let before = saved();

    let refuse = async |page: Url| {
        assert!(page.as_str().contains("client_id=by-hand"));
        get(consent(page).await.as_str().replace("?code=", "?error=access_denied&a=").parse().unwrap()).await;
    };
    assert_eq!(sign_in_by(&server, None, refuse).await.unwrap_err().detail.as_deref(), Some("access_denied"));
    assert_eq!(saved(), before);
}

#[tokio::test]
async fn a_page_that_is_not_https_is_never_opened() {
    let (url, _server) =
        listen(node(&[SCRIPTED, "--http", "--oauth"]).env("AUTHORIZATION_ENDPOINT", "file:///a")).await;
    let server = Computer::reaching(&url).server();
    let signing_in = tokio::spawn(async move { server.sign_in(None, |page| panic!("{page}")).await });
    let error = signing_in.await.unwrap().unwrap_err();
    assert!(error.advice.contains("not https"), "{error}");
}

#[tokio::test]
async fn a_refused_key_is_no_reason_to_sign_in() {
    let (url, _server) = guarded().await;
    let headers = vec![("Authorization".into(), "Bearer wrong".into())];
    let error =
        Arc::new(Computer { url: Some(url), headers, ..Computer::default() }).server().tools().await.unwrap_err();
    assert!(error.code == ErrorCode::ToolServer && error.advice.contains("refused the key"), "{error}");
}
