//! Putting a core to sleep and waking it costs as much as a short query. So whoever asks stays awake for a moment.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::{Duration, Instant};

use futures_util::{Stream, StreamExt, stream};

const WAKEFUL: Duration = Duration::from_micros(150);

fn insist<T>(until: Instant, mut poll: impl FnMut() -> Poll<T>) -> Poll<T> {
    loop {
        match poll() {
            Poll::Pending if Instant::now() < until => std::thread::yield_now(),
            polled => return polled,
        }
    }
}

pub async fn eagerly<T>(query: impl Future<Output = T>) -> T {
    let (mut query, until) = (pin!(query), Instant::now() + WAKEFUL);
    poll_fn(|context| insist(until, || query.as_mut().poll(context))).await
}

pub fn eager<T>(mut rows: impl Stream<Item = T> + Unpin) -> impl Stream<Item = T> {
    let until = Instant::now() + WAKEFUL;
    stream::poll_fn(move |context| insist(until, || rows.poll_next_unpin(context)))
}
