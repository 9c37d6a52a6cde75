//! Between SQLite's values and errors, and the domain's.

use bobbin_domain::{Author, Error, ErrorCode, Result, Timestamp, from_word};
use serde::de::DeserializeOwned;
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

pub trait Stored<T> {
    fn stored(self) -> Result<T>;
}

impl<T> Stored<T> for sqlx::Result<T> {
    fn stored(self) -> Result<T> {
        self.map_err(|error| explained(&error))
    }
}

pub fn explained(error: &sqlx::Error) -> Error {
    let code = error.as_database_error().and_then(|error| error.code()?.parse::<u32>().ok());
    // The low byte is SQLite's primary result code.
    let advice = match code.map(|code| code & 0xff) {
        // The other is the failure to grow the log's index.
        Some(primary) if primary == 13 || code == Some(4874) => {
            "The disk is full, so Bobbin cannot save. Free some space and try again."
        }
        None if matches!(error, sqlx::Error::ColumnDecode { .. }) => {
            "A record in the history is damaged. The rest is whole."
        }
        Some(3 | 8 | 14) => "Bobbin may not write to its data folder. Check the folder's permissions.",
        Some(11 | 26) => return crate::recovery::damaged().with_detail(error),
        _ => "Bobbin could not read or save its history. Check the disk and its free space, and try again.",
    };
    Error::new(ErrorCode::Storage, advice).with_detail(error)
}

impl<T> Stored<T> for std::io::Result<T> {
    fn stored(self) -> Result<T> {
        self.map_err(sqlx::Error::Io).stored()
    }
}

pub fn not_found(what: &str, id: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::NotFound, format!("There is no {what} with the id {id}. It may have been deleted."))
}

pub trait Found<T> {
    /// For when it is no failure that a thing is not there.
    fn found(self) -> Result<Option<T>>;
}

impl<T> Found<T> for Result<T> {
    fn found(self) -> Result<Option<T>> {
        self.map(Some).or_else(|error| if error.code == ErrorCode::NotFound { Ok(None) } else { Err(error) })
    }
}

pub trait Columns {
    /// A damaged one reads as unknown.
    fn author(&self) -> Author;
    fn id<T: From<String>>(&self, column: &str) -> sqlx::Result<T>;
    fn optional_id<T: From<String>>(&self, column: &str) -> sqlx::Result<Option<T>>;
    fn json<T: DeserializeOwned>(&self, column: &str) -> sqlx::Result<T>;
    fn optional_json<T: DeserializeOwned>(&self, column: &str) -> sqlx::Result<Option<T>>;
    fn word<T: DeserializeOwned>(&self, column: &str) -> sqlx::Result<T>;
    fn optional_word<T: DeserializeOwned>(&self, column: &str) -> sqlx::Result<Option<T>>;
    fn time(&self, column: &str) -> sqlx::Result<Timestamp>;
    fn optional_time(&self, column: &str) -> sqlx::Result<Option<Timestamp>>;
}

impl Columns for SqliteRow {
    fn author(&self) -> Author {
        self.json("author").unwrap_or_else(|_| Author {
            revision: String::new().into(),
            agent: "Unknown".into(),
            colour: Default::default(),
            provider: String::new(),
            model: String::new(),
        })
    }

    fn id<T: From<String>>(&self, column: &str) -> sqlx::Result<T> {
        self.try_get::<String, _>(column).map(T::from)
    }

    fn optional_id<T: From<String>>(&self, column: &str) -> sqlx::Result<Option<T>> {
        Ok(self.try_get::<Option<String>, _>(column)?.map(T::from))
    }

    fn json<T: DeserializeOwned>(&self, column: &str) -> sqlx::Result<T> {
        self.try_get::<Json<T>, _>(column).map(|json| json.0)
    }

    fn optional_json<T: DeserializeOwned>(&self, column: &str) -> sqlx::Result<Option<T>> {
        Ok(self.try_get::<Option<Json<T>>, _>(column)?.map(|json| json.0))
    }

    fn word<T: DeserializeOwned>(&self, column: &str) -> sqlx::Result<T> {
        from_word(self.try_get(column)?).map_err(sqlx::Error::decode)
    }

    fn optional_word<T: DeserializeOwned>(&self, column: &str) -> sqlx::Result<Option<T>> {
        self.try_get::<Option<&str>, _>(column)?.map(from_word).transpose().map_err(sqlx::Error::decode)
    }

    fn time(&self, column: &str) -> sqlx::Result<Timestamp> {
        self.try_get(column).map(Timestamp)
    }

    fn optional_time(&self, column: &str) -> sqlx::Result<Option<Timestamp>> {
        Ok(self.try_get::<Option<i64>, _>(column)?.map(Timestamp))
    }
}
