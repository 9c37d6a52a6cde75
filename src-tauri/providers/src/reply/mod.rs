//! From a request to its events.

mod answer;
mod frames;

use std::sync::Arc;
use std::time::Duration;

use bobbin_domain::{ModelRef, Native};
use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Method, Response};
use serde_json::Value;
use tokio::time::timeout;

pub use answer::Answer;
use frames::{Frame, Frames};

use crate::failure::{Fault, Report, redact};
use crate::json::is_json;
use crate::preset::Service;
use crate::server::{Server, send};
use crate::{ModelError, ModelEvent, Remedy, Request, ollama};

/// How long to wait for the usage, and for the end of the body, once the answer is whole.
const LINGER: Duration = Duration::from_secs(5);

/// Signatures and sealed reasoning are kept without being shown, so no limit on the answer sees them.
const MOST_UNSHOWN_BYTES: usize = 64 << 20;

/// Reads one protocol's payloads.
pub trait Decoder: Send {
    fn read(&mut self, payload: &str, answer: &mut Answer) -> Result<(), Fault>;

    /// Ends a whole answer, and returns what the service wants back beyond text and calls.
    fn finish(&mut self, answer: &mut Answer) -> Option<Value>;
}

struct Exchange {
    server: Arc<Server>,
    request: Request,
    decoder: Box<dyn Decoder>,
    silence: Duration,
    raw: bool,
    response: Option<Response>,
    frames: Frames,
    /// The start of the first payload, to show if none is understood.
    first_payload: Option<String>,
    answer: Answer,
    unshown_bytes: usize,
    /// Set when the body has ended: the fault to report if the answer is not whole.
    ended: Option<Fault>,
    failure: Option<ModelError>,
    is_over: bool,
}

pub fn stream(
    server: Arc<Server>,
    request: Request,
    decoder: Box<dyn Decoder>,
    silence: Duration,
    raw: bool,
) -> BoxStream<'static, Result<ModelEvent, ModelError>> {
    let exchange = Box::new(Exchange {
        answer: Answer::new(request.renamed_tools.clone()),
        server,
        request,
        decoder,
        silence,
        raw,
        response: None,
        frames: Frames::default(),
        first_payload: None,
        unshown_bytes: 0,
        ended: None,
        failure: None,
        is_over: false,
    });
    stream::unfold(exchange, |mut exchange| async { Some((exchange.next().await?, exchange)) }).fuse().boxed()
}

impl Exchange {
    async fn next(&mut self) -> Option<Result<ModelEvent, ModelError>> {
        loop {
            if let Some(event) = self.answer.events.pop_front() {
                return Some(Ok(event));
            }
            if self.is_over {
                return self.failure.take().map(Err);
            }
            // Waiting is boxed, so that the future made for every event stays small.
            let step = match self.frames.next() {
                Some(frame) if self.first_payload.is_none() => Box::pin(self.read_first(frame)).await,
                Some(frame) => self.read(frame),
                None => Box::pin(self.receive()).await,
            };
            if let Err(fault) = step {
                Box::pin(self.fail(fault)).await;
            }
        }
    }

    async fn fail(&mut self, fault: Fault) {
        self.response = None;
        let mut failure = fault.explain(&self.server, Some(&self.request));
        // Ollama does not say what its window is, but it has just loaded the model with it.
        if let (Service::Ollama, Remedy::Shorten { window: window @ None, .. }) =
            (self.server.service, &mut failure.remedy)
        {
            *window = ollama::loaded_window(&self.server, &self.request.model).await;
        }
        (self.failure, self.is_over) = (Some(failure), true);
    }

    /// Gets more bytes, or concludes if there will be none.
    async fn receive(&mut self) -> Result<(), Fault> {
        if let Some(fault) = self.ended.take() {
            return self.conclude(fault);
        }
        let patience = if self.answer.reason.is_some() { LINGER.min(self.silence) } else { self.silence };
        let Some(response) = &mut self.response else {
            let post = self.server.request(Method::POST, self.request.url.clone());
            let post = self.request.header.into_iter().fold(post, |post, (name, value)| post.header(name, value));
            let post = post.header(CONTENT_TYPE, "application/json").body(self.request.body().clone());
            self.response = Some(timeout(patience, send(post)).await.map_err(|_| Fault::Silent(patience))??);
            return Ok(());
        };
        self.ended = Some(match timeout(patience, response.chunk()).await {
            Ok(Ok(Some(bytes))) => return self.frames.push(&bytes),
            Ok(Ok(None)) => Fault::Cut,
            Ok(Err(error)) => error.into(),
            Err(_) => Fault::Silent(patience),
        });
        self.frames.end();
        Ok(())
    }

    async fn read_first(&mut self, frame: Frame) -> Result<(), Fault> {
        let headers = self.response.as_ref().map(Response::headers);
        if headers.is_some_and(|headers| ollama::seems_to_answer(&self.server, headers, &frame.payload))
            && ollama::confirms(&self.server).await
        {
            return Err(Fault::IsOllama);
        }
        self.first_payload = Some(frame.payload.chars().take(4096).collect());
        self.read(frame)
    }

    fn read(&mut self, Frame { payload, is_error }: Frame) -> Result<(), Fault> {
        if self.raw {
            let payload = redact(&payload, &self.server.secrets);
            self.answer.events.extend(serde_json::from_str(&payload).ok().map(ModelEvent::Raw));
        }
        if is_error {
            return Err(Report::of_payload(&payload).into());
        }
        let events = self.answer.events.len();
        let mut read = self.decoder.read(&payload, &mut self.answer);
        if let Err(Fault::Garbled(_)) = read
            && let Some(repaired) = frames::without_lone_surrogates(&payload)
        {
            read = self.decoder.read(&repaired, &mut self.answer);
        }
        match read {
            Err(Fault::Garbled(_)) if !self.answer.has_begun && is_json(&payload) => {
                return Err(Fault::Foreign(payload));
            }
            read => read?,
        }
        if self.answer.events.len() == events {
            self.unshown_bytes += payload.len();
            if self.unshown_bytes > MOST_UNSHOWN_BYTES {
                return Err(Fault::TooLarge);
            }
        }
        if self.answer.is_closed { self.conclude(Fault::Cut) } else { Ok(()) }
    }

    /// Finishes the answer if it is whole, or else fails with `fault`.
    fn conclude(&mut self, fault: Fault) -> Result<(), Fault> {
        let Some(reason) = self.answer.reason else {
            let stray = self.first_payload.take().unwrap_or_else(|| self.frames.stray_text());
            let is_foreign = matches!(fault, Fault::Cut) && !self.answer.has_begun && !stray.is_empty();
            return Err(if is_foreign { Fault::Foreign(stray) } else { fault });
        };
        let native = self.decoder.finish(&mut self.answer).map(|items| Native {
            model: ModelRef { provider: self.server.provider.clone(), model: self.request.model.clone() },
            protocol: self.server.protocol,
            items,
        });
        self.answer.finish(reason, native);
        self.is_over = true;
        if let Some(mut response) = self.response.take() {
            // Only a connection whose body was read to its end is used again.
            tokio::spawn(timeout(LINGER, async move { while let Ok(Some(_)) = response.chunk().await {} }));
        }
        Ok(())
    }
}
