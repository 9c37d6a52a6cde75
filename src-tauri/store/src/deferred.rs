//! Writes whose outcome nobody waits for. sqlx hands each query to another thread and back, which takes longer than
//! most writes do. So these go along with the transaction's next query, or with its commit.

use std::fmt::Write;

use serde::Serialize;
use sqlx::Arguments;
use sqlx::error::BoxDynError;
use sqlx::sqlite::SqliteArguments;
use sqlx::types::Json;

#[derive(Debug)]
pub enum Value {
    Null,
    Integer(i64),
    Real(f64),
    Text(String),
    Blob(Vec<u8>),
}

macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$($crate::deferred::Value::from($value)),*] };
}
pub(crate) use values;

macro_rules! convert {
    ($($from:ty => $kind:ident),+) => {
        $(impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$kind(value.into())
            }
        })+
    };
}
convert!(i64 => Integer, u32 => Integer, bool => Integer, f64 => Real, &str => Text, String => Text, Vec<u8> => Blob);

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Serialize> From<Json<T>> for Value {
    fn from(value: Json<T>) -> Self {
        Self::Text(serde_json::to_string(&value.0).expect("the domain's types are all JSON"))
    }
}

#[derive(Debug, Default)]
pub struct Deferred(Vec<(&'static str, Vec<Value>)>);

impl Deferred {
    /// `sql` returns no rows, and has `?` and `;` only as parameters and between statements.
    pub fn push(&mut self, sql: &'static str, values: Vec<Value>) {
        self.0.push((sql, values));
    }

    pub fn holds(&self, sql: &str) -> bool {
        self.0.iter().any(|(held, _)| *held == sql)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the statements, each ended by `;`. Their values go after those that `arguments` has already.
    pub fn into_script(self, arguments: &mut SqliteArguments) -> Result<String, BoxDynError> {
        let mut script = String::new();
        for (sql, values) in self.0 {
            let mut pieces = sql.split('?');
            script.extend(pieces.next());
            for (place, piece) in (1..).zip(pieces) {
                let rest = piece.trim_start_matches(|letter: char| letter.is_ascii_digit());
                let number: usize = piece[..piece.len() - rest.len()].parse().unwrap_or(place);
                // sqlx counts `$N` through the whole query, and apart from `?`.
                write!(script, "${}{rest}", arguments.len() + number)?;
            }
            script.push(';');
            for value in values {
                match value {
                    Value::Null => arguments.add(None::<i64>),
                    Value::Integer(value) => arguments.add(value),
                    Value::Real(value) => arguments.add(value),
                    Value::Text(value) => arguments.add(value),
                    Value::Blob(value) => arguments.add(value),
                }?;
            }
        }
        Ok(script)
    }
}
