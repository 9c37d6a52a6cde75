use bobbin_access::Http;
use bobbin_domain::SearchService::{self, Brave, Searxng, Tavily};
use bobbin_web::{Hit, search};
use serde_json::{Value, json};

use crate::{Server, answer};

async fn ask(service: SearchService, path: &str, answers: &[(u16, Value)]) -> (Result<Vec<Hit>, String>, String) {
    let server =
        Server::start(answers.iter().map(|(status, body)| answer(*status, "", body.to_string())).collect()).await;
    let key = (service != Searxng).then(|| "s3cret".into());
    let hits = search(&Http::default(), service, &server.url.join(path).unwrap(), key.as_ref(), "a & b").await;
    (hits, server.requests().remove(0))
}

fn hit(title: &str, snippet: &str) -> Vec<Hit> {
    vec![Hit { title: title.into(), url: "https://a.test/".into(), snippet: snippet.into() }]
}

#[tokio::test]
async fn searxng_is_found_however_its_address_was_pasted() {
    let results = json!({ "results": [
        { "url": "https://a.test", "title": "Vec<String>", "content": "one\n two" },
        { "url": "https://a.test/", "title": "Again" },
        { "url": "magnet:?xt=1", "title": "Not the web" },
    ] });
    for path in ["/sx", "/sx/", "/sx/search", "/sx/search/", "/sx/search?q=<query>&format=html"] {
        let (hits, request) = ask(Searxng, path, &[(200, results.clone())]).await;
        assert_eq!(hits.unwrap(), hit("Vec<String>", "one two"));
        assert!(request.starts_with("GET /sx/search?q=a+%26+b&format=json "), "{request}");
    }
}

#[tokio::test]
async fn brave_gets_its_token_and_its_html_becomes_text() {
    let result = json!({ "url": "https://a.test/", "title": "Q&amp;A", "description": "<strong>It</strong>&#x27;s" });
    for path in ["/", "/res/v1", "/res/v1/web/search"] {
        let (hits, request) = ask(Brave, path, &[(200, json!({ "web": { "results": [result] } }))]).await;
        assert_eq!(hits.unwrap(), hit("Q&A", "It's"));
        assert!(request.starts_with("GET /res/v1/web/search?q=a+%26+b&count=10"), "{request}");
        assert!(request.contains("x-subscription-token: s3cret"));
    }
    let busy_then_nothing = [(429, json!({ "error": { "code": "RATE_LIMITED" } })), (200, json!({ "type": "search" }))];
    assert_eq!(ask(Brave, "/", &busy_then_nothing).await.0, Ok(vec![]));
}

#[tokio::test]
async fn tavily_is_posted_to_with_a_bearer_key() {
    let results = json!({ "results": [{ "url": "https://a.test/", "title": null, "content": "Text" }] });
    let (hits, request) = ask(Tavily, "/", &[(200, results)]).await;
    assert_eq!(hits.unwrap(), hit("a.test", "Text"));
    assert!(request.starts_with("POST /search ") && request.contains("authorization: Bearer s3cret"));
    assert!(request.ends_with(r#"{"query":"a & b","max_results":10}"#), "{request}");
}

#[tokio::test]
async fn a_refusal_says_what_to_do_and_never_holds_the_key() {
    for (service, status, body, advice) in [
        (Searxng, 403, json!("Forbidden"), "search.formats"),
        (Searxng, 200, json!("A page"), "Check the address"),
        (Searxng, 200, json!({ "results": [], "unresponsive_engines": [["a", "timeout"]] }), "did not answer"),
        (Brave, 422, json!({ "error": { "code": "SUBSCRIPTION_TOKEN_INVALID" } }), "did not accept the key"),
        (Brave, 429, json!({ "error": { "code": "QUOTA_LIMITED" } }), "quota"),
        (Tavily, 401, json!({ "detail": { "error": "Bad key s3cret" } }), "It said: Bad key [key]"),
        (Tavily, 432, json!({}), "quota"),
    ] {
        let error = ask(service, "/", &[(status, body)]).await.0.unwrap_err();
        assert!(error.contains(advice) && !error.contains("s3cret"), "{error}");
    }
}

#[tokio::test]
async fn a_key_does_not_follow_a_redirect_to_another_origin() {
    let other = Server::start(vec![answer(200, "", "{}")]).await;
    let server = Server::start(vec![answer(307, &format!("location: {}", other.url), "")]).await;
    let error = search(&Http::default(), Brave, &server.url, Some(&"s3cret".into()), "a").await.unwrap_err();
    assert!(error.contains("not at this address") && other.requests().is_empty());
}
