use std::sync::Arc;
use std::time::Duration;

use bobbin_domain::Question;
use bobbin_mcp::{Limits, Status};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::*;

fn connected(protocol: &str) -> Status {
    Status::Connected { name: "scripted".into(), version: "1.2.3".into(), protocol: protocol.into() }
}

#[tokio::test]
async fn one_program_starts_on_first_use_and_ends_with_its_server() {
    let computer = Computer::running(&[SCRIPTED, "--start", "banner"]);
    let server = computer.server();
    assert_eq!((server.status(), computer.starts()), (Status::Stopped, 0));

    let callers = [(); 8].map(|()| server.clone()).map(|it| tokio::spawn(async move { text(&it, "pid").await }));
    let pids: Vec<_> = join_all(callers).await.into_iter().map(Result::unwrap).collect();
    assert!(pids.iter().all(|pid| *pid == pids[0]));
    assert_eq!((server.status(), computer.programs()), (connected("2026-07-28"), 1));
    assert_eq!(server.instructions().unwrap(), "Echo when asked to.");
    assert!(server.log().contains(&"Welcome to the scripted server!".to_owned()));

    server.stop().await;
    assert_eq!(computer.programs(), 0);
    assert_ne!(text(&server, "pid").await, pids[0]);
    drop(server);
    until(async || computer.programs() == 0).await;
}

#[tokio::test]
async fn earlier_servers_work_whatever_they_make_of_the_probe() {
    // Less than rmcp would wait for the probe's answer.
    let limits = Limits { start: Duration::from_secs(9), ..Limits::default() };
    for (probe, starts) in [("refuse", 1), ("ignore", 1), ("exit", 2)] {
        let computer = Computer::running(&[SCRIPTED, "--earlier", "--probe", probe]);
        let server = computer.server_with(limits);
        server.tools().await.unwrap();
        assert_eq!((server.status(), computer.starts()), (connected("2025-11-25"), starts), "{probe}");
        server.stop().await;
        server.tools().await.unwrap();
        assert_eq!(computer.starts(), starts + 1, "{probe}");
    }
}

#[tokio::test]
async fn a_slow_current_server_is_not_taken_for_an_earlier_one() {
    let server = Computer::running(&[SCRIPTED, "--start", "slow"]).server();
    server.tools().await.unwrap();
    assert_eq!(server.status(), connected("2026-07-28"));
}

#[tokio::test]
async fn the_list_of_tools_is_paged_sifted_and_followed() {
    in_every_way(&["--flawed"], Limits::default(), async |server, computer| {
        let names: Vec<_> = server.tools().await.unwrap().into_iter().map(|tool| tool.name).collect();
        assert_eq!((names.len(), &*names[1], &*names[12]), (13, "pid", "chatter"));
        assert!(server.log().iter().any(|line| line.contains("\"flawed\" is left out")));

        text(&server, "grow").await;
        until(async || computer.announced.lock().unwrap().len() == 14).await;
        assert_eq!(server.tools().await.unwrap()[13].name, "grown");
    })
    .await;
}

#[tokio::test]
async fn an_endless_list_is_cut_off() {
    let server = Computer::running(&[SCRIPTED, "--endless"]).server();
    assert_eq!(server.tools().await.unwrap().len(), 200);
    assert!(server.log().iter().any(|line| line.contains("too long")));
}

#[tokio::test]
async fn the_user_is_asked_and_defaults_are_filled_in() {
    in_every_way(&[], Limits::default(), async |server, _| {
        let user = Arc::new(User { values: object(json!({ "name": "Ada", "colour": null })), ..User::default() });
        let answer = async |tool, arguments| {
            let output = server.call(tool, object(arguments), user.clone()).await.unwrap();
            serde_json::from_str::<Value>(&output.text).unwrap()
        };
        let filled = json!({ "action": "accept", "content": { "name": "Ada", "colour": "teal" } });
        assert_eq!(answer("ask", json!({})).await, filled);
        assert_eq!(answer("visit", json!({ "url": "https://example.com/a" })).await, json!({ "action": "accept" }));
        assert_eq!(answer("visit", json!({ "url": "file:///a" })).await, json!({ "action": "decline" }));
        let link = Question::Link { message: "Go".into(), url: "https://example.com/a".into() };
        assert_eq!(user.questions.lock().unwrap()[1..], [link]);
    })
    .await;
}

#[tokio::test]
async fn only_silence_times_out() {
    let limits = Limits { silence: Duration::from_secs(2), ..Limits::default() };
    in_every_way(&[], limits, async |server, _| {
        let user = Arc::new(User { thinks_for: Duration::from_millis(2500), ..User::default() });
        let call = |tool| server.call(tool, object(json!({ "steps": 25 })), user.clone());
        let once_asked = async {
            until(async || !user.questions.lock().unwrap().is_empty()).await;
            tokio::join!(call("work"), call("hang"))
        };
        let (asked, (worked, hung)) = tokio::join!(call("ask"), once_asked);
        assert!(asked.unwrap().text.contains("accept"));
        assert_eq!(worked.unwrap().text, "Worked.");
        assert!(user.progress.lock().unwrap().contains(&"Step 5 (20%)".to_owned()));
        assert!(hung.unwrap_err().advice.contains("did not answer in time"));
    })
    .await;
}

#[tokio::test]
async fn dropping_a_call_cancels_it() {
    in_every_way(&[], Limits::default(), async |server, _| {
        let user = Arc::new(User::default());
        tokio::select! {
            outcome = server.call("hang", object(json!({})), user.clone()) => panic!("{outcome:?}"),
            () = until(async || !user.progress.lock().unwrap().is_empty()) => {}
        }
        until(async || text(&server, "cancelled").await == "1").await;
    })
    .await;
}

#[tokio::test]
async fn every_kind_of_content_becomes_text_or_an_image() {
    in_every_way(&[], Limits::default(), async |server, _| {
        let content = json!([
            { "type": "audio", "mimeType": "audio/wav", "data": "AAAA" },
            { "type": "image", "mimeType": "image/svg+xml", "data": "AAAA" },
            { "type": "image", "mimeType": "image/png", "data": "AQI=" },
            { "type": "resource", "resource": { "uri": "a://b", "mimeType": "text/csv", "blob": "YSxi" } },
            { "type": "hologram" },
        ]);
        let result = json!({ "content": content, "structuredContent": { "n": 1 }, "isError": true });
        let output = call(&server, "result", result).await.unwrap();
        let expected = [
            r#"{"n":1}"#,
            "[3 bytes of audio/wav are left out]",
            "[3 bytes of image/svg+xml are left out]",
            "[Resource a://b]",
            "a,b",
            "[Content of the unknown type \"hologram\" is left out]",
        ];
        assert_eq!(output.text, expected.join("\n\n"));
        assert_eq!((output.images, output.is_error), (vec![("image/png".into(), vec![1, 2])], true));
    })
    .await;
}
