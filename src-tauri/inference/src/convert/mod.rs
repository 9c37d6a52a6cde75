//! Turns a download of safetensors files into one quantised GGUF file, with its tokenizer and template.

mod config;
mod source;
mod weights;

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use candle_core::quantized::gguf_file::{self, Value as Metadatum};
use candle_core::{Device, Tensor};
pub use config::Config;
use serde_json::Value;
use tokenizers::Tokenizer;
pub use weights::forecast;

use crate::Fallible;
use crate::model::{STOPS_KEY, TEMPLATE_KEY, TOKENIZER_KEY};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
pub const GENERATION_CONFIG: &str = "generation_config.json";
pub const TEMPLATE: &str = "chat_template.jinja";

/// Holds the result in memory, which is less than running it takes, and never a whole unquantised matrix.
pub fn convert(folder: &Path, target: &Path, progress: impl Fn(u64, u64)) -> Fallible<()> {
    let Config { shape, divisors } = Config::read(&json(folder, CONFIG)?)?;
    let mut metadata = shape.metadata();
    metadata.extend(language(folder)?);
    let source = source::Source::open(folder)?;
    let mut tensors = weights::norms(&source, &shape)?;
    tensors.push(("rope_freqs.weight".into(), weights::exact(&Tensor::new(divisors, &Device::Cpu)?)?));
    tensors.extend(weights::matrices(&source, &shape, progress)?);

    let metadata: Vec<_> = metadata.iter().map(|(key, value)| (key.as_str(), value)).collect();
    let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect();
    let mut writer = BufWriter::new(fs::File::create(target)?);
    // As an I/O error, so that a full disk is not blamed on the model.
    gguf_file::write(&mut writer, &metadata, &tensors).map_err(io::Error::other)?;
    writer.flush()?;
    Ok(writer.get_ref().sync_all()?)
}

/// The template in a `tokenizer_config.json`, which may hold several by name.
pub fn template_in(settings: &Value) -> Fallible<&str> {
    let template = &settings["chat_template"];
    let named = |name: &str| template.as_array()?.iter().find(|each| each["name"] == name)?["template"].as_str();
    let found = template.as_str().or_else(|| named("default"));
    Ok(found.ok_or("it has no chat template, so it was not trained to chat")?)
}

fn json(folder: &Path, name: &str) -> Fallible<Value> {
    if !folder.join(name).exists() {
        return Ok(Value::Null);
    }
    serde_json::from_slice(&fs::read(folder.join(name))?)
        .map_err(|error| format!("its {name} is broken: {error}").into())
}

fn language(folder: &Path) -> Fallible<Vec<(String, Metadatum)>> {
    let settings = json(folder, TOKENIZER_CONFIG)?;
    let template = match folder.join(TEMPLATE) {
        file if file.exists() => fs::read_to_string(file)?,
        _ => template_in(&settings)?.into(),
    };
    let text = fs::read_to_string(folder.join(TOKENIZER))?;
    let tokenizer: Tokenizer = text.parse().map_err(|error| format!("its {TOKENIZER} is broken: {error}"))?;
    let mut stops = Vec::new();
    for name in [CONFIG, GENERATION_CONFIG] {
        let ends = &json(folder, name)?["eos_token_id"];
        let ids = ends.as_array().into_iter().flatten().chain([ends]).filter_map(Value::as_u64);
        stops.extend(ids.map(|id| Metadatum::U32(id as u32)));
    }
    let mut metadata = vec![
        (TEMPLATE_KEY.into(), Metadatum::String(template)),
        (TOKENIZER_KEY.into(), Metadatum::String(text)),
        (STOPS_KEY.into(), Metadatum::Array(stops)),
    ];
    for role in ["bos", "eos"] {
        let token = &settings[format!("{role}_token")];
        let id = token.as_str().or(token["content"].as_str()).and_then(|token| tokenizer.token_to_id(token));
        metadata.extend(id.map(|id| (format!("tokenizer.ggml.{role}_token_id"), Metadatum::U32(id))));
    }
    Ok(metadata)
}
