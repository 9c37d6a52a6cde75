use std::io::Write;

use bobbin_web::{Fetched, Site, fetch, parse};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{Server, answer, read};

#[tokio::test]
async fn each_private_site_on_the_way_needs_its_own_approval() {
    let second = Server::start(vec![answer(200, "content-type: text/html", "<title> The\nend </title>Here")]).await;
    let first = Server::start(vec![answer(302, &format!("location: {}\nset-cookie: a=b", second.url), "")]).await;
    let [start, end] = [&first, &second].map(|server| parse(server.url.as_str()).unwrap().1);

    let asked = fetch(first.url.clone(), &|site: &Site| !site.private).await.unwrap();
    assert_eq!(asked, Fetched::NeedsApproval { url: first.url.clone(), site: start.clone() });
    assert!(first.requests().is_empty());

    let asked = fetch(first.url.clone(), &|site| *site == start).await.unwrap();
    assert_eq!(asked, Fetched::NeedsApproval { url: second.url.clone(), site: end });
    assert!(second.requests().is_empty());

    let page = tokio::spawn(fetch(first.url.clone(), &|_| true)).await.unwrap().unwrap();
    assert_eq!(page, Fetched::Page { url: second.url.clone(), title: Some("The end".into()), markdown: "Here".into() });
    assert!(!second.requests()[0].contains("cookie") && !second.requests()[0].contains("referer"));
}

#[tokio::test]
async fn a_failure_says_what_happened() {
    for (status, headers, cause) in [
        (302, "location: /again", "more than 10 times"),
        (302, "location: file:///nothing", "Only http and https"),
        (404, "", "404 Not Found. Check the address"),
        (503, "", "Try again later"),
        (200, "content-type: video/mp4", "video/mp4, which cannot be read"),
        (200, "content-type: application/octet-stream", "a binary file"),
        (200, "content-encoding: gzip", "damaged"),
        (200, "content-length: 100", "broke"),
    ] {
        let server = Server::start(vec![answer(status, headers, "\0\u{1}")]).await;
        let error = fetch(server.url.clone(), &|_| true).await.unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn the_size_limit_holds_after_decompression() {
    let text = "x".repeat(6_000_000);
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(text.as_bytes()).unwrap();
    for page in [read("", &text).await, read("content-encoding: gzip", packed.finish().unwrap()).await] {
        assert!(page.is_ok_and(|page| page.len() < 5_000_100 && page.ends_with("only its start was read.]")));
    }
}

#[tokio::test]
async fn text_passes_through() {
    let text = "a,<b>\n*1*,  2\n";
    for kind in ["text/plain;", "text/csv", "text/markdown", "application/json", "application/ld+json", "nonsense"] {
        assert_eq!(read(&format!("content-type: {kind}"), text).await.unwrap(), text, "{kind}");
    }
}

#[tokio::test]
async fn the_charset_comes_from_the_mark_the_header_the_page_or_the_bytes() {
    let text = "Съешь же ещё этих мягких французских булок";
    let legacy = |head: &str| encoding_rs::WINDOWS_1251.encode(&format!("{head}<p>{text}")).0.into_owned();
    let marked = format!("\u{feff}<p>{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (parameter, body) in [
        ("; charset=utf-8", marked),
        ("; Charset=\"Windows-1251\"", legacy("<meta charset=utf-8>")),
        ("", legacy("<META CHARSET=cp1251>")),
        ("", legacy("<meta http-equiv=Content-Type content='text/html; charset=windows-1251'>")),
        ("", legacy("")),
        ("", text.into()),
    ] {
        assert_eq!(read(&format!("content-type: text/html{parameter}"), body).await.unwrap(), text);
    }
}
