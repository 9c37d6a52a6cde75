//! A model that is ready to be called, with all that is known and learned of it.

use bobbin_domain::{Delta, Generation, Message, ModelInfo, ModelRef, Provider, Result, Role, Spend, ToolSpec, Usage};
use bobbin_providers::{Connection, Images, ModelError, ModelEvent, Prompt, Remedy, Request, describe};
use bobbin_store::{Durability, Learned};
use futures_util::StreamExt;

use crate::Engine;
use crate::providers::provider_with_id;

/// More than a title or a summary ever needs.
const SHORT_ANSWER_BYTES: usize = 1 << 20;

pub struct Model {
    pub provider: Provider,
    pub connection: Connection,
    pub info: ModelInfo,
    reference: ModelRef,
    learned: Learned,
}

impl Model {
    /// `window` is the user's word on the context window.
    pub async fn open(engine: &Engine, reference: &ModelRef, window: Option<u32>) -> Result<Self> {
        let mut reader = engine.store.read().await?;
        let provider = provider_with_id(&mut reader, &reference.provider).await?;
        let known = reader.known_model(reference).await?;
        drop(reader);
        let mut info = describe(&provider, &reference.model, known.listed);
        info.context_window = window.or(info.context_window);
        let connection = if provider.is_builtin() {
            engine.connect_builtin(&reference.model).await?
        } else {
            engine.connect(&provider).await?
        };
        Ok(Self { provider, connection, info, reference: reference.clone(), learned: known.learned })
    }

    /// The built-in model's process may have ended since the last call.
    pub async fn wake(&mut self, engine: &Engine) -> Result<()> {
        if self.provider.is_builtin() {
            self.connection = engine.connect_builtin(&self.reference.model).await?;
        }
        Ok(())
    }

    pub fn window(&self) -> Option<u32> {
        let learned = self.learned.window.filter(|_| self.learned.claimed_window == self.info.context_window);
        learned.into_iter().chain(self.info.context_window).min()
    }

    pub fn calls_tools(&self) -> bool {
        self.info.calls_tools != Some(false) && !self.learned.omit.iter().any(|parameter| parameter == "tools")
    }

    pub fn request(
        &self,
        cache_key: &str,
        instructions: &str,
        messages: &[Message],
        images: &Images,
        tools: &[ToolSpec],
        generation: &Generation,
    ) -> Request {
        let omit = &self.learned.omit;
        self.connection.request(&Prompt {
            model: &self.info,
            instructions,
            messages,
            images,
            tools,
            generation,
            omit,
            cache_key,
        })
    }

    /// A request of Bobbin's own, outside any conversation.
    pub fn short_request(&self, instructions: &str, text: &str, max_output_tokens: u32) -> Request {
        let generation = Generation { max_output_tokens: Some(max_output_tokens), ..Generation::default() };
        self.request("", instructions, &[Message::new(Role::User, text)], &Images::new(), &[], &generation)
    }

    /// The whole answer to a short request, unseen.
    pub async fn short_answer(&self, request: &Request) -> Result<(String, Spend), ModelError> {
        let (mut text, mut usage, mut stated_cost, mut size) = (String::new(), None, None, 0);
        let mut events = self.connection.stream(request, false);
        while let Some(event) = events.next().await.transpose()?.filter(|_| size < SHORT_ANSWER_BYTES) {
            match event {
                ModelEvent::Delta(delta) => {
                    size += delta.size();
                    if let Delta::Text(more) = delta {
                        text.push_str(&more);
                    }
                }
                ModelEvent::Usage(latest) => usage = Some(latest),
                ModelEvent::Finished { cost, .. } => stated_cost = cost,
                ModelEvent::Image { .. } | ModelEvent::Raw(_) => {}
            }
        }
        Ok((text, self.spend(usage, stated_cost)))
    }

    pub fn spend(&self, usage: Option<Usage>, stated_cost: Option<f64>) -> Spend {
        Spend::of_call(usage, stated_cost.or_else(|| Some(self.info.price?.of(&usage?))))
    }

    /// Takes a refusal to heart, if it says how the same call can succeed.
    pub async fn adapt(&mut self, engine: &Engine, remedy: &Remedy) -> Result<bool> {
        match remedy {
            Remedy::Omit(parameter) if !self.learned.omit.contains(parameter) => {
                self.learned.omit.push(parameter.clone());
                self.remember(engine).await?;
            }
            Remedy::Recognised(preset)
                if !self.provider.is_builtin() && self.provider.preset.as_ref() != Some(preset) =>
            {
                engine.recognise(&self.provider, preset.clone()).await?;
                self.provider.preset = Some(preset.clone());
                self.connection = engine.connect(&self.provider).await?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub async fn learn_window(&mut self, engine: &Engine, window: u32) -> Result<()> {
        self.learned.window = Some(window);
        self.learned.claimed_window = self.info.context_window;
        self.remember(engine).await
    }

    async fn remember(&self, engine: &Engine) -> Result<()> {
        let mut writer = engine.store.write(Durability::Process).await?;
        writer.save_learned(&self.reference, &self.learned).await?;
        writer.commit().await
    }
}
