use std::sync::Arc;
use std::time::Duration;

use bobbin_access::{Http, Keys};
use bobbin_domain::{Protocol, Provider, Result};
use bytes::Bytes;
use futures_util::stream::BoxStream;
use url::Url;

use crate::preset::Service;
use crate::prompt::{Draft, Parameter, renamed_tools};
use crate::reply::{self, Decoder};
use crate::server::Server;
use crate::{ModelError, ModelEvent, ModelList, Prompt};
use crate::{anthropic, chat, gemini, models, ollama, responses};

/// A reasoning model may think this long without sending a byte.
const HOSTED_SILENCE: Duration = Duration::from_secs(10 * 60);
/// Loading a model and reading a long prompt without a GPU takes longer still.
const LOCAL_SILENCE: Duration = Duration::from_secs(30 * 60);

/// A provider that is ready to be called. Cheap to clone.
#[derive(Clone)]
pub struct Connection {
    server: Arc<Server>,
    silence: Duration,
}

/// One model call, encoded.
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) url: Url,
    pub(crate) header: Option<(&'static str, &'static str)>,
    pub(crate) model: String,
    pub(crate) sees_images: Option<bool>,
    /// What the body holds that a service may refuse.
    pub(crate) sent: Vec<Parameter>,
    /// The name that the model was told, and the tool's own, where they differ.
    pub(crate) renamed_tools: Vec<(String, String)>,
    body: Bytes,
}

impl Request {
    /// The exact bytes that are sent. They hold no key.
    pub fn body(&self) -> &Bytes {
        &self.body
    }

    pub fn shows(&self, image: &bobbin_domain::Image) -> bool {
        self.sent.contains(&Parameter::image(&image.file))
    }
}

/// The two halves of a protocol.
struct Wire {
    encode: fn(&mut Draft) -> (Url, Vec<u8>),
    decoder: fn() -> Box<dyn Decoder>,
}

impl Wire {
    fn new<D: Decoder + Default + 'static>(encode: fn(&mut Draft) -> (Url, Vec<u8>)) -> Self {
        Self { encode, decoder: || Box::new(D::default()) }
    }
}

impl Connection {
    /// Reads the provider's secrets. Makes no request.
    pub async fn open(keys: &Keys, http: &Http, provider: &Provider) -> Result<Self> {
        let server = Server::open(keys, http, provider).await?;
        let silence = if server.is_local() { LOCAL_SILENCE } else { HOSTED_SILENCE };
        Ok(Self { server: Arc::new(server), silence })
    }

    /// Sets how long an answer may go without a byte.
    pub fn with_idle_limit(self, silence: Duration) -> Self {
        Self { silence, ..self }
    }

    /// The server's chat models. Success also shows that the URL and the key are right.
    pub async fn models(&self) -> Result<ModelList> {
        models::list(&self.server).await.map_err(|fault| fault.explain(&self.server, None).error)
    }

    pub fn request(&self, prompt: &Prompt) -> Request {
        let mut draft = Draft::new(&self.server, prompt);
        let (url, body) = (self.wire().encode)(&mut draft);
        let renamed_tools = renamed_tools(prompt.tools);
        Request {
            url,
            header: draft.header,
            model: prompt.model.id.clone(),
            sees_images: prompt.model.sees_images,
            sent: draft.sent,
            renamed_tools,
            body: body.into(),
        }
    }

    /// The answer, which ends with one `Finished` or one error. Nothing is sent until it is polled, and dropping it
    /// ends the request.
    pub fn stream(&self, request: &Request, raw: bool) -> BoxStream<'static, Result<ModelEvent, ModelError>> {
        reply::stream(self.server.clone(), request.clone(), (self.wire().decoder)(), self.silence, raw)
    }

    fn wire(&self) -> Wire {
        match (self.server.service, self.server.protocol) {
            (Service::Ollama, _) => Wire::new::<ollama::Stream>(ollama::encode),
            (_, Protocol::Chat) => Wire::new::<chat::Stream>(chat::encode),
            (_, Protocol::Responses) => Wire::new::<responses::Stream>(responses::encode),
            (_, Protocol::Anthropic) => Wire::new::<anthropic::Stream>(anthropic::encode),
            (_, Protocol::Gemini) => Wire::new::<gemini::Stream>(gemini::encode),
        }
    }
}
