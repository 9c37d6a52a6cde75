//! Putting a core to sleep and waking it costs as much as a short query. So whoever asks stays awake for a moment.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::{Duration, Instant};

const WAKEFUL: Duration = Duration::from_micros(150);

pub async fn eagerly<T>(query: impl Future<Output = T>) -> T {
    let (mut query, until) = (pin!(query), Instant::now() + WAKEFUL);
    poll_fn(|context| {
        loop {
            match query.as_mut().poll(context) {
                Poll::Pending if Instant::now() < until => std::thread::yield_now(),
                polled => return polled,
            }
        }
    })
    .await
}
