//! The client that `scripts/mcp-conformance` hands to the official suite. It plays a user who agrees to everything.

use std::env;
use std::sync::{Arc, Mutex};

use bobbin_access::Http;
use bobbin_domain::{ErrorCode, Question, Response, Result};
use bobbin_mcp::{BoxFuture, Caller, Host, Link, OAuthClient, Server, Tool};
use secrecy::SecretString;
use serde_json::{Map, Value, json};
use url::Url;

const MOST_SIGN_INS: usize = 3;

struct Desk {
    url: Url,
    keyring: Mutex<Option<SecretString>>,
}

impl Host for Desk {
    fn connect(&self) -> BoxFuture<'_, Result<Link>> {
        Box::pin(async { Ok(Link::Http { url: self.url.clone(), headers: Vec::new() }) })
    }

    fn secrets(&self) -> Vec<SecretString> {
        Vec::new()
    }

    fn load_sign_in(&self) -> BoxFuture<'_, Result<Option<SecretString>>> {
        Box::pin(async { Ok(self.keyring.lock().unwrap().clone()) })
    }

    fn save_sign_in(&self, sign_in: Option<SecretString>) -> BoxFuture<'_, Result<()>> {
        *self.keyring.lock().unwrap() = sign_in;
        Box::pin(async { Ok(()) })
    }

    fn tools_changed(&self, _: &[Tool]) {}

    fn status_changed(&self) {}
}

struct User;

impl Caller for User {
    fn progress(&self, _: String) {}

    fn ask(&self, _: Question) -> BoxFuture<'_, Response> {
        Box::pin(async { Response::Accept { values: Map::new() } })
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    let url = env::args().next_back().and_then(|url| Url::parse(&url).ok()).expect("the server's URL");
    let given = env::var("MCP_CONFORMANCE_CONTEXT").map_or(Value::Null, |text| serde_json::from_str(&text).unwrap());
    let http = Arc::<Http>::default();
    let server = Server::new("under test", Arc::new(Desk { url, keyring: Mutex::default() }), http.clone());
    let mut outcome = use_everything(&server, &given).await;
    for _ in 0..MOST_SIGN_INS {
        if outcome.as_ref().is_err_and(|error| error.code == ErrorCode::SignInNeeded) {
            server.sign_in(client(&given), |page| drop(tokio::spawn(browse(http.clone(), page)))).await?;
            outcome = use_everything(&server, &given).await;
        }
    }
    server.stop().await;
    outcome
}

/// What the user would type into the sign-in form.
fn client(given: &Value) -> Option<OAuthClient> {
    let has_document = env::var("MCP_CONFORMANCE_SCENARIO").is_ok_and(|name| name == "auth/basic-cimd");
    let document = has_document.then_some("https://conformance-test.local/client-metadata.json");
    let id = given["client_id"].as_str().or(document)?.to_owned();
    Some(OAuthClient { id, secret: given["client_secret"].as_str().map(Into::into) })
}

async fn browse(http: Arc<Http>, page: Url) {
    let client = http.client(&page, None).await.unwrap();
    let consent = client.get(page).send().await.unwrap();
    client.get(consent.headers()["location"].to_str().unwrap()).send().await.unwrap();
}

async fn use_everything(server: &Server, given: &Value) -> Result<()> {
    let tools = server.tools().await?;
    let calls = given["toolCalls"].as_array().cloned().unwrap_or_else(|| {
        tools.iter().map(|tool| json!({ "name": tool.name, "arguments": make_up_arguments(tool, &tools) })).collect()
    });
    for call in calls {
        let arguments = call["arguments"].as_object().cloned().unwrap_or_default();
        server.call(call["name"].as_str().unwrap(), arguments, Arc::new(User)).await?;
    }
    for resource in server.resources().await? {
        server.read_resource(&resource.uri).await?;
    }
    for prompt in server.prompts().await? {
        server.prompt(&prompt.name, Map::new()).await?;
    }
    Ok(())
}

fn make_up_arguments(tool: &Tool, tools: &[Tool]) -> Map<String, Value> {
    let make_up = |name: &str, schema: &Value| match schema["type"].as_str() {
        // This is how the suite sees whether the other tool's schema came through whole.
        _ if name == "schema" => {
            tools.iter().find(|other| *other != tool).map_or(json!({}), |it| it.parameters.clone())
        }
        Some("number" | "integer") => json!(2),
        Some("boolean") => json!(true),
        _ => json!("text"),
    };
    let properties = tool.parameters["properties"].as_object().into_iter().flatten();
    properties.map(|(name, schema)| (name.clone(), make_up(name, schema))).collect()
}
