//! A JSON value that borrows its text and hashes no keys, which makes it much cheaper than `serde_json::Value`.
//! Whatever is missing or of another type reads as empty.

use std::borrow::Cow;
use std::fmt;
use std::ops::Index;

use bobbin_domain::Timestamp;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(serde_json::Number),
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Object(Vec<(Json<'a>, Json<'a>)>),
}

/// Parses `raw`, mended if need be, and hands the value to `read`.
pub fn with<T>(raw: &[u8], read: impl FnOnce(&Json) -> T) -> Option<T> {
    match str::from_utf8(raw).map(serde_json::from_str) {
        Ok(Ok(json)) => Some(read(&json)),
        _ => serde_json::from_str(&crate::repair::repair(raw)).ok().map(|json| read(&json)),
    }
}

impl<'a> Json<'a> {
    pub fn str(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn list(&self) -> &[Self] {
        if let Self::List(list) = self { list } else { &[] }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true)) || matches!(self.word().as_deref(), Some("1" | "true"))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(fields) = self else { return None };
        fields.iter().find(|(name, _)| name.str() == key).map(|(_, value)| value)
    }

    /// The first of these fields that holds text.
    pub fn first(&self, keys: &[&str]) -> &str {
        keys.iter().map(|key| self[key].str()).find(|text| !text.is_empty()).unwrap_or("")
    }

    /// An id or a name, which may be written as a number.
    pub fn word(&self) -> Option<String> {
        match self {
            Self::Text(text) if !text.is_empty() => Some(text.to_string()),
            Self::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// Text as it is, and anything else as JSON.
    pub fn written(&self) -> String {
        match self {
            Self::Null | Self::Text(_) => self.str().to_owned(),
            _ => serde_json::to_string(self).unwrap_or_default(),
        }
    }

    /// The text of a string, of a block such as `{"text": …}`, or of a list of either.
    pub fn prose(&self) -> String {
        match self {
            Self::List(list) => {
                list.iter().map(Self::prose).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
            }
            Self::Object(_) => self["text"].str().to_owned(),
            _ => self.written(),
        }
    }

    /// ISO 8601, or a count of seconds, milliseconds, microseconds or nanoseconds, told apart by size.
    pub fn time(&self) -> Option<Timestamp> {
        let count = match self {
            Self::Number(number) => number.as_f64()?,
            _ => match self.str().parse() {
                Ok(count) => count,
                Err(_) => {
                    let zoneless = || jiff::tz::Offset::UTC.to_timestamp(self.str().parse().ok()?).ok();
                    return Some(Timestamp(self.str().parse().ok().or_else(zoneless)?.as_millisecond()));
                }
            },
        };
        let mut scaled = [count * 1e3, count, count / 1e3, count / 1e6].into_iter();
        scaled.find(|millis| (1.0..1e14).contains(millis)).map(|millis| Timestamp(millis.round() as i64))
    }
}

impl<'a> Index<&str> for Json<'a> {
    type Output = Json<'a>;

    fn index(&self, key: &str) -> &Self {
        static NULL: Json = Json::Null;
        self.get(key).unwrap_or(&NULL)
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => to.serialize_unit(),
            Self::Bool(value) => value.serialize(to),
            Self::Number(value) => value.serialize(to),
            Self::Text(value) => value.serialize(to),
            Self::List(value) => value.serialize(to),
            Self::Object(fields) => to.collect_map(fields.iter().map(|(key, value)| (key.str(), value))),
        }
    }
}

impl<'a> Deserialize<'a> for Json<'a> {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Any)
    }
}

struct Any;

impl<'a> Visitor<'a> for Any {
    type Value = Json<'a>;

    fn expecting(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str("JSON")
    }
    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }
    fn visit_bool<E>(self, value: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(value))
    }
    fn visit_i64<E>(self, value: i64) -> Result<Json<'a>, E> {
        Ok(Json::Number(value.into()))
    }
    fn visit_u64<E>(self, value: u64) -> Result<Json<'a>, E> {
        Ok(Json::Number(value.into()))
    }
    fn visit_f64<E>(self, value: f64) -> Result<Json<'a>, E> {
        Ok(serde_json::Number::from_f64(value).map_or(Json::Null, Json::Number))
    }
    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::Text(text.into()))
    }
    // Only text with escapes comes this way, so no other can hold a NUL.
    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::Text(text.split('\0').collect::<String>().into()))
    }
    fn visit_seq<A: SeqAccess<'a>>(self, mut from: A) -> Result<Json<'a>, A::Error> {
        std::iter::from_fn(|| from.next_element().transpose()).collect::<Result<_, _>>().map(Json::List)
    }
    fn visit_map<A: MapAccess<'a>>(self, mut from: A) -> Result<Json<'a>, A::Error> {
        std::iter::from_fn(|| from.next_entry().transpose()).collect::<Result<_, _>>().map(Json::Object)
    }
}
