use std::sync::Arc;

use bobbin_domain::Question;
use bobbin_mcp::{Server, Status};
use serde_json::json;

use crate::support::*;

const EVERYTHING: &str = "node_modules/@modelcontextprotocol/server-everything/dist/index.js";
const FILESYSTEM: &str = "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js";

#[tokio::test]
async fn everything_works_over_stdio() {
    use_everything(Computer::running(&[EVERYTHING, "stdio"]).server()).await;
}

#[tokio::test]
async fn everything_works_over_http() {
    let (url, _server) = listen(&mut node(&["tests/mcp/everything-http.js"])).await;
    use_everything(Computer::reaching(&url).server()).await;
}

async fn use_everything(server: Server) {
    let tools = server.tools().await.unwrap();
    let sum = tools.iter().find(|tool| tool.name == "get-sum").unwrap();
    assert_eq!(sum.parameters["required"], json!(["a", "b"]));
    assert!(matches!(server.status(), Status::Connected { name, .. } if name.contains("everything")));
    assert!(server.instructions().is_some());

    assert!(call(&server, "get-sum", json!({ "a": 2, "b": 3 })).await.unwrap().text.contains('5'));
    assert!(call(&server, "get-sum", json!({ "a": "two" })).await.unwrap().is_error);
    let images = call(&server, "get-tiny-image", json!({})).await.unwrap().images;
    assert!(matches!(&images[..], [(kind, bytes)] if kind == "image/png" && bytes.starts_with(b"\x89PNG")));
    assert!(text(&server, "get-resource-links").await.contains("](demo://"));

    let user = Arc::new(User { values: object(json!({ "name": "Ada" })), ..User::default() });
    let long = object(json!({ "duration": 0.4, "steps": 4 }));
    server.call("trigger-long-running-operation", long, user.clone()).await.unwrap();
    assert!(user.progress.lock().unwrap().contains(&"50%".to_owned()));
    let answered = server.call("trigger-elicitation-request", object(json!({})), user.clone()).await.unwrap();
    assert!(answered.text.contains("Ada"), "{answered:?}");
    assert!(matches!(user.questions.lock().unwrap()[..], [Question::Form { .. }]));

    let resources = server.resources().await.unwrap();
    assert!(!server.read_resource(&resources[0].uri).await.unwrap().text.is_empty());
    let prompts = server.prompts().await.unwrap();
    let city = &prompts.iter().find(|prompt| prompt.name == "args-prompt").unwrap().arguments[0];
    assert_eq!((&*city.name, city.required), ("city", true));
    assert!(server.prompt("args-prompt", object(json!({ "city": 1770 }))).await.unwrap().text.contains("1770"));

    server.stop().await;
    assert_eq!(server.status(), Status::Stopped);
}

#[tokio::test]
async fn the_filesystem_server_writes_and_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap().join("a.txt");
    let server = Computer::running(&[FILESYSTEM, path.parent().unwrap().to_str().unwrap()]).server();
    call(&server, "write_file", json!({ "path": path, "content": "Grüße\n" })).await.unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "Grüße\n");
    assert_eq!(call(&server, "read_text_file", json!({ "path": path })).await.unwrap().text, "Grüße\n");
    assert_eq!((server.resources().await.unwrap(), server.prompts().await.unwrap()), (vec![], vec![]));
}
