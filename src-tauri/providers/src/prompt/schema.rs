//! JSON Schemas, fitted to what each service takes. Arguments are still checked against the original.

use serde_json::{Map, Value, json};

use crate::json::Fields;

type Schema = Map<String, Value>;

const UNIONS: [&str; 3] = ["allOf", "anyOf", "oneOf"];
const NESTED: [&str; 7] = ["items", "prefixItems", "additionalProperties", "not", "allOf", "anyOf", "oneOf"];
const NAMED: [&str; 4] = ["properties", "patternProperties", "$defs", "definitions"];
/// Bounds the growth of schemas whose references multiply.
const MOST_INLINED: usize = 256;

/// Keywords that constrained decoding cannot enforce, and that OpenAI and Anthropic therefore refuse.
const UNENFORCED: [&str; 15] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "contains",
    "minProperties",
    "maxProperties",
    "patternProperties",
    "propertyNames",
];

/// Calls `visit` on a schema and then on those inside it, so never on a property that is merely named like a keyword.
fn walk(schema: &mut Value, visit: &mut impl FnMut(&mut Schema)) {
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(|schema| walk(schema, visit)),
        Value::Object(schema) => {
            visit(schema);
            children(schema).for_each(|child| walk(child, visit));
        }
        _ => {}
    }
}

fn children(schema: &mut Schema) -> impl Iterator<Item = &mut Value> {
    schema.iter_mut().flat_map(|(keyword, value)| {
        let (one, many) = match NAMED.contains(&keyword.as_str()) {
            true => (None, value.as_object_mut().map(Map::values_mut)),
            false => (NESTED.contains(&keyword.as_str()).then_some(value), None),
        };
        one.into_iter().chain(many.into_iter().flatten())
    })
}

fn target<'a>(root: &'a Value, schema: &Value) -> Option<&'a Value> {
    root.pointer(schema["$ref"].as_str()?.strip_prefix('#')?)
}

/// What every service asks of a tool: a plain object at the root, and arrays that say what they hold.
pub fn for_tool(original: &Value) -> Value {
    let mut root = target(original, original).unwrap_or(original).as_object().cloned().unwrap_or_default();
    for keyword in ["$defs", "definitions"] {
        if let Some(definitions) = original.get(keyword).filter(|_| !root.contains_key(keyword)) {
            root.insert(keyword.into(), definitions.clone());
        }
    }
    let mut properties =
        root.get_mut("properties").and_then(Value::as_object_mut).map(std::mem::take).unwrap_or_default();
    let mut required = root.shift_remove("required").map(|names| names.list().to_vec()).unwrap_or_default();
    for union in UNIONS {
        for branch in root.shift_remove(union).unwrap_or_default().list() {
            let branch = target(original, branch).unwrap_or(branch);
            for (name, property) in branch["properties"].as_object().into_iter().flatten() {
                let known = properties.entry(name).or_insert_with(|| property.clone());
                if known != property {
                    *known = json!({ if union == "allOf" { "allOf" } else { "anyOf" }: [known.take(), property] });
                }
            }
            let more = branch["required"].list().iter().filter(|name| union == "allOf" && !required.contains(name));
            required.extend(more.cloned().collect::<Vec<_>>());
        }
    }
    root.retain(|keyword, _| !["$schema", "$ref", "enum", "not"].contains(&keyword.as_str()));
    root.insert("type".into(), "object".into());
    root.insert("properties".into(), properties.into());
    if !required.is_empty() {
        root.insert("required".into(), required.into());
    }
    let mut root = root.into();
    walk(&mut root, &mut |schema| {
        if schema.get("type").is_some_and(|kind| kind == "array" || kind.has("array")) {
            schema.entry("items").or_insert_with(|| json!({}));
        }
    });
    root
}

pub fn unchanged(_: &mut Value) {}

pub fn for_gemini(schema: &mut Value) {
    self_contained(schema);
    without_gemini_keywords(schema);
}

