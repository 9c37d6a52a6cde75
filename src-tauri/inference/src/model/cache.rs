//! The keys and values of tokens that have been read, so that they need not be read again.

use candle_core::{DType, Device, Result, Tensor};

use super::Shape;

/// Room is made for this many tokens at a time.
const STEP: usize = 256;
const MOST_SPARES: usize = 3;
/// Beyond one full window, so that a title can be written beside the longest conversation.
const SPARE_TOKENS: usize = 1024;

#[derive(Default)]
pub struct Cache {
    pub(super) tokens: Vec<u32>,
    /// The keys and then the values of each layer, each key heads x room x head width.
    stores: Vec<Tensor>,
    room: usize,
}

impl Cache {
    pub fn length(&self) -> usize {
        self.tokens.len()
    }

    pub(super) fn reserve(&mut self, shape: &Shape, more: usize) -> Result<()> {
        if self.length() + more <= self.room {
            return Ok(());
        }
        let (known, room) = (self.length(), (self.length() + more).next_multiple_of(STEP));
        // One store at a time, so that the whole is never held twice.
        for index in 0..shape.layers * 2 {
            let store = Tensor::zeros((shape.key_heads, room, shape.head_width), DType::F32, &Device::Cpu)?;
            match self.stores.get_mut(index) {
                Some(old) => {
                    store.slice_set(&old.narrow(1, 0, known)?.contiguous()?, 1, 0)?;
                    *old = store;
                }
                None => self.stores.push(store),
            }
        }
        self.room = room;
        Ok(())
    }

    /// Takes tokens x key heads x head width, and returns all so far. They count once `tokens` names them.
    pub(super) fn extend(&self, layer: usize, keys: &Tensor, values: &Tensor) -> Result<(Tensor, Tensor)> {
        let extend = |store: &Tensor, new: &Tensor| {
            store.slice_set(&new.transpose(0, 1)?.contiguous()?, 1, self.length())?;
            store.narrow(1, 0, self.length() + new.dim(0)?)
        };
        Ok((extend(&self.stores[layer * 2], keys)?, extend(&self.stores[layer * 2 + 1], values)?))
    }

    /// It shares memory with this one, but has no room, so it is copied before anything is added.
    fn prefix(&self, length: usize) -> Self {
        match length {
            0 => Self::default(),
            _ => Self { tokens: self.tokens[..length].to_vec(), stores: self.stores.clone(), room: 0 },
        }
    }

    fn shared_with(&self, prompt: &[u32]) -> usize {
        self.tokens.iter().zip(prompt).take_while(|(own, other)| own == other).count()
    }
}

/// The caches of recent conversations, the oldest first.
#[derive(Default)]
pub struct Caches(Vec<Cache>);

impl Caches {
    /// A cache of the longest known start of `prompt`, short of its last token, whose reading gives the first answer.
    pub fn take(&mut self, prompt: &[u32]) -> Cache {
        let prompt = &prompt[..prompt.len().saturating_sub(1)];
        let best = self.0.iter().map(|cache| cache.shared_with(prompt)).enumerate().max_by_key(|&(_, shared)| shared);
        let Some((index, shared)) = best else { return Cache::default() };
        // Most of it is about something else, which may well go on.
        if shared * 2 < self.0[index].length() {
            return self.0[index].prefix(shared);
        }
        let mut cache = self.0.remove(index);
        cache.tokens.truncate(shared);
        cache
    }

    /// Lets go of others until they fit beside the one in use.
    pub fn make_room(&mut self, in_use: &Cache, window: usize) {
        let held = |others: &[Cache]| others.iter().map(|cache| cache.room).sum::<usize>() + in_use.room;
        while self.0.len() > MOST_SPARES || !self.0.is_empty() && held(&self.0) > window + SPARE_TOKENS {
            self.0.remove(0);
        }
    }

    pub fn keep(&mut self, cache: Cache) {
        if cache.room > 0 {
            self.0.push(cache);
        }
    }
}
