//! The dimensions of a transformer, and the matrices that follow from them.

use candle_core::quantized::gguf_file::Value;

use super::File;
use crate::Fallible;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Llama,
    Qwen2,
    Qwen3,
}

impl Family {
    const NAMES: [(Self, &str); 3] = [(Self::Llama, "llama"), (Self::Qwen2, "qwen2"), (Self::Qwen3, "qwen3")];

    /// Both file formats use the same names.
    pub fn named(name: &str) -> Fallible<Self> {
        let known = Self::NAMES.into_iter().find(|(_, known)| *known == name);
        Ok(known.ok_or_else(|| format!("its architecture is \"{name}\", and not Llama, Qwen2 or Qwen3"))?.0)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

#[derive(Clone)]
pub struct Shape {
    pub family: Family,
    pub layers: usize,
    pub width: usize,
    pub inner_width: usize,
    pub heads: usize,
    pub key_heads: usize,
    pub head_width: usize,
    pub vocabulary: usize,
    pub trained_window: usize,
    pub epsilon: f32,
    pub rotation_base: f32,
    /// Whether the embeddings serve as the output matrix too.
    pub is_tied: bool,
}

/// A weight matrix, by its names in GGUF and in safetensors files, without `.weight`.
pub struct Matrix {
    pub name: String,
    pub source: String,
    pub rows: usize,
    pub columns: usize,
}

impl Shape {
    pub fn read(file: &File) -> Fallible<Self> {
        let name = file.text("general.architecture").unwrap_or("unknown");
        let family = Family::named(name)?;
        let count = |key: &str| file.count(&format!("{name}.{key}"));
        let needed = |key| count(key).ok_or_else(|| format!("it does not state its {key}"));
        if count("expert_count").is_some_and(|experts| experts > 0) {
            return Err("it is a mixture of experts".into());
        }
        let (width, heads) = (needed("embedding_length")?, needed("attention.head_count")?);
        let shape = Self {
            family,
            layers: needed("block_count")?,
            width,
            inner_width: needed("feed_forward_length")?,
            heads,
            key_heads: count("attention.head_count_kv").unwrap_or(heads),
            head_width: count("attention.key_length").unwrap_or(width / heads.max(1)),
            vocabulary: file.dimensions("token_embd.weight")?.first().copied().unwrap_or_default(),
            trained_window: needed("context_length")?,
            epsilon: file.real(&format!("{name}.attention.layer_norm_rms_epsilon")).unwrap_or(1e-5),
            rotation_base: file.real(&format!("{name}.rope.freq_base")).unwrap_or(10_000.0),
            is_tied: !file.has("output.weight"),
        };
        shape.checked()
    }

    /// What [`Self::read`] reads.
    pub fn metadata(&self) -> Vec<(String, Value)> {
        let name = self.family.name();
        let count = |count: usize| Value::U64(count as u64);
        let own = [
            ("block_count", count(self.layers)),
            ("embedding_length", count(self.width)),
            ("feed_forward_length", count(self.inner_width)),
            ("attention.head_count", count(self.heads)),
            ("attention.head_count_kv", count(self.key_heads)),
            ("attention.key_length", count(self.head_width)),
            ("context_length", count(self.trained_window)),
            ("attention.layer_norm_rms_epsilon", Value::F32(self.epsilon)),
            ("rope.freq_base", Value::F32(self.rotation_base)),
        ];
        let own = own.into_iter().map(|(key, value)| (format!("{name}.{key}"), value));
        own.chain([("general.architecture".into(), Value::String(name.into()))]).collect()
    }

    /// The bounds are far above any real model's, and keep every product of them in range.
    pub fn checked(self) -> Fallible<Self> {
        let within = |most, sizes: &[usize]| sizes.iter().all(|size| (1..=most).contains(size));
        let is_sound = within(1 << 10, &[self.layers, self.heads, self.key_heads, self.head_width])
            && within(1 << 21, &[self.width, self.inner_width, self.vocabulary])
            && within(1 << 30, &[self.trained_window])
            && self.heads.is_multiple_of(self.key_heads)
            && self.head_width.is_multiple_of(2);
        if is_sound { Ok(self) } else { Err("its stated dimensions are impossible".into()) }
    }

    pub fn matrices(&self) -> Vec<Matrix> {
        let (queries, keys) = (self.heads * self.head_width, self.key_heads * self.head_width);
        let outer = |name: &str, source: &str| Matrix {
            name: name.into(),
            source: source.into(),
            rows: self.vocabulary,
            columns: self.width,
        };
        let mut matrices = vec![outer("token_embd", "model.embed_tokens")];
        matrices.extend((!self.is_tied).then(|| outer("output", "lm_head")));
        let of_a_layer = [
            ("attn_q", "self_attn.q_proj", queries, self.width),
            ("attn_k", "self_attn.k_proj", keys, self.width),
            ("attn_v", "self_attn.v_proj", keys, self.width),
            ("attn_output", "self_attn.o_proj", self.width, queries),
            ("ffn_gate", "mlp.gate_proj", self.inner_width, self.width),
            ("ffn_up", "mlp.up_proj", self.inner_width, self.width),
            ("ffn_down", "mlp.down_proj", self.width, self.inner_width),
        ];
        for layer in 0..self.layers {
            matrices.extend(of_a_layer.map(|(name, source, rows, columns)| Matrix {
                name: format!("blk.{layer}.{name}"),
                source: format!("model.layers.{layer}.{source}"),
                rows,
                columns,
            }));
        }
        matrices
    }

    /// A key and a value for each layer, as 32-bit floats.
    pub fn cache_bytes_per_token(&self) -> u64 {
        (self.layers * self.key_heads * self.head_width) as u64 * 2 * 4
    }
}
