//! Long work: its progress, and Ctrl-C.

use std::io::{IsTerminal, Write, stderr};

use bobbin_domain::{JobId, Result, word};
use bobbin_engine::Notice;
use tokio::signal::ctrl_c;

use crate::stream::Terminal;

const CLEAR_LINE: &str = "\r\x1b[K";

pub async fn attend<T>(terminal: &mut Terminal, start: impl AsyncFnOnce(JobId) -> Result<T>) -> Result<T> {
    let (job, mut is_shown) = (JobId::generate(), false);
    let (mut work, mut interrupt) = (std::pin::pin!(start(job.clone())), Box::pin(ctrl_c()));
    loop {
        tokio::select! {
            done = &mut work => {
                let _there_is_nowhere_to_say_so = write!(stderr(), "{}", if is_shown { CLEAR_LINE } else { "" });
                return done;
            }
            _ = &mut interrupt => {
                terminal.engine.cancel_job(&job);
                interrupt = Box::pin(ctrl_c());
            }
            Some(notice) = terminal.notices.recv(), if stderr().is_terminal() => {
                let (stage, done, total) = match notice {
                    Notice::Progress { done, total, .. } => (String::new(), done, total),
                    Notice::Pulling { stage, done, total, .. } => (word(&stage), done, total),
                    _ => continue,
                };
                is_shown = write!(stderr(), "{CLEAR_LINE}{:3}% {stage}", done * 100 / total.max(1)).is_ok();
            }
        }
    }
}
