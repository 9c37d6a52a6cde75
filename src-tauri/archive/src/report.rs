use serde::Serialize;
use ts_rs::TS;

/// Of the skipped, and of the failed.
const MOST_NAMED: usize = 100;

/// How an import went. The counts are of threads, unless they say otherwise.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[ts(rename = "ImportReport")]
pub struct Report {
    /// Such as "ChatGPT".
    pub source: String,
    pub imported: u64,
    /// Those that were here, and got more.
    pub updated: u64,
    /// Those that were here whole, or are empty.
    pub skipped: u64,
    pub failed: u64,
    pub messages: u64,
    /// Sentences on what failed or was left out, and why.
    pub remarks: Vec<String>,
    /// The keys and folders that a restored backup needs.
    pub reconnect: Vec<String>,
    pub cancelled: bool,
}

impl Report {
    pub(crate) fn skip(&mut self, what: &str, why: &str) {
        self.skipped += 1;
        self.remark(format!("Skipped “{what}”: {why}"));
    }

    pub(crate) fn fail(&mut self, what: &str, why: &str) {
        self.failed += 1;
        self.remark(format!("Failed “{what}”: {why}"));
    }

    fn remark(&mut self, remark: String) {
        let is_like = |other: &&String| other[..1] == remark[..1];
        if self.remarks.iter().filter(is_like).count() < MOST_NAMED {
            self.remarks.push(remark[..remark.floor_char_boundary(600)].into());
        }
    }
}
