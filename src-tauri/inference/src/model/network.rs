//! The forward pass that Llama, Qwen2 and Qwen3 share. candle's own models cannot go on from a shortened cache.

use candle_core::{Result, Tensor};
use candle_nn::ops::rms_norm;

use super::attention::{attend, causal_mask};
use super::linear::Linear;
use super::rotation::Rotation;
use super::{Cache, File, Shape};
use crate::Fallible;

pub struct Network {
    shape: Shape,
    embeddings: Linear,
    rotation: Rotation,
    layers: Vec<Layer>,
    final_norm: Tensor,
    output: Linear,
}

struct Layer {
    attention_norm: Tensor,
    query: Linear,
    key: Linear,
    value: Linear,
    /// Only Qwen3 has these two.
    query_norm: Option<Tensor>,
    key_norm: Option<Tensor>,
    mix: Linear,
    feed_norm: Tensor,
    gate: Linear,
    up: Linear,
    down: Linear,
}

impl Layer {
    fn load(file: &mut File, index: usize) -> Fallible<Self> {
        let name = |part: &str| format!("blk.{index}.{part}");
        Ok(Self {
            attention_norm: file.vector(&name("attn_norm.weight"))?,
            query: Linear::load(file, &name("attn_q"))?,
            key: Linear::load(file, &name("attn_k"))?,
            value: Linear::load(file, &name("attn_v"))?,
            query_norm: file.optional_vector(&name("attn_q_norm.weight"))?,
            key_norm: file.optional_vector(&name("attn_k_norm.weight"))?,
            mix: Linear::load(file, &name("attn_output"))?,
            feed_norm: file.vector(&name("ffn_norm.weight"))?,
            gate: Linear::load(file, &name("ffn_gate"))?,
            up: Linear::load(file, &name("ffn_up"))?,
            down: Linear::load(file, &name("ffn_down"))?,
        })
    }
}

impl Network {
    pub fn load(file: &mut File) -> Fallible<Self> {
        let shape = Shape::read(file)?;
        file.measure(&shape)?;
        let embeddings = Linear::load(file, "token_embd")?;
        Ok(Self {
            rotation: Rotation::load(file, &shape)?,
            layers: (0..shape.layers).map(|index| Layer::load(file, index)).collect::<Fallible<_>>()?,
            final_norm: file.vector("output_norm.weight")?,
            output: if shape.is_tied { embeddings.clone() } else { Linear::load(file, "output")? },
            embeddings,
            shape,
        })
    }

    /// Adds `tokens` to the cache, and returns the state after the last. `None` means that it was no longer wanted,
    /// and that nothing was added.
    pub fn read(&self, tokens: &[u32], cache: &mut Cache, is_wanted: impl Fn() -> bool) -> Result<Option<Tensor>> {
        let Shape { width, heads, key_heads, head_width, epsilon, .. } = self.shape;
        let (known, count) = (cache.length(), tokens.len());
        cache.reserve(&self.shape, count)?;
        let query_angles = self.rotation.angles(known..known + count, heads)?;
        let key_angles = self.rotation.angles(known..known + count, key_heads)?;
        let mask = causal_mask(count)?;
        let mut state = self.embeddings.rows(tokens, width)?;
        for (index, layer) in self.layers.iter().enumerate() {
            if !is_wanted() {
                return Ok(None);
            }
            let input = rms_norm(&state, &layer.attention_norm, epsilon)?;
            let project = |linear: &Linear, norm: Option<&Tensor>| {
                let heads = linear.apply(&input)?.reshape((count, (), head_width))?;
                norm.map_or_else(|| Ok(heads.clone()), |norm| rms_norm(&heads, norm, epsilon))
            };
            let queries = query_angles.turn(&project(&layer.query, layer.query_norm.as_ref())?)?;
            let keys = key_angles.turn(&project(&layer.key, layer.key_norm.as_ref())?)?;
            let (keys, values) = cache.extend(index, &keys, &project(&layer.value, None)?)?;
            state = (state + layer.mix.apply(&attend(&queries, &keys, &values, mask.as_ref())?)?)?;

            let input = rms_norm(&state, &layer.feed_norm, epsilon)?;
            let inner = (layer.gate.apply(&input)?.silu()? * layer.up.apply(&input)?)?;
            state = (state + layer.down.apply(&inner)?)?;
        }
        cache.tokens.extend(tokens);
        state.narrow(0, count - 1, 1).map(Some)
    }

    /// How likely each token is to come next, as logits.
    pub fn predict(&self, state: &Tensor) -> Result<Vec<f32>> {
        self.output.apply(&rms_norm(state, &self.final_norm, self.shape.epsilon)?)?.flatten_all()?.to_vec1()
    }
}
