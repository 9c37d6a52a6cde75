//! A server's questions to the user.

use bobbin_domain::{Question, Response};
use serde_json::{Map, Value, json};
use url::Url;

use crate::Caller;
use crate::oauth::is_secure;

/// Takes the parameters of `elicitation/create`, and gives its result.
pub(crate) async fn answer(request: &Value, caller: Option<&dyn Caller>) -> Value {
    let response = match (read_question(request), caller) {
        (Some(question), Some(caller)) => caller.ask(question).await,
        (Some(_), None) => Response::Cancel,
        (None, _) => Response::Decline,
    };
    match response {
        Response::Accept { .. } if request["mode"] == "url" => json!({ "action": "accept" }),
        Response::Accept { values } => {
            json!({ "action": "accept", "content": with_defaults(values, &request["requestedSchema"]) })
        }
        Response::Decline => json!({ "action": "decline" }),
        Response::Cancel => json!({ "action": "cancel" }),
    }
}

fn read_question(request: &Value) -> Option<Question> {
    let message = request["message"].as_str().unwrap_or_default().to_owned();
    match request["mode"].as_str().unwrap_or("form") {
        "form" => {
            let schema = request.get("requestedSchema").filter(|schema| schema.is_object())?.clone();
            Some(Question::Form { message, schema })
        }
        "url" => {
            let url = Url::parse(request["url"].as_str()?).ok().filter(is_secure)?;
            Some(Question::Link { message, url: url.into() })
        }
        _ => None,
    }
}

fn with_defaults(mut values: Map<String, Value>, schema: &Value) -> Map<String, Value> {
    // A field that was left empty is absent: the protocol has no null.
    values.retain(|_, value| !value.is_null());
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        if !field["default"].is_null() {
            values.entry(name).or_insert_with(|| field["default"].clone());
        }
    }
    values
}
