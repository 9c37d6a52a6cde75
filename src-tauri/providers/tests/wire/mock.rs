//! An HTTP/1.1 server that gives scripted replies in order.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::Value;

#[derive(Clone, Default)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    /// Each is one HTTP chunk, which the client receives apart from the others.
    pub pieces: Vec<Vec<u8>>,
    pub ending: Ending,
}

#[derive(Clone, Copy, Default)]
pub enum Ending {
    #[default]
    Clean,
    Dropped,
    /// Sends nothing more, until the client leaves.
    Stalled,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, pieces: vec![body.into()], ..Self::default() }
    }

    pub fn json(body: Value) -> Self {
        Self::new(200, body.to_string())
    }

    /// An event for each line of `payloads`.
    pub fn events(payloads: &str) -> Self {
        let lines = payloads.lines().map(str::trim).filter(|line| !line.is_empty());
        Self { status: 200, pieces: lines.map(|line| format!("data: {line}\n\n").into()).collect(), ..Self::default() }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn then(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    /// The same bytes, in pieces of random lengths up to `most`.
    pub fn split(self, seed: u64, most: usize) -> Self {
        let (mut random, body) = (fastrand::Rng::with_seed(seed), self.pieces.concat());
        let mut rest = &body[..];
        let pieces = std::iter::from_fn(|| rest.split_off(..random.usize(1..=most).min(rest.len().max(1))));
        Self { pieces: pieces.map(Vec::from).collect(), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Seen {
    /// Such as `GET /v1/models`.
    pub line: String,
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
    /// Counts the server's connections from 0.
    pub connection: usize,
}

pub struct Mock {
    pub origin: String,
    /// Gets a message when a client leaves a stalled reply.
    pub departures: mpsc::Receiver<()>,
    script: Arc<Script>,
}

struct Script {
    replies: Mutex<VecDeque<Reply>>,
    seen: Mutex<Vec<Seen>>,
    departures: mpsc::Sender<()>,
}

impl Mock {
    pub fn start(replies: impl Into<VecDeque<Reply>>) -> Self {
        Self::with_tls(replies, None)
    }

    pub fn with_tls(replies: impl Into<VecDeque<Reply>>, tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let origin = format!("{}://127.0.0.1:{port}", if tls.is_some() { "https" } else { "http" });
        let (sender, departures) = mpsc::channel();
        let script =
            Arc::new(Script { replies: Mutex::new(replies.into()), seen: Mutex::default(), departures: sender });
        let shared = script.clone();
        thread::spawn(move || {
            for (number, socket) in listener.incoming().flatten().enumerate() {
                let (script, tls) = (shared.clone(), tls.clone());
                socket.set_nodelay(true).unwrap();
                thread::spawn(move || match tls {
                    Some(tls) => script.serve(StreamOwned::new(ServerConnection::new(tls).unwrap(), socket), number),
                    None => script.serve(socket, number),
                });
            }
        });
        Self { origin, departures, script }
    }

    /// Forgets what it has seen, and answers so next.
    pub fn start_over(&self, reply: Reply) {
        self.script.seen.lock().unwrap().clear();
        *self.script.replies.lock().unwrap() = [reply].into();
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.script.seen.lock().unwrap().clone()
    }

    pub fn lines(&self) -> Vec<String> {
        self.seen().into_iter().map(|seen| seen.line).collect()
    }
}

impl Script {
    fn serve(&self, socket: impl Read + Write, connection: usize) -> io::Result<()> {
        let mut socket = BufReader::new(socket);
        loop {
            // A TLS greeting, which a plain server refuses.
            if socket.fill_buf()?.first() == Some(&0x16) {
                return socket.get_mut().write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n");
            }
            let head: Vec<_> =
                (&mut socket).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let Some(line) = head.first().map(|line| line.replace(" HTTP/1.1", "")) else { return Ok(()) };
            let fields = head.iter().filter_map(|field| field.split_once(": "));
            let headers: HashMap<_, _> = fields.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
            let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
            socket.read_exact(&mut body)?;
            self.seen.lock().unwrap().push(Seen { line, headers, body, connection });

            let reply =
                self.replies.lock().unwrap().pop_front().unwrap_or_else(|| Reply::new(404, "404 page not found"));
            socket.get_mut().write_all(&encode(&reply))?;
            socket.get_mut().flush()?;
            match reply.ending {
                Ending::Clean => {}
                Ending::Dropped => return Ok(()),
                Ending::Stalled => {
                    let _ = socket.read(&mut [0]);
                    return self.departures.send(()).map_err(io::Error::other);
                }
            }
        }
    }
}

fn encode(reply: &Reply) -> Vec<u8> {
    let headers: String = reply.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let mut bytes = format!("HTTP/1.1 {} X\r\ntransfer-encoding: chunked\r\n{headers}\r\n", reply.status).into_bytes();
    for piece in reply.pieces.iter().filter(|piece| !piece.is_empty()) {
        bytes.extend([format!("{:x}\r\n", piece.len()).as_bytes(), piece, b"\r\n"].concat());
    }
    if matches!(reply.ending, Ending::Clean) {
        bytes.extend(b"0\r\n\r\n");
    }
    bytes
}
