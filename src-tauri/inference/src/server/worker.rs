//! Holds one model, and answers one request at a time.

use tokio::sync::mpsc::UnboundedSender;

use super::Template;
use super::answer::{Answer, Event, Refusal, Usage};
use super::request::{Prompt, Request};
use super::splitter::Splitter;
use crate::child::Model;
use crate::model::{Cache, Caches, File, Network, Sampler, Vocabulary};
use crate::{Fallible, unusable};

/// How many tokens of a prompt are read together. More are no faster, and delay a stop.
const BATCH: usize = 64;
/// No text averages as many, so a longer prompt is refused without being tokenised.
const MOST_BYTES_PER_TOKEN: usize = 64;

pub enum Job {
    /// A request for this model is likely to follow.
    Warm(Model),
    Answer(Model, Box<Request>, UnboundedSender<Event>),
}

#[derive(Default)]
pub struct Worker(Option<Loaded>);

struct Loaded {
    model: Model,
    network: Network,
    vocabulary: Vocabulary,
    template: Template,
    caches: Caches,
}

impl Worker {
    pub fn carry_out(&mut self, job: Job) {
        match job {
            // A failure is reported to the request that meets it again.
            Job::Warm(model) if self.0.is_none() => self.0 = Loaded::new(model).ok(),
            Job::Answer(model, request, events) if !events.is_closed() => {
                if let Err(refusal) = self.load(model).and_then(|loaded| loaded.answer(&request, &events)) {
                    let _ = events.send(Err(refusal));
                }
            }
            _ => {}
        }
    }

    fn load(&mut self, model: Model) -> Result<&mut Loaded, Refusal> {
        // Another model is dropped here, before this one is read.
        let kept = self.0.take().filter(|loaded| loaded.model == model);
        let loaded = kept.map_or_else(|| Loaded::new(model.clone()), Ok);
        Ok(self.0.insert(loaded.map_err(|why| Refusal::invalid(unusable(&model.name, why)))?))
    }
}

impl Loaded {
    fn new(model: Model) -> Fallible<Self> {
        let mut file = File::open(&model.file)?;
        let vocabulary = Vocabulary::load(&mut file)?;
        let template = Template::new(file.template()?, &vocabulary.beginning, &vocabulary.end)?;
        let network = Network::load(&mut file)?;
        // candle lays the weights out for the processor when they are first used.
        network.read(&[0, 0], &mut Cache::default(), || true)?;
        Ok(Self { model, network, vocabulary, template, caches: Caches::default() })
    }

    fn answer(&mut self, request: &Request, events: &UnboundedSender<Event>) -> Result<(), Refusal> {
        let (prompt, window) = (request.prompt(&self.template)?, self.model.window);
        if prompt.text.len() > window * MOST_BYTES_PER_TOKEN {
            return Err(Refusal::overflow(window, None));
        }
        let encoding = self.vocabulary.tokenizer.encode_fast(prompt.text.as_str(), false).map_err(Refusal::invalid)?;
        let tokens = encoding.get_ids();
        if tokens.len() >= window {
            return Err(Refusal::overflow(window, Some(tokens.len())));
        }
        let mut cache = self.caches.take(tokens);
        let outcome = self.write(request, &prompt, tokens, &mut cache, events);
        outcome.map_err(|why| Refusal::invalid(unusable(&self.model.name, why)))?;
        self.caches.keep(cache);
        Ok(())
    }

    fn write(
        &mut self,
        request: &Request,
        prompt: &Prompt,
        tokens: &[u32],
        cache: &mut Cache,
        events: &UnboundedSender<Event>,
    ) -> Fallible<()> {
        let Self { model, network, vocabulary, caches, .. } = self;
        let mut answer = Answer::begin(events, &model.name);
        let mut usage = Usage { prompt: tokens.len(), cached: cache.length(), written: 0 };
        let limit = request.max_tokens.unwrap_or(usize::MAX).min(model.window - tokens.len());
        let mut sampler = Sampler::new(request.temperature, request.top_p, request.seed);
        // It holds back the bytes of a character until that is whole.
        let mut decoder = vocabulary.tokenizer.decode_stream(false);
        let mut splitter = Splitter::new(prompt.has_tools);
        answer.add(splitter.push(prompt.opening));

        let mut unread = tokens[cache.length()..].to_vec();
        let is_whole = loop {
            if usage.written == limit {
                break false;
            }
            let mut state = None;
            for batch in unread.chunks(BATCH) {
                state = network.read(batch, cache, || answer.is_wanted())?;
                if state.is_none() {
                    return Ok(());
                }
                caches.make_room(cache, model.window);
            }
            let token = sampler.choose(&network.predict(&state.ok_or("its chat template gave no prompt")?)?);
            usage.written += 1;
            if vocabulary.stops.contains(&token) {
                break true;
            }
            answer.add(splitter.push(&decoder.step(token)?.unwrap_or_default()));
            unread = vec![token];
        };
        answer.add(splitter.finish());
        answer.end(is_whole, usage);
        Ok(())
    }
}
