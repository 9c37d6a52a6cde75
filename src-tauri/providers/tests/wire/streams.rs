//! What holds for the body of an answer in every protocol.

use std::time::Duration;

use bobbin_domain::{Delta, ErrorCode, Protocol};
use bobbin_providers::{Finish, ModelEvent, Remedy};
use futures_util::StreamExt;
use serde_json::json;

use crate::client::{Answer, Client, KEY, PROTOCOLS, answer_to, greeting};
use crate::mock::{Ending, Reply};

fn unfinished(protocol: Protocol) -> Reply {
    let mut reply = greeting(protocol);
    reply.pieces.pop();
    reply
}

#[tokio::test]
async fn the_request_goes_where_its_protocol_says_with_the_stored_bytes() {
    let bearer = format!("Bearer {KEY}");
    for (protocol, line, header, value) in [
        (Protocol::Chat, "POST /v1/chat/completions", "authorization", &*bearer),
        (Protocol::Responses, "POST /v1/responses", "authorization", &bearer),
        (Protocol::Anthropic, "POST /v1/messages", "x-api-key", KEY),
        (Protocol::Gemini, "POST /v1/models/tiny:streamGenerateContent?alt=sse", "x-goog-api-key", KEY),
    ] {
        let client = Client::new(protocol, [greeting(protocol)]);
        let connection = client.connect().await;
        let request = client.request(&connection);
        drop(connection.stream(&request, false));
        let answer = Answer::of(connection.stream(&request, false).collect().await);
        assert_eq!((answer.text(), answer.end, answer.message.native), ("Hi".into(), Ok(Finish::Stop), None));
        let [seen] = &client.mock.seen()[..] else { panic!("expected one request") };
        assert_eq!((&*seen.line, &*seen.headers[header], &*seen.body), (line, value, &request.body()[..]));
        assert!(!format!("{request:?}").contains(KEY));
    }
}

#[tokio::test]
async fn without_its_terminal_signal_an_answer_fails_and_keeps_its_text() {
    for protocol in PROTOCOLS {
        let mut cut_in_an_event = unfinished(protocol);
        cut_in_an_event.pieces.push(b"data: {\"cho".into());
        for reply in [unfinished(protocol), unfinished(protocol).then(Ending::Dropped), cut_in_an_event] {
            let answer = answer_to(protocol, reply).await;
            assert_eq!(answer.text(), "Hi");
            let failure = answer.failure();
            assert_eq!((failure.error.code, failure.remedy), (ErrorCode::BrokenStream, Remedy::Retry { after: None }));
        }
        for body in ["", "da", "data: {\"a", ": waiting\n\n"] {
            assert_eq!(answer_to(protocol, Reply::new(200, body)).await.failure().error.code, ErrorCode::BrokenStream);
        }
    }
}

#[tokio::test]
async fn another_protocols_answer_is_a_wrong_url() {
    for asked in PROTOCOLS {
        for spoken in PROTOCOLS.into_iter().filter(|&spoken| spoken != asked) {
            let error = answer_to(asked, greeting(spoken)).await.failure().error;
            assert_eq!(error.code, ErrorCode::WrongUrl, "{asked:?} from {spoken:?}");
        }
    }
}

#[tokio::test]
async fn silence_is_a_timeout_unless_the_answer_is_whole() {
    let stalled = [unfinished(Protocol::Gemini), greeting(Protocol::Gemini)].map(|reply| reply.then(Ending::Stalled));
    let client = Client::new(Protocol::Gemini, stalled);
    let connection = client.connect().await.with_idle_limit(Duration::from_secs(1));
    let ask = async || Answer::of(connection.stream(&client.request(&connection), false).collect().await);
    assert_eq!(ask().await.failure().error.code, ErrorCode::Timeout);
    assert_eq!(ask().await.end, Ok(Finish::Stop));
}

