//! Calls the crate as the engine does.

use std::collections::HashSet;

use bobbin_access::{Http, Keys, origin};
use bobbin_domain::*;
use bobbin_providers::{Connection, Finish, Images, ModelError, ModelEvent, Prompt, Remedy, Request, describe};
use futures_util::StreamExt;
use serde_json::{Value, json};

use crate::mock::{Mock, Reply};

pub const KEY: &str = "sk-test-0123456789abcdefWXYZ";
pub const PROTOCOLS: [Protocol; 4] = [Protocol::Chat, Protocol::Responses, Protocol::Anthropic, Protocol::Gemini];

/// A provider, and what is to be asked of it.
pub struct Client {
    pub mock: Mock,
    pub keys: Keys,
    pub http: Http,
    pub provider: Provider,
    pub model: ModelInfo,
    pub messages: Vec<Message>,
    pub images: Images,
    pub tools: Vec<ToolSpec>,
    pub generation: Generation,
    pub omit: Vec<String>,
}

impl Client {
    pub fn new(protocol: Protocol, replies: impl Into<Vec<Reply>>) -> Self {
        Self::of(protocol, Mock::start(replies.into()))
    }

    pub fn of(protocol: Protocol, mock: Mock) -> Self {
        let url = format!("{}/v1", mock.origin);
        let provider = Provider {
            id: ProviderId::generate(),
            name: "Acme".into(),
            protocol,
            url: url.clone(),
            preset: None,
            key: None,
            headers: Vec::new(),
            ca_file: None,
            retries: 0,
        };
        let client = Self {
            mock,
            keys: Keys::default(),
            http: Http::default(),
            model: describe(&provider, "tiny", None),
            provider,
            messages: vec![Message::new(Role::User, "Hello")],
            images: Images::new(),
            tools: Vec::new(),
            generation: Generation::default(),
            omit: Vec::new(),
        };
        client.at(&url)
    }

    pub fn at(mut self, url: &str) -> Self {
        self.provider.key = Some(self.keys.hold(&origin(url).unwrap(), KEY.into()));
        self.provider.url = url.into();
        self
    }

    pub fn serving(mut self, preset: &str, model: &str) -> Self {
        self.provider.preset = Some(preset.into());
        self.model = describe(&self.provider, model, None);
        self
    }

    pub fn with_tool(mut self, name: &str) -> Self {
        self.tools.push(ToolSpec { name: name.into(), description: "Does it.".into(), parameters: json!({}) });
        self
    }

    pub async fn connect(&self) -> Connection {
        Connection::open(&self.keys, &self.http, &self.provider).await.unwrap()
    }

    pub fn request(&self, connection: &Connection) -> Request {
        let Self { model, messages, images, tools, generation, omit, .. } = self;
        connection.request(&Prompt {
            model,
            instructions: "Be brief.",
            messages,
            images,
            tools,
            generation,
            omit,
            cache_key: "t1",
        })
    }

    pub async fn body(&self) -> Value {
        serde_json::from_slice(self.request(&self.connect().await).body()).unwrap()
    }

    pub async fn ask(&self) -> Answer {
        let connection = self.connect().await;
        Answer::of(connection.stream(&self.request(&connection), false).collect().await)
    }

    /// Asks, runs the calls, and adds the answer to the history.
    pub async fn converse(&mut self) -> Answer {
        let answer = self.ask().await;
        let mut message = answer.message.clone();
        for call in message.tool_calls_mut() {
            call.state = CallState::Ended(ToolResult::new(Outcome::Succeeded, format!("from {}", call.name)).into());
        }
        self.messages.push(message);
        answer
    }

    /// Asks, expects to be told to omit something, and does.
    pub async fn learn(&mut self) -> String {
        let ModelError { remedy: Remedy::Omit(name), .. } = self.ask().await.failure() else {
            panic!("nothing to omit")
        };
        assert!(!self.omit.contains(&name));
        self.omit.push(name.clone());
        name
    }

    pub fn say(&mut self, text: &str) {
        self.messages.push(Message::new(Role::User, text));
    }
}

