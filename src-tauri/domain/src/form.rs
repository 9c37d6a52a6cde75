//! Forms made from JSON Schemas: a tool's arguments, or what an MCP server asks the user.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{Error, QuestionId, Result, from_word};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FormField {
    pub name: String,
    pub title: String,
    pub description: String,
    pub kind: FieldKind,
    pub required: bool,
    pub default: Option<Value>,
    /// If there are any, the value is one of them or, for a list, some of them.
    pub choices: Vec<FieldChoice>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    #[default]
    String,
    Number,
    Integer,
    Boolean,
    Array,
    Object,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FieldChoice {
    pub value: Value,
    pub title: String,
}

/// What a tool asks the user while it works.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// `schema` is a JSON Schema of an object.
    Form { message: String, schema: Value },
    /// The user is asked to do something on a page, which is https or on loopback.
    Link { message: String, url: String },
}

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Response {
    Accept {
        values: Map<String, Value>,
    },
    Decline,
    /// Nobody chose.
    Cancel,
}

/// A question as the user is shown it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct OpenQuestion {
    pub question_id: QuestionId,
    pub call_id: String,
    /// The tool that asks.
    pub name: String,
    /// The same, as people read it.
    pub title: String,
    pub message: String,
    pub fields: Vec<FormField>,
    pub url: Option<String>,
}

impl FormField {
    /// One for each property of an object's schema.
    pub fn all_of(schema: &Value) -> Vec<Self> {
        let text = |value: &Value| value.as_str().map(String::from);
        let field = |(name, property): (&String, &Value)| Self {
            name: name.clone(),
            title: text(&property["title"]).unwrap_or_else(|| name.clone()),
            description: text(&property["description"]).unwrap_or_default(),
            kind: kind_of(property).unwrap_or_default(),
            required: list(&schema["required"]).any(|required| required == name),
            default: property.get("default").filter(|default| !default.is_null()).cloned(),
            choices: choices_of(property.get("items").unwrap_or(property)),
        };
        schema["properties"].as_object().into_iter().flatten().map(field).collect()
    }

    /// Turns what was typed into the values that the fields take. A field that was left empty has none.
    pub fn read(fields: &[Self], typed: Map<String, Value>) -> Result<Map<String, Value>> {
        let mut values = Map::new();
        for (name, value) in typed.into_iter().filter(|(_, value)| !value.is_null() && value != "") {
            let field = fields.iter().find(|field| field.name == name && field.kind != FieldKind::String);
            let value = match (field, value) {
                (Some(field), Value::String(text)) => serde_json::from_str(&text).map_err(|_| field.mistyped())?,
                (_, value) => value,
            };
            values.insert(name, value);
        }
        match fields.iter().find(|field| field.required && !values.contains_key(&field.name)) {
            Some(missing) => Err(Error::invalid(format!("{} needs a value.", missing.title))),
            None => Ok(values),
        }
    }

    fn mistyped(&self) -> Error {
        let wanted = match self.kind {
            FieldKind::String => "text",
            FieldKind::Number => "a number, such as 1.5",
            FieldKind::Integer => "a whole number",
            FieldKind::Boolean => "true or false",
            FieldKind::Array => r#"a list in JSON, such as ["a", "b"]"#,
            FieldKind::Object => r#"an object in JSON, such as {"a": 1}"#,
        };
        Error::invalid(format!("{} must be {wanted}.", self.title))
    }
}

/// A string without its quotes, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Optional values are often written as a union with null.
fn kind_of(property: &Value) -> Option<FieldKind> {
    let mut names = std::iter::once(&property["type"]).chain(list(&property["type"]));
    let named = names.find_map(|name| from_word(name.as_str()?).ok());
    named.or_else(|| list(&property["anyOf"]).find_map(kind_of)).or(property.get("$ref").map(|_| FieldKind::Object))
}

fn choices_of(property: &Value) -> Vec<FieldChoice> {
    let choice = |value: &Value, title: &Value| FieldChoice {
        title: title.as_str().map_or_else(|| plain(value), String::from),
        value: value.clone(),
    };
    let listed = list(&property["enum"]).enumerate().map(|(index, value)| choice(value, &property["enumNames"][index]));
    let titled = list(&property["oneOf"]).chain(list(&property["anyOf"]));
    listed.chain(titled.filter_map(|option| Some(choice(option.get("const")?, &option["title"])))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn typed_text_becomes_each_fields_own_kind() {
        let fields = FormField::all_of(&json!({
            "required": ["code"],
            "properties": {
                "code": { "type": "string" },
                "age": { "anyOf": [{ "type": "null" }, { "type": "integer" }], "title": "Age" },
                "pets": { "type": "array", "items": { "anyOf": [{ "const": "c", "title": "Cat" }] } },
            },
        }));
        assert_eq!(fields[2].choices, [FieldChoice { value: json!("c"), title: "Cat".into() }]);
        let read = |typed: Value| FormField::read(&fields, typed.as_object().unwrap().clone()).map(Value::from);
        assert_eq!(read(json!({ "code": "007", "age": " 7", "pets": "" })), Ok(json!({ "code": "007", "age": 7 })));
        assert_eq!(read(json!({ "code": "a", "age": "old" })).unwrap_err().advice, "Age must be a whole number.");
        assert_eq!(read(json!({ "code": "" })).unwrap_err().advice, "code needs a value.");
    }
}
