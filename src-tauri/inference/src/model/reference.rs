//! The conversion and the forward pass, against what `tests/reference.py` recorded of the transformers library.

use std::collections::HashMap;
use std::fs;

use candle_core::{Device, Tensor};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Cache, Caches, Family, File, Network, Shape};
use crate::convert::{CONFIG, Config, TEMPLATE, TOKENIZER, convert};

/// Of the logits' size. candle rounds activations to 8 bits, which accounts for about half of this.
const TOLERANCE: f32 = 0.08;

#[derive(Deserialize)]
struct Case {
    config: Value,
    logits: Vec<f32>,
}

/// Between -1 and 1.
fn noise(name: &str, count: usize) -> impl Iterator<Item = f64> + use<> {
    let mut state = name.bytes().fold(0u32, |state, byte| state.wrapping_mul(31).wrapping_add(byte.into()));
    (0..count).map(move |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f64::from(state) / 2f64.powi(31) - 1.0
    })
}

fn weights(shape: &Shape) -> HashMap<String, Tensor> {
    let mut sizes = vec![("model.norm.weight".into(), vec![shape.width])];
    for matrix in shape.matrices() {
        sizes.push((format!("{}.weight", matrix.source), vec![matrix.rows, matrix.columns]));
        if shape.family == Family::Qwen2 && matrix.source.contains("self_attn") && !matrix.source.ends_with("o_proj") {
            sizes.push((format!("{}.bias", matrix.source), vec![matrix.rows]));
        }
    }
    let norms = [
        ("input_layernorm", shape.width),
        ("post_attention_layernorm", shape.width),
        ("self_attn.q_norm", shape.head_width),
        ("self_attn.k_norm", shape.head_width),
    ];
    for layer in 0..shape.layers {
        sizes.extend(norms.map(|(name, width)| (format!("model.layers.{layer}.{name}.weight"), vec![width])));
    }
    let fill = |(name, size): (String, Vec<usize>)| {
        let divisor = if name.contains("bias") { 1.0 } else { 8.0 };
        let scale = |value: f64| if name.contains("norm") { 1.0 + value / 2.0 } else { value.round() / divisor } as f32;
        let values = noise(&name, size.iter().product()).map(scale).collect();
        (name, Tensor::from_vec(values, size, &Device::Cpu).unwrap())
    };
    sizes.into_iter().map(fill).collect()
}

fn network(config: &Value) -> Network {
    let home = tempfile::tempdir().unwrap();
    let path = |name| home.path().join(name);
    let tokenizer = json!({ "model": { "type": "BPE", "vocab": {}, "merges": [] } });
    for (name, text) in [(CONFIG, config.to_string()), (TOKENIZER, tokenizer.to_string()), (TEMPLATE, String::new())] {
        fs::write(path(name), text).unwrap();
    }
    candle_core::safetensors::save(&weights(&Config::read(config).unwrap().shape), path("model.safetensors")).unwrap();
    convert(home.path(), &path("model.gguf"), |_, _| {}).unwrap();
    Network::load(&mut File::open(&path("model.gguf")).unwrap()).unwrap()
}

/// The way that a conversation goes: from a shortened cache that has to grow, in batches, and then token by token.
fn logits(network: &Network, tokens: &[u32]) -> Vec<f32> {
    let (mut caches, mut cache) = (Caches::default(), Cache::default());
    network.read(&[&tokens[..200], &[tokens[200] ^ 1; 40]].concat(), &mut cache, || true).unwrap();
    caches.keep(cache);
    let mut cache = caches.take(tokens);
    assert_eq!(cache.length(), 200);
    let batches = tokens[200..297].chunks(64).chain(tokens[297..].chunks(1));
    let states: Vec<_> = batches.map(|batch| network.read(batch, &mut cache, || true).unwrap().unwrap()).collect();
    network.predict(states.last().unwrap()).unwrap()
}

#[test]
fn every_architecture_computes_what_transformers_does() {
    let tokens: Vec<_> = noise("tokens", 300).map(|value| ((value + 1.0) * 16.0) as u32).collect();
    for case in serde_json::from_str::<Vec<Case>>(include_str!("../../tests/reference.json")).unwrap() {
        let ours = logits(&network(&case.config), &tokens);
        let difference: f32 = ours.iter().zip(&case.logits).map(|(ours, theirs)| (ours - theirs).powi(2)).sum();
        let error = (difference / case.logits.iter().map(|logit| logit.powi(2)).sum::<f32>()).sqrt();
        assert!(error < TOLERANCE, "off by {error} for {}", case.config);
    }
}
