//! A model's `config.json`.

use std::f32::consts::TAU;

use serde_json::Value;

use crate::Fallible;
use crate::model::{Family, Shape};

pub struct Config {
    pub shape: Shape,
    /// What each rotation frequency is divided by, to reach beyond the window of the first training.
    pub divisors: Vec<f32>,
}

impl Config {
    pub fn read(json: &Value) -> Fallible<Self> {
        let family = Family::named(json["model_type"].as_str().unwrap_or("unknown"))?;
        if json["quantization_config"].is_object() || json["quantization"].is_object() {
            return Err("its weights are quantised for another program".into());
        }
        if json["architectures"][0].as_str().is_some_and(|name| !name.ends_with("ForCausalLM")) {
            return Err("it does not write text".into());
        }
        if json["use_sliding_window"] == true || json["hidden_act"].as_str().is_some_and(|name| name != "silu") {
            return Err("it changes the attention or the activation of its architecture".into());
        }
        let count = |key: &str| json[key].as_u64().and_then(|count| usize::try_from(count).ok());
        let needed = |key| count(key).ok_or_else(|| format!("its config.json lacks {key}"));
        let (width, heads) = (needed("hidden_size")?, needed("num_attention_heads")?);
        // Transformers 5 renamed it, and moved the base into it.
        let scaling = json.get("rope_parameters").unwrap_or(&json["rope_scaling"]);
        let shape = Shape {
            family,
            layers: needed("num_hidden_layers")?,
            width,
            inner_width: needed("intermediate_size")?,
            heads,
            key_heads: count("num_key_value_heads").unwrap_or(heads),
            head_width: count("head_dim").unwrap_or(width / heads.max(1)),
            vocabulary: needed("vocab_size")?,
            trained_window: needed("max_position_embeddings")?,
            epsilon: real(&json["rms_norm_eps"]).unwrap_or(1e-6),
            rotation_base: real(&json["rope_theta"]).or(real(&scaling["rope_theta"])).unwrap_or(10_000.0),
            is_tied: json["tie_word_embeddings"] == true,
        };
        let shape = shape.checked()?;
        Ok(Self { divisors: divisors(&shape, scaling)?, shape })
    }
}

fn real(value: &Value) -> Option<f32> {
    value.as_f64().map(|real| real as f32)
}

fn divisors(shape: &Shape, scaling: &Value) -> Fallible<Vec<f32>> {
    let needed = |key: &str| real(&scaling[key]).ok_or_else(|| format!("its position scaling lacks {key}"));
    let pairs = shape.head_width / 2;
    match scaling["rope_type"].as_str().or(scaling["type"].as_str()).unwrap_or("default") {
        // Dynamic scaling begins only past the trained window.
        "default" | "dynamic" => Ok(vec![1.0; pairs]),
        "linear" => Ok(vec![needed("factor")?; pairs]),
        "llama3" => {
            let (factor, first_window) = (needed("factor")?, needed("original_max_position_embeddings")?);
            let (low, high) = (needed("low_freq_factor")?, needed("high_freq_factor")?);
            // Waves that turn often within the first window stay as they are, and slow ones are stretched.
            let kept = |frequency: f32| ((first_window * frequency / TAU - low) / (high - low)).clamp(0.0, 1.0);
            Ok(shape.frequencies().map(kept).map(|kept| 1.0 / ((1.0 - kept) / factor + kept)).collect())
        }
        other => Err(format!("it scales positions by the method \"{other}\"").into()),
    }
}
