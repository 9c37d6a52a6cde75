//! A model hub on loopback with one repository, whose weights come from a second port as they do from a second host.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use ring::digest::{Algorithm, SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};
use serde_json::{Value, json};

use super::tiny::Files;

pub const NAME: &str = "Maker/Tiny";

/// What goes wrong with the next request for weights.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    BreaksHalfway,
    CrawlsFromHalfway,
    FlipsAByte,
    IgnoresRange,
}

#[derive(Default)]
pub struct State {
    pub files: Files,
    pub about: Value,
    pub fault: Option<Fault>,
    pub claimed_size: Option<u64>,
    /// The head of each request, in lower case.
    pub requests: Vec<String>,
}

pub struct Hub {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Hub {
    pub fn start(files: Files) -> Self {
        let state =
            Arc::new(Mutex::new(State { files, about: json!({ "id": NAME, "sha": "first" }), ..State::default() }));
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [url, store] = listeners.each_ref().map(|listener| format!("http://{}", listener.local_addr().unwrap()));
        for listener in listeners {
            let (state, store) = (state.clone(), store.clone());
            std::thread::spawn(move || {
                listener.incoming().for_each(|socket| _ = answer(&state, &store, socket.unwrap()))
            });
        }
        Self { url, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn heard(&self, words: &str) -> usize {
        self.state().requests.iter().filter(|head| head.contains(words)).count()
    }
}

fn answer(shared: &Mutex<State>, store: &str, mut socket: TcpStream) -> io::Result<()> {
    let head: Vec<_> =
        BufReader::new(&socket).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    let mut state = shared.lock().unwrap();
    state.requests.push(head.join("\n").to_lowercase());
    let range = head.iter().find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok());
    let mut fault = None;
    let (status, mut body) = match path.split('/').skip(1).collect::<Vec<_>>()[..] {
        ["api", "models", owner, name] if NAME.eq_ignore_ascii_case(&format!("{owner}/{name}")) => {
            ("200 OK".into(), state.about.to_string().into_bytes())
        }
        ["api", "models", _, _, "tree", _] => ("200 OK".into(), listing(&state).to_string().into_bytes()),
        [_, _, "resolve", _, file] if is_large(file) => (format!("302 Found\r\nLocation: {store}/{file}"), Vec::new()),
        [_, _, "resolve", _, file] => ("200 OK".into(), state.files[file].clone()),
        [file] => {
            fault = state.fault.take();
            match range.filter(|_| fault != Some(Fault::IgnoresRange)) {
                Some(start) => ("206 Partial Content".into(), state.files[file][start..].to_vec()),
                None => ("200 OK".into(), state.files[file].clone()),
            }
        }
        _ => ("401 Unauthorized".into(), Vec::new()),
    };
    drop(state);
    write!(socket, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len())?;
    let mut rest = body.split_off(body.len() / 2);
    socket.write_all(&body)?;
    match fault {
        Some(Fault::BreaksHalfway) => return Ok(()),
        Some(Fault::FlipsAByte) => rest[0] ^= 1,
        Some(Fault::CrawlsFromHalfway) => {
            return rest.chunks(1).try_for_each(|byte| {
                std::thread::sleep(Duration::from_millis(20));
                socket.write_all(byte)
            });
        }
        _ => {}
    }
    socket.write_all(&rest)
}

fn is_large(file: &str) -> bool {
    !file.ends_with(".json")
}

fn listing(state: &State) -> Value {
    let hash = |algorithm: &'static Algorithm, bytes: &[u8]| -> String {
        digest(algorithm, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
    };
    let entry = |(name, bytes): (&String, &Vec<u8>)| {
        let blob = [format!("blob {}\0", bytes.len()).as_bytes(), bytes].concat();
        json!({
            "path": name,
            "size": state.claimed_size.unwrap_or(bytes.len() as u64),
            "oid": hash(&SHA1_FOR_LEGACY_USE_ONLY, &blob),
            "lfs": is_large(name).then(|| json!({ "oid": hash(&SHA256, bytes) })),
        })
    };
    state.files.iter().map(entry).collect()
}
