use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::prompt::{Picture, Reply, Turn, UNSIGNED};

#[derive(Serialize)]
pub struct Content<'a> {
    role: &'static str,
    parts: Vec<Part<'a>>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Part<'a> {
    Text {
        text: &'a str,
    },
    Call {
        function_call: Function<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        thought_signature: Option<&'a str>,
    },
    Response {
        function_response: Function<'a>,
    },
    Native(&'a Value),
    Image(Value),
}

fn image<'a>(picture: &Picture) -> Part<'a> {
    Part::Image(json!({ "inlineData": { "mimeType": picture.media_type, "data": picture.base64() } }))
}

#[derive(Serialize)]
struct Function<'a> {
    /// Only an id that Gemini gave. Without one, results match calls by their order.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    name: &'a str,
    #[serde(flatten)]
    data: Data<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Part<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Data<'a> {
    Args(&'a RawValue),
    Response(Outcome<'a>),
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Outcome<'a> {
    Output(&'a str),
    Error(&'a str),
}

pub fn contents<'a>(turns: &'a [Turn], checks_signatures: bool) -> Vec<Content<'a>> {
    let mut contents = Vec::with_capacity(turns.len());
    for turn in turns {
        match turn {
            Turn::User(text, images) => {
                let parts = images.iter().map(image).chain([Part::Text { text }]).collect();
                contents.push(Content { role: "user", parts });
            }
            Turn::Assistant(reply) => add_reply(reply, checks_signatures, &mut contents),
        }
    }
    contents
}

fn add_reply<'a>(reply: &'a Reply, checks_signatures: bool, contents: &mut Vec<Content<'a>>) {
    let is_call = |part: &Value| part["functionCall"].is_object();
    let (mut parts, mut responses) = (Vec::new(), Vec::new());
    let mut calls = reply.calls.iter();
    let mut next_call = |native: &'a Value| {
        let call = calls.next()?;
        let function =
            |data, parts| Function { id: native["functionCall"]["id"].as_str(), name: &call.name, data, parts };
        // Of parallel calls only the first is signed.
        let stand_in = (checks_signatures && responses.is_empty()).then_some(UNSIGNED);
        let outcome = if call.is_error { Outcome::Error(&call.output) } else { Outcome::Output(&call.output) };
        let images = call.images.iter().map(image).collect();
        responses.push(Part::Response { function_response: function(Data::Response(outcome), images) });
        let thought_signature = native["thoughtSignature"].as_str().or(stand_in);
        Some(Part::Call { function_call: function(Data::Args(call.arguments), Vec::new()), thought_signature })
    };
    match reply.native_items("parts", is_call) {
        Some(native) => {
            parts.extend(
                native.iter().filter_map(|part| if is_call(part) { next_call(part) } else { Some(Part::Native(part)) }),
            );
        }
        None => {
            parts.extend((!reply.text.is_empty()).then(|| Part::Text { text: &reply.text }));
            parts.extend(std::iter::from_fn(|| next_call(&Value::Null)));
        }
    }
    contents.push(Content { role: "model", parts });
    contents.extend((!responses.is_empty()).then_some(Content { role: "user", parts: responses }));
}
