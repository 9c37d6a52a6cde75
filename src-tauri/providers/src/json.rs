//! Lenient reading of JSON that services fill in differently.

use serde::de::IgnoredAny;
use serde_json::Value;

pub trait Fields {
    /// The string, or an empty one.
    fn text(&self) -> &str;
    /// The string, unless it is empty.
    fn some_text(&self) -> Option<&str>;
    /// The array, or an empty one.
    fn list(&self) -> &[Value];
    /// The number, or zero.
    fn count(&self) -> u64;
    /// A positive number of tokens.
    fn tokens(&self) -> Option<u32>;
    /// Whether this is an array with `word` in it.
    fn has(&self, word: &str) -> bool;
}

impl Fields for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn some_text(&self) -> Option<&str> {
        self.as_str().filter(|text| !text.is_empty())
    }

    fn list(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn count(&self) -> u64 {
        self.as_u64().or_else(|| self.as_f64().map(|number| number as u64)).unwrap_or_default()
    }

    fn tokens(&self) -> Option<u32> {
        self.count().try_into().ok().filter(|&tokens| tokens > 0)
    }

    fn has(&self, word: &str) -> bool {
        self.list().iter().any(|item| item == word)
    }
}

pub fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// A call's arguments as text. Some servers send the object itself.
pub fn arguments_text(arguments: &Value) -> String {
    match arguments {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Lengthens the string at `key`, if `object` is one.
pub fn append(object: &mut Value, key: &str, more: &str) {
    match object.get_mut(key) {
        Some(Value::String(text)) => text.push_str(more),
        _ => put(object, key, more),
    }
}

/// Sets `key`, if `object` is one. Indexing would panic on anything else that a server may send.
pub fn put(object: &mut Value, key: &str, value: impl Into<Value>) {
    if let Value::Object(fields) = object {
        fields.insert(key.into(), value.into());
    }
}

pub fn remove(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.shift_remove(key)
}
