//! The calls that are at work, and what they have to tell, in batches.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use bobbin_domain::{Question, Response, Run, Spend};
use bobbin_tools::{Access, Done, Line, Output, Signal, Work};
use futures_util::FutureExt;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::Runner;

const BATCH_INTERVAL: Duration = Duration::from_millis(60);
/// After Stop, for a tool to find out what it has changed.
const WIND_UP: Duration = Duration::from_secs(5);

pub enum Finished {
    Tool(Done),
    /// The consulted run has ended, or waits for the user. With what it has cost meanwhile.
    Consultation(Box<Run>, Spend),
}

/// Each entry starts with the index of its call.
#[derive(Default)]
pub struct News {
    pub written: Vec<(usize, String)>,
    pub questions: Vec<(usize, Question, oneshot::Sender<Response>)>,
    pub done: Vec<(usize, Finished, Duration)>,
}

/// Dropping it ends them all.
pub struct Working {
    /// One that was stopped yields nothing.
    calls: JoinSet<Option<(usize, Finished, Duration)>>,
    sender: mpsc::UnboundedSender<(usize, Signal)>,
    signals: mpsc::UnboundedReceiver<(usize, Signal)>,
    stop: CancellationToken,
    next_batch: Instant,
}

/// The work's end, even if it panics.
pub async fn finish(work: Work, line: Line) -> Done {
    let done = AssertUnwindSafe(work(line)).catch_unwind().await.unwrap_or_else(|_| Err("The tool crashed.".into()));
    done.unwrap_or_else(|problem| Output::failure(problem).into())
}

impl Working {
    pub fn new(stop: &CancellationToken) -> Self {
        let (sender, signals) = mpsc::unbounded_channel();
        Self { calls: JoinSet::new(), sender, signals, stop: stop.clone(), next_batch: Instant::now() }
    }

    pub fn start(&mut self, index: usize, access: Access, work: Work) {
        let (sender, stop, started) = (self.sender.clone(), self.stop.clone(), Instant::now());
        let line = Line { signal: Arc::new(move |signal| _ = sender.send((index, signal))), stop: stop.clone() };
        let giving_up = async move {
            stop.cancelled().await;
            if access.changes_files() {
                sleep(WIND_UP).await;
            }
        };
        self.calls.spawn(async move {
            tokio::select! {
                biased;
                done = finish(work, line) => Some((index, Finished::Tool(done), started.elapsed())),
                () = giving_up => None,
            }
        });
    }

    /// It is never given up on: Stop reaches it too, and it saves its own end.
    pub fn consult(&mut self, index: usize, mut inner: Runner) {
        let started = Instant::now();
        inner.journal.show_status();
        self.calls.spawn(
            inner
                .live()
                .map(move |(run, spent)| Some((index, Finished::Consultation(run.into(), spent), started.elapsed()))),
        );
    }

    /// Waits until a call has ended, or the next batch is due. `None` once no call is at work.
    pub async fn news(&mut self) -> Option<News> {
        let mut news = News::default();
        let signalled = async {
            sleep_until(self.next_batch).await;
            self.signals.recv().await
        };
        let first_signal = tokio::select! {
            biased;
            ended = self.calls.join_next() => {
                let ended = std::iter::once(ended?).chain(std::iter::from_fn(|| self.calls.try_join_next()));
                news.done.extend(ended.flatten().flatten());
                None
            }
            signal = signalled => signal,
        };
        for (index, signal) in first_signal.into_iter().chain(std::iter::from_fn(|| self.signals.try_recv().ok())) {
            match (signal, news.written.iter_mut().find(|(writer, _)| *writer == index)) {
                (Signal::Wrote(more), Some((_, text))) => text.push_str(&more),
                (Signal::Wrote(text), None) => news.written.push((index, text)),
                (Signal::Asks(question, asker), _) => news.questions.push((index, question, asker)),
            }
        }
        self.next_batch = Instant::now() + BATCH_INTERVAL;
        Some(news)
    }
}
