use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, Limited, StreamBody};
use hyper::body::{Frame, Incoming};
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::{Value, json};
use subtle::ConstantTimeEq;
use tokio::sync::mpsc;

use super::answer::{Event, Refusal};
use super::worker::Job;
use super::{Desk, lock};
use crate::Fallible;
use crate::child::Model;

/// Above a conversation with pictures, so that the refusal of those is what Bobbin hears.
const BODY_LIMIT: usize = 64 << 20;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

type Reply = Response<UnsyncBoxBody<Bytes, Infallible>>;

pub fn listen(listener: std::net::TcpListener, desk: Arc<Desk>) -> Fallible<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    std::thread::spawn(move || runtime.block_on(accept(listener, desk)));
    Ok(())
}

async fn accept(listener: tokio::net::TcpListener, desk: Arc<Desk>) {
    loop {
        let Ok((socket, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        let _ = socket.set_nodelay(true);
        let desk = desk.clone();
        let service = service_fn(move |request| {
            let desk = desk.clone();
            async move { Ok::<_, Infallible>(respond(&desk, request).await.unwrap_or_else(refuse)) }
        });
        // When the other end closes, hyper drops the reply, and with it the channel that the worker watches.
        let mut server = http1::Builder::new();
        tokio::spawn(server.timer(TokioTimer::new()).keep_alive(false).serve_connection(TokioIo::new(socket), service));
    }
}

async fn respond(desk: &Desk, request: Request<Incoming>) -> Result<Reply, Refusal> {
    let model = admitted(desk, &request).ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, "Invalid API key."))?;
    match (request.method().as_str(), request.uri().path()) {
        ("POST", "/v1/chat/completions") => {}
        ("GET", "/v1/models") => {
            return Ok(whole(
                &json!({ "object": "list", "data": [{ "id": model.name, "context_length": model.window }] }),
            ));
        }
        _ => return Err(Refusal::new(StatusCode::NOT_FOUND, "There is nothing at this path.")),
    }
    let body = Limited::new(request.into_body(), BODY_LIMIT).collect().await;
    let body = body.map_err(|_| Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "The request is over 64 MB."))?;
    let request = serde_json::from_slice(&body.to_bytes()).map_err(Refusal::invalid)?;
    let (sender, mut events) = mpsc::unbounded_channel();
    let _ = desk.jobs.send(Job::Answer(model, Box::new(request), sender));
    let first =
        events.recv().await.ok_or_else(|| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "The model ended."))??;
    let rest = stream::poll_fn(move |context| events.poll_recv(context));
    let payload = |event: Event| event.unwrap_or_else(|refusal| refusal.body).to_string();
    let payloads = stream::iter([Ok(first)]).chain(rest).map(payload).chain(stream::iter(["[DONE]".into()]));
    let frames = payloads.map(|payload| Ok(Frame::data(format!("data: {payload}\n\n").into())));
    Ok(reply("text/event-stream", StreamBody::new(frames).boxed_unsync()))
}

fn admitted(desk: &Desk, request: &Request<Incoming>) -> Option<Model> {
    let given = request.headers().get(AUTHORIZATION)?.as_bytes().strip_prefix(b"Bearer ")?;
    lock(&desk.models).iter().find(|(key, _)| key.as_bytes().ct_eq(given).into()).map(|(_, model)| model.clone())
}

fn refuse(refusal: Refusal) -> Reply {
    let mut reply = whole(&refusal.body);
    *reply.status_mut() = refusal.status;
    reply
}

fn whole(body: &Value) -> Reply {
    reply("application/json", Full::from(body.to_string()).boxed_unsync())
}

fn reply(media_type: &'static str, body: UnsyncBoxBody<Bytes, Infallible>) -> Reply {
    let mut reply = Response::new(body);
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    reply
}
