use std::time::Duration;

use bobbin_domain::ErrorCode;
use bobbin_mcp::{Limits, Status};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_server_that_dies_at_once_is_quoted_without_its_secrets() {
    let server = Computer::running(&[SCRIPTED, "--start", "die"]).server();
    let error = server.tools().await.unwrap_err();
    assert_eq!((error.code, error.detail.as_deref()), (ErrorCode::ToolServer, Some("The key [hidden] is wrong.")));
    assert_eq!(server.status(), Status::Failed { error });
    assert!(!server.log().concat().contains(SECRET));
}

#[tokio::test]
async fn a_server_that_hangs_is_ended_and_left_alone_for_a_while() {
    let computer = Computer::running(&[SCRIPTED, "--start", "hang"]);
    let server = computer.server_with(Limits { start: Duration::from_secs(3), ..Limits::default() });
    let error = server.tools().await.unwrap_err();
    assert!(error.advice.contains("did not start in time") && error.message.contains("licence"), "{error}");
    assert_eq!(server.tools().await.unwrap_err(), error);
    assert_eq!((computer.starts(), computer.programs()), (1, 0));

    server.stop().await;
    let stop_again = async {
        until(async || computer.programs() == 1).await;
        server.stop().await;
    };
    let (tools, ()) = tokio::join!(server.tools(), stop_again);
    assert!(tools.unwrap_err().advice.contains("was stopped"));
    assert_eq!((server.status(), computer.programs()), (Status::Stopped, 0));
}

#[tokio::test]
async fn a_flood_of_output_ends_the_server() {
    let computer = Computer::running(&[SCRIPTED, "--start", "flood"]);
    let error = computer.server().tools().await.unwrap_err();
    assert!(error.message.contains("flooding"), "{error}");
    assert_eq!(computer.programs(), 0);
}

#[tokio::test]
async fn a_flood_of_errors_only_turns_over_the_log() {
    let server = Computer::running(&[SCRIPTED]).server();
    assert_eq!(text(&server, "chatter").await, "Said.");
    until(async || server.log().last().unwrap().starts_with("Line 20000 ")).await;
    assert_eq!(server.log().len(), 500);
}

#[tokio::test]
async fn a_call_that_ends_the_server_is_not_repeated_and_the_next_one_works() {
    for (tool, reason) in [("die", "Out of cheese."), ("huge", "over 16 MiB")] {
        let computer = Computer::running(&[SCRIPTED]);
        let server = computer.server();
        let pid = text(&server, "pid").await;
        let starts = computer.starts();
        let error = call(&server, tool, json!({})).await.unwrap_err();
        assert!(error.advice.contains("stopped before it answered") && error.message.contains(reason), "{error}");
        assert!(matches!(server.status(), Status::Failed { .. }));
        assert_eq!(computer.starts(), starts);
        assert_ne!(text(&server, "pid").await, pid);
    }
}

#[tokio::test]
async fn a_refusal_is_quoted_and_the_connection_kept() {
    in_every_way(&[], Limits::default(), async |server, _| {
        let error = call(&server, "missing", json!({})).await.unwrap_err();
        assert_eq!(error.detail.as_deref(), Some("There is no tool missing."));
        assert!(matches!(server.status(), Status::Connected { .. }));
    })
    .await;
}

#[tokio::test]
async fn a_wrong_address_and_a_dead_server_are_told_apart() {
    let (url, mut child) = listen(&mut node(&[SCRIPTED, "--http"])).await;
    let error = Computer::reaching(&url.join("/sse").unwrap()).server().tools().await.unwrap_err();
    assert!(error.advice.contains("often ends in /mcp") && error.message.contains("404"), "{error}");

    let server = Computer::reaching(&url).server();
    assert!(call(&server, "huge", json!({})).await.is_err());
    assert!(call(&server, "die", json!({})).await.unwrap_err().advice.contains("stopped before it answered"));
    child.wait().await.unwrap();
    until(async || call(&server, "pid", json!({})).await.unwrap_err().advice.contains("cannot be reached")).await;
    assert!(matches!(server.status(), Status::Failed { .. }));
}
