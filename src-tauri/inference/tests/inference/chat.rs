//! A client of the model's port.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

pub const COMPLETE: &str = "POST /v1/chat/completions";

pub struct Chat {
    pub address: String,
    pub key: String,
}

#[derive(Debug, Default)]
pub struct Answer {
    pub texts: Vec<String>,
    pub reasoning: String,
    pub calls: Vec<Value>,
    pub finish: Value,
    pub prompt: u64,
    pub cached: u64,
    pub written: u64,
}

pub fn says(role: &str, text: &str) -> Value {
    json!({ "role": role, "content": text })
}

impl Chat {
    pub fn at(endpoint: Value) -> Self {
        let address = endpoint["url"].as_str().unwrap().strip_prefix("http://").unwrap().strip_suffix("/v1").unwrap();
        Self { address: address.into(), key: endpoint["key"].as_str().unwrap().into() }
    }

    /// Promises a body of `length` bytes. Returns the status, and the stream at the start of the reply's body.
    pub fn send(&self, route: &str, body: &str, length: usize) -> (u16, BufReader<TcpStream>) {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        // HTTP/1.0, so that the body does not come in chunks.
        let head = format!("{route} HTTP/1.0\r\nAuthorization: Bearer {}\r\n", self.key);
        socket.write_all(format!("{head}Content-Length: {length}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut reader = BufReader::new(socket);
        let head: Vec<_> = (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        (head[0].split(' ').nth(1).unwrap().parse().unwrap(), reader)
    }

    /// Dropping the chunks closes the connection.
    pub fn open(&self, request: Value) -> impl Iterator<Item = Value> + use<> {
        let body = request.to_string();
        let (status, reader) = self.send(COMPLETE, &body, body.len());
        assert_eq!(status, 200, "{}", std::io::read_to_string(reader).unwrap());
        let payloads = reader.lines().filter_map(|line| Some(line.unwrap().strip_prefix("data: ")?.to_owned()));
        payloads.take_while(|payload| payload != "[DONE]").map(|payload| serde_json::from_str(&payload).unwrap())
    }

    pub fn ask(&self, mut request: Value) -> Answer {
        request["temperature"] = 0.into();
        let mut answer = Answer::default();
        for chunk in self.open(request) {
            let (choice, usage) = (&chunk["choices"][0], &chunk["usage"]);
            answer.texts.extend(choice["delta"]["content"].as_str().map(Into::into));
            answer.reasoning += choice["delta"]["reasoning_content"].as_str().unwrap_or_default();
            answer.calls.extend(choice["delta"]["tool_calls"][0].get("function").cloned());
            if choice["finish_reason"].is_string() {
                answer.finish = choice["finish_reason"].clone();
            }
            answer.prompt = usage["prompt_tokens"].as_u64().unwrap_or_default();
            answer.cached = usage["prompt_tokens_details"]["cached_tokens"].as_u64().unwrap_or_default();
            answer.written = usage["completion_tokens"].as_u64().unwrap_or_default();
        }
        answer
    }

    pub fn refusal(&self, body: &str) -> Value {
        let (status, mut reader) = self.send(COMPLETE, body, body.len());
        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        assert_eq!(status, 400, "{text}");
        serde_json::from_str::<Value>(&text).unwrap()["error"].take()
    }
}
