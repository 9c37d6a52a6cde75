//! What queries are run on.

use std::ops::{Deref, DerefMut};

use bobbin_domain::Result;
use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt, TryFutureExt};
use sqlx::pool::PoolConnection;
use sqlx::sqlite::{SqliteRow, SqliteStatement, SqliteTypeInfo};
use sqlx::{Execute, Executor, SqlStr, Sqlite};

use crate::deferred::Value;
use crate::eager::{eager, eagerly};
use crate::transaction::{Outcome, Transaction};

/// One consistent view. Keep it no longer than a page takes: it holds back checkpoints and erasing.
pub struct Reader(Held);

/// The write lock. Dropped without [`Writer::commit`], it changes nothing.
pub struct Writer(Reader);

#[derive(Debug)]
pub(crate) enum Held {
    Reading(PoolConnection<Sqlite>),
    Writing(Box<Transaction>),
}

impl Reader {
    pub(crate) fn new(connection: PoolConnection<Sqlite>) -> Self {
        Self(Held::Reading(connection))
    }

    pub(crate) fn db(&mut self) -> &mut Held {
        &mut self.0
    }
}

impl Writer {
    pub(crate) fn new(transaction: Transaction) -> Self {
        Self(Reader(Held::Writing(transaction.into())))
    }

    fn transaction(&mut self) -> &mut Transaction {
        let Held::Writing(transaction) = self.db() else { unreachable!("a writer is made of a transaction") };
        transaction
    }

    /// Sends the write with the next query. If it fails, so do that query and the commit.
    pub(crate) async fn defer(&mut self, sql: &'static str, values: Vec<Value>) -> Result<()> {
        self.transaction().defer(sql, values).await
    }

    /// Runs `work`, and takes back only what that did if it fails.
    pub async fn apart<T>(&mut self, work: impl AsyncFnOnce(&mut Self) -> Result<T>) -> Result<Result<T>> {
        self.transaction().begin_part().await?;
        let done = work(self).await;
        self.transaction().end_part(done).await
    }

    pub async fn commit(mut self) -> Result<()> {
        self.transaction().commit().await
    }
}

impl Deref for Writer {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.0
    }
}

impl DerefMut for Writer {
    fn deref_mut(&mut self) -> &mut Reader {
        &mut self.0
    }
}

async fn outcomes<'q>(
    transaction: &mut Transaction,
    mut query: impl Execute<'q, Sqlite>,
    is_one_row: bool,
) -> sqlx::Result<Vec<Outcome>> {
    let values = query.take_arguments().map_err(sqlx::Error::Encode)?.unwrap_or_default();
    transaction.query(query.sql().as_str(), values, is_one_row).await
}

impl<'c> Executor<'c> for &'c mut Held {
    type Database = Sqlite;

    fn fetch_many<'e, 'q: 'e, E: 'q + Execute<'q, Sqlite>>(self, query: E) -> BoxStream<'e, sqlx::Result<Outcome>>
    where
        'c: 'e,
    {
        match self {
            Held::Reading(connection) => eager(connection.fetch_many(query)).boxed(),
            Held::Writing(transaction) => {
                outcomes(transaction, query, false).map_ok(|all| stream::iter(all).map(Ok)).try_flatten_stream().boxed()
            }
        }
    }

    fn fetch_optional<'e, 'q: 'e, E: 'q + Execute<'q, Sqlite>>(
        self,
        query: E,
    ) -> BoxFuture<'e, sqlx::Result<Option<SqliteRow>>>
    where
        'c: 'e,
    {
        match self {
            Held::Reading(connection) => eagerly(connection.fetch_optional(query)).boxed(),
            Held::Writing(transaction) => {
                outcomes(transaction, query, true).map_ok(|all| all.into_iter().find_map(Outcome::right)).boxed()
            }
        }
    }

    fn prepare_with<'e>(self, sql: SqlStr, types: &'e [SqliteTypeInfo]) -> BoxFuture<'e, sqlx::Result<SqliteStatement>>
    where
        'c: 'e,
    {
        match self {
            Held::Reading(connection) => connection.prepare_with(sql, types),
            Held::Writing(transaction) => transaction.connection().prepare_with(sql, types),
        }
    }
}