#[tokio::test(flavor = "multi_thread")]
async fn dropping_the_stream_ends_the_request() {
    let client = Client::new(Protocol::Chat, [unfinished(Protocol::Chat).then(Ending::Stalled)]);
    let connection = client.connect().await;
    let mut stream = connection.stream(&client.request(&connection), false);
    assert_eq!(stream.next().await, Some(Ok(ModelEvent::Delta(Delta::Text("Hi".into())))));
    drop(stream);
    assert_eq!(client.mock.departures.recv_timeout(Duration::from_secs(60)), Ok(()));
}

#[tokio::test]
async fn connections_are_used_again() {
    let client = Client::new(Protocol::Chat, vec![greeting(Protocol::Chat); 10]);
    for _ in 0..10 {
        assert_eq!(client.ask().await.text(), "Hi");
    }
    assert!(client.mock.seen().iter().all(|seen| seen.connection < 5));
}

#[tokio::test]
async fn raw_payloads_come_when_asked_and_hold_no_key() {
    let client = Client::new(Protocol::Chat, [Reply::events(&json!({ "error": format!("bad {KEY}") }).to_string())]);
    let connection = client.connect().await;
    let first = connection.stream(&client.request(&connection), true).next().await;
    assert_eq!(first, Some(Ok(ModelEvent::Raw(json!({ "error": "bad [redacted]" })))));
}

