//! A transaction on the process's one writing connection.

use bobbin_domain::{Error, ErrorCode, Result};
use futures_util::TryStreamExt;
use sqlx::sqlite::{SqliteArguments, SqliteQueryResult, SqliteRow};
use sqlx::{AssertSqlSafe, Either, Executor, SqliteConnection};
use tokio::sync::OwnedMappedMutexGuard;

use crate::Durability;
use crate::columns::{Stored, explained};
use crate::connection::is_busy;
use crate::deferred::{Deferred, Value};
use crate::eager::eagerly;

pub type Turn = OwnedMappedMutexGuard<Option<SqliteConnection>, SqliteConnection>;
/// A row, or the end of a statement.
pub type Outcome = Either<SqliteQueryResult, SqliteRow>;

#[derive(Debug)]
pub struct Transaction {
    /// Until it has committed.
    connection: Option<Turn>,
    /// The statements that begin it, until they have been sent.
    beginning: Option<&'static str>,
    /// The starts and ends of parts that have yet to be sent. They come before all that is deferred.
    marks: String,
    deferred: Deferred,
    /// Why a deferred write is missing. Whoever got that error may have taken it for their own query's, and gone on.
    loss: Option<Error>,
}

impl Transaction {
    pub fn new(connection: Turn, durability: Durability) -> Self {
        // Without `IMMEDIATE`, it would fail at once if another process wrote after its first read.
        let beginning = match durability {
            Durability::Process => "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE;",
            Durability::Disk => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE;",
        };
        Self {
            connection: Some(connection),
            beginning: Some(beginning),
            marks: String::new(),
            deferred: Deferred::default(),
            loss: None,
        }
    }

    pub fn connection(&mut self) -> &mut SqliteConnection {
        self.connection.as_mut().expect("a commit is a transaction's last use")
    }

    pub async fn defer(&mut self, sql: &'static str, values: Vec<Value>) -> Result<()> {
        // Each combination of statements is compiled anew, so a loop must not make ever longer ones.
        if self.deferred.holds(sql) {
            self.flush().await?;
        }
        self.deferred.push(sql, values);
        Ok(())
    }

    pub async fn flush(&mut self) -> Result<()> {
        self.execute("").await
    }

    async fn execute(&mut self, sql: &str) -> Result<()> {
        if let Some(loss) = &self.loss {
            return Err(loss.clone());
        }
        self.query(sql, SqliteArguments::default(), false).await.map(drop).stored()
    }

    /// Sends all that is waiting, and then `sql`, of which alone it returns the outcomes.
    pub async fn query(
        &mut self,
        sql: &str,
        mut values: SqliteArguments,
        is_one_row: bool,
    ) -> sqlx::Result<Vec<Outcome>> {
        // SQLite may have ended the transaction, and would commit each later write by itself.
        if let Some(loss) = &self.loss {
            return Err(sqlx::Error::Protocol(loss.message.clone()));
        }
        let beginning = self.beginning.take().unwrap_or_default();
        let writes = std::mem::take(&mut self.deferred).into_script(&mut values).map_err(sqlx::Error::Encode)?;
        let script = std::mem::take(&mut self.marks) + &writes;
        let [opening, waiting] = [beginning, &script].map(|script| script.matches(';').count());
        let (ahead, whole) = (opening + waiting, [beginning, &script, sql].concat());
        // For the case that this future is dropped.
        self.loss = Some(Error::new(ErrorCode::Storage, "A change was given up before it was saved."));
        loop {
            let mut outcomes = Vec::new();
            let mut stream = self.connection().fetch_many((AssertSqlSafe(whole.as_str()), Some(values.clone())));
            let reading = async {
                while !(is_one_row && outcomes.last().is_some_and(Outcome::is_right))
                    && let Some(outcome) = stream.try_next().await?
                {
                    outcomes.push(outcome);
                }
                Ok(())
            };
            let ended = eagerly(reading).await;
            drop(stream);
            match ended {
                Err(error) if outcomes.len() < opening && is_busy(&error) => {}
                Err(error) if outcomes.len() < ahead => {
                    self.loss = Some(explained(&error));
                    return Err(error);
                }
                ended => {
                    self.loss = None;
                    return ended.map(|()| outcomes.split_off(ahead));
                }
            }
        }
    }

    /// Marks a point that [`Self::end_part`] can go back to.
    pub async fn begin_part(&mut self) -> Result<()> {
        self.mark("SAVEPOINT part;").await
    }

    /// Keeps what was done since, or takes it back if that failed.
    pub async fn end_part<T>(&mut self, done: Result<T>) -> Result<Result<T>> {
        let error = match done {
            Ok(done) => match self.mark("RELEASE part;").await {
                Ok(()) => return Ok(Ok(done)),
                Err(error) => error,
            },
            Err(error) => error,
        };
        (self.deferred, self.loss) = Default::default();
        match self.execute("ROLLBACK TO part; RELEASE part").await {
            Ok(()) => Ok(Err(error)),
            // A full disk has ended the whole transaction.
            Err(_) => Err(self.loss.insert(error).clone()),
        }
    }

    /// A deferred write has to fail in the part that made it, so it cannot wait past a mark.
    async fn mark(&mut self, mark: &str) -> Result<()> {
        if !self.deferred.is_empty() || self.loss.is_some() || self.marks.contains(mark) {
            return self.execute(mark).await;
        }
        self.marks += mark;
        Ok(())
    }

    pub async fn commit(&mut self) -> Result<()> {
        if self.beginning.is_none() || !self.deferred.is_empty() {
            self.execute("COMMIT").await?;
        }
        self.connection = None;
        Ok(())
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        if let Some(mut connection) = self.connection.take().filter(|_| self.beginning.is_none()) {
            // It fails only where SQLite has already ended the transaction.
            tokio::spawn(async move { connection.execute("ROLLBACK").await });
        }
    }
}
