use bobbin_domain::Protocol;
use serde_json::{Value, json};

use crate::client::Client;

async fn declared(protocol: Protocol, place: &str, parameters: Value) -> Value {
    let mut client = Client::new(protocol, []).with_tool("tool");
    client.tools[0].parameters = parameters;
    client.body().await.pointer(place).unwrap().clone()
}

#[tokio::test]
async fn a_union_at_the_root_becomes_one_object() {
    let branch = |kind: &str| json!({ "properties": { "kind": { "const": kind }, kind: { "type": "array" } }, "required": [kind] });
    let schema = json!({ "$schema": "x", "oneOf": [branch("a"), branch("b")] });
    let list = json!({ "type": "array", "items": {} });
    let kind = json!({ "anyOf": [{ "const": "a" }, { "const": "b" }] });
    let expected = json!({ "type": "object", "properties": { "kind": kind, "a": list, "b": list } });
    assert_eq!(declared(Protocol::Anthropic, "/tools/0/input_schema", schema).await, expected);
    let empty = declared(Protocol::Responses, "/tools/0/parameters", json!(true)).await;
    assert_eq!(empty, json!({ "type": "object", "properties": {} }));
}

#[tokio::test]
async fn gemini_gets_no_references_and_keeps_properties_named_like_keywords() {
    let node = json!({ "title": "Node", "type": "object", "properties": { "title": { "const": "x" }, "next": { "$ref": "#/$defs/Node" } } });
    let schema = json!({ "$defs": { "Node": node }, "properties": { "root": { "$ref": "#/$defs/Node" } } });
    let root = json!({ "type": "object", "properties": { "title": { "enum": ["x"] }, "next": {} } });
    let found = declared(Protocol::Gemini, "/tools/0/functionDeclarations/0/parametersJsonSchema", schema).await;
    assert_eq!(found, json!({ "type": "object", "properties": { "root": root } }));
}

#[tokio::test]
async fn an_output_schema_is_strict_only_where_it_can_be() {
    let body = async |protocol, age: Value, required: Value| {
        let mut client = Client::new(protocol, []);
        client.generation.output_schema =
            Some(json!({ "type": "object", "properties": { "age": age }, "required": required }));
        client.body().await
    };
    let (plain, bounded) = (json!({ "type": "integer" }), json!({ "type": "integer", "minimum": 0 }));
    for (age, required, strict) in
        [(&plain, json!(["age"]), true), (&plain, json!([]), false), (&bounded, json!(["age"]), false)]
    {
        assert_eq!(body(Protocol::Responses, age.clone(), required).await["text"]["format"]["strict"], strict);
    }
    let schema = &body(Protocol::Anthropic, bounded, json!([])).await["output_config"]["format"]["schema"];
    assert_eq!(schema["properties"]["age"], json!({ "type": "integer", "description": r#"{"minimum":0}"# }));
}
