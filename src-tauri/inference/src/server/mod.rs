//! The child that answers. One thread hears Bobbin, one speaks HTTP, and a pool runs the model.

mod answer;
mod http;
mod python_json;
mod request;
mod splitter;
mod template;
mod worker;

use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

pub use template::Template;
use worker::{Job, Worker};

use crate::Fallible;
use crate::child::{Admission, Admitted, IDLE_VARIABLE, Model, next_order, report};

const IDLE_SECONDS: u64 = 5 * 60;

struct Desk {
    /// By key.
    models: Mutex<HashMap<String, Model>>,
    last_used: Mutex<Instant>,
    jobs: mpsc::Sender<Job>,
}

pub fn run() -> Fallible<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let port = listener.local_addr()?.port();
    let (jobs, queue) = mpsc::channel();
    let desk = Arc::new(Desk { models: Mutex::default(), last_used: Mutex::new(Instant::now()), jobs });
    http::listen(listener, desk.clone())?;
    let for_bobbin = desk.clone();
    thread::spawn(move || {
        loop {
            for_bobbin.admit(next_order(), port);
        }
    });
    candle_core::utils::with_threadpool(move || work(&desk, &queue))
}

fn work(desk: &Desk, queue: &mpsc::Receiver<Job>) -> ! {
    // Never zero, which would end the process before its first request.
    let seconds = std::env::var(IDLE_VARIABLE).ok().and_then(|text| text.parse().ok()).filter(|&seconds| seconds > 0);
    let idle_limit = Duration::from_secs(seconds.unwrap_or(IDLE_SECONDS));
    let mut worker = Worker::default();
    loop {
        let last_used = lock(&desk.last_used);
        // With the lock held, so that Bobbin is never sent to a process that is ending.
        let Some(patience) = idle_limit.checked_sub(last_used.elapsed()) else { std::process::exit(0) };
        drop(last_used);
        if let Ok(job) = queue.recv_timeout(patience) {
            worker.carry_out(job);
            *lock(&desk.last_used) = Instant::now();
        }
    }
}

impl Desk {
    fn admit(&self, Admission { number, key, model }: Admission, port: u16) {
        *lock(&self.last_used) = Instant::now();
        lock(&self.models).insert(key, model.clone());
        let _ = self.jobs.send(Job::Warm(model));
        report(&Admitted { number, port });
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
