//! Running a plan to its end, with limits, while its output streams.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use encoding_rs::{Decoder, UTF_8};
use tokio::io::AsyncReadExt;
use tokio::process::ChildStdout;
use tokio::time::timeout;

use crate::confine::Jail;
use crate::tree::{Plan, Stream, Tree, no_pipe};

/// The bytes that a command may print before it is ended.
pub const OUTPUT_LIMIT: usize = 8 << 20;

/// How long a pipe is read after its tree is gone. Only a process outside the tree can keep it open.
const LAST_WORDS: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ended {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    OutputLimit,
}

impl Ended {
    pub fn succeeded(self) -> bool {
        self == Self::Exited(0)
    }

    fn from_status(status: ExitStatus, monitored: bool) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signalled(signal);
        }
        match status.code().unwrap_or(-1) {
            // A monitor passes a signal on as a shell does.
            code @ 129..160 if monitored => Self::Signalled(code - 128),
            code => Self::Exited(code),
        }
    }
}

/// When this returns, the whole tree is gone: nothing writes to the folder any more.
pub(crate) async fn stream(plan: Plan, limit: Duration, output: impl FnMut(&str) + Send) -> Result<Ended, String> {
    let (streams, pipe) = merged_pipe().map_err(no_pipe)?;
    let mut tree = Tree::start(&plan, streams).await?;
    let mut text = Text { pipe, decoder: UTF_8.new_decoder_without_bom_handling(), bytes: 0, output };
    let finished = timeout(limit, async {
        tokio::select! {
            status = tree.wait() => Some(status),
            // Nothing happens here when a command closes its output and goes on working.
            Err(Overflow) = text.forward() => None,
        }
    });
    let ended = match finished.await {
        Ok(Some(status)) => {
            let status =
                status.map_err(|error| format!("The command's outcome is unknown: {error}. Check its work."))?;
            Ended::from_status(status, plan.jail.as_ref().is_some_and(Jail::has_monitor))
        }
        Ok(None) => Ended::OutputLimit,
        Err(_) => Ended::TimedOut,
    };
    let _ = tree.end().await;
    let overflowed = matches!(timeout(LAST_WORDS, text.forward()).await, Ok(Err(Overflow)));
    text.emit(&[], true);
    Ok(if overflowed { Ended::OutputLimit } else { ended })
}

pub(crate) async fn collect(plan: Plan, limit: Duration) -> Result<(Ended, String), String> {
    let mut printed = String::new();
    let ended = stream(plan, limit, |text| printed.push_str(text)).await?;
    Ok((ended, printed))
}

/// Standard input that is at its end, and one pipe for both outputs, which keeps them in order.
fn merged_pipe() -> io::Result<([Stream; 3], ChildStdout)> {
    let ((empty, _), (reader, writer)) = (io::pipe()?, io::pipe()?);
    let streams = [empty.into(), writer.try_clone()?.into(), writer.into()];
    Ok((streams, ChildStdout::from_std(Stream::from(reader).into())?))
}

struct Overflow;

struct Text<F> {
    pipe: ChildStdout,
    decoder: Decoder,
    bytes: usize,
    output: F,
}

impl<F: FnMut(&str)> Text<F> {
    /// Passes text on until the pipe closes. It may be cancelled and called again.
    async fn forward(&mut self) -> Result<(), Overflow> {
        let mut buffer = vec![0; 64 << 10];
        while self.bytes <= OUTPUT_LIMIT {
            let Ok(count @ 1..) = self.pipe.read(&mut buffer).await else { return Ok(()) };
            self.emit(&buffer[..count.min(OUTPUT_LIMIT - self.bytes)], false);
            self.bytes += count;
        }
        Err(Overflow)
    }

    fn emit(&mut self, bytes: &[u8], last: bool) {
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = self.decoder.decode_to_string(bytes, &mut text, last);
        if !text.is_empty() {
            (self.output)(&text);
        }
    }
}
