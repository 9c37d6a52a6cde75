//! A GGUF file: one that Bobbin made, or one of llama.cpp's.

use std::io::BufReader;
use std::path::Path;

use candle_core::quantized::gguf_file::{Content, Value};
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{Device, Tensor};

use super::Shape;
use crate::Fallible;
use crate::memory::{Footprint, resident_bytes, stored_bytes};

pub const TEMPLATE_KEY: &str = "tokenizer.chat_template";
pub const TOKENIZER_KEY: &str = "tokenizer.huggingface.json";
pub const STOPS_KEY: &str = "bobbin.stop_token_ids";

pub struct File {
    pub(super) content: Content,
    reader: BufReader<std::fs::File>,
}

impl File {
    pub fn open(path: &Path) -> Fallible<Self> {
        let mut reader = BufReader::new(std::fs::File::open(path)?);
        let content = Content::read(&mut reader).map_err(|error| match error.to_string() {
            cause if cause.contains("unknown dtype") => "its quantisation is not one of Q2_K to Q8_0".into(),
            cause => format!("it is not a whole GGUF file: {cause}"),
        })?;
        Ok(Self { content, reader })
    }

    pub fn value(&self, key: &str) -> Option<&Value> {
        self.content.metadata.get(key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.value(key)?.to_string().ok().map(String::as_str)
    }

    pub fn count(&self, key: &str) -> Option<usize> {
        self.value(key)?.to_u64().ok()?.try_into().ok()
    }

    pub fn real(&self, key: &str) -> Option<f32> {
        self.value(key)?.to_f32().ok()
    }

    pub fn template(&self) -> Fallible<&str> {
        Ok(self.text(TEMPLATE_KEY).ok_or("it has no chat template, so it was not trained to chat")?)
    }

    pub fn has(&self, tensor: &str) -> bool {
        self.content.tensor_infos.contains_key(tensor)
    }

    pub fn dimensions(&self, tensor: &str) -> Fallible<&[usize]> {
        Ok(self.content.tensor_infos.get(tensor).ok_or_else(|| format!("it lacks the tensor {tensor}"))?.shape.dims())
    }

    pub fn quantised(&mut self, tensor: &str) -> Fallible<QTensor> {
        Ok(self.content.tensor(&mut self.reader, tensor, &Device::Cpu)?)
    }

    pub fn vector(&mut self, tensor: &str) -> Fallible<Tensor> {
        Ok(self.quantised(tensor)?.dequantize(&Device::Cpu)?)
    }

    pub fn optional_vector(&mut self, tensor: &str) -> Fallible<Option<Tensor>> {
        self.has(tensor).then(|| self.vector(tensor)).transpose()
    }

    /// What every rotation frequency is divided by.
    pub fn rotation_stretch(&self, shape: &Shape) -> Fallible<f32> {
        let key = |key| format!("{}.rope.scaling.{key}", shape.family.name());
        match self.text(&key("type")).unwrap_or("none") {
            "none" => Ok(1.0),
            "linear" => Ok(self.real(&key("factor")).filter(|&factor| factor > 0.0).unwrap_or(1.0)),
            other => Err(format!("it scales positions by the method \"{other}\"").into()),
        }
    }

    /// Checks that the weights are all there, without reading them.
    pub fn measure(&self, shape: &Shape) -> Fallible<Footprint> {
        self.rotation_stretch(shape)?;
        let length = self.reader.get_ref().metadata()?.len();
        let mut weights = 0;
        for matrix in shape.matrices() {
            let name = format!("{}.weight", matrix.name);
            let padded = matrix.columns.next_multiple_of(GgmlDType::Q4K.block_size());
            let columns = match *self.dimensions(&name)? {
                [rows, columns] if rows == matrix.rows && [matrix.columns, padded].contains(&columns) => columns,
                _ => return Err(format!("its tensor {name} has the wrong dimensions").into()),
            };
            let (info, count) = (&self.content.tensor_infos[&name], matrix.rows * columns);
            let start = self.content.tensor_data_offset.saturating_add(info.offset);
            if start.saturating_add(stored_bytes(info.ggml_dtype, count)) > length {
                return Err("the file is cut short".into());
            }
            weights += resident_bytes(&matrix.name, info.ggml_dtype, count);
        }
        Ok(Footprint::of(shape, weights))
    }
}
