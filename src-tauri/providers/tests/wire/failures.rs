use std::net::TcpListener;
use std::time::Duration;

use bobbin_domain::ErrorCode::*;
use bobbin_domain::Protocol::Chat;
use bobbin_providers::Remedy;

use crate::client::{Client, KEY, answer_to, refusal};
use crate::mock::{Ending, Reply};

const RETRY: Remedy = Remedy::Retry { after: None };
const PAGE: &str = "<!doctype html>\n<html><head><title>Welcome</title></head></html>";

#[tokio::test]
async fn each_kind_of_failure_says_who_can_act() {
    for (reply, code, remedy, words) in [
        (Reply::new(200, PAGE), WrongUrl, Remedy::Person, "Welcome"),
        (Reply::new(404, PAGE), WrongUrl, Remedy::Person, "Welcome"),
        (Reply::new(200, r#"{"status":"ok"}"#), WrongUrl, Remedy::Person, "ok"),
        (Reply::new(404, r#"{"detail":"Not Found"}"#), WrongUrl, Remedy::Person, "Not Found"),
        (Reply::new(502, PAGE), ServerError, RETRY, "Welcome"),
        (Reply::new(503, ""), ServerError, RETRY, "503"),
        (refusal(529, "Overloaded").then(Ending::Dropped), ServerError, RETRY, "Overloaded"),
        (refusal(500, "Oops").header("x-should-retry", "false"), ServerError, Remedy::Person, "Oops"),
        (refusal(500, "image input needs an mmproj"), InvalidPrompt, Remedy::Person, "mmproj"),
        (refusal(408, "Slow"), Timeout, RETRY, "Slow"),
        (refusal(402, "Pay"), QuotaExhausted, Remedy::Person, "Pay"),
        (
            Reply::new(429, r#"{"error":{"message":"No","code":"insufficient_quota"}}"#),
            QuotaExhausted,
            Remedy::Person,
            "No",
        ),
        (refusal(400, "Your credit balance is too low"), QuotaExhausted, Remedy::Person, "credit"),
        (Reply::new(400, r#"{"error":"Incorrect API key provided"}"#), Unauthorized, Remedy::Person, "Incorrect"),
        (refusal(403, "Region"), Unauthorized, Remedy::Person, "Region"),
        (refusal(400, "The requested model 'tiny' does not exist."), UnknownModel, Remedy::Person, "tiny"),
        (refusal(400, "Bad \u{1b}[2Jrequest"), InvalidPrompt, Remedy::Person, "Bad [2Jrequest"),
    ] {
        let failure = answer_to(Chat, reply).await.failure();
        assert_eq!((failure.error.code, failure.remedy), (code, remedy), "{words}");
        assert!(failure.error.advice.contains("Acme") && failure.error.detail.unwrap().contains(words), "{words}");
    }
}

#[tokio::test]
async fn a_dead_server_is_named_and_retried() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let failure = Client::new(Chat, []).at(&format!("http://{address}/v1")).ask().await.failure();
    assert_eq!((failure.error.code, failure.remedy), (Unreachable, RETRY));
    assert!(failure.error.advice.contains(&format!("{address}. Start the server")));
}

#[tokio::test]
async fn the_longest_delay_that_the_server_asks_for_counts() {
    let limited = || refusal(429, "Slow down").header("date", "Sun, 09 Sep 2001 01:46:40 GMT");
    for (reply, milliseconds) in [
        (limited().header("retry-after", "1").header("retry-after-ms", "0"), Some(1000)),
        (limited().header("retry-after-ms", "250"), Some(250)),
        (limited().header("retry-after", "Sun, 09 Sep 2001 01:46:47 GMT"), Some(7000)),
        (limited().header("retry-after", "-1e999"), None),
    ] {
        let after = milliseconds.map(Duration::from_millis);
        assert_eq!(answer_to(Chat, reply).await.failure().remedy, Remedy::Retry { after });
    }
}

#[tokio::test]
async fn overflow_is_known_by_many_phrases() {
    for (status, message, window, prompt_tokens) in [
        (
            400,
            "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.",
            Some(8192),
            Some(9000),
        ),
        (
            400,
            "maximum context length is 4096 tokens. However, you requested 5000 tokens (4500 in the messages, 500 in the completion).",
            Some(4096),
            Some(4500),
        ),
        (
            400,
            "This model's maximum prompt length is 131072 but the request contains 537812 tokens.",
            Some(131_072),
            Some(537_812),
        ),
        (
            400,
            "Prompt contains 40,000 tokens, too large for model with 32768 maximum context length",
            Some(32768),
            Some(40000),
        ),
        (
            400,
            "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000",
            Some(200_000),
            Some(190_000),
        ),
        (
            429,
            "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 41000.",
            Some(30000),
            Some(41000),
        ),
        (400, "Please reduce the length of the messages or completion.", None, None),
        (413, "", None, None),
    ] {
        let remedy = answer_to(Chat, refusal(status, message)).await.failure().remedy;
        assert_eq!(remedy, Remedy::Shorten { window, prompt_tokens }, "{message}");
    }
}

#[tokio::test]
async fn a_quoted_key_is_redacted_and_the_words_are_bounded() {
    let words = format!("Bad key {KEY}, also seen as sk-test-*******WXYZ or {}... Try again.", &KEY[..14]);
    let detail = answer_to(Chat, refusal(401, &words)).await.failure().error.detail.unwrap();
    assert_eq!(detail, "Bad key [redacted], also seen as [redacted] or [redacted]... Try again.");

    let endless = Reply::new(500, format!("{KEY} ").repeat(100_000)).split(1, 5000);
    let error = answer_to(Chat, endless).await.failure().error;
    assert!(error.message.len() < 2000 && !error.message.contains("sk-"));
}
