//! Messages as queries return them. sqlx hands each row from one thread to another and copies each value, which takes
//! longer than reading it. So a message is one value, and several share a row.

use bobbin_domain::{Message, MessageStatus, Part, Role, Timestamp, from_word};
use serde::de::DeserializeOwned;

/// ASCII's own separators, which JSON never holds bare.
const BETWEEN_FIELDS: u8 = 31;
const BETWEEN_MESSAGES: u8 = 30;

/// A row of `messages` as one value, with its native items if `$native` holds.
macro_rules! packed {
    ($native:literal) => {
        concat!(
            "CAST(concat_ws(char(31), messages.id, depth, role, status, messages.created_at, ifnull(run_id, ''),
                 ifnull(reasoning_ms, ''), ifnull(author, ''), ifnull(messages.spend, ''), parts,
                 iif(",
            $native,
            ", native, NULL)) AS BLOB)"
        )
    };
}
pub(crate) use packed;

fn json<T: DeserializeOwned>(field: &[u8]) -> Option<T> {
    if field.is_empty() { None } else { serde_json::from_slice(field).ok() }
}

fn word<T: DeserializeOwned>(field: &[u8]) -> Option<T> {
    from_word(str::from_utf8(field).ok()?).ok()
}

fn id<T: From<String>>(field: &[u8]) -> Option<T> {
    (!field.is_empty()).then(|| String::from_utf8_lossy(field).into_owned().into())
}

fn split(bytes: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(separator, bytes).chain([bytes.len()]);
    ends.map(move |end| &bytes[std::mem::replace(&mut start, end + 1)..end])
}

/// A damaged value marks its own message, and the others load. Nothing if it is only the tail of a damaged one.
pub(crate) fn message(packed: &[u8]) -> Option<Message> {
    let mut fields = split(packed, BETWEEN_FIELDS);
    let mut next = || fields.next().unwrap_or_default();
    Some(Message {
        id: id(next())?,
        depth: json(next())?,
        role: word(next()).unwrap_or(Role::Assistant),
        status: word(next()).unwrap_or(MessageStatus::Incomplete),
        created_at: Timestamp(json(next())?),
        run_id: id(next()),
        reasoning_ms: json(next()),
        author: json(next()),
        spend: json(next()),
        parts: json(next()).unwrap_or_else(|| vec![Part::Damaged]),
        native: json(next()),
    })
}

/// Of `group_concat(…, char(30))`.
pub(crate) fn messages(packed: &[u8]) -> impl Iterator<Item = Message> {
    split(packed, BETWEEN_MESSAGES).filter_map(message)
}
