//! A Qwen3 model of one idle layer, whose output matrix makes it recite a script. Each byte of a prompt is a token.
//! After a message that ends in `~`, it repeats that without end.

use std::collections::BTreeMap;

use candle_core::{DType, Device, Tensor};
use serde_json::{Map, Value, json};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

pub type Files = BTreeMap<String, Vec<u8>>;

/// Not whole quantisation blocks, so it has to be padded.
const WIDTH: usize = 288;
const CALL: &str = r#"{"name":"add","arguments":{"a":1}}"#;
const WORDS: [&str; 7] = ["<|go|>", "<think>", "</think>", "<tool_call>", CALL, "</tool_call>", "<|stop|>"];
/// `Ã` and `©` stand for the two bytes of `é`.
const SCRIPT: [&str; 10] =
    ["<|go|>", "<think>", "H", "</think>", "Ã", "©", "<tool_call>", CALL, "</tool_call>", "<|stop|>"];
const TEMPLATE: &str = "{% if tools %}Call within <tool_call>: {{ tools | tojson }}{% endif %}\
    {% for message in messages %}{{ message.content }}{% endfor %}\
    {% if not messages[-1].content.endswith('~') %}<|go|>{% endif %}{% if enable_thinking is false %}<think></think>{% endif %}";

pub fn config() -> Value {
    json!({
        "model_type": "qwen3", "hidden_size": WIDTH, "vocab_size": WIDTH, "intermediate_size": 32, "head_dim": 16,
        "num_hidden_layers": 1, "num_attention_heads": 4, "num_key_value_heads": 2, "max_position_embeddings": 1 << 16,
    })
}

pub fn files() -> Files {
    let mut tokens: Vec<String> = ByteLevel::alphabet().into_iter().map(String::from).collect();
    tokens.sort();
    let vocabulary: Map<_, _> = tokens.iter().enumerate().map(|(id, token)| (token.clone(), id.into())).collect();
    tokens.extend(WORDS.map(String::from));
    let id = |token: &str| tokens.iter().position(|each| each == token).unwrap();
    let word = |word| {
        json!({ "id": id(word), "content": word, "special": false, "normalized": false,
            "single_word": false, "lstrip": false, "rstrip": false })
    };
    let bytes = json!({ "type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false });
    let tokenizer = json!({
        "added_tokens": WORDS.map(word), "pre_tokenizer": bytes, "decoder": bytes,
        "model": { "type": "BPE", "vocab": vocabulary, "merges": [] },
    });

    let mut successors = vec![0f32; WIDTH * WIDTH];
    SCRIPT.windows(2).for_each(|pair| successors[id(pair[1]) * WIDTH + id(pair[0])] = 1.0);
    successors[id("~") * WIDTH + id("~")] = 1.0;
    let ones = |width: usize| Tensor::ones(width, DType::BF16, &Device::Cpu).unwrap();
    let zeros = |rows: usize, columns: usize| Tensor::zeros((rows, columns), DType::BF16, &Device::Cpu).unwrap();
    let outer = [
        ("model.embed_tokens", Tensor::eye(WIDTH, DType::F32, &Device::Cpu).unwrap()),
        ("model.norm", ones(WIDTH)),
        ("lm_head", Tensor::from_vec(successors, (WIDTH, WIDTH), &Device::Cpu).unwrap()),
    ];
    let layer = [
        ("input_layernorm", ones(WIDTH)),
        ("post_attention_layernorm", ones(WIDTH)),
        ("self_attn.q_norm", ones(16)),
        ("self_attn.k_norm", ones(16)),
        ("self_attn.q_proj", zeros(64, WIDTH)),
        ("self_attn.k_proj", zeros(32, WIDTH)),
        ("self_attn.v_proj", zeros(32, WIDTH)),
        ("self_attn.o_proj", zeros(WIDTH, 64)),
        ("mlp.gate_proj", zeros(32, WIDTH)),
        ("mlp.up_proj", zeros(32, WIDTH)),
        ("mlp.down_proj", zeros(WIDTH, 32)),
    ];
    let shard = |prefix: &str, tensors: &[(&str, Tensor)]| {
        safetensors::serialize(tensors.iter().map(|(name, it)| (format!("{prefix}{name}.weight"), it)), None).unwrap()
    };
    let text = |json: Value| json.to_string().into_bytes();
    Files::from([
        ("config.json".into(), text(config())),
        ("tokenizer.json".into(), text(tokenizer)),
        ("tokenizer_config.json".into(), text(json!({ "chat_template": TEMPLATE, "eos_token": "<|stop|>" }))),
        ("model-00001-of-00002.safetensors".into(), shard("", &outer)),
        ("model-00002-of-00002.safetensors".into(), shard("model.layers.0.", &layer)),
    ])
}