pub async fn answer_to(protocol: Protocol, reply: Reply) -> Answer {
    Client::new(protocol, [reply]).ask().await
}

#[derive(Debug)]
pub struct Answer {
    pub message: Message,
    pub images: Vec<(String, Vec<u8>)>,
    pub usage: Option<Usage>,
    pub cost: Option<f64>,
    pub end: Result<Finish, ModelError>,
}

impl Answer {
    /// Folds the events, and checks what every stream promises.
    pub fn of(mut events: Vec<Result<ModelEvent, ModelError>>) -> Self {
        let mut message = Message { parts: Vec::new(), ..Message::new(Role::Assistant, "") };
        let (mut images, mut usage, mut cost, mut ids) = (Vec::new(), None, None, HashSet::new());
        let end = events.pop().unwrap().map(|last| {
            let ModelEvent::Finished { reason, native, cost: stated } = last else { panic!("it ends with {last:?}") };
            (message.native, cost) = (native, stated);
            reason
        });
        for event in events {
            match event.unwrap() {
                ModelEvent::Delta(delta) => {
                    if let Delta::CallStarted { id, .. } | Delta::HostedStarted { id, .. } = &delta {
                        assert!(!id.is_empty() && ids.insert(id.clone()), "{id:?} is not a new id");
                    }
                    let says_something = delta.size() > 0 || matches!(delta, Delta::HostedEnded { .. });
                    assert!(says_something && delta.apply(&mut message.parts).is_some(), "{delta:?} adds nothing");
                }
                ModelEvent::Image { media_type, bytes } => images.push((media_type, bytes)),
                ModelEvent::Usage(counts) => usage = Some(counts),
                other => panic!("{other:?} is out of place"),
            }
        }
        Self { message, images, usage, cost, end }
    }

    pub fn failure(self) -> ModelError {
        self.end.unwrap_err()
    }

    pub fn text(&self) -> String {
        self.message.text()
    }

    fn parts<'a, T>(&'a self, pick: impl Fn(&'a Part) -> Option<T>) -> Vec<T> {
        self.message.parts.iter().filter_map(pick).collect()
    }

    pub fn reasoning(&self) -> String {
        self.parts(|part| if let Part::Reasoning { text } = part { Some(text.as_str()) } else { None }).concat()
    }

    /// Names and arguments.
    pub fn calls(&self) -> Vec<(&str, &str)> {
        self.message.tool_calls().map(|call| (call.name.as_str(), call.arguments.as_str())).collect()
    }

    /// Names and summaries.
    pub fn hosted(&self) -> Vec<(&str, Option<&str>)> {
        self.parts(
            |part| if let Part::HostedCall(call) = part { Some((&*call.name, call.summary.as_deref())) } else { None },
        )
    }

    pub fn sources(&self) -> Vec<Source> {
        self.parts(|part| if let Part::Sources { sources } = part { Some(sources.clone()) } else { None }).concat()
    }
}

/// The answer "Hi", with the terminal signal as its last piece.
pub fn greeting(protocol: Protocol) -> Reply {
    Reply::events(match protocol {
        Protocol::Chat => {
            r#"{"choices":[{"delta":{"content":"Hi"}}]}
            [DONE]"#
        }
        Protocol::Responses => {
            r#"{"type":"response.output_text.delta","delta":"Hi"}
            {"type":"response.completed","response":{}}"#
        }
        Protocol::Anthropic => {
            r#"{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Hi"}}
            {"type":"message_delta","delta":{"stop_reason":"end_turn"}}
            {"type":"message_stop"}"#
        }
        Protocol::Gemini => {
            r#"{"candidates":[{"content":{"parts":[{"text":"Hi"}]}}]}
            {"candidates":[{"finishReason":"STOP"}]}"#
        }
    })
}

pub fn refusal(status: u16, message: &str) -> Reply {
    Reply::new(status, json!({ "error": { "message": message } }).to_string())
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The field `key` of each item.
pub fn each(items: &Value, key: &str) -> Value {
    list(items).iter().map(|item| item[key].clone()).collect()
}