/// Drops the keywords that Gemini refuses. References stay, since an answer's schema may be recursive.
pub fn without_gemini_keywords(schema: &mut Value) {
    let refused = ["$schema", "discriminator", "examples", "title", "exclusiveMinimum", "exclusiveMaximum"];
    walk(schema, &mut |schema| {
        schema.retain(|keyword, _| !refused.contains(&keyword.as_str()));
        const_to_enum(schema);
    });
}

fn const_to_enum(schema: &mut Schema) {
    if let Some(only) = schema.shift_remove("const") {
        schema.insert("enum".into(), json!([only]));
    }
}

/// Without references and `const`, for a service that would drop them.
pub fn self_contained(schema: &mut Value) {
    let root = schema.clone();
    if let Value::Object(schema) = schema {
        schema.retain(|keyword, _| !matches!(keyword.as_str(), "$defs" | "definitions"));
    }
    inline(schema, &root, &mut Vec::new(), &mut 0);
    walk(schema, &mut |schema| {
        const_to_enum(schema);
        let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
        properties
            .into_iter()
            .flat_map(Map::values_mut)
            .filter(|any| any.is_boolean())
            .for_each(|any| *any = json!({}));
    });
}

/// A reference that is recursive, or leads nowhere, comes to allow anything.
fn inline(schema: &mut Value, root: &Value, open: &mut Vec<Value>, inlined: &mut usize) {
    let depth = open.len();
    while let Some(reference) = schema.get("$ref").cloned() {
        let found = target(root, schema).filter(|_| !open.contains(&reference) && *inlined < MOST_INLINED);
        let Value::Object(fields) = schema else { break };
        fields.shift_remove("$ref");
        for (keyword, value) in found.and_then(Value::as_object).into_iter().flatten() {
            fields.entry(keyword).or_insert_with(|| value.clone());
        }
        open.push(reference);
        *inlined += 1;
    }
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(|schema| inline(schema, root, open, inlined)),
        Value::Object(schema) => children(schema).for_each(|child| inline(child, root, open, inlined)),
        _ => {}
    }
    open.truncate(depth);
}

/// Forbids further properties wherever some are named. An answer that fits this fits the original.
fn close(schema: &mut Schema) {
    schema.shift_remove("$schema");
    if schema.contains_key("properties") {
        schema.entry("additionalProperties").or_insert(false.into());
    }
}

/// OpenAI's `json_schema` format, strict if the schema allows that.
pub fn openai_format(mut schema: Value) -> Value {
    let mut strict = true;
    walk(&mut schema, &mut |schema| {
        close(schema);
        let field = |keyword| schema.get(keyword).unwrap_or(&Value::Null);
        let mut names = field("properties").as_object().into_iter().flat_map(Map::keys);
        let is_object = field("type") == "object" || field("type").has("object");
        let loose = ["allOf", "oneOf", "not", "if", "format", "pattern", "default", "prefixItems"];
        strict &= names.all(|name| field("required").has(name))
            && (!is_object || field("additionalProperties") == false)
            && ["type", "anyOf", "$ref"].iter().any(|keyword| schema.contains_key(*keyword))
            && !UNENFORCED.iter().chain(&loose).any(|keyword| schema.contains_key(*keyword));
    });
    json!({ "name": "answer", "strict": strict, "schema": schema })
}

/// Anthropic has only strict output, so the bounds that it cannot enforce move into descriptions.
pub fn for_anthropic_output(mut schema: Value) -> Value {
    walk(&mut schema, &mut |schema| {
        close(schema);
        if schema.get("type").is_some_and(|kind| kind == "object") {
            schema.insert("additionalProperties".into(), false.into());
        }
        if let Some(branches) = schema.shift_remove("oneOf") {
            schema.insert("anyOf".into(), branches);
        }
        let bounds: Schema = UNENFORCED.iter().filter_map(|keyword| schema.shift_remove_entry(*keyword)).collect();
        if !bounds.is_empty() {
            let description = format!("{} {}", schema.get("description").map_or("", Fields::text), Value::from(bounds));
            schema.insert("description".into(), description.trim_start().into());
        }
    });
    schema
}
