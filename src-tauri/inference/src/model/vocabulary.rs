use candle_core::quantized::gguf_file::Value;
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use tokenizers::Tokenizer;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::pre_tokenizers::digits::Digits;
use tokenizers::pre_tokenizers::sequence::Sequence;

use super::{File, STOPS_KEY, TOKENIZER_KEY};
use crate::Fallible;

/// A GGUF file often names only one of the tokens with which its model ends a turn.
const TURN_ENDS: [&str; 5] = ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|eom_id|>", "<|end_of_text|>"];

pub struct Vocabulary {
    pub tokenizer: Tokenizer,
    pub stops: Vec<u32>,
    /// The tokens that a template knows as `bos_token` and `eos_token`.
    pub beginning: String,
    pub end: String,
}

impl Vocabulary {
    pub fn load(file: &mut File) -> Fallible<Self> {
        let mut tokenizer = match file.text(TOKENIZER_KEY) {
            Some(json) => json.parse()?,
            None => from_tables(file)?,
        };
        tokenizer.with_padding(None).with_truncation(None)?;
        let id = |role: &str| u32::try_from(file.count(&format!("tokenizer.ggml.{role}_token_id"))?).ok();
        let text = |role| id(role).and_then(|id| tokenizer.id_to_token(id)).unwrap_or_default();
        let listed = file.value(STOPS_KEY).and_then(|stops| stops.to_vec().ok()).into_iter().flatten();
        let stops = (listed.filter_map(|stop| stop.to_u32().ok()))
            .chain(["eos", "eot", "eom"].into_iter().filter_map(id))
            .chain(TURN_ENDS.into_iter().filter_map(|token| tokenizer.token_to_id(token)))
            .collect();
        Ok(Self { stops, beginning: text("bos"), end: text("eos"), tokenizer })
    }
}

/// candle builds it, but knows some ways to split words by other names, and others not at all.
fn from_tables(file: &mut File) -> Fallible<Tokenizer> {
    const SPLITTING: &str = "tokenizer.ggml.pre";
    if file.text("tokenizer.ggml.model") != Some("gpt2") {
        return Err("its tokenizer is not byte-level BPE, and works only from the model's safetensors files".into());
    }
    let words = ByteLevel::new(false, true, true);
    let (known_as, own) = match file.text(SPLITTING).unwrap_or("default") {
        "qwen2" | "deepseek-r1-qwen" => ("qwen2", None),
        "llama3" | "llama-v3" | "llama-bpe" => ("llama3", None),
        "smollm" | "default" => ("gpt2", Some(Sequence::new(vec![Digits::new(true).into(), words.into()]))),
        "gpt-2" => ("gpt2", Some(Sequence::new(vec![words.into()]))),
        other => return Err(format!("its tokenizer splits words by the rule \"{other}\"").into()),
    };
    let metadata = &mut file.content.metadata;
    metadata.insert(SPLITTING.into(), Value::String(known_as.into()));
    metadata.insert("tokenizer.ggml.ignore_merges".into(), Value::Bool(known_as == "llama3"));
    let mut tokenizer = Tokenizer::from_gguf(&file.content)?;
    if own.is_some() {
        tokenizer.with_pre_tokenizer(own);
    }
    Ok(tokenizer)
}

#[cfg(test)]
mod tests {
    use candle_core::quantized::gguf_file;

    use super::*;

    /// As llama.cpp stores one.
    fn vocabulary(splitting: &str) -> Fallible<Vocabulary> {
        let text = |text: &str| Value::String(text.into());
        let metadata = [
            ("tokenizer.ggml.model", &text("gpt2")),
            ("tokenizer.ggml.pre", &text(splitting)),
            ("tokenizer.ggml.tokens", &Value::Array(["1", "2", "12", "Ġ", "<|im_end|>"].map(text).into())),
            ("tokenizer.ggml.token_type", &Value::Array([1, 1, 1, 1, 3].map(Value::I32).into())),
            ("tokenizer.ggml.merges", &Value::Array(vec![text("1 2")])),
        ];
        let mut file = tempfile::NamedTempFile::new()?;
        gguf_file::write(&mut file, &metadata, &[])?;
        Vocabulary::load(&mut File::open(file.path())?)
    }

    #[test]
    fn words_are_split_by_the_rule_that_the_file_names() {
        let (single, joined) = (&[0, 1, 4][..], &[2, 4][..]);
        for (splitting, expected) in [("smollm", single), ("qwen2", single), ("llama-bpe", joined), ("gpt-2", joined)] {
            let Vocabulary { tokenizer, stops, .. } = vocabulary(splitting).unwrap();
            assert_eq!(tokenizer.encode_fast("12<|im_end|>", false).unwrap().get_ids(), expected, "{splitting}");
            assert_eq!(stops, [4]);
        }
        assert!(vocabulary("tekken").is_err_and(|why| why.to_string().contains("\"tekken\"")));
    }
}
