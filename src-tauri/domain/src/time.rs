use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result};

/// Milliseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Timestamp(pub i64);

impl Timestamp {
    pub fn now() -> Self {
        Self(jiff::Timestamp::now().as_millisecond())
    }

    pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

    /// The start of a day such as `2027-01-31`, in the user's time zone, or of one that many days later.
    pub fn of_day(day: &str, later: i64) -> Result<Self> {
        let start = || -> Result<_, jiff::Error> {
            let date = day.trim().parse::<jiff::civil::Date>()?.checked_add(jiff::Span::new().days(later))?;
            Ok(Self(date.to_zoned_datetime(jiff::tz::TimeZone::system())?.timestamp().as_millisecond()))
        };
        start().map_err(|_| Error::invalid(format!("{day} is not a date. Write it as 2027-01-31.")))
    }

    pub fn after(self, wait: Duration) -> Self {
        Self(self.0.saturating_add(wait.as_millis().try_into().unwrap_or(i64::MAX)))
    }

    pub fn before(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(span.as_millis().try_into().unwrap_or(i64::MAX)))
    }

    /// Formats in the user's time zone, with a `strftime` pattern.
    pub fn local(self, pattern: &str) -> String {
        let instant = jiff::Timestamp::from_millisecond(self.0).unwrap_or_default();
        instant.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime(pattern).to_string()
    }
}
