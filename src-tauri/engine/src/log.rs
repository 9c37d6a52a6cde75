//! The log file. It takes only Bobbin's own words, ids and codes, so it can hold neither a message nor a key.

use std::fs::{self, File};
use std::io::Write;

use bobbin_domain::{ErrorCode, Event, EventKind, Timestamp, word};

use crate::Home;

const MOST_BYTES: u64 = 1 << 20;

impl Home {
    /// `what` is fixed text, by its type.
    pub fn log(&self, what: &'static str, code: Option<ErrorCode>) {
        self.append(format!("{what} {}", code.as_ref().map(word).unwrap_or_default()));
    }

    /// Where it happened, but not its message, which may quote what was being worked on.
    pub fn log_panics(&self) {
        let (home, report) = (self.clone(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            home.append(format!("panic at {}", panic.location().map(ToString::to_string).unwrap_or_default()));
            report(panic);
        }));
    }

    pub(crate) fn log_event(&self, Event { kind, run_id, .. }: &Event) {
        let words = match kind {
            EventKind::RunStatus { status, error, incomplete_reason, .. } if !status.has_owner() => [
                Some(word(status)),
                error.as_ref().map(|error| word(&error.code)),
                incomplete_reason.as_ref().map(word),
            ],
            EventKind::Retrying { error, .. } => [Some("retrying".into()), Some(word(&error.code)), None],
            EventKind::ToolsUnavailable { error } => [Some("tools_unavailable".into()), Some(word(&error.code)), None],
            _ => return,
        };
        self.append(format!("{run_id} {}", words.into_iter().flatten().collect::<Vec<_>>().join(" ")));
    }

    fn append(&self, line: String) {
        let path = self.path().join("bobbin.log");
        if path.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
            let _another_process_may_just_have = fs::rename(&path, path.with_extension("old.log"));
        }
        let line = format!(
            "{} [{}] {}\n",
            Timestamp::now().local("%Y-%m-%d %H:%M:%S%.3f"),
            std::process::id(),
            line.trim_end()
        );
        let _nothing_fails_for_its_log =
            File::options().create(true).append(true).open(path).and_then(|mut file| file.write_all(line.as_bytes()));
    }
}