#[tokio::test]
async fn odd_framing_and_bad_text_lose_nothing_else() {
    let says = |text: &[u8]| [br#"{"choices":[{"delta":{"content":""#, text, br#""}}]}"#].concat();
    let body = [
        "\u{feff}data:".as_bytes(),
        &says("é".as_bytes()),
        b"\r\r: comment\r\nid: 1\r\nretry: 5\r\nunknown: x\r\n",
        b"data: ",
        &says(b"a\xffb"),
        b"\ndata: ",
        &says(br"\ud83d \ud83d\ude00 \\ud83d"),
        b"\n\ndata: ping\n\n",
        b"data: {\"choices\":\r\ndata: [{\"delta\":{\"content\":\"!\"}}]}\r\n\r\ndata: [DONE]",
    ];
    for most in [1, 7, 1000] {
        let answer = answer_to(Protocol::Chat, Reply::new(200, body.concat()).split(1, most)).await;
        assert_eq!((answer.text().as_str(), answer.end), ("éa\u{fffd}b\u{fffd} 😀 \\ud83d!", Ok(Finish::Stop)));
    }
}

#[tokio::test]
async fn an_unreadable_or_endless_event_is_a_broken_stream() {
    for body in
        [b"data: {\"choices\":[oops]}\n\ndata: [DONE]\n\n".to_vec(), [b"data: ", &vec![b'a'; 33 << 20][..]].concat()]
    {
        assert_eq!(
            answer_to(Protocol::Chat, Reply::new(200, body)).await.failure().error.code,
            ErrorCode::BrokenStream
        );
    }
}

#[tokio::test]
async fn a_server_that_does_not_stream_still_answers() {
    let bodies = [
        json!({ "choices": [{ "message": { "content": "Hi", "tool_calls": [{ "function": { "name": "f", "arguments": { "a": 1 } } }] } }] }),
        json!({ "object": "response", "status": "completed", "output": [
            { "type": "message", "content": [{ "type": "output_text", "text": "Hi" }] },
            { "type": "function_call", "call_id": "c", "name": "f", "arguments": "{\"a\":1}" },
        ] }),
        json!({ "type": "message", "stop_reason": "tool_use", "content": [
            { "type": "text", "text": "Hi" }, { "type": "tool_use", "id": "c", "name": "f", "input": { "a": 1 } },
        ] }),
        json!([
            { "candidates": [{ "content": { "parts": [{ "text": "Hi" }] } }] },
            { "candidates": [{ "content": { "parts": [{ "functionCall": { "name": "f", "args": { "a": 1 } } }] }, "finishReason": "STOP" }] },
        ]),
    ];
    for (protocol, body) in PROTOCOLS.into_iter().zip(bodies) {
        for text in [format!("{body}"), format!("{body:#}\n")] {
            let answer = answer_to(protocol, Reply::new(200, text)).await;
            assert_eq!(
                (&*answer.text(), answer.calls(), &answer.end),
                ("Hi", vec![("f", r#"{"a":1}"#)], &Ok(Finish::ToolCalls))
            );
        }
    }
}

#[tokio::test]
async fn a_content_filter_is_a_reason_for_finishing() {
    for (protocol, payloads) in [
        (Protocol::Chat, r#"{"choices":[{"finish_reason":"content_filter"}]}"#),
        (
            Protocol::Responses,
            r#"{"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}"#,
        ),
        (
            Protocol::Anthropic,
            "{\"type\":\"message_delta\",\"delta\":{\"stop_reason\":\"refusal\"}}\n{\"type\":\"message_stop\"}",
        ),
        (Protocol::Gemini, r#"{"candidates":[{"finishReason":"SAFETY"}]}"#),
        (Protocol::Gemini, r#"{"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}"#),
    ] {
        assert_eq!(answer_to(protocol, Reply::events(payloads)).await.end, Ok(Finish::ContentFilter), "{payloads}");
    }
}

#[tokio::test]
async fn a_passing_error_in_mid_stream_is_retried() {
    for (protocol, tail) in [
        (Protocol::Chat, "data: {\"choices\":[{\"finish_reason\":\"error\",\"error\":{\"message\":\"Busy\"}}]}\n\n"),
        (Protocol::Chat, "error: {\"code\":500,\"message\":\"Busy\"}\n\n"),
        (Protocol::Chat, "event: error\ndata: Busy\n\n"),
        (
            Protocol::Chat,
            "data: {\"error\":{\"message\":\"Busy\",\"type\":\"None\",\"code\":\"503\"}}\n\ndata: [DONE]\n\n",
        ),
        (
            Protocol::Responses,
            "data: {\"type\":\"response.failed\",\"response\":{\"error\":{\"message\":\"Busy\"}}}\n\n",
        ),
        (
            Protocol::Anthropic,
            "event: error\ndata: {\"error\":{\"type\":\"overloaded_error\",\"message\":\"Busy\"}}\n\n",
        ),
        (Protocol::Gemini, "data: {\"error\":{\"code\":503,\"message\":\"Busy\"}}\r\n\r\n"),
        (Protocol::Gemini, "{\n  \"error\": {\n    \"code\": 503,\n    \"message\": \"Busy\"\n  }\n}\n"),
    ] {
        let mut reply = unfinished(protocol);
        reply.pieces.push(tail.into());
        let answer = answer_to(protocol, reply).await;
        assert_eq!(answer.text(), "Hi");
        let failure = answer.failure();
        let found = (failure.error.code, failure.error.detail.as_deref(), failure.remedy);
        assert_eq!(found, (ErrorCode::ServerError, Some("Busy"), Remedy::Retry { after: None }), "{tail}");
    }
}

#[tokio::test]
async fn images_arrive_as_bytes() {
    for (protocol, payload) in [
        (
            Protocol::Chat,
            r#"{"choices":[{"delta":{"images":[{"image_url":{"url":"data:image/png;base64,UE5HIQ=="}}]}}]}"#,
        ),
        (
            Protocol::Responses,
            r#"{"type":"response.output_item.done","item":{"type":"image_generation_call","result":"UE5HIQ=="}}"#,
        ),
        (
            Protocol::Gemini,
            r#"{"candidates":[{"content":{"parts":[{"inlineData":{"mimeType":"image/png","data":"UE5HIQ"}}]}}]}"#,
        ),
    ] {
        let mut reply = greeting(protocol);
        reply.pieces.insert(0, Reply::events(payload).pieces.concat());
        let answer = answer_to(protocol, reply).await;
        assert_eq!(answer.images, [("image/png".into(), b"PNG!".into())]);
        assert!(!format!("{:?}", answer.message.native).contains("UE5H"));
    }
}
